"""Ways to divide takes into those that teach and those that test."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..geometry import Array
from .dataset import Dataset, EvaluationError, listing

ProtocolName = Literal["subjects", "k-fold", "split", "few-takes"]
TUNING_FOLDS = 5


class Fold(NamedTuple):
    train: Array
    test: Array
    group: str  # folds of one group are scored together, as one point of a box plot


@dataclass(frozen=True)
class Protocol:
    """With no name, subjects are left out if they are known, and otherwise it is k-fold."""

    name: ProtocolName | None = None
    folds: int = 5
    divisions: int = 5
    takes: int = 3
    seed: int = 0


class Plan(NamedTuple):
    name: ProtocolName
    description: str
    folds: list[Fold]
    by_subject: bool  # whether nobody is on both sides of a fold
    notes: list[str]


def plan(data: Dataset, protocol: Protocol) -> Plan:
    people = len(set(data.subjects)) if data.subjects is not None else 0
    name = protocol.name or ("subjects" if people > 1 else "k-fold")
    by_subject = name == "subjects" or (name == "few-takes" and people > 1)
    if by_subject and people < 2:
        raise EvaluationError(
            f"leaving one subject out needs two or more, and {data.name} "
            f"{'has one' if people else 'does not say who made each take'}; use --protocol k-fold"
        )
    rng, everything = np.random.default_rng(protocol.seed), np.arange(len(data.labels))
    sides = list(_leave_out(data.subjects, everything)) if by_subject else []
    if name == "subjects":
        folds, description = sides, f"each of {people} subjects left out in turn"
    else:
        folds = [fold for n in range(protocol.divisions) for fold in _divide(data, name, protocol, sides, rng, n)]
        description = {
            "k-fold": f"stratified {len(folds) // protocol.divisions}-fold validation",
            "split": "two thirds of each class teach and one third tests",
            "few-takes": f"taught by {protocol.takes} of each class's takes"
            + (", from subjects other than the one tested" if by_subject else " and tested on the rest"),
        }[name] + f", over {protocol.divisions} random division{'s' * (protocol.divisions > 1)}"
    if not folds:
        needed = protocol.takes + 1 if name == "few-takes" else 2
        raise EvaluationError(f"no take is left to test: {name} needs a class with at least {needed}")
    return Plan(name, description, folds, by_subject, list(_caveats(data, folds, by_subject)))


def _divide(
    data: Dataset, name: ProtocolName, protocol: Protocol, sides: list[Fold], rng: np.random.Generator, number: int
) -> Iterator[Fold]:
    everything, group = np.arange(len(data.labels)), f"division {number + 1}"
    if name == "k-fold":
        for fold in stratified(data.labels, everything, protocol.folds, rng):
            yield fold._replace(group=f"fold {fold.group}" if protocol.divisions == 1 else group)
        return
    for pool, test, subject in sides or [Fold(everything, everything, group)]:
        classes = _shuffled_classes(data.labels, pool, rng)
        train = np.concatenate(
            [each[: round(len(each) * 2 / 3) if name == "split" else protocol.takes] for each in classes]
        )
        if len(test := np.setdiff1d(test, train)):
            yield Fold(np.sort(train), test, subject)


def _shuffled_classes(labels: Array, among: Array, rng: np.random.Generator) -> list[Array]:
    return [rng.permutation(among[labels[among] == label]) for label in np.unique(labels[among])]


def stratified(labels: Array, among: Array, count: int, rng: np.random.Generator) -> list[Fold]:
    """Deals each class out evenly. One with a single take only ever teaches."""
    deck = np.concatenate([among[:0], *(each for each in _shuffled_classes(labels, among, rng) if len(each) > 1)])
    tests = (np.sort(deck[n::count]) for n in range(min(count, len(deck))))
    return [Fold(np.setdiff1d(among, test), test, str(n)) for n, test in enumerate(tests, 1)]


def _leave_out(subjects: Array | None, among: Array, most: int | None = None) -> Iterator[Fold]:
    people = np.unique(whose := np.asarray(subjects)[among])
    for n in range(count := min(len(people), most or len(people))):
        tested = np.isin(whose, people[n::count])
        yield Fold(among[~tested], among[tested], f"subject {people[n]}")


def tuning_folds(data: Dataset, among: Array, by_subject: bool, seed: int) -> list[Fold]:
    """One division for every setting that is tried, and not one of those that test."""
    if by_subject and len(folds := list(_leave_out(data.subjects, among, TUNING_FOLDS))) > 1:
        return folds
    if not (folds := stratified(data.labels, among, TUNING_FOLDS, np.random.default_rng([seed, 1]))):
        raise EvaluationError("tuning needs a class with at least two takes to teach from")
    return folds


def _caveats(data: Dataset, folds: list[Fold], by_subject: bool) -> Iterator[str]:
    if not by_subject:
        yield "The same people may teach and be tested, so expect less from a newcomer."
    tested, untaught = set(), set()
    for fold in folds:
        tested |= (here := set(data.labels[fold.test].tolist()))
        untaught |= here - set(data.labels[fold.train].tolist())
    if untested := [name for label, name in enumerate(data.classes) if label not in tested]:
        yield f"Never tested, for lack of takes: {listing(untested)}."
    if unique := [data.classes[label] for label in sorted(untaught)]:
        yield f"Performed by one subject only, and so always wrong: {listing(unique)}."
