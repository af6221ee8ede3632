"""Tells a fist from an open hand, untaught, with a tiny net that has only ever seen synthetic hands."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import grip_weights
from .grip_features import proportions
from .hand_features import hand_image

CLEAR = 2.0  # a grip beyond this, either way, is a fist or an open hand at odds of about 6 to 1
FEWEST_PIXELS = 40
_DOUBT = 1e-3  # keeps a grip between -7 and 7
_OUTPUT = np.array(grip_weights.OUTPUT.split(), float).reshape(-1, 3)
_HIDDEN = np.array(grip_weights.HIDDEN.split(), float).reshape(-1, len(_OUTPUT) - 1)


def grip(image: ArrayLike) -> float:
    """Positive for a fist, negative for an open hand, and near 0 for any other shape or too few pixels.

    `image` is one hand without its forearm: depth in millimetres, or a mask, with 0 for background. The result is the
    log of the chance that the hand is not open over the chance that it is not a fist.
    """
    hand = hand_image(image)
    if np.count_nonzero(hand > 0) < FEWEST_PIXELS:
        return 0.0
    hidden = np.tanh(proportions(hand) @ _HIDDEN[:-1] + _HIDDEN[-1])
    fist, opened, other = np.exp(hidden @ _OUTPUT[:-1] + _OUTPUT[-1]).tolist()
    doubt = _DOUBT * (fist + opened + other)
    return math.log((fist + other + doubt) / (opened + other + doubt))
