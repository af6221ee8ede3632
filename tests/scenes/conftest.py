from pathlib import Path

import pytest

from cave_gestures.testing import cave_scene  # noqa: F401
from tests.interaction.conftest import cave_showbase  # noqa: F401


@pytest.fixture
def play(cave_scene):  # noqa: F811
    def start(name, room="three-wall", **options):
        return cave_scene(Path(__file__).parents[2] / "scenes" / f"{name}.py", room=room, **options)

    return start
