from pathlib import Path

import pytest


@pytest.fixture
def play(cave_scene):
    def start(name, room="three-wall", **options):
        return cave_scene(Path(__file__).parents[2] / "scenes" / f"{name}.py", room=room, **options)

    return start
