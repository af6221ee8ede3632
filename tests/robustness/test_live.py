"""A live stream goes on after any glitch, and recognises as it did before."""

from math import inf, nan

import numpy as np
import pytest
from msgspec.structs import replace

from cave_gestures import Frame, GestureLibrary, Pipeline, Recording
from cave_gestures.frames import Crop
from cave_gestures.recording.capture import Capture
from cave_gestures.sources.simulator.body import Stance
from cave_gestures.sources.simulator.simulator import Simulator
from tests.hands import ROOM, drawing, showing
from tests.synthetic import performance, recording

NOISE = np.random.default_rng(0).integers(0, 2**16, (424, 512), dtype=np.uint16)
CROPS = {
    "blank": np.zeros((30, 30)),
    "one pixel": np.ones((1, 1)),
    "a line": np.full((1, 512), 65535),
    "noise": NOISE[:200, :200],
}


def changed(frame, **keys):
    return replace(frame, people=tuple(replace(person, **keys) for person in frame.people))


def joints_at(value, *names):
    def glitch(frame):
        joints = frame.people[0].joints
        return changed(frame, joints=joints | dict.fromkeys(names or joints, (value,) * 3))

    return glitch


def cropped(image):
    return lambda frame: changed(frame, crops=dict.fromkeys(("left_hand", "right_hand"), Crop.of(image)))


def timed(change):
    return lambda frame: replace(frame, time=change(frame.time))


TIMES = {
    "NaN time": timed(lambda _: nan),
    "infinite time": timed(lambda _: inf),
    "time before all": timed(lambda _: -inf),
    "repeated time": timed(lambda _: 1.0),
    "backward time": timed(lambda time: -time),
    "a leap in time": timed(lambda time: time + 1e9),
}
GLITCHES = TIMES | {
    "NaN joints": joints_at(nan),
    "an infinite hand": joints_at(inf, "right_hand"),
    "a far hand": joints_at(5e3, "right_hand"),
    "a far head": joints_at(5e3, "head", "left_shoulder"),
    "all joints in one place": joints_at(0.0),
    "no joints": lambda frame: changed(frame, joints={}),
    "NaN angles": lambda frame: changed(frame, head_hpr=(nan,) * 3),
    "one person twice": lambda frame: replace(frame, people=frame.people * 2),
    "an empty frame": lambda frame: Frame(frame.time),
    **{f"a crop: {name}": cropped(image) for name, image in CROPS.items()},
}


@pytest.fixture(scope="module")
def takes():
    return {
        ("triangle", "path"): recording(performance("triangle")),
        ("swipe", "sign"): drawing("swipe-left", "open"),
        ("victory", "posture"): showing("victory"),
    }


@pytest.fixture(scope="module")
def model(tmp_path_factory, takes):
    library = GestureLibrary(tmp_path_factory.mktemp("live"))
    for (name, type), take in takes.items():
        library.add_take(name, take, type)
    return library.train()


def spoilt(frames, glitch):
    """Once alone, and then for a run in the middle."""
    middle = len(frames) // 2
    return [glitch(frame) if n == 12 or 0 <= n - middle < 8 else frame for n, frame in enumerate(frames)]


@pytest.mark.parametrize("glitch", GLITCHES.values(), ids=GLITCHES)
def test_every_type_of_gesture_is_recognised_after_a_glitch(model, takes, glitch):
    for (name, _), take in takes.items():
        pipeline, frames = Pipeline(model, ROOM), list(take)
        during = [event for frame in spoilt(frames, glitch) for event in pipeline.push(frame)]
        later = (replace(frame, time=frames[-1].time + 0.1 + frame.time) for frame in frames)
        after = [event for frame in later for event in pipeline.push(frame)]
        assert [event.name for event in after if event.kind in ("gesture", "hold")] == [name]
        kinds = [event.kind for event in during + after]
        assert kinds.count("hold") == kinds.count("release")
        assert np.isfinite(
            [(event.start, event.end, event.score, *(event.position or (0,) * 3)) for event in during]
        ).all()


DEPTH_GLITCHES = TIMES | {
    name: lambda frame, image=image: replace(frame, depth=image)
    for name, image in {"blank": 0 * NOISE, "noise": NOISE, "a wall": 0 * NOISE + 1, "tiny": NOISE[:16, :16]}.items()
}


@pytest.fixture(scope="module")
def standing():
    return Simulator(ROOM).photograph(0, Stance((0, -0.3), right_hand=(0.25, 0.35, 0.1)))


@pytest.mark.parametrize("glitch", DEPTH_GLITCHES.values(), ids=DEPTH_GLITCHES)
def test_a_person_is_tracked_as_before_after_a_glitch(model, standing, glitch):
    pipeline, frames = Pipeline(model, ROOM), [replace(standing, time=n / 15) for n in range(30)]
    for frame in frames[:5]:
        pipeline.push(frame)
    before = pipeline.operator.joints
    for frame in (*map(glitch, frames[5:8]), *frames[8:]):
        pipeline.push(frame)
        assert np.isfinite([at for person in pipeline.people for at in person.joints.values()]).all()
    for name in ("head", "right_hand"):
        assert pipeline.operator.joints[name] == pytest.approx(before[name], abs=0.05)


@pytest.mark.parametrize("image", CROPS.values(), ids=CROPS)
def test_a_take_with_an_absurd_crop_in_it_still_teaches(library, takes, image):
    frames = list(takes["victory", "posture"])
    frames[30] = cropped(image)(frames[30])
    library.add_take("victory", Recording(lambda: frames), "posture")
    pipeline = Pipeline(library.train())
    assert "hold" in [event.kind for frame in takes["victory", "posture"] for event in pipeline.push(frame)]


def test_a_captured_take_leaves_out_frames_with_bad_times():
    capture = Capture(0, seconds=5)
    for time in (0, 0.1, 0.1, nan, 0.05, inf, 0.2):
        capture.push(time, None)
    assert [frame.time for frame in capture.frames] == [0, 0.1, 0.2]
