"""ART's DTrack, whose controller sends one ASCII datagram a frame."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from panda3d.core import Mat3D, QuatD

from ..geometry import Point
from .listener import Listener
from .network import ONLY_PERSON, Latest
from .settings import parse_channel, parse_settings

PORT = 5000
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
    buttons: int


class DTrack(Listener):
    def __init__(self, text: str) -> None:
        address, self._space, wiring = parse_settings(text, PORT, "mm")
        button = wiring.pop("button", None)
        self._joints = wiring or USUAL_JOINTS
        for joint, target in self._joints.items():
            if not re.fullmatch(rf"({FLYSTICK})?(0|[1-9][0-9]*)", target):
                raise ValueError(f"{joint} must be a body's id or a Flystick, as in 0 or flystick0, not {target!r}")
        if button is None:
            button = next((target for target in self._joints.values() if target.startswith(FLYSTICK)), None)
        self._button = None if button is None else parse_channel("button", button)
        if self._button and not (
            re.fullmatch(rf"{FLYSTICK}\d+", self._button.device) and self._button.number < BUTTONS
        ):
            raise ValueError(f"button must be a Flystick's, from 0 to {BUTTONS - 1}, as in flystick0/1, not {button!r}")
        super().__init__("DTrack data", address)

    def read(self, datagram: bytes, latest: Latest) -> None:
        targets = dict(_targets(datagram))
        seen = {joint: targets[name] for joint, name in self._joints.items() if name in targets and targets[name].seen}
        places = {joint: self._space.point(target.position) for joint, target in seen.items()}
        hpr = self._hpr(seen["head"].columns) if "head" in seen else None
        latest.clear()  # each datagram tells of everything that is in view
        for joint, place in places.items():
            latest.place(ONLY_PERSON, joint, place, hpr)
        if self._button:
            wand = targets.get(self._button.device)  # its buttons come by radio, even while it is out of view
            latest.press(bool(wand and wand.buttons >> self._button.number & 1))

    def _hpr(self, columns: list[float]) -> Point:
        axes = np.reshape(columns, (3, 3))
        if not ((abs(axes) < 1.01).all() and abs(axes @ axes.T - np.eye(3)).max() < 0.02 and np.linalg.det(axes) > 0):
            raise ValueError("the head's matrix is no rotation")
        turn = QuatD()
        turn.set_from_matrix(Mat3D(*columns))  # DTrack's columns are Panda3D's rows
        return self._space.angles(tuple(turn))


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
        buttons = status[2] if kind == "6df" else controls[0][0] if kind == "6df2" and status[2] else 0
        seen = status[1] > 0 if kind == "6di" else status[1] >= 0  # a state from 0, or a quality of -1 when lost
        yield f"{prefix}{int(status[0])}", _Target(seen, position[:3], columns, int(buttons))
