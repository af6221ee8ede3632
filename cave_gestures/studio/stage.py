"""A window on the body's frame, as if from just behind: figures, and the trails of their hands."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..frames import HANDS, Crop
from ..geometry import Array, Point
from ..library.catalogue import Joints, Playback
from ..poses import ARMS, Arms
from . import shapes, theme
from .canvas import Canvas
from .theme import Box, Colour

FORWARD = 0.22 + 0.3j  # where a metre forward is drawn, so that a push can be seen
REACH = 0.85 + 0.72j  # from the chest to the edges of the stage
SIDES = ("left", "right")
CLOSE_UP = 0.36  # of the stage's height
TRUNK = {"head": (0.0, 0.0, 0.24), "left_shoulder": (-0.17, 0.0, 0.0), "right_shoulder": (0.17, 0.0, 0.0)}
REST_SECONDS = 0.8  # between the loops of a playback


def flattened(points: Sequence[Point]) -> Array:
    return np.asarray(np.reshape(points, (-1, 3)) @ (1, FORWARD, 1j))


def draw_sketch(canvas: Canvas, box: Box, paths: Sequence[Sequence[Point]]) -> None:
    flat = [flattened(path) for path in paths]
    everything = np.concatenate(flat)
    low, high = (complex(end(everything.real), end(everything.imag)) for end in (np.min, np.max))
    scale = min(box.width / max((high - low).real, 0.2), box.height / max((high - low).imag, 0.2))
    placed = [(path - (low + high) / 2) * scale for path in flat]
    parts = [shapes.ribbon(path, 0.012) for path in placed] + [shapes.arrowhead(path, 0.05) for path in placed]
    canvas.shape(parts, theme.GOLD, *box.middle)


def draw_pose(canvas: Canvas, box: Box, arms: Arms) -> None:
    joints = {name: at for name, at in zip(ARMS, arms, strict=True) if at}
    Figure(canvas, box, theme.QUIET, theme.GOLD).show(joints | TRUNK)


def hand_outline(crop: Crop, size: float, left: bool = False) -> Array:
    """Makes a hand's silhouette as its owner sees it, from behind."""
    return shapes.silhouette(crop.image[:, :: 1 if left else -1] > 0, size)


class Figure:
    """One person on a stage."""

    def __init__(self, canvas: Canvas, box: Box, body: Colour, hands: Colour) -> None:
        self._scale, self._half = min(box.width / REACH.real, box.height / REACH.imag) / 2, box.inset(0.04)[2:]
        self._body, self._path, self._hands = (
            canvas.shape([], colour, *box.middle) for colour in (body, (*hands[:3], 0.3), hands)
        )

    def show(
        self, joints: Joints, trails: Iterable[Sequence[Point]] = (), crops: Mapping[str, Crop] | None = None
    ) -> None:
        """Draws the person and the trails of their hands. Each of `crops` is drawn large, in an upper corner."""
        at = dict(zip(joints, self._placed(list(joints.values())).tolist(), strict=True))
        arms = [
            [at[name] for part in ("shoulder", "elbow", "hand") if (name := f"{side}_{part}") in at] for side in SIDES
        ]
        body = [shapes.ribbon(arm, 0.06 * self._scale) for arm in arms if len(arm) > 1]
        if "head" in at:
            body.append(shapes.disc(at["head"], 0.1 * self._scale))
        if "head" in at or "left_shoulder" in at:
            body.append(self._scale * (shapes.rounded(0.36, 0.62, 0.07) + complex(-0.18, 0.06)))
        shapes.fill(self._body.node(), body)
        hands = [shapes.disc(at[hand], 0.055 * self._scale) for hand in HANDS if hand in at]
        for hand, crop in (crops or {}).items():
            (width, height), left = self._half, hand == "left_hand"
            corner = complex((width - CLOSE_UP * height) * (-1 if left else 1), height * (1 - CLOSE_UP)) / 2
            hands.append(hand_outline(crop, CLOSE_UP * height, left) + corner)
        shapes.fill(self._hands.node(), hands + self._ribbons(trails))

    def foretell(self, paths: Iterable[Sequence[Point]]) -> None:
        shapes.fill(self._path.node(), self._ribbons(paths))

    def _ribbons(self, paths: Iterable[Sequence[Point]]) -> list[Array]:
        return [shapes.ribbon(self._placed(path), 0.024 * self._scale) for path in paths if len(path) > 1]

    def _placed(self, points: Sequence[Point]) -> Array:
        flat, (width, height) = flattened(points) * self._scale, self._half
        return np.asarray(np.clip(flat.real, -width / 2, width / 2) + 1j * np.clip(flat.imag, -height / 2, height / 2))


class Player:
    """Plays a take over and over."""

    def __init__(self, figure: Figure, playback: Playback) -> None:
        self._figure, self._playback, self._shown = figure, playback, 0
        self._hands = HANDS if playback.hand == "both" else (f"{playback.hand}_hand",)
        figure.foretell(self._trails(len(playback.times)))

    def show(self, seconds: float) -> None:
        times = self._playback.times
        if (frames := max(bisect_right(times, seconds % (times[-1] + REST_SECONDS)), 1)) != self._shown:
            self._shown = frames
            crop = self._playback.crops[frames - 1]
            self._figure.show(
                self._playback.joints[frames - 1], self._trails(frames), {self._hands[0]: crop} if crop else None
            )

    def _trails(self, frames: int) -> list[list[Point]]:
        return [[joints[hand] for joints in self._playback.joints[:frames] if hand in joints] for hand in self._hands]
