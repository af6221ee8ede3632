"""Fit the weights in cave_gestures/spotting/scoring.py: python -m tools.spotting.fit DATA

Each performance should have some match above zero, and every other stretch of a stream none. The matches are found
with the present weights, so repeat until the printed ones settle.
"""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from scipy.optimize import minimize

from cave_gestures.geometry import Array
from cave_gestures.spotting import scoring
from cave_gestures.spotting.matching import all_matches

from ..benchmark.judging import teach
from ..benchmark.protocols import HELD_OUT, PROTOCOLS, Lesson

SHARES = {
    "own": 0.6,
    "own-1-take": 0.3,
    "other": 0.7,
    "sports": 0.4,
    "three-joints": 0.4,
    "lone-hand": 0.3,
    "talk": 1.0,
    "mouse": 3.0,
    "sfinge": 1.5,
    "starter": 0.5,
    "arm-up": 0.6,
    "hands-shifted": 1.0,
    "half-speed": 0.5,
    "double-speed": 0.5,
    "other-hand": 0.4,
}
# The recordings show nobody who crouches on purpose, dawdles or makes a gesture tiny, and users do.
LIMITS: dict[str, tuple[float, float]] = {
    "ends": (1.5, 10),
    "tilt": (5, 60),
    "small": (4, 15),
    "large": (3, 10),
    "slow": (3, 10),
    "reach": (0, 35),
    "low": (0, 18),
    "bob": (0, 45),
}
LIMITS |= {
    "runs_on": (6, 18),
    "shape": (4.5, 12),
    "variant": (-3.5, 0),
    "slight": (0, 9),
    "height": (0, 10),
    "busy_before": (2, 20),
}
FLOOR = -12.0
MISS_COST = 2.0  # against one false event, which has far more chances to happen
INSIDE_ANOTHER = 0.5  # a wrong match inside a taught gesture often loses to the right one
SOFTNESS, SHRINKAGE = 3.0, 0.3


class Bag(NamedTuple):
    """Matches of which at least one should pass, or of which none should."""

    features: Array
    wanted: bool
    weight: float


def bags(lesson: Lesson, share: float) -> list[Bag]:
    streams = [stream for stream in lesson.streams if stream.subject not in HELD_OUT]
    if not streams:
        return []
    model, all_bags = teach(lesson.takes), []
    for stream in streams:
        found = defaultdict(list)
        moments = ((frame.time, frame.people[0].joints) for frame in stream.recording() if frame.people)
        for match in all_matches(model.templates, moments, FLOOR):
            name = model.names[match.gesture]
            during = [
                m.label.lower() for m in stream.marks if match.start <= m.end and m.start <= match.end <= m.end + 0.8
            ]
            features = np.r_[
                model.templates.traits[match.template],
                -np.outer(model.templates.mixture[match.template], match.penalties).ravel(),
            ]
            if name in during:
                mark = min((m for m in stream.marks if m.label.lower() == name), key=lambda m: abs(m.end - match.end))
                found[True, MISS_COST, name, mark.end].append(features)
            elif f"?{name}" not in during:
                found[False, INSIDE_ANOTHER if set(during) & set(model.names) else 1.0, name, match.end // 3].append(
                    features
                )
        all_bags += [Bag(np.array(rows), key[0], key[1] * share) for key, rows in found.items()]
    return all_bags


def fit(examples: list[Bag]) -> Array:
    features = np.concatenate([bag.features for bag in examples])
    sizes = [len(bag.features) for bag in examples]
    firsts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    signs, weights = np.array([1 if bag.wanted else -1 for bag in examples]), np.array([bag.weight for bag in examples])
    varies = features.std(axis=0) > 0
    scale = np.where(varies, features.std(axis=0), 1)
    features /= scale

    def loss(scaled: Array) -> tuple[float, Array]:
        odds = features @ scaled
        best = np.maximum.reduceat(odds, firsts)
        shares = np.exp(np.maximum(SOFTNESS * (odds - best[owner]), -30))
        totals = np.add.reduceat(shares, firsts)
        right = 1 / (1 + np.exp(np.clip(-signs * (best + np.log(totals) / SOFTNESS), -50, 50)))
        # Bounded, so that a few hopeless performances do not bend the weights.
        value = 2 * weights @ (1 - np.sqrt(right)) + SHRINKAGE * (varies * scaled**2).sum()
        slopes = -signs * weights * (1 - right) * np.sqrt(right) / totals
        return value, (slopes[owner] * shares) @ features + 2 * SHRINKAGE * varies * scaled

    present = np.r_[list(scoring.TRAITS.values()), scoring.WEIGHTS.ravel()]
    limits = [LIMITS.get(name, (-np.inf, np.inf)) for name in scoring.TRAITS] + 3 * [
        LIMITS.get(name, (0, np.inf)) for name, *_ in scoring.PENALTIES
    ]
    bounds = np.array(limits) * scale[:, None]
    return np.asarray(minimize(loss, present * scale, jac=True, method="L-BFGS-B", bounds=bounds).x / scale)


def main(data: Path) -> None:
    lessons, shares = zip(
        *((lesson, share) for name, share in SHARES.items() for lesson in PROTOCOLS[name](data)), strict=True
    )
    with ProcessPoolExecutor() as pool:
        examples = [bag for found in pool.map(bags, lessons, shares) for bag in found]
    traits, penalties = np.split(fit(examples), [len(scoring.TRAITS)])
    for name, weight in zip(scoring.TRAITS, traits, strict=True):
        print(f"{name:16}{weight:6.1f}")
    for (name, *_), weights in zip(scoring.PENALTIES, penalties.reshape(3, -1).T, strict=True):
        print(f"{name:16}", *(f"{weight:5.1f}" for weight in weights))


if __name__ == "__main__":
    typer.run(main)
