import cv2
import h5py
import numpy as np
import pytest

from cave_gestures.builtin import built_in
from cave_gestures.conformance.samples import hand, postures
from cave_gestures.evaluation.dataset import EvaluationError
from cave_gestures.evaluation.folders import ReadOptions
from cave_gestures.evaluation.reading import read_dataset
from cave_gestures.recording.importing.options import ImportOptions


def put(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else cv2.imencode(file.suffix, content)[1].tobytes())


def test_paths_in_an_archive(archive, people):
    data = read_dataset(archive())
    assert (data.type, data.classes, data.subjects.tolist()) == ("path", people.classes, people.subjects.tolist())
    assert all(map(np.array_equal, data.samples(range(18)), people.samples(range(18)), strict=True))
    assert read_dataset(archive(subject=None)).subjects is None


def test_one_joint_is_followed_where_it_was_seen(archive, people):
    path = np.concatenate(people.samples(range(18)))
    path[1] = np.nan
    file = archive(positions=np.stack([0 * path, path], axis=1), joints=["head", "left_hand"])
    with pytest.raises(EvaluationError, match="--joint among head, left_hand"):
        read_dataset(file)
    found = read_dataset(file, ReadOptions(joint="left_hand")).takes[0].sample
    assert np.array_equal(found, np.delete(people.takes[0].sample, 1, axis=0))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"label": None}, "must hold label"),
        ({"label": ["a"] * 18}, "2 to 200 classes"),
        ({"subject": ["a"]}, "18 takes, but subject"),
        ({"offsets": [0, 9, 3]}, "offsets must"),
        ({"offsets": [0] * 10_002}, "at most 10000 takes"),
        ({"positions": np.zeros((5, 2))}, "positions must"),
        ({"label": np.array([{}] * 18)}, "not a readable .npz"),
    ],
)
def test_a_bad_archive_is_explained(archive, changes, message):
    with pytest.raises(EvaluationError, match=message):
        read_dataset(archive(**changes))


def test_masks(tmp_path):
    np.savez(tmp_path / "masks.npz", mask=[hand(0) > 0, hand(5) > 0], label=["a", "5"], subject=[1, 2])
    data = read_dataset(tmp_path / "masks.npz")
    assert (data.type, data.takes[1][:3]) == ("posture", ("take 1 by 2", "5", "2"))
    assert np.array_equal(data.takes[1].sample, hand(5) > 0)
    with pytest.raises(EvaluationError, match="holds postures, not signs"):
        read_dataset(tmp_path / "masks.npz", ReadOptions(type="sign"))


def test_msr_gesture3d_as_published(tmp_path):
    sign = np.array([hand(1)[:, :40], hand(2)[:, :40]]) // 10
    for name, depth in (("01_03", sign.transpose(0, 2, 1)), ("02_36", sign), ("02_04", np.zeros(2))):
        with h5py.File(tmp_path / f"sub_depth_{name}.mat", "w") as file:
            file["depth_part"] = depth.astype(float)
    data = read_dataset(tmp_path)
    assert [take[1:3] for take in data.takes] == [("z", "01"), ("milk", "02")]
    assert np.array_equal(data.takes[0].sample, sign)
    assert "sub_depth_02_04.mat" in data.notes[0]


def test_folders_of_path_files(tmp_path):
    put(tmp_path / "README.txt", "not a take")
    for person in ("ann", "bo"):
        put(tmp_path / person / "up.csv", "0 0 0 1000\n0 100 0 1016\n0 200 5 1033\n")
        put(tmp_path / person / "across.CSV", "x;y;z\n0;0;0\n;;1\n250,5;0;0\n")
        put(tmp_path / person / "._up.csv", "left by a Mac")
    with pytest.raises(EvaluationError, match=r"across\.CSV: .*--units mm"):
        read_dataset(tmp_path)
    data = read_dataset(tmp_path, ReadOptions(layout="subject/class", table=ImportOptions(units="mm", axes="x,-z,y")))
    assert (data.classes, data.subjects.tolist()) == (["across", "up"], ["ann", "ann", "bo", "bo"])
    assert data.takes[0].sample[:, 0] == pytest.approx([0, 0.2505])
    assert data.takes[1].sample[-1] == pytest.approx([0, -0.005, 0.2])
    with pytest.raises(EvaluationError, match="--layout must"):
        read_dataset(tmp_path, ReadOptions(layout="subject/class/take"))
    put(tmp_path / "bo" / "old" / "up.csv", "")
    with pytest.raises(EvaluationError, match="equally deep"):
        read_dataset(tmp_path)


def test_sequences_of_photographs_are_segmented_in_counting_order(tmp_path):
    for label in ("Gesture 1", "Gesture 2"):
        for number, fingers in ((1, 0), (2, 2), (10, 5)):
            photograph = np.where(hand(fingers)[..., None] > 0, (60, 90, 140), (235, 235, 230)).astype(np.uint8)
            put(tmp_path / label / "take 1.5" / f"frame{number}.jpg", photograph)
    data = read_dataset(tmp_path)
    assert (data.type, data.classes, data.subjects) == ("sign", ["Gesture 1", "Gesture 2"], None)
    assert np.array_equal(data.takes[0].sample, np.array([hand(0), hand(2), hand(5)]) > 0)
    put(tmp_path / "Gesture 2" / "take 1.5" / "frame11.png", hand(0, side=30))
    with pytest.raises(EvaluationError, match="differ in size"):
        read_dataset(tmp_path)
    put(tmp_path / "Gesture 1" / "take 1.5" / "frame3.png", "")
    with pytest.raises(EvaluationError, match=r"frame3\.png is not a readable"):
        read_dataset(tmp_path)


def test_depth_images_are_kept_as_they_are(tmp_path):
    images, labels = postures(1)
    for image, label in zip(images, labels, strict=True):
        put(tmp_path / "ann" / label / "1.png", image)
    for data in (read_dataset(tmp_path / "ann"), read_dataset(tmp_path, ReadOptions(type="posture"))):
        assert (data.type, data.classes) == ("posture", labels.tolist())
        assert all(map(np.array_equal, data.samples(range(3)), images, strict=True))


def test_a_library_and_what_is_none(tmp_path):
    data = read_dataset(built_in("libraries")["symbols"])
    assert (data.type, len(data.classes), data.subjects, data.takes[0].name) == ("path", 12, None, "backslash, take 1")
    with pytest.raises(EvaluationError, match="no such file"):
        read_dataset(tmp_path / "missing")
    with pytest.raises(EvaluationError, match="no path files or images"):
        read_dataset(tmp_path)
