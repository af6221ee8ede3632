"""Who is a person and what is not, on synthetic depth images of furnished rooms."""

import numpy as np
import pytest

from cave_gestures.geometry import Pose
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera, box
from cave_gestures.tracking.blobs import BlobFinder
from cave_gestures.tracking.scenery import Scenery
from cave_gestures.tracking.tracker import BodyTracker
from tools.tracker.furniture import KINDS, Solid, chair, context, joined, wheelchair
from tools.tracker.people import seated

POSE = Pose((0, 2.6, 2.1), (180, -20, 0))
HALL = Solid(box(np.array([-3.5, -2.5, 0]), np.array([3.5, 3, 3])))


def body(stance):
    return Solid(capsules=figure(Build(), stance).capsules)


def photograph(*solids, seed=0):
    everything = joined([HALL, *solids])
    return DepthCamera(POSE, everything.panels).capture(everything.capsules, np.random.default_rng(seed))


def watch(images, step=0.1):
    tracker = BodyTracker()
    return [tracker.track(n * step, image, KINECT2, POSE) for n, image in enumerate(images)], tracker


def furnished(seed):
    rng = np.random.default_rng(seed)
    places = [(x, y, 0) for x in (-1.4, 0, 1.4) for y in (-1.3, 0)]
    return joined(KINDS[rng.choice(list(KINDS))](rng).at(place, rng.uniform(0, 360)) for place in places)


def test_rooms_full_of_furniture_have_nobody_in_them():
    for seed in range(1000, 1012):
        images = [photograph(furnished(seed), seed=n) for n in range(2)]
        assert not any(watch(images * 15)[0]), seed


@pytest.mark.parametrize("seat", ["chair", "desk", "wheelchair"])
@pytest.mark.parametrize("heading", [0, 60])
def test_somebody_seated_is_a_person_from_the_first_frame(seat, heading):
    rng, stance = np.random.default_rng(0), seated(Stance())
    pieces = [
        (wheelchair if seat == "wheelchair" else chair)(rng),
        *[context(rng).at((0, 0.6, 0), 180)] * (seat == "desk"),
    ]
    seen, _ = watch([photograph(joined([body(stance), *pieces]).at((0, 0, 0), heading))] * 40)
    head = figure(Build(), stance).joints["head"]
    assert all([person.id for person in people] == [1] for people in seen)
    assert seen[-1][0].joints["head"][2] == pytest.approx(head[2], abs=0.08)


def test_somebody_who_stands_still_for_ten_minutes_beside_furniture_stays_a_person():
    cupboard = Solid(box(np.array([0.3, -0.3, 0]), np.array([0.9, 0.2, 1.8])))
    images = [photograph(body(Stance()), cupboard, seed=n) for n in range(3)]
    seen, tracker = watch(images * 1000, step=0.2)
    assert all([person.id for person in people] == [1] for people in seen) and not tracker.doubtful


@pytest.mark.parametrize("seed", range(4))
def test_a_chair_that_somebody_pushes_in_and_leaves_is_nobody(seed):
    seat, slide = chair(np.random.default_rng(seed)), np.linspace(-1.2, 0, 12)
    pushed = [photograph(seat.at((x, 0, 0), 40), body(Stance(place=(x - 0.6, 0), heading=-90))) for x in slide]
    left = [
        photograph(seat.at((0, 0, 0), 40), body(Stance(place=(x, 0), heading=90))) for x in np.arange(-0.6, -3, -0.15)
    ]
    seen, _ = watch([*pushed, *left, *[photograph(seat.at((0, 0, 0), 40))] * 30])
    assert all(len(people) == 1 for people in seen[:12]) and all(seen[:18]) and not any(seen[28:])


def test_somebody_who_was_taken_for_scenery_is_found_when_they_stir(monkeypatch):
    tracker, still = BodyTracker(), photograph(body(Stance()))
    with monkeypatch.context() as blind:
        blind.setattr(tracker, "_bodies", lambda *_: [])
        for n in range(40):
            tracker.track(n / 10, still, KINECT2, POSE)
    assert not tracker.track(4, still, KINECT2, POSE)
    for n in range(1, 12):
        people = tracker.track(
            4 + n / 10, photograph(body(Stance(right_hand=(0.3, 0.25, n / 20 - 0.3)))), KINECT2, POSE
        )
    assert [person.joints["head"] for person in people] == [
        pytest.approx(figure(Build(), Stance()).joints["head"], abs=0.08)
    ]


def test_scenery_is_learnt_is_forgotten_when_it_goes_and_is_never_seen_to_move():
    crate = Solid(box(np.array([-0.3, -0.3, 0]), np.array([0.3, 0.3, 1.2])))
    scenery, clock = Scenery(KINECT2, (424, 512)), iter(np.arange(999) / 10)

    def show(image, frames):
        for _ in range(frames):
            scenery.learn(next(clock), image)
        return BlobFinder().find(image, KINECT2, POSE.axes[2], scenery=scenery.mask)

    blob, *_ = show(photograph(crate), 5)
    assert scenery.moving_area(blob) == 0
    assert not show(photograph(crate, seed=1), 20)
    show(photograph(), 8)
    blob, *_ = show(photograph(crate), 1)
    assert scenery.moving_area(blob) > 0.9 * blob.area


@pytest.mark.parametrize(
    ("stance", "hidden"),
    [
        (Stance(right_hand=(-0.14, -0.15, 0.2)), ("right_hand",)),
        (Stance(heading=180, right_hand=(-0.15, 0.3, -0.2), left_hand=(0.15, 0.3, -0.2)), ("right_hand", "left_hand")),
        (Stance(right_hand=(-0.15, 0.3, -0.2), left_hand=(-0.1, 0.2, 0.4)), ()),
    ],
    ids=["behind the head", "a turned back", "in view"],
)
def test_a_hand_that_cannot_be_seen_is_marked_hidden(stance, hidden):
    (((person,),), _) = watch([photograph(body(stance))])
    assert person.hidden == hidden
