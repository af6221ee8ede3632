"""The papers' figures that `cave-gestures evaluate` does not give: python -m tools.benchmark.papers DATA [PART...]"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from dtaidistance import dtw_ndim
from sklearn.svm import SVC

from cave_gestures import GestureLibrary, Pipeline, Recording
from cave_gestures.evaluation.contenders import Contender
from cave_gestures.evaluation.dataset import Dataset
from cave_gestures.evaluation.protocols import Fold, Protocol, plan
from cave_gestures.evaluation.reading import read_dataset
from cave_gestures.evaluation.trials import Runner
from cave_gestures.evaluation.tuning import candidates, search
from cave_gestures.events import Controls
from cave_gestures.geometry import Array
from cave_gestures.plugins.classifiers import describe
from recognizers import HagrD, TrajectorySVM
from recognizers.hagr_d.estimator import MODES

from .clips import read

READINGS: list[dict[str, Any]] = [
    {},
    {"warped": "selected"},
    {"hands": "largest"},
    {"circle": "inscribed"},
    {"dimensions": 20},
    {"selection": "even", "warped": "selected"},
    {"selection": "even", "warped": "selected", "dimensions": 20},
    {"warped": "flat"},
]
SYMBOLS_IN_3CENT = {
    "right-swipe": "horizontal-line",
    "square-bracket-left": "open-square-bracket",
    "square-bracket-right": "close-square-bracket",
    "caret": "caret",
    "v": "vee",
}
Rivals = tuple[Any, Callable[[Array], Any]]  # our estimator, and the same method on the libraries
load = cache(read_dataset)


def readings(data: Path) -> None:
    """HagrD on MSRGesture3D, leaving one subject out. One fit and one search serve all four modes."""
    signs = load(data / "msr_gesture3d")
    print(f"{'accuracy in %':52}" + "".join(f"{mode:>8}" for mode in MODES) + "  dimensions")
    for settings in READINGS:
        right, sizes = [], set()
        for train, test, _ in plan(signs, Protocol("subjects")).folds:
            model = HagrD("vote", **settings).fit(signs.samples(train), signs.labels[train])
            sizes.add(model.dimensions_)
            for (selected, warped), label in zip(model.sequences(signs.samples(test)), signs.labels[test], strict=True):
                nearest = model.index_.nearest(warped, model.candidates)
                right.append([model.classes_[model.decide(mode, selected, nearest)] == label for mode in MODES])
        figures = "".join(f"{100 * share:8.1f}" for share in np.mean(right, axis=0))
        print(f"{describe(settings) or 'defaults':52}{figures}  {sorted(sizes)}", flush=True)


def _race(name: str, data: Dataset, folds: Sequence[Fold], rivals: Callable[[list[Array], Array], Rivals]) -> None:
    """The two take turns, and are timed by the processor's clock."""
    seconds, same = [], 0
    for train, test, _ in folds:
        ours, theirs = rivals(data.samples(train), data.labels[train])
        ours.predict(data.samples(test[:1]))
        for query in data.samples(test):
            began, (answer,), between = time.thread_time(), ours.predict([query]), time.thread_time()
            same += answer == theirs(query)
            seconds.append((between - began, time.thread_time() - between))
    own, other = 1000 * np.mean(seconds, axis=0)
    print(f"{name}, {len(folds[0].train)} takes: {own:.3f} ms against {other:.3f} ms, {other / own:.1f} times as fast;")
    print(f"    the same answer to {same} of {len(seconds)}")


def _hagr_d_rivals(signs: list[Array], labels: Array, warped: str = "raw") -> Rivals:
    model = HagrD(warped=warped).fit(signs, labels)
    stored = np.split(model.index_.frames, model.index_.starts[1:-1])

    def on_libraries(sign: Array) -> Any:
        ((selected, query),) = model.sequences([sign])
        block = ((0, 1), (1, len(stored) + 1))
        distances = dtw_ndim.distance_matrix_fast(
            [query, *stored], ndim=query.shape[1], block=block, compact=True, parallel=False
        )
        among = dict.fromkeys(model.numbers_[np.argsort(distances, kind="stable")[: model.candidates]])
        return model.classes_[max(among, key=lambda number: model.models_.models[number].score(selected))]

    return model, on_libraries


def _svm_rivals(paths: list[Array], labels: Array) -> Rivals:
    def steps(path: Array) -> Array:
        along = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
        points = np.transpose([np.interp(np.linspace(0, along[-1], 41), along, axis) for axis in path.T])
        return np.ravel(np.diff(points, axis=0) / np.ptp(path, axis=0).max())

    ours, rows = TrajectorySVM().fit(paths, labels), np.array(list(map(steps, paths)))
    machine = SVC(C=ours.C, gamma=ours.gamma / rows.var(axis=0).sum()).fit(rows, labels)
    return ours, lambda path: machine.predict([steps(path)])[0]


def _thinned(fold: Fold, every: int) -> list[Fold]:
    return [fold._replace(train=fold.train[::every])]


def queries(data: Path) -> None:
    """One at a time, from the raw sample to the answer. Both sides of HagrD's race use our CIPBR."""
    signs, paths = load(data / "msr_gesture3d"), load(data / "paths" / "madlab_digits.npz")
    folds = plan(signs, Protocol("subjects")).folds
    _race("HagrD", signs, folds, _hagr_d_rivals)
    _race("HagrD", signs, _thinned(folds[0], 5), _hagr_d_rivals)
    _race("HagrD warped=selected", signs, folds[:1], partial(_hagr_d_rivals, warped="selected"))
    folds = plan(paths, Protocol("subjects")).folds
    _race("TrajectorySVM", paths, folds, _svm_rivals)
    _race("TrajectorySVM", paths, _thinned(folds[0], 30), _svm_rivals)


def grid(data: Path) -> None:
    """The same search in one process and in two, which are started beforehand. The machine must be idle."""
    paths, contender = load(data / "paths" / "madlab_solids.npz"), Contender("TrajectorySVM", {"kernel": "wavelet"})
    options = candidates(contender, {"C": (0.1, 1, 10, 100, 1000), "gamma": (0.03, 0.06, 0.12, 0.25, 0.5, 1)})
    folds, seconds = plan(paths, Protocol("k-fold", divisions=1)).folds, []
    for jobs in (1, 2):
        search(runner := Runner(paths, jobs), contender, options[:4], folds)
        began, found = time.process_time(), search(runner, contender, options, folds)
        busy = time.process_time() - began + found.busy_seconds * (jobs > 1)
        seconds.append(found.seconds)
        print(f"jobs={jobs}: {found.fits} fits in {found.seconds:.1f} s, with {busy:.1f} s of processor time in all")
    print(f"speed-up {seconds[0] / seconds[1]:.2f}")


def symbols(data: Path) -> None:
    """3cent's paths through the shipped library, with the button held from the first frame to the last."""
    model = GestureLibrary.open("symbols").train()
    heard: dict[str, Counter[str]] = {}
    for clip in read(data, "3cent"):
        pipeline, frames = Pipeline(model), list(Recording.from_joints(clip.times, clip.joints))
        pipeline.controls, names = Controls(push_to_gesture=True), []
        for frame in frames:
            pipeline.selecting = frame is not frames[-1]
            names += [event.name for event in pipeline.push(frame) if event.kind == "gesture"]
        heard.setdefault(clip.label, Counter()).update(names or ["nothing"])
    for label in sorted(heard, key=lambda label: label not in SYMBOLS_IN_3CENT):
        print(f"{label:22}{SYMBOLS_IN_3CENT.get(label, 'is no symbol'):22}{dict(heard[label])}")


PARTS = {part.__name__: part for part in (readings, queries, grid, symbols)}


def main(data: Path, parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None) -> None:
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"{', '.join(unknown)} is not among {', '.join(PARTS)}")
    for part in parts or PARTS:
        PARTS[part](data)


if __name__ == "__main__":
    typer.run(main)
