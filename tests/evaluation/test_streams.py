"""Measuring a library on continuous recordings."""

import json

import pytest

from cave_gestures.evaluation import intervals
from cave_gestures.evaluation.dataset import EvaluationError
from cave_gestures.evaluation.streams.marks import read_marks
from cave_gestures.recording.storage import Mark
from cave_gestures.sources.simulator.gestures import Style
from cave_gestures.worker.prompting import PromptedRun
from tests.manual import blocks
from tests.synthetic import one_after_another, performance, recording

SHOWN = ("wave", "zed", "swipe-left", "wave")


@pytest.fixture
def stream(tmp_path):
    """Two waves are caught. A Z that is marked as a push is missed, and a swipe that is not marked is false."""
    parts, rows, time = [performance(name) for name in SHOWN], ["start,end,name"], 0
    for (times, _), label in zip(parts, ("wave", "push", None, "Wave"), strict=True):
        rows += [f"{time},{time + len(times) / 30},{label}"] * bool(label)
        time += len(times) / 30
    times, joints = one_after_another(*parts)
    recording((times + 500, joints)).save(tmp_path / "day.cgr")
    (tmp_path / "day.csv").write_text("\n".join(rows))
    return tmp_path / "day.cgr"


def test_hits_misses_false_events_and_their_trade(cli, stream, tmp_path):
    said = cli("evaluate", "starter", "--stream", tmp_path).stdout
    found = json.loads((tmp_path / "evaluation.json").read_text())
    assert [(each["kind"], each["name"]) for each in found["streams"][0]["verdicts"]] == [
        ("hit", "wave"),
        ("missed", "push"),
        ("false", "swipe-left"),
        ("hit", "wave"),
    ]
    total, trade = found["total"]["figures"], found["total"]["trade"]
    assert total["false_an_hour"] == pytest.approx(60 / found["minutes"]) and 0 < total["delay"] < 1
    assert "67% (21 to 94)" in said and trade[3] == total
    assert trade[0]["false_events"] + trade[0]["hits"] <= trade[-1]["false_events"] + trade[-1]["hits"]
    page = (tmp_path / "evaluation.html").read_text()
    assert page.count("<figure id=") == 2 == page.count('href="#mistake-') and "<polyline" in page


def test_a_room_with_no_stream_is_refused(cli):
    assert "give a stream" in cli("evaluate", "starter", "--room", "corner", expect=1).stderr


def test_names_stay_text_and_what_does_not_fit_is_named(cli, library, stream, tmp_path):
    library.add_take("<b>wave", recording(performance("wave")))
    assert "taken for ordinary movement: push, wave" in cli("evaluate", library.path, "--stream", stream).stdout
    assert "&lt;b&gt;wave" in (page := (tmp_path / "evaluation.html").read_text()) and "<b>wave" not in page
    (tmp_path / "day.csv").write_text("1000,2000,wave")
    assert "seconds from its first frame" in cli("evaluate", "starter", "--stream", stream, "--force", expect=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        "1.5,3,wave",
        "Monday's test\n\nGesture;Start (s);End (s)\n\n WAVE ;1,5;3\n",
        "\ufeffstart\tend\tlabel\r\n1.5\t3\twave\r\n",
    ],
    ids=["bare", "titled", "tabs"],
)
def test_marks_as_people_save_them(tmp_path, text):
    (tmp_path / "DAY.CSV").write_bytes(text.encode())
    assert read_marks(tmp_path / "day.cgr", recording(performance("wave"))) == [Mark(1.5, 3, "wave")]


def test_marks_may_lie_beside_the_table_that_was_imported(tmp_path):
    (tmp_path / "day.csv").write_text("t,x,y,z\n0,0,0,1\n")
    with pytest.raises(EvaluationError, match=r"put the marks in day\.marks\.csv"):
        read_marks(tmp_path / "day.cgr", recording(performance("wave")))
    (tmp_path / "day.marks.csv").write_text("1.5,3,wave")
    assert read_marks(tmp_path / "day.cgr", recording(performance("wave"))) == [Mark(1.5, 3, "wave")]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("3,1,wave", "line 1 needs"),
        ("", "needs the columns"),
        ("when,what\n1,wave", "needs the columns"),
        ("start,end,name\n1,soon,wave", "not a number"),
    ],
)
def test_bad_marks_are_named(tmp_path, text, why):
    (tmp_path / "day.csv").write_text(text)
    with pytest.raises(EvaluationError, match=f"day.csv.*{why}"):
        read_marks(tmp_path / "day.cgr", recording(performance("wave")))


def test_the_manuals_marks(tmp_path):
    (tmp_path / "day.csv").write_text(blocks("docs/evaluating.md", "text")[0])
    assert len(read_marks(tmp_path / "day.cgr", recording(performance("wave")))) == 2


def test_a_prompted_run_marks_each_go(tmp_path):
    run, [person] = PromptedRun(["a", "b"], "person 1", rounds=2), next(iter(recording(performance("wave")))).people
    assert run.push(3, None).left == 3, "it waits for somebody"
    prompts = {time / 2: run.push(100 + time / 2, person) for time in range(100)}
    run.recording.save(tmp_path / "test.cgr")
    marks = read_marks(tmp_path / "test.cgr", type(run.recording).load(tmp_path / "test.cgr"))
    assert sorted(mark.name for mark in marks) == [*"aabb"] and prompts[43] is None and prompts[42].name is None
    for time, prompt in prompts.items():
        due = [mark.name for mark in marks if mark.start <= time < mark.end]
        assert due == ([prompt.name] if prompt and prompt.is_now and prompt.name else [])


def test_intervals_agree_with_the_tables():
    assert intervals.of_share(14 / 15, 15) == pytest.approx((70.2, 98.8), abs=0.1)
    assert intervals.of_rate(0, 2) == pytest.approx((0, 1.844), abs=1e-3)
    assert intervals.of_rate(3, 1) == pytest.approx((0.619, 8.767), abs=1e-3)


def test_takes_that_name_their_performers_are_scored_on_people_left_out(cli, library, tmp_path):
    for name in ("wave", "clap"):
        for n in range(3):
            library.add_take(name, recording(performance(name, style=Style(size=1 + n / 10))), performer=f"Person {n}")
    said = cli("evaluate", library.path, "-r", "PathClassifier").stdout
    assert "each of 3 subjects left out" in said and "61.0 to 100.0" in said
