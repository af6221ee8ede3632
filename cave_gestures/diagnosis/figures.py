"""People as the monitor draws them: over the sensor's image, and on a plan of the room."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..body_frame import SPAN_JOINTS
from ..frames import HANDS, Camera, Person
from ..geometry import Array, Point, Pose, rotation
from ..room import Room
from ..studio import shapes, theme
from ..studio.canvas import Canvas
from ..studio.theme import Box, Colour
from .watch import Reading

LINE, TYPE = 0.012, 0.052
NEAREST = 0.1  # metres in front of the lens
GAZE = 0.4  # metres of line, for the way that a head or the sensor looks

Projection = Callable[[Point | Array], complex | None]  # to the canvas, or None if it is out of the picture


def _within(box: Box, x: float, y: float) -> complex | None:
    return complex(x, -y) if box.holds(x, y) else None


def through_camera(camera: Camera, pose: Pose, shape: tuple[int, ...], box: Box) -> Projection:
    axes, scale = pose.axes * (-1 if camera.mirrored else 1, 1, 1), box.width / shape[1]

    def project(point: Point | Array) -> complex | None:
        right, away, up = np.subtract(point, pose.position) @ axes
        if away < NEAREST:
            return None
        column, row = camera.cx + camera.fx * right / away, camera.cy - camera.fy * up / away
        return _within(box, box.left + scale * (column + 0.5), box.top + scale * (row + 0.5))

    return project


def _line(
    canvas: Canvas, project: Projection, points: list[Point | Array], colour: Colour, width: float = LINE
) -> None:
    steps = [step for step in pairwise(map(project, points)) if None not in step and step[0] != step[1]]
    canvas.shape([shapes.ribbon(np.array(step), width) for step in steps], colour)


def _label(canvas: Canvas, above: complex, text: str, colour: Colour) -> None:
    canvas.text(Box(above.real - 0.3, -above.imag - 0.14, 0.6, 0.08), text, TYPE, colour, centred=True)


def colour_of(person: Person, reading: Reading) -> Colour:
    return theme.GOLD if reading.operator and person.id == reading.operator.id else theme.GHOST


def draw_people(canvas: Canvas, project: Projection, reading: Reading, size: float) -> None:
    """`size` is the radius of a hand. One that is hidden from the sensor is hollow."""
    for person in reading.people:
        joints, colour = person.joints, colour_of(person, reading)
        for ends in pairwise(SPAN_JOINTS):
            _line(canvas, project, [joints[end] for end in ends if end in joints], colour)
        if {"head", "left_shoulder", "right_shoulder"} <= joints.keys():
            _line(
                canvas, project, [joints["head"], np.add(joints["left_shoulder"], joints["right_shoulder"]) / 2], colour
            )
        if person.head_hpr and "head" in joints:
            _line(
                canvas, project, [joints["head"], joints["head"] + GAZE * rotation(*person.head_hpr)[:, 1]], theme.TEXT
            )
        spots = {name: spot for name, at in joints.items() if (spot := project(at)) is not None}
        for name, spot in spots.items():
            radius = size * (1.3 if name == "head" else 1 if name in HANDS else 0.55)
            mark = spot + shapes.ring(radius, LINE / 2) if name in person.hidden else shapes.disc(spot, radius)
            canvas.shape(
                [mark], theme.GOOD if name == "left_hand" else theme.WARNING if name == "right_hand" else colour
            )
        if spots:
            _label(canvas, spots.get("head", next(iter(spots.values()))), str(person.id), colour)


def draw_plan(canvas: Canvas, box: Box, room: Room, reading: Reading) -> None:
    """Seen from above, with the front wall at the top."""
    corners = [screen.corners for screen in room.screens.values()]
    everything = np.vstack([*corners, room.sensor.position, np.add(room.eye, [[-1.2, -1.2, 0], [1.2, 1.2, 0]])])[:, :2]
    middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
    scale = min(np.divide((box.width, box.height), np.ptp(everything, axis=0) + 0.8))

    def project(point: Point | Array) -> complex | None:
        x, y = scale * (np.asarray(point)[:2] - middle)
        return _within(box, box.middle[0] + x, box.middle[1] - y)

    for outline in corners:
        _line(canvas, project, [*outline, outline[0]], theme.FAINT)
    if room.operator.zone:
        (x0, y0), (x1, y1) = room.operator.zone
        _line(canvas, project, [(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0), (x0, y0, 0)], theme.GOLD, LINE / 2)
    if reading.frame and reading.frame.camera and (spot := project(place := reading.pose.position)) is not None:
        _line(canvas, project, [place, place + GAZE * reading.pose.axes[:, 1]], theme.QUIET)
        canvas.shape([shapes.disc(spot, 0.02)], theme.QUIET)
    draw_people(canvas, project, reading, 0.018)
