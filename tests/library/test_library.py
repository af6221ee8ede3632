import shutil
from itertools import islice

import numpy as np
import pytest

from cave_gestures import GestureLibrary, Recording, Room
from cave_gestures.errors import LibraryError
from cave_gestures.sources.simulator.simulator import Simulator
from tests.synthetic import REST, body, events, gestures, performance, recording, strokes

TAKE = recording(performance("triangle"))


def test_a_reopened_library_answers_the_same_and_a_model_outlives_its_folder(library):
    library.add_take("tri", TAKE)
    first, second = library.train(), GestureLibrary(library.path).train()
    shutil.rmtree(library.path)
    assert events(first, performance("triangle", "left")) == events(second, performance("triangle", "left"))
    assert gestures(second, performance("triangle")) == [("tri", "right")]
    with pytest.raises(ValueError, match="read-only"):
        first.templates.traits[0] = 0


def test_a_take_is_stored_whole(library):
    library.add_take("tri", TAKE)
    assert list(library.takes("tri")[0]) == list(TAKE)


def test_a_depth_take_is_stored_as_joints_with_the_trackers_name(library):
    frames = list(islice(Simulator(Room.load("desktop"), real_time=False).frames(), 75))
    library.add_take("swipe", Recording(lambda: frames))
    (take,) = library.takes("swipe")
    assert take.header.tracked_by.startswith("cave-gestures")
    assert all(frame.depth is None and len(frame.people[0].joints) == 7 for frame in take)


@pytest.mark.parametrize(("name", "hand"), [("wave", "left"), ("wave", "right"), ("clap", "both")])
def test_it_finds_the_hands_that_make_the_gesture(library, name, hand):
    assert library.add_take("x", recording(performance(name, hand))) == hand


def test_any_printable_name_is_safe(library, tmp_path):
    for n, name in enumerate(("../../x", "CON", " Wave", "wave", "círculo", "ci\u0301rculo", "a/b", "手")):
        library.add_take(name, recording(performance("triangle", place=(n / 10, 0))))
    assert set(GestureLibrary(library.path).names) == {"../../x", "con", "wave", "círculo", "a/b", "手"}
    assert len(library.takes("WAVE")) == len(library.takes("círculo")) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["library"]


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "x" * 65])
def test_an_unusable_name_is_refused(library, name):
    with pytest.raises(LibraryError, match="printable"):
        library.add_take(name, TAKE)


@pytest.mark.parametrize(
    ("take", "why"),
    [
        (recording(body(strokes(REST, REST))), "no hand moves"),
        (Recording.from_joints([0, 1], {"head": np.eye(3)[:2]}), "no hand is seen"),
        (Recording.from_joints([0], {"right_hand": [[0, 0, 1]]}), "no hand moves"),
        (Recording.from_joints([0, 33, 66, 99], {"right_hand": np.eye(4, 3)}), "limit of 60 seconds"),
        (Recording.from_depth([0], np.zeros((1, 240, 320)), intrinsics=(285, 285, 160, 120), mirrored=True), "nobody"),
    ],
)
def test_a_take_that_teaches_nothing_is_refused_and_not_stored(library, take, why):
    with pytest.raises(LibraryError, match=why):
        library.add_take("x", take)
    assert library.names == ()


def test_a_take_may_begin_and_end_with_the_hand_out_of_sight(library):
    times, joints = performance("triangle")
    joints["right_hand"][:14] = joints["right_hand"][-22:-3] = np.nan
    library.add_take("tri", recording((times, joints)))
    assert gestures(library.train(), performance("triangle")) == [("tri", "right")]


def test_other_peoples_folders_are_left_alone(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(LibraryError, match="other files"):
        GestureLibrary(tmp_path)


def test_an_empty_library_cannot_be_trained(library):
    with pytest.raises(LibraryError, match="no gestures yet"):
        library.train()
