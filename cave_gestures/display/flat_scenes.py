"""Moves `render2d`, and so `aspect2d` and DirectGUI, from the whole window to the wall that the operator faces."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from panda3d.core import ColorWriteAttrib, RenderState

from ..room.wall import Wall
from .layers import OVER_THE_SCENE
from .picture import Picture

FIXED_SHAPE = "_ShowBase__configAspectRatio"  # all that keeps ShowBase from fitting aspect2d to the window again
STOCK_NODES = ("a2d", "aspect2d", "pixel2d", "cam2d", "camera2d", "cave-")
UNSEEN = RenderState.make(ColorWriteAttrib.make(ColorWriteAttrib.C_off), OVER_THE_SCENE)


class FlatScenes:
    """`roots` are render2d and render2dp, and `filled` says which of them have anything in them."""

    def __init__(self, base: Any, wall: Wall, undo: ExitStack) -> None:
        self.wall, self.hidden = wall, False
        self._base = base
        cameras = {
            root: camera for root, camera in ((base.render2d, base.cam2d), (base.render2dp, base.cam2dp)) if camera
        }
        self.roots = list(cameras)
        self.filled = [False] * len(self.roots)
        self._regions = [
            [each for each in camera.node().display_regions if each.window == base.win] for camera in cameras.values()
        ]
        self._counts: list[int] = []
        self._shown: object = None
        for camera, regions in zip(cameras.values(), self._regions, strict=True):
            undo.callback(camera.node().set_initial_state, camera.node().initial_state)
            camera.node().initial_state = UNSEEN
            for region in regions:
                undo.callback(region.set_active, region.is_active())
        undo.callback(self._fit, getattr(base, FIXED_SHAPE))
        self._fit(wall.aspect)

    def _fit(self, aspect: float) -> None:
        base = self._base
        setattr(base, FIXED_SHAPE, aspect)
        base.adjustWindowAspectRatio(base.get_aspect_ratio())
        if base.win and base.win.is_valid() and (height := base.win.get_y_size()):
            for pixels in filter(None, (base.pixel2d, getattr(base, "pixel2dp", None))):
                pixels.set_scale(2 / (height * base.get_aspect_ratio()), 1, 2 / height)

    def follow(self, pictures: Sequence[Picture]) -> None:
        if (counts := [root.count_num_descendants() for root in self.roots]) != self._counts:
            self._counts = counts
            self.filled = [any(map(_is_content, root.children)) for root in self.roots]
        if (shown := (self.wall, self.hidden, self.filled, pictures)) == self._shown:
            return
        self._shown = shown
        self._fit(self.wall.aspect)
        for root, filled, regions in zip(self.roots, self.filled, self._regions, strict=True):
            drawn = [picture.show_flat(root, self.wall if filled and not self.hidden else None) for picture in pictures]
            for region in regions:  # DirectGUI finds its widgets as they are drawn, on every node of a cluster
                region.set_active(filled and not any(drawn))


def _is_content(path: Any) -> bool:
    return not path.name.startswith(STOCK_NODES) or any(map(_is_content, path.children))
