"""Learns one gesture from its takes: the templates, and how much the takes differ from each other."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from ..compiled import Array
from .evidence import COST, SEEN
from .features import BOTH
from .proposals import CUT, GESTURE, TAKE
from .search import best_fits
from .segmentation import CUTS, PART, Movement, Span, hand_path, strides
from .templates import Template, laid_out, template_of
from .variants import begun_elsewhere, by_other_hand

MOST_SIBLINGS = 8  # takes that each template is compared with
MOST_PAUSES = 3  # at which a take may be cut, from either end
KEEPING = 0.25  # what a part must gain in agreement for the movement that it leaves out
LEAST_PART = 0.45  # of the vigour of the whole
CLOSE_ENOUGH = 0.12  # a cost below which one part is hardly better than another
UNLIKE = 0.5  # how odd a take is taken to be that no other can be compared with


def learn(movements: Sequence[Movement]) -> list[Template]:
    """The templates of one gesture. A take that is given twice counts once."""
    if not (takes := list({each.steps.tobytes(): each for each in movements}.values())):
        return []
    siblings = np.linspace(0, len(takes) - 1, min(len(takes), MOST_SIBLINGS)).round().astype(int).tolist()
    takes = _with_shared_parts(takes, siblings)
    ways = [(number, way, variant) for number, take in enumerate(takes) for way, variant in _ways(take)]
    made = [(template_of(way, cut, number), variant) for number, way, variant in ways for cut in way.cuts]
    cyclic = {number for number, way, variant in ways if variant or way.period}
    traits = _traits(takes, cyclic, *_differences([template for template, _ in made], takes, siblings))
    return [
        template._replace(traits=traits(template.take, template.cut, template.channel, variant))
        for template, variant in made
    ]


def _traits(
    takes: list[Movement], cyclic: set[int], nearest: Array, spreads: Array
) -> Callable[[int, int, int, bool], Array]:
    """Gives the traits of a template from its take, its cut, its channel and whether it is a variant."""
    known, lengths = ~np.isnan(nearest[:, :, COST]), np.array([_lengths(take) for take in takes])
    usual = np.nansum(nearest, axis=0) / np.maximum(known.sum(axis=0), 1)[:, None]
    odd = np.where(known, nearest[:, :, COST] - usual[:, COST], UNLIKE)
    two_handed = np.array([take.channel == BOTH for take in takes])

    @cache
    def among_takes(take: int, cut: int) -> tuple[float, ...]:
        length, alike = lengths[take, cut], ~np.isnan(lengths[:, cut]) & (two_handed == two_handed[take])
        extent, count = length / np.nanmax(lengths[take]), math.log(min(len(takes), MOST_SIBLINGS))
        relative = math.log(length / lengths[alike, cut].mean())
        return extent, not known[:, cut].any(), count, odd[take, cut], spreads[cut], relative, alike.mean()

    def traits(take: int, cut: int, channel: int, variant: bool) -> Array:
        flags = *(cut == each for each in CUTS), channel != takes[take].channel, variant, take in cyclic
        return np.concatenate([usual[cut], (*flags, *among_takes(take, cut))])

    return traits


def _ways(take: Movement) -> Iterator[tuple[Movement, bool]]:
    """Each way of making a take's gesture, and whether it begins elsewhere."""
    for way in (take,) if take.channel == BOTH else (take, *by_other_hand(take)):
        yield way, False
        yield from ((each, True) for each in (begun_elsewhere(way) if take.channel != BOTH else ()))


def _lengths(take: Movement) -> list[float]:
    """How far the hands travel in each cut, or NaN if the take lacks it."""
    travel = np.nan_to_num(strides(hand_path(take.steps, take.channel))).cumsum()
    return [float(np.ptp(travel[list(take.cuts[cut])])) + 0.01 if cut in take.cuts else math.nan for cut in CUTS]


def _differences(templates: list[Template], takes: list[Movement], siblings: list[int]) -> tuple[Array, Array]:
    """How each cut of each take differs from the nearest other take, and for each cut the mean cost among all."""
    nearest, costs = (
        np.full((len(takes), len(CUTS), SEEN), np.nan),
        np.full((len(takes), len(CUTS), len(takes)), np.nan),
    )
    for channel in {takes[sibling].channel for sibling in siblings} if len(takes) > 1 else ():
        own = laid_out([[each for each in templates if each.channel == channel]])
        for sibling in (each for each in siblings if takes[each].channel == channel):
            fits = best_fits(own, takes[sibling].steps, True)
            for (take, cut), fit in zip(own.table[:, [TAKE, CUT]].tolist(), fits, strict=True):
                if take != sibling and not math.isnan(cost := float(fit[COST])):
                    costs[take, cut, sibling] = np.fmin(costs[take, cut, sibling], cost)
                    if not nearest[take, cut, COST] <= cost:
                        nearest[take, cut] = fit
    return nearest, np.nansum(costs, axis=(0, 2)) / np.maximum((~np.isnan(costs)).sum(axis=(0, 2)), 1)


def _with_shared_parts(takes: list[Movement], siblings: list[int]) -> list[Movement]:
    """Gives a take that does not repeat itself one more cut, without whatever leads in or out of it alone."""
    options = [(number, *option) for number, take in enumerate(takes) if not take.period for option in _parts(take)]
    if len(takes) < 2 or not options:
        return takes
    parts = [takes[number]._replace(cuts={PART: span}) for number, span, _ in options]
    together = laid_out([[template_of(each, PART)] for each in parts])
    owners, costs = np.array([number for number, *_ in options]), np.full((len(options), len(siblings)), np.nan)
    for column, sibling in enumerate(siblings[:4]):
        costs[together.table[:, GESTURE], column] = best_fits(together, takes[sibling].steps, False)[:, COST]
        alien = np.array([each.channel for each in parts]) != takes[sibling].channel
        costs[(owners == sibling) | alien, column] = np.nan
    known = (~np.isnan(costs)).sum(axis=1)
    losses = np.nansum(np.log(np.exp(costs) + CLOSE_ENOUGH), axis=1) / np.maximum(known, 1) - KEEPING * np.log(
        [kept for *_, kept in options]
    )
    shared = list(takes)
    for number in np.unique(owners[known > 0]).tolist():
        own = np.flatnonzero(owners == number)
        if (span := options[own[losses[own].argmin()]][1]) not in takes[number].cuts.values():
            shared[number] = takes[number]._replace(cuts=takes[number].cuts | {PART: span})
    return shared


def _parts(take: Movement) -> list[tuple[Span, float]]:
    """The stretches between a take's pauses, each with the share of its vigour that it keeps."""
    first, last = take.span
    stride = strides(hand_path(take.steps, take.channel)[first : last + 1])
    pauses = np.flatnonzero((stride[2:-1] < stride[1:-2]) & (stride[2:-1] <= stride[3:])) + 2
    pauses = np.sort(pauses[np.argsort(stride[pauses])[: 2 * MOST_PAUSES]]).tolist()
    vigour = (stride**2).cumsum() + 1e-12  # leading in and out is slower than what is meant
    spans = product([0, *pauses[:MOST_PAUSES]], [last - first, *pauses[-MOST_PAUSES:]])
    kept = (((first + a, first + b), float((vigour[b] - vigour[a]) / vigour[-1])) for a, b in spans if b - a >= 4)
    return [(span, share) for span, share in kept if share > LEAST_PART]
