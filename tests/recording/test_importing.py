import cv2
import h5py
import numpy as np
import pytest
import scipy.io

from cave_gestures.errors import RecordingError
from cave_gestures.recording.importing.images import read_images
from cave_gestures.recording.importing.options import ImportOptions
from cave_gestures.recording.importing.tables import read_table

CLEAN = "time,x,y,z\n0,0.1,0.25,1.5\n0.05,-0.2,0.3,1.25\n0.1,0.3,0.2,1\n"
EXPECTED = [0, 0.1, 0.25, 1.5, 0.05, -0.2, 0.3, 1.25, 0.1, 0.3, 0.2, 1]
IMAGES = np.random.default_rng(0).integers(500, 4000, (11, 240, 320), dtype=np.uint16)
LENS, MATRIX = [290, 291, 161, 118], np.array([[290, 0, 161], [0, 291, 118], [0, 0, 1]])
SLOPE = np.add.outer(5 * np.arange(200), 4 * np.arange(260)).astype(np.uint16) + 1500


def table(folder, text, **options):
    (folder / "take.csv").write_bytes(text.encode())
    return list(read_table(folder / "take.csv", ImportOptions(**options)).recording)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN, {}),
        ("\ufeff" + CLEAN.replace("\n", "\r\n").upper(), {}),
        (CLEAN.replace(",", ";").replace(".", ","), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", ", "), {}),
        (CLEAN.replace(",", "   "), {}),
        (CLEAN.replace("\n", ",\n"), {}),
        ("Session 3, left wall\n\n" + CLEAN.replace("\n", "\n,,,\n\n"), {}),
        (CLEAN.partition("\n")[2], {}),
        (CLEAN.partition("\n")[2] + "# the end\n", {}),
        ("#,time,x,y,z,note\n1,0,0.1,0.25,1.5\n2,0.05,-0.2,0.3,1.25,slow\n3,0.1,0.3,0.2,1", {}),
        ("Left wall,,,\n,,,\n" + CLEAN.partition("\n")[2], {}),
        (CLEAN.replace("z\n", "z\n-,-,-,-\n"), {}),
        (CLEAN.replace("z\n", "z,note\n").replace("1.5", "1.5,one\u2028two\x0cthree"), {}),
        ("t (ms);x (cm);y (cm);z (cm)\nms;cm;cm;cm\n0;10,0;25;150,000\n50;-20;30;125\n100;30;20;100", {}),
        ("# " + CLEAN.replace(",", " ") + "# the end\n", {}),
        ("t,x,y,z\nms,cm,cm,cm\n0,10,25,150\n50,-20,30,125\n100,30,20,100", {}),
        (
            '"Z (mm)",note,Y (mm),X (mm),Time [ms]\n1500,"a, b",250,100,7000\n1250,,300,-200,7050\n1000,,200,300,7100',
            {},
        ),
        ("10 150 -25 5000\n-20 125 -30 5050\n30 100 -20 5100", {"units": "cm", "time_units": "ms", "axes": "x,-z,y"}),
        ("a,b,c\n0.1,0.25,1.5\n-0.2,0.3,1.25\n0.3,0.2,1", {"columns": "x,y,z", "fps": 20}),
    ],
)
def test_a_path_reads_the_same_however_it_was_saved(tmp_path, text, options):
    frames = table(tmp_path, text, **options)
    assert [v for frame in frames for v in (frame.time, *frame.people[0].joints["right_hand"])] == pytest.approx(
        EXPECTED
    )


def test_joints_are_found_by_name_and_a_gap_stays_a_gap(tmp_path):
    first, second = table(
        tmp_path, "t,Head.X,Head.Y,Head.Z,HandLeftX,HandLeftY,HandLeftZ\n0,0,0,1.7,-0.2,0.3,1.2\n.1,0,0,1.6,,,NaN"
    )
    assert first.people[0].joints == {"head": (0, 0, 1.7), "left_hand": (-0.2, 0.3, 1.2)}
    assert second.people[0].joints == {"head": (0, 0, 1.6)}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "no rows"),
        (CLEAN.replace("0.05", "#DIV/0!"), "line 3, column 1"),
        ("t,x,y,z\n0,1,1,\n0.1,1,1,", "x, y and z for right_hand"),
        ("time,x,y,z\n", "no rows"),
        (CLEAN.replace("0.3,1.25", "oops,1.25"), "line 3, column 3: 'oops'"),
        (CLEAN.replace("0.05", "0.5"), "line 4: the time"),
        (CLEAN.replace("0.05", "0"), "line 3: the time is repeated"),
        (CLEAN.replace("0.05", ""), "line 3: the time is missing"),
        (CLEAN.replace("0.05", "0.00001").replace("\n0.1,", "\n0.00002,"), "1e-05 seconds apart"),
        ('t,x (mm),y (mm),z (mm)\n0,250,-100.5,"1,200"', "line 2: '1,200' may be thousands"),
        ("t;x (mm);y (mm);z (mm)\n0;250;-100,5;1.200", "line 2: '1.200' may be thousands"),
        pytest.param(CLEAN + "x" * 2**18, "line 5: field larger", id="a huge cell"),
        (CLEAN.replace("1.25", "1,25"), "line 3 has 5 cells"),
        (CLEAN.replace("1.5", "1500"), "--units mm"),
        (CLEAN.replace(",z", ",w"), "no column for right_hand z"),
        (CLEAN.replace("time", "x"), "2 columns give right_hand x"),
        (CLEAN.replace("time", "frame"), "--fps"),
        ("time,x,y,z\n0,0,0,1\n70000,1,1,1", "--time-units ms, us, ticks"),
        ("0,0,0,0\n0.1,1,1,0.1", "--columns"),
    ],
)
def test_a_bad_or_ambiguous_table_says_why(tmp_path, text, why):
    with pytest.raises(RecordingError, match=why):
        table(tmp_path, text)


@pytest.mark.parametrize("kind", ["npz", "mat", "mat73", "png"])
def test_depth_reads_the_same_from_every_format(tmp_path, kind):
    path = tmp_path / f"clip.{kind[:3]}"
    if kind == "npz":
        np.savez(path, depth=IMAGES, skeleton=np.zeros((11, 20, 3)))
    elif kind == "mat":
        scipy.io.savemat(path, {"d_depth": IMAGES.transpose(1, 2, 0)})
    elif kind == "mat73":
        with h5py.File(path, "w", userblock_size=512) as file:
            file["clip"] = IMAGES.transpose(0, 2, 1)
    else:
        path.mkdir()
        for number, image in enumerate(IMAGES):
            cv2.imwrite(str(path / f"frame{number}.png"), image)
    frames = list(read_images(path, ImportOptions()).recording)
    assert np.array_equal([frame.depth for frame in frames], IMAGES)
    assert (frames[3].time, frames[0].camera.fx, frames[0].camera.mirrored) == (0.1, 285.63, True)


def test_a_file_gives_its_own_camera_and_options_override_it(tmp_path):
    np.savez(path := tmp_path / "a.npz", depth=IMAGES[:2], times=[5, 5.25], intrinsics=LENS, mirrored=False)
    _, own = read_images(path, ImportOptions()).recording
    _, told = read_images(path, ImportOptions(intrinsics=(9, 9, 9, 9), mirrored=True, fps=10)).recording
    assert (own.time, own.camera.cy, own.camera.mirrored) == (0.25, 118, False)
    assert (told.time, told.camera.cy, told.camera.mirrored) == (0.1, 9, True)


@pytest.mark.parametrize(
    ("arrays", "units"),
    [
        ({"depth": IMAGES, "timestamps": 1.7e12 + 50 * np.arange(11), "K": MATRIX}, None),
        ({"depth": IMAGES / 1000, "fps": 20, "camera_matrix": MATRIX.T}, None),
        (
            {
                "Depth": 5 * IMAGES[..., None],
                "frame_rate": [20],
                **dict(zip(("fx", "fy", "cx", "cy"), LENS, strict=True)),
            },
            "0.2mm",
        ),
    ],
)
def test_a_files_own_times_lens_and_units_are_used(tmp_path, arrays, units):
    np.savez(tmp_path / "a.npz", **arrays)
    frame = list(read_images(tmp_path / "a.npz", ImportOptions(units=units)).recording)[2]
    assert [frame.camera.fx, frame.camera.fy, frame.camera.cx, frame.camera.cy] == LENS
    assert frame.time == pytest.approx(0.1) and np.array_equal(frame.depth, IMAGES[2])


@pytest.mark.parametrize(
    ("arrays", "why"),
    [
        ({"depth": IMAGES[:, :100]}, "--intrinsics"),
        ({"a": IMAGES, "b": IMAGES}, "one named depth"),
        ({"depth": 0 * IMAGES}, "no pixel"),
        ({"depth": IMAGES[:2], "times": [0, 1]}, "--time-units"),
        ({"depth": IMAGES[:2], "times": [1, 1]}, "repeats or runs backward at frame 1"),
        ({"depth": 8 * IMAGES}, "not a room's.*0.125mm"),
        ({"depth": IMAGES // 10}, "not a room's"),
        ({"depth": (IMAGES // 20).astype(np.uint8)}, "8 bits"),
        ({"depth": IMAGES / IMAGES.max()}, "not a room's"),
        ({"depth": IMAGES.transpose(1, 2, 0)}, "height, width, frames"),
        ({"depth": np.dstack([SLOPE] * 30), "k": MATRIX}, "height, width, frames"),
        ({"depth": IMAGES.transpose(0, 2, 1)}, "on their sides"),
        ({"depth": IMAGES.transpose(0, 2, 1), "k": MATRIX}, "does not fit"),
        ({"depth": IMAGES[:2], "mirrored": "False"}, "mirrored must be numbers"),
    ],
)
def test_unusable_depth_says_why(tmp_path, arrays, why):
    np.savez(tmp_path / "a.npz", **arrays)
    with pytest.raises(RecordingError, match=why):
        read_images(tmp_path / "a.npz", ImportOptions())


@pytest.mark.parametrize(("second", "why"), [(0 * IMAGES[0], "no pixel"), (IMAGES[0, :100], r"shape \(240, 320\)")])
def test_a_folder_of_blank_or_mixed_images_makes_no_recording(tmp_path, second, why):
    cv2.imwrite(str(tmp_path / "0.png"), 0 * IMAGES[0])
    cv2.imwrite(str(tmp_path / "1.png"), second)
    with pytest.raises(RecordingError, match=why):
        read_images(tmp_path, ImportOptions()).recording.save(tmp_path / "out.cgr")
    assert len(list(tmp_path.iterdir())) == 2


def test_an_8_bit_picture_is_not_depth(tmp_path):
    cv2.imwrite(str(tmp_path / "0.png"), IMAGES[0].astype(np.uint8))
    with pytest.raises(RecordingError, match="16-bit"):
        read_images(tmp_path, ImportOptions())
