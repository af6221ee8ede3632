"""What training makes of a library."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .matching import all_matches
from .templates import Templates, build_templates, joined
from .trail import Moment
from .trimming import Movement, keep_shared_part

BACKGROUND_MARGIN = 2.5  # log-odds by which ordinary movement must fall short
MOST_TIGHTENING = 7.0  # so that a gesture still works when it slipped into the background recording


class Lesson(NamedTuple):
    """What is learnt of one gesture. It owes nothing to the others, so it is kept while they change."""

    movements: list[Movement]  # trimmed against each other
    templates: Templates


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, and free of the library that it came from."""

    names: tuple[str, ...]
    templates: Templates

    @classmethod
    def of(cls, lessons: Mapping[str, Lesson]) -> "Model":
        return cls(tuple(lessons), joined([lesson.templates for lesson in lessons.values()]))


def learn(
    gestures: Mapping[str, list[Movement]],
    background: Iterable[Sequence[Moment]] = (),
    step: Callable[[], None] = lambda: None,
) -> dict[str, Lesson]:
    """`step` is called after each gesture and each recording of the background."""
    lessons = {}
    for name, movements in gestures.items():
        trimmed = keep_shared_part(movements)
        lessons[name] = Lesson(trimmed, build_templates(trimmed))
        step()
    together = Model.of(lessons).templates
    closest = np.full(len(together.odds), -BACKGROUND_MARGIN)
    apart = together._replace(group=np.arange(len(closest))).frozen()  # so that no template hides behind a sibling
    for moments in background:
        for match in all_matches(apart, moments, -BACKGROUND_MARGIN):
            closest[match.template] = max(closest[match.template], match.odds)
        step()
    odds = together.odds - np.minimum(closest + BACKGROUND_MARGIN, MOST_TIGHTENING)
    return {
        name: lesson._replace(templates=lesson.templates._replace(odds=odds[together.gesture == number]))
        for number, (name, lesson) in enumerate(lessons.items())
    }
