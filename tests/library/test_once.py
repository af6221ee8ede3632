"""No way of managing a library makes it worse by accident."""

import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from cave_gestures import GestureLibrary, Recording
from cave_gestures.errors import LibraryError
from cave_gestures.frames import Crop
from cave_gestures.library import archive, fingerprints
from cave_gestures.sources.simulator.gestures import Style
from tests.synthetic import gestures, performance, recording

LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"


def take(name, size=1.0, tempo=1.0):
    return recording(performance(name, style=Style(size=size, tempo=tempo)))


def counts(library):
    return {name: len(library.files(name)) for name in library.names}


@pytest.fixture
def taught(library):
    for size in (0.95, 1.1):
        library.add_take("circle", take("circle-cw", size))
        library.add_take("next", take("swipe-left", size))
    return library


def test_a_renamed_gesture_is_known_by_its_takes_when_a_backup_is_merged(taught, tmp_path):
    taught.add_take("circle", take("circle-cw", 1.2))
    taught.export(tmp_path / "backup.zip")
    taught.rename("circle", "round")
    assert taught.merge(tmp_path / "backup.zip") == 0
    taught.delete("round", 3)
    assert taught.merge(tmp_path / "backup.zip") == 1 and counts(taught) == {"next": 2, "round": 3}
    assert gestures(taught.train(), performance("circle-cw")) == [("round", "right")]


def test_a_take_is_stored_once_and_cannot_show_two_gestures(library):
    for _ in range(3):
        library.add_take("circle", take("circle-cw"))
    assert counts(library) == {"circle": 1} and not library.review("circle").enough
    with pytest.raises(LibraryError, match="already take 1 of 'circle'"):
        library.add_take("round", take("circle-cw"))


def test_copies_that_are_in_a_library_already_are_named_and_count_once(taught, caplog):
    first = taught.files("circle")[0]
    shutil.copy(first, first.with_name("0007.cgr"))
    shutil.copytree(first.parent, first.parent.with_name("zz-copy"), copy_function=shutil.copy)
    assert gestures(taught.train(), performance("circle-cw")) == [("circle", "right")]
    assert caplog.text.count("is the same take as") == 4 and len(taught.review("circle").takes) == 2


def test_a_mirror_joins_its_opposite_and_mirroring_again_adds_nothing(taught):
    assert [taught.mirror("next") for _ in range(2)] == ["next-mirrored"] * 2
    assert taught.mirror("next-mirrored") == "next"
    taught.rename("next-mirrored", "previous")
    taught.add_take("next", take("swipe-left", 1.2))
    assert taught.mirror("next") == taught.mirror("next", take=3) == "previous"
    assert counts(taught) == {"circle": 2, "next": 3, "previous": 3}
    assert gestures(taught.train(), performance("swipe-right")) == [("previous", "right")] and not taught.warnings
    with pytest.raises(LibraryError, match="already take 1 of 'previous'"):
        taught.mirror("next", "back")


def test_a_mirror_joins_its_own_gesture_if_it_is_the_same_and_no_other_that_is_merely_like_it(taught):
    taught.add_take("wave", take("wave"))
    taught.add_take("roof", take("triangle"))
    assert (taught.mirror("wave"), taught.mirror("circle")) == ("wave", "circle-mirrored")
    assert taught.train() and not taught.warnings


def test_mirroring_in_the_starter_silences_nothing():
    library = GestureLibrary.open("starter")
    before = library.names
    assert [library.mirror(name) for name in ("swipe-left", "circle-cw", "push", "clap")] == [
        "swipe-right",
        "circle-ccw",
        "push",
        "clap",
    ]
    model = library.train()
    assert model.names == before and not library.warnings
    for name in ("swipe-left", "swipe-right", "circle-ccw", "push", "clap"):
        assert [found for found, _ in gestures(model, performance(name))] == [name]


def test_gestures_that_cannot_be_told_apart_are_reported_when_that_arises(taught, cli, tmp_path):
    taught.train()
    assert not taught.warnings
    other = GestureLibrary(tmp_path / "other")
    for size in (1.0, 1.15):
        other.add_take("round", take("circle-cw", size, 1.1))
    other.export(tmp_path / "other.zip")
    assert "'round' and 'circle' cannot be told apart" in cli("library", "merge", taught.path, "other.zip").stderr
    take("swipe-left", 1.02).save(tmp_path / "a.cgr")
    assert "'left' and 'next' cannot be told apart" in cli("train", taught.path, "left", "a.cgr").stderr


def test_a_train_that_fails_on_its_second_file_keeps_nothing(taught, cli, tmp_path):
    take("triangle").save(tmp_path / "good.cgr")
    times, joints = performance("triangle")
    Recording.from_joints(times[:5], {name: path[:5] for name, path in joints.items()}).save(tmp_path / "still.cgr")
    assert "still.cgr" in cli("train", taught.path, "roof", "good.cgr", "still.cgr", expect=1).stderr
    assert taught.names == ("circle", "next")
    said = cli("train", taught.path, "roof", "good.cgr", "good.cgr").stdout
    assert "skipped good.cgr" in said and "roof: 1 take\n" in said


def test_a_disk_that_fills_on_the_second_take_keeps_neither(taught, monkeypatch):
    def fails_the_second_time(_):
        if next(calls):
            raise OSError(28, "No space left on device")

    new, calls = [taught.prepare("next", take("swipe-left", size))[0] for size in (1.2, 1.3)], iter((False, True))
    monkeypatch.setattr("os.fsync", fails_the_second_time)
    with pytest.raises(LibraryError, match="No space"):
        taught.store(new)
    assert counts(taught)["next"] == 2


def test_restore_brings_back_the_gesture_that_was_just_deleted(library):
    for sizes in ((1.0,), (1.05, 1.1), (1.15, 1.2, 1.25)):
        for size in sizes:
            library.add_take("zed", take("zed", size))
        library.delete("zed")
    assert library.restore("zed") == "zed" and counts(library) == {"zed": 3}
    assert sorted(len(entry.takes) for entry in library.catalogue().deleted.values()) == [1, 2]


def test_restoring_never_stores_a_take_twice(taught):
    taught.delete("circle")
    taught.delete("next", 1)
    taught.add_take("next", take("swipe-left", 0.95))
    taught.add_take("round", take("circle-cw", 0.95))
    with pytest.raises(LibraryError, match="back already, as take 3 of next"):
        taught.restore("next", 1)
    taught.restore("circle")
    assert counts(taught) == {"circle": 1, "next": 2, "round": 1} and not taught.catalogue().problems


def test_a_long_background_with_hands_is_exported_and_merged_or_not_written(taught, tmp_path, monkeypatch):
    crop, frame = Crop.of(np.full((256, 256), 900)), next(iter(take("wave")))
    people = (replace(frame.people[0], crops={"left_hand": crop, "right_hand": crop}),)
    taught.add_background(Recording(lambda: (replace(frame, time=n / 30, people=people) for n in range(600))))
    taught.export(tmp_path / "all.zip")  # the background unpacks to 157 MB
    assert GestureLibrary(tmp_path / "new").merge(tmp_path / "all.zip") == 5
    monkeypatch.setattr(archive, "LARGEST_TAKE", 2**20)
    with pytest.raises(LibraryError, match="past the limit"):
        GestureLibrary(tmp_path / "newer").merge(tmp_path / "all.zip")
    with pytest.raises(LibraryError, match="too large to be merged again"):
        taught.export(tmp_path / "more.zip")
    assert not (tmp_path / "more.zip").exists()


@pytest.mark.parametrize(("content", "why"), [("", "is empty"), (LFS, "git lfs pull")])
def test_a_take_that_is_no_recording_stops_no_command(taught, cli, content, why):
    taught.files("circle")[0].write_text(content)
    done = cli("train", taught.path)
    assert why in done.stderr and "circle: 1 take\n" in done.stdout
    assert "gesture-circle" in cli("library", "replay", taught.path, "circle").stdout
    assert len(taught.takes("circle")) == 1


def test_no_take_is_hidden_without_a_word(taught, caplog):
    (taught.files("next")[0].parent / "gesture.json").unlink()
    take("circle-cw", 1.3).save(taught.files("circle")[0].with_name("2.cgr"))
    assert [file.name for file in taught.files("circle")] == ["0001.cgr", "0002.cgr"]
    assert "2.cgr: 0002.cgr has its number; rename it to 0003.cgr" in caplog.text
    assert 'its takes need a gesture.json, such as {"name": "next", "type": "path"}' in caplog.text


def test_each_stored_take_is_read_once_however_many_are_added(library, monkeypatch):
    read, fingerprint = [], fingerprints.fingerprint
    monkeypatch.setattr(fingerprints, "fingerprint", lambda file: read.append(file) or fingerprint(file))
    for n in range(12):
        library.add_take(f"gesture {n % 4}", take("wave", 1 + n / 50))
    assert len(read) == len(set(read)) == 11
