import numpy as np
import pytest

from cave_gestures import Recording, Room
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.gestures import Style, perform
from cave_gestures.sources.simulator.simulator import Simulator
from tests.synthetic import REST, body, performance, recording, strokes

STYLES = (Style(), Style(size=1.1, tempo=0.9), Style(size=0.9, tempo=1.1, stretch=1.1))


def teach(library, name, *shown):
    for gesture, style in zip(shown, STYLES, strict=False):
        library.add_take(name, recording(performance(gesture, style=style)))
    return library.review(name)


def test_one_take_earns_no_figure_and_alike_takes_are_enough(library):
    first = teach(library, "zed", "zed")
    assert (first.takes[0].score, first.enough, first.advice) == (None, False, "Add another take.")
    library.delete("zed")
    review = teach(library, "zed", "zed", "zed", "zed")
    assert review.enough and review.quality == "3 of 3 left-out takes recognised"
    assert not review.warnings and not any(take.flags for take in review.takes)


def test_a_take_is_not_judged_by_a_model_that_has_seen_it(library):
    review = teach(library, "mixed", "zed", "triangle")
    assert review.quality.startswith("0 of 2") and "differ" in review.advice


def test_the_odd_take_out_is_named(library):
    review = teach(library, "zed", "zed", "circle-cw", "zed")
    assert [take.flags for take in review.takes] == [(), ("unlike the other takes",), ()]
    assert not review.enough and "take 2" in review.advice


def test_a_gesture_like_another_is_flagged_and_one_that_contains_another_is_not(library):
    teach(library, "swipe", "swipe-right", "swipe-right")
    teach(library, "roof", "triangle")
    assert teach(library, "zed", "zed", "zed").warnings == ()
    library.add_take("tent", recording(performance("triangle", style=STYLES[1])))
    assert library.review("tent").warnings == ("too like roof",)


@pytest.mark.parametrize("points", [(REST, (0.2, 0.5, 0.15), REST), ((0.2, 0.4, 0), (0.28, 0.4, 0))])
def test_a_reach_or_a_twitch_is_too_like_resting(library, points):
    library.add_take("x", recording(body(strokes(*points))))
    assert library.review("x").warnings == ("too like resting or reaching",)


def test_a_hand_that_the_source_loses_is_flagged(library):
    times, joints = performance("zed")
    joints["right_hand"][34:43] = np.nan
    library.add_take("zed", recording((times, joints)))
    assert library.review("zed").takes[0].flags == ("right hand hidden",)


@pytest.mark.parametrize(("aside", "flags"), [(0.0, ()), (0.95, ("right hand hidden",))])
def test_a_hand_that_leaves_the_depth_image_is_flagged(library, aside, flags):
    simulator, arm = Simulator(Room.load("desktop")), perform("zed").right
    times = np.arange(0, arm.seconds, 1 / 30)
    frames = [simulator.photograph(time, Stance((aside, -0.4), right_hand=arm.at(time))) for time in times]
    library.add_take("zed", Recording(lambda: frames))
    assert library.review("zed").takes[0].flags == flags
