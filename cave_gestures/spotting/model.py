"""What training makes of a library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..events import GestureType
from .background import Background, stricter_odds, stricter_signs
from .demonstration import Demonstration, glimpsed
from .judges import Judges
from .postures import Posture, learn_posture
from .shapes import Sign, learn_signs
from .templates import Templates, build_templates, joined
from .trimming import keep_shared_part


class Lesson(NamedTuple):
    """What is learnt of one gesture. It owes nothing to the others, so it is kept while they change."""

    takes: list[Demonstration]  # trimmed against each other
    templates: Templates
    signs: list[Sign]
    posture: Posture | None

    @property
    def type(self) -> GestureType:
        return self.takes[0].type


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, and free of the library that it came from. Gestures are numbered in the order of `names`."""

    names: tuple[str, ...]
    types: tuple[GestureType, ...]
    templates: Templates
    signs: tuple[list[Sign], ...]
    postures: dict[int, Posture]
    judges: Judges

    @classmethod
    def of(cls, lessons: Mapping[str, Lesson], recognisers: Mapping[GestureType, str] | None = None) -> "Model":
        each = list(lessons.values())
        return cls(
            names=tuple(lessons),
            types=tuple(lesson.type for lesson in each),
            templates=joined([lesson.templates for lesson in each]),
            signs=tuple(lesson.signs for lesson in each),
            postures={number: lesson.posture for number, lesson in enumerate(each) if lesson.posture},
            judges=Judges([lesson.takes for lesson in each], recognisers or {}),
        )


def learn(
    gestures: Mapping[str, Sequence[Demonstration]],
    background: Background = (),
    step: Callable[[], None] = lambda: None,
) -> dict[str, Lesson]:
    """`step` is called after each gesture and each recording of the background."""
    lessons, any_posture = {}, any(takes[0].type == "posture" for takes in gestures.values())
    ordinary_shapes = [each for frames in background if any_posture for hand in glimpsed(frames) for each in hand]
    for name, takes in gestures.items():
        movements = keep_shared_part([take.movement for take in takes if take.movement])
        shared = iter(movements)
        trimmed = [take.along(next(shared)) if take.movement else take for take in takes]
        signs = stricter_signs(learn_signs(trimmed), background) if takes[0].type == "sign" else []
        posture = learn_posture(trimmed, ordinary_shapes) if takes[0].type == "posture" else None
        lessons[name] = Lesson(trimmed, build_templates(movements), signs, posture)
        step()
    together = joined([lesson.templates for lesson in lessons.values()])
    odds = stricter_odds(together, background, step)
    return {
        name: lesson._replace(templates=lesson.templates._replace(odds=odds[together.gesture == number]))
        for number, (name, lesson) in enumerate(lessons.items())
    }
