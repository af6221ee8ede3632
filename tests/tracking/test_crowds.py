"""Several people and furniture, on synthetic depth images."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import Frame, Pipeline, Room
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera, box
from cave_gestures.tracking.tracker import BodyTracker
from tools.benchmark.crowds import HALL, SCENES, SENSORS, Scene, judge, play, walker

HIGH = SENSORS["high"]
CAMERA = DepthCamera(HIGH, HALL)
PRESET = Room.load("three-wall")


def photograph(*stances, builds=None):
    builds = builds or [Build()] * len(stances)
    capsules = [np.empty((0, 7)), *(figure(*each).capsules for each in zip(builds, stances, strict=True))]
    return CAMERA.capture(np.vstack(capsules), np.random.default_rng(0))


def watch(scene, **settings):
    return play(scene, HIGH, np.random.default_rng(0), rate=15, **settings)


@pytest.mark.parametrize("name", ["crossing", "brushing past", "walking in front", "meeting", "six in a ring"])
def test_ids_survive(name):
    tally = judge(watch(SCENES[name]))
    assert tally["switches"] == 0 and tally["found"] > 0.85 * tally["present"] > 30 * tally["ghosts"]


def test_a_child_keeps_their_id_through_seconds_behind_an_adult():
    ids = [[person.id for person in people] for people, _ in watch(SCENES["hidden for 4 s"])]
    assert ids[0] == ids[-1] == [1, 2] and sum(len(each) == 1 for each in ids) > 3 * 15


@pytest.mark.parametrize("seed", [0, 1, 10])
def test_six_people_shoulder_to_shoulder_are_not_a_wall(seed):
    rng = np.random.default_rng(seed)
    builds = [Build(rng.uniform(1.5, 1.95), rng.uniform(0.9, 1.15)) for _ in range(6)]
    stances = SCENES["six in a row"].stances(0)
    people = BodyTracker().track(0, photograph(*stances, builds=builds), KINECT2, HIGH)
    heads = sorted(person.joints["head"][0] for person in people)
    assert heads == pytest.approx([stance.place[0] for stance in stances], abs=0.08)


def test_of_seven_people_the_nearest_six_are_tracked():
    stances = [Stance(place=(0.6 * n - 1.8, -1.2 if n == 3 else 0.1 - 0.1 * abs(n - 3))) for n in range(7)]
    people = BodyTracker().track(0, photograph(*stances), KINECT2, HIGH)
    assert len(people) == 6 and all(person.joints["head"][1] > -0.5 for person in people)


def test_people_who_hold_hands_each_keep_their_own():
    *_, (people, truths) = watch(SCENES["holding hands"])
    for person, truth in zip(sorted(people, key=lambda person: person.joints["head"]), truths, strict=True):
        assert max(math.dist(person.joints[name], truth[name]) for name in truth) < 0.15


@pytest.mark.parametrize("top", [0.8, 2.0], ids=["desk", "cupboard"])
def test_somebody_who_walks_up_to_furniture_and_leans_on_it_is_kept(top):
    panels = np.concatenate([HALL, box(np.array([0.24, -0.6, 0]), np.array([1.8, 0.05, top]))])
    tally = judge(watch(Scene(4, lambda time: [Stance(place=(min(time - 1, 0), 0))]), panels=panels))
    assert tally["found"] == tally["present"] and not tally["ghosts"] and not tally["switches"]


def test_somebody_who_stands_still_for_minutes_is_kept():
    tracker, image = BodyTracker(), photograph(Stance())
    assert all([person.id for person in tracker.track(time, image, KINECT2, HIGH)] == [1] for time in range(200))


def test_somebody_who_bends_over_stays_one_person():
    bow = Scene(2, lambda time: [Stance(heading=60, lean=(0, -35 * time, 0), left_foot=(-0.11, -0.2 * time, 0.07))])
    assert all([person.id for person in people] == [1] for people, _ in watch(bow))


def test_walkers_who_cross_during_a_blackout_keep_their_ids():
    tracker, seen = BodyTracker(), []
    for time in (*np.arange(0, 1, 0.1), 2.0):
        image = photograph(walker((-1.3, 0), (1.3, 0), time / 3), walker((1.3, -0.5), (-1.3, -0.5), time / 3))
        seen.append(
            {person.id: person.joints["head"][1] > -0.25 for person in tracker.track(time, image, KINECT2, HIGH)}
        )
    assert seen[-1] == seen[0] == {1: True, 2: False}


def test_an_id_is_not_given_to_somebody_who_comes_much_later():
    tracker, image = BodyTracker(), photograph(Stance())
    assert [tracker.track(time, image, KINECT2, HIGH)[0].id for time in (0, 1.5, 5, 2)] == [1, 1, 2, 3]


def test_a_bystander_who_waves_at_the_operators_shoulder_moves_nothing():
    pipeline, heard = Pipeline(room=Room(PRESET.screens, PRESET.windows, HIGH)), []
    for time in np.arange(0, 4, 1 / 15).tolist():
        bystander = Stance(place=(max(2 - time, 0.55), 0.15), left_hand=(-0.1 + 0.15 * math.sin(8 * time), 0.25, 0.35))
        heard += pipeline.push(Frame(time, photograph(Stance(), bystander), KINECT2))
        joints = pipeline.operator.joints
        assert abs(joints["head"][0]) < 0.05 and max(joints["left_hand"][2], joints["right_hand"][2]) < 1.05
    assert len(pipeline.people) == 2 and [event.name for event in heard] == ["operator-entered"]


def test_control_is_handed_over_by_two_raised_hands():
    pipeline, heard = Pipeline(room=Room(PRESET.screens, PRESET.windows, HIGH)), []
    for time in np.arange(0, 3, 1 / 15).tolist():
        hand = (0.15, 0.15, min(-0.55 + time, 0.5))
        image = photograph(Stance(right_hand=hand), Stance(place=(-0.9, -0.2), right_hand=hand))
        heard += [(event.name, event.person) for event in pipeline.push(Frame(time, image, KINECT2))]
    assert heard == [("operator-entered", 1), ("operator-left", 1), ("operator-entered", 2)]


@given(st.integers(0, 2**32), st.integers(1, 120), st.integers(1, 120), st.sampled_from([0, 0.03, -1, 100]))
def test_any_image_may_follow_a_person(seed, rows, columns, time):
    rng, tracker = np.random.default_rng(seed), BodyTracker()
    assert tracker.track(0, photograph(Stance()), KINECT2, HIGH)
    blocks = rng.integers(0, 7000, (rows, columns)).astype(np.uint16).repeat(4, axis=0).repeat(4, axis=1)
    people = tracker.track(time, blocks, KINECT2, HIGH)
    assert len(people) <= 6 and all(np.isfinite(list(person.joints.values())).all() for person in people)
