"""ART's DTrack, whose controller sends one ASCII datagram a frame."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from panda3d.core import Mat3D, QuatD

from ..frames import MOST_WANDS
from .address import Address
from .listener import Listener
from .network import ONLY_PERSON, Latest, checked_axes
from .settings import WAND_KEYS, WIRING_KEYS, joints_and_wands, parse_channel, parse_settings
from .space import Quaternion

PORT, SENDER_PORT = 5000, 50107  # the second is where a controller sends from
USUAL_JOINTS = {"head": "0", "right_hand": "flystick0"}
FLYSTICK = "flystick"
BUTTONS = 32
# For each kind of line: the counts that come first, the blocks of each target, and how targets are named.
LINES = {"6d": (1, 3, ""), "6di": (1, 3, ""), "6df": (1, 3, FLYSTICK), "6df2": (2, 4, FLYSTICK)}
BLOCKS = re.compile(r"(?:\s*+\[[^][]*+\])*+\s*+")


class _Target(NamedTuple):
    seen: bool
    position: list[float]
    columns: list[float]  # of its rotation
    buttons: int = 0  # a bit for each
    analog: Sequence[float] = ()


class DTrack(Listener):
    def __init__(self, text: str) -> None:
        keys = (*WIRING_KEYS, "button", "firewall", "interface")
        address, self._space, joystick, wiring = parse_settings(text, PORT, "mm", keys)
        self._joints, self._wands = joints_and_wands(wiring, USUAL_JOINTS)
        for key, target in (*self._joints.items(), *zip(WAND_KEYS, self._wands, strict=False)):
            if not re.fullmatch(rf"({FLYSTICK})?(0|[1-9][0-9]*)", target):
                raise ValueError(f"{key} must be a body's id or a Flystick, as in 0 or flystick0, not {target!r}")
        flysticks = [each for each in dict.fromkeys((*self._wands, *self._joints.values())) if FLYSTICK in each]
        button = wiring.get("button", next(iter(flysticks), None))
        self._button = None if button is None else parse_channel("button", button)
        if self._button and not (
            re.fullmatch(rf"{FLYSTICK}\d+", self._button.device) and self._button.number < BUTTONS
        ):
            raise ValueError(f"button must be a Flystick's, from 0 to {BUTTONS - 1}, as in flystick0/1, not {button!r}")
        if "wand" not in wiring:
            self._wands = list(dict.fromkeys([self._button.device, *flysticks]))[:MOST_WANDS] if self._button else []
        controller = Address.parse(wiring["firewall"].replace("/", ":"), SENDER_PORT) if "firewall" in wiring else None
        where = f"port {address.port} from {controller.host}" if controller else address
        super().__init__(f"DTrack data on UDP {where}", joystick, address, controller, wiring.get("interface"))

    def greeting(self) -> list[bytes]:
        """Any datagram will do. It makes a stateful firewall take the controller's data for an answer."""
        return [b"cave-gestures"]

    def read(self, datagram: bytes, latest: Latest) -> None:
        targets, space = dict(_targets(datagram)), self._space
        seen = {joint: targets[name] for joint, name in self._joints.items() if name in targets and targets[name].seen}
        places = {joint: space.point(target.position) for joint, target in seen.items()}
        hpr = space.angles(_turn(seen["head"].columns)) if "head" in seen else None
        wands = [targets.get(name, _Target(False, [], [])) for name in self._wands]
        poses = [wand.seen and (space.point(wand.position), space.wand_angles(_turn(wand.columns))) for wand in wands]
        latest.clear()  # each datagram tells of everything that is in view
        for joint, place in places.items():
            latest.place(ONLY_PERSON, joint, place, hpr)
        for number, (wand, pose) in enumerate(zip(wands, poses, strict=True)):
            # Its controls come by radio, even while it is out of view.
            latest.set_controls(number, (n for n in range(BUTTONS) if wand.buttons >> n & 1), wand.analog)
            if pose:
                latest.place_wand(number, *pose)
        if self._button:
            holder = targets.get(self._button.device)
            latest.press(bool(holder and holder.buttons >> self._button.number & 1))


def _turn(columns: list[float]) -> Quaternion:
    axes = np.reshape(columns, (3, 3))
    if not ((abs(axes) < 1.01).all() and abs(axes @ axes.T - np.eye(3)).max() < 0.02 and np.linalg.det(axes) > 0):
        raise ValueError("a target's matrix is no rotation")
    turn = QuatD()
    turn.set_from_matrix(Mat3D(*columns))  # DTrack's columns are Panda3D's rows
    return tuple(turn)


def _targets(datagram: bytes) -> Iterator[tuple[str, _Target]]:
    lines = [line.partition(" ") for line in datagram.rstrip(b"\0").decode("ascii", "replace").splitlines()]
    if not any(kind in LINES or (kind == "fr" and rest.strip().isdigit()) for kind, _, rest in lines):
        raise ValueError(f"{datagram[:40]!r} is not DTrack's ASCII output")
    for kind, _, rest in lines:
        if kind in LINES:
            try:
                yield from _line(kind, rest)
            except (ValueError, IndexError, OverflowError) as error:
                raise ValueError(f"the {kind} line is damaged: {rest[:60]!r}") from error


def _line(kind: str, text: str) -> Iterator[tuple[str, _Target]]:
    counts, size, prefix = LINES[kind]
    lead, bracket, rest = text.partition("[")
    if not BLOCKS.fullmatch(bracket + rest):
        raise ValueError
    blocks = [[float(word) for word in block.split()] for block in re.findall(r"\[([^]]*)\]", text)]
    if len(lead.split()) != counts or len(blocks) != size * int(lead.split()[-1]):
        raise ValueError
    for start in range(0, len(blocks), size):
        status, position, columns, *controls = blocks[start : start + size]
        if len(position) not in (3, 6) or len(columns) != 9:
            raise ValueError
        seen = status[1] > 0 if kind == "6di" else status[1] >= 0  # a state from 0, or a quality of -1 when lost
        yield f"{prefix}{int(status[0])}", _Target(seen, position[:3], columns, *_controls(kind, status, *controls))


def _controls(kind: str, status: list[float], block: Sequence[float] = ()) -> tuple[int, Sequence[float]]:
    """A Flystick's buttons and axes."""
    if kind == "6df":  # buttons 4 to 7 are a hat switch: back, left, forward and right
        back, left, ahead, right = (float(int(status[2]) >> n & 1) for n in range(4, 8))
        return int(status[2]), (right - left, ahead - back)
    if kind == "6df2":
        words = math.ceil(status[2] / BUTTONS)
        return int(block[0]) if words else 0, checked_axes(block[words:])
    return 0, ()
