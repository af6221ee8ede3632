from contextlib import ExitStack, closing

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from cave_gestures import Room
from cave_gestures.display import open_display
from cave_gestures.room import Viewport, Window


class Rig:
    """The four-sided room with other windows. ShowBase's own cannot be resized, so it is given one to be ignored."""

    def __init__(self, base, folder, undo, windows, view="walls", **settings):
        spare = Window((1200, 300), (Viewport("right", (0, 0, 0.01, 0.01)),))
        self.layout = replace(
            Room.load("four-sided"), windows=(spare, *windows), file=str(folder / "room.toml"), **settings
        )
        self._camera = base.camera
        undo.callback(base.camera.clear_transform)
        self.root, self._file = base.render.attach_new_node("room"), folder / "shot.bmp"
        self.display = undo.enter_context(closing(open_display(base, self.layout, self.root, view)))

    def look(self, eye=(0, -0.4, 1.65), hpr=None, people=()):
        """Each window's picture, as rows from the bottom up."""
        self.display.show(eye, people, hpr)
        self._camera.set_pos(*eye)
        self.display.screenshot(self._file)
        whole = cv2.imread(str(self._file))[..., ::-1].astype(float)
        parts = np.split(whole, np.cumsum([output.get_x_size() for output in self.display.outputs]), axis=1)
        return [part[: out.get_y_size()][::-1] for part, out in zip(parts, self.display.outputs, strict=False)][1:]


@pytest.fixture
def rig(drawing, tmp_path):
    before = tuple(drawing.get_background_color())
    drawing.set_background_color(0, 0, 0)
    with ExitStack() as undo:
        yield lambda *windows, **settings: Rig(drawing, tmp_path, undo, windows, **settings)
    drawing.set_background_color(before)


@pytest.fixture
def opengl(drawing):
    if not drawing.win.gsg.supports_glsl:
        pytest.skip("this renderer is not OpenGL")


@pytest.fixture
def ball(drawing):
    def put(place, radius=0.1, colour=(1, 1, 1)):
        from cave_gestures.scenes.shapes import BALL, turned

        node = turned(BALL, 24)
        low, high = node.get_tight_bounds()
        node.set_scale(2 * radius / (high - low).z)
        node.set_pos(*(place - np.array(low + high) / 2 * node.get_sx()))
        node.set_color(*colour, 1)
        node.reparent_to(drawing.render)
        return node

    return put
