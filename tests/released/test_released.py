"""What each release wrote opens whole. The files are synthetic, in a folder for each release's commit."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from cave_gestures import GestureLibrary, Pipeline, Recording, Room
from cave_gestures.engine.sync import log_format
from cave_gestures.engine.sync.messages import SyncMessage
from cave_gestures.sources.replay import Replay

VERSION_1 = """
Start: seed random_state tick time standing
Turn: snapshot same_people standing thrown
Tick: frame_time dt count
Shared: packed
Recognised: events near_miss scores
Capturing: phase left
Stored: name take
Unsaved:
Working: task share
Listed: catalogue exchange_folder exchange_files
Shown: playback
Reviewed: review
Solved: error_cm worst moved_cm turned_degrees on_floor
Told: text problem
"""
TYPES = {"clap": "path", "círculo": "path", "point-swipe": "sign", "victory": "posture"}
EVENTS = {
    "circle": ["gesture-círculo"],
    "sign": ["gesture-point-swipe"],
    "posture": ["hold-victory", "release-victory"],
}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("75f8e29"), tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("exported", [False, True])
def test_a_library_has_all_its_takes_and_recognises_the_recordings(stored, exported, caplog):
    library = GestureLibrary(stored / ("merged" if exported else "library"))
    assert not exported or library.merge(stored / "library.zip") == 9
    catalogue, model = library.catalogue(), library.train()
    assert {name: (entry.type, entry.takes) for name, entry in catalogue.gestures.items()} == {
        name: (type, (1, 2)) for name, type in TYPES.items()
    }
    assert catalogue.background.takes == (1,) and catalogue.recognisers["path"] == "PathClassifier" and not caplog.text
    for name, expected in EVENTS.items():
        pipeline, frames = Pipeline(model), Replay([Recording.load(stored / f"{name}.cgr")], real_time=False).frames()
        events = [event for frame in frames for event in pipeline.push(frame) if event.name in TYPES]
        assert [event.engine_names[0] for event in events if event.kind not in ("progress", "cancel")] == expected
    assert exported or (library.restore("old"), len(library.takes("old"))) == ("old", 2)


def test_depth_and_a_log_as_a_source_show_one_person(stored):
    for name in ("depth.cgr", "log.cgr"):
        pipeline, recording = Pipeline(), Recording.load(stored / name)
        assert max(len(pipeline.track(frame).people) for frame in recording) == 1


def test_a_log_replays(stored, cli):
    cli("run", "scene.py", "--replay", "log.cgr", "--offscreen", "--events", "events.jsonl")
    events = map(json.loads, (stored / "events.jsonl").read_text().splitlines())
    assert [event["name"] for event in events if event["kind"] == "gesture"] == ["swipe-left", "swipe-right", "wave"]


def test_a_room_keeps_its_calibration(stored):
    assert Room.load(stored / "room.toml").sensor.position[0] == pytest.approx(0.05)


def test_whatever_a_log_of_version_1_may_hold_is_upgraded_to_what_is_read_today():
    _, kinds = msgspec.json.schema_components([SyncMessage])
    read = {
        kind["properties"]["message"]["enum"][0]: set(kind["properties"])
        for kind in kinds.values()
        if "message" in kind.get("properties", {})
    }
    for tag, fields in (line.split(":") for line in VERSION_1.strip().splitlines()):
        upgraded = log_format.renamed(dict.fromkeys(fields.split()) | {"message": tag})
        assert set(upgraded) <= read[upgraded["message"]], tag


def test_the_logs_schema_changes_only_with_its_version():
    """Add a field with a default, and update the file. Any other change needs a new version and an upgrade."""
    _, kinds = msgspec.json.schema_components([log_format.Entry])
    fields = [f"{name}: {' '.join(kind['properties'])}".strip() for name, kind in sorted(kinds.items())]
    assert fields == Path(__file__).with_name(f"log-{log_format.VERSION}.txt").read_text().splitlines()
