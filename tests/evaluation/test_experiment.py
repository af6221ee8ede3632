import pytest

from cave_gestures.evaluation.contenders import parse_choices, parse_contenders, parse_sweep
from cave_gestures.evaluation.dataset import EvaluationError
from cave_gestures.evaluation.experiment import Design, Experiment
from cave_gestures.evaluation.protocols import Protocol


def experiment(data, *recognisers, **design):
    return Experiment(data, parse_contenders(recognisers, data.type), Design(**design))


def test_alternatives_multiply():
    found = parse_contenders(["trajectory-svm: kernel = RBF/linear, normalise=False,C=1e2,dimensions=4/none"], "path")
    assert [each.recogniser for each in found] == ["TrajectorySVM"] * 4
    assert found[1].settings == {"kernel": "rbf", "normalise": False, "C": 100.0, "dimensions": None}
    assert parse_sweep("8, 1-3,2") == [1, 2, 3, 8]


@pytest.mark.parametrize("text", ["0-4", "5-2", "1-2-3", "many", "1-" + "9" * 5000, "2,"])
def test_a_bad_sweep_is_refused(text):
    with pytest.raises(EvaluationError, match="--sweep takes"):
        parse_sweep(text)


@pytest.mark.parametrize(
    ("recogniser", "design", "message"),
    [
        ("HagrD", {}, "for paths are PathClassifier and TrajectorySVM"),
        ("TrajectorySVM:kernal=rbf", {}, "the nearest is kernel"),
        ("TrajectorySVM:kernel=rbf,linear", {}, "NAME=VALUE"),
        ("TrajectorySVM:C=1,C=2", {}, "set twice"),
        ("TrajectorySVM:kernel=cubic", {"tuning": "once"}, "kernel must be one of"),
        ("TrajectorySVM:representation=features", {"sweep": [1, 50]}, "from 1 to 49, not 50"),
        ("TrajectorySVM", {"tuning": "once", "grid": {"cost": [1]}}, "no parameter 'cost'"),
        ("TrajectorySVM", {"tuning": "once", "grid": {"C": [1, -1]}}, "C must be"),
        ("PathClassifier:ridge=some", {}, "ridge=some"),
        ("PathClassifier", {"sweep": [1]}, "--sweep needs"),
        ("PathClassifier", {"tuning": "once"}, "nothing to tune"),
    ],
)
def test_a_bad_design_is_refused_before_it_runs(people, recogniser, design, message):
    with pytest.raises(EvaluationError, match=message):
        experiment(people, recogniser, **design)


def test_the_one_wrong_label_is_the_one_mistake(people):
    (result,) = experiment(people, "TrajectorySVM:C=1").run().results
    assert result.accuracy == pytest.approx(100 * 17 / 18)
    assert result.scores == pytest.approx({"subject a": 100 * 5 / 6, "subject b": 100, "subject c": 100})
    assert result.confusion == [[5, 0, 0], [1, 6, 0], [0, 0, 6]]
    assert [(m.name, m.label, m.answer, m.times, m.tests) for m in result.mistakes] == [("t0", "line", "circle", 1, 1)]


@pytest.mark.parametrize(("tuning", "searches"), [("once", 1), ("nested", 3)])
def test_the_search_picks_the_setting_that_works_and_counts_its_fits(people, tuning, searches):
    fits, grid = [], parse_choices("gamma=1e9/0.5,C=1e-9")
    planned = experiment(people, "TrajectorySVM:C=1", "PathClassifier", tuning=tuning, grid=grid, sweep=[2, 3])
    tuned, untuned = planned.run(on_fit=lambda: fits.append(1)).results
    assert tuned.search.chosen == [{"gamma": 0.5}] * searches
    assert tuned.search.gap == pytest.approx(tuned.search.accuracy - tuned.accuracy)
    assert [(point.dimensions, point.accuracy > 80) for point in tuned.sweep] == [(2, True), (3, True)]
    assert (untuned.search, untuned.sweep) == (None, [])
    assert len(fits) == planned.fits


def test_two_processes_find_what_one_does(people):
    design = {"protocol": Protocol("k-fold", divisions=2), "tuning": "once"}
    alone, together = (experiment(people, "TrajectorySVM", jobs=jobs, **design).run() for jobs in (1, 2))
    (one,), (other,) = alone.results, together.results
    assert (one.mistakes, one.scores, one.search.chosen) == (other.mistakes, other.scores, other.search.chosen)
    assert "speed-up" in together.search_summary
