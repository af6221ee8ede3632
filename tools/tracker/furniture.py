"""Synthetic furniture and clutter of random proportions. Each piece stands at the origin, and faces +Y."""

from collections.abc import Callable, Iterable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cave_gestures.geometry import UP, Array, rotation
from cave_gestures.sources.simulator.optics import NO_CAPSULES, NO_PANELS, box

Random = np.random.Generator
_CUBE = box(np.full(3, -0.5), np.full(3, 0.5))
_CORNERS = np.array(list(product((-1, 1), repeat=2)))


class Solid(NamedTuple):
    """Panels and capsules, as `DepthCamera` draws them."""

    panels: Array = NO_PANELS
    capsules: Array = NO_CAPSULES

    def at(self, place: ArrayLike, heading: float = 0.0, scale: float = 1.0) -> Solid:
        turn, shift = scale * rotation(heading).T, np.asarray(place)
        ends = (self.capsules[:, :6].reshape(-1, 3) @ turn + shift).reshape(-1, 6)
        return Solid(self.panels @ turn + shift, np.c_[ends, scale * self.capsules[:, 6]])


def joined(solids: Iterable[Solid]) -> Solid:
    return Solid(*map(np.concatenate, zip(Solid(), *solids, strict=True)))


def slab(size: ArrayLike, middle: ArrayLike, hpr: ArrayLike = (0, 0, 0)) -> Solid:
    return Solid((_CUBE * np.asarray(size)) @ rotation(*np.asarray(hpr)).T + np.asarray(middle))


def rod(start: ArrayLike, end: ArrayLike, radius: float) -> Solid:
    return Solid(capsules=np.r_[start, end, radius][None])


def _legs(rng: Random, width: float, depth: float, height: float) -> list[Solid]:
    radius = rng.uniform(0.01, 0.035)
    return [rod((x, y, 0), (x, y, height), radius) for x, y in _CORNERS * (width / 2 - radius, depth / 2 - radius)]


def _feet(rng: Random, count: int, height: float) -> list[Solid]:
    turns, reach = np.arange(count) * 2 * np.pi / count + rng.random(), rng.uniform(0.22, 0.4)
    return [rod((reach * np.cos(a), reach * np.sin(a), 0.02), (0, 0, height), 0.018) for a in turns]


def _garment(rng: Random, width: float, length: float) -> Solid:
    """A coat that hangs from the origin, with shoulders and sleeves."""
    parts = [rod((-width / 2, 0, -0.05), (width / 2, 0, -0.05), rng.uniform(0.03, 0.07))]
    for x in np.linspace(-width / 2, width / 2, 6):
        parts.append(rod((0.8 * x, 0, -0.08), rng.normal((1.1 * x, 0, -length), 0.035), rng.uniform(0.04, 0.085)))
    return joined(parts)


def chair(rng: Random, seat: float = 0.45) -> Solid:
    """An office chair, a plain one or a stool, whose seat is that high."""
    width, depth, back, tilt = rng.uniform((0.38, 0.38, 0.3, 0), (0.55, 0.5, 0.75, 15))
    parts = [slab((width, depth, rng.uniform(0.03, 0.1)), (0, 0, seat - 0.04))]
    if rng.random() < 0.6:
        parts += [rod((0, 0, 0.1), (0, 0, seat - 0.05), 0.03), *_feet(rng, 5, 0.1)]
    else:
        parts += _legs(rng, width, depth, seat - 0.04)
    if rng.random() < 0.1:
        return joined(parts)
    gap, y = rng.uniform(0, 0.4) * back, -depth / 2 - 0.03
    top = np.array([0, y - back * np.sin(np.radians(tilt)), seat + back])
    low = np.array([0, y, seat + gap])
    parts.append(rod((0, y - 0.02, seat - 0.05), top - (0, 0.02, 0.08), 0.025))
    if rng.random() < 0.5:
        parts.append(slab((width, 0.05, back - gap), (low + top) / 2, (0, tilt, 0)))
    else:
        taper, thick = rng.uniform(0.6, 1.15), rng.uniform(0.04, 0.07)
        for x in np.linspace(-1, 1, 9):
            aside = np.array([x * (width / 2 - thick), 0.05 * x * x, 0])
            parts.append(rod(low + aside, top + taper * aside - (0, 0, thick + 0.07 * x * x), thick))
    if rng.random() < 0.3:  # a headrest
        half = np.array([rng.uniform(0.03, 0.1), 0, 0])
        parts.append(rod(top + 0.08 * UP - half, top + 0.08 * UP + half, rng.uniform(0.05, 0.085)))
    for x in (-width / 2 - 0.03, width / 2 + 0.03) if rng.random() < 0.5 else ():
        parts += [
            rod((x, -0.15, seat + 0.2), (x, 0.12, seat + 0.2), 0.028),
            rod((x, 0, seat), (x, 0, seat + 0.2), 0.02),
        ]
    if rng.random() < 0.2:
        parts.append(_garment(rng, width, rng.uniform(0.4, 0.7)).at(np.add(top, (0, -0.03, 0.03))))
    return joined(parts)


def wheelchair(rng: Random, seat: float = 0.48) -> Solid:
    half, wheel, back = rng.uniform((0.22, 0.26, 0.3), (0.28, 0.31, 0.55))
    parts = [
        slab((2 * half, 0.44, 0.06), (0, 0, seat - 0.04)),
        slab((2 * half, 0.03, back), (0, -0.24, seat + back / 2)),
    ]
    turns, covered = np.linspace(0, 2 * np.pi, 13), rng.random() < 0.4
    for x in (-half, half):
        rim = np.c_[np.full(13, 1.2 * x), wheel * np.cos(turns) - 0.14, wheel * (1 + np.sin(turns))]
        parts += [rod(a, b, 0.022) for a, b in pairwise(rim)]
        parts += [slab((0.02, 1.4 * wheel, 1.4 * wheel), rim[1:].mean(axis=0))] * covered
        frame = [(-0.4, seat + back), (-0.26, seat + back), (-0.24, seat + 0.2), (0.15, seat + 0.2), (0.36, 0.06)]
        parts += [rod((x, *a), (x, *b), 0.02) for a, b in pairwise(frame)]
    return joined([*parts, slab((2 * half, 0.16, 0.02), (0, 0.42, 0.06))])


def screen(rng: Random) -> Solid:
    width, height, foot = rng.uniform((0.3, 0.22, 0.02), (0.7, 0.42, 0.2))
    thick = rng.uniform(0.25, 0.4) if rng.random() < 0.15 else 0.03
    panel = slab((width, thick, height), (0, 0, foot + height / 2), (0, rng.uniform(0, 15), 0))
    return joined([panel, rod((0, -0.04, 0), (0, -0.04, foot + 0.1), 0.03)])


def heap(rng: Random, size: float = 1.0) -> Solid:
    """Bags, cushions, cables and whatever else has no particular shape."""
    parts, extent = [], size * rng.uniform((0.05, 0.05, 0.2), (0.4, 0.4, 1.0))
    for _ in range(rng.integers(1, 8)):
        start, end = rng.uniform(extent * (-1, -1, 0), extent, (2, 3))
        if rng.random() < 0.65:
            parts.append(rod(start, end, size * rng.uniform(0.02, 0.2)))
        else:
            parts.append(slab(size * rng.uniform(0.04, 0.55, 3), start, rng.normal(0, (90, 20, 20))))
    return joined(parts)


def _oddment(rng: Random) -> Solid:
    if (kind := rng.random()) < 0.4:
        return screen(rng)
    size = rng.uniform(0.05, 0.45, 3)
    return slab(size, (0, 0, size[2] / 2)) if kind < 0.7 else heap(rng, rng.uniform(0.25, 0.6))


def context(rng: Random, height: float = 0.74, depth: float = 0.7) -> Solid:
    width = rng.uniform(0.7, 2.4)
    parts = [slab((width, depth, rng.uniform(0.02, 0.08)), (0, 0, height - 0.02)), *_legs(rng, width, depth, height)]
    for x in (-width / 2, width / 2):
        thick = rng.choice((0.03, 0.4))
        parts += [slab((thick, depth, height), (x - np.sign(x) * thick / 2, 0, height / 2))] * (rng.random() < 0.3)
    parts += [slab((width, 0.02, 0.45), (0, -depth / 2, height - 0.23))] * (rng.random() < 0.3)
    for _ in range(rng.integers(0, 2 + int(2.5 * width))):
        place = rng.uniform((-width / 2, -depth / 2, height), (width / 2, 0.1, height))
        parts.append(_oddment(rng).at(place, rng.normal(0, 30)))
    return joined(parts)


def shelves(rng: Random) -> Solid:
    width, depth, height = rng.uniform((0.4, 0.25, 0.8), (1.6, 0.5, 2.2))
    parts = _legs(rng, width, depth, height)
    parts += [slab((width, 0.02, height), (0, -depth / 2, height / 2))] * (rng.random() < 0.5)
    for level in np.linspace(0.1, height, int(height / rng.uniform(0.3, 0.5)) + 1):
        parts.append(slab((width, depth, 0.03), (0, 0, level)))
        parts += [_oddment(rng).at((x * width, 0, level), 0, 0.7) for x in rng.uniform(-0.45, 0.45, rng.integers(3))]
    return joined(parts)


def boxes(rng: Random) -> Solid:
    """A cupboard, a rack or a stack."""
    height, base, parts = rng.uniform(0.5, 2.2), 0.0, []
    for top in np.sort(np.r_[rng.uniform(0, height, rng.integers(0, 5)), height]):
        size = *rng.uniform(0.1, 0.8, 2), top - base + 0.01
        parts.append(slab(size, (*rng.normal(0, 0.07, 2), (top + base) / 2), (rng.normal(0, 15), 0, 0)))
        base = top
    return joined(parts)


def stand(rng: Random) -> Solid:
    """A tripod or a pole, with a camera, a loudspeaker, a lamp, a board or coats on it."""
    height, kind = rng.uniform(0.9, 1.9), rng.random()
    parts = [rod((0, 0, 0.1), (0, 0, height), rng.uniform(0.012, 0.06)), *_feet(rng, 3, height * rng.uniform(0.1, 0.9))]
    if kind < 0.25:
        parts.append(rod((0, 0, height), rng.normal((0, 0, height), 0.05), rng.uniform(0.06, 0.22)))
    elif kind < 0.45:
        parts.append(slab(rng.uniform(0.12, 0.5, 3), (0, 0, height)))
    elif kind < 0.65:
        parts.append(slab((rng.uniform(0.4, 1.4), 0.05, rng.uniform(0.4, 1.0)), (0, 0.05, height - 0.2)))
    else:
        for _ in range(rng.integers(1, 4)):
            coat = _garment(rng, rng.uniform(0.15, 0.45), rng.uniform(0.5, 1.1))
            parts.append(coat.at(rng.normal((0, 0, height - 0.05), 0.06), rng.uniform(0, 180)))
    return joined(parts)


def plant(rng: Random) -> Solid:
    height, spread, leaf = rng.uniform((0.7, 0.1, 0.07), (2.0, 0.35, 0.3))
    parts = [rod((0, 0, 0.05), (0, 0, 0.25), rng.uniform(0.1, 0.22)), rod((0, 0, 0), (0, 0, height), 0.02)]
    for _ in range(rng.integers(15, 70)):
        place = *rng.normal(0, spread, 2), height * rng.uniform(0.35, 1.05)
        parts.append(Solid(slab((leaf, 0.6 * leaf, 0.01), place, rng.uniform(-90, 90, 3)).panels[-1:]))
    return joined(parts)


def sofa(rng: Random) -> Solid:
    half, back, soft = rng.uniform((0.25, 0.65, 0.09), (1.0, 1.0, 0.16))
    parts = [slab((2 * half + 0.2, 0.75, 0.42), (0, 0, 0.21))]
    parts += [rod((-half, -0.35, z), (half, -0.35, z), soft) for z in np.arange(0.3, back, soft)]
    parts += [rod((x, -0.3, 0.52), (x, 0.3, 0.5), soft) for x in (-half - 0.1, half + 0.1)]
    return joined([*parts, heap(rng, rng.uniform(0.1, 0.7)).at((rng.uniform(-half, half), -0.1, 0.45))])


def sticks(rng: Random) -> Solid:
    """Pillars, ladders, robot arms, sculptures and folds of curtain."""
    height, count, width = rng.uniform(0.6, 2.4), rng.integers(1, 12), rng.uniform(0.1, 0.45)
    ends = rng.uniform((-width, -width, 0) * 2, (width, width, height) * 2, (count, 6))
    upright = rng.random(count) < rng.random()
    ends[upright, 3:5], ends[upright, 2], ends[upright, 5] = ends[upright, :2], 0, height
    return Solid(capsules=np.c_[ends, rng.uniform(0.02, rng.uniform(0.04, 0.22), count)])


def workplace(rng: Random) -> Solid:
    """A desk with a chair at it."""
    place = rng.uniform((-0.5, 0.25, 0), (0.5, 0.8, 0))
    return joined([context(rng), chair(rng).at(place, rng.normal(180, 50))])


KINDS: dict[str, Callable[[Random], Solid]] = {
    kind.__name__: kind
    for kind in (chair, wheelchair, context, workplace, shelves, boxes, stand, plant, sofa, sticks, heap)
}
_SHARES = np.array([4, 0.6, 2, 4, 1.5, 1.5, 3, 1, 0.8, 1.5, 2.5])


def any_piece(rng: Random) -> Solid:
    return list(KINDS.values())[rng.choice(len(KINDS), p=_SHARES / _SHARES.sum())](rng)
