"""OptiTrack's NatNet, which Motive streams. The `natnet` package reads the packets.

Its client is not used: that listens on every interface, and cannot join a multicast group on Windows.
"""

import socket
import struct
from collections.abc import Generator
from typing import Any

from ..errors import SensorUnavailable
from ..frames import Frame
from . import drivers
from .address import LOOPBACK, Address
from .listener import Listener
from .network import ONLY_PERSON, Latest
from .settings import WIRING_KEYS, joints_and_wands, parse_settings

PORT = 1510
USUAL_JOINTS = {"head": "1"}
CONNECT, SERVER_INFO, ASK_NAMES, NAMES, FRAME, KEEP_ALIVE = 0, 1, 4, 5, 7, 10
HEADER = struct.Struct("<HH")  # the kind of packet, and the length of the rest
STREAM = struct.Struct("<8xH?4s")  # ends the server's information from version 3: a port, whether multicast, a group
USUAL_GROUP = Address("239.255.42.99", 1511)


def _packet(kind: int, text: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(text) + 1) + text + b"\0"


def _buffer(driver: Any, datagram: bytes) -> Any:
    class Bounded(driver.packet_buffer.PacketBuffer):  # type: ignore[misc]
        def read_float32_array(self, count: int) -> Any:
            return self.read(f"{count}f")  # the package would build a string of that length, however absurd

    return Bounded(datagram[HEADER.size :])


class NatNet(Listener):
    """A target is a rigid body's name or its streaming id. Motive itself says whether it uses multicast."""

    def __init__(self, text: str) -> None:
        server, self._space, joystick, wiring = parse_settings(text, PORT, "m", WIRING_KEYS, axes="x,-z,y")
        self._joints, self._wands = joints_and_wands(wiring, USUAL_JOINTS)
        self._targets = {*self._joints.values(), *self._wands}
        self._version: Any = None
        self._ids: dict[str, int] | None = None
        super().__init__(f"NatNet data from {server}", joystick, Address(LOOPBACK, 0), server)

    def frames(self) -> Generator[Frame]:
        self._version = self._ids = None
        yield from super().frames()

    def greeting(self) -> list[bytes]:
        if self._version is None:
            return [_packet(CONNECT, b"Ping")]
        return [_packet(KEEP_ALIVE)] + [_packet(ASK_NAMES)] * self._lacks_names

    @property
    def _lacks_names(self) -> bool:
        return self._ids is None and not all(map(str.isdecimal, self._targets))

    def read(self, datagram: bytes, latest: Latest) -> None:
        driver = drivers.load("natnet")
        try:
            kind, buffer = HEADER.unpack_from(datagram)[0], _buffer(driver, datagram)
            if kind == SERVER_INFO and self._version is None:
                self._meet(driver.ServerInfo.read_from_buffer(buffer, None), buffer.data[buffer.pointer :])
            elif kind == NAMES and self._version is not None:
                self._learn(driver.DataDescriptions.read_from_buffer(buffer, self._version).rigid_bodies)
            elif kind == FRAME and self._version is not None and not self._lacks_names:
                self._place(driver.DataFrame.read_from_buffer(buffer, self._version), latest)
        except (struct.error, driver.NatNetError) as error:
            raise ValueError(f"a NatNet {self._version} packet cannot be read: {error}") from error

    def _meet(self, server: Any, rest: bytes) -> None:
        self._version, self._greeted = server.nat_net_protocol_version, 0.0
        if len(rest) < STREAM.size:  # Motive 1 does not say, and multicast is its default
            self.listen(USUAL_GROUP)
        elif (stream := STREAM.unpack_from(rest))[1]:
            self.listen(Address(socket.inet_ntoa(stream[2]), stream[0]))

    def _learn(self, bodies: Any) -> None:
        self._ids = {body.name: body.id_num for body in bodies}
        for name in sorted(name for name in self._targets if not (name.isdecimal() or name in self._ids)):
            known = ", ".join(map(str, self._ids)) or "none"
            raise SensorUnavailable(f"Motive streams no rigid body called {name!r}; it has {known}")

    def _place(self, frame: Any, latest: Latest) -> None:
        bodies, space = (
            {body.id_num: body for body in frame.rigid_bodies if body.tracking_valid is not False},
            self._space,
        )
        ids = {name: int(name) if name.isdecimal() else (self._ids or {})[name] for name in self._targets}
        seen = {
            name: (space.point(bodies[number].pos), (bodies[number].rot[3], *bodies[number].rot[:3]))
            for name, number in ids.items()
            if number in bodies
        }
        latest.clear()
        for joint, (position, turn) in ((joint, seen[name]) for joint, name in self._joints.items() if name in seen):
            latest.place(ONLY_PERSON, joint, position, space.angles(turn) if joint == "head" else None)
        for number, name in enumerate(self._wands):
            latest.set_controls(number, (), ())
            if name in seen:
                latest.place_wand(number, seen[name][0], space.wand_angles(seen[name][1]))
        if frame.suffix.tracked_models_changed:
            self._ids = None
