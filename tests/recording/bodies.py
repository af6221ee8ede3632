"""A synthetic person who raises the right arm, and the files in which other programs would store them."""

import numpy as np

from cave_gestures.frames import JOINTS
from cave_gestures.geometry import named_axes

FRAMES, RATE = 40, 30
TIMES = np.arange(FRAMES) / RATE
RAISED = np.radians(np.linspace(5, 100, FRAMES))


def _body():
    still = {"head": (0, 0, 1.65), "nose": (0, 0.1, 1.63), "hips": (0, 0, 0.92)}
    for side, x in (("left", -1), ("right", 1)):
        parts = {
            "collar": (0.04, 0, 1.42),
            "shoulder": (0.18, 0, 1.4),
            "elbow": (0.2, -0.02, 1.12),
            "ear": (0.08, 0, 1.65),
        }
        parts |= {"hand": (0.21, 0.06, 0.85), "hip": (0.1, 0, 0.92), "ankle": (0.1, 0, 0.08), "toe": (0.11, 0.15, 0.02)}
        still |= {f"{side}_{part}": np.multiply(at, (x, 1, 1)) for part, at in parts.items()}
    body = {name: np.tile(np.array(at, float), (FRAMES, 1)) for name, at in still.items()}
    arm = np.column_stack([0 * RAISED, np.sin(RAISED), -np.cos(RAISED)])
    return body | {
        "right_elbow": body["right_shoulder"] + 0.28 * arm,
        "right_hand": body["right_shoulder"] + 0.56 * arm,
    }


BODY = {name: path + np.array([0.3, -1.2, 0]) for name, path in _body().items()}


def sided(pattern, **parts):
    """Labels for both sides. The pattern may use side, Side, SIDE, S and part."""
    return {
        pattern.format(side=side, Side=side.title(), SIDE=side.upper(), S=side[0].upper(), part=label): f"{side}_{part}"
        for part, label in parts.items()
        for side in ("left", "right")
    }


OURS = {name: name for name in JOINTS}
KINECT = {"SpineBase": "hips", "Head": "head", "SpineShoulder": "head", "HandTipRight": "head"} | sided(
    "{part}{Side}",
    shoulder="Shoulder",
    elbow="Elbow",
    collar="Thumb",
    hip="Wrist",
    hand="Hand",
    ankle="Ankle",
    toe="Foot",
)
AZURE = {"PELVIS": "hips", "NOSE": "nose", "HEAD": "head"} | sided(
    "{part}_{SIDE}", collar="CLAVICLE", shoulder="SHOULDER", elbow="ELBOW", hand="HAND"
)
MIXAMO = {"mixamorig:Hips": "hips", "mixamorig:Head": "head"} | sided(
    "mixamorig:{Side}{part}", collar="Shoulder", shoulder="Arm", elbow="ForeArm", hand="Hand", toe="HandIndex1"
)
MOTIVE = {"Hip": "hips", "Head": "head"} | sided(
    "{S}{part}", collar="Shoulder", shoulder="UArm", elbow="FArm", hand="Hand"
)
MARKERS = sided("{S}{part}", ear="FHD", shoulder="SHO", elbow="ELB", hand="FIN", hip="ASI", toe="TOE", ankle="ANK")
HEADSET = {"HMD": "head"} | sided("{Side}{part}", hand="Controller")
_LANDMARKS = {0: "nose", 7: "left_ear", 8: "right_ear", 23: "left_hip", 24: "right_hip"} | {
    11 + 2 * n + right: f"{side}_{part}"
    for n, part in enumerate(("shoulder", "elbow", "hand"))
    for right, side in enumerate(("left", "right"))
}
MEDIAPIPE = {str(n): _LANDMARKS.get(n, "nose" if n < 11 else "left_toe") for n in range(33)}


def stored(labels, axes="x,y,z", scale=1.0, body=BODY):
    """Each label's path, in a file for which `--axes` would be `axes`."""
    return {label: scale * body[name] @ named_axes(axes) for label, name in labels.items()}


def text(rows, separator=","):
    return "\n".join(
        separator.join(f"{cell:.6f}" if isinstance(cell, float) else str(cell) for cell in row) for row in rows
    )


def numbers(points, *leading):
    return [[*first, *rest] for *first, rest in zip(*leading, np.hstack(list(points.values())).tolist(), strict=True)]


def wide(points, pattern="{}_{}", times=TIMES, time="time"):
    header = [time, *(pattern.format(label, axis) for label in points for axis in "xyz")]
    return text([header, *numbers(points, list(times))])


def long(bodies, header="timestamp,body_id,joint,x,y,z,confidence"):
    rows = (
        [time, body, label, *path[n].tolist(), 2]
        for n, time in enumerate(TIMES.tolist())
        for body, points in bodies.items()
        for label, path in points.items()
    )
    return text([[header], *rows])


def vicon(points):
    count = len(points)
    return text(
        [
            *(["Devices"], [1000], ["", "", "Plate - Force"], ["Frame", "Sub Frame", "Fx", "Fy", "Fz"]),
            *(["", "", "N", "N", "mm/s²"], [1, 0, 1.5, 2.5, 3.5], [], ["Trajectories"], [RATE]),
            ["", "", *(cell for label in points for cell in (f"Ann:{label}", "", ""))],
            ["Frame", "Sub Frame", *"XYZ" * count],
            ["", "", *["mm"] * 3 * count],
            *numbers(points, range(7, 7 + FRAMES), [0] * FRAMES),
        ]
    )


def motive(points, space="Global"):
    def row(title, cells):
        return ["", title, *(cell for cell in cells for _ in range(7))]

    turned = {label: np.hstack([np.tile([0.1, 0.2, 0.3, 0.9], (FRAMES, 1)), path]) for label, path in points.items()}
    title = "Format Version,1.25,Take Name,A,Capture Frame Rate,120.0,Export Frame Rate,30.0,Total Frames in Take,40,"
    return text(
        [
            [f"{title}Rotation Type,Quaternion,Length Units,Millimeters,Coordinate Space,{space}"],
            [],
            row("Type", ["Bone"] * len(points)),
            row("Name", (f"Skeleton 001:{label}" for label in points)),
            row("ID", range(len(points))),
            row("Parent", ["Skeleton 001:Head"] * len(points)),
            ["", "", *(["Rotation"] * 4 + ["Position"] * 3) * len(points)],
            ["Frame", "Time (Seconds)", *"XYZWXYZ" * len(points)],
            *numbers(turned, range(FRAMES), TIMES.tolist()),
        ]
    )


def qualisys(points):
    titles = [["NO_OF_FRAMES", FRAMES], ["NO_OF_MARKERS", len(points)], ["FREQUENCY", RATE]]
    titles += [["TIME_STAMP", "2021-03-04, 10:11:12.130", 5012.25], ["DATA_INCLUDED", "3D"], ["MARKER_NAMES", *points]]
    return text([*titles, *np.hstack(list(points.values())).tolist()], "\t")


def trc(points):
    rows = [["PathFileType", 4, "(X/Y/Z)", "a.trc"], ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"]]
    rows += [
        [RATE, RATE, FRAMES, len(points), "mm"],
        ["Frame#", "Time", *(cell for label in points for cell in (label, "", ""))],
    ]
    rows += [["", "", *(f"{axis}{n + 1}" for n in range(len(points)) for axis in "XYZ")], []]
    return text([*rows, *numbers(points, range(1, FRAMES + 1), TIMES.tolist())], "\t")


def unity(points):
    rows = (
        [
            time,
            *(f"({x:.4f}, {y:.4f}, {z:.4f}),(0.0, 0.1, 0.0, 1.0)" for x, y, z in (path[n] for path in points.values())),
        ]
        for n, time in enumerate(TIMES.tolist())
    )
    return text([["Time", *(f"{label}Position,{label}Rotation" for label in points)], *rows])


def bvh(scale, positions_everywhere):
    """Y is up and the rig faces +Z. The right arm hangs in the rest pose, and turns about X."""
    rest = {name: path[0] for name, path in stored({name: name for name in BODY}, "-x,z,y", scale).items()}
    rest |= {
        f"right_{part}": rest["right_shoulder"] - (0, drop * scale, 0)
        for part, drop in (("elbow", 0.28), ("hand", 0.56))
    }
    labels = {name: label.partition(":")[2] for label, name in MIXAMO.items()}
    lines, channels = ["HIERARCHY"], []

    def joint(name, parent, *chains):
        offset, moves = rest[name] - rest.get(parent, 0), parent is None or positions_everywhere
        names = "Xposition Yposition Zposition " * moves + "Zrotation Xrotation Yrotation"
        lines.extend(
            [f"{'JOINT' if parent else 'ROOT'} {labels[name]}", "{", text([["OFFSET", *offset.tolist()]], " ")]
        )
        lines.append(f"CHANNELS {3 + 3 * moves} {names}")
        turn = np.outer(-np.degrees(RAISED) * (name == "right_shoulder"), (0, 1, 0))
        channels.append(np.hstack([np.tile(offset, (FRAMES, 1))[:, : 3 * moves], turn]))
        for first, *others in chains:
            joint(first, name, *[others] * bool(others))
        lines.extend(["End Site", "{", "OFFSET 0 1 0", "}"] * (not chains) + ["}"])

    arms = ([f"{side}_{part}" for part in ("collar", "shoulder", "elbow", "hand")] for side in ("left", "right"))
    joint("hips", None, ["head"], *arms)
    return "\n".join(
        [*lines, "MOTION", f"Frames: {FRAMES}", "Frame Time: 0.0333333", text(np.hstack(channels).tolist(), " "), "\n"]
    )
