"""Motive's side of NatNet 3.1, written from the protocol's description."""

import socket
import struct

from tests.stand_ins.trackers import Repeating


def _packet(kind, body):
    return struct.pack("<HH", kind, len(body)) + body


def frame(bodies):
    """`bodies` maps ids to a position, a quaternion and whether it is tracked."""
    rigid = b"".join(struct.pack("<I8fH", n, *at, *turn, 0.0002, valid) for n, (at, turn, valid) in bodies.items())
    return _packet(7, struct.pack("<4I", 900, 0, 0, len(bodies)) + rigid + bytes(16 + 16 + 24 + 2 + 4))


class Motive:
    """It streams to whoever has connected, or else to a multicast `group`, which is a host and a port."""

    def __init__(self, names, bodies, group=None):
        self.names, self.bodies, self._group, self._client = names, bodies, group, None
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.port, self._serving = self._socket.getsockname()[1], Repeating(self._serve)

    def close(self):
        self._serving.close()
        self._socket.close()

    def _serve(self):
        try:
            request, self._client = self._socket.recvfrom(999)
        except BlockingIOError, ConnectionError:
            request = b""
        if request[:2] == b"\0\0":
            host, port = self._group or ("239.255.42.99", 1511)
            stream = struct.pack("<QH?4s", 10**7, port, bool(self._group), socket.inet_aton(host))
            self._socket.sendto(
                _packet(1, b"Motive".ljust(256, b"\0") + bytes([2, 3, 0, 0, 3, 1, 0, 0]) + stream), self._client
            )
        elif request[:2] == b"\4\0":
            named = (
                struct.pack("<I", 1) + name.encode() + struct.pack("<xIi3fI", n, -1, 0, 0, 0, 0)
                for name, n in self.names.items()
            )
            self._socket.sendto(_packet(5, struct.pack("<I", len(self.names)) + b"".join(named)), self._client)
        if self._client:
            self._socket.sendto(frame(self.bodies), self._group or self._client)
