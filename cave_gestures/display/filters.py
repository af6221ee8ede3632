"""Repeats for each picture what Panda3D's FilterManager, and so CommonFilters, sets up for ShowBase's one camera."""

import re
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

from panda3d.core import (
    Camera,
    GraphicsOutput,
    GraphicsPipe,
    NodePath,
    RenderState,
    Shader,
    ShaderAttrib,
    ShaderInput,
    Texture,
    TextureAttrib,
    WindowProperties,
)

from ..errors import CaveError
from .layers import OVER_THE_SCENE

SHADER_STAGES = (Shader.ST_vertex, Shader.ST_fragment)


def filter_managers(base: Any) -> list[Any]:
    """Those on ShowBase's window, in the order that they draw. A manager's only trace is that it hears of resizing."""
    from direct.filter.FilterManager import FilterManager

    listeners = map(base.messenger._getObject, base.messenger.whoAccepts("window-event") or ())
    return [each for each in listeners if isinstance(each, FilterManager) and each.win == base.win and each.buffers]


@lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    """A shader's inputs cannot be listed, but each is named in its text, by Cg perhaps with a prefix."""
    words = set(re.findall(r"[A-Za-z]\w*", text))
    return frozenset(words | {word.partition("_")[2] for word in words if "_" in word})


class Filters:
    """The managers' own buffers are switched off until `undo` is closed. `final` is the camera of the last quad."""

    def __init__(self, managers: list[Any], final: NodePath[Camera], viewer: NodePath[Camera], undo: ExitStack) -> None:
        self.final, self.viewer = final, viewer
        passes = [each for manager in reversed(managers) for each in zip(manager.buffers, manager.sizes, strict=True)]
        self.passes = sorted(passes, key=lambda each: not self.draws_scene(each[0]))
        for buffer, _ in self.passes:
            buffer.set_active(False)
            undo.callback(buffer.set_active, True)

    def draws_scene(self, buffer: Any) -> bool:
        return any(region.camera == self.viewer for region in buffer.display_regions)


class FilterChain:
    """One picture's copy of every buffer. The quads are shared, so that changes to their inputs apply at once.

    The scene is to be drawn into `first`, and `last` is a camera that sees the result.
    """

    def __init__(self, filters: Filters, host: Any, pixels: tuple[int, int], samples: int, undo: ExitStack) -> None:
        self._textures: dict[Texture, Texture] = {}
        self._cameras: list[NodePath[Camera]] = []
        self._states: list[RenderState] = []
        self._undo = undo
        for original, (times, over, _) in filters.passes:
            size = [max(round(side * times / over), 1) for side in pixels]
            if filters.draws_scene(original):
                self.first = self._buffer(original, host, size, samples)
                continue
            buffer = self._buffer(original, host, size, 0)
            for region in (region for region in original.display_regions if region.camera):
                buffer.make_mono_display_region().set_camera(self._camera(region.camera))
        self.last = self._camera(filters.final)

    def _buffer(self, original: Any, host: Any, size: list[int], samples: int) -> Any:
        """Buffers of one sort are drawn in the order that they were made."""
        wanted = type(original.get_fb_properties())(original.get_fb_properties())
        wanted.set_stereo(False)
        wanted.set_multisamples(max(wanted.multisamples, samples))
        shape, flags = WindowProperties(size=tuple(size)), GraphicsPipe.BF_refuse_window
        buffer = host.engine.make_output(
            host.pipe, "cave", host.sort - 1, wanted, shape, flags, host.gsg, host.get_host()
        )
        if buffer is None:
            raise CaveError(f"this renderer cannot make a buffer of {size[0]} x {size[1]} for the scene's filters")
        self._undo.callback(host.engine.remove_window, buffer)
        for number in range(original.count_textures()):
            theirs = original.get_texture(number)
            self._textures[theirs] = ours = Texture(theirs.name)
            ours.default_sampler = theirs.default_sampler
            buffer.add_render_texture(ours, GraphicsOutput.RTM_bind_or_copy, original.get_texture_plane(number))
        for plane in range(GraphicsOutput.RTP_COUNT):
            buffer.set_clear_active(plane, original.get_clear_active(plane))
            buffer.set_clear_value(plane, original.get_clear_value(plane))
        return buffer

    def _camera(self, original: NodePath[Camera]) -> NodePath[Camera]:
        camera = original.get_parent().attach_new_node(Camera("cave-filter", original.node().get_lens()))
        self._undo.callback(camera.remove_node)
        self._cameras.append(camera)
        self._states.append(RenderState.make_empty())
        return camera

    def follow(self) -> None:
        """Has each quad read this picture's textures."""
        for number, camera in enumerate(self._cameras):
            if (state := camera.get_parent().get_state()) != self._states[number]:
                self._states[number] = state
                camera.node().initial_state = camera.node().initial_state.compose(self._swapped(camera.get_parent()))

    def _swapped(self, quad: Any) -> RenderState:
        state, inputs = RenderState.make_empty(), ShaderAttrib.make()
        if attrib := quad.get_attrib(TextureAttrib):
            for stage in attrib.on_stages:
                theirs = quad.get_texture(stage)
                attrib = attrib.add_on_stage(stage, self._textures.get(theirs, theirs))
            state = state.add_attrib(attrib, OVER_THE_SCENE)
        if (attrib := quad.get_attrib(ShaderAttrib)) and attrib.shader:
            for name in _words("\n".join(map(attrib.shader.get_text, SHADER_STAGES))):
                given = attrib.get_shader_input(name)
                if given.get_value_type() in (ShaderInput.M_texture, ShaderInput.M_texture_sampler) and (
                    ours := self._textures.get(given.get_texture())
                ):
                    inputs = inputs.set_shader_input(ShaderInput(name, ours, priority=OVER_THE_SCENE))
        return state.add_attrib(inputs)
