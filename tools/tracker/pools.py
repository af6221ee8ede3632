"""Renders the clouds that training draws its batches from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from .clouds import Cloud
from .people import anybody
from .real import people_in, training_clips
from .rooms import Stage

SHOTS, ROOMS_A_JOB = 10, 100


class Pools(NamedTuple):
    """Real people as they were filmed, the same in synthetic rooms, synthetic people, and things."""

    real: list[Cloud]
    restaged: list[Cloud]
    synthetic: list[Cloud]
    things: list[Cloud]


def _split(clouds: list[Cloud]) -> tuple[list[Cloud], list[Cloud]]:
    return [each for each in clouds if each.joints is not None], [each for each in clouds if each.joints is None]


def _from_clip(file: Path, rng: np.random.Generator) -> Pools:
    frames, filmed = list(people_in(file)), list[Cloud]()
    for n, index in enumerate(rng.permutation(len(frames))):
        if n % SHOTS == 0:
            stage = Stage(int(rng.integers(0, 6)), rng)
        _, extra = frames[index]
        if rng.random() < 0.15:  # a child
            scale = rng.uniform(0.62, 0.9)
            extra = extra._replace(body=extra.body.at((0, 0, 0), 0, scale), joints=scale * extra.joints)
        filmed += stage.film([extra], lambda: rng.uniform(-48, 48))
    people, things = _split(filmed)
    return Pools([cloud for cloud, _ in frames], people, [], things)


def _from_rooms(data: Path, rng: np.random.Generator) -> Pools:
    def heading() -> float:
        return rng.normal(0, 35) if rng.random() < 0.45 else rng.uniform(-180, 180)

    filmed: list[Cloud] = []
    for _ in range(ROOMS_A_JOB):
        filmed += Stage(int(rng.integers(6, 22)), rng).film([], heading)
        stage = Stage(int(rng.integers(0, 9)), rng)
        for _ in range(SHOTS):
            filmed += stage.film([anybody(data, rng) for _ in range(rng.choice((1, 1, 2, 3)))], heading)
    return Pools([], [], *_split(filmed))


def rendered(data: Path, rooms: int, seed: int) -> Pools:
    jobs: list[tuple[Callable[[Path, np.random.Generator], Pools], Path]] = [
        *((_from_clip, file) for file in training_clips(data)),
        *[(_from_rooms, data)] * (rooms // ROOMS_A_JOB),
    ]
    parts = Parallel(-1)(delayed(job)(path, np.random.default_rng([seed, n])) for n, (job, path) in enumerate(jobs))
    return Pools(*([cloud for part in pool for cloud in part] for pool in zip(*parts, strict=True)))
