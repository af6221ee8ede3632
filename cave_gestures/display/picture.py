"""One eye's view through one tile, from the scene to the pixels that a projector is sent.

In order: the scene, tone mapping, the screen's overlay, the blend, the warp and the mask. A step that is not asked for
costs nothing, and only tone mapping and the warp need a buffer.
"""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from panda3d.core import (
    ATS_none,
    BitMask32,
    Camera,
    ColorBlendAttrib,
    ColorWriteAttrib,
    NodePath,
    PTA_LVecBase3f,
    RenderState,
    SamplerState,
    ShaderAttrib,
    ShaderInput,
    Texture,
)

from ..errors import CaveError
from ..geometry import Point
from ..room import Room, Viewport
from ..room.screen import WHOLE
from ..room.warp import Warp
from .blending import blend_texture, mask_texture
from .layers import card, flat_camera, flat_scene, texture_buffer, triangles
from .overlay import Overlay
from .pattern import seen_by
from .projection import ScreenCamera
from .stereo import EyeChannel, rightward

OVER_THE_SCENE = 10_000  # a priority
PLAIN = BitMask32.bit(29)  # of a camera's mask: it sees the nodes that are kept from tone mapping
MULTIPLY = ColorBlendAttrib.make(ColorBlendAttrib.M_add, ColorBlendAttrib.O_zero, ColorBlendAttrib.O_incoming_color)


@dataclass
class Stage:
    """What all pictures share. `samples` is None unless they are tone-mapped."""

    layout: Room
    room: "NodePath[Any]"
    plain: list["NodePath[Any]"] = field(default_factory=list)
    overlays: dict[str, Overlay] = field(default_factory=dict)
    samples: int | None = None
    warned: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Slot:
    """The output, viewport and eye in which a picture is drawn."""

    output: Any
    viewport: Viewport
    channel: EyeChannel
    warp: Warp | None = None

    @property
    def pixels(self) -> tuple[int, int]:
        _, _, width, height = self.channel.area
        return max(round(width * self.output.get_x_size()), 1), max(round(height * self.output.get_y_size()), 1)

    def under(self, x: float, y: float) -> tuple[float, float] | None:
        """The shares of the screen that are shown at these shares of the window."""
        left, bottom, width, height = self.channel.area
        spot = (x - left) / width, (y - bottom) / height
        if not (min(spot) >= 0 and max(spot) <= 1 and (taken := self.warp.source(*spot) if self.warp else spot)):
            return None
        left, bottom, width, height = self.viewport.tile
        return left + taken[0] * width, bottom + taken[1] * height


class Picture:
    """Whatever it makes is removed when `undo` is closed."""

    def __init__(self, stage: Stage, slot: Slot, undo: ExitStack) -> None:
        self.side, self._stage, self._undo = slot.channel.side, stage, undo
        viewport = slot.viewport
        self._screen, self._overlay = stage.layout.screens[viewport.screen], stage.overlays[viewport.screen]
        self._usual_rightward = rightward(None, self._screen)
        self.camera = ScreenCamera(viewport.screen, stage.layout, stage.room, viewport.tile, stage.warned)
        undo.callback(self.camera.node.remove_node)
        self._buffers: list[Any] = []
        self._tone_mapped, self._viewpoint = flat_scene("cave-tone-mapping"), PTA_LVecBase3f.empty_array(1)

        canvas = self._canvas(slot, samples=slot.output.get_fb_properties().multisamples) if slot.warp else slot
        if stage.samples is None:
            self._layer(canvas, self.camera.node).set_clear_depth_active(True)
        else:
            self._tone_map(canvas, stage.samples)
        self._overlay_camera = flat_camera(self._overlay.root, self._screen.in_metres(viewport.tile))
        undo.callback(self._overlay_camera.remove_node)
        self._overlay_region = self._layer(canvas, self._overlay_camera)
        self._overlay_region.set_active(False)
        if viewport.blend:
            self._dim(canvas, blend_texture(stage.layout, viewport))
        if slot.warp:
            self._warp(slot, slot.warp, canvas.output.get_texture())
        if viewport.mask:
            self._dim(slot, mask_texture(stage.layout, viewport.mask))

    def _canvas(self, slot: Slot, samples: int, floating: bool = False) -> Slot:
        if not slot.output.gsg.supports_tex_non_pow2:
            raise CaveError(f"the picture of {slot.viewport.screen!r} is warped or tone-mapped, which needs OpenGL")
        Texture.set_textures_power_2(ATS_none)  # or the buffer is padded; there is no switch for one alone
        buffer = texture_buffer(slot.output, slot.pixels, samples=samples, floating=floating)
        self._undo.callback(buffer.engine.remove_window, buffer)
        self._buffers.append(buffer)
        return replace(slot, output=buffer, channel=EyeChannel(self.side, WHOLE))

    def _layer(self, slot: Slot, camera: "NodePath[Camera]") -> Any:
        """Regions of one sort are drawn in the order that they were made."""
        left, bottom, width, height = slot.channel.area
        region = slot.output.make_mono_display_region(left, min(left + width, 1), bottom, min(bottom + height, 1))
        self._undo.callback(slot.output.remove_display_region, region)
        region.set_camera(camera)
        region.set_stereo_channel(slot.channel.buffer)
        if slot.channel.colours != ColorWriteAttrib.C_all:
            camera.node().initial_state = RenderState.make(ColorWriteAttrib.make(slot.channel.colours), OVER_THE_SCENE)
        return region

    def _tone_map(self, canvas: Slot, samples: int) -> None:
        linear, camera = self._canvas(canvas, samples, floating=True), self.camera.node
        self._layer(linear, camera)
        # simplepbr would work out reflections from ShowBase's own camera.
        viewpoint = ShaderInput("camera_world_position", self._viewpoint, priority=OVER_THE_SCENE)
        camera.node().initial_state = RenderState.make(ShaderAttrib.make().set_shader_input(viewpoint))
        card(self._tone_mapped).set_shader_input("tex", linear.output.get_texture())
        self._layer(canvas, flat_camera(self._tone_mapped))
        camera.node().set_camera_mask(camera.node().get_camera_mask() & ~PLAIN)
        for node in self._stage.plain:
            afterwards = camera.attach_new_node(Camera("cave-plain", camera.node().get_lens()))
            afterwards.node().set_scene(node)
            self._layer(canvas, afterwards).set_clear_depth_active(True)

    def _dim(self, slot: Slot, factors: Texture) -> None:
        if slot.output.get_fb_properties().srgb_color:  # such a buffer multiplies in linear light
            factors.set_format(Texture.F_srgb)
        scene = flat_scene("cave-dimming")
        card(scene).set_texture(factors)
        scene.set_attrib(MULTIPLY)
        self._layer(slot, flat_camera(scene))

    def _warp(self, slot: Slot, warp: Warp, picture: Texture) -> None:
        scene = flat_scene("cave-warp")
        card(scene).set_color(0, 0, 0, 1)  # clearing the region would wipe the other eye of an anaglyph
        triangles(scene, warp.shown, warp.taken).set_texture(picture)
        if warp.taken.min() < -0.01 or warp.taken.max() > 1.01:  # the mesh reaches beyond the tile
            picture.set_wrap_u(SamplerState.WM_border_color)
            picture.set_wrap_v(SamplerState.WM_border_color)
        self._layer(slot, flat_camera(scene))

    def eye(self, head: Point, hpr: Point | None, metres: float) -> Point:
        """The point that lies that far to the right of the head."""
        (x, y, z), (a, b, c) = head, rightward(hpr, self._screen) if hpr else self._usual_rightward
        return x + metres * a, y + metres * b, z + metres * c

    def dress(self, side: int, background: Any) -> None:
        for buffer in self._buffers:
            buffer.set_clear_color(background)
        self._overlay_region.set_active(self._overlay.visible)
        if self._overlay.visible:
            self._overlay_camera.node().set_camera_mask(seen_by(side))

    def tone_map(self, shader: Any, scene: "NodePath[Any]") -> None:
        self._tone_mapped.set_attrib(shader)
        self._viewpoint[0] = self.camera.node.get_pos(scene)
