"""The TCP side of a VRPN 7 server, written from the protocol's source. The client that it talks to is the real one."""

import socket
import struct
import threading
import time
from contextlib import suppress

COOKIE = b"vrpn: ver. 07.34  0".ljust(24, b"\0")
HEADER = struct.Struct(">6i")  # length, seconds, microseconds, sender, type, sequence number
NAMES_SENDER, NAMES_TYPE = -1, -2
TYPES = ("vrpn_Tracker Pos_Quat", "vrpn_Button Change", "vrpn_Base pong_message", "vrpn_Analog Channel")
DEVICES = ("Tracker0", "Wand")


def _message(sender, kind, body):
    seconds, microseconds = divmod(time.time_ns() // 1000, 10**6)
    return HEADER.pack(HEADER.size + len(body), seconds, microseconds, sender, kind, 0) + body + bytes(-len(body) % 8)


def _naming(kind, names):
    bodies = (struct.pack(">i", len(name) + 1) + name.encode() + b"\0" for name in names)
    return b"".join(_message(number, kind, body) for number, body in enumerate(bodies))


def pose(device, sensor, position, quaternion=(0, 0, 0, 1)):
    return _message(DEVICES.index(device), 0, struct.pack(">2i7d", sensor, 0, *position, *quaternion))


def button(device, number, down):
    return _message(DEVICES.index(device), 1, struct.pack(">2i", number, down))


def analog(device, *channels):
    return _message(DEVICES.index(device), 3, struct.pack(f">{len(channels) + 1}d", len(channels), *channels))


class VrpnServer:
    """Sends each client whatever `report()` returns, about 100 times a second."""

    def __init__(self, report):
        self.report = report
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self._closed = threading.Event()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        if not self._closed.is_set():
            self._closed.set()
            self._socket.shutdown(socket.SHUT_RDWR)
            self._socket.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._socket.accept()[0],), daemon=True).start()

    def _serve(self, client):
        with client, suppress(OSError):
            client.sendall(COOKIE + _naming(NAMES_SENDER, DEVICES) + _naming(NAMES_TYPE, TYPES))
            while not self._closed.wait(0.01):
                pongs = b"".join(_message(device, 2, b"") for device in range(len(DEVICES)))  # or the client complains
                client.sendall(self.report() + pongs)
