"""Score hand shapes through the live pipeline, among shapes never taught: python -m tools.benchmark.live_shapes DATA

The hands are real, at 35 pixels. The body that holds them up is not.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from cave_gestures import Frame, GestureLibrary, Person, Pipeline, Recording
from cave_gestures.errors import LibraryError
from cave_gestures.frames import Crop
from cave_gestures.geometry import Array
from cave_gestures.gesture_types import TYPES, GestureType
from cave_gestures.spotting import Model

from .hands import FISTS, OPEN, TWINS, Hands, load

SIZE, METRES_A_PIXEL, RATE = 35, 0.19 / 35, 30
TAUGHT, TAKES = 6, 2
DRAWS = {"posture": 20, "sign": 4}  # of the shapes that each person teaches
CHOSEN_ON = ["1", "3", "5"]  # the people of Massey on whom the radius of a posture was tuned
PAUSE = 12  # frames for which the first and the last image are held


def shown(images: Sequence[Array] | Array) -> Recording:
    """The hand moves as it does in the images."""
    frames, place = [], (0.2, 0.4, 1.4)
    filled = [image for image in images if image.any()]
    for number, image in enumerate([filled[0]] * PAUSE + list(images) + [filled[-1]] * PAUSE):
        rows, columns = np.nonzero(image)
        crops = {}
        if len(rows):
            aside, down = (np.array([columns.mean(), rows.mean()]) - np.array(image.shape[::-1]) / 2) * METRES_A_PIXEL
            place = (0.2 - float(aside), 0.4, 1.4 - float(down))
            crops["right_hand"] = Crop.of(image[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1])
        person = Person(1, {"head": (0, 0, 1.65), "right_hand": place}, crops=crops)
        frames.append(Frame(number / RATE, people=(person,)))
    return Recording(lambda: frames)


def heard(model: Model, recording: Recording, kind: str) -> list[str]:
    pipeline = Pipeline(model)
    return [event.name for frame in recording for event in pipeline.push(frame) if event.kind == kind]


def outcomes(hands: Hands, type: GestureType, recogniser: str) -> Iterator[tuple[str, str]]:
    """Each person teaches a few shapes, and then one other take of every shape is watched: who, and what came of it."""
    rng = np.random.default_rng(0)
    for subject in np.repeat(np.unique(hands.subjects), DRAWS[type]):
        own = {label: np.flatnonzero((hands.subjects == subject) & (hands.labels == label)) for label in hands.labels}
        own = {label: rng.permutation(takes) for label, takes in own.items() if len(takes) > TAKES}
        taught = rng.permutation(sorted(own))[:TAUGHT].tolist()

        def recording(index: int) -> Recording:
            return shown(hands.samples[index] if type == "sign" else [hands.samples[index]])

        with tempfile.TemporaryDirectory() as folder:
            library = GestureLibrary(folder)
            library.choose_recogniser(type, recogniser)
            for label, take in product(taught, range(TAKES)):
                try:
                    library.add_take(label, recording(own[label][take]), type)
                except LibraryError:
                    yield subject, "refused"
            model = library.train() if library.names else Model.of({})
        for label, takes in own.items():
            names = heard(model, recording(takes[TAKES]), "gesture" if type == "sign" else "hold")
            names = [name for name in names if name in taught]
            if label in taught:
                yield subject, "hit" if label in names else "missed"
                yield from [(subject, "extra")] * (len(names) - (label in names))
            else:
                yield subject, "fired" if names else "silent"


def grabs(hands: Hands) -> Array:
    """Whether each image grabs, shown after an open hand of the same person."""
    rng, model, fired = np.random.default_rng(0), Model.of({}), []
    for image, subject in zip(hands.samples, hands.subjects, strict=True):
        opened = hands.samples[rng.choice(np.flatnonzero((hands.subjects == subject) & (hands.labels == "5")))]
        fired.append(bool(heard(model, shown([opened, image]), "hold")))
    return np.array(fired)


def _print_outcomes(title: str, n: Counter[str]) -> None:
    taught, untaught = n["hit"] + n["missed"], n["fired"] + n["silent"]
    print(
        f"{title}: of {taught} taught, {n['hit'] / taught:.1%} sent, with {n['extra']} extra;"
        f" of {untaught} untaught, {n['fired'] / untaught:.1%} fired; {n['refused']} takes refused",
        flush=True,
    )


def _print_grabs(title: str, labels: Array, grabbed: Array) -> None:
    groups = {"fists": np.isin(labels, FISTS), "open": np.isin(labels, OPEN), "other": ~np.isin(labels, FISTS + OPEN)}
    print(f"{title}:", ", ".join(f"{name} {grabbed[rows].mean():.1%} of {rows.sum()}" for name, rows in groups.items()))


def main(data: Path, every_recogniser: Annotated[bool, typer.Option("--every-recogniser")] = False) -> None:
    massey = load(data / "massey" / "masks.npz", SIZE)
    sets: dict[GestureType, Hands] = {
        "posture": massey._replace(
            labels=np.array(["fist" if label in FISTS else TWINS.get(label, label) for label in massey.labels])
        ),
        "sign": load(data / "msr_gesture3d", SIZE),
    }
    held_out = "  only people 2 and 4"
    for type, hands in sets.items():
        for recogniser in TYPES[type].recognisers[: None if every_recogniser else 1]:
            found = list(outcomes(hands, type, recogniser))
            _print_outcomes(f"{type}s, {recogniser}", Counter(outcome for _, outcome in found))
            if type == "posture":
                _print_outcomes(held_out, Counter(outcome for subject, outcome in found if subject not in CHOSEN_ON))
    grabbed, others = grabs(massey), ~np.isin(massey.subjects, CHOSEN_ON)
    _print_grabs("a grab after an open hand", massey.labels, grabbed)
    _print_grabs(held_out, massey.labels[others], grabbed[others])


if __name__ == "__main__":
    typer.run(main)
