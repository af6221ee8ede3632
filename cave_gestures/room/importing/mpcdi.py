"""VESA's MPCDI: a region for each projector, with a grid that says what each of its pixels shows."""

import re
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from ...geometry import UP, Array, unit
from ..warp import Warp
from ..window import USUAL_GAMMA
from .draft import FROM_Y_UP, GUESSED_DISTANCE, STANDING, Draft, View, frustum, rectangle
from .entry import Entry

REPEATED = ("buffer", "region", "fileset")
UNITS = {"mm": 0.001, "cm": 0.01, "dm": 0.1, "m": 1.0, "in": 0.0254, "ft": 0.3048, "yd": 0.9144}
DISTANCE, HEIGHT = GUESSED_DISTANCE, 2.4  # metres, for profiles that give none
FINEST_GRID = 129
FLAT = 0.01  # metres from a plane


def parse_xml(data: bytes) -> Entry:
    try:
        root = fromstring(data, forbid_dtd=True)
    except DefusedXmlException as error:
        raise ValueError("its XML declares a document type or entities, which MPCDI has no use for") from error
    except (ParseError, LookupError) as error:
        raise ValueError(f"its XML is malformed: {error}") from error
    if _tag(root).upper() != "MPCDI":
        hint = "; SGCT's older XML must first be converted to JSON" * (root.tag == "Cluster")
        raise ValueError(f"it is XML about <{root.tag:.40}>, and not MPCDI{hint}")
    return Entry(_as_table(root))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _as_table(element: Element) -> Any:
    table: dict[str, Any] = dict(element.attrib)
    for child in element:
        if (tag := _tag(child)).lower() in REPEATED:
            if not isinstance(table.get(tag), list):
                table[tag] = []
            table[tag].append(_as_table(child))
        else:
            table[f"another {tag}" if tag in table else tag] = _as_table(child)
    return table or (element.text or "").strip()


def _decode_pfm(data: bytes) -> Array:
    """(rows, columns, 3), from the bottom up. Unlike other PFM files, MPCDI's begin at the top."""
    if not (header := re.match(rb"PF\s+(\d{1,5})\s+(\d{1,5})\s+(-?)[\d.e+]{1,30}\r?\s", data)):
        raise ValueError("it is not a PFM file of three channels")
    columns, rows = int(header[1]), int(header[2])
    if min(columns, rows) < 2 or len(data) - header.end() < 12 * columns * rows:
        raise ValueError(f"it does not hold a grid of {columns} x {rows} points, of at least 2 x 2")
    values = np.frombuffer(data, "<f4" if header[3] else ">f4", 3 * columns * rows, header.end())
    return values.reshape(rows, columns, 3)[::-1]


def read_mpcdi(file: Entry, draft: Draft) -> None:
    profile = file["profile"].text().lower()
    if profile == "sl":
        raise ValueError("its profile is sl, which lights a 3D model that the file does not hold, and has no screens")
    if profile not in ("2d", "3d", "a3", "a3d"):
        raise file["profile"].mistake("2d, 3d or a3")
    for about_the_file in ("version", "date", "geometry", "color"):
        file[about_the_file].dismiss()
    filesets = {each["region"].text(): each for each in file["files"]["fileset"].listed()}
    left = None
    for buffer in file["display"]["buffer"].listed():
        if profile == "2d":
            width = HEIGHT * np.divide(*buffer.pixels("xResolution", "yResolution"))
            left = -width / 2 if left is None else left + 0.5
        for region in buffer["region"].listed():
            files = filesets.pop(name := region["id"].text(), Entry({}))
            grid = _grid(files["geometryWarpFile"], draft)
            if profile in ("2d", "3d"):
                corners = _on_a_wall(region, left, width, draft) if left is not None else _on_a_frustum(region, draft)
                warp = grid and _flat_warp(*grid, draft)
            elif grid:
                corners, warp = _measured(files["geometryWarpFile"], *grid, draft)
            else:
                raise ValueError(f"region {name!r} has no geometryWarpFile, which the a3 profile needs")
            view = View(region.key, rectangle(region.key, corners), name)
            if warp:
                draft.attach_warp(view, warp)
            if alpha := files["alphaMap"]:
                draft.attach_mask(view, alpha["path"].text(), alpha["gammaEmbedded"].number(USUAL_GAMMA, 0.1, 10))
                for said_by_the_picture in ("componentDepth", "bitDepth"):
                    alpha[said_by_the_picture].dismiss()
            draft.add_window(region.key, [view], size=region.pixels("xResolution", "yResolution"), border=False)
        if left is not None:
            left += width
    for name, files in filesets.items():
        draft.lost.append(f"{files.key}: there is no region {name!r}")
    draft.assumed.append("each region has a mono window of its own; give each its origin on the desktop, or its node")


def _grid(warp_file: Entry, draft: Draft) -> tuple[Array, Array] | None:
    """Evenly spread places in the projector's picture, and the file's values there."""
    if not warp_file:
        return None
    values = draft.read(warp_file["path"].text(), _decode_pfm)
    if (between := warp_file["interpolation"].text("linear")) != "linear":
        draft.lost.append(f"{warp_file.key}.interpolation: {between!r}; the mesh is linear between its points")
    rows, columns = (
        np.unique(np.linspace(0, count - 1, FINEST_GRID).round().astype(int)) for count in values.shape[:2]
    )
    if max(values.shape[:2]) > FINEST_GRID:
        draft.lost.append(f"warp grids are thinned to {FINEST_GRID} points a side")
    places = np.dstack(np.meshgrid(columns / columns[-1], rows / rows[-1]))
    kept = values[np.ix_(rows, columns)]
    return places, np.where(np.isfinite(kept), kept, np.float32("nan")).astype(float)


def _on_a_wall(region: Entry, left: float, width: float, draft: Draft) -> Array:
    draft.assumed.append(f"the 2d profile has no sizes: each buffer is a wall {HEIGHT} m high and {DISTANCE:g} m away")
    x, y, wide, high = region.numbers("x", "y", "xSize", "ySize")
    shares = np.array([(x, 0, 1 - y - high), (x + wide, 0, 1 - y - high), (x, 0, 1 - y)])
    return np.asarray(shares * (width, 0, HEIGHT) + (left, DISTANCE, 0))


def _on_a_frustum(region: Entry, draft: Draft) -> Array:
    draft.assumed.append(f"the 3d profile has only angles: each screen is put {DISTANCE:g} m from the eye")
    angles = region["frustum"]
    corners = frustum(*angles.numbers("leftAngle", "rightAngle", "downAngle", "upAngle"))
    return np.asarray(DISTANCE * corners @ angles.turn().T + draft.eye)


def _flat_warp(places: Array, values: Array, draft: Draft) -> Warp:
    """The standard's values are points of the region, about a half on average. SGCT's are offsets, about zero."""
    known = values[..., :2][np.isfinite(values[..., :2]).all(axis=2)]
    if len(known) and known.mean() < 0.25:
        draft.assumed.append("a warp grid whose values lie about zero is read as SGCT reads it, as offsets")
        return Warp.from_grid(places + values[..., :2], places)
    return Warp.from_grid(places, values[..., :2] * (1, -1) + (0, 1))


def _measured(warp_file: Entry, places: Array, values: Array, draft: Draft) -> tuple[Array, Warp]:
    """The values are the points of the room that the pixels light. They are seen from the eye on their best plane."""
    if (name := warp_file["geometricUnit"].text("").lower()) not in UNITS:
        raise warp_file["geometricUnit"].mistake(f"one of {', '.join(UNITS)}")
    points = np.where(values.any(axis=2, keepdims=True), values, np.nan) @ FROM_Y_UP.T * UNITS[name]
    if warp_file["originOf3DData"].text("") != "floorCenter":
        draft.assumed.append("the eye is at the origin of the warp grids' points")
        points += (0, 0, STANDING)
    known = points[np.isfinite(points).all(axis=2)]
    if len(known) < 3:
        raise ValueError(f"{warp_file.key} has too few points for a screen")
    middle, eye = known.mean(axis=0), np.array(draft.eye)
    inward = np.linalg.svd(known - middle, full_matrices=False)[2][2]
    inward *= np.sign(inward @ (eye - middle))
    if ((eye - known) @ inward).min() < FLAT:
        raise ValueError(f"{warp_file.key} curves too far round the eye for one flat picture")
    if (bulge := np.abs((known - middle) @ inward).max()) > FLAT:
        draft.lost.append(f"{warp_file.key}: its curve of {bulge:.2f} m, so the picture is exact only from `eye`")
    right = unit(np.cross(UP if abs(inward[2]) < 0.9 else (0, np.sign(inward[2]), 0), inward))
    axes = np.array([right, np.cross(inward, right)])
    rays = points - eye
    flat = (eye + rays * (((middle - eye) @ inward) / (rays @ inward))[..., None] - middle) @ axes.T
    low, high = np.nanmin(flat, axis=(0, 1)), np.nanmax(flat, axis=(0, 1))
    corners = middle + np.array([low, (high[0], low[1]), (low[0], high[1])]) @ axes
    return corners, Warp.from_grid(places, (flat - low) / np.maximum(high - low, FLAT))
