"""Judges how well a gesture has been taught. Every figure comes from a model that lacks the take being judged."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..events import Controls
from ..spotting import Lesson, Model, Moment, Movement, Spotter, learn
from ..spotting.matching import all_matches
from ..spotting.scoring import confidence
from ..spotting.trail import BOTH, HAND_JOINTS
from .catalogue import Review, TakeReview
from .study import Study
from .takes import Take, moments

STILL_SECONDS, STILL_RATE = 0.6, 30  # added to a take, so that a gesture at its very end is still decided
MOST_HIDDEN = 0.15  # of the gesture's frames
SAME_STRETCH = 0.8  # a rival that covers less of the gesture than this is only a part of it
CLOSE_BEHIND = 3.0  # log-odds; a rival that passes but trails by more than this is safely beaten
SLIGHTEST = 0.12  # metres travelled; hands at rest drift as far
GOOD_SCORE, GOOD_SHARE = 0.8, 0.8


class _Trial(NamedTuple):
    score: float | None
    recognised: bool
    taken_for: str | None


def review(study: Study, name: str, ordinary: Sequence[Sequence[Moment]], progress: Callable[[float], None]) -> Review:
    """`ordinary` is movement that no gesture should resemble, besides the library's own background."""
    takes, lessons = study.gestures[name], study.lessons()
    others = {other: lesson for other, lesson in lessons.items() if other != name}
    trials, rivals = {}, Counter[str]()
    for number, take in takes.items():
        siblings = [each for each in takes.values() if each is not take]
        trial = _try(take, name, others | study.learn({name: siblings})) if siblings else _Trial(None, False, None)
        rivals.update(_rivals(take, others, trial.score or 0) | ({trial.taken_for} if trial.taken_for else set()))
        trials[number] = trial
        progress(len(trials) / len(takes))

    warnings = [f"too like {rival}" for rival, times in rivals.most_common(2) if 2 * times >= len(takes)]
    if _like_resting(takes.values(), [*study.ordinary_movement, *ordinary]):
        warnings.append("too like resting or reaching")
    passed = [trial.score or 0 for trial in trials.values() if trial.recognised]
    reviewed = tuple(
        TakeReview(number, trial.recognised, trial.score, _flags(takes[number], trial, len(passed) >= 2))
        for number, trial in trials.items()
    )
    consistent = len(passed) >= GOOD_SHARE * len(takes) and (len(passed) > 2 or min(passed) >= GOOD_SCORE)
    return Review(name, reviewed, tuple(warnings), consistent and not warnings, _advice(reviewed, warnings, consistent))


def _held(take: Take) -> list[Moment]:
    seen = moments(take.frames)
    time, joints = seen[-1]
    return seen + [(time + n / STILL_RATE, joints) for n in range(1, round(STILL_SECONDS * STILL_RATE))]


def _try(take: Take, name: str, lessons: Mapping[str, Lesson]) -> _Trial:
    spotter, controls, best, sent = Spotter(Model.of(lessons), 0), Controls(), 0.0, dict[str, float]()
    for time, joints in _held(take):
        events = spotter.push(time, joints, controls, False)
        sent |= {event.name: event.score for event in events if event.kind == "gesture"}
        best = max(best, spotter.scores.get(name, 0.0))
    if name in sent:
        return _Trial(sent[name], True, None)
    miss = spotter.near_miss
    tied = {miss.name, miss.rival} - {name} if miss and miss.rival else set()
    return _Trial(min(best, 0.5), False, next(iter(sent or tied), None))


def _length(movement: Movement) -> float:
    start, end = movement.gesture
    return end - start


def _rivals(take: Take, others: Mapping[str, Lesson], own_score: float) -> set[str]:
    if not others or take.movement is None:
        return set()
    model, two_handed, length = Model.of(others), take.movement.channel == BOTH, _length(take.movement)
    return {
        model.names[match.gesture]
        for match in all_matches(model.templates, _held(take), 0.0)
        if match.odds > 0 and confidence(match.odds + CLOSE_BEHIND) > own_score
        if (match.channel == BOTH) == two_handed and match.length > SAME_STRETCH * length
    }


def _like_resting(takes: Iterable[Take], ordinary: Sequence[Sequence[Moment]]) -> bool:
    movements = [take.movement for take in takes if take.movement]
    if max(map(_length, movements)) < SLIGHTEST:
        return True
    templates = Model.of(learn({"": movements})).templates
    return any(match.odds > 0 for recording in ordinary for match in all_matches(templates, recording, 0.0))


def _flags(take: Take, trial: _Trial, siblings_agree: bool) -> tuple[str, ...]:
    flags = [f"{hand.replace('_', ' ')} hidden" for hand in _hidden_hands(take)]
    if trial.taken_for:
        flags.append(f"taken for {trial.taken_for}")
    if not trial.recognised and siblings_agree:
        flags.append("unlike the other takes")
    return tuple(flags)


def _hidden_hands(take: Take) -> list[str]:
    if take.movement is None:
        return []
    start, end = take.movement.seconds
    seen = [frame.people[0] if frame.people else None for frame in take.frames if start <= frame.time <= end]
    return [
        hand
        for hand in HAND_JOINTS[take.movement.channel]
        if sum(not person or hand not in person.joints or hand in person.hidden for person in seen)
        > MOST_HIDDEN * len(seen)
    ]


def _advice(takes: Sequence[TakeReview], warnings: Sequence[str], consistent: bool) -> str:
    if warnings:
        return "Make it larger or more distinct, or it may fire by mistake."
    if consistent:
        return "That is enough takes."
    if flagged := [take.number for take in takes if take.flags]:
        return f"Remove take {flagged[-1]}, or add another like it."
    if len(takes) > 1 and not any(take.recognised for take in takes):
        return "The takes differ. Add one, made as you mean it."
    return "Add another take."
