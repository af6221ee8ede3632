"""A background that holds real performances, as a day's log does."""

import numpy as np

from tests.hands import showing
from tests.spotting.test_accuracy import drawn, invented
from tests.spotting.test_shapes import heard
from tests.spotting.test_teaching import ZED, barely_a_zed, from_rest, teach
from tests.synthetic import gestures, one_after_another, recording


def test_performances_are_set_aside_and_counted_and_still_fire(library):
    rng = np.random.default_rng(0)
    shapes = {f"g{number}": invented(rng) for number in range(4)}
    for name in [*shapes] * 3:
        library.add_take(name, recording(drawn(shapes[name], rng, 1)))
    day = one_after_another(*(drawn(shapes[name], rng, 1.2) for name in [*shapes] * 8))
    before = gestures(library.train(), day)
    library.add_background(recording(day))
    model = library.train()
    assert len(before) >= 28 and len(gestures(model, day)) >= 0.9 * len(before)
    assert 0.9 * len(before) <= sum(model.set_aside.values()) <= 32


def test_the_rest_of_such_a_background_is_still_learnt_from(library, cli, tmp_path):
    lookalike = barely_a_zed(teach(library, zed=ZED))
    day = one_after_another(*(from_rest(points, seed) for seed in (3, 4, 5) for points in (ZED, lookalike)))
    recording(day).save(tmp_path / "day.cgr")
    printed = cli("train", library.path, "--background", tmp_path / "day.cgr").stdout
    assert "Set aside 3 stretches of the background as real performances: 3 zed." in printed
    assert gestures(library.train(), from_rest(lookalike)) == []
    assert gestures(library.train(), from_rest(ZED)) == [("zed", "right")]


def test_a_sign_in_the_background_is_set_aside_too(library):
    made = [showing("fist", "victory", seconds=0.4, seed=seed) for seed in range(3)]
    library.add_take("burst", made[0], "sign")
    library.add_background(made[1])
    model = library.train()
    assert model.set_aside == {"burst": 1} and heard(model, made[2]) == ["gesture-burst right"]
