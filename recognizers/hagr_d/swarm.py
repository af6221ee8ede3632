"""The binary particle swarm that chooses how many values of a signature are kept."""

import numpy as np

from ..compiled import Array

PARTICLES, DIMENSIONS, SIMULATIONS, ITERATIONS = 15, 20, 30, 200
PULL = 2.05  # toward a particle's own best place, and toward its swarm's
INERTIA = (0.9, 0.4)
FASTEST = 4.0  # so that no bit is ever frozen


def best_particle(vectors: Array, seed: int) -> Array:
    """The bits with the least summed distance to the (vectors, bits) array, once that is thresholded at its mean."""
    patterns, counts = (part.astype(np.float32) for part in _distinct(vectors > vectors.mean()))
    flips, ones = np.ascontiguousarray(1 - 2 * patterns.T), patterns.sum(axis=1)
    rng, shape = np.random.default_rng(seed), (SIMULATIONS, PARTICLES, vectors.shape[1])

    velocity, own_best = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    own_fitness = np.full(shape[:2], np.inf)
    for inertia in np.linspace(*INERTIA, ITERATIONS, dtype=np.float32):
        chance, private, social = rng.random((3, *shape), np.float32)
        place = (chance < 1 / (1 + np.exp(-velocity))).astype(np.float32)
        differing = place.reshape(-1, shape[2]) @ flips + ones
        fitness = (np.sqrt(differing, out=differing) @ counts).reshape(shape[:2])
        better = fitness < own_fitness
        own_best[better], own_fitness[better] = place[better], fitness[better]
        swarm_best = own_best[np.arange(SIMULATIONS), own_fitness.argmin(axis=1), None]
        velocity = inertia * velocity + PULL * (private * (own_best - place) + social * (swarm_best - place))
        velocity = velocity.clip(-FASTEST, FASTEST)
    return np.asarray(own_best.reshape(-1, shape[2])[own_fitness.argmin()] > 0)


def _distinct(bits: Array) -> tuple[Array, Array]:
    _, first, counts = np.unique(bits @ 2 ** np.arange(bits.shape[1]), return_index=True, return_counts=True)
    return bits[first], counts
