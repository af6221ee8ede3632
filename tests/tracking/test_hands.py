"""On synthetic depth images."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cave_gestures import Room
from cave_gestures.geometry import Pose, unit
from cave_gestures.sources.simulator.body import Build, Stance, figure
from cave_gestures.sources.simulator.fingers import SHAPES, hand_capsules
from cave_gestures.sources.simulator.optics import KINECT2, DepthCamera
from cave_gestures.sources.simulator.simulator import Simulator
from cave_gestures.tracking.hands import cut_hand
from cave_gestures.tracking.tracker import BodyTracker
from recognizers.grip import CLEAR, grip
from recognizers.hand_features import describe_hand

BESIDE, BEFORE_THE_CHEST, BEFORE_THE_FACE = (0.15, 0.3, 0.15), (-0.12, 0.32, -0.08), (-0.14, 0.33, 0.22)
DESK = Room.load("desktop").sensor


@cache
def camera(room):
    return Simulator(Room.load(room))._camera


def photograph(shape, offset=BESIDE, y=-0.5, room="desktop"):
    """The depth image and the true figure of somebody who shows one shape with both hands."""
    left = (-BESIDE[0], *BESIDE[1:]) if offset == BESIDE else Stance.left_hand
    stance = Stance((0, y), left_hand=left, right_hand=offset, left_shape=SHAPES[shape], right_shape=SHAPES[shape])
    body = figure(Build(), stance)
    return camera(room).capture(body.capsules, np.random.default_rng(0)), body


def cut(depth, joints, side="right", pose=DESK, lens=KINECT2):
    return cut_hand(depth, lens, pose, joints[f"{side}_hand"], joints[f"{side}_elbow"], side == "left")


def apart(a, b):
    return float(((describe_hand(a) - describe_hand(b)) ** 2).sum())


@pytest.mark.parametrize("room", ["desktop", "three-wall"])
@pytest.mark.parametrize("offset", [BESIDE, BEFORE_THE_CHEST, BEFORE_THE_FACE])
@pytest.mark.parametrize("shape", ["open", "fist", "victory"])
def test_the_trackers_joints_give_the_hand_and_nothing_else(room, offset, shape):
    (depth, body), pose = photograph(shape, offset, room=room), Room.load(room).sensor
    (person,) = BodyTracker().track(0, depth, KINECT2, pose)
    image = cut(depth, person.joints, pose=pose)
    fingers = body.capsules[-len(hand_capsules(SHAPES[shape])) :]
    alone = DepthCamera(pose, np.empty((0, 3, 3))).capture(fingers, np.random.default_rng(0))
    assert image.dtype == np.uint16
    assert np.count_nonzero(image) == pytest.approx(np.count_nonzero(alone), rel=0.2)
    assert image.max() < alone.max() + 50
    assert apart(image, alone[:, ::-1]) < 0.12
    assert np.trunc(grip(image) / CLEAR).clip(-1, 1) == {"open": -1, "fist": 1, "victory": 0}[shape]


@given(st.integers(0, 1000), st.sampled_from(["open", "fist", "point"]), st.booleans())
def test_a_joint_that_is_8_cm_off_gives_the_same_hand_with_or_without_an_elbow(seed, shape, with_elbow):
    depth, body = photograph(shape)
    hand = body.joints["right_hand"] + 0.08 * unit(np.random.default_rng(seed).normal(size=3))
    image = cut_hand(depth, KINECT2, DESK, hand, body.joints["right_elbow"] if with_elbow else None, left=False)
    assert apart(image, cut(depth, body.joints)) < 0.05


def test_either_hand_on_either_kind_of_sensor_looks_like_a_right_hand():
    depth, body = photograph("ell")
    right = cut(depth, body.joints)
    assert np.argwhere(right)[:, 1].mean() < right.shape[1] / 2 - 2  # the thumb reaches out to the image's right
    assert apart(right, cut(depth, body.joints, "left")) < 0.08 < 0.3 < apart(right, right[:, ::-1])
    assert apart(right, cut(depth[:, ::-1], body.joints, lens=replace(KINECT2, mirrored=False))) < 0.01


def test_a_far_hand_is_not_judged_and_a_near_one_is_thinned():
    for y, found in ((-1.3, True), (-1.6, False)):
        depth, body = photograph("open", y=y)
        assert (cut(depth, body.joints) is not None) == found
    depth, body = photograph("open", (-0.1, 0.35, -0.1), y=0.58)
    assert 48 < max(cut(depth, body.joints).shape) <= 96


def test_a_hand_that_lies_on_the_chest_or_is_not_there_is_none():
    depth, body = photograph("flat", (-0.15, 0.125, -0.15))
    assert cut(depth, body.joints) is None
    for place in (body.joints["head"], (1, 0, 1.5), (0, 5, 1.5), (50, 0, 1), (np.nan, 0, 1), (0, np.inf, 1)):
        assert cut_hand(depth, KINECT2, DESK, place, None, left=False) is None


def test_a_hand_that_is_partly_out_of_view_is_none():
    depth, body = photograph("open")
    column = round(KINECT2.cx + KINECT2.fx * body.joints["right_hand"][0] / (1.55 - body.joints["right_hand"][1]))
    assert cut(depth[:, : column + 30], body.joints) is not None
    assert cut(depth[:, : column + 4], body.joints) is None


@given(st.integers(0, 1000), st.sampled_from([3, 30, 300]), st.floats(0, 0.9))
def test_noise_gives_none_or_some_of_its_own_readings(seed, roughness, lost):
    rng = np.random.default_rng(seed)
    depth = (rng.normal(1500, roughness, (90, 120)) * (rng.random((90, 120)) > lost)).astype(np.uint16)
    hand = rng.normal((0, -1.5, 0), 0.1)
    image = cut_hand(depth, replace(KINECT2, cx=60, cy=45), Pose(), hand, hand + rng.normal(0, 0.2, 3), left=False)
    assert image is None or np.isin(image[image > 0], depth).all()


def test_depth_in_metres_is_refused():
    with pytest.raises(ValueError, match="uint16 millimetres"):
        cut_hand(np.ones((4, 4)), KINECT2, DESK, (0, 0, 0), None, left=False)
