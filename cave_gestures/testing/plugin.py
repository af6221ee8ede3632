"""The fixtures. They import Panda3D only when they are used.

def test_a_wave_opens_the_door(cave_scene):
    scene = cave_scene("scene.py", room="three-wall")
    scene.cave.inject("wave")
    scene.step(seconds=2)
    assert scene.globals["door"].get_h() == 90
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from .scene import SceneUnderTest

pytest.register_assert_rewrite("cave_gestures.conformance")


@pytest.fixture(scope="session")
def cave_showbase() -> Any:
    """The one ShowBase that a process may have, drawing offscreen. Override it if your tests make their own."""
    from .sandbox import offscreen_showbase

    return offscreen_showbase()


@pytest.fixture
def cave_scene(cave_showbase: Any) -> Iterator[Callable[..., SceneUnderTest]]:
    """Starts a scene's script, or an empty scene, and returns a `SceneUnderTest`. A second call ends the first.

    It takes `arguments` for the script, `gestures` that count as taught, and the settings of `init()`.
    """
    from .scene import SceneUnderTest

    with ExitStack() as undo:

        def start(*script: Any, **options: Any) -> SceneUnderTest:
            undo.close()
            return SceneUnderTest(cave_showbase, undo, *script, **options)

        yield start
