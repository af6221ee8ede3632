"""Each type of gesture has a learner, which trims its takes, learns from them and gives samples to a recogniser."""

from ...gesture_types import GestureType
from .learner import Learner
from .paths import PathLearner
from .poses import PoseLearner
from .postures import PostureLearner
from .signs import SignLearner

LEARNERS: dict[GestureType, Learner] = {
    "path": PathLearner(),
    "sign": SignLearner(),
    "posture": PostureLearner(),
    "pose": PoseLearner(),
}
