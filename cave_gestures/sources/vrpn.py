"""Trackers and buttons on a VRPN server, through Panda3D's client."""

import socket
import time
from collections.abc import Collection, Generator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple

from panda3d.core import (
    AnalogNode,
    ButtonNode,
    ClockObject,
    DataGraphTraverser,
    MultiplexStream,
    Notify,
    PandaNode,
    TrackerNode,
)

from ..errors import SensorUnavailable
from ..frames import HANDS, MOST_AXES, MOST_BUTTONS, Frame
from ..geometry import Point
from . import drivers
from .address import Address
from .network import ONLY_PERSON, Latest, NetworkSource, checked_axes
from .settings import WIRING_KEYS, Target, joints_and_wands, parse_channel, parse_settings

PORT = 3883
USUAL_JOINTS = {"head": "Tracker0"}
CONNECT_SECONDS, POLL_SECONDS = 1.0, 0.002

Controls = tuple[list[int], list[float]]
Report = tuple[float, ...]  # a time, a position and a quaternion


class _Wand(NamedTuple):
    """The target that gives a wand's pose, if any does, and the devices that have its buttons and its axes."""

    target: Target | None
    buttons: str
    analog: str


class _Connection:
    def __init__(self, address: Address, targets: Collection[Target], wands: Sequence[_Wand]) -> None:
        driver = drivers.load("vrpn")

        # The client would wait minutes for a host that is down, and has no way to say why it failed.
        socket.create_connection(address := address.resolved(), CONNECT_SECONDS).close()
        self._client = driver.VrpnClient(f"tcp://{address}")  # or else it listens, on every interface
        self._root, self._nowhere = PandaNode("vrpn"), MultiplexStream()
        self._trackers = {at: TrackerNode(self._client, f"{at.device}:{at.number}") for at in targets}
        self._wands = [
            (ButtonNode(self._client, each.buttons), AnalogNode(self._client, each.analog)) for each in wands
        ]
        for node in (*self._trackers.values(), *chain.from_iterable(self._wands)):
            self._root.add_child(node)
        self._told: dict[Target, str] = {}

    @property
    def alive(self) -> bool:
        return bool(self._client.is_valid() and self._client.is_connected())

    @property
    def controls(self) -> list[Controls]:
        """For each wand, the buttons that are down and the axes."""
        return [
            (
                [n for n in range(min(buttons.get_num_buttons(), MOST_BUTTONS)) if buttons.get_button_state(n)],
                [axes.get_control_state(n) for n in range(min(axes.get_num_controls(), MOST_AXES))],
            )
            for buttons, axes in self._wands
        ]

    def poll(self) -> dict[Target, Report]:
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
        keys = (*WIRING_KEYS, "button", "joystick")
        self._address, self._space, joystick, wiring = parse_settings(text, PORT, "m", keys)
        joints, named = joints_and_wands(wiring, USUAL_JOINTS)
        self._joints = {joint: parse_channel(joint, at) for joint, at in joints.items()}
        targets: list[Target | None] = [parse_channel("wand", at) for at in named]
        button = parse_channel("button", wiring["button"]) if "button" in wiring else None
        if not named and (button or "joystick" in wiring):  # the hand that has the controls holds a wand
            hands = [self._joints[hand] for hand in HANDS if hand in joints and "wand" not in wiring]
            targets = [min(hands, key=lambda at: not button or at.device != button.device, default=None)]
        self._wands = [_Wand(at, at.device if at else "", at.device if at else "") for at in targets]
        if self._wands:
            analog = parse_channel("joystick", wiring["joystick"]).device if "joystick" in wiring else None
            buttons = button.device if button else self._wands[0].buttons or analog or ""
            self._wands[0] = _Wand(targets[0], buttons, analog or buttons)
        self._select = button.number if button else 0
        if self._select >= MOST_BUTTONS:
            raise ValueError(f"button must be from 0 to {MOST_BUTTONS - 1}, not {self._select}")
        self._idle: _Connection | None = None
        self._controls: list[Controls] | None = None
        super().__init__(f"the VRPN server at {self._address}", joystick)

    def frames(self) -> Generator[Frame]:
        try:
            connection = self._idle or _Connection(
                self._address,
                {*self._joints.values(), *filter(None, (wand.target for wand in self._wands))},
                self._wands,
            )
        except OSError as error:
            raise SensorUnavailable(f"cannot reach {self._label}: {error.strerror or error}") from error
        self._idle = self._controls = None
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
        for target, report in connection.poll().items():
            try:
                self._place(target, self._space.point(report[1:4]), report[4:], latest)
            except ValueError as error:
                self._drop(error)
        before, self._controls = self._controls, connection.controls
        for number, (buttons, analog) in enumerate(self._controls):
            if latest.news or (before and repr(before) != repr(self._controls)):
                try:
                    latest.set_controls(number, buttons, checked_axes(analog))
                except ValueError as error:
                    latest.set_controls(number, buttons, ())
                    self._drop(error)
                if number == 0:
                    latest.press(self._select in buttons)
        return False

    def _place(self, target: Target, position: Point, turn: Report, latest: Latest) -> None:
        for joint in (joint for joint, at in self._joints.items() if at == target):
            latest.place(ONLY_PERSON, joint, position, self._space.angles(turn) if joint == "head" else None)
        for number in (number for number, wand in enumerate(self._wands) if wand.target == target):
            latest.place_wand(number, position, self._space.wand_angles(turn))
