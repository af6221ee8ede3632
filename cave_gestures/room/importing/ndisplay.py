"""Unreal's nDisplay, as JSON. X is forward, Y right and Z up, and each part hangs from a parent."""

import numpy as np

from ...geometry import Array, as_point
from .draft import Draft, View, rectangle
from .entry import Entry

DEEPEST = 64  # parents; more is a loop
EYES = {"none": None, "left": "left", "right": "right"}


class _Scene:
    def __init__(self, scene: Entry, version: str) -> None:
        self.unit, self._parent = (1.0, "parent") if version == "4.26" else (0.01, "parentId")
        self.cameras, self.screens = scene["cameras"].named(), scene["screens"].named()
        self._parts = scene["xforms"].named() | self.cameras | self.screens

    def lineage(self, part: Entry) -> list[Entry]:
        chain = [part]
        while name := chain[-1][self._parent].text(""):
            if name not in self._parts or len(chain) > DEEPEST:
                raise chain[-1][self._parent].mistake("a part of the scene that does not hang from this one")
            chain.append(self._parts[name])
        return chain

    def placed(self, part: Entry, points: Array) -> Array:
        for link in self.lineage(part):
            offset = np.multiply(link["location"].numbers("y", "x", "z", default=0), self.unit)
            points = points @ link["rotation"].turn().T + offset
        return points

    def corners(self, screen: Entry) -> Array:
        width, height = np.multiply(screen["size"].numbers("width", "height"), self.unit / 2)
        return self.placed(screen, np.array([(-width, 0, -height), (width, 0, -height), (-width, 0, height)]))


def _find(parts: dict[str, Entry], name: Entry, kind: str) -> Entry:
    if name.text() not in parts:
        raise name.mistake(f"one of the scene's {kind}")
    return parts[name.text()]


def read_ndisplay(file: Entry, draft: Draft) -> None:
    root = file["nDisplay"]
    if not root["scene"]:
        raise ValueError(
            "it has no `scene` section, and so no screens; export the configuration from Unreal's nDisplay editor again"
        )
    scene, cluster = _Scene(root["scene"], root["version"].text("")), root["cluster"]
    nodes = cluster["nodes"].named()
    primary = (cluster["primaryNode"] or cluster["masterNode"])["id"]
    if primary and primary.text() not in nodes:
        raise primary.mistake("one of the cluster's nodes")
    if len(nodes) > 1:
        draft.settings["nodes"] = sorted(nodes, key=lambda name: name != primary.value)
    cameras: list[Entry] = []
    for name, node in nodes.items():
        window, views = node["window"], []
        regions = [each["region"].numbers("x", "y", "w", "h", default=0) for each in node["viewports"].named().values()]
        extent = [max((region[axis] + region[axis + 2] for region in regions), default=0) for axis in (0, 1)]
        if min(extent) < 1:
            draft.lost.append(f"{node.key}: its window is empty, as a control window's may be")
            node.dismiss()
            continue
        if any(window.numbers("w", "h")):
            size = window.pixels("w", "h")
        else:
            size = round(extent[0]), round(extent[1])
            draft.assumed.append("a window of 0 x 0 is as large as its viewports")
        for viewport in node["viewports"].named().values():
            if found := _view(viewport, size, scene, draft):
                views.append(found[0])
                cameras.append(found[1])
        if node["outputRemap"]["bEnable"].flag():
            draft.lost.append(f"{node.key}.outputRemap: its mesh; give the viewports a warp or a keystone instead")
        node["outputRemap"].dismiss()
        draft.add_window(
            node.key,
            views,
            size=size,
            origin=[round(at) for at in window.numbers("x", "y", default=0)],
            border=False,
            fullscreen=node["fullScreen"].flag(),
            node=name if len(nodes) > 1 else None,
        )
    if cameras:
        _read_eyes(list(dict.fromkeys(cameras)), scene, draft)


def _view(viewport: Entry, size: tuple[int, int], scene: _Scene, draft: Draft) -> tuple[View, Entry] | None:
    policy = viewport["projectionPolicy"]
    if (kind := policy["type"].text().lower()) != "simple":
        advice = "import its MPCDI file instead" if kind == "mpcdi" else "only `simple` has a flat screen"
        draft.lost.append(f"{viewport.key}: the projection policy {kind!r}; {advice}")
        viewport.dismiss()
        return None
    name = policy["parameters"]["screen"]
    screen = _find(scene.screens, name, "screens")
    default = scene.cameras.get("DefaultViewPoint", next(iter(scene.cameras.values()), Entry({})))
    camera = _find(scene.cameras, viewport["camera"], "cameras") if viewport["camera"] else default
    corners = scene.corners(screen)
    at_the_eye = np.linalg.norm(corners[1:].mean(axis=0) - scene.placed(camera, np.zeros(3))) < 0.01
    if at_the_eye or camera in scene.lineage(screen):
        draft.lost.append(f"{viewport.key}: its screen {name.text()!r} moves with the head, and is no part of the room")
        viewport.dismiss()
        return None
    if (offset := camera["stereoOffset"].text("none").lower()) not in EYES:
        raise camera["stereoOffset"].mistake("none, left or right")
    left, top, width, height = np.divide(viewport["region"].numbers("x", "y", "w", "h"), size * 2).tolist()
    settings = {"area": (left, 1 - top - height, width, height), "eye": EYES[offset]}
    return View(viewport.key, rectangle(screen.key, corners), name.text(), settings), camera


def _read_eyes(cameras: list[Entry], scene: _Scene, draft: Draft) -> None:
    def read(camera: Entry) -> list[float]:
        distance = camera["interpupillaryDistance"].number(0.064 / scene.unit) * scene.unit
        # Unreal swaps only a stereo pair, and never an eye that has an output of its own.
        swapped = camera["swapEyes"].flag() and camera["stereoOffset"].text("none").lower() == "none"
        return [distance, swapped, *scene.placed(camera, np.zeros(3))]

    distance, swapped, *place = first = read(cameras[0])
    draft.eye = as_point(np.array(place))
    draft.settings |= {"eye_distance": distance, "swap_eyes": bool(swapped)}
    for camera in cameras[1:]:
        if not np.allclose(read(camera), first, atol=1e-4):
            draft.lost.append(f"{camera.key}: a second viewpoint; every viewport looks from {cameras[0].key}")
    for camera in (camera for camera in scene.cameras.values() if camera not in cameras):
        draft.lost.append(f"{camera.key}: a camera that none of the room's viewports uses")
        camera.dismiss()
    mono = [
        views[0].key
        for settings, views in draft.windows
        if "stereo" not in settings and not any(view.settings["eye"] for view in views)
    ]
    if mono:
        which = (
            "the windows are"
            if len(mono) == len(draft.windows)
            else f"{len(mono)} of the windows, as that of {mono[0]}, are"
        )
        draft.assumed.append(
            f"{which} mono, since nDisplay takes its stereo mode from the command line; for -quad_buffer_stereo, "
            "-dc_dev_side_by_side or -dc_dev_top_bottom, give each its `stereo`"
        )
