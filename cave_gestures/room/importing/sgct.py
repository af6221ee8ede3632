"""SGCT's JSON. Metres, with X right, Y up and -Z forward."""

from collections import Counter
from pathlib import PurePath
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from ...geometry import Array, as_point
from ..cylinder import Cylinder
from ..warp import SQUARE, Warp
from .draft import FROM_Y_UP, GUESSED_DISTANCE, STANDING, Draft, View, frustum, rectangle
from .entry import Entry

STEREO = {
    "none": "mono",
    "no_stereo": "mono",
    "active": "quad-buffer",
    "quadbuffer": "quad-buffer",
    "side_by_side": "side-by-side",
    "top_bottom": "top-bottom",
    "anaglyph_red_cyan": "anaglyph",
}
EYES = {"center": None, "left": "left", "right": "right"}
EYE_DISTANCE = 0.06  # SGCT's default
GUESSED_SIZE, GUESSED_RADIUS, GUESSED_HEIGHT = (1920, 1080), 2.5, 2.5  # pixels, and metres


def _point(entry: Entry, default: float | None = None) -> Array:
    return np.asarray(FROM_Y_UP @ entry.numbers("x", "y", "z", default=default))


def read_sgct(file: Entry, draft: Draft) -> None:
    file["version"].dismiss()
    users = file["users"].listed()
    user = next((each for each in users if each["name"].text("default") == "default"), users[0] if users else Entry({}))
    for other in users:
        if other is not user:
            draft.lost.append(f"{other.key}: a second user; every viewport looks from {user.key}")
            other.dismiss()
    draft.eye = as_point(_point(user["pos"], default=0))
    draft.settings["eye_distance"] = user["eyeseparation"].number(EYE_DISTANCE)

    nodes, names = file["nodes"].listed(), {}
    if len(nodes) > 1:
        hosts = Counter(node["address"].text() for node in nodes)
        for number, node in enumerate(nodes):
            names[node] = host if hosts[host := node["address"].text()] == 1 else f"{host}-{number}"
        master = file["masteraddress"].text("")
        draft.settings["nodes"] = [names[node] for node in sorted(nodes, key=lambda n: n["address"].value != master)]
    inverted: dict[str, bool] = {}
    for node in nodes:
        for window in node["windows"].listed():
            _read_window(window, names.get(node), draft, inverted)
    draft.settings["swap_eyes"] = swapped = bool(inverted) and all(inverted.values())
    for key in (key for key, wanted in inverted.items() if wanted != swapped):
        draft.lost.append(f"{key}.stereo: its inversion, since swap_eyes holds for the whole room")


def _read_window(window: Entry, node: str | None, draft: Draft, inverted: dict[str, bool]) -> None:
    if not window["draw3d"].flag(True):
        draft.lost.append(f"{window.key}: a window that draws no 3D")
        window.dismiss()
        return
    size, asked = window["size"].pixels("x", "y") if window["size"] else GUESSED_SIZE, window["stereo"].text("none")
    stereo = STEREO.get(asked.removesuffix("_inverted"))
    if stereo is None:
        draft.lost.append(f"{window.key}.stereo: the mode {asked!r}; the window is mono")
        stereo = "mono"
    views = [view for viewport in window["viewports"].listed() if (view := _view(viewport, size, draft))]
    if views and not window["size"]:
        (_, _, across, up), cylinder = (
            views[0].settings["area"],
            draft.cylinders.get(views[0].settings.get("screen", "")),
        )
        width, height = (cylinder or views[0].screen).size
        size = size[0], min(max(round(size[0] * across / up * height / width), 1), 2**15)
        draft.to_measure.append(f"the size in pixels of each window that has none, such as {window.key}")
    if stereo != "mono" or any(view.settings["eye"] for view in views):
        inverted[window.key] = stereo != "mono" and asked.endswith("_inverted")
    mirrored = np.array([window["mirrorx"].flag(), window["mirrory"].flag()])
    for view in views:
        if stereo != "mono" and view.settings.pop("eye"):
            draft.lost.append(f"{view.key}.eye: its window shows both")
        if mirrored.any():
            start, extent = np.reshape(view.settings["area"], (2, 2))
            view.settings["area"] = [*np.where(mirrored, 1 - start - extent, start), *extent]
            view.settings["keystone"] = np.where(mirrored, 1 - SQUARE, SQUARE).tolist()
    draft.add_window(
        window.key,
        views,
        size=size,
        origin=[round(at) for at in window["pos"].numbers("x", "y")] if window["pos"] else None,
        border=window["border"].flag(True),
        fullscreen=window["fullscreen"].flag(),
        stereo=stereo,
        node=node,
    )


def _view(viewport: Entry, pixels: tuple[int, int], draft: Draft) -> View | None:
    projection, settings = viewport["projection"], dict[str, Any]()
    match kind := projection["type"].text("none"):
        case "ProjectionPlane":
            lower, upper, far = (_point(projection[corner]) for corner in ("lowerleft", "upperleft", "upperright"))
            corners = np.array([lower, lower + far - upper, upper])
        case "PlanarProjection":
            corners = _planar(projection, draft)
        case "CylindricalProjection":
            name = _cylinder(projection, draft)
            corners, settings = draft.cylinders[name].part((0.45, 0, 0.1, 1)).corners[[0, 1, 3]], {"screen": name}
        case _:
            draft.lost.append(f"{viewport.key}: the projection {kind!r}; only planes and cylinders are read")
            viewport.dismiss()
            return None
    if (eye := viewport["eye"].text("center")) not in EYES:
        raise viewport["eye"].mistake("center, left or right")
    if not viewport["tracked"].flag():
        draft.assumed.append("every viewport follows the head, also those that are not `tracked`")
    area = [*viewport["pos"].numbers("x", "y", default=0), *viewport["size"].numbers("x", "y", default=1)]
    if min(area[2:]) <= 0:
        raise viewport["size"].mistake("above 0")
    view = View(viewport.key, rectangle(projection.key, corners), settings=settings | {"area": area, "eye": EYES[eye]})
    for entry, attach in ((viewport["mesh"], _attach_mesh), (viewport["blendmask"], _attach_mask)):
        try:
            if entry:
                attach(view, entry.text(), pixels, draft)
        except FileNotFoundError:
            draft.lost.append(f"{entry.key}: {entry.text()!r} is not in the file's folder")
    return view


def _cylinder(projection: Entry, draft: Draft) -> str:
    """SGCT's is a whole panorama, as high as its radius, from `heightoffset` radii above the origin."""
    radius = projection["radius"].number(GUESSED_RADIUS, least=0.1, most=30)
    x, y, z = draft.eye
    if projection["heightoffset"].value is None:
        height = z - STANDING, z - STANDING + GUESSED_HEIGHT
    else:
        height = (bottom := radius * projection["heightoffset"].number(least=-3, most=3)), bottom + radius
    cylinder = Cylinder(radius, (-180, 180), height, (x, y))
    name = next(
        (name for name, each in draft.cylinders.items() if each == cylinder), f"ring-{len(draft.cylinders) + 1}"
    )
    draft.cylinders[name] = cylinder
    draft.to_measure.append(
        f"cylinders.{name}: its radius, its bottom and top, and its arc, which is taken to have the front in its middle"
    )
    return name


def _planar(projection: Entry, draft: Draft) -> Array:
    fov, orientation = projection["fov"], projection["orientation"]
    half = {name: fov[name].number() / 2 if fov[name] else None for name in ("hfov", "vfov")}
    left, right = fov.numbers("left", "right", default=half["hfov"])
    down, up = fov.numbers("down", "up", default=half["vfov"])
    if orientation["w"]:
        turn = FROM_Y_UP @ Rotation.from_quat(orientation.numbers(*"xyzw")).as_matrix() @ FROM_Y_UP.T
    else:
        turn = orientation.turn()
    corners, offset = frustum(-left, right, -down, up) @ turn.T, _point(projection["offset"], default=0)
    if distance := projection["distance"] or fov["distance"]:
        return np.asarray(distance.number() * corners + offset)
    draft.to_measure.append(
        f"each screen's corners: the file gives only angles, so they are put {GUESSED_DISTANCE:g} m from the eye"
    )
    return np.asarray(GUESSED_DISTANCE * corners + offset + draft.eye)


def _attach_mask(view: View, name: str, _: Any, draft: Draft) -> None:
    if name.lower().endswith(".png"):
        draft.attach_mask(view, name)
    else:
        draft.lost.append(f"{view.key}.blendmask: {name!r}; save it as PNG")


def _attach_mesh(view: View, name: str, pixels: tuple[int, int], draft: Draft) -> None:
    start, extent = np.reshape(view.settings["area"], (2, 2))
    match PurePath(name).suffix.lower():
        case ".obj":  # it spans the window, from -1 to 1
            mesh = draft.read(name, Warp.from_obj)
            draft.attach_warp(view, Warp(((mesh.shown + 1) / 2 - start) / extent, (mesh.taken - start) / extent))
        case ".data":  # Paul Bourke's: it spans the viewport, from -1 to 1 in height
            grid = draft.read(name, _bourke_grid)
            aspect = np.divide(*(extent * pixels))
            draft.attach_warp(view, Warp.from_grid((grid[..., :2] / (aspect, 1) + 1) / 2, grid[..., 2:4]))
            if (grid[..., 4] != 1).any():
                draft.lost.append(f"{view.key}.mesh: its intensities; give the viewport a mask instead")
        case _:
            draft.lost.append(f"{view.key}.mesh: {name!r}; only .obj and .data meshes are read")


def _bourke_grid(data: bytes) -> Array:
    words = data.split()
    columns, rows = map(int, words[1:3]) if len(words) > 3 else (0, 0)
    if min(columns, rows) < 2 or len(words) != 3 + 5 * columns * rows:
        raise ValueError("it must have a type, its columns and rows, and five numbers for each point")
    return np.array(words[3:], float).reshape(rows, columns, 5)
