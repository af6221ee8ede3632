"""Makes whatever ordinary movement resembles need a closer performance."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..frames import Frame
from ..geometry import Array
from .demonstration import moments
from .glimpses import glimpses_in
from .matching import all_matches
from .shapes import SHARPNESS, SMALLEST_SHARE, Sign
from .signs import SignMatcher
from .templates import Templates
from .trail import Trail

MARGIN = 2.5  # log-odds by which ordinary movement must fall short
MOST_TIGHTENING = 7.0  # so that a gesture still works when it slipped into the background recording

Background = Sequence[Sequence[Frame]]


def stricter_odds(templates: Templates, background: Background, step: Callable[[], None]) -> Array:
    closest = np.full(len(templates.odds), -MARGIN)
    apart = templates._replace(group=np.arange(len(closest))).frozen()  # so that no template hides behind a sibling
    for frames in background:
        for match in all_matches(apart, moments(frames), -MARGIN):
            closest[match.template] = max(closest[match.template], match.odds)
        step()
    return np.asarray(templates.odds - np.minimum(closest + MARGIN, MOST_TIGHTENING))


def stricter_signs(signs: list[Sign], background: Background) -> list[Sign]:
    """Of one gesture. Those with a path are made stricter through it."""
    closest = -MARGIN
    for frames in background if any(sign.on_the_spot for sign in signs) else ():
        matcher = SignMatcher([signs], Trail(1), np.ones(1, bool))
        for frame, seen in zip(frames, glimpses_in(frames), strict=True):
            closest = max([closest, *(match.odds for match in matcher.search(frame.time, seen, []))])
    share = max(math.exp(-(closest + MARGIN) / SHARPNESS), SMALLEST_SHARE)
    return [sign._replace(radius=share * sign.radius) if sign.on_the_spot else sign for sign in signs]
