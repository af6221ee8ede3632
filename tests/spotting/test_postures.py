"""Postures and the grab on synthetic hands: telling close shapes apart, and learning from a background."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from cave_gestures import Frame, Person, Pipeline, Recording
from cave_gestures.frames import Crop
from cave_gestures.geometry import rotation
from cave_gestures.sources.simulator.fingers import SHAPES, HandShape
from cave_gestures.spotting import Model
from cave_gestures.spotting.observations import observations_in
from cave_gestures.spotting.types.postures import learn_posture
from tools.hand_net.synthetic import photograph

# Each is one finger away from "victory" or "point".
NEIGHBOURS = {
    "three": SHAPES["three"],
    "horns": SHAPES["horns"],
    "ell": SHAPES["ell"],
    "little": HandShape((1, 1, 1, 1, 0)),
    "together": HandShape((1, 0, 0, 1, 1)),
    "with thumb": HandShape((0, 0, 0, 1, 1), spread=1.4),
}


@cache
def image(shape, seed, mask=False, roll=0.0):
    """Each seed is another person, at another distance, with the hand turned a little differently."""
    rng = np.random.default_rng(seed)
    turn = rotation(*rng.normal((0, 0, roll), 5))
    depth = photograph((SHAPES | NEIGHBOURS)[shape], turn, rng.uniform(1.4, 2.0), rng)
    return depth.clip(0, 1) if mask else depth


def holding(*images, frames=18, speed=0.0):
    """The right hand shows each image in turn, and moves sideways at `speed` metres a second."""
    shown = [Crop.of(each) for each in images for _ in range(frames)]
    joints = [{"head": (0, 0, 1.65), "right_hand": (0.2 + speed * n / 30, 0.4, 1.4)} for n in range(len(shown))]
    people = [Person(1, place, crops={"right_hand": crop}) for place, crop in zip(joints, shown, strict=True)]
    return Recording(lambda: [Frame(n / 30, people=(person,)) for n, person in enumerate(people)])


def held(model, recording):
    pipeline = Pipeline(model)
    return [event.name for frame in recording for event in pipeline.push(frame) if event.kind == "hold"]


def teach(library, *shapes, mask=False):
    for shape in shapes:
        for seed in (0, 1):
            library.add_take(shape, holding(image(shape, seed, mask)), "posture")
    return library.train()


def victory_against(background):
    def observations(recording):
        return [right for right, _ in observations_in(list(recording))]

    takes = [SimpleNamespace(observations=[observations(holding(image("victory", seed)))]) for seed in (0, 1)]
    return learn_posture(takes, observations(background) if background else [])


def day(*victories):
    """Mostly other shapes, with each of `victories` held once among them."""
    return holding(
        *(each for victory in victories for each in (*(image(s, 5) for s in ("open", "point") * 2), victory))
    )


@pytest.mark.parametrize("mask", [False, True])
def test_a_posture_is_sent_and_shapes_one_finger_away_are_not(library, mask):
    model, seeds = teach(library, "victory", "point", mask=mask), range(2, 12)
    sent = [held(model, holding(image(s, seed, mask))) == [s] for s in ("victory", "point") for seed in seeds]
    fired = [bool(held(model, holding(image(s, seed, mask)))) for s in NEIGHBOURS for seed in seeds]
    assert np.mean(sent) >= 0.9 and np.mean(fired) <= 0.04


def test_a_posture_turned_on_its_side_is_another_posture(library):
    model = teach(library, "point")
    assert [held(model, holding(image("point", 2, roll=roll))) for roll in (8, 90, 180)] == [["point"], [], []]


@pytest.mark.parametrize("mask", [False, True])
def test_fists_grab_and_other_shapes_do_not(mask):
    def grabs(shape):
        return [held(Model.of({}), holding(image("open", n, mask), image(shape, n, mask), frames=8)) for n in range(10)]

    assert grabs("fist").count(["grab"]) >= 9
    assert not any(any(grabs(shape)) for shape in ("point", "little", "relaxed", "flat", "thumb-up"))


def test_performances_in_the_background_leave_a_posture_as_it_was(library):
    tries, log = (
        [holding(image("victory", seed)) for seed in range(2, 14)],
        day(*(image("victory", n) for n in (2, 3, 4))),
    )
    model = teach(library, "victory")
    before = [held(model, each) for each in tries]
    library.add_background(log)
    model = library.train()
    assert [held(model, each) for each in tries] == before and before.count(["victory"]) >= 10
    assert held(model, log) == ["victory"] * 3 and not library.review("victory").warnings
    learnt = victory_against(log)
    assert (learnt.set_aside, learnt.radius) == (3, victory_against(None).radius)


def test_a_background_of_nothing_but_the_posture_flags_it_and_leaves_it_working(library):
    teach(library, "victory")
    library.add_background(holding(image("victory", 0), image("victory", 1), frames=90))
    assert library.review("victory").warnings == ("too like resting or reaching",)
    model = library.train()
    assert sum(held(model, holding(image("victory", seed))) == ["victory"] for seed in range(2, 14)) >= 10


def test_a_look_alike_in_the_background_stops_firing(library):
    model = teach(library, "victory")
    leaning = (image("victory", 0, roll=roll) for roll in range(60, 0, -2))
    look_alike = next(each for each in leaning if held(model, holding(each)))
    library.add_background(day(look_alike, look_alike))
    model = library.train()
    assert held(model, holding(look_alike)) == [] and held(model, holding(image("victory", 0))) == ["victory"]


def test_a_shape_that_only_passes_by_in_the_background_changes_nothing():
    learnt = victory_against(holding(image("victory", 2), speed=0.6))
    assert (learnt.radius, learnt.like_background, learnt.set_aside) == (victory_against(None).radius, False, 0)
