"""Learns from ordinary movement, which may also hold real performances, as a day's log does."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..compiled import Array
from .evidence import COMPARISON, COST
from .features import RATE, steps_of
from .proposals import GESTURE
from .search import best_fits
from .segmentation import COUNTER, Movement
from .selection import Candidate, Selector
from .spotter import SURELY_MEANT, candidates_in
from .templates import Template, Templates, laid_out, template_of

CLOSE_CALL = 2.5  # log-odds by which a stretch may fall short, and still be learnt from
AS_THE_TAKES = math.log(1.15)  # a performance's cost, over that of one take against another
MOST_COUNTER_EXAMPLES, MOST_COMPARED = 24, 24


class Learnt(NamedTuple):
    """What a background teaches about one gesture: how many stretches were performances, and if any other fired it."""

    counter_examples: list[Template]
    set_aside: int
    fired: bool = False


class _Stretch(NamedTuple):
    candidate: Candidate
    movement: Movement


def learn_background(gestures: Sequence[Sequence[Template]], recordings: Iterable[tuple[Array, Array]]) -> list[Learnt]:
    """Makes a counter-example of what fires a gesture without plainly being it. A recording is times and frames."""
    templates = cache(partial(laid_out, gestures))  # most libraries have no background
    stretches = [stretch for recording in recordings for stretch in _stretches(templates(), *recording)]
    return [_sorted_out([each for each in stretches if each.candidate.gesture == n]) for n in range(len(gestures))]


def learn_mistakes(
    gesture: Sequence[Template], recordings: Iterable[tuple[Array, Array]]
) -> tuple[list[Template], float]:
    """Counter-examples of whatever fires a gesture, however plainly, and the log-odds up to which they must count."""
    templates = laid_out([[each for each in gesture if each.cut != COUNTER]])
    stretches = [stretch for recording in recordings for stretch in _stretches(templates, *recording)]
    limit = max((each.candidate.solo_odds + CLOSE_CALL for each in stretches), default=0)
    return [template_of(each.movement, COUNTER) for each in stretches], max(limit, SURELY_MEANT)


def _stretches(templates: Templates, times: Array, frames: Array) -> Iterator[_Stretch]:
    """The best candidate of each movement that fires a gesture, or nearly does."""
    selector, chosen, close = Selector(), list[Candidate](), list[Candidate]()
    for now, found in candidates_in(templates, times, frames):
        if found or selector.waiting:
            found = [each._replace(log_odds=each.log_odds + CLOSE_CALL) for each in found]
            close += [each for each in found if each.share == 1 and each.log_odds > 0]
            selector.admit(now, found)
            chosen += [choice.candidate for choice in selector.select(now)]
    at, steps = steps_of(times, frames)
    ends = np.array([each.end for each in close])
    for sent in chosen:
        near = (close[n] for n in np.flatnonzero(abs(ends - sent.end) < 2))
        best = max(
            (each for each in near if each.gesture == sent.gesture and each.overlaps(sent)), key=_odds, default=sent
        )
        first, last = (
            np.searchsorted(at, (sent.start - 0.5 / RATE, sent.end - 0.5 / RATE)).clip(max=len(at) - 1).tolist()
        )
        around = slice(max(first - 3, 0), last + 4)
        cuts = {COUNTER: (first - around.start, last - around.start)}
        if last - first > 1:
            yield _Stretch(
                best._replace(log_odds=best.log_odds - CLOSE_CALL), Movement(steps[around], sent.channel, cuts, 0)
            )


def _odds(candidate: Candidate) -> float:
    return candidate.log_odds


def _is_performance(candidate: Candidate) -> bool:
    relative = candidate.evidence[COMPARISON + COST]  # 0 where there is only one take
    return candidate.log_odds > SURELY_MEANT or (candidate.log_odds > 0 and relative != 0 and relative < AS_THE_TAKES)


def _sorted_out(stretches: list[_Stretch]) -> Learnt:
    """A doubtful stretch is a performance too if it is nearer to a plain one than that is to the takes."""
    performed = [each for each in stretches if _is_performance(each.candidate)]
    doubtful = [each for each in stretches if not _is_performance(each.candidate)]
    doubtful = sorted(doubtful, key=lambda each: -each.candidate.log_odds)[: 4 * MOST_COUNTER_EXAMPLES]
    if not doubtful:
        return Learnt([], len(performed))
    examples, meant = [template_of(each.movement, COUNTER) for each in doubtful], np.zeros(len(doubtful), bool)
    together = laid_out([[each] for each in examples])
    for each in performed[:: math.ceil(len(performed) / MOST_COMPARED)] if performed else ():
        costs = best_fits(together, each.movement.steps, False)[:, COST]
        meant[together.table[:, GESTURE]] |= costs < each.candidate.evidence[COST]
    kept, fired = np.flatnonzero(~meant), np.array([each.candidate.log_odds > 0 for each in doubtful])
    counter_examples = [examples[n] for n in kept[:MOST_COUNTER_EXAMPLES]]
    return Learnt(counter_examples, len(performed) + int((meant & fired).sum()), bool(fired[kept].any()))
