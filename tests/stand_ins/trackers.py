"""What outside trackers put on the wire, and a thread that keeps sending it."""

import socket
import threading

import numpy as np
from pythonosc.osc_message_builder import build_msg


def free_port(kind=socket.SOCK_DGRAM):
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def send(port, *datagrams):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as out:
        for datagram in datagrams:
            out.sendto(datagram, ("127.0.0.1", port))


class Repeating:
    """Calls `action` over and over until it is closed."""

    def __init__(self, action, seconds=0.01):
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(action, seconds), daemon=True)
        self._thread.start()

    def _run(self, action, seconds):
        while not self._closed.wait(seconds):
            action()

    def close(self):
        self._closed.set()
        self._thread.join()


def osc(address, *arguments):
    return build_msg(address, list(arguments)).dgram


def bundle(*elements):
    return b"#bundle\0" + (1).to_bytes(8) + b"".join(len(element).to_bytes(4) + element for element in elements)


def osc_person(joints, person=1):
    return bundle(*(osc(f"/cave/{person}/{name}", *map(float, at)) for name, at in joints.items()))


def _block(*numbers):
    return f"[{' '.join(f'{number:.6f}' for number in numbers)}]"


def dtrack(bodies, flystick=None, buttons=0, turn=None):
    """`bodies` maps ids to millimetres, and so does `flystick` if it is in view. `turn` is every body's rotation."""
    matrix = _block(*(np.eye(3) if turn is None else turn).T.flat)
    targets = " ".join(f"[{number} 1.000]{_block(*at, 0, 0, 0)}{matrix}" for number, at in bodies.items())
    wand = (
        f"[0 1.000 6 2]{_block(*flystick)}{matrix}"
        if flystick
        else f"[0 -1.000 6 2]{_block(0, 0, 0)}{_block(*[0] * 9)}"
    )
    lines = (
        "fr 21753",
        "ts 39596.024831",
        "6dcal 7",
        f"6d {len(bodies)} {targets}",
        f"6df2 1 1 {wand}[{buttons} 0.13 -1.00]",
    )
    return "".join(f"{line}\r\n" for line in lines).encode()
