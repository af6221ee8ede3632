"""The manual's command for a cluster, with all of its ranks on this machine."""

import shlex
import shutil
from pathlib import Path

from tests.manual import blocks


def test_the_manuals_scene_runs_by_its_command(mpiexec, tmp_path):
    (tmp_path / "scene.py").write_text(blocks("docs/clusters.md", "python")[0])
    shutil.copy(Path(__file__).with_name("room.toml"), tmp_path / "lab.toml")
    _, _, ranks, _, _, _, *words = shlex.split(blocks("docs/clusters.md", "sh")[0].splitlines()[-1])
    done = mpiexec(tmp_path, ranks, "-m", "cave_gestures", *words, "--offscreen", "--seconds", 1)
    assert done.returncode == 0 and done.stdout.count("operator-entered") == 1, done.stderr
