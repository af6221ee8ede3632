"""Proposes the stretches of a stream that may be gestures, each with the evidence that it is scored on."""

import math

import numpy as np

from ..compiled import Array, compiled
from .evidence import AFTER, BEFORE, COMPARISON, SEEN, SOON, compare
from .features import ARM_FEATURES, FRAME, VELOCITY, WIDTH
from .proposals import CHANNEL, CORE_FIRST, CORE_LAST, CUT, FAR, FIRST, GESTURE, LAST, ROW, SPARE, TAKE, advance, trace
from .segmentation import COUNTER, WHOLE
from .templates import TRAITS, Templates

MEMORY = 256  # steps
WORST_COST, WORST_BEGINNING = 0.9, 0.65
MOST_WHOLE, MOST_BEGINNINGS = 4, 2  # proposals in a channel at one step
MOST = 3 * (2 * MOST_WHOLE + MOST_BEGINNINGS)
LEAST_SHARE, HEAD_START = 0.25, 0.35  # of a beginning; and a cost that a short one must make up for
BRIEFEST = 3  # steps; a quicker movement is a twitch, or a glitch of the tracker
_RECENT = 12  # steps for which the costs of whole templates are kept

# A row of evidence is a comparison, its differences less those between takes, the template's traits, and what the rest
# of the search saw: how the gesture's other takes and cuts fit, and how far along a beginning is.
OTHER_HAND, REPEATS = (COMPARISON + SEEN + TRAITS.index(name) for name in ("other_hand", "repeats"))
KNOWN = COMPARISON + SEEN + len(TRAITS)
NEXT_TAKE, MEAN_TAKE, CUT_COSTS = range(KNOWN, KNOWN + 3)
BEGINNING, SHARE, EVIDENCE = range(CUT_COSTS + WHOLE + 1, CUT_COSTS + WHOLE + 4)

# The columns of a proposal. The last four are steps: of the match, and of the gesture itself within it.
TEMPLATE, CELL, LIKE_BACKGROUND, START, END, CORE_START, CORE_END = PROPOSAL = range(7)


class Search:
    """The running alignment of one stream with all templates."""

    def __init__(self, templates: Templates, memory: int = MEMORY) -> None:
        count, cells = len(templates.table), len(templates.scales)
        self.allowed = np.ones(count, bool)
        self.proposals, self.evidence = (
            np.zeros((MOST + 1, len(PROPOSAL)), np.int64),
            np.zeros((MOST + 1, EVIDENCE), np.float32),
        )
        self.columns = np.full((3, cells), FAR, np.float32)
        self.moves = np.zeros((memory, cells), np.int8)
        self.costs = np.full((_RECENT, count), FAR, np.float32)
        self.beginnings = np.full((_RECENT, 3, MOST_BEGINNINGS, 3), -1.0)
        self.dismissed = np.full(count, -1)  # for each template, the end of a proposal that needs no second look
        state = (
            self.allowed,
            self.dismissed,
            self.columns,
            self.moves,
            self.costs,
            self.beginnings,
            self.proposals,
            self.evidence,
        )
        self.arguments = (*templates, *state)

    def restart(self) -> None:
        """Lets nothing begin before the next step."""
        self.columns[0], self.costs[:], self.beginnings[:], self.dismissed[:] = FAR, FAR, -1, -1

    def advance(self, steps: Array, now: int) -> int:
        """Takes in step `now` of the ring `steps`, and returns how many `proposals` it brings."""
        return search(steps, now, *self.arguments)


@compiled
def search(
    steps: Array, now: int,
    table: Array, traits: Array, taught: Array, cells: Array, bounds: Array, scales: Array,
    allowed: Array, dismissed: Array, columns: Array, moves: Array, costs: Array, beginnings: Array,
    proposals: Array, evidence: Array,
) -> int:  # fmt: skip
    cost = columns[0]
    advance(cells, bounds, table, steps[now % len(steps)], cost, columns[1:], moves[now % len(moves)])
    for template in range(len(table)):
        last = table[template, LAST]
        costs[now % _RECENT, template] = cost[last] * scales[last] if allowed[template] else FAR
    _best_beginnings(table, allowed, cost, scales, columns[1], beginnings[now % _RECENT])
    count = 0
    for kind in range(3):  # beginnings, whole templates, and whole ones again with more of what followed
        end = now - (AFTER if kind == 2 else SOON)
        best = _best_wholes(table, costs, end) if kind else beginnings[end % _RECENT]
        for channel in range(3):
            for found in best[channel]:
                template, cell, proposal, out = int(found[0]), int(found[1]), proposals[count], evidence[count]
                proposal[TEMPLATE], proposal[CELL], proposal[END] = template, cell, end
                if template < 0 or (kind == 2 and dismissed[template] == end):
                    continue
                if _examine(steps, now, moves, table[template], taught, found[2], proposal, out):
                    for k in range(KNOWN - COMPARISON):
                        out[COMPARISON + k] = traits[template, k]
                    for k in range(SEEN):
                        out[COMPARISON + k] = out[k] - traits[template, k] if traits[template, k] and out[k] else 0.0
                    _support(table, costs, now, proposal, out)
                    count += 1
    return count


@compiled
def _examine(
    steps: Array, now: int, moves: Array, entry: Array, taught: Array, cost: float, proposal: Array, out: Array
) -> bool:
    """Completes a proposal from its cell and end, and compares it with its template, unless it is too long or brief."""
    path, end = np.empty(proposal[CELL] - entry[FIRST] + 1, np.int64), proposal[END]
    if not trace(moves, entry[FIRST], proposal[CELL], end, path) or end - path[0] < min(BRIEFEST, len(path) - 1):
        return False
    proposal[START] = start = path[0]
    proposal[CORE_START] = path[entry[CORE_FIRST]] if entry[CORE_FIRST] + 1 < len(path) else start
    proposal[CORE_END] = path[min(entry[CORE_LAST], len(path) - 1)]
    seen = np.empty((end - start + 1 + BEFORE + AFTER, WIDTH), np.float32)
    for n in range(len(seen)):
        step = steps[min(max(start - BEFORE + n, 0), now) % len(steps)]
        for column in range(WIDTH):
            seen[n, column] = step[column]
    for n in range(len(path)):
        path[n] += BEFORE - start
    template = taught[entry[ROW] : entry[ROW] + BEFORE + len(path) + AFTER]
    compare(seen, template, path, entry[CHANNEL], cost, now >= end + AFTER, out)
    return True


@compiled
def _keep(best: Array, channel: int, template: int, cell: int, cost: np.float32) -> None:
    """Puts a proposal in place of a channel's worst in `best`, if it is better."""
    worst = 0
    for n in range(best.shape[1]):
        if best[channel, n, 0] < 0 or (best[channel, worst, 0] >= 0 and best[channel, n, 2] > best[channel, worst, 2]):
            worst = n
    if best[channel, worst, 0] < 0 or cost < best[channel, worst, 2]:
        best[channel, worst, 0], best[channel, worst, 1], best[channel, worst, 2] = template, cell, cost


@compiled
def _best_wholes(table: Array, costs: Array, end: int) -> Array:
    """For each channel, the cuts whose best template fits better at `end` than just before or after."""
    best, begin = np.full((3, MOST_WHOLE, 3), -1.0), 0
    here = costs[end % _RECENT]
    while begin < len(table):  # no row is taken as a view here, since counting its references costs more than the work
        cut, stop, template = table[begin, CUT], begin, begin
        while stop < len(table) and table[stop, CUT] == cut and _same_gesture(table, stop, begin):
            template, stop = stop if here[stop] < here[template] else template, stop + 1
        least = here[template] < WORST_COST and cut != COUNTER
        for step in range(end - SOON, end + SOON + 1 if least else 0):
            for other in range(begin, stop):
                least = least and costs[step % _RECENT, other] >= here[template]
        if least:
            _keep(best, table[begin, CHANNEL], template, table[template, LAST], here[template])
        begin = stop
    return best


@compiled
def _same_gesture(table: Array, a: int, b: int) -> bool:
    return bool((table[a, GESTURE] == table[b, GESTURE]) & (table[a, CHANNEL] == table[b, CHANNEL]))


@compiled
def _best_beginnings(table: Array, allowed: Array, cost: Array, scales: Array, fits: Array, best: Array) -> None:
    """Finds, for each channel, the gestures whose first part fits best. `fits` is scratch space for each cell."""
    best.fill(-1)
    for n in range(len(fits)):
        fits[n] = (cost[n] + np.float32(HEAD_START)) * scales[n]
    least, found, at = np.float32(WORST_BEGINNING), -1, 0
    for template in range(len(table)):
        if allowed[template] and table[template, CUT] <= WHOLE:
            first, last = table[template, FIRST], table[template, LAST]
            for cell in range(first + max(int(LEAST_SHARE * (last - first)), 3), last - 1):
                fit = fits[np.uint64(cell)]  # unsigned, to skip the check for a negative index
                if fit < least:
                    least, found, at = fit, template, cell
        if found >= 0 and (template + 1 == len(table) or not _same_gesture(table, template, template + 1)):
            _keep(best, table[template, CHANNEL], found, at, least)
            least, found = np.float32(WORST_BEGINNING), -1


@compiled
def _support(table: Array, costs: Array, now: int, proposal: Array, out: Array) -> None:
    """Adds how well the other templates of a proposal's gesture fitted at about the same time."""
    template, end = proposal[TEMPLATE], proposal[END]
    entry = table[template]
    out[KNOWN:], proposal[LIKE_BACKGROUND] = 0, False
    if proposal[CELL] < entry[LAST]:
        out[BEGINNING], out[SHARE] = 1, (proposal[CELL] - entry[FIRST]) / (entry[LAST] - entry[FIRST])
        return
    begin = stop = template
    while begin and _same_gesture(table, begin - 1, template):
        begin -= 1
    while stop < len(table) and _same_gesture(table, stop, template):
        stop += 1
    cuts, nearest, total, takes, least = np.ones(COUNTER + 1), 1.0, 0.0, 0, 1.0
    for other in range(begin, stop):
        fit = 1.0
        for step in range(end - AFTER, now + 1):
            fit = min(fit, costs[step % _RECENT, other])
        cuts[table[other, CUT]] = min(cuts[table[other, CUT]], fit)
        if table[other, CUT] == entry[CUT] and table[other, TAKE] != entry[TAKE]:
            least = min(least, fit)
            if other + 1 == stop or table[other + 1, TAKE] != table[other, TAKE] or table[other + 1, CUT] != entry[CUT]:
                nearest, total, takes, least = min(nearest, least), total + least, takes + 1, 1.0
    own = costs[end % _RECENT, template]
    out[NEXT_TAKE], out[MEAN_TAKE] = math.log(nearest + 0.01), math.log((total + own) / (takes + 1) + 0.01)
    for cut in range(WHOLE + 1):
        out[CUT_COSTS + cut] = math.log(cuts[cut] + 0.01)
    proposal[LIKE_BACKGROUND] = cuts[COUNTER] < own


def best_fits(templates: Templates, steps: Array, detailed: bool) -> Array:
    """(templates, differences) at each template's best fit in a take, or NaN. Unless `detailed`, only the cost."""
    held = np.concatenate([steps, np.repeat(steps[-1:], AFTER, axis=0)])
    for arm in range(2):
        held[len(steps) :, FRAME + ARM_FEATURES * arm + VELOCITY :][:, :3] = 0
    running = Search(templates, len(held) + SPARE + 1)
    return _best_fits(held, *templates, running.columns, running.moves, detailed)


@compiled
def _best_fits(
    steps: Array, table: Array, _: Array, taught: Array, cells: Array, bounds: Array, scales: Array,
    columns: Array, moves: Array, detailed: bool,
) -> Array:  # fmt: skip
    least, ends = np.full(len(table), 100.0), np.full(len(table), -1)
    for now in range(len(steps) - AFTER):
        advance(cells, bounds, table, steps[now], columns[0], columns[1:], moves[now])
        for template in range(len(table)):
            last = table[template, LAST]
            if columns[0, last] * scales[last] < least[template]:
                least[template], ends[template] = columns[0, last] * scales[last], now
    proposal = np.zeros(CORE_END + 1, np.int64)
    fits = np.full((len(table), COMPARISON), np.nan, np.float32)
    for template in range(len(table)):
        entry, out = table[template], fits[template]
        proposal[CELL], proposal[END] = entry[LAST], ends[template]
        if ends[template] >= 0 and detailed:
            _examine(steps, len(steps) - 1, moves, entry, taught, least[template], proposal, out)
        elif ends[template] >= 0:
            out[0] = math.log(least[template] + 0.01)
    return fits[:, :SEEN]
