"""Trackers and buttons on a VRPN server, through Panda3D's client."""

import socket
import time
from collections.abc import Generator, Mapping
from contextlib import suppress
from functools import partial

from panda3d.core import ButtonNode, ClockObject, DataGraphTraverser, MultiplexStream, Notify, PandaNode, TrackerNode

from ..errors import SensorUnavailable
from ..frames import Frame
from . import drivers
from .address import Address
from .network import ONLY_PERSON, Latest, NetworkSource
from .settings import Target, parse_channel, parse_settings

PORT = 3883
USUAL_JOINTS = {"head": "Tracker0"}
CONNECT_SECONDS, POLL_SECONDS = 1.0, 0.002

Report = tuple[float, ...]  # a time, a position and a quaternion


class _Connection:
    def __init__(self, address: Address, joints: Mapping[str, Target], button: Target | None) -> None:
        driver = drivers.load("vrpn")

        # The client would wait minutes for a host that is down, and has no way to say why it failed.
        socket.create_connection(address := address.resolved(), CONNECT_SECONDS).close()
        self._client = driver.VrpnClient(f"tcp://{address}")  # or else it listens, on every interface
        self._root, self._nowhere = PandaNode("vrpn"), MultiplexStream()
        self._trackers = {joint: TrackerNode(self._client, f"{at.device}:{at.number}") for joint, at in joints.items()}
        self._wands = [(ButtonNode(self._client, button.device), button.number)] if button else []
        for node in (*self._trackers.values(), *(node for node, _ in self._wands)):
            self._root.add_child(node)
        self._told: dict[str, str] = {}

    @property
    def alive(self) -> bool:
        return bool(self._client.is_valid() and self._client.is_connected())

    @property
    def button(self) -> bool | None:
        return next((node.get_button_state(number) for node, number in self._wands), None)

    def poll(self) -> dict[str, Report]:
        """The reports that are new."""
        ClockObject.get_global_clock().tick()  # the client reads its socket once for each frame of this clock
        notify = Notify.ptr()
        stream = notify.get_ostream_ptr()
        notify.set_ostream_ptr(self._nowhere, False)  # a NaN fails an assertion, at every poll until the next report
        with suppress(AssertionError):
            DataGraphTraverser().traverse(self._root)
        notify.set_ostream_ptr(stream, False)
        reports = {
            joint: (node.get_time(), *node.get_pos(), *node.get_orient())
            for joint, node in self._trackers.items()
            if node.has_time()
        }
        told, self._told = self._told, {joint: repr(report) for joint, report in reports.items()}  # NaN != NaN
        return {joint: report for joint, report in reports.items() if self._told[joint] != told.get(joint)}

    def close(self) -> None:
        """The devices point into the client, so they go first."""
        self._root.remove_all_children()
        del self._trackers, self._wands, self._client


class Vrpn(NetworkSource):
    def __init__(self, text: str) -> None:
        self._address, self._space, wiring = parse_settings(text, PORT, "m")
        self._button = parse_channel("button", wiring.pop("button")) if "button" in wiring else None
        self._joints = {joint: parse_channel(joint, at) for joint, at in (wiring or USUAL_JOINTS).items()}
        self._idle: _Connection | None = None
        self._down: bool | None = None
        super().__init__(f"the VRPN server at {self._address}")

    def frames(self) -> Generator[Frame, None, None]:
        try:
            connection = self._idle or _Connection(self._address, self._joints, self._button)
        except OSError as error:
            raise SensorUnavailable(f"cannot reach {self._label}: {error.strerror or error}") from error
        self._idle = self._down = None
        try:
            yield from self._gather(partial(self._take_in, connection))
            if connection.alive:
                self._idle = connection  # a server is silent while nothing is in view, and tells of a press only once
        finally:
            if self._idle is None:
                connection.close()
        if self._idle is None:
            raise SensorUnavailable(f"{self._label} has hung up, or does not speak VRPN")
        wanted = ", ".join(f"{at.device}/{at.number}" for at in self._joints.values())
        raise SensorUnavailable(
            f"{self._label} reports nothing of {wanted}; check the names, and that they are in view"
        )

    def _take_in(self, connection: _Connection, latest: Latest) -> bool:
        time.sleep(POLL_SECONDS)
        for joint, report in connection.poll().items():
            try:
                hpr = self._space.angles(report[4:]) if joint == "head" else None
                latest.place(ONLY_PERSON, joint, self._space.point(report[1:4]), hpr)
            except ValueError as error:
                self._drop(error)
        down = connection.button
        if down is not None and (latest.news or self._down not in (None, down)):
            latest.press(down)
        self._down = down
        return False
