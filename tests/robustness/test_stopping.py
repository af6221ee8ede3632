"""However `record` is stopped, what it has written can be read."""

import signal
import zlib
from itertools import count

import pytest
from typer.testing import CliRunner

from cave_gestures import Recording
from cave_gestures.cli.app import app
from tests.synthetic import performance, recording


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_the_middle_of_a_frame_leaves_a_whole_recording(stop, tmp_path, monkeypatch, caplog):
    def interrupted(data, *running):
        if output.exists() and b"right_hand" in bytes(data) and next(frames) == 2:
            signal.raise_signal(stop)
        return crc32(data, *running)

    recording(performance("wave")).save(source := tmp_path / "wave.cgr")
    output, crc32, frames = tmp_path / "out.cgr", zlib.crc32, count()
    monkeypatch.setattr(zlib, "crc32", interrupted)
    done = CliRunner().invoke(app, ["record", str(output), "--source", str(source)], catch_exceptions=False)
    written = len(list(Recording.load(output)))
    assert f"wrote {written} frames" in done.output and written <= 3 and not caplog.text
