"""The studio in a real ShowBase, with a real worker that sees the simulated person in depth images."""

import os
import shutil
import signal
import subprocess
import sys
import time

import msgspec
import pytest

from cave_gestures.engine.snapshot import Snapshot
from cave_gestures.sources.simulator.gestures import Style
from tests.conftest import PATIENCE
from tests.synthetic import performance, recording
from tests.visitor import Visitor


@pytest.fixture
def visit(base, start, until):
    def begin(**settings):
        cave, heard = start(**settings)
        visitor = Visitor(base, cave, until)
        visitor.rest()
        return visitor, heard

    return begin


@pytest.fixture
def taught(library):
    takes = ("círculo", "circle-cw"), ("círculo", "circle-cw"), ("../x", "swipe-left"), ("CON", "triangle")
    for n, (name, shown) in enumerate(takes):
        library.add_take(name, recording(performance(shown, place=(n / 10, 0))))
    return library


def test_a_gesture_is_taught_by_arm_alone_and_still_works_after_a_restart(base, visit, until):
    visitor, heard = visit(room="three-wall", library="starter")
    handled = []
    base.accept("gesture-next", handled.append)
    visitor.studio.pose_opens = True
    visitor.pose()
    for button in ("Teach a gesture", "next"):
        visitor.point_at(button)
    for _ in range(3):
        visitor.point_at("Record")
        visitor.record("zed")
    visitor.read("3 of 3 left-out takes recognised")
    visitor.read("enough takes")
    visitor.point_at("Close")
    assert "next" in visitor.cave.gestures.names and set(heard) == {"operator-entered", "library-changed"}
    visitor.rest()
    visitor.perform("zed")
    until(lambda: handled)

    visitor.cave.destroy()
    visitor, _ = visit(room="desktop", library="starter")
    visitor.perform("zed", "left")
    until(lambda: len(handled) == 2)
    assert [event.hand for event in handled] == ["right", "left"]


def test_trying_and_practising_give_scores_and_reasons_and_the_scene_hears_nothing(visit, taught, until):
    taught.delete("../x")
    taught.add_take("flick", recording(performance("zed", style=Style(tempo=4.3), rate=90)))
    visitor, heard = visit(library=taught.path)
    cave = visitor.cave
    cave.gestures.active, cave.gestures.push_to_gesture = ["con"], True
    visitor.press("f2")
    visitor.click("Try")
    visitor.perform("circle-cw")
    visitor.read("✓ círculo")
    assert cave.gestures.scores["círculo"] > 0.5
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(cave.snapshot), type=Snapshot) == cave.snapshot
    visitor.rest()
    visitor.wait(1.5)
    visitor.perform("zed")
    visitor.read("Nearly flick: too slow")
    visitor.rest()
    visitor.click("Back", "Practise", "con")
    visitor.perform("triangle")
    visitor.read("1 of 1 recognised")
    visitor.rest()
    visitor.wait(1.5)
    visitor.perform("circle-cw")
    visitor.read("More like círculo")
    visitor.press("space", "f2")
    assert heard == ["operator-entered"] and not cave.studio.is_open and "Practise" not in visitor.text
    assert cave.gestures.active == {"con"} and cave.gestures.push_to_gesture


def test_gestures_and_takes_are_renamed_mirrored_deleted_restored_and_shared(base, visit, taught, until, home):
    visitor, _ = visit(library=taught.path)
    gestures = visitor.cave.gestures
    base.accept("gesture-círculo", print)
    visitor.studio.open()
    visitor.click("Library", "círculo", "Edit", "Rename", "Type a name", "r", "áé", "ü")
    visitor.type("ND1")
    visitor.press("backspace", "enter")
    visitor.read("This scene listens for “círculo”")
    visitor.click("Rename anyway")
    until(lambda: visitor.studio.page == "ründ" and "ründ" in gestures.names)

    visitor.click("Edit", "Delete take 2")
    until(lambda: len(taught.takes("ründ")) == 1)
    visitor.click("Undo")
    until(lambda: len(taught.takes("ründ")) == 2)
    visitor.click("Edit", "Mirror", "ründ-mirrored", "Edit", "Delete")
    until(lambda: gestures.names == ("../x", "con", "ründ-mirrored"))
    visitor.click("Deleted", "ründ")
    until(lambda: "ründ" in gestures.names)

    visitor.press("escape")
    visitor.click("Share", "Export this library")
    visitor.read("Exported as")
    (file,) = (home / "documents" / "cave-gestures").iterdir()
    taught.delete("con")
    visitor.click(f"Merge {file.name}")
    visitor.read(f"from {file.name}: 1")
    assert "con" in taught.names


def test_the_scene_asks_for_what_it_lacks_and_a_take_outlives_a_disk_that_refuses_it(visit, taught, until):
    visitor, _ = visit(library=taught.path)
    studio = visitor.studio
    studio.require(["círculo"])
    assert not studio.is_open
    studio.require({"Open-Door": "Opens the gate"})
    visitor.read("Opens the gate")
    assert studio.missing == ("open-door",)
    (taught.path / ".lock").unlink(missing_ok=True)
    (taught.path / ".lock").mkdir()  # which stops even root from writing
    visitor.click("open-door", "Record")
    visitor.record("clap")
    visitor.read("Cannot save")
    (taught.path / ".lock").rmdir()
    visitor.click("Save again")
    visitor.read("both hands")
    assert len(taught.takes("open-door")) == 1 and studio.missing == ()
    visitor.click("Undo")
    until(lambda: studio.missing)

    visitor.click("Record")
    visitor.read("Get ready")
    os.kill(visitor.cave.gestures.worker_pid, signal.SIGKILL)
    visitor.read("crashed")
    visitor.click("OK", "Back", "Back", "Background", "Record")
    visitor.read("Talk, point")
    visitor.click("Back", "Back", "Library", "Deleted", "open-door, take 1")
    until(lambda: not studio.missing)
    assert taught.catalogue().background.takes == ()


def test_a_posture_and_a_sign_are_taught_with_a_recogniser_chosen_and_a_grab_presses_buttons(
    base, visit, library, until
):
    visitor, heard = visit(library=library.path)
    for name in ("hold-next", "release-next"):
        base.accept(name, lambda event: heard.append(event.kind))
    visitor.studio.open()
    visitor.click("Teach a gesture", "next", "Posture", "Record")
    visitor.hold(shape="victory")
    visitor.read("Take 1: right hand")
    visitor.hold(shape="fist")
    visitor.click("Back", "Teach a gesture", "open", "Sign", "Record")
    visitor.read("Make the gesture")
    visitor.hold(shape="shaka")
    visitor.read("Take 1: right hand")
    visitor.rest()
    visitor.click("Back", "Library", "Recognisers", "PathClassifier")
    until(lambda: library.catalogue().recognisers["path"] == "PathClassifier")
    assert {name: entry.type for name, entry in library.catalogue().gestures.items()} == {
        "next": "posture",
        "open": "sign",
    }

    visitor.press("tab", "shift-tab")  # to Close
    visitor.hold(right=(0.55, 0.2, 0.1), shape="open")  # pointing at no button
    visitor.wait(1.5)
    visitor.hold(right=(0.55, 0.2, 0.1), shape="fist")
    until(lambda: not visitor.studio.is_open)
    visitor.wait(0.2)  # the keyboard takes the simulated person back
    heard.clear()
    for shape, expected in (("victory", "hold"), ("fist", "release"), ("shaka", "open")):
        visitor.hold(shape=shape)
        until(lambda expected=expected: expected in heard)
        visitor.wait(0.5)
    assert heard == ["hold", "release", "open"]


def test_a_locked_library_offers_visitors_no_change_and_names_its_damage(visit, taught, until):
    damaged = taught.files("círculo")[1]
    damaged.write_bytes(b"")
    taught.locked = True
    visitor, _ = visit(library=taught.path)
    visitor.studio.open()
    visitor.read("locked")
    assert set(visitor.studio.buttons) == {"Try", "Practise", "Library", "Close"}
    visitor.click("Library", "1 problem")
    visitor.read("0002.cgr")
    visitor.click("OK", "círculo")
    visitor.read("Take 2 is damaged")
    assert set(visitor.studio.buttons) == {"1", "2 ✗", "Try", "Practise", "Back", "Close"}
    refused = visitor.cave.gestures.record("x")
    until(refused.done)
    assert "is locked" in str(refused.exception())


def test_an_abandoned_studio_gives_the_scene_its_gestures_back(start, until, tmp_path):
    recording(performance("clap")).save(tmp_path / "clap.cgr")
    cave, heard = start(source=tmp_path / "clap.cgr")
    cave.studio.idle_seconds = 0.5
    cave.studio.open()
    until(lambda: not cave.studio.is_open)
    cave.inject("wave")
    until(lambda: "wave" in heard)
    assert "operator-entered" in heard and "clap" not in heard


SCENE = """
import sys, cave_gestures
from direct.showbase.ShowBase import ShowBase
base = ShowBase()
cave = cave_gestures.init(room="desktop", view=sys.argv[1])
base.accept("escape", print, ["the scene heard escape"])
pages = [None]
def watch(task):
    if cave.gestures.started and (page := cave.studio.page if cave.studio.buttons else "shut") != pages[-1]:
        if page != "Gesture studio" or "Try" in cave.studio.buttons:
            pages.append(page)
            print(page, [name for name in ("numba", "matplotlib", "cv2") if name in sys.modules])
    return task.cont
base.taskMgr.add(watch)
base.run()
"""


@pytest.mark.parametrize("view", ["walls", "unfolded"])
def test_a_real_mouse_and_keyboard_work_it_and_the_scene_gets_its_keys_back(virtual_screen, tmp_path, view):
    (tmp_path / "scene.py").write_text(SCENE)
    environment = os.environ | {"DISPLAY": virtual_screen, "LC_ALL": "C.UTF-8"}

    def after(*action, expect):
        if action:
            subprocess.run([shutil.which("xdotool"), *action], env=environment, check=True, timeout=PATIENCE)
        while not (line := scene.stdout.readline()).startswith(expect):
            assert line and line.startswith("Name: ")
        assert "numba" not in line and "matplotlib" not in line and "cv2" not in line
        time.sleep(0.3)

    command = [sys.executable, "-u", tmp_path / "scene.py", view]
    with subprocess.Popen(
        ["timeout", str(PATIENCE), *command], env=environment, stdout=subprocess.PIPE, text=True
    ) as scene:
        try:
            while "shut" not in (line := scene.stdout.readline()):
                assert line
            window = ("search", "--name", "Panda", "windowfocus", "mousemove", "--window", "%1")
            after(*window, "640", "20", "key", "F2", expect="Gesture studio")
            after(*window, "270", "260", "sleep", "0.3", "click", "1", expect="Name the gesture")
            after("key", "Down", "Down", "Down", "Down", "Return", expect="Name: |")
            after("type", "--delay", "60", "Wa 1", expect="Name: wa 1|")
            after("key", "Escape", expect="Name the gesture")
            after("key", "F2", expect="shut")
            after("key", "Escape", expect="the scene heard escape")
        finally:
            scene.terminate()
