"""What training makes of a library."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .matching import all_matches
from .templates import Templates, build_templates
from .trail import Moment
from .trimming import Movement

BACKGROUND_MARGIN = 2.5  # log-odds by which ordinary movement must fall short
MOST_TIGHTENING = 7.0  # so that a gesture still works when it slipped into the background recording


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, and free of the library that it came from."""

    names: tuple[str, ...]
    templates: Templates


def train(gestures: Mapping[str, list[Movement]], background: Iterable[Sequence[Moment]] = ()) -> Model:
    templates = build_templates(gestures)
    closest = np.full(len(templates.odds), -BACKGROUND_MARGIN)
    apart = templates._replace(group=np.arange(len(closest))).frozen()  # so that no template hides behind a sibling
    for moments in background:
        for match in all_matches(apart, moments, -BACKGROUND_MARGIN):
            closest[match.template] = max(closest[match.template], match.odds)
    templates = templates._replace(odds=templates.odds - np.minimum(closest + BACKGROUND_MARGIN, MOST_TIGHTENING))
    return Model(tuple(gestures), templates.frozen())
