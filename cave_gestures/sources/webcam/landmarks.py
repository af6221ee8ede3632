"""Finds one person's landmarks in each picture. The models' inputs and outputs are as MediaPipe's graphs use them."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import cv2
import numpy as np

from ...geometry import Array
from . import models

BODY_POINTS = 33  # the next two only say where to look in the next picture
HANDS = {"right_hand": (16, 18, 20), "left_hand": (15, 17, 19)}  # the body's wrist, little finger and index finger
KNUCKLES, TIPS = [5, 9, 13, 17], [8, 12, 16, 20]
LIKELY = 0.5
BODY_MARGIN, HAND_MARGIN = 1.25, 2.0
HEAT_RADIUS = 3  # cells
# The detector's anchors: the cells across each of its grids, and the anchors in each cell.
_ANCHORS = np.concatenate(
    [
        (np.indices((n, n))[::-1].reshape(2, -1).T.repeat(each, axis=0) + 0.5) / n
        for n, each in ((28, 2), (14, 2), (7, 6))
    ]
)


class Landmarks(NamedTuple):
    """`pixels` is (points, 2). `metres` is (points, 3), rightward, downward and away, about no point in particular."""

    pixels: Array
    metres: Array
    visible: Array


class _Region(NamedTuple):
    """A square of the picture. `up` is the unit vector toward its top."""

    centre: Array
    size: float
    up: Array

    @classmethod
    def toward(cls, centre: Array, direction: Array, size: float) -> _Region:
        length = math.hypot(*direction)
        return cls(centre, max(size, 8.0), direction / length if length > 1e-6 else np.array([0.0, -1.0]))

    @property
    def axes(self) -> Array:
        """Its rightward and downward directions, as rows."""
        return np.array([(-self.up[1], self.up[0]), -self.up])

    def cut(self, picture: Array, side: int) -> Array:
        across = self.axes.T * self.size / side
        matrix = np.c_[across, self.centre - across @ (side / 2 - 0.5, side / 2 - 0.5) - 0.5]
        return cv2.warpAffine(picture, matrix, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def in_picture(self, shares: Array) -> Array:
        return np.asarray(self.centre + (shares - 0.5) @ self.axes * self.size)

    def upright(self, metres: Array) -> Array:
        return np.column_stack([metres[:, :2] @ self.axes, metres[:, 2]])


class _Net:
    def __init__(self, content: bytes) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._net: Any = Interpreter(model_content=content, num_threads=1)
        self._net.allocate_tensors()
        (self._input,), self._outputs = self._net.get_input_details(), self._net.get_output_details()
        self.side = int(self._input["shape"][1])

    def run(self, picture: Array, region: _Region, low: float = 0.0) -> list[Array]:
        """`picture` is blue, green and red bytes, which the net gets as red, green and blue from `low` to 1."""
        colours = region.cut(picture, self.side)[None, ..., ::-1] * np.float32((1 - low) / 255) + np.float32(low)
        self._net.set_tensor(self._input["index"], colours)
        self._net.invoke()
        return [self._net.get_tensor(each["index"])[0] for each in self._outputs]


def _chance(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def _about_body(hips: Array, top: Array) -> _Region:
    return _Region.toward(hips, top - hips, 2 * BODY_MARGIN * math.dist(hips, top))


def _sharpened(shares: Array, heat: Array) -> Array:
    """Moves each landmark to the middle of the heat around it, where there is any."""
    side, sharp = len(heat), shares.copy()
    for n, (column, row) in enumerate((shares * side).astype(int).tolist()):
        if 0 <= column < side and 0 <= row < side:
            top, left = max(row - HEAT_RADIUS, 0), max(column - HEAT_RADIUS, 0)
            near = _chance(heat[top : row + HEAT_RADIUS + 1, left : column + HEAT_RADIUS + 1, n])
            if near.max() >= LIKELY:
                across, down = near.sum(axis=0), near.sum(axis=1)
                middle = (
                    left + across @ np.arange(len(across)) / across.sum(),
                    top + down @ np.arange(len(down)) / down.sum(),
                )
                sharp[n] = np.divide(middle, side)
    return sharp


class LandmarkFinder:
    """It keeps to one person for as long as they are in view. Of several, it begins with the nearest."""

    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._detector, self._pose, self._hand = (
            _Net(contents[name]) for name in (models.DETECTOR, models.POSE, models.HAND)
        )
        self._body: _Region | None = None
        self._hands: dict[str, _Region] = {}

    def body(self, picture: Array) -> Landmarks | None:
        if (region := self._body or self._detect(picture)) is None:
            return None
        points, presence, _, heat, metres = self._pose.run(picture, region)
        if presence[0] < LIKELY:
            self._body, self._hands = None, {}
            return None
        points = points.reshape(-1, 5).astype(float)
        pixels = region.in_picture(_sharpened(points[:, :2] / self._pose.side, heat))
        self._body = _about_body(*pixels[BODY_POINTS : BODY_POINTS + 2])
        inside = ((pixels >= 0) & (pixels < picture.shape[1::-1])).all(axis=1)
        visible = inside & (_chance(points[:, 3]) > LIKELY)
        return Landmarks(
            pixels[:BODY_POINTS], region.upright(metres.reshape(-1, 3))[:BODY_POINTS], visible[:BODY_POINTS]
        )

    def hand(self, picture: Array, body: Landmarks, name: str, size: float) -> Landmarks | None:
        """`size` is about how many pixels long the hand is."""
        wrist, little, index = body.pixels[list(HANDS[name])]
        palm = (2 * index + little) / 3
        region = self._hands.pop(name, None)
        if region is None or math.dist(region.centre, palm) > 0.7 * size:  # it must not pass to the other hand
            region = _Region.toward(palm, palm - wrist, HAND_MARGIN * size)
        points, presence, _, metres = self._hand.run(picture, region)
        if presence[0] < LIKELY:
            return None
        pixels = region.in_picture(points.reshape(-1, 3)[:, :2] / self._hand.side)
        extent = max(HAND_MARGIN * np.ptp(pixels, axis=0).max(), size)
        middle = (pixels.min(axis=0) + pixels.max(axis=0)) / 2
        self._hands[name] = _Region.toward(middle, pixels[KNUCKLES].mean(axis=0) - pixels[0], extent)
        return Landmarks(pixels, region.upright(metres.reshape(-1, 3)), np.ones(len(pixels), bool))

    def _detect(self, picture: Array) -> _Region | None:
        whole = _Region(np.array(picture.shape[1::-1]) / 2, max(picture.shape[:2]), np.array([0.0, -1.0]))
        boxes, logits = self._detector.run(picture, whole, low=-1.0)
        if not len(likely := np.flatnonzero(logits[:, 0] > 0)):
            return None
        faces = boxes[likely, :2] / self._detector.side + _ANCHORS[likely]
        nearest = boxes[likely, 2].argmax()
        same = likely[
            np.linalg.norm(faces - faces[nearest], axis=1) < boxes[likely[nearest], 2] / self._detector.side / 2
        ]
        points = boxes[same, 4:8].reshape(-1, 2, 2) / self._detector.side + _ANCHORS[same, None]
        return _about_body(*whole.in_picture(np.average(points, axis=0, weights=_chance(logits[same, 0]))))
