"""What training makes of a library."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from recognizers.spotting import learning
from recognizers.spotting.background import learn_background
from recognizers.spotting.templates import Template, Templates, laid_out

from ..events import GestureType
from ..frames import Frame
from ..geometry import Array
from .classifiers import Classifiers
from .demonstration import Demonstration, observed_hands
from .postures import Posture, learn_posture
from .shapes import Sign, learn_signs
from .signs import against_background
from .trajectory import Trajectory


class GestureModel(NamedTuple):
    """What is learnt of one gesture. It is kept while the others change.

    `set_aside` counts the stretches of the background that were taken for real performances of it, and
    `like_background` says whether any other would have fired it.
    """

    takes: Sequence[Demonstration]
    templates: list[Template]
    signs: list[Sign]
    posture: Posture | None
    set_aside: int = 0
    like_background: bool = False

    @property
    def type(self) -> GestureType:
        return self.takes[0].type


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, and free of the library that it came from. Gestures are numbered in the order of `names`.

    `set_aside` has the number of performances that were found in the background, for each gesture that had any.
    """

    names: tuple[str, ...]
    types: tuple[GestureType, ...]
    templates: Templates
    signs: tuple[list[Sign], ...]
    postures: dict[int, Posture]
    classifiers: Classifiers
    set_aside: dict[str, int]

    @classmethod
    def of(
        cls, gesture_models: Mapping[str, GestureModel], recognisers: Mapping[GestureType, str] | None = None
    ) -> "Model":
        each = list(gesture_models.values())
        return cls(
            names=tuple(gesture_models),
            types=tuple(gesture.type for gesture in each),
            templates=laid_out([gesture.templates for gesture in each]),
            signs=tuple(gesture.signs for gesture in each),
            postures={number: gesture.posture for number, gesture in enumerate(each) if gesture.posture},
            classifiers=Classifiers([gesture.takes for gesture in each], recognisers or {}),
            set_aside={name: gesture.set_aside for name, gesture in gesture_models.items() if gesture.set_aside},
        )

    @property
    def background_note(self) -> str | None:
        """Tells the user what was set aside, if anything was."""
        total, counts = sum(self.set_aside.values()), ", ".join(f"{n} {name}" for name, n in self.set_aside.items())
        stretches = "1 stretch" if total == 1 else f"{total} stretches"
        return f"Set aside {stretches} of the background as real performances: {counts}." if total else None


def learn(
    gestures: Mapping[str, Sequence[Demonstration]],
    background: Sequence[Sequence[Frame]] = (),
    step: Callable[[], None] = lambda: None,
) -> dict[str, GestureModel]:
    """`step` is called after each gesture and each recording of the background."""
    gesture_models, any_posture = {}, any(takes[0].type == "posture" for takes in gestures.values())
    ordinary_shapes = [each for frames in background if any_posture for hand in observed_hands(frames) for each in hand]
    for name, takes in gestures.items():
        templates = learning.learn([take.movement for take in takes if take.movement])
        signs, performed = against_background(learn_signs(takes), background) if takes[0].type == "sign" else ([], 0)
        posture = learn_posture(takes, ordinary_shapes) if takes[0].type == "posture" else None
        background_had = (posture.set_aside, posture.like_background) if posture else (performed, False)
        gesture_models[name] = GestureModel(takes, templates, signs, posture, *background_had)
        step()

    def recordings() -> Iterator[tuple[Array, Array]]:
        for frames in background:
            yield Trajectory.of(frames).arrays()
            step()

    learnt = learn_background([gesture.templates for gesture in gesture_models.values()], recordings())
    for (name, gesture), (counter_examples, performed, fired) in zip(gesture_models.items(), learnt, strict=True):
        gesture_models[name] = gesture._replace(templates=gesture.templates + counter_examples)
        if gesture.type == "path":  # for a sign, a stretch with the same path may have had any shape
            gesture_models[name] = gesture_models[name]._replace(set_aside=performed, like_background=fired)
    return gesture_models
