from itertools import pairwise

import pytest

from cave_gestures import Controls, GestureEvent
from cave_gestures.engine.backend.viewpoint import Viewpoint
from cave_gestures.engine.delivery.filters import EventGate
from cave_gestures.events import status

HOME = (0, 0, 1.65)


def walk(viewpoint, seconds):
    for frame in range(seconds * 30 + 1):
        viewpoint.see(frame / 30, (frame / 30, 0, 1.5))
        viewpoint.at(frame / 30)


def test_the_head_is_extrapolated_to_the_time_of_drawing():
    walk(viewpoint := Viewpoint(HOME), 2)
    assert viewpoint.at(2.04) == pytest.approx((2.04, 0, 1.5), abs=0.002)


def test_a_lost_head_is_held_and_then_eases_home():
    walk(viewpoint := Viewpoint(HOME), 1)
    xs = [viewpoint.at(1 + frame / 60)[0] for frame in range(1, 400)]
    assert xs[100] == pytest.approx(1.06, abs=0.01) and xs[-1] == pytest.approx(0, abs=0.001)
    assert max(abs(a - b) for a, b in pairwise(xs)) < 0.05


@pytest.mark.parametrize(
    ("event", "controls"),
    [(status("sensor-lost", 0), Controls()), (GestureEvent("gesture", "wave", hand="left"), Controls(muted=True))],
)
def test_progress_is_cancelled_once_when_its_gesture_can_no_longer_come(event, controls):
    gate = EventGate()
    gate.let_through(GestureEvent("progress", "wave", hand="left"), Controls())
    assert [each.kind for each in gate.let_through(event, controls) if each.name == "wave"] == ["cancel"]
    assert gate.let_through(GestureEvent("cancel", "wave", hand="left"), controls) == []
