"""What cannot be true is refused in a file, with the reason."""

import json
from math import inf, nan

import pytest

from cave_gestures import Frame, GestureLibrary, Recording, Room
from cave_gestures.builtin import built_in
from cave_gestures.errors import LibraryError, RecordingError, RoomError
from tests.robustness.forged import CAMERA, cgr, library_zip, swipe

SWIPE = swipe()


def with_frame(**keys):
    return [*SWIPE[:9], SWIPE[9] | keys, *SWIPE[10:]]


def with_person(**keys):
    return with_frame(people=[SWIPE[9]["people"][0] | keys])


FAULTS = {
    "time of frame 9 is nan": with_frame(time=nan),
    "time of frame 9 is inf": with_frame(time=inf),
    "repeats at frame 9": with_frame(time=SWIPE[8]["time"]),
    "backward at frame 9": with_frame(time=0.1),
    r"head is at \[nan": with_person(joints={"head": (nan, 0, 0)}),
    r"head is at \[-inf": with_person(joints={"head": (-inf, 0, 0)}),
    "must be in metres": with_person(joints={"head": (0, 0, 1700)}),
    "head's angles": with_person(head_hpr=(0, nan, 0)),
    "crop must be whole rows": with_person(crops={"right_hand": {"width": 3, "depth": bytes(7)}}),
    "1 to 512 pixels": with_person(crops={"right_hand": {"width": 1, "depth": bytes(2000)}}),
    "intrinsics must be finite": with_frame(camera=CAMERA | {"fx": nan}),
    "the sensor is at": with_frame(camera=CAMERA | {"pose": {"position": (inf, 0, 0)}}),
    "no camera": with_frame(depth=bytes(512), width=16),
    "not whole rows": with_frame(depth=bytes(512), width=-1, camera=CAMERA),
    "16 to 2048 pixels": with_frame(depth=bytes(512), width=1, camera=CAMERA),
    "no frames": [],
}


@pytest.mark.parametrize("why", FAULTS)
def test_a_forged_take_is_refused_as_a_file_in_a_zip_and_in_a_library(library, tmp_path, why):
    (file := tmp_path / "take.cgr").write_bytes(cgr(*FAULTS[why]))
    with pytest.raises(RecordingError, match=rf"take\.cgr.*{why}"):
        list(Recording.load(file))
    (tmp_path / "in.zip").write_bytes(library_zip(file.read_bytes()))
    with pytest.raises(LibraryError, match=rf"in\.zip: take\.cgr.*{why}"):
        library.merge(tmp_path / "in.zip")
    assert not library.names
    (background := library.path / "background").mkdir()
    file.rename(background / "0001.cgr")
    assert library.catalogue().background.damaged_takes == (1,)


def test_a_recording_of_blank_depth_is_refused(tmp_path):
    blank = [{"time": time, "depth": bytes(512), "width": 16, "camera": CAMERA} for time in range(3)]
    (tmp_path / "blank.cgr").write_bytes(cgr(*blank))
    with pytest.raises(RecordingError, match="no pixel has a depth reading"):
        list(Recording.load(tmp_path / "blank.cgr"))


@pytest.mark.parametrize("times", [[], [0, nan], [1, 1], [1, 0]])
def test_what_could_not_be_read_back_is_not_written(library, tmp_path, times):
    (file := tmp_path / "kept.cgr").write_text("mine")
    bad = Recording(lambda: [Frame(time, people=()) for time in times])
    with pytest.raises(RecordingError):
        bad.save(file)
    with pytest.raises(RecordingError):
        library.add_background(bad)
    assert file.read_text() == "mine" and not library.catalogue().background.takes


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"lokced": True}, "unknown field `lokced`"),
        ({"recognizers": {"path": "TrajectorySVM"}}, "unknown field `recognizers`"),
        ({"recognisers": {"path": "HagrD"}}, "'HagrD' does not recognise"),
    ],
)
def test_a_slip_in_a_librarys_settings_is_named(tmp_path, settings, why):
    (tmp_path / "library.json").write_text(json.dumps({"version": 1} | settings))
    with pytest.raises(LibraryError, match=rf"library\.json.*{why}"):
        GestureLibrary(tmp_path)


def test_a_library_whose_recogniser_is_not_installed_opens_and_says_so(tmp_path):
    (tmp_path / "library.json").write_text(json.dumps({"version": 1, "recognisers": {"path": "SVM"}}))
    (problem,) = GestureLibrary(tmp_path).catalogue().problems
    assert problem == "SVM is not used, and the default names each path; no such plug-in is installed"


def test_a_calibration_in_millimetres_is_refused(tmp_path):
    (tmp_path / "lab.toml").write_text(built_in("rooms")["desktop"].read_text())
    calibration = {"sensor": {"position": [0, 1500, 2400]}, "replaces": {}, "error_cm": 1, "planes": [], "version": 1}
    (tmp_path / "lab.calibration.json").write_text(json.dumps(calibration))
    with pytest.raises(RoomError, match=r"lab\.calibration\.json: sensor\.position .* in metres"):
        Room.load(tmp_path / "lab.toml")
