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
from cave_gestures.events import RECOGNISERS, GestureType
from cave_gestures.frames import Crop
from cave_gestures.geometry import Array
from cave_gestures.spotting import Model

from .hands import FISTS, OPEN, TWINS, Hands, load

SIZE, METRES_A_PIXEL, RATE = 35, 0.19 / 35, 30
TAUGHT, TAKES, DRAWS = 6, 2, 4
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


def outcomes(hands: Hands, type: GestureType, recogniser: str) -> Iterator[str]:
    """Each person teaches a few shapes, and then one other take of every shape is watched."""
    rng = np.random.default_rng(0)
    for subject in np.repeat(np.unique(hands.subjects), DRAWS):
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
                    yield "refused"
            model = library.train() if library.names else Model.of({})
        for label, takes in own.items():
            names = heard(model, recording(takes[TAKES]), "gesture" if type == "sign" else "hold")
            names = [name for name in names if name in taught]
            if label in taught:
                yield "hit" if label in names else "missed"
                yield from ["extra"] * (len(names) - (label in names))
            else:
                yield "fired" if names else "silent"


def grabs(hands: Hands) -> dict[str, float]:
    """Each image, shown after an open hand of the same person."""
    rng, model, fired = np.random.default_rng(0), Model.of({}), []
    for image, subject in zip(hands.samples[::3], hands.subjects[::3], strict=True):
        opened = hands.samples[rng.choice(np.flatnonzero((hands.subjects == subject) & (hands.labels == "5")))]
        fired.append(bool(heard(model, shown([opened, image]), "hold")))
    labels, grabbed = hands.labels[::3], np.array(fired)
    groups = {"fists": np.isin(labels, FISTS), "open": np.isin(labels, OPEN), "other": ~np.isin(labels, FISTS + OPEN)}
    return {name: float(grabbed[chosen].mean()) for name, chosen in groups.items()}


def main(data: Path, every_recogniser: Annotated[bool, typer.Option("--every-recogniser")] = False) -> None:
    massey = load(data / "massey" / "masks.npz", SIZE)
    sets: dict[GestureType, Hands] = {
        "posture": massey._replace(
            labels=np.array(["fist" if label in FISTS else TWINS.get(label, label) for label in massey.labels])
        ),
        "sign": load(data / "msr_gesture3d", SIZE),
    }
    for type, hands in sets.items():
        for recogniser in RECOGNISERS[type][: None if every_recogniser else 1]:
            n = Counter(outcomes(hands, type, recogniser))
            taught, untaught = n["hit"] + n["missed"], n["fired"] + n["silent"]
            print(
                f"{type}s, {recogniser}: of {taught} taught, {n['hit'] / taught:.1%} sent, with {n['extra']} extra;"
                f" of {untaught} untaught, {n['fired'] / untaught:.1%} fired; {n['refused']} takes refused",
                flush=True,
            )
    print("a grab after an open hand:", ", ".join(f"{name} {share:.1%}" for name, share in grabs(massey).items()))


if __name__ == "__main__":
    typer.run(main)
