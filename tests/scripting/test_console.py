import pytest


def test_the_mute_key_outlasts_the_scene_and_stops_grabs_and_dwells(cave_scene, caplog):
    scene = cave_scene()
    scene.press("f3")
    scene.cave.gestures.muted, scene.cave.gestures.dwell = False, 0.2
    scene.point_at((0, 2, 1.5))
    scene.cave.inject("wave")
    scene.cave.inject("grab")
    scene.step(1)
    assert [event.name for event in scene.events] == ["operator-entered"]
    scene.press("f3")
    scene.cave.inject("wave")
    scene.step(0.3)
    assert [event.name for event in scene.events[1:]] == ["wave", "select"]
    assert caplog.messages == ["F3: mute on", "F3: mute off"]


def test_a_frozen_head_keeps_its_place_and_turn_while_the_hands_go_on(cave_scene):
    scene = cave_scene()
    scene.move(head=(0.2, 0, 1.5))
    scene.press("f4")
    scene.move(head=(-0.5, 0, 1.8), right_hand=(1, 0, 1), right_shoulder=(0, 1, 1.4))
    assert scene.cave.snapshot.eye == (0.2, 0, 1.5) and scene.cave.head.get_h() == 0
    assert (scene.cave.head.get_x(), scene.cave.right_hand.get_x()) == pytest.approx((0.2, 1))
    scene.press("f4")
    assert scene.cave.head.get_x() == -0.5 and scene.cave.head.get_h() > 45


@pytest.mark.parametrize("in_studio", [False, True])
def test_the_display_keys(cave_scene, in_studio):
    scene = cave_scene()
    display = scene.cave.display
    scene.press(*["f2"] * in_studio, "f5", "f6", "f9", "f8", "f8", "f7")
    assert (display.mono, display.swap_eyes, display.test_pattern, display.eye_distance) == (True, True, True, 0.068)
    scene.press("f5", *["f7"] * 15)
    assert (display.mono, display.eye_distance, scene.cave.studio.is_open) == (False, 0, in_studio)
    scene.cave.console.enabled = False
    scene.press("f5")
    assert not display.mono
