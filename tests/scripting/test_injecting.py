import math

import numpy as np
import pytest
from panda3d.core import LVector3

from cave_gestures import CaveError

POSTURES = {"victory": "posture"}


def heard(scene):
    names = [event.engine_names[0] for event in scene.events if event.kind != "status"]
    scene.events.clear()
    return names


def test_a_gesture_comes_from_the_operators_hand_with_the_details_given(cave_scene):
    scene = cave_scene()
    scene.move(left_hand=(-0.4, 0.2, 1.0), right_hand=(0.2, 0.4, 1.4))
    scene.cave.inject("Swipe-Left", "left", direction=LVector3(-1, 0, 0), speed=np.float32(2))
    scene.cave.inject("clap", "both")
    scene.step()
    swipe, clap = scene.events[-2:]
    assert (swipe.name, swipe.hand, swipe.person) == ("swipe-left", "left", scene.cave.operator.id)
    assert (swipe.position, swipe.direction, swipe.speed) == ((-0.4, 0.2, 1.0), (-1, 0, 0), 2)
    assert clap.position == pytest.approx((-0.1, 0.3, 1.2))


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("victory", ["hold-victory"], ["release-victory"]),
        ("grab", ["hold-grab", "cave-select"], ["release-grab", "cave-deselect"]),
        ("select", ["cave-select"], ["cave-deselect"]),
    ],
)
def test_what_is_held_lasts_a_frame_or_as_long_as_asked(cave_scene, name, first, second):
    scene = cave_scene(gestures=POSTURES)
    scene.cave.inject(name)
    scene.step()
    assert heard(scene) == first and scene.cave.snapshot.selecting == (name != "victory")
    scene.step()
    assert heard(scene) == second and not scene.cave.snapshot.selecting
    scene.cave.inject(name, seconds=1)
    scene.step(0.95)
    assert heard(scene) == first
    scene.step(0.1)
    assert heard(scene) == second


def test_a_posture_is_known_by_its_type_in_the_library(cave_scene, library):
    from cave_gestures.library.folder import LibraryFolder
    from cave_gestures.library.layout import NewTake

    LibraryFolder(library.path, create=False).add([NewTake("stop", "posture", b"never read")])
    scene = cave_scene(library=library.path)
    scene.cave.inject("stop")
    scene.step(0.1)
    assert heard(scene) == ["hold-stop", "release-stop"]


def test_two_grabs_are_one_button_and_are_released_where_the_hands_went(cave_scene):
    scene = cave_scene()
    scene.move()
    scene.cave.inject("grab", "both", math.inf)
    scene.move(0.5, left_hand=(-0.6, 0.1, 1.3))
    assert heard(scene) == ["hold-grab", "cave-select", "hold-grab"]
    scene.cave.release("grab", "left")
    scene.step()
    assert scene.events[-1].position == (-0.6, 0.1, 1.3) and heard(scene) == ["release-grab"]
    scene.cave.release("grab")
    scene.step()
    assert heard(scene) == ["release-grab", "cave-deselect"]


def test_the_scenes_controls_apply(cave_scene):
    scene = cave_scene(gestures=POSTURES)
    scene.cave.gestures.grab_selects = False
    with scene.holding("grab"):
        assert heard(scene) == ["hold-grab"]
    assert heard(scene) == ["release-grab"]
    scene.cave.gestures.grab_selects, scene.cave.gestures.muted = True, True
    for name in ("wave", "victory", "grab", "select"):
        scene.cave.inject(name)
    scene.step(0.1)
    assert heard(scene) == ["cave-select", "cave-deselect"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"name": "grap"}, "which the library lacks"),
        ({"hand": "foot"}, "not 'foot'"),
        ({"seconds": -1}, "for -1 seconds"),
        ({"seconds": math.nan}, "for nan seconds"),
        ({"colour": 1}, "no 'colour'"),
        ({"direction": (1, 0)}, "direction"),
    ],
)
def test_bad_input_is_refused_by_name(cave_scene, options, complaint):
    with pytest.raises(CaveError, match=complaint):
        cave_scene().cave.inject(**{"name": "wave"} | options)
