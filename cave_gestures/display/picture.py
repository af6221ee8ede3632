"""One eye's view through one tile, from the scene to the pixels that a projector is sent.

In order: the scene, tone mapping, the scene's filters, the curve, the 2D scenes, the screen's overlay, the blend, the
warp and the mask. A step that is not asked for costs nothing.
"""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from panda3d.core import (
    AntialiasAttrib,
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
    TextureStage,
)

from ..errors import CaveError
from ..geometry import Point
from ..room import Room, Viewport
from ..room.screen import WHOLE, Area, overlap
from ..room.wall import Wall
from ..room.warp import Warp
from .blending import blend_texture, mask_texture
from .filters import FilterChain, Filters
from .layers import OVER_THE_SCENE, card, flat_camera, flat_lens, flat_scene, texture_buffer, triangles
from .overlay import Overlay
from .pattern import seen_by
from .projection import CurvedCamera, ScreenCamera
from .stereo import EyeChannel, rightward

SECTION, OVERSAMPLING = 36.0, 1.25  # the degrees of a cylinder that one camera covers, and its spare pixels
PLAIN = BitMask32.bit(29)  # of a camera's mask: it sees the nodes that are kept from tone mapping
MULTIPLY = ColorBlendAttrib.make(ColorBlendAttrib.M_add, ColorBlendAttrib.O_zero, ColorBlendAttrib.O_incoming_color)


@dataclass
class Stage:
    """What all pictures share. `viewer` is ShowBase's camera, whose state and mask they take over."""

    layout: Room
    room: NodePath[Any]
    viewer: NodePath[Camera]
    plain: list[NodePath[Any]] = field(default_factory=list)
    overlays: dict[str, Overlay] = field(default_factory=dict)
    samples: int = 0
    tone_mapped: bool = False
    filters: Filters | None = None
    far: float | None = None
    warned: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Slot:
    """The output, viewport and eye in which a picture is drawn."""

    output: Any
    viewport: Viewport
    channel: EyeChannel
    warp: Warp | None = None
    widened: Area | None = None

    @property
    def tile(self) -> Area:
        return self.widened or self.viewport.tile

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
        left, bottom, width, height = self.tile
        return left + taken[0] * width, bottom + taken[1] * height


class Picture:
    """It has one camera, or one for each section of a cylinder. Whatever it makes is removed when `undo` is closed."""

    def __init__(self, stage: Stage, slot: Slot, undo: ExitStack) -> None:
        self.side, self._stage, self._slot, self._undo = slot.channel.side, stage, slot, undo
        viewport, layout = slot.viewport, stage.layout
        self._overlay = stage.overlays[viewport.screen]
        self.cameras: list[ScreenCamera] = []
        self._buffers: list[Any] = []
        self._curves: list[tuple[CurvedCamera, NodePath[Any]]] = []
        self._chains: list[FilterChain] = []
        self._tone_mapped: list[NodePath[Any]] = []
        self._viewpoint = PTA_LVecBase3f.empty_array(1)
        colours = slot.channel.colours
        self._colours = (
            RenderState.make_empty()
            if colours == ColorWriteAttrib.C_all
            else RenderState.make(ColorWriteAttrib.make(colours), OVER_THE_SCENE)
        )

        plain = not (stage.tone_mapped or stage.filters or viewport.screen in layout.cylinders)
        canvas = self._canvas(slot, stage.samples * plain) if slot.warp else slot
        if viewport.screen in layout.cylinders:
            self._curve(canvas)
        else:
            self._scene(canvas, ScreenCamera(viewport.screen, layout, stage.room, slot.tile, stage.warned))
        self._usual_rightward = [rightward(None, camera.screen) for camera in self.cameras]
        self._flat_regions = [self._layer(canvas, NodePath(Camera("cave-2d"))) for _ in range(2)]
        self._flat_roots: list[NodePath[Any]] = []
        self._overlay_camera = flat_camera(self._overlay.root, layout.unrolled(viewport.screen).in_metres(slot.tile))
        undo.callback(self._overlay_camera.remove_node)
        self._overlay_region = self._layer(canvas, self._overlay_camera)
        for region in (*self._flat_regions, self._overlay_region):
            region.set_active(False)
        if viewport.blend:
            self._dim(canvas, blend_texture(layout, viewport))
        if slot.warp:
            self._warp(slot, slot.warp, canvas.output.get_texture())
        if viewport.mask:
            self._dim(slot, mask_texture(layout, viewport.mask))

    def _canvas(self, slot: Slot, samples: int, floating: bool = False, size: tuple[int, int] | None = None) -> Slot:
        if not slot.output.gsg.supports_tex_non_pow2:
            raise CaveError(
                f"the picture of {slot.viewport.screen!r} is warped, curved or tone-mapped, which needs OpenGL"
            )
        Texture.set_textures_power_2(ATS_none)  # or the buffer is padded; there is no switch for one alone
        buffer = texture_buffer(slot.output, size or slot.pixels, samples=samples, floating=floating)
        self._undo.callback(buffer.engine.remove_window, buffer)
        return self._whole(slot, buffer)

    def _whole(self, slot: Slot, buffer: Any) -> Slot:
        self._buffers.append(buffer)
        return replace(slot, output=buffer, channel=EyeChannel(self.side, WHOLE))

    def _curve(self, canvas: Slot) -> None:
        stage, name, scene = self._stage, canvas.viewport.screen, flat_scene("cave-curve")
        sections = stage.layout.cylinders[name].sections(SECTION, canvas.tile)
        width, height = (round(OVERSAMPLING * side) for side in canvas.pixels)
        for number, tile in enumerate(sections):
            camera = CurvedCamera(name, stage.layout, stage.room, tile, stage.warned)
            samples = 0 if stage.tone_mapped or stage.filters else stage.samples
            self._scene(flat := self._canvas(canvas, samples, size=(max(width // len(sections), 1), height)), camera)
            mesh = triangles(scene, (camera.mesh + np.array([number, 0])) / (len(sections), 1), camera.curve)
            mesh.set_texture(flat.output.get_texture())
            self._curves.append((camera, mesh))
        self._layer(canvas, flat_camera(scene))

    def _scene(self, target: Slot, camera: ScreenCamera) -> None:
        stage, node, into = self._stage, camera.node.node(), target
        self.cameras.append(camera)
        self._undo.callback(camera.node.remove_node)
        node.initial_state = stage.viewer.node().initial_state
        node.camera_mask, node.lod_center = stage.viewer.node().camera_mask | PLAIN, stage.viewer
        node.get_lens().set_far(stage.far or stage.layout.far)
        if stage.samples:
            node.initial_state = node.initial_state.add_attrib(AntialiasAttrib.make(AntialiasAttrib.M_multisample))
        if stage.filters:
            chain = FilterChain(
                stage.filters, target.output, target.pixels, 0 if stage.tone_mapped else stage.samples, self._undo
            )
            self._chains.append(chain)
            into = self._whole(target, chain.first)
        if stage.tone_mapped:
            self._tone_map(into, camera.node)
        elif stage.samples and not (
            stage.filters or into.output.get_fb_properties().multisamples or into.output in self._buffers
        ):
            self._layer(smoothed := self._canvas(into, stage.samples), camera.node)
            card(scene := flat_scene("cave-antialiasing")).set_texture(smoothed.output.get_texture())
            self._layer(into, flat_camera(scene))
        else:
            self._layer(into, camera.node).set_clear_depth_active(True)
        if stage.filters:
            self._layer(target, chain.last)
        if stage.tone_mapped or stage.filters:
            node.camera_mask &= ~PLAIN
            for plain in stage.plain:
                afterwards = camera.node.attach_new_node(Camera("cave-plain", node.get_lens()))
                afterwards.node().set_scene(plain)
                self._layer(target, afterwards).set_clear_depth_active(True)

    def _layer(self, slot: Slot, camera: NodePath[Camera]) -> Any:
        """Regions of one sort are drawn in the order that they were made."""
        left, bottom, width, height = slot.channel.area
        region = slot.output.make_mono_display_region(left, min(left + width, 1), bottom, min(bottom + height, 1))
        self._undo.callback(slot.output.remove_display_region, region)
        region.set_camera(camera)
        region.set_stereo_channel(slot.channel.buffer)
        if slot.channel.colours != ColorWriteAttrib.C_all:
            camera.node().initial_state = camera.node().initial_state.compose(self._colours)
        return region

    def _tone_map(self, canvas: Slot, camera: NodePath[Camera]) -> None:
        linear = self._canvas(canvas, self._stage.samples, floating=True)
        self._layer(linear, camera)
        # simplepbr would work out reflections from ShowBase's own camera.
        viewpoint = ShaderInput("camera_world_position", self._viewpoint, priority=OVER_THE_SCENE)
        state = RenderState.make(ShaderAttrib.make().set_shader_input(viewpoint))
        camera.node().initial_state = camera.node().initial_state.compose(state)
        self._tone_mapped.append(scene := flat_scene("cave-tone-mapping"))
        card(scene).set_shader_input("tex", linear.output.get_texture())
        self._layer(canvas, flat_camera(scene))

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

    def look_from(self, head: Point, hpr: Point | None, metres: float) -> None:
        """From the point that lies that far to the right of the head."""
        for camera, usual in zip(self.cameras, self._usual_rightward, strict=True):
            if metres:
                (x, y, z), (a, b, c) = head, rightward(hpr, camera.screen) if hpr else usual
            camera.look_from((x + metres * a, y + metres * b, z + metres * c) if metres else head)
        for curved, mesh in self._curves:
            mesh.set_tex_transform(TextureStage.get_default(), curved.casting)

    def show_flat(self, root: NodePath[Any], wall: Wall | None) -> bool:
        """Draws its part of a 2D scene that fills the wall, and says whether it has any."""
        self._flat_roots += [root] * (root not in self._flat_roots)
        region, seen = self._flat_regions[self._flat_roots.index(root)], WHOLE
        if place := wall and wall.places.get(self._slot.viewport.screen):
            (left, bottom, width, height), (x, y, wide, high) = place, self._slot.tile
            seen = left + x * width, bottom + y * height, wide * width, high * height
            region.camera.node().set_lens(flat_lens((2 * seen[0] - 1, 2 * seen[1] - 1, 2 * seen[2], 2 * seen[3])))
            region.camera.node().set_scene(root)
        region.set_active(bool(place) and min(overlap(seen, WHOLE)) > 1e-4)
        return bool(region.is_active())

    def dress(self, side: int, background: Any) -> None:
        for buffer in self._buffers:
            buffer.set_clear_color(background)
        self._overlay_region.set_active(self._overlay.visible)
        if self._overlay.visible:
            self._overlay_camera.node().set_camera_mask(seen_by(side))

    def tone_map(self, shader: Any, scene: NodePath[Any]) -> None:
        for each in self._tone_mapped:
            each.set_attrib(shader)
        self._viewpoint[0] = self.cameras[0].node.get_pos(scene)

    def follow_filters(self) -> None:
        for chain in self._chains:
            chain.follow()
