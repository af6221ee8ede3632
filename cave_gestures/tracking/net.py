"""Runs the joint-finding net on one cloud of points."""

import os
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from recognizers.compiled import compiled

from ..frames import JOINTS
from ..geometry import Array
from .blobs import Blob, level_axes
from .orthographic import CELLS, CHANNELS, SPAN, orthographic_image

# Where the net sees two places for a joint, the one nearer to where it just was gets up to this much of a logit.
CONTINUITY, CONTINUITY_RANGE = 2.0, 0.3


@cache
def _net() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or merely importing it makes a device id and reports to Microsoft
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would spin, and starve rendering
    weights = (files("cave_gestures.assets") / "tracker" / "joints.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def find_joints(blob: Blob, up: Array, previous: Array | None) -> tuple[float, Array, Array]:
    """The log-odds that the blob is a person, their `JOINTS` as (7, 3), and the log-odds that each is in view.

    The joints are in the blob's frame, like `previous`.
    """
    axes = level_axes(up, blob.centre)
    image, middle = orthographic_image(blob.points, axes, blob.spacing)
    maps, presence = _net().run(["maps", "presence"], {"portrait": image[None]})
    expected = np.full((len(JOINTS), 3), np.inf) if previous is None else previous @ axes.T - middle
    found = _decode(maps.reshape(len(JOINTS), CHANNELS, CELLS, CELLS), expected)
    return float(presence.item()), (found[:, :3] + middle) @ axes, found[:, 3]


@compiled
def _decode(maps: Array, expected: Array) -> Array:
    """Each joint, and whether it is in view, is the weighted mean of the votes of its best cell and those around."""
    joints, across = np.zeros((len(maps), 4)), (np.arange(CELLS) + 0.5) * SPAN / CELLS - SPAN / 2
    for joint in range(len(maps)):
        best, best_row, best_column = -np.inf, 0, 0
        for row in range(CELLS):
            for column in range(CELLS):
                distance = (across[column] - expected[joint, 0]) ** 2 + (across[row] + expected[joint, 2]) ** 2
                logit = maps[joint, 0, row, column] - CONTINUITY * min(distance / CONTINUITY_RANGE**2, 1.0)
                if logit > best:
                    best, best_row, best_column = logit, row, column
        total = 0.0
        for row in range(max(best_row - 1, 0), min(best_row + 2, CELLS)):
            for column in range(max(best_column - 1, 0), min(best_column + 2, CELLS)):
                weight = np.exp(maps[joint, 0, row, column] - best)
                joints[joint, 0] += weight * (maps[joint, 1, row, column] + across[column])
                joints[joint, 1] += weight * maps[joint, 2, row, column]
                joints[joint, 2] += weight * (maps[joint, 3, row, column] - across[row])
                joints[joint, 3] += weight * maps[joint, 4, row, column]
                total += weight
        joints[joint] /= total
    return joints
