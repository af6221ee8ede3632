"""Poses, corrections, sensitivity, trimming and the prompted test, in the studio."""

import pytest

from cave_gestures import Recording
from cave_gestures.library.location import exchange_folder
from cave_gestures.worker import messages as m
from tests.synthetic import performance, recording
from tests.visitor import Visitor


@pytest.fixture
def visitor(base, start, until, library):
    library.add_take("tri", recording(performance("triangle")))
    cave, heard = start(library=library.path)
    (visitor := Visitor(base, cave, until)).rest()
    visitor.heard = heard
    return visitor


def test_a_false_event_is_corrected_with_one_press_and_a_gesture_is_tuned_and_trimmed(visitor, library, until):
    def entry():
        return library.catalogue().gestures["tri"]

    visitor.perform("triangle")
    until(lambda: "tri" in visitor.heard)
    visitor.rest()
    visitor.studio.open()
    visitor.click("Not tri")
    visitor.read("no longer be sent as tri")
    assert entry().mistakes == (1,)
    visitor.click("Undo", "I meant…", "tri")
    visitor.read("now take 2 of tri")
    assert entry().mistakes == ()

    visitor.click("Try")
    visitor.perform("triangle")
    until(lambda: "Not tri" in visitor.studio.buttons)
    visitor.click("Back", "Library", "tri", "Edit", "Sensitivity", "Stricter")
    visitor.read("-0.2")
    visitor.click("Either hand")
    visitor.read("Right hand")
    assert (entry().tuning.sensitivity, entry().tuning.hand) == (-0.2, "right")
    start = library.playback("tri", 2).span[0]
    visitor.click("Back", "Edit", "Trim take 2", "Start later")
    until(lambda: "Find them for me" in visitor.studio.buttons)
    assert library.playback("tri", 2).span[0] == pytest.approx(start + 0.1)


def test_a_named_performer_teaches_a_pose_and_the_scene_hears_it(base, visitor, library, until):
    visitor.studio.open()
    visitor.click("Performer", "Somebody new", "Teach a gesture", "next", "Pose")
    visitor.click("Record")
    visitor.hold((-0.6, 0.05, 0), (0.6, 0.05, 0))
    until(lambda: "next" in visitor.cave.gestures.names)
    visitor.rest()
    visitor.studio.close()
    visitor.wait(0.2)
    for event in ("hold-next", "release-next"):
        base.accept(event, lambda event: visitor.heard.append(event.kind))
    visitor.hold((-0.58, 0.08, 0.04), (0.58, 0.08, 0.04))
    until(lambda: "hold" in visitor.heard)
    visitor.rest()
    until(lambda: "release" in visitor.heard)
    assert library.catalogue().performers == ("person 1",)


def test_a_newcomer_is_prompted_and_the_recording_measures_the_library(visitor, library, cli, monkeypatch):
    monkeypatch.setattr(m, "RecordTest", lambda performer, make=m.RecordTest: make(performer, rounds=1))
    visitor.studio.open()
    visitor.click("Test")
    visitor.read("Go\n")
    visitor.perform("triangle")
    visitor.read("The test is saved")
    [file] = exchange_folder().glob("*.cgr")
    assert [mark.name for mark in Recording.load(file).header.marks] == ["tri"]
    assert "100% (21 to 100)" in cli("evaluate", library.path, "--stream", file).stdout
