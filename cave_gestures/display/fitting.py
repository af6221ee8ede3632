"""Keeps a picture's shape in a window that the user has resized."""

from dataclasses import replace

from ..room import Viewport, Window
from ..room.screen import WHOLE, Area
from .picture import Slot
from .stereo import channels


def _scaled(area: Area, across: float, up: float, about: Area) -> Area:
    x, y = about[0] + about[2] / 2, about[1] + about[3] / 2
    return x + (area[0] - x) * across, y + (area[1] - y) * up, area[2] * across, area[3] * up


def fitted(slot: Slot, window: Window, is_flat: bool) -> Slot:
    """A lone view shows more of the scene beside its screen. Several keep their places, between margins."""
    width, height = slot.output.get_size()
    stretch = max(width, 1) / max(height, 1) / (window.size[0] / window.size[1])
    across, up, viewport = max(stretch, 1), max(1 / stretch, 1), slot.viewport
    if abs(stretch - 1) < 0.002:
        return slot
    if is_flat and viewport.area == WHOLE and not (slot.warp or viewport.blend or viewport.mask):
        return replace(slot, widened=_scaled(viewport.tile, min(across, 8), min(up, 8), viewport.tile))
    halves = {each.side: each.area for each in channels(window.stereo, Viewport(viewport.screen))}
    area = _scaled(slot.channel.area, 1 / across, 1 / up, halves.get(slot.channel.side, WHOLE))
    return replace(slot, channel=replace(slot.channel, area=area))
