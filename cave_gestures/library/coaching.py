"""Judges how well a gesture has been taught. Every figure comes from a model that lacks the take being judged."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..events import Controls
from ..frames import HANDS, Frame
from ..spotting import Lesson, Model, Movement, Spotter, moments
from ..spotting.demonstration import hands_of
from ..spotting.matching import all_matches
from ..spotting.scoring import confidence
from ..spotting.templates import build_templates
from ..spotting.trail import BOTH
from .catalogue import Review, TakeReview
from .study import Study
from .takes import Take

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


def review(study: Study, name: str, ordinary: Sequence[Sequence[Frame]], progress: Callable[[float], None]) -> Review:
    """`ordinary` is movement that no gesture should resemble, besides the library's own background."""
    takes, lessons = study.gestures[name], study.lessons()
    others = {other: lesson for other, lesson in lessons.items() if other != name}
    peers = Model.of({other: lesson for other, lesson in others.items() if lesson.type == lessons[name].type})
    trials, rivals = {}, Counter[str]()
    for number, take in takes.items():
        trial = _Trial(None, False, None)
        if siblings := [each for each in takes.values() if each is not take]:
            trial = _try(take, name, Model.of(others | study.learn({name: siblings}), study.recognisers))
        rivals.update(_rivals(take, peers, trial.score or 0) | ({trial.taken_for} if trial.taken_for else set()))
        trials[number] = trial
        progress(len(trials) / len(takes))

    warnings = [f"too like {rival}" for rival, times in rivals.most_common(2) if 2 * times >= len(takes)]
    if _like_resting(lessons[name], [*study.ordinary_movement, *ordinary]):
        warnings.append("too like resting or reaching")
    passed = [trial.score or 0 for trial in trials.values() if trial.recognised]
    reviewed = tuple(
        TakeReview(number, trial.recognised, trial.score, _flags(takes[number], trial, len(passed) >= 2))
        for number, trial in trials.items()
    )
    consistent = len(passed) >= GOOD_SHARE * len(takes) and (len(passed) > 2 or min(passed) >= GOOD_SCORE)
    return Review(name, reviewed, tuple(warnings), consistent and not warnings, _advice(reviewed, warnings, consistent))


def _held(take: Take) -> list[Frame]:
    last = take.frames[-1]
    still = (replace(last, time=last.time + n / STILL_RATE) for n in range(1, round(STILL_SECONDS * STILL_RATE)))
    return [*take.frames, *still]


def _try(take: Take, name: str, model: Model) -> _Trial:
    spotter, controls, best, sent = Spotter(model, 0), Controls(), 0.0, dict[str, float]()
    kind = "hold" if take.shown and take.shown.type == "posture" else "gesture"
    for frame in _held(take):
        events = spotter.push(frame.time, frame.people[0] if frame.people else None, controls, False)
        sent |= {event.name: event.score for event in events if event.kind == kind and event.name in model.names}
        best = max(best, spotter.scores.get(name, 0.0))
    if name in sent:
        return _Trial(sent[name], True, None)
    miss = spotter.near_miss
    tied = {miss.name, miss.rival} - {name} if miss and miss.rival else set()
    return _Trial(min(best, 0.5), False, next(iter(sent or tied), None))


def _length(movement: Movement) -> float:
    start, end = movement.gesture
    return end - start


def _rivals(take: Take, peers: Model, own_score: float) -> set[str]:
    """`peers` holds the other gestures of its type."""
    if not peers.names or take.shown is None:
        return set()
    if take.shown.type != "path" or take.shown.movement is None:
        return set(filter(None, [_try(take, "", peers).taken_for]))
    two_handed, length = take.shown.channel == BOTH, _length(take.shown.movement)
    return {
        peers.names[match.gesture]
        for match in all_matches(peers.templates, moments(_held(take)), 0.0)
        if match.odds > 0 and confidence(match.odds + CLOSE_BEHIND) > own_score
        if (match.channel == BOTH) == two_handed and match.length > SAME_STRETCH * length
    }


def _like_resting(lesson: Lesson, ordinary: Sequence[Sequence[Frame]]) -> bool:
    if lesson.type != "path":
        return lesson.posture is not None and lesson.posture.like_background
    movements = [take.movement for take in lesson.takes if take.movement]
    templates = build_templates(movements)  # as they were before the background made them stricter
    matches = (match for frames in ordinary for match in all_matches(templates, moments(frames), 0.0))
    return max(map(_length, movements)) < SLIGHTEST or any(match.odds > 0 for match in matches)


def _flags(take: Take, trial: _Trial, siblings_agree: bool) -> tuple[str, ...]:
    flags = [f"{hand.replace('_', ' ')} hidden" for hand in _hidden_hands(take)]
    if trial.taken_for:
        flags.append(f"taken for {trial.taken_for}")
    if not trial.recognised and siblings_agree:
        flags.append("unlike the other takes")
    return tuple(flags)


def _hidden_hands(take: Take) -> list[str]:
    if take.shown is None:
        return []
    start, end = take.shown.seconds
    seen = [frame.people[0] if frame.people else None for frame in take.frames if start <= frame.time <= end]
    return [
        hand
        for hand in hands_of(take.shown.channel, HANDS)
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
