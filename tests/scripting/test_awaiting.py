import pytest

from cave_gestures import CaveError


def waiting(scene, *waits):
    """Awaits each in turn in one task, and returns the list that fills with what came."""
    came = []

    async def story():
        for names, timeout in waits:
            event = await scene.cave.wait_for(*names, timeout=timeout)
            came.append(event and event.engine_names[0])

    task = scene.base.taskMgr.add(story())
    scene.step()
    return came, task


@pytest.mark.parametrize(
    ("names", "injected", "expected"),
    [
        (["Wave", "clap"], "clap", "gesture-clap"),
        ([], "push", "gesture-push"),
        (["victory"], "victory", "hold-victory"),
        (["release-grab"], "grab", "release-grab"),
        (["select"], "grab", "cave-select"),
        (["hold-on"], "hold-on", "gesture-hold-on"),
    ],
)
def test_each_kind_of_name_can_be_awaited(cave_scene, names, injected, expected):
    scene = cave_scene(gestures={"victory": "posture", "hold-on": "path", "other": "posture"})
    came, _ = waiting(scene, (names, None))
    scene.cave.inject("other")
    scene.step(1)
    assert came == []
    scene.cave.inject(injected)
    scene.step(0.05)
    assert came == [expected]


def test_a_wait_times_out_on_the_scenes_clock_and_stops_listening(cave_scene):
    scene = cave_scene()
    came, _ = waiting(scene, (["wave"], 2))
    scene.step(1.9)
    assert came == []
    scene.step(0.2)
    assert came == [None] and not scene.base.messenger.whoAccepts("gesture-wave")
    with pytest.raises(CaveError, match="not -1"):
        scene.cave.wait_for("wave", timeout=-1)


def test_events_of_one_frame_are_each_heard_once_and_in_order(cave_scene):
    scene = cave_scene()
    came, _ = waiting(scene, *[([], None)] * 4)
    also, _ = waiting(scene, (["clap"], None), (["wave"], None))
    for name in ("wave", "clap", "push"):
        scene.cave.inject(name)
    scene.step()
    assert came == ["gesture-wave", "gesture-clap", "gesture-push"] and also == ["gesture-clap"]


def test_a_removed_task_and_a_destroyed_cave_leave_nothing_waiting(cave_scene):
    scene = cave_scene()
    (came, removed), (also, abandoned) = waiting(scene, (["wave"], None)), waiting(scene, (["clap"], None))
    removed.remove()
    scene.cave.inject("wave")
    scene.step()
    scene.cave.destroy()
    scene.step(0.05)
    assert came == also == [] and abandoned.cancelled()
    assert not scene.base.messenger.whoAccepts("gesture-clap")


def test_a_misspelt_name_is_warned_of(cave_scene, caplog):
    scene = cave_scene()
    waiting(scene, (["wav"], None))
    scene.step(1.1)
    assert len(caplog.messages) == 1 and "the nearest is 'wave'" in caplog.text
