"""The monitor's window."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from panda3d.core import NodePath

from ..frames import HANDS, Camera, Person
from ..geometry import Pose
from ..room import Room
from ..studio import theme
from ..studio.canvas import Canvas
from ..studio.theme import Box, Colour
from .figures import TYPE, colour_of, draw_people, draw_plan, through_camera
from .pictures import ROOM_RANGE, Card, fitted
from .watch import Reading

SIZE = (1280, 720)
WHOLE = Box(0, 0, 4.0, 2.25)
HEADER, _BODY = WHOLE.inset(0.05).rows(0.06, 1)
_LEFT, _MIDDLE, _RIGHT = _BODY.columns(1.9, 0.95, 1)
VIEW, PEOPLE = _LEFT.rows(1.45, 0.55)
PLAN, CROPS = _MIDDLE.rows(1.25, 0.75)
SCORES, EVENTS = _RIGHT.rows(1.25, 0.75)
ROW = 0.072
HAND_DEPTH = 300  # millimetres, from the lightest shade of a crop to the darkest
ACCEPTED = 0.5  # the score at which a gesture is sent
# A source of joints has no camera, so its people are seen as in a mirror in front of the room's eye.
MIRROR, MIRROR_SHAPE, MIRROR_DISTANCE, MIRROR_HEIGHT = Camera(380, 380, 300, 212, mirrored=True), (424, 600), 2.6, 1.2


class Dashboard:
    """`log` takes the lines that are shown as events."""

    def __init__(self, parent: NodePath[Any], title: str, room: Room, gestures: Sequence[str]) -> None:
        self.log = deque[str](maxlen=_capacity(EVENTS))
        self._title, self._room, self._gestures = title, room, gestures
        self._mirror = Pose((room.eye[0], room.eye[1] + MIRROR_DISTANCE, MIRROR_HEIGHT))
        self._depth, self._hands = Card(512), {hand: Card(128) for hand in HANDS}
        self._canvas = Canvas(parent)
        self._canvas.root.set_pos(-WHOLE.width / WHOLE.height, 0, 1)
        self._canvas.root.set_scale(2 / WHOLE.height)

    def show(self, reading: Reading | None, dropped: int | None) -> None:
        reading = reading or Reading(problem="starting; the first start compiles the tracker, for about half a minute")
        self._canvas.clear()
        self._canvas.box(WHOLE.inset(-10), theme.BACKDROP)
        self._header(reading, dropped)
        self._view(reading)
        self._rows(
            self._panel(PEOPLE, "People"), [(_describe(p, reading), colour_of(p, reading)) for p in reading.people]
        )
        draw_plan(self._canvas, self._panel(PLAN, "From above"), self._room, reading)
        self._crops(reading)
        self._scores(reading)
        self._rows(self._panel(EVENTS, "Events"), [(line, theme.TEXT) for line in self.log])

    def _panel(self, box: Box, title: str) -> Box:
        self._canvas.box(box, theme.WELL)
        self._canvas.text(_row(box.inset(0.02), 0), title, TYPE, theme.QUIET)
        return _below_title(box)

    def _rows(self, box: Box, lines: list[tuple[str, Colour]]) -> None:
        for number, (line, colour) in enumerate(lines[: round(box.height / ROW)]):
            self._canvas.text(_row(box, number), line, 0.9 * TYPE, colour)

    def _header(self, reading: Reading, dropped: int | None) -> None:
        name, figures = HEADER.columns(1.9, 2)
        self._canvas.text(name, self._title, 1.3 * TYPE)
        facts = [f"{reading.rate:.0f} frames/s", f"{1000 * reading.cost:.1f} ms each"] if reading.frame else []
        if dropped is not None:
            facts.append(f"{dropped} malformed")
        if reading.frame and reading.frame.button is not None:
            facts.append("button down" if reading.frame.button else "button up")
        for wand in reading.frame.wands if reading.frame else ():
            facts.append("wand {} {:.1f}, {:.1f}".format(list(wand.buttons), *wand.joystick))
        self._canvas.text(figures, "    ".join(facts), 1.1 * TYPE, theme.WARNING if dropped else theme.QUIET)

    def _view(self, reading: Reading) -> None:
        frame = reading.frame
        if frame is None:
            space = self._panel(VIEW, "No frames").inset(0.1)
            self._canvas.text(space, reading.problem or "", 1.3 * TYPE, theme.WARNING, centred=True)
            return
        if frame.depth is not None and frame.camera is not None:
            title = f"Depth, {frame.depth.shape[1]} x {frame.depth.shape[0]}" + ", mirrored" * frame.camera.mirrored
            box = fitted(self._panel(VIEW, title), frame.depth.shape)
            self._depth.show(self._canvas.root, box, frame.depth, ROOM_RANGE)
            project = through_camera(frame.camera, reading.pose, frame.depth.shape, box)
        elif reading.view:
            picture, camera = reading.view
            box = fitted(self._panel(VIEW, "The camera, as in a mirror"), picture.shape)
            self._depth.show(self._canvas.root, box, picture[:, ::-1])
            project = through_camera(replace(camera, mirrored=True), camera.pose or reading.pose, picture.shape, box)
        else:
            box = fitted(self._panel(VIEW, "Joints, as in a mirror on the front wall"), MIRROR_SHAPE)
            project = through_camera(MIRROR, self._mirror, MIRROR_SHAPE, box)
        draw_people(self._canvas, project, reading, 0.02)

    def _crops(self, reading: Reading) -> None:
        boxes = self._panel(CROPS, "The operator's hands").columns(1, 1)
        for hand, colour, box in zip(("left_hand", "right_hand"), (theme.GOOD, theme.WARNING), boxes, strict=True):
            picture, caption = box.rows(box.height - ROW, ROW, gap=0)
            self._canvas.text(caption, hand.removesuffix("_hand"), TYPE, colour, centred=True)
            if (crop := reading.crops.get(hand)) is None:
                why = "too far, or touching something" if hand in reading.crops else "no image"
                if reading.operator and (grip := reading.operator.grips.get(hand)) is not None:
                    why = "a fist" if grip > 0.25 else "open" if grip < -0.5 else "neither open nor a fist"
                self._canvas.text(picture, why, 0.9 * TYPE, theme.FAINT, centred=True)
            else:
                crop = crop[:, ::-1] if hand == "right_hand" else crop  # as its owner sees it in a mirror
                crop, nearest = np.pad(crop, 2), float(crop[crop > 0].min())
                self._hands[hand].show(
                    self._canvas.root, fitted(picture, crop.shape), crop, (nearest, nearest + HAND_DEPTH)
                )

    def _scores(self, reading: Reading) -> None:
        box, scores = self._panel(SCORES, "Scores"), reading.scores
        best = sorted(self._gestures, key=lambda name: -scores.get(name, 0))[: _capacity(SCORES) - 2]
        for number, name in enumerate(name for name in self._gestures if name in best):
            (label, bar, figure), score = _row(box, number).columns(3.2, 3.2, 1.2, gap=0.02), scores.get(name, 0)
            bar = bar._replace(top=bar.top + 0.016, height=bar.height - 0.032)
            self._canvas.text(label, name, 0.9 * TYPE)
            self._canvas.box(bar, theme.BUTTON)
            if score > 0.01:
                filled = bar._replace(width=bar.width * round(min(score, 1), 2))
                self._canvas.box(filled, theme.GOOD if score >= ACCEPTED else theme.GOLD)
                self._canvas.text(figure, f"{score:.2f}", 0.9 * TYPE)
            self._canvas.box(bar._replace(left=bar.left + ACCEPTED * bar.width, width=0.005), theme.QUIET)
        if reading.near_miss:
            foot = box._replace(top=box.top + box.height - 2 * ROW, height=2 * ROW)
            self._canvas.text(foot, str(reading.near_miss), 0.9 * TYPE, theme.WARNING)


def _below_title(panel: Box) -> Box:
    inner = panel.inset(0.02)
    return inner._replace(top=inner.top + 1.2 * ROW, height=inner.height - 1.2 * ROW)


def _capacity(panel: Box) -> int:
    return round(_below_title(panel).height / ROW)


def _row(box: Box, number: int) -> Box:
    return box._replace(top=box.top + number * ROW, height=ROW)


def _describe(person: Person, reading: Reading) -> str:
    facts = [f"{person.id} " + ("operator" if reading.operator and person.id == reading.operator.id else "bystander")]
    if "head" in person.joints:
        facts.append("head at " + ", ".join(f"{value:.2f}" for value in np.round(person.joints["head"], 2) + 0.0))
    if person.head_hpr:
        facts.append("hpr " + ", ".join(str(round(angle)) for angle in person.head_hpr))
    return "    ".join([*facts, f"joints: {len(person.joints)}"])
