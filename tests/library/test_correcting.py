"""Corrections, sensitivity, trimming, and the format that keeps them."""

import json

import numpy as np
import pytest

from cave_gestures import GestureLibrary, Pipeline
from cave_gestures.errors import LibraryError
from cave_gestures.library.correcting import RecentMovement
from cave_gestures.sources.simulator.gestures import Style
from cave_gestures.worker.corrector import Corrector
from cave_gestures.worker.messages import Rename
from tests.synthetic import events, gestures, one_after_another, performance, recording
from tests.visitor import Visitor

SMALL = performance("circle-cw", style=Style(size=0.6, tempo=0.8, stretch=1.3))


@pytest.fixture
def taught(library):
    for n, name in enumerate(("circle-cw", "circle-cw", "swipe-left")):
        library.add_take(name, recording(performance(name, style=Style(size=1 + n / 20))), performer=f"P{n}")
    return library


def after(library, movement):
    pipeline, recent = Pipeline(library.train()), RecentMovement()
    for frame in recording(movement):
        sent = pipeline.push(frame)
        recent.see(frame.time, pipeline.operator)
        recent.hear(sent, pipeline.near_miss, pipeline.model)
    return Corrector(recent)


def names(library, movement):
    return [name for name, _ in gestures(library.train(), movement)]


def version(library):
    return json.loads((library.path / "library.json").read_text())["version"]


def test_not_meant_silences_that_movement_alone_and_can_be_undone(taught):
    corrector = after(taught, one_after_another(performance("swipe-left"), SMALL))
    assert names(taught, SMALL) == ["circle-cw"]
    assert "circle-cw" in corrector.not_meant(taught, None)
    taught.tune("circle-cw", 1)
    assert names(taught, SMALL) == [] and names(taught, performance("circle-cw")) == ["circle-cw"]
    corrector.undo()
    assert names(taught, SMALL) == ["circle-cw"]
    with pytest.raises(LibraryError, match="no correction"):
        corrector.undo()


def test_meant_makes_the_last_movement_alone_a_take_and_can_be_undone(taught):
    corrector = after(taught, one_after_another(performance("triangle"), performance("zed")))
    with pytest.raises(LibraryError, match="nearest is 'swipe-left'"):
        corrector.meant(taught, "swipe-lft", None)
    assert "take 2 of swipe-left" in corrector.meant(taught, "swipe-left", None)
    assert names(taught, performance("zed")) == ["swipe-left"]
    assert taught.playback("swipe-left", 2).length < performance("zed")[0][-1] + 0.5, "the triangle is no part of it"
    corrector.undo()
    assert names(taught, performance("zed")) == []


def test_undoing_waits_for_a_lock_and_spares_a_new_gesture_of_the_same_name(taught):
    corrector = after(taught, performance("zed"))
    corrector.meant(taught, "swipe-left", None)
    taught.locked = True
    with pytest.raises(LibraryError, match="locked"):
        corrector.undo()
    taught.locked = False
    assert "Take 2" in corrector.undo()

    corrector.meant(taught, "circle-cw", None)
    taught.delete("circle-cw")
    corrector.follow(taught, "circle-cw", None)
    with pytest.raises(LibraryError, match="no correction"):
        corrector.undo()


def test_there_must_be_something_to_correct(taught):
    times, joints = performance("wave")
    corrector = after(taught, (times, {name: np.tile(path[0], (len(times), 1)) for name, path in joints.items()}))
    for correct, why in (
        (lambda: corrector.not_meant(taught, None), "no gesture was sent"),
        (lambda: corrector.meant(taught, "swipe-left", None), "nobody has moved"),
    ):
        with pytest.raises(LibraryError, match=why):
            correct()
    assert version(taught) == 1


def test_sensitivity_moves_the_score_and_a_tied_gesture_ignores_the_other_hand(taught):
    def score():
        return [each.score for each in events(taught.train(), SMALL) if each.kind == "gesture"]

    usual = score()
    taught.tune("circle-cw", 0.5)
    assert taught.needs_training and score() > usual
    taught.tune("circle-cw", -1)
    assert score() < usual
    taught.tune("swipe-left", hand="Left")
    assert [names(taught, performance("swipe-left", hand)) for hand in ("right", "left")] == [[], ["swipe-left"]]
    for wrong in ({"sensitivity": 2}, {"sensitivity": float("nan")}, {"hand": "foot"}):
        with pytest.raises(LibraryError, match=r"-1 to 1|right, left or either"):
            taught.tune("circle-cw", **wrong)


def test_trimming_chooses_what_is_taught_and_keeps_every_frame(library):
    swipe = performance("swipe-left")
    library.add_take("it", recording(one_after_another(swipe, performance("triangle"))))
    frames, found = list(library.takes("it")[0]), library.playback("it").span
    library.add_take("probe", recording(swipe))
    span = library.playback("probe").span
    library.delete("probe")
    library.trim("it", 1, span)
    assert library.playback("it").span == span and names(library, swipe) == ["it"]
    assert names(library, performance("triangle")) == [] and list(library.takes("it")[0]) == frames
    for wrong in ((2, 1), (99, 100), (1, 1.05), (float("nan"), 1)):
        with pytest.raises(LibraryError):
            library.trim("it", 1, wrong)
    library.trim("it", 1, None)
    assert library.playback("it").span == found


def test_a_small_wave_can_be_trimmed_to_itself_and_a_still_stretch_cannot(library):
    library.add_take("wave", GestureLibrary.starter().takes("wave")[1])  # the hand swings by 3 cm
    library.trim("wave", 1, (0.9, 2.4))
    assert library.playback("wave").span == pytest.approx((0.9, 2.4), abs=0.04)
    with pytest.raises(LibraryError, match="no hand moves"):
        library.trim("wave", 1, (0, 0.25))


@pytest.mark.parametrize(
    "change",
    [
        lambda it: it.tune("swipe-left", 0.2),
        lambda it: it.trim("swipe-left", 1, (0.5, 1.5)),
        lambda it: it.add_mistake("circle-cw", recording(SMALL)),
    ],
    ids=["tuning", "trim", "counter-example"],
)
def test_what_the_first_release_would_misread_raises_the_version_and_survives_renaming_and_sharing(
    taught, tmp_path, change
):
    def kept(library):
        entries = library.catalogue().gestures.values()
        return [
            (each.takes, each.tuning, each.mistakes, library.playback(each.name).span) for each in entries
        ], library.catalogue().performers

    assert version(taught) == 1
    change(taught)
    before = kept(taught)
    taught.rename("circle-cw", "round")
    taught.delete("swipe-left")
    taught.restore("swipe-left")
    taught.export(tmp_path / "shared.zip")
    (other := GestureLibrary(tmp_path / "other")).merge(tmp_path / "shared.zip")
    assert (
        kept(other) == before and version(taught) == version(other) == 2 and other.merge(tmp_path / "shared.zip") == 0
    )


def test_from_the_command_line(cli, taught):
    taught.add_mistake("circle-cw", recording(SMALL))
    cli("library", "tune", taught.path, "circle-cw", "--sensitivity", -0.4, "--hand", "right")
    assert "takes 1 2; not meant 1; sensitivity -0.4, right hand" in cli("library", "list", taught.path).stdout
    assert "0.60 to" in cli("library", "trim", taught.path, "circle-cw", 1, "--start", 0.6).stdout
    cli("library", "delete-counter-example", taught.path, "circle-cw", 1)
    assert taught.catalogue().gestures["circle-cw"].mistakes == ()


def test_a_scene_and_the_console_correct_at_once(taught, base, start, until):
    cave, heard = start(library=taught.path)
    (visitor := Visitor(base, cave, until)).rest()

    def done(future):
        until(future.done)
        return future.exception()

    assert "no gesture was sent" in str(done(cave.gestures.not_meant()))
    visitor.perform("zed")
    until(lambda: cave.snapshot.pointer)
    visitor.rest()
    visitor.wait(1)
    assert done(cave.gestures.meant("swipe-left")) is None
    visitor.perform("zed")
    until(lambda: "swipe-left" in heard)
    visitor.press("shift-f10")
    until(lambda: heard.count("library-changed") == 2)
    assert taught.catalogue().gestures["swipe-left"].mistakes == (1,)
    assert done(cave.gestures.send(Rename("swipe-left", "Away"))) is None
    assert [done(cave.gestures.undo_correction()) for _ in range(2)] == [None, None]
    assert done(cave.gestures.tune("away", 0.3)) is None
    assert (entry := taught.catalogue().gestures["away"]).takes == (1,) and entry.tuning.sensitivity == 0.3
