"""The webcam source. The people here are synthetic; `tools.benchmark.webcam` runs it on real clips."""

import threading
import time
import zipfile
from itertools import islice

import cv2
import numpy as np
import pytest

from cave_gestures import Frame, Pipeline, Room
from cave_gestures.errors import SensorUnavailable, SourceError
from cave_gestures.room.wall import faced_wall
from cave_gestures.sources import open_source
from cave_gestures.sources.webcam import models, pictures
from cave_gestures.sources.webcam.body import Body, grip_of
from cave_gestures.sources.webcam.landmarks import KNUCKLES, TIPS, Landmarks
from cave_gestures.tracking.pointing import Pointing
from tests.conftest import unavailable
from tests.synthetic import performance
from tools.benchmark.webcam import FOCAL, SHAPE, landmarks, seated

ROOM = Room.load("laptop")
MODELS = models.usual_folder()  # before a test's own home hides it


@pytest.fixture
def real_models(monkeypatch):
    if not (MODELS / models.POSE).exists():
        unavailable("`cave-gestures models` has not been run")
    monkeypatch.setenv(models.FOLDER, str(MODELS))


@pytest.fixture
def video(tmp_path):
    """Twenty pictures of nobody, each brighter than the last."""
    writer = cv2.VideoWriter(str(file := tmp_path / "clip 1.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 25, (160, 120))
    for number in range(20):
        writer.write(np.full((120, 160, 3), 10 * number, np.uint8))
    writer.release()
    return file


def still(head, **hands):
    offsets = {"head": (0, 0, 0)} | hands
    for side, x in (("left", -0.17), ("right", 0.17)):
        for part, z in (("shoulder", -0.2), ("elbow", -0.48), ("hand", -0.75)):
            offsets.setdefault(f"{side}_{part}", (x, -0.1, z))
    return {name: np.add(head, offset) for name, offset in offsets.items()}


def settled(seer, joints, since=0):
    rng = np.random.default_rng(0)
    return [seer.see(since + n / 30, landmarks(joints, rng), {}) for n in range(90)][-1]


def test_the_head_is_levelled_once_and_then_followed_in_metres():
    seer = Body(1, ROOM, SHAPE, FOCAL)
    first = settled(seer, still((0, -0.5, 1.85)))
    assert first.joints["head"] == pytest.approx((0, -0.5, ROOM.eye[2]), abs=0.04)
    moved = settled(seer, still((0.2, -0.8, 1.8), right_hand=(0.2, 0.15, -0.1)), since=3)
    assert np.subtract(moved.joints["head"], first.joints["head"]) == pytest.approx((0.2, -0.3, -0.05), abs=0.03)
    assert np.subtract(moved.joints["right_hand"], moved.joints["head"]) == pytest.approx((0.2, 0.15, -0.1), abs=0.05)
    assert first.hidden == ("right_hand", "left_hand") and moved.hidden == ("left_hand",)


@pytest.mark.parametrize(
    "name", ["swipe-left", "swipe-right", "circle-cw", "circle-ccw", "wave", "clap", "push", "triangle"]
)
def test_somebody_whose_lowered_hands_are_out_of_view_can_use_the_starter_gestures(starter, name):
    (times, joints), pipeline = performance(name), Pipeline(starter, ROOM)
    people = list(seated(times, joints, 0.8))
    events = [
        event for at, each in zip(times, people, strict=True) for event in pipeline.push(Frame(at, people=(each,)))
    ]
    assert len(people[0].hidden) == 2 and [event.name for event in events if event.kind == "gesture"] == [name]


def test_at_a_desk_a_small_movement_of_the_hand_reaches_every_corner():
    def ray(**hands):
        return Pointing(ROOM).see(0, settled(Body(1, ROOM, SHAPE, FOCAL), still((0, -0.7, 1.9), **hands)))

    for x, z in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        corner = ROOM.screens["screen"].at(0.5 + 0.47 * x, 0.5 + 0.45 * z)
        assert ray(right_hand=(0.17 + 0.15 * x, 0.1, -0.15 + 0.09 * z)).origin == pytest.approx(corner, abs=0.03)
    assert ray() is None
    assert faced_wall(ROOM, None, ROOM.eye).meet(ray(right_hand=(0.17, 0.1, -0.15))) == pytest.approx(
        (0.5, 0.5), abs=0.1
    )


@pytest.mark.parametrize(("reach", "grip"), [((0.9,) * 4, 1), ((1.9,) * 4, -1), ((1.9, 0.9, 0.9, 0.9), 0)])
def test_a_fist_an_open_hand_and_a_pointing_one(reach, grip):
    metres = np.zeros((21, 3))
    metres[KNUCKLES, 1], metres[TIPS, 1] = 0.09, 0.09 * np.array(reach)
    assert grip_of(Landmarks(metres[:, :2], metres, np.ones(21, bool))) == grip


def test_a_video_plays_in_its_own_time_and_drops_what_nobody_is_ready_for(video):
    times, shown = zip(*pictures.from_video(video, real_time=False), strict=True)
    assert np.diff(times) == pytest.approx([0.04] * 19) and shown[-1].mean() == pytest.approx(190, abs=2)
    slow = [(time.sleep(0.2), picture.mean())[1] for _, picture in pictures.from_video(video)]
    assert len(slow) < 10 and slow == sorted(slow)


def test_a_camera_gives_its_newest_picture_and_is_released(monkeypatch, patient):
    class Camera:
        released, sent = threading.Event(), iter(range(1, 9))

        def __init__(self, number, _):
            self.isOpened, self.set, self.release = lambda: number == 0, lambda *_: True, self.released.set

        def read(self):
            number = next(self.sent, 0)
            return bool(number), np.full((1080, 1920, 3), number, np.uint8)

    monkeypatch.setattr(cv2, "VideoCapture", Camera)
    monkeypatch.setattr("cave_gestures.sources.drivers.QUIET_SECONDS", 0.05)
    with pytest.raises(SensorUnavailable, match="webcam 1 cannot be opened"):
        next(pictures.from_camera(1))
    got = [next(stream := pictures.from_camera(0))]
    assert Camera.released.wait(60)
    with pytest.raises(SensorUnavailable, match="stopped sending"):
        got.extend(stream)
    assert len(got) <= 2 and got[-1][1].shape == (540, 960, 3) and (got[-1][1] == 8).all()


def test_the_real_models_find_nobody_in_an_empty_video_and_no_picture_leaves_the_source(real_models, video):
    frames = list(islice(open_source(str(video), ROOM).frames(), 3))
    assert frames and all(frame == Frame(frame.time, people=()) for frame in frames)
    video.write_bytes(b"no video")
    with pytest.raises(SourceError, match="not a video"):
        next(open_source(str(video), ROOM).frames())


def test_a_video_runs_a_scene_in_the_laptops_room(real_models, video, start, until):
    cave, _ = start(source=video)
    until(lambda: cave.gestures.finished or cave.gestures.error)
    assert cave.layout.desk and cave.gestures.error is None


@pytest.mark.parametrize(("name", "why"), [("webcam:front", "camera's number"), ("webcam:fov=wide", "10 to 150")])
def test_a_bad_name_says_what_is_wrong(name, why):
    with pytest.raises(SourceError, match=why):
        open_source(name, ROOM)


def test_models_come_from_a_wheel_or_a_folder_and_only_with_the_right_hash(real_models, cli, tmp_path):
    with zipfile.ZipFile(wheel := tmp_path / "mediapipe.whl", "w") as packed:
        for name in models.SHA256:
            packed.write(MODELS / name, f"mediapipe/modules/{name}")
    folder = tmp_path / "models"
    with pytest.raises(SourceError, match="`cave-gestures models` downloads"):
        open_source(f"webcam:models={folder}", ROOM)
    cli("models", wheel, CAVE_GESTURES_MODELS=str(folder))
    assert models.read(folder) == models.read(MODELS)
    (folder / models.HAND).write_bytes(b"another model")
    refused = cli("models", folder, expect=1, CAVE_GESTURES_MODELS=str(tmp_path / "second"))
    assert "damaged" in refused.stderr and not (tmp_path / "second").exists()
    with pytest.raises(SourceError, match=f"{models.HAND}.*damaged"):
        open_source(f"webcam:models={folder}", ROOM)
