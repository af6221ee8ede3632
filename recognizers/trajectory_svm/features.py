"""The 49 statistical and signal features of a path."""

import math

import numpy as np

from ..compiled import Array, compiled
from .relative import SAMPLES

STATISTICS = ("mean", "deviation", "skewness", "kurtosis", "minimum", "maximum", "rms", "travel", "crossings", "pitch")
RELATIONS = ("covariance", "correlation", "lead")
NAMES = (
    *(f"{name} {axes}" for axes in ("x", "y", "z", "xyz") for name in STATISTICS),
    *(f"{name} {pair}" for pair in ("xy", "yz", "zx") for name in RELATIONS),
)
EACH, COUNT = len(STATISTICS), len(NAMES)
LAG = SAMPLES // 8
FLAT = 1e-3  # of the path's variance, added to each axis's: the shape of an axis that barely moves is only noise

_WAVES = np.exp(-2j * np.pi * np.outer(np.arange(1, SAMPLES // 2 + 1), np.arange(SAMPLES)) / SAMPLES)
_COSINES, _SINES = _WAVES.real.copy(), _WAVES.imag.copy()


@compiled
def features(paths: Array) -> Array:
    """(paths, 49), from (paths, SAMPLES, 3) steps, which are first added up into positions measured from the start."""
    rows, positions, centred = np.empty((len(paths), COUNT)), np.empty((3, SAMPLES)), np.empty((3, SAMPLES))
    for index in range(len(paths)):
        row, floor = rows[index], 1e-30
        for axis in range(3):
            here = mean = 0.0
            for n in range(SAMPLES):
                here += paths[index, n, axis]
                positions[axis, n], mean = here, mean + here / SAMPLES
            for n in range(SAMPLES):
                centred[axis, n] = positions[axis, n] - mean
                floor += FLAT * centred[axis, n] ** 2 / SAMPLES
        for group in range(4):
            first, last = (group, group + 1) if group < 3 else (0, 3)
            _moments(positions[first:last].reshape(-1), floor, row[group * EACH :])
            _signal(centred[first:last], floor, row[group * EACH + 7 :])
        for axis in range(3):
            _relations(centred[axis], centred[(axis + 1) % 3], floor, row[4 * EACH + 3 * axis :])
    return rows


@compiled
def _moments(values: Array, floor: float, row: Array) -> None:
    mean, low, high = 0.0, values[0], values[0]
    for value in values:
        mean, low, high = mean + value / len(values), min(low, value), max(high, value)
    second = third = fourth = 0.0
    for value in values:
        off = value - mean
        second, third, fourth = second + off**2, third + off**3, fourth + off**4
    variance = second / len(values)
    row[0], row[1] = mean, math.sqrt(variance)
    row[2], row[3] = third / len(values) / (variance + floor) ** 1.5, fourth / len(values) / (variance + floor) ** 2
    row[4], row[5], row[6] = low, high, math.sqrt(variance + mean**2)


@compiled
def _signal(axes: Array, floor: float, row: Array) -> None:
    """Distance travelled, crossings of the mean, and the spectrum's centroid in cycles for each path."""
    travel = crossings = weighted = 0.0
    power, margin = floor * SAMPLES**2 / 2, math.sqrt(floor)
    for n in range(1, SAMPLES):
        step = 0.0
        for axis in range(len(axes)):
            step += (axes[axis, n] - axes[axis, n - 1]) ** 2
        travel += math.sqrt(step)
    for values in axes:
        side = 0.0
        for value in values:
            if abs(value) > margin:
                crossings, side = crossings + (value * side < 0), value
        for wave in range(len(_COSINES)):
            real = imaginary = 0.0
            for n in range(SAMPLES):
                real, imaginary = real + values[n] * _COSINES[wave, n], imaginary + values[n] * _SINES[wave, n]
            power, weighted = power + real**2 + imaginary**2, weighted + (wave + 1) * (real**2 + imaginary**2)
    row[0], row[1], row[2] = travel, crossings, weighted / power


@compiled
def _relations(a: Array, b: Array, floor: float, row: Array) -> None:
    """The lead is the cross-correlation at LAG less that at -LAG, which tells clockwise from anticlockwise."""
    both = first = second = lead = 0.0
    for n in range(SAMPLES):
        both, first, second = both + a[n] * b[n], first + a[n] ** 2, second + b[n] ** 2
    for n in range(LAG, SAMPLES):
        lead += a[n - LAG] * b[n] - a[n] * b[n - LAG]
    spread = math.sqrt((first + SAMPLES * floor) * (second + SAMPLES * floor))
    row[0], row[1], row[2] = both / SAMPLES, both / spread, lead / spread
