"""Paths: gestures that are made by where the hands go."""

from collections.abc import Sequence

import numpy as np

from recognizers.spotting import learning
from recognizers.spotting.background import learn_mistakes
from recognizers.spotting.features import steps_of
from recognizers.spotting.segmentation import NoGestureError, find_movement, movement_between

from ...errors import LibraryError
from ...frames import Frame
from ...geometry import Array
from ..demonstration import Demonstration, Span
from ..trajectory import Trajectory, as_sample
from .learner import Background, GestureModel


class PathLearner:
    def trim(self, frames: Sequence[Frame], span: Span | None = None) -> Demonstration:
        trajectory = Trajectory.of(frames)
        times, steps = steps_of(*trajectory.arrays())
        try:
            movement = (
                find_movement(steps)
                if span is None
                else movement_between(steps, *np.searchsorted(times, span).tolist())
            )
        except NoGestureError as error:
            raise LibraryError(str(error)) from error
        start, end = times[list(movement.span)].tolist()
        path = trajectory.in_body_frame(movement.channel, start, end)
        return Demonstration("path", movement.channel, (start, end), movement, ([], []), path)

    def learn(self, takes: Sequence[Demonstration], background: Background) -> GestureModel:
        return GestureModel(takes, learning.learn([take.movement for take in takes if take.movement]))

    def corrected(self, gesture: GestureModel, mistakes: Sequence[Sequence[Frame]]) -> GestureModel:
        if not gesture.templates:
            return gesture
        examples, limit = learn_mistakes(gesture.templates, (Trajectory.of(frames).arrays() for frames in mistakes))
        return gesture._replace(templates=gesture.templates + examples, surely_meant=limit)

    def sample(self, take: Demonstration) -> Array:
        return as_sample(take.path)
