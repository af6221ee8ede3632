"""Small files in other tools' formats."""

import io
import zipfile

import numpy as np


def xyz(x, y, z):
    return {"x": x, "y": y, "z": z}


def part(parent="", at=(0, 0, 0), **angles):
    return {"parentId": parent, "location": xyz(*at), "rotation": {"pitch": 0, "yaw": 0, "roll": 0} | angles}


def ndisplay():
    """A front wall of two overlapping tiles, a left wall and a floor, on a stage that is 10 cm high."""

    def screen(width, height, *place, **angles):
        return part(*place, **angles) | {"size": {"width": width, "height": height}}

    def viewport(name, camera, *region):
        policy = {"type": "simple", "parameters": {"screen": name}}
        return {"camera": camera, "region": dict(zip("xywh", region, strict=True)), "projectionPolicy": policy}

    def node(width, height, **viewports):
        return {"host": "127.0.0.9", "window": {"x": 5, "y": 7, "w": width, "h": height}, "viewports": viewports}

    eyes = {
        side: part("stage", (-50, 0, 170)) | {"interpupillaryDistance": 6.5, "stereoOffset": side}
        for side in ("none", "left")
    }
    screens = {
        "a": screen(200, 200, "stage", (150, -50, 100)),
        "b": screen(200, 200, "stage", (150, 50, 100)),
        "side": screen(300, 200, "turned", (150, 0, 100)),
        "ground": screen(300, 300, "stage", pitch=-90),
    }
    nodes = {
        "one": node(400, 200, a=viewport("a", "left", 0, 0, 200, 200), b=viewport("b", "left", 200, 0, 200, 200)),
        "two": node(300, 500, s=viewport("side", "none", 0, 0, 300, 200), g=viewport("ground", "", 0, 200, 300, 300)),
    }
    scene = {
        "xforms": {"stage": part(at=(0, 0, 10)), "turned": part("stage", yaw=-90)},
        "cameras": eyes,
        "screens": screens,
    }
    return {"nDisplay": {"version": "5.00", "scene": scene, "cluster": {"primaryNode": {"id": "two"}, "nodes": nodes}}}


def sgct(viewport=(), **window):
    plane = {
        "type": "ProjectionPlane",
        "lowerleft": xyz(-2, 0, -1),
        "upperleft": xyz(-2, 2, -1),
        "upperright": xyz(2, 2, -1),
    }
    viewports = [{"tracked": True, "projection": plane} | dict(viewport)]
    windows = [{"size": {"x": 800, "y": 400}, "viewports": viewports} | window]
    users = [{"eyeseparation": 0.07, "pos": xyz(0.1, 1.6, 0.5)}]
    return {"version": 1, "nodes": [{"address": "localhost", "port": 1, "windows": windows}], "users": users}


def pfm(values, order="<"):
    """`values` are rows from the top, of two or three channels."""
    values = np.dstack([values, np.full(values.shape[:2], np.nan)])[..., :3]
    header = f"PF\n{values.shape[1]} {values.shape[0]}\n{'-' * (order == '<')}1.0\n"
    return header.encode() + values.astype(f"{order}f4").tobytes()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def mpcdi_xml(profile="3d", regions=(("r", 0, 1),), angles=(0, 0, 0), files=""):
    values = zip(
        ("yaw", "pitch", "roll", "leftAngle", "rightAngle", "downAngle", "upAngle"),
        (*angles, -45, 45, 0, 45),
        strict=True,
    )
    frustum = "<frustum>" + "".join(f"<{tag}>{value}</{tag}>" for tag, value in values) + "</frustum>"
    listed = "".join(
        f'<region id="{name}" x="{x}" y="0" xsize="{wide}" ysize="1" XResolution="400" YResolution="200">'
        f"{frustum * (profile == '3d')}</region>"
        for name, x, wide in regions
    )
    return (
        f'<MPCDI profile="{profile}" version="2.0"><display><buffer xResolution="700" yResolution="200">{listed}'
        f'</buffer></display><files><fileset region="r">{files}</fileset></files></MPCDI>'
    )
