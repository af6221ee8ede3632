"""Small pictures of takes, and the choice of those that explain a recogniser's mistakes."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry import Array
from .dataset import Dataset, Take
from .results import Mistake, Result

PAIRS_SHOWN, STRIP_FRAMES, SIDE = 4, 5, 120
INK, RED = (54, 43, 34), (44, 56, 209)  # blue, green, red


class Confusion(NamedTuple):
    """The take that most often shows it, beside one of its own class and one of the class that it was taken for."""

    times: int
    mistake: Mistake
    own: Take | None
    other: Take | None


def worst_confusions(data: Dataset, result: Result) -> Iterator[Confusion]:
    pairs: Counter[tuple[str, str]] = Counter()
    failures: Counter[int] = Counter()
    for mistake in result.mistakes:
        pairs[mistake.label, mistake.answer] += mistake.times
        failures[mistake.take] += mistake.times

    def clearest(label: str, but: int) -> Take | None:
        others = [n for n, take in enumerate(data.takes) if take.label == label and n != but]
        return data.takes[min(others, key=lambda n: failures[n])] if others else None

    for pair, count in pairs.most_common(PAIRS_SHOWN):
        worst = next(mistake for mistake in result.mistakes if (mistake.label, mistake.answer) == pair)
        yield Confusion(count, worst, clearest(worst.label, worst.take), clearest(worst.answer, worst.take))


def png(take: Take, is_path: bool) -> bytes:
    return cv2.imencode(".png", _two_views(take.sample) if is_path else _strip(take.sample))[1].tobytes()


def _two_views(path: Array) -> Array:
    """As the performer sees it, and from above, at one scale. The dot is the start."""
    side = 2 * SIDE
    fitted = (path - (path.min(axis=0) + path.max(axis=0)) / 2) * 0.85 * side / (np.ptp(path, axis=0).max() or 1)
    views = np.full((2, side, side, 3), 255, np.uint8)
    for view, upward, ink in zip(views, (2, 1), (INK, (177, 165, 154)), strict=True):
        points = (fitted[:, [0, upward]] * (1, -1) + side / 2).round().astype(np.int32)
        cv2.polylines(view, [points], False, ink, 3, cv2.LINE_AA)
        cv2.circle(view, points[0].tolist(), 7, RED, -1, cv2.LINE_AA)
    return np.hstack(list(views))


def _strip(sample: Array) -> Array:
    """Evenly spaced frames that are not empty, cut to the area that they use. Nearer is darker."""
    frames = sample.reshape(-1, *sample.shape[-2:])
    frames = frames[frames.any(axis=(1, 2))]
    frames = frames[np.linspace(0, len(frames) - 1, min(STRIP_FRAMES, len(frames))).round().astype(int)]
    x, y, width, height = cv2.boundingRect(frames.any(axis=0).view(np.uint8))
    frames = frames[:, y : y + height, x : x + width].astype(float)
    near, far = np.percentile(frames[frames > 0], (2, 98))
    shades = np.where(frames > 0, 50 + 120 * ((frames - near) / (far - near or 1)).clip(0, 1), 255).astype(np.uint8)
    side = round(1.1 * max(width, height))
    margins = [((side - length) // 2, (side - length + 1) // 2) for length in (height, width)]
    squares = (np.pad(shade, margins, constant_values=255) for shade in shades)
    strip = np.hstack([cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for square in squares])
    strip[:, SIDE::SIDE] = 190
    return strip
