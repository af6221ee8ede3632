"""Takes over panda3d-simplepbr's tone mapping, which by itself serves one camera in one window."""

import sys
from typing import Any

from panda3d.core import LColor, ShaderAttrib

from .layers import texture_buffer


def running_pipeline(base: Any) -> Any:
    """The handle that `simplepbr.init()` returned, or None. Its task is the one trace that it leaves."""
    tasks = base.taskMgr.getTasksNamed("simplepbr update") if "simplepbr" in sys.modules else []
    return tasks[0].get_function().__self__ if tasks else None


class ToneMapping:
    """Moves the pipeline to a buffer that is never drawn, and lends its shader and settings to every picture."""

    def __init__(self, base: Any, pipeline: Any) -> None:
        self.pipeline, self._window = pipeline, pipeline.window
        self._stand_in = texture_buffer(base.win, (1, 1))
        self._stand_in.set_active(False)
        self._region = self._stand_in.make_display_region()
        self._region.set_camera(pipeline.camera_node)
        background = LColor(self._window.get_clear_color())
        pipeline.window = self._stand_in
        self._window.set_clear_color(background)  # the move put back the one from before `simplepbr.init()`

    def follow(self) -> Any:
        """The ShaderAttrib that tone-maps the texture `tex`. A change of settings makes new buffers."""
        for region in self.pipeline.camera_node.node().display_regions:
            if region.window != self._window:
                region.set_active(False)
        return self._region.camera.parent.get_attrib(ShaderAttrib)

    def close(self) -> None:
        self.pipeline.window = self._window
        self._stand_in.engine.remove_window(self._stand_in)
