"""Files of whole bodies, as other programs write them. All are synthetic."""

from itertools import permutations, product

import cv2
import ezc3d
import numpy as np
import pytest
import scipy.io
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cave_gestures import Pipeline, Recording
from cave_gestures.errors import RecordingError
from cave_gestures.frames import HANDS, JOINTS
from cave_gestures.geometry import rotation
from cave_gestures.recording.importing.formats import read_file
from cave_gestures.recording.importing.names import name_of
from cave_gestures.recording.importing.options import ImportOptions
from tests.recording.bodies import (
    AZURE,
    BODY,
    FRAMES,
    HEADSET,
    KINECT,
    MARKERS,
    MEDIAPIPE,
    MIXAMO,
    MOTIVE,
    OURS,
    RATE,
    TIMES,
    bvh,
    long,
    motive,
    numbers,
    qualisys,
    sided,
    stored,
    text,
    trc,
    unity,
    vicon,
    wide,
)
from tests.synthetic import performance

ALL_AXES = [
    ",".join(map(str.__add__, signs, order, strict=True))
    for order in permutations("xyz")
    for signs in product(("", "-"), repeat=3)
]
MILLISECONDS = np.round(1000 * TIMES).astype(int)
HELD = {name: path + np.array([0, 1, 0]) for name, path in BODY.items()}
HELD["left_hand"] += (0, 0.2, 0.25)


@pytest.fixture
def read(tmp_path):
    def run(content, name="take.csv", encoding="utf-8", **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode(encoding))
        return read_file(tmp_path / name, ImportOptions(**options))

    return run


def assert_is_the_body(imported, joints=JOINTS, person=0, within=0.002, body=BODY):
    frames = list(imported.recording)
    assert [frame.time for frame in frames] == pytest.approx(TIMES, abs=0.001)
    for name in joints:
        assert np.abs([frame.people[person].joints[name] for frame in frames] - body[name]).max() < within, name


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(ALL_AXES),
    st.sampled_from([1, 100, 1000, 1 / 0.0254]),
    st.sampled_from([OURS, KINECT, AZURE, MIXAMO]),
)
def test_the_body_shows_any_axes_and_units(read, axes, scale, labels):
    imported = read(wide(stored(labels, axes, scale)))
    assert_is_the_body(imported)
    assert any(note.startswith(f"axes: {axes} ") for note in imported.notes)


FILES = {
    "kinect, in ticks": wide(
        stored(KINECT, "x,-z,y"), "{}.{}", [637 * 10**15 + round(t * 1e7) for t in TIMES], "RelativeTime"
    ),
    "kinect, by the clock": wide(
        stored(KINECT, "x,-z,y"), "{}{}", [f"12:03:{4 + t // 1000:02}:{t % 1000:03}" for t in MILLISECONDS]
    ),
    "over midnight": wide(stored(OURS), times=(np.datetime64("2021-12-31T23:59:59.5") + MILLISECONDS).astype(str)),
    "azure, wide": wide(stored(AZURE, "-x,-z,-y", 1000), "K4ABT_JOINT_{}_pos_{}", 1e6 * TIMES, "timestamp_usec"),
    "azure, long": long({1: stored(AZURE, "-x,-z,-y", 1000)}),
    "long, under other headings": long({1: stored(KINECT, "x,-z,y")}, "t,take,what,pos_x,pos_y,pos_z,state"),
    "long, typed carelessly": long({1: stored(OURS)}).replace("head", "Head ", 3),
    "with marks between thousands": wide(stored(OURS, scale=1000))
    .replace(",1650.", ',"1,650".')
    .replace('".000000', '.0"'),
    "vicon": vicon(stored(MARKERS, "-y,x,z", 1000)),
    "motive": motive(stored(MOTIVE, "-x,z,y", 1000)),
    "qualisys": qualisys(stored(MARKERS, "y,-x,z", 1000)),
    "trc": trc(stored(MARKERS, "z,x,y", 1000)),
    "unity": unity(stored(MIXAMO, "x,z,y")),
}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_each_programs_export_needs_no_option(read, kind, encoding):
    assert_is_the_body(read(FILES[kind], encoding=encoding))


@pytest.mark.parametrize("axes", ["x,y,z", "x,z,y", "x,-z,y", "-z,x,y", "y,x,z"])
@pytest.mark.parametrize("write", [wide, unity, lambda points: long({0: points}, "time,user,device,x,y,z,ok")])
def test_a_headset_and_controllers(read, axes, write):
    assert_is_the_body(read(write(stored(HEADSET, axes, body=HELD))), ("head", *HANDS), body=HELD)


@pytest.mark.parametrize("pattern", ["{1}{0}", "{1}_{0}", "landmark_{0}_{1}", "pose_{0}_{1}", "long"])
def test_mediapipes_numbered_landmarks(read, pattern):
    body = {name: path - BODY["hips"] for name, path in BODY.items()}
    points = stored(MEDIAPIPE, "-x,-z,-y", body=body)
    imported = read(
        long({0: points}, "time,a,landmark,x,y,z,visibility") if pattern == "long" else wide(points, pattern)
    )
    assert_is_the_body(imported, body=body | {"head": body["nose"]})
    assert "numbering: MediaPipe's, by the body's proportions" in imported.notes


def test_landmarks_that_are_shares_of_a_video_need_its_size(read):
    body = {name: path - BODY["hips"] for name, path in BODY.items()}
    points = {
        label: path / (3.2, 1.8, 3.2) + (0.5, 0.7, 0)
        for label, path in stored(MEDIAPIPE, "-x,-z,-y", body=body).items()
    }
    with pytest.raises(RecordingError, match="--video-size"):
        read(wide(points))
    joints = list(read(wide(points), video_size=(1280, 720)).recording)[-1].people[0].joints
    reach = np.subtract(joints["right_hand"], joints["left_shoulder"])
    assert reach == pytest.approx(BODY["right_hand"][-1] - BODY["left_shoulder"][-1], abs=0.02)


def test_numbered_joints_with_no_header_or_in_an_array(read, tmp_path):
    arms = [f"{side}_{part}" for side in ("left", "right") for part in ("shoulder", "elbow", "hand", "hand")]
    legs = [f"{side}_{part}" for side in ("left", "right") for part in ("hip", "hip", "ankle", "toe")]
    for trunk in (["hips", "hips", "left_collar", "head"], ["head", "left_collar", "hips", "hips"]):
        points = stored(dict(enumerate(trunk + arms + legs)), "x,-z,y")
        assert_is_the_body(read(text(numbers(points, TIMES.tolist()), " ")))
        scipy.io.savemat(tmp_path / "a.mat", {"d_skel": np.stack(list(points.values())).transpose(0, 2, 1)})
        assert_is_the_body(read(None, "a.mat"))


@pytest.mark.parametrize(
    ("scale", "positions_everywhere", "within"), [(100, False, 0.002), (100, True, 0.002), (17.7, False, 0.06)]
)
def test_bvh(read, scale, positions_everywhere, within):
    assert_is_the_body(read(bvh(scale, positions_everywhere), "take.BVH"), within=within)


def test_c3d(read, tmp_path):
    points, file = stored(MARKERS, "-y,x,z", 1000), ezc3d.c3d()
    for key, value in (("RATE", [RATE]), ("LABELS", list(points)), ("UNITS", ["mm"])):
        file["parameters"]["POINT"][key]["value"] = value
    file["data"]["points"] = np.concatenate(
        [np.stack(list(points.values())).transpose(2, 0, 1), np.ones((1, len(points), FRAMES))]
    )
    file.write(str(tmp_path / "a.c3d"))
    assert_is_the_body(read(None, "a.c3d"))
    whole = (tmp_path / "a.c3d").read_bytes()
    for broken in (b"", b"not a C3D file" * 99, whole[:600], whole[:-3000]):
        (tmp_path / "a.c3d").write_bytes(broken)
        with pytest.raises(RecordingError, match="C3D"):
            read(None, "a.c3d")


def test_arms_with_no_head(read):
    labels = sided("{side}_{part}", shoulder="shoulder", hand="hand")
    assert_is_the_body(read(wide(stored(labels, "x,-z,y"))), labels)


def test_a_tilted_sensor_is_levelled_and_never_mirrors_anybody(read):
    for pitch in (-30, 20):
        tilted = {name: path @ rotation(0, pitch).T for name, path in BODY.items()}
        assert_is_the_body(read(wide(stored(KINECT, "x,-z,y", body=tilted))))
        assert_is_the_body(read(wide(stored(OURS, "x,-z,y", body=tilted))), body=tilted)


def test_several_bodies_are_kept_apart_and_one_can_be_chosen(read):
    other = {name: path + np.array([1, 0, 0]) for name, path in BODY.items()}
    bodies = {72057594037928001: stored(KINECT, "x,-z,y"), 72057594037928002: stored(KINECT, "x,-z,y", body=other)}
    side_by_side = {
        f"body{n}_{label}": path for n, points in enumerate(bodies.values()) for label, path in points.items()
    }
    rows = zip(*(numbers(points, TIMES.tolist(), [body] * FRAMES) for body, points in bodies.items()), strict=True)
    in_turn = wide(stored(KINECT)).partition("\n")[0].replace("time", "time,TrackingId") + "\n" + text(sum(rows, ()))
    for content, name in (
        (long(bodies), "72057594037928002"),
        (wide(side_by_side), "body 1"),
        (in_turn, "72057594037928002"),
    ):
        for fps in (None, RATE):
            assert_is_the_body(imported := read(content, fps=fps))
            assert_is_the_body(imported, person=1, body=other)
        assert_is_the_body(read(content, body=name), body=other)
    for fps in (None, RATE):
        with pytest.raises(RecordingError, match="several joints or bodies in turn"):
            read(in_turn.replace("TrackingId", "who"), fps=fps)
    assert_is_the_body(read(in_turn, columns=in_turn.partition("\n")[0].replace("TrackingId", "body")))


def test_zeros_are_not_seen_and_a_dropped_frame_leaves_a_gap(read):
    points = stored(OURS)
    points["left_hand"][3] = 0
    for path in points.values():
        path[5] = 0
    lines = wide(points, times=range(FRAMES), time="frame").split("\n")
    frames = list(read("\n".join(lines[:9] + lines[10:]), fps=10).recording)
    assert "left_hand" not in frames[3].people[0].joints and frames[5].people == ()
    assert [frame.time for frame in frames[7:9]] == pytest.approx([0.7, 0.9])


def test_millimetres_with_three_decimals_are_not_thousands_and_columns_keep_their_units(read):
    (frame, _) = read(
        "t,x,y,z\n,mm,mm,mm\n0,-312.418,145.902,874.066\n0.1,1.100,2.200,3.300", columns="t,y,x,z"
    ).recording
    assert frame.people[0].joints == {"right_hand": pytest.approx((0.145902, -0.312418, 0.874066))}


T_POSE = BODY | {
    f"{side}_{part}": BODY[f"{side}_shoulder"] + (x * reach, 0, 0)
    for side, x in (("left", -1), ("right", 1))
    for part, reach in (("elbow", 0.28), ("hand", 0.56))
}
STRANGE = {f"M{n}": name for n, name in enumerate(JOINTS)}
REFUSED = [
    (wide(stored(STRANGE)), {}, "no hand; it has 'time', 'M0_x'.*--columns"),
    (vicon(stored(STRANGE)), {}, "no hand; it has 'Ann:M0.*--columns"),
    (long({1: stored(STRANGE)}), {"fps": 30}, "no hand; it has 'M0', 'M1'"),
    (long({1: stored(STRANGE)}, "t,a,b,x,y,z,c"), {"fps": 30}, "several joints or bodies in turn"),
    (wide(stored({"head": "head"})), {}, "no hand"),
    (wide(stored(OURS, "x,z,y", body=T_POSE)), {}, "--axes x,-z,y if .* or --axes x,z,y if they are left-handed"),
    (wide(stored({"HandRight": "right_hand"}, "x,z,y")), {}, "which way is up.*--axes"),
    (
        wide(stored(HEADSET, "x,-z,y", body={name: path - (0, 0, 1.65) for name, path in HELD.items()})),
        {},
        "a head and hands alone.*--axes",
    ),
    (wide(stored({name: name for name in JOINTS[4:]}, "x,-z,y")), {}, "--axes"),
    (wide(stored(OURS, scale=1000)), {"units": "m"}, "m tall; give --units 1mm"),
    (
        wide({label: np.random.default_rng(n).normal(0, 3.0**n, (FRAMES, 3)) for n, label in enumerate(JOINTS)}),
        {},
        "proportions",
    ),
    (motive(stored(MOTIVE), "Local"), {}, "global coordinates"),
    (long({1: stored(OURS)}), {"body": "2"}, "no body '2'; it has '1'"),
    (bvh(100, False)[:-300], {"name": "a.bvh"}, "promises 40 frames"),
    (bvh(100, False).replace("Xrotation", "Wrotation"), {"name": "a.bvh"}, "not a readable BVH"),
]


@pytest.mark.parametrize(("content", "options", "why"), REFUSED, ids=[why for *_, why in REFUSED])
def test_what_a_file_cannot_tell_is_asked_for(read, content, options, why):
    with pytest.raises(RecordingError, match=why):
        read(content, **options)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        *(
            (label, ("right", "hand"))
            for label in ("RHand", "hand_r", "Bip01 R Hand", "RightHandAnchor", "hand.R", "Hand")
        ),
        *(
            (label, None)
            for label in ("HandTipRight", "RightHandThumb1", "RightHand Rotation", "velocity_head", "ShoulderCenter")
        ),
        ("lShldr", ("left", "shldr")),
        ("CenterEyeAnchor", ("", "centereye")),
    ],
)
def test_names(label, expected):
    assert (name_of(label) and name_of(label)[1:]) == expected


def test_a_kinect_file_is_summarised_drawn_and_recognised(cli, tmp_path, starter):
    times, made = performance("swipe-left")
    points = stored(
        {
            label: name
            for label, name in KINECT.items()
            if name in JOINTS and "Spine" not in label and "Tip" not in label
        },
        "x,-z,y",
        body=made,
    )
    (tmp_path / "k.csv").write_text(wide(points, times=times))
    said = cli("import", "k.csv", "--picture", "k.png").stdout
    assert "axes: x,-z,y (Y up, right-handed), by the body's shape" in said and "right_hand (from hand_right)" in said
    pipeline = Pipeline(starter)
    events = [event for frame in Recording.load(tmp_path / "k.cgr") for event in pipeline.push(frame)]
    assert [event.name for event in events if event.kind == "gesture"] == ["swipe-left"]
    assert (np.abs(cv2.imread(str(tmp_path / "k.png")) - np.array([0, 123, 224])).max(axis=2) < 9).sum() > 300
