"""Score and time the recognition of hand shapes: python -m tools.benchmark.hands DATA [PART...]"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import typer

from cave_gestures.evaluation.reading import read_dataset
from cave_gestures.geometry import Array
from cave_gestures.spotting.types.postures import describe_posture
from recognizers import PostureClassifier, SignClassifier
from recognizers.grip import CLEAR, grip
from recognizers.hand_features import describe_hand
from recognizers.hand_net import embed_hand
from recognizers.kernel_ridge import KernelRidgeClassifier

from . import hands_simulated, hands_speed

SIZES = (None, 50, 35, 25, 18)  # pixels along the longer side of a hand; None is as recorded
OPEN, FISTS = list("54b"), list("aemnst")
TWINS = {"v": "2", "w": "6", "o": "0"}  # Massey's signs that share one hand shape
MSR_UNIT = 8  # millimetres, a guess that gives its hands about the relief of synthetic ones
SHARPNESSES, RIDGES = (0.125, 0.5, 2.0), (0.0005, 0.01)


class Hands(NamedTuple):
    samples: list[Array]
    labels: Array
    subjects: Array


def _shrunk(sample: Array, factor: float) -> Array:
    """By keeping some pixels, as a depth sensor further away would; nothing is smoothed."""
    if sample.ndim == 3:
        return np.array([_shrunk(frame, factor) for frame in sample])
    return cv2.resize(sample, None, fx=factor, fy=factor, interpolation=cv2.INTER_NEAREST_EXACT)


@cache
def load(source: Path, size: int | None) -> Hands:
    """One factor scales a whole set, so that its median hand has this size."""
    if size is not None:
        hands = load(source, None)
        frames = (frame for sample in hands.samples for frame in sample.reshape(-1, *sample.shape[-2:]) if frame.any())
        native = np.median([max(cv2.boundingRect((frame > 0).astype(np.uint8))[2:]) for frame in frames])
        return hands._replace(samples=[_shrunk(sample, size / native) for sample in hands.samples])
    takes = read_dataset(source).takes
    labels, subjects = np.array([take.label for take in takes]), np.array([take.subject for take in takes])
    return Hands([take.sample.astype(np.uint16) for take in takes], labels, subjects)


def _massey(data: Path, size: int | None = None) -> Hands:
    return load(data / "massey" / "masks.npz", size)


def _msr(data: Path, size: int | None = None) -> Hands:
    return load(data / "msr_gesture3d", size)


def _merged(labels: Array, alike: dict[str, str]) -> Array:
    return np.array([alike.get(label, label) for label in labels])


class _Described(KernelRidgeClassifier):
    """Takes samples that are already described, which spares describing each again in every fold."""

    def _describe(self, sample: object, index: int) -> Array:
        return np.asarray(sample)


def _described(model: KernelRidgeClassifier, hands: Hands) -> Hands:
    return hands._replace(samples=list(model._rows(hands.samples).swapaxes(0, 1)))


def _answers(hands: Hands, taught: Array, asked: Array, *settings: float) -> Array:
    model = _Described(*settings).fit([hands.samples[n] for n in taught], hands.labels[taught])
    return model.predict([hands.samples[n] for n in asked])


def _leaving_out(hands: Hands, among: Array) -> Iterator[tuple[Array, Array]]:
    for subject in np.unique(hands.subjects[among]):
        yield among[hands.subjects[among] != subject], among[hands.subjects[among] == subject]


def _own_take(hands: Hands) -> Iterator[tuple[Array, Array]]:
    """Each person's first, second and third take of every class in turn teaches the rest of their takes."""
    for (_, own), take in product(_leaving_out(hands, np.arange(len(hands.labels))), range(3)):
        pools = [own[hands.labels[own] == label] for label in np.unique(hands.labels[own])]
        taught = np.array([pool[take % len(pool)] for pool in pools])
        yield taught, np.setdiff1d(own, taught)


def _score(hands: Hands, folds: Iterator[tuple[Array, Array]], *settings: float) -> tuple[float, float]:
    """Percent right, and the same with twins counted as one."""
    pairs = [(_answers(hands, taught, asked, *settings), hands.labels[asked]) for taught, asked in folds]
    answers, truth = (np.concatenate(part) for part in zip(*pairs, strict=True))
    return 100 * float(np.mean(answers == truth)), 100 * float(
        np.mean(_merged(answers, TWINS) == _merged(truth, TWINS))
    )


def _sets(data: Path, size: int | None) -> Iterator[tuple[str, Hands]]:
    yield "MSRGesture3D", _described(SignClassifier(), _msr(data, size))
    yield "Massey", _described(PostureClassifier(), _massey(data, size))


def accuracy(data: Path) -> None:
    for size in SIZES:
        for name, hands in _sets(data, size):
            others, twins = _score(hands, _leaving_out(hands, np.arange(len(hands.labels))))
            own, _ = _score(hands, _own_take(hands))
            print(f"{name} at {size or 'native'}: others {others:.1f} (twins as one {twins:.1f}), own take {own:.1f}")


def nested(data: Path) -> None:
    """For each person, the settings are those that do best when each of the other people is left out in turn."""
    for name, hands in _sets(data, None):
        right = 0
        for taught, asked in _leaving_out(hands, np.arange(len(hands.labels))):
            scores = {each: _score(hands, _leaving_out(hands, taught), *each) for each in product(SHARPNESSES, RIDGES)}
            right += np.sum(_answers(hands, taught, asked, *max(scores, key=scores.__getitem__)) == hands.labels[asked])
        print(f"{name}, with settings chosen on the other people: {100 * right / len(hands.labels):.1f}")


def grips(data: Path) -> None:
    for size in SIZES:
        hands = _massey(data, size)
        scores = np.array([grip(sample) for sample in hands.samples])
        opened, fists, others = (
            scores[chosen]
            for chosen in (
                *(np.isin(hands.labels, each) for each in (OPEN, FISTS)),
                ~np.isin(hands.labels, OPEN + FISTS),
            )
        )
        print(
            f"grip at {size or 'native'}: {np.mean(np.r_[-opened, fists] > 0):.1%} right"
            f" ({np.mean(opened < 0):.1%} of {len(opened)} open, {np.mean(fists > 0):.1%} of {len(fists)} fists);"
            f" clear: {np.mean(opened < -CLEAR):.1%} of open, {np.mean(fists > CLEAR):.1%} of fists;"
            f" above 0.5: {np.mean(fists > 0.5):.1%} of fists;"
            f" other signs above 0.5 and clear: {np.mean(others > 0.5):.1%}, {np.mean(others > CLEAR):.1%}"
        )


def _print_distances(name: str, images: list[Array], labels: Array, subjects: Array) -> None:
    rows = np.array([describe_hand(image) for image in images])
    apart, same, own = 2 - 2 * rows @ rows.T, labels[:, None] == labels, subjects[:, None] == subjects
    for kind, chosen in (
        ("same shape, same person", same & own),
        ("same shape, another", same & ~own),
        ("another shape", ~same),
    ):
        values = apart[np.triu(chosen, 1)]
        within = ", ".join(f"{np.mean(values < limit):.1%} under {limit}" for limit in (0.12, 0.15, 0.2, 0.25))
        print(f"{name}, {kind}: 5, 50 and 95% at {np.percentile(values, [5, 50, 95]).round(2)}; {within}")


def distances(data: Path) -> None:
    """Between `describe_hand` vectors at 35 pixels. A sign's shape is that of its first frame."""
    still, moving = _massey(data, 35), _msr(data, 35)
    _print_distances("Massey", still.samples, _merged(still.labels, TWINS | dict.fromkeys(FISTS, "s")), still.subjects)
    first = [sign[sign.any(axis=(1, 2)).argmax()] for sign in moving.samples]
    _print_distances("MSRGesture3D", first, moving.labels, moving.subjects)
    _print_distances("Simulated", *hands_simulated.shapes_by_room())


def descriptors(data: Path) -> None:
    """How many pairs of takes by one person lie nearer than all but 1% of that person's pairs of different shapes."""
    still, moving = _massey(data, 35), _msr(data, 35)
    first = [MSR_UNIT * sign[sign.any(axis=(1, 2)).argmax()] for sign in moving.samples]
    for name, (images, labels, subjects) in {
        "Massey": still._replace(labels=_merged(still.labels, TWINS | dict.fromkeys(FISTS, "s"))),
        "MSRGesture3D": moving._replace(samples=first),
        "Simulated": hands_simulated.shapes_by_room(),
    }.items():
        parts = [(describe_hand(image), embed_hand(image)) for image in images]
        same, own = labels[:, None] == labels, np.triu(subjects[:, None] == subjects, 1)
        for kind, rows in zip(
            ("histograms", "embedding", "both"),
            map(np.array, (*zip(*parts, strict=True), [describe_posture(*each) for each in parts])),
            strict=True,
        ):
            apart = 2 - 2 * rows @ rows.T
            print(f"{name}, {kind}: {np.mean(apart[own & same] < np.percentile(apart[own & ~same], 1)):.1%}")


def speed(data: Path) -> None:
    for model, hands in ((PostureClassifier(), _massey(data, 35)), (SignClassifier(), _msr(data, 35))):
        for count in (100, len(hands.labels)):
            chosen = np.random.default_rng(0).permutation(len(hands.labels))[:count]
            hands_speed.compare(model, [hands.samples[n] for n in chosen], hands.labels[chosen])


def simulated(_: Path) -> None:
    hands_simulated.report()


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (accuracy, grips, distances, descriptors, simulated, speed, nested)
}


def main(data: Path, parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None) -> None:
    if unknown := set(parts or ()) - PARTS.keys():
        raise typer.BadParameter(f"the parts are {', '.join(PARTS)}, not {', '.join(sorted(unknown))}")
    for name in parts or PARTS:
        PARTS[name](data)


if __name__ == "__main__":
    typer.run(main)
