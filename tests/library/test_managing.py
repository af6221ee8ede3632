import gzip
import tempfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import GestureLibrary
from cave_gestures.errors import LibraryError
from cave_gestures.library.folder import LibraryFolder
from cave_gestures.library.layout import NewTake
from cave_gestures.library.names import mirror_name
from cave_gestures.sources.simulator.gestures import Style
from tests.synthetic import gestures, performance, recording

SWIPE, ZED = recording(performance("swipe-left")), recording(performance("zed"))


def test_a_renamed_gesture_fires_under_its_new_name_and_frees_the_old(library):
    library.add_take("swipe", SWIPE)
    library.rename("Swipe", "Próximo")
    library.add_take("swipe", ZED)
    assert gestures(library.train(), performance("swipe-left")) == [("próximo", "right")]
    assert gestures(library.train(), performance("zed")) == [("swipe", "right")]
    with pytest.raises(LibraryError, match="already a gesture called 'swipe'"):
        library.rename("próximo", "SWIPE")
    with pytest.raises(LibraryError, match="nearest is 'swipe'"):
        library.rename("swip", "x")


def test_a_mirrored_gesture_goes_the_other_way(library):
    library.add_take("swipe-left", recording(performance("swipe-left", heading=70, place=(1, 2))))
    assert library.mirror("swipe-left") == "swipe-right"
    assert gestures(library.train(), performance("swipe-right", "left")) == [("swipe-right", "left")]
    assert gestures(library.train(), performance("swipe-left")) == [("swipe-left", "right")]
    assert [mirror_name(name) for name in ("circle-ccw", "bright", "a-mirrored", "go_left")] == [
        "circle-cw",
        "bright-mirrored",
        "a",
        "go_right",
    ]


def test_a_deleted_gesture_comes_back_as_it_was_even_if_its_name_has_been_taken(library):
    for take in (SWIPE, recording(performance("swipe-left", "left")), ZED):
        library.add_take("go", take)
    library.delete("go", 3)
    library.delete("go")
    assert library.names == ()
    library.add_take("go", ZED)
    assert library.restore("go") == "go-2"
    entry = library.catalogue().gestures["go-2"]
    assert (entry.takes, entry.deleted_takes) == ((1, 2), (3,))
    with pytest.raises(LibraryError, match="no deleted take 1; it has 3"):
        library.restore("go-2", 1)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["add", "rename", "delete", "restore"]),
            *[st.sampled_from("ab")] * 2,
            st.sampled_from([None, 1, 2]),
        ),
        max_size=25,
    )
)
def test_no_run_of_changes_puts_a_take_out_of_reach(changes):
    with tempfile.TemporaryDirectory() as path:
        folder, added = LibraryFolder(GestureLibrary(path).path, create=False), []
        for change, name, other, take in changes:
            try:
                if change == "add":
                    folder.add([NewTake(name, "path", content := gzip.compress(bytes(4) + bytes([len(added)])))])
                    added.append(content)
                else:
                    getattr(folder, change)(name, other if change == "rename" else take)
            except LibraryError:
                continue
        while deleted := folder.shelves(deleted=True):
            name = folder.restore(next(iter(deleted)), None)
            for take in folder.shelf(name).takes(deleted=True):
                folder.restore(name, take)
            if not folder.shelf(name).takes():
                break
        shelves = folder.shelves().values()
        files = [file for shelf in shelves for file in (*shelf.takes().values(), *shelf.takes(deleted=True).values())]
        assert sorted(file.read_bytes() for file in files) == sorted(added)


def test_an_export_merges_into_another_library_once(library, tmp_path):
    library.add_take("círculo", ZED)
    library.add_take("gone", recording(performance("triangle")))
    library.add_take("swipe", SWIPE)
    library.add_background(recording(performance("wave")))
    library.delete("gone")
    assert library.export(tmp_path / "all.zip") == 3
    other = GestureLibrary(tmp_path / "other")
    other.add_take("swipe", recording(performance("swipe-left", "left")))
    assert (other.merge(tmp_path / "all.zip"), other.merge(tmp_path / "all.zip")) == (3, 0)
    assert {name: len(other.takes(name)) for name in other.names} == {"círculo": 1, "swipe": 2}
    assert list(other.takes("círculo")[0]) == list(ZED) and other.catalogue().background.takes == (1,)


def test_a_locked_library_refuses_every_change_even_from_who_opened_it_before(library, tmp_path):
    library.add_take("a", ZED)
    library.export(tmp_path / "a.zip")
    GestureLibrary(library.path).locked = True
    for change, *arguments in (
        ("add_take", "b", SWIPE), ("add_background", SWIPE), ("rename", "a", "b"), ("mirror", "a"),
        ("delete", "a"), ("restore", "a", 1), ("merge", tmp_path / "a.zip"),
    ):  # fmt: skip
        with pytest.raises(LibraryError, match="is locked"):
            getattr(library, change)(*arguments)
    library.locked = False
    library.delete("a")
    assert library.names == ()


def test_changing_a_built_in_library_makes_a_copy_that_takes_its_name(home):
    shipped = GestureLibrary.starter()
    names, library = shipped.names, GestureLibrary.open("starter")
    library.add_take("zed", ZED)
    assert library.path.is_relative_to(home) and shipped.names == names
    assert GestureLibrary.open("starter").names == (*names, "zed")
    shipped.delete("wave")
    assert shipped.path == library.path and set(library.names) == {*names, "zed"} - {"wave"}
    assert GestureLibrary.starter().names == names


def test_training_after_a_change_equals_training_afresh(library):
    library.add_take("zed", ZED)
    library.add_background(recording(performance("swipe-left", style=Style(size=0.7))))
    library.train()
    library.add_take("swipe", SWIPE)
    assert library.needs_training
    shares = []
    again, afresh = library.train(shares.append), GestureLibrary(library.path).train()
    assert not library.needs_training and shares == sorted(shares) and shares[-1] == 1
    assert all(np.array_equal(a, b) for a, b in zip(again.templates, afresh.templates, strict=True))


def test_playback_and_examples_hold_the_gesture_without_the_raising_of_the_arm(library):
    library.add_take("swipe", recording(performance("swipe-left", heading=90)))
    hand = np.array([joints["right_hand"] for joints in library.playback("swipe", 1).joints])
    (example,) = library.examples()
    for path in (hand, example.sample):
        assert path[0, 0] - path[-1, 0] > 0.5 and path[:, 2].min() > -0.1
