"""Tells a fist from an open hand, untaught, with a small net that has only ever seen synthetic hands."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .compiled import Array, compiled
from .hand_features import hand_image
from .hand_net import net_input, run_net

GRIP_WEIGHTS = Path(__file__).with_name("grip_net.npz")  # written by tools.hand_net.fit
FIST, OPEN, OTHER = range(3)  # the net's outputs
CLEAR = 2.0  # a grip beyond this, either way, is a fist or an open hand at odds of about 6 to 1
FEWEST_PIXELS = 40
_DOUBT = 1e-3  # keeps a grip between -7 and 7


def grip(image: ArrayLike) -> float:
    """Positive for a fist, negative for an open hand, and near 0 for any other shape or too few pixels.

    `image` is one hand without its forearm: depth in millimetres, or a mask, with 0 for background. The result is the
    log of the chance that the hand is not open over the chance that it is not a fist.
    """
    hand = hand_image(image)
    if np.count_nonzero(hand > 0) < FEWEST_PIXELS:
        return 0.0
    logits = run_net(GRIP_WEIGHTS, upright(net_input(hand))).tolist()
    fist, opened, other = (math.exp(logit - max(logits)) for logit in logits)
    doubt = _DOUBT * (fist + opened + other)
    return math.log((fist + other + doubt) / (opened + other + doubt))


@compiled
def upright(planes: Array) -> Array:
    """Turn a centred hand by quarters until its outline is skewed upward, as that of raised fingers is."""
    size, down, right = planes.shape[1], 0.0, 0.0
    for r in range(size):
        for c in range(size):
            y, x = r - (size - 1) / 2, c - (size - 1) / 2
            weight = planes[0, r, c] * (x * x + y * y)
            down, right = down + weight * y, right + weight * x
    turned = np.empty_like(planes)
    for r in range(size):
        for c in range(size):
            if abs(down) >= abs(right):
                row, column = (r, c) if down < 0 else (size - 1 - r, size - 1 - c)
            else:
                row, column = (c, size - 1 - r) if right > 0 else (size - 1 - c, r)
            turned[0, r, c], turned[1, r, c] = planes[0, row, column], planes[1, row, column]
    return turned
