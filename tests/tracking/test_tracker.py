"""On synthetic depth images."""

import numpy as np
import pytest

from cave_gestures import Frame, Pipeline, Recording, Room
from cave_gestures.geometry import Pose
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera, box
from cave_gestures.sources.simulator.simulator import Simulator
from cave_gestures.tracking.tracker import BodyTracker
from tools.benchmark.bodies import CASES, score

ROOM = Room.load("three-wall")
HAND_UP = Stance(place=(0.2, -0.4), right_hand=(0.2, 0.3, 0.25))


def tracked(frame, room=ROOM):
    pipeline = Pipeline(room=room)
    pipeline.push(frame)
    return pipeline


@pytest.mark.parametrize("room", ["three-wall", "desktop", "corner"])
@pytest.mark.parametrize("height", [1.25, 1.85])
@pytest.mark.parametrize("heading", [0, 50])
def test_every_joint_is_found_from_the_first_frame(room, height, heading):
    room, build = Room.load(room), Build(height=height)
    stance = Stance(place=(0.2, -0.4), heading=heading, right_hand=(0.2, 0.3, 0.25), left_hand=(-0.2, 0.4, -0.2))
    found = tracked(Simulator(room, build).photograph(0, stance), room).operator.joints
    for name, truth in figure(build, stance).joints.items():
        assert np.linalg.norm(found[name] - truth) < 0.09, name


@pytest.mark.parametrize("room", ["desktop", "corner", "three-wall", "four-sided"])
@pytest.mark.parametrize("known", [True, False])
def test_an_empty_room_has_no_operator(room, known):
    room = Room.load(room)
    pipeline = tracked(Simulator(room).photograph(0, None), room if known else None)
    assert pipeline.operator is None and pipeline.people == ()


def test_furniture_is_nobody_and_two_people_are_two():
    pose = Pose((0, 2.5, 1.9), (180, -15, 0))
    panels = np.concatenate(
        [box(np.array([-3, -2, 0]), np.array([3, 3, 3])), box(np.array([-1.8, -1, 0]), np.array([-1.3, -0.7, 1.7]))]
    )
    far, near = (figure(Build(), Stance(place=place)).capsules for place in ((-0.4, -0.8), (0.7, 0)))
    depth = DepthCamera(pose, panels).capture(np.vstack([far, near]), np.random.default_rng(0))
    pipeline = tracked(Frame(0, depth, KINECT2), Room(ROOM.screens, ROOM.windows, pose))
    assert len(pipeline.people) == 2
    assert pipeline.operator.joints["head"][0] == pytest.approx(0.7, abs=0.1)


def test_a_hand_that_touches_a_wall_does_not_join_the_person_to_it():
    stance = Stance(place=(0.82, -0.9), right_hand=(0.6, 0.05, 0))
    assert tracked(Simulator(ROOM).photograph(0, stance)).operator.joints["head"][0] == pytest.approx(0.82, abs=0.08)


def test_mirroring_does_not_swap_the_hands():
    image = Simulator(ROOM).photograph(0, HAND_UP).depth
    for depth, mirrored in ((image, True), (image[:, ::-1], False)):
        (frame,) = Recording.from_depth([0], [depth], intrinsics=(365.5, 365.5, 255.5, 211.5), mirrored=mirrored)
        joints = tracked(frame).operator.joints
        assert joints["right_hand"][2] > 1.5 > 1 > joints["left_hand"][2]
        assert joints["head"][0] == pytest.approx(0.2, abs=0.05)


def test_the_head_is_steady_and_the_id_survives_a_dropout():
    simulator, pipeline, heads, events = Simulator(ROOM), Pipeline(room=ROOM), [], []
    for n in range(60):
        events += pipeline.push(simulator.photograph(n / 30, None if 10 <= n < 20 else HAND_UP))
        if n > 30:
            heads.append(pipeline.operator.joints["head"])
    assert np.linalg.norm(np.std(heads, axis=0)) < 0.002
    assert [event.name for event in events] == ["operator-entered"]


@pytest.mark.parametrize("room", ["three-wall", "desktop"])
def test_a_wrong_pose_in_the_room_file_spoils_neither_the_floor_nor_the_person(room):
    room = Room.load(room)
    wrong = Pose(tuple(np.add(room.sensor.position, 0.2)), tuple(np.add(room.sensor.hpr, (10, -10, 10))))
    tracker, frame = BodyTracker(), Simulator(room).photograph(0, HAND_UP)
    assert tracker.planes.shape == (0, 4)
    (person,) = tracker.track(0, frame.depth, frame.camera, wrong)
    up = room.sensor.axes[2]
    assert max(tracker.planes, key=lambda plane: plane[:3] @ up) == pytest.approx(
        [*up, room.sensor.position[2]], abs=0.005
    )
    for name, truth in figure(Build(), HAND_UP).joints.items():
        found = room.sensor.axes @ (np.subtract(person.joints[name], wrong.position) @ wrong.axes)
        assert np.linalg.norm(found + room.sensor.position - truth) < 0.09, name


@pytest.mark.parametrize("case", CASES)
def test_the_weak_cases_are_tracked(case):
    heads, hands = score(CASES[case], people=30)
    assert heads > 0.9 and hands > 0.75


def test_an_image_of_nothing_is_survived():
    for value in (0, 1, 2000, 65535):
        assert tracked(Frame(0, np.full((424, 512), value, np.uint16), KINECT2)).people == ()
