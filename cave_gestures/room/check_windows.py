"""Mistakes in how windows feed the screens: a wrong aspect ratio, and parts that are lit twice or not at all."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from .finding import Finding
from .panels import WIDEST_BEZEL
from .screen import overlap, unlit
from .window import Viewport, Window

MOST_STRETCH = 0.02
SLIVER = 0.002  # of a screen or a window
HALVED = {"side-by-side": 0.5, "top-bottom": 2.0}  # what it does to an eye's aspect ratio, unless the display undoes it


def _aspect(key: str, window: Window, viewport: Viewport, size: tuple[float, float]) -> Iterator[Finding]:
    (wide, high), (width, height) = np.multiply(viewport.area[2:], window.size), np.multiply(viewport.tile[2:], size)
    stretches = wide / high / (width / height) * np.array([1, HALVED.get(window.stereo, 1)])
    if np.abs(np.log(stretches)).min() > MOST_STRETCH and not (viewport.warp or viewport.keystone):
        text = (
            f"the aspect ratio of {wide:.0f} x {high:.0f} pixels is {wide / high:.2f}, but they light {width:.2f} x "
            f"{height:.2f} m of screens.{viewport.screen}, which is {width / height:.2f}"
        )
        yield Finding("warning", key, text, (viewport.screen,))


def _gaps(name: str, viewports: Mapping[str, Viewport], size: tuple[float, float], whose: str) -> Iterator[Finding]:
    tiles, reach = np.array([each.tile for each in viewports.values()]), WIDEST_BEZEL / 2 / np.array(size)
    if (dark := unlit(tiles.tolist())) <= SLIVER:
        return
    reaches_rim = max(tiles[:, :2].min(axis=0).max(), 1 - (tiles[:, :2] + tiles[:, 2:]).max(axis=0).min()) < SLIVER
    if (
        reaches_rim
        and unlit((tiles + np.r_[-reach, 2 * reach]).tolist()) <= SLIVER
        and not any(each.blend for each in viewports.values())
    ):
        yield Finding(
            "note", f"screens.{name}", f"the gaps between its tiles{whose}, {dark:.1%} of it, are taken for bezels"
        )
    else:
        keys = ", ".join(f"{key}.tile" for key in viewports)
        yield Finding("warning", keys, f"a gap: {dark:.1%} of screens.{name} is in no tile{whose}", (name,))


def _cover(name: str, viewports: Mapping[str, Viewport], size: tuple[float, float]) -> Iterator[Finding]:
    if not viewports:
        yield Finding("warning", f"screens.{name}", "no viewport shows it", (name,))
        return
    for eye in ("left", "right") if any(each.eye for each in viewports.values()) else (None,):
        seen = {key: each for key, each in viewports.items() if each.eye in (eye, None)}
        if not seen:
            yield Finding("warning", f"{next(iter(viewports))}.eye", f"screens.{name} has no {eye} eye", (name,))
        else:
            yield from _gaps(name, seen, size, f" for the {eye} eye" if eye else "")
    tiles = {
        (each.tile, each.eye, each.blend or bool(each.mask)): key for key, each in reversed(list(viewports.items()))
    }
    for ((tile, _, faded), key), ((other, _, other_faded), other_key) in combinations(reversed(tiles.items()), 2):
        doubled = tile != other and min(overlap(tile, other)) > SLIVER and not (faded and other_faded)
        if doubled and viewports[key].shares_eye(viewports[other_key]):
            text = f"tiles of screens.{name} overlap with no blend, which is right only if the projectors blend"
            yield Finding("note", f"{other_key if faded else key}.blend", text)
            return


def check_windows(windows: Mapping[int, Window], sizes: Mapping[str, tuple[float, float]]) -> Iterator[Finding]:
    """`sizes` are those of the screens that are sound."""
    shown: dict[str, dict[str, Viewport]] = {name: {} for name in sizes}
    for number, window in windows.items():
        keys = [f"windows[{number}].viewports[{place}]" for place in range(len(window.viewports))]
        for place, (key, viewport) in enumerate(zip(keys, window.viewports, strict=True)):
            if viewport.screen in sizes:
                shown[viewport.screen][key] = viewport
                at_fault = f"{key}.area" if min(viewport.area[2:]) < 1 else f"windows[{number}].size"
                yield from _aspect(at_fault, window, viewport, sizes[viewport.screen])
            under = (n for n in range(place) if min(overlap(window.viewports[n].area, viewport.area)) > SLIVER)
            if (covered := next(under, None)) is not None:
                yield Finding("warning", f"{key}.area", f"it overlaps {keys[covered]}.area")
    for name, viewports in shown.items():
        yield from _cover(name, viewports, sizes[name])
