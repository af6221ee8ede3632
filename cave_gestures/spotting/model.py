"""What training makes of a library."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from recognizers.spotting.background import learn_background
from recognizers.spotting.templates import Templates, laid_out

from ..frames import Frame
from ..geometry import Array
from ..gesture_types import GestureType
from ..poses import Pose
from ..tuning import Tuning
from .classifiers import Classifiers
from .demonstration import Demonstration
from .sign_search import Sign
from .trajectory import Trajectory
from .types import LEARNERS
from .types.learner import Background, GestureModel
from .types.postures import Posture


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, and free of the library that it came from. Gestures are numbered in the order of `names`.

    `set_aside` has the number of performances that were found in the background, for each gesture that had any.
    """

    names: tuple[str, ...]
    types: tuple[GestureType, ...]
    templates: Templates
    signs: tuple[Sequence[Sign], ...]
    postures: dict[int, Posture]
    classifiers: Classifiers
    set_aside: dict[str, int]
    poses: dict[int, Pose]
    surely_meant: dict[int, float]
    tunings: tuple[Tuning, ...]

    @classmethod
    def of(
        cls, gesture_models: Mapping[str, GestureModel], recognisers: Mapping[GestureType, str] | None = None
    ) -> Model:
        each = list(gesture_models.values())
        return cls(
            names=tuple(gesture_models),
            types=tuple(gesture.type for gesture in each),
            templates=laid_out([gesture.templates for gesture in each]),
            signs=tuple(gesture.signs for gesture in each),
            postures={number: gesture.posture for number, gesture in enumerate(each) if gesture.posture},
            classifiers=Classifiers([gesture.takes for gesture in each], recognisers or {}),
            set_aside={name: gesture.set_aside for name, gesture in gesture_models.items() if gesture.set_aside},
            poses={number: gesture.pose for number, gesture in enumerate(each) if gesture.pose},
            surely_meant={number: gesture.surely_meant for number, gesture in enumerate(each) if gesture.surely_meant},
            tunings=tuple(gesture.tuning for gesture in each),
        )

    def with_sensitivity(self, sensitivity: float) -> Model:
        """A copy in which every gesture has that sensitivity."""
        return replace(self, tunings=tuple(each.changed(sensitivity, None) for each in self.tunings))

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
    gesture_models, ordinary = {}, Background(background)
    for name, takes in gestures.items():
        gesture_models[name] = LEARNERS[takes[0].type].learn(takes, ordinary)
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
