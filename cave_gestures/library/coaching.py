"""Judges how well a gesture has been taught. Every figure comes from a model that lacks the take being judged."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from recognizers.spotting.features import BOTH
from recognizers.spotting.segmentation import COUNTER, travel
from recognizers.spotting.selection import SECOND_LOOK, Candidate
from recognizers.spotting.spotter import candidates_in
from recognizers.spotting.templates import laid_out

from ..events import Controls
from ..frames import HANDS, Frame
from ..gesture_types import TYPES
from ..spotting import Demonstration, GestureModel, Model, PersonSpotter, learn
from ..spotting.trajectory import Trajectory, hands_of
from ..tuning import score_of
from .catalogue import Review, TakeReview
from .takes import Take
from .training import TrainingCache

MOST_FOLDS = 5  # models that are trained, each without some of the takes
STILL_SECONDS, STILL_RATE = 0.8, 30  # added to a take, so that a gesture at its very end is still decided
MOST_HIDDEN = 0.15  # of the gesture's frames
SAME_STRETCH = 0.8  # a rival that covers less of the gesture than this is only a part of it
CLOSE_BEHIND = 3.0  # log-odds; a rival that trails by more is safely beaten, as is a reach that falls short by more
SLIGHTEST = 0.12  # metres travelled; hands at rest drift as far
GOOD_SCORE, GOOD_SHARE = 0.8, 0.8


class Trial(NamedTuple):
    score: float | None
    recognised: bool
    taken_for: str | None
    rivals: set[str]


def review(
    training: TrainingCache, name: str, ordinary: Sequence[Sequence[Frame]], progress: Callable[[float], None]
) -> Review:
    """`ordinary` is movement that no gesture should resemble, besides the library's own background."""
    takes, gesture_models, trials = training.gestures[name], training.gesture_models(), dict[int, Trial]()
    peers = {
        other: gesture
        for other, gesture in gesture_models.items()
        if other != name and gesture.type == gesture_models[name].type
    }
    for fold in range(min(len(takes), MOST_FOLDS)):
        left_out = list(takes)[fold::MOST_FOLDS]
        rest = [take.shown for number, take in takes.items() if number not in left_out and take.shown]
        model = Model.of(peers | (without_some(gesture_models[name], name, rest) if rest else {}), training.recognisers)
        for number in left_out:
            trials[number] = try_take(takes[number], name, model)
            progress(len(trials) / len(takes))
    trials, rivals = dict(sorted(trials.items())), Counter(rival for trial in trials.values() for rival in trial.rivals)

    warnings = [f"too like {rival}" for rival, times in rivals.most_common(2) if 2 * times >= len(takes)]
    if _like_resting(gesture_models[name], ordinary):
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


def without_some(gesture: GestureModel, name: str, takes: list[Demonstration]) -> dict[str, GestureModel]:
    """Learns a gesture from fewer takes. It keeps its counter-examples, as a long background is slow to go through."""
    fresh = learn({name: takes})[name]
    counter_examples = [each for each in gesture.templates if each.cut == COUNTER]
    return {
        name: fresh._replace(
            templates=fresh.templates + counter_examples, surely_meant=gesture.surely_meant, tuning=gesture.tuning
        )
    }


def try_take(take: Take, name: str, model: Model) -> Trial:
    spotter, controls, best, sent = PersonSpotter(model, 0), Controls(), 0.0, dict[str, float]()
    kind, passing = "hold" if take.shown and TYPES[take.shown.type].held else "gesture", list[Candidate]()
    for frame in _held(take):
        events = spotter.push(frame.time, frame.people[0] if frame.people else None, controls, False)
        sent |= {event.name: event.score for event in events if event.kind == kind and event.name in model.names}
        passing += [each for each in spotter.candidates if each.share == 1 and each.log_odds > 0]
        best = max(best, spotter.scores.get(name, 0.0))
        if name in sent and take.shown and frame.time > take.shown.seconds[1] + SECOND_LOOK:
            break  # every rival has been seen by now
    own = max([best, *(score_of(each.log_odds) for each in passing if model.names[each.gesture] == name)])
    rivals = {model.names[each.gesture] for each in passing if _is_close(each, take, own)} - {name}
    if name in sent:
        return Trial(sent[name], True, None, rivals)
    miss = spotter.near_miss
    tied = {miss.name, miss.rival} - {name} if miss and miss.rival else set()
    taken_for = next(iter(sent or tied), None)
    rivals |= {taken_for} if taken_for else set()
    return Trial(min(best, 0.5), False, taken_for, rivals) if name in model.names else Trial(None, False, None, rivals)


def _is_close(rival: Candidate, take: Take, own_score: float) -> bool:
    """Whether a candidate fits the same movement as the take's gesture, and nearly as well."""
    if take.shown is None or (rival.channel == BOTH) != (take.shown.channel == BOTH):
        return False
    start, end = take.shown.seconds
    covered = min(rival.end, end) - max(rival.start, start)
    return covered > SAME_STRETCH * (end - start) and score_of(rival.log_odds + CLOSE_BEHIND) > own_score


def _like_resting(gesture: GestureModel, ordinary: Sequence[Sequence[Frame]]) -> bool:
    if gesture.like_background or gesture.type != "path":
        return gesture.like_background
    templates = laid_out([[each for each in gesture.templates if each.cut != COUNTER]])
    found = (
        each
        for frames in ordinary
        for _, some in candidates_in(templates, *Trajectory.of(frames).arrays())
        for each in some
    )
    slight = max(travel(take.path) for take in gesture.takes) < SLIGHTEST
    return slight or any(each.share == 1 and each.log_odds > -CLOSE_BEHIND for each in found)


def _flags(take: Take, outcome: Trial, siblings_agree: bool) -> tuple[str, ...]:
    flags = [f"{hand.replace('_', ' ')} hidden" for hand in _hidden_hands(take)]
    if outcome.taken_for:
        flags.append(f"taken for {outcome.taken_for}")
    if not outcome.recognised and siblings_agree:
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
