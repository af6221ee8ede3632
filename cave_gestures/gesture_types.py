"""The types of gesture, as the render process may know them. `spotting.types` has how each is learnt."""

from typing import Literal, NamedTuple

GestureType = Literal["path", "sign", "posture", "pose"]

SPOTTER = "Spotter"  # no classifier: what the spotter found is sent
HOLD_SECONDS = 2.0  # that are recorded of a held gesture, unless the user says


class Traits(NamedTuple):
    """`recognisers` has the default first, and each but the spotter is a class in `recognizers`.

    A `shaped` type depends on the hand's shape. One with a `hold_prompt` is held and released, and not performed.
    """

    description: str
    recognisers: tuple[str, ...]
    shaped: bool = False
    hold_prompt: str = ""

    @property
    def held(self) -> bool:
        return bool(self.hold_prompt)

    @property
    def has_choice(self) -> bool:
        """Whether a recogniser other than the spotter may name it."""
        return len(self.recognisers) > 1


TYPES: dict[GestureType, Traits] = {
    "path": Traits(
        "A movement of one hand or two, in any hand shape. After a countdown, make it once.",
        (SPOTTER, "PathClassifier", "TrajectorySVM"),
    ),
    "sign": Traits(
        "The hand's shape matters, with a movement or on the spot. Come near enough for it to show.",
        ("SignClassifier", "HagrD", SPOTTER),
        shaped=True,
    ),
    "posture": Traits(
        "A hand shape that lasts as long as it is held. Come near enough for it to show.",
        ("PostureClassifier", "HagrD", SPOTTER),
        shaped=True,
        hold_prompt="Hold the shape up, and keep still.",
    ),
    "pose": Traits(
        "A way of holding the arms, such as a T, that lasts as long as it is held.",
        (SPOTTER,),
        hold_prompt="Take up the pose, and keep still.",
    ),
}
