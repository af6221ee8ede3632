"""Nothing that was taught is ever lost."""

import ctypes
import errno
import gzip
import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import traceback
import zipfile
from itertools import count
from pathlib import Path

import pytest

from cave_gestures import Frame, GestureLibrary, Recording
from cave_gestures.errors import LibraryError
from cave_gestures.frames import Crop, Person
from cave_gestures.library import archive
from cave_gestures.library.takes import encoded
from cave_gestures.recording import Header
from tests.conftest import WINDOWS, kill
from tests.synthetic import gestures, performance, recording

TRIANGLE, WAVE = recording(performance("triangle")), recording(performance("wave"))
HEAVY = Person(1, {"head": (0, 0, 1)}, crops={"right_hand": Crop(256, bytes(2**17))})
FRESH = [recording(performance("triangle", place=(n / 10, 0))) for n in range(1, 17)]

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def taught(library):
    for name, take in (("tri", TRIANGLE), ("tri", recording(performance("triangle", "left"))), ("wave", WAVE)):
        library.add_take(name, take)
    return library


def in_child(work, *arguments):
    (child := multiprocessing.get_context("spawn" if WINDOWS else "fork").Process(target=work, args=arguments)).start()
    return child


def exit_code(child):
    child.join()
    return child.exitcode


def contents(path):
    library = GestureLibrary(path)
    return {name: [file.read_bytes() for file in library.files(name)] for name in library.names}


def every_byte(path):
    return {file: file.read_bytes() for file in path.rglob("[!.]*") if file.is_file()}


def die_at_line(number):
    """Counts the lines of the modules that touch the disk, once a change has begun."""
    lines, changing = count(), False

    def trace(frame, event, _):
        nonlocal changing
        changing = changing or frame.f_code.co_name == "changing"
        if not frame.f_code.co_filename.replace("\\", "/").endswith(
            ("library/folder.py", "library/layout.py", "atomic.py")
        ):
            return None
        reads = frame.f_code.co_name.startswith(
            (
                "<",
                "read_",
                "_descri",
                "_finder",
                "shelves",
                "takes",
                "next_",
                "settings",
                "check_",
                "_check",
                "gestures",
            )
        )
        if changing and event == "line" and not reads and next(lines) == number:
            kill(os.getpid())
        return trace

    sys.settrace(trace)


CHANGES = {
    "a new gesture": lambda library: library.add_take("other", FRESH[0]),
    "another take": lambda library: library.add_take("tri", FRESH[0]),
    "renaming": lambda library: library.rename("tri", "roof"),
    "deleting a take": lambda library: library.delete("tri", 1),
    "deleting a gesture": lambda library: library.delete("tri"),
}


def change_and_die(path, name, line):
    library = GestureLibrary(path)
    die_at_line(line)
    try:
        CHANGES[name](library)
    except BaseException:
        traceback.print_exc()
        os._exit(2)


@pytest.mark.parametrize("name", CHANGES)
def test_a_kill_at_any_line_leaves_the_old_library_or_the_new(taught, tmp_path, name):
    before, outcomes, change = contents(taught.path), [], CHANGES[name]
    for line in count(step=29 if WINDOWS else 1):  # there a child takes seconds to start
        copy = shutil.copytree(taught.path, tmp_path / str(line))
        library = GestureLibrary(copy)
        code = exit_code(in_child(change_and_die, copy, name, line))
        outcomes.append(contents(copy))
        assert set(every_byte(copy).values()) >= {take for takes in before.values() for take in takes}
        if outcomes[-1] == before:
            change(library)  # the dead process holds no lock
            assert contents(copy) != before and not library.catalogue().problems
        if code == 0:
            break
        assert code == (1 if WINDOWS else -signal.SIGKILL)
    assert line > 8 and outcomes[0] == before != outcomes[-1]
    assert all(outcome in (before, outcomes[-1]) for outcome in outcomes)


@pytest.mark.skipif(WINDOWS, reason="Windows cannot limit the size of files")
@pytest.mark.parametrize("room_left", [0, 20, 500])
def test_a_disk_that_fills_in_mid_write_changes_nothing(taught, room_left):
    def fill():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (room_left, room_left))
        for name in ("tri", "new"):
            with pytest.raises(LibraryError, match=os.strerror(errno.EFBIG)):
                taught.add_take(name, FRESH[0])

    before = contents(taught.path)
    assert exit_code(in_child(fill)) == 0
    assert contents(taught.path) == before and not list(taught.path.rglob("*.draft"))
    taught.add_take("new", FRESH[0])
    assert taught.train().names == ("new", "tri", "wave")


def test_a_disk_that_is_found_full_on_flushing_changes_nothing(taught, monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = every_byte(taught.path)
    monkeypatch.setattr("os.fsync", disk_full)
    for change in (CHANGES["another take"], CHANGES["renaming"], CHANGES["deleting a gesture"]):
        with pytest.raises(LibraryError, match="No space left"):
            change(taught)
    assert every_byte(taught.path) == before


@pytest.mark.skipif(WINDOWS, reason="chmod cannot make a folder read-only there")
def test_a_read_only_folder_trains_and_refuses_changes(taught):
    def visit():
        if os.geteuid() == 0:  # root may write anywhere until it gives up its capabilities
            assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
        library = GestureLibrary(path)
        assert library.train().names == ("tri", "wave")
        for change in CHANGES.values():
            with pytest.raises(LibraryError, match="Permission denied"):
                change(library)

    taught.train()  # compiles now, while the cache can be written
    with tempfile.TemporaryDirectory() as scratch:
        path = shutil.copytree(taught.path, Path(scratch) / "library")
        for each in (*path.rglob("*"), path, Path(scratch)):
            each.chmod(0o555)
        assert exit_code(in_child(visit)) == 0
        assert contents(path) == contents(taught.path)


def teach(path, number):
    library = GestureLibrary(path)
    for name, take in (*zip(("tri", "tri", "tri", "wave"), FRESH[number::4], strict=True), ("wave", WAVE)):
        library.add_take(name, take)


def test_processes_that_write_at_once_lose_nothing(tmp_path, taught):
    assert [exit_code(child) for child in [in_child(teach, tmp_path / "shared", n) for n in range(4)]] == [0] * 4
    assert {name: len(takes) for name, takes in contents(tmp_path / "shared").items()} == {"tri": 12, "wave": 5}


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(file.read_bytes()[:-200]),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[:300] + bytes(50) + file.read_bytes()[350:]),
        lambda file: Recording(lambda: TRIANGLE, Header(version=99)).save(file),
    ],
)
def test_a_damaged_take_is_named_and_the_rest_load(taught, caplog, damage):
    damage(damaged := taught.files("tri")[0])
    assert gestures(taught.train(), performance("triangle")) == [("tri", "right")]
    assert str(damaged) in caplog.text and taught.catalogue().gestures["tri"].damaged_takes == (1,)


def test_a_damaged_description_or_a_stray_file_is_named_and_the_rest_load(taught, caplog):
    (taught.files("tri")[0].parent / "gesture.json").write_text("{")
    shutil.copy(taught.files("wave")[0], taught.files("wave")[0].with_name("best.cgr"))
    assert taught.train().names == ("wave",)
    assert "gesture.json" in caplog.text and "best.cgr" in caplog.text
    taught.add_take("tri", TRIANGLE)
    assert len(list(taught.path.rglob("0*.cgr"))) == 4


def test_a_newer_library_is_refused_untouched(taught):
    (taught.path / "library.json").write_text('{"version": 99, "locked": "in another way"}')
    before = every_byte(taught.path)
    for use in (GestureLibrary, lambda _: taught.add_take("tri", TRIANGLE), lambda _: taught.delete("tri")):
        with pytest.raises(LibraryError, match="version 99"):
            use(taught.path)
    assert every_byte(taught.path) == before


def zipped(path, takes, files, version=1):
    listed = [{"name": name, "type": "path", "file": file} for name, file in takes]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("contents.json", json.dumps({"version": version, "recognisers": {}, "takes": listed}))
        for name, data in files.items():
            packed.writestr(name, data)
    return path


def test_a_merged_file_cannot_write_outside_the_library(taught, tmp_path):
    names = ["../../escaped.cgr", (tmp_path / "absolute.cgr").as_posix()]
    files = {name: encoded(Header(), take) for name, take in zip([*names, "../x"], FRESH, strict=False)}
    file = zipped(tmp_path / "in.zip", [(name[-20:], name) for name in names], files)
    assert taught.merge(file) == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.zip", "library"]
    assert "../../escaped.cgr" in taught.train().names


def test_a_bad_file_is_refused_before_anything_is_merged(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_TAKE", 2**20)
    monkeypatch.setattr(archive, "LARGEST_LIBRARY", 2**21)
    good, before = taught.files("tri")[0].read_bytes(), every_byte(taught.path)
    Recording(lambda: [*TRIANGLE, Frame(1e6, people=())]).save(tmp_path / "long.cgr")
    bad = {
        "it is past the limit": bytes(2**21),
        "bad: it unpacks past": encoded(Header(), (Frame(n / 30, people=(HEAVY,)) for n in range(30))),
        "cannot merge": good[:-100],
        "bad is not a recording": gzip.compress(b"text"),
        "limit of 60 seconds": (tmp_path / "long.cgr").read_bytes(),
    }
    for why, data in bad.items():
        with pytest.raises(LibraryError, match=why):
            taught.merge(zipped(tmp_path / "in.zip", [("a", "good"), ("b", "bad")], {"good": good, "bad": data}))
    for why, takes, version in (
        ("past the limit", [("a", "good")] * 500, 1),
        ("not a whole exported library", [("a", "absent")], 1),
        ("printable", [("a\n\0b", "good")], 1),
        ("version 3", [], 3),
    ):
        with pytest.raises(LibraryError, match=why):
            taught.merge(zipped(tmp_path / "in.zip", takes, {"good": good}, version))
    with pytest.raises(LibraryError, match="not a whole exported library"):
        taught.merge(tmp_path / "long.cgr")
    assert every_byte(taught.path) == before


def test_a_take_that_was_away_for_a_moment_is_read_again(library, monkeypatch):
    library.add_take("circle", recording(performance("circle-cw")))

    def moved_away(*_):
        raise FileNotFoundError(2, "No such file or directory")

    with monkeypatch.context() as patch:
        patch.setattr("cave_gestures.recording.storage.records_of", moved_away)
        assert not library.teaches
    assert len(library.takes("circle")) == 1


@pytest.mark.parametrize("name", ["renaming", "deleting a take"])
def test_a_change_waits_for_a_reader_to_close_the_file(taught, name):
    """Only Windows makes it wait."""
    before, take = contents(taught.path), taught.files("tri")[0]
    with (take.with_name("gesture.json") if name == "renaming" else take).open("rb") as reader:
        threading.Timer(0.5, reader.close).start()
        CHANGES[name](taught)
    assert contents(taught.path) != before
