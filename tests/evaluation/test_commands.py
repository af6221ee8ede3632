import json
from html.parser import HTMLParser

import cv2
import numpy as np
import pytest

from cave_gestures.cli.evaluating import evaluate, stages
from cave_gestures.conformance.samples import hand, signs
from cave_gestures.errors import CaveError


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)

    def pictures(self, kind):
        return sum(link.startswith(f"data:image/{kind}") for link in self.links)


def test_the_command_prints_a_table_and_writes_both_files(cli, archive, tmp_path):
    done = cli("evaluate", archive())
    figures, page = json.loads((tmp_path / "evaluation.json").read_text()), Page(tmp_path / "evaluation.html")
    assert [result["name"] for result in figures["results"]] == ["PathClassifier", "TrajectorySVM"]
    assert figures["protocol"] == "subjects"
    assert (accuracy := f"{figures['results'][0]['accuracy']:.1f}%") in done.stdout
    assert accuracy in page.texts
    assert "fits done" in done.stderr
    assert page.pictures("svg") == 3 and page.pictures("png") >= 6
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert "--force" in cli("evaluate", archive(), expect=1).stderr


def test_labels_stay_text(archive, people, tmp_path, capsys):
    names = {"circle": '"><script>alert(1)</script>', "line": "$\\frac$ {{ 1 }} [/b]", "vee": "\N{SNOWMAN} & <i>"}
    labels = [*(names[take.label] for take in people.takes[:-1]), "[/lone] :smile:"]
    file = archive(label=labels, subject=["<u>"] * 18)
    evaluate(str(file), ["PathClassifier"], tune="once", grid="ridge=0.1/1", output=tmp_path / "out.html")
    page = Page(tmp_path / "out.html")
    assert not page.tags & {"script", "i", "u"}
    assert set(labels) <= set(page.texts)
    assert "[/lone] :smile:" in capsys.readouterr().out


def test_image_sequences_are_scored_and_drawn(tmp_path):
    takes, labels = signs(3)
    labels[0] = "pinch"
    for n, (take, label) in enumerate(zip(takes, labels, strict=True)):
        (folder := tmp_path / "signs" / label / str(n)).mkdir(parents=True)
        for number, frame in enumerate(take):
            cv2.imwrite(str(folder / f"{number}.png"), frame)
    evaluate(str(tmp_path / "signs"), ["HagrD:mode=dtw"], folds=3, divisions=1, sweep="4", output=tmp_path / "out")
    (result,) = json.loads((tmp_path / "out.json").read_text())["results"]
    assert {"name": "pinch/0", "answer": "grab"}.items() <= next(
        m for m in result["mistakes"] if m["take"] == 2
    ).items()
    assert Page(tmp_path / "out.html").pictures("png") >= 3


def test_the_stages_of_a_frame_are_drawn(tmp_path):
    cv2.imwrite(str(tmp_path / "hand.png"), hand(5))
    cv2.imwrite(str(tmp_path / "none.png"), 0 * hand(5))
    stages(tmp_path / "hand.png", output=tmp_path / "stages.png")
    picture = cv2.imread(str(tmp_path / "stages.png"))
    for half in np.array_split(picture, 2):
        for panel in np.array_split(half, 3, axis=1):
            assert (panel[50:-50, 60:-60] < 200).any(axis=2).mean() > 0.005
    with pytest.raises(CaveError, match="--force"):
        stages(tmp_path / "hand.png", output=tmp_path / "stages.png")
    with pytest.raises(CaveError, match="the frame is empty"):
        stages(tmp_path / "none.png", output=tmp_path / "other.png")
    with pytest.raises(CaveError, match="no frame 3"):
        stages(tmp_path / "hand.png", frame=3, output=tmp_path / "other.png")
