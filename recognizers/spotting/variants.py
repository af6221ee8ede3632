"""Other ways of making a one-handed gesture that people take for the same one."""

from collections.abc import Iterator

import numpy as np

from ..compiled import Array
from .features import ARM, ELBOW, with_features
from .segmentation import CORE, PART, RAISED, Movement, Span, hand_path, strides, to_and_fro

ALIKE = 0.55  # the correlation between two paths that go the same way
RESTARTS = 5  # places at which a round shape may be begun


def _mirrored(steps: Array) -> Array:
    image = steps.copy()
    image[:, : 2 * ARM] = np.roll(steps[:, : 2 * ARM], ARM, axis=1)
    image[:, : 2 * ARM : 3] *= -1
    return image


def _velocities(movement: Movement) -> Array:
    first, last = movement.span
    return np.diff(hand_path(movement.steps, movement.channel)[first : last + 1, 0], axis=0)


def by_other_hand(movement: Movement) -> Iterator[Movement]:
    """The same path in the mirrored place, and the mirror image too where that goes the same way."""
    other, (first, last), velocity = 1 - movement.channel, movement.span, _velocities(movement)
    mirror, flipped, energy = _mirrored(movement.steps), velocity * (-1, 1, 1), (velocity**2).sum() + 1e-12
    alike = (velocity * flipped).sum() / energy > ALIKE
    if alike or (movement.period and to_and_fro(velocity)):
        yield movement._replace(steps=with_features(mirror), channel=other)
    if not alike:
        shifted = mirror.copy()
        for joint in (ARM * other, ARM * other + ELBOW):
            across = shifted[first : last + 1, joint]
            across[:] = 2 * across.mean() - across
            for outside, edge in ((slice(first), first), (slice(last + 1, None), last)):
                away = np.abs(mirror[outside, ARM * other + 2] - mirror[edge, ARM * other + 2]) / 0.5
                shifted[outside, joint] += (shifted[edge, joint] - mirror[edge, joint]) * (1 - away.clip(max=1))
        yield movement._replace(steps=with_features(shifted), channel=other)
    if not movement.period and (velocity * -flipped[::-1]).sum() / energy > ALIKE and CORE in movement.cuts:
        # A sweep or a circle leans with the arm that makes it.
        end = len(mirror) - 1
        cuts: dict[int, Span] = {cut: (end - b, end - a) for cut, (a, b) in movement.cuts.items() if cut != RAISED}
        yield Movement(with_features(mirror[::-1].copy()), other, cuts, 0)


def begun_elsewhere(movement: Movement) -> Iterator[Movement]:
    """People begin a round shape anywhere on it, and a wave in either direction."""
    (first, last), steps = movement.span, movement.steps
    if movement.period:
        cut = PART if PART in movement.cuts else CORE
        (start, end), half = movement.cuts.get(cut, (first, last)), round(movement.period / 2)
        if end + half <= last + 1:
            yield movement._replace(cuts={cut: (start + half, min(end + half, last))})
    if CORE not in movement.cuts or movement.period:
        return
    path = hand_path(steps, movement.channel)[first : last + 1]
    along = strides(path).cumsum()
    if not _is_round(path[:, 0], along):
        return
    along, arm = along / along[-1], slice(ARM * movement.channel, ARM * movement.channel + ARM)
    loop = steps[first : last + 1, arm] - np.outer(along, steps[last, arm] - steps[first, arm])
    for restart in range(1, RESTARTS):
        turned = steps[first : last + 1].copy()
        turned[:, arm] = np.column_stack([np.interp((along + restart / RESTARTS) % 1, along, axis) for axis in loop.T])
        yield Movement(with_features(turned), movement.channel, {CORE: (0, last - first)}, 0)


def _is_round(path: Array, along: Array) -> bool:
    even = np.column_stack([np.interp(np.linspace(0, along[-1], 17), along, axis) for axis in path.T])
    radii, moves = np.linalg.norm(even - even[1:].mean(axis=0), axis=1), np.diff(even, axis=0)
    closed = np.linalg.norm(even[0] - even[-1]) < 1.1 * radii.mean()
    smooth = (moves[2:-1] * moves[1:-2]).sum(axis=1).min() > 0.55 * (along[-1] / 16) ** 2
    return bool(closed and smooth and 5 < along[-1] / radii.mean() < 8 and radii.std() < 0.25 * radii.mean())
