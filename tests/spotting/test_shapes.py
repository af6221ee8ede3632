"""Signs, postures and the grab, from synthetic depth images of a person with fingers."""

import pytest
from msgspec.structs import replace

from cave_gestures import Controls, GestureLibrary, Pipeline
from cave_gestures.errors import LibraryError
from cave_gestures.gesture_types import TYPES
from cave_gestures.sources.simulator.gestures import Style
from cave_gestures.spotting import Model
from tests.hands import drawing, showing
from tests.synthetic import gestures, performance, recording


def heard(pipeline, take, kinds=("gesture", "hold", "release")):
    pipeline = pipeline if isinstance(pipeline, Pipeline) else Pipeline(pipeline)
    events = [event for frame in take for event in pipeline.push(frame) if event.kind in kinds]
    return [f"{event.engine_names[0]} {event.hand or ''}".strip() for event in events]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    library = GestureLibrary(tmp_path_factory.mktemp("shapes"))
    for seed in (0, 1):
        for shape in ("victory", "horns"):
            library.add_take(shape, showing(shape, seed=seed), "posture")
        for shape in ("open", "point"):
            library.add_take(f"{shape}-swipe", drawing("swipe-left", shape, seed), "sign")
        library.add_take("shoot", showing("ell", "point", "ell", seconds=0.35, seed=seed), "sign")
    return library


@pytest.fixture(scope="module")
def model(taught):
    return taught.train()


@pytest.mark.parametrize("hand", ["right", "left"])
def test_a_posture_is_held_and_released_by_either_hand(model, hand):
    take = showing("victory", "horns", hands=(hand,), seed=2)
    assert heard(model, take) == [
        f"{kind}-{name} {hand}" for name in ("victory", "horns") for kind in ("hold", "release")
    ]


@pytest.mark.parametrize("shape", ["relaxed", "open", "fist", "shaka", "ell"])
def test_an_untaught_shape_is_silent_held_or_swiped(model, shape):
    assert heard(model, showing(shape, seed=2)) == []
    assert heard(model, drawing("swipe-left", shape, 2)) == ["gesture-open-swipe right"] * (shape == "open")


def test_one_path_in_two_shapes_is_two_gestures_and_a_miss_says_why(model):
    assert heard(model, drawing("swipe-left", "point", 2)) == ["gesture-point-swipe right"]
    assert heard(model, drawing("circle-cw", "point", 2)) == []
    heard(pipeline := Pipeline(model), drawing("swipe-left", "fist", 2))
    assert pipeline.near_miss.reason == "wrong hand shape"


def test_a_sign_outranks_the_plain_path_that_it_shares(library):
    for seed in (0, 1):
        library.add_take("swipe", drawing("swipe-left", "open", seed))
        library.add_take("point-swipe", drawing("swipe-left", "point", seed), "sign")
    assert heard(library.train(), drawing("swipe-left", "point", 2)) == ["gesture-point-swipe right"]
    assert heard(library.train(), drawing("swipe-left", "fist", 2)) == ["gesture-swipe right"]
    assert gestures(library.train(), performance("swipe-left")) == [("swipe", "right")]


def test_a_sign_on_the_spot_fires_once_and_only_when_it_is_made(model):
    made = showing("ell", "point", "ell", seconds=0.45, seed=2, hands=("left",))
    assert heard(model, made) == ["gesture-shoot left"]
    assert heard(model, showing("point", "ell", "shaka", seconds=0.4, seed=2)) == []


def test_a_sign_may_take_both_hands(library):
    def burst(seed, hands=("left", "right")):
        return showing("fist", "open", seconds=0.4, seed=seed, hands=hands)

    assert [library.add_take("burst", burst(seed), "sign") for seed in (0, 1)] == ["both", "both"]
    assert heard(library.train(), burst(2)) == ["gesture-burst both"]
    assert heard(library.train(), burst(2, ("right",))) == []


def test_nothing_is_sent_or_taught_from_too_far_away(model, library):
    for take in (
        showing("victory", away=1.6),
        showing("open", "fist", away=1.6),
        drawing("swipe-left", "open", away=1.6),
    ):
        assert heard(pipeline := Pipeline(model), take) == []
    assert pipeline.near_miss.reason == "hand shape unclear"
    with pytest.raises(LibraryError, match="stand nearer"):
        library.add_take("x", showing("victory", away=1.6), "posture")


def test_a_take_of_the_wrong_type_is_refused(taught, library):
    with pytest.raises(LibraryError, match="as a posture"):
        library.add_take("x", showing("victory"), "sign")
    with pytest.raises(LibraryError, match="is a posture here"):
        taught.add_take("victory", drawing("swipe-left", "open"), "path")
    with pytest.raises(LibraryError, match="path, sign, posture, pose"):
        library.add_take("x", showing("victory"), "stance")


def test_closing_an_open_hand_grabs_and_selects_untaught():
    kinds, untaught, grab = ("hold", "release", "select", "deselect"), Model.of({}), showing("open", "fist", "open")
    assert heard(untaught, grab, kinds) == ["cave-select", "hold-grab right", "cave-deselect", "release-grab right"]
    assert heard(untaught, showing("open", "fist"))[-1] == "release-grab right"
    for shapes in (("fist",), ("relaxed", "fist"), ("open", "point"), ("open", "relaxed")):
        assert heard(untaught, showing(*shapes), kinds) == []
    for controls, expected in (
        (Controls(muted=True), []),
        (Controls(grab_selects=False), ["hold-grab right", "release-grab right"]),
        (Controls(active=frozenset()), ["cave-select", "cave-deselect"]),
    ):
        pipeline = Pipeline(untaught)
        pipeline.controls = controls
        assert heard(pipeline, grab, kinds) == expected


@pytest.mark.parametrize("interrupt", ["mute", "swap", "vanish"])
def test_a_release_always_follows_a_hold(model, interrupt):
    pipeline, frames = Pipeline(model), list(showing("victory", seconds=2.5))
    assert heard(pipeline, frames[:40]) == ["hold-victory right"]
    if interrupt == "mute":
        pipeline.controls = Controls(muted=True)
    elif interrupt == "swap":
        pipeline.model = Model.of({})
    rest = [replace(frame, people=()) for frame in frames[40:80]] if interrupt == "vanish" else frames[40:42]
    assert heard(pipeline, rest) == ["release-victory right"]


@pytest.mark.parametrize(
    ("type", "name"), [(type, name) for type, each in TYPES.items() for name in each.recognisers[1:]]
)
def test_each_recogniser_works_live_and_rejects_the_untaught(taught, tmp_path, type, name):
    taught.export(tmp_path / "all.zip")
    (library := GestureLibrary(tmp_path / "copy")).merge(tmp_path / "all.zip")
    for shown in ("triangle", "zed", "circle-cw") * (type == "path"):
        for size in (0.9, 1.0, 1.15):
            library.add_take(shown, recording(performance(shown, style=Style(size=size))))
    library.choose_recogniser(type, name.lower())
    model = GestureLibrary(library.path).train()
    if type == "path":
        assert gestures(model, performance("zed", "left")) + gestures(model, performance("wave")) == [("zed", "left")]
    elif type == "sign":
        assert heard(model, drawing("swipe-left", "open", 2)) == ["gesture-open-swipe right"]
    else:
        assert heard(model, showing("horns", seed=2))[0] == "hold-horns right"
    assert heard(model, showing("shaka", seed=2)) == []


def test_a_recogniser_that_disagrees_with_the_spotter_keeps_it_silent(library, monkeypatch):
    for shown in ("triangle", "zed"):
        library.add_take(shown, recording(performance(shown)))
    library.choose_recogniser("path", "PathClassifier")
    monkeypatch.setattr("recognizers.path_classifier.PathClassifier.predict", lambda self, paths: [0])
    assert gestures(pipeline := Pipeline(library.train()), performance("zed")) == []
    assert (pipeline.near_miss.name, pipeline.near_miss.rival) == ("zed", "triangle")
    with pytest.raises(LibraryError, match="does not recognise a path"):
        library.choose_recogniser("path", "HagrD")


def test_shapes_are_coached_played_back_and_given_to_recognisers(taught, library):
    for name in taught.names:
        review = taught.review(name)
        assert review.quality.startswith("2 of 2") and not review.warnings, name
    assert all(taught.playback("shoot", 1).crops) and taught.catalogue().gestures["horns"].portrait
    assert {example.sample.ndim for example in taught.examples("sign")} == {3}
    assert [example.name for example in taught.examples("posture")] == ["horns"] * 2 + ["victory"] * 2
    for seed, name in enumerate(("victory", "peace")):
        library.add_take(name, showing("victory", seed=seed), "posture")
    assert library.review("peace").warnings == ("too like victory",)


def test_a_posture_that_the_background_shows_is_flagged(library):
    library.add_take("limp", showing("relaxed"), "posture")
    library.add_background(showing("relaxed", seed=1))
    assert library.review("limp").warnings == ("too like resting or reaching",)


def test_a_sign_that_the_background_resembles_needs_a_closer_performance(library):
    made, like_it = showing("fist", "victory", seconds=0.4), showing("fist", "horns", seconds=0.4, seed=1)
    library.add_take("burst", made, "sign")
    assert heard(library.train(), like_it) == ["gesture-burst right"]
    library.add_background(like_it)
    assert heard(library.train(), like_it) == [] and heard(library.train(), made) == ["gesture-burst right"]
