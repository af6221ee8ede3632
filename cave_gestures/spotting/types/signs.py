"""Signs: gestures in which the hand's shape matters, made along a path or on the spot."""

import math
import statistics
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

import numpy as np

from recognizers.spotting.features import BOTH
from recognizers.spotting.segmentation import CORE, SECOND_HAND, travel
from recognizers.spotting.selection import Candidate

from ...errors import LibraryError
from ...frames import Frame
from ...geometry import Array
from ..demonstration import TOO_FAR, Demonstration, Hands, Span, longest_run, visible_hands, within
from ..observations import CHANGED, HandObservation, filmed, observations_in, shape_distance
from ..sequences import LEAST_CONTRAST, PLACE_WEIGHT, Keyframes, keyframes
from ..sign_search import SHARPNESS, Sign, SignMatcher
from ..trajectory import hands_of
from .learner import Background, GestureModel
from .paths import PathLearner

SHORTEST_PATH = 0.3  # metres; a sign that travels less is made on the spot
ON_THE_SPOT = 0.12  # metres from where the hand mostly is
CHANGE_BEGINS, LEAD = 0.25, 0.1  # a share of the whole change, and the seconds that are kept before and after
LOW, RISING = -0.15, 0.2  # metres above the shoulders, and metres a second
# Distances between shapes: what is allowed with one take, what the takes' spread is multiplied by, and the limits.
RADIUS, ALLOWANCE, LIMITS = 0.24, 1.7, (0.18, 0.4)
COMPACT = 0.3  # metres; a path that goes no further may be found by its shapes too
# Log-odds in the background: above which it is a real performance, the same when no second take shows how much
# performances vary, and by which the rest must fall short.
PERFORMED, PERFORMED_ALONE, MARGIN = 3.5, 7.0, 1.0


class SignLearner(PathLearner):
    def trim(self, frames: Sequence[Frame], span: Span | None = None) -> Demonstration:
        hands, sign = visible_hands(frames), None
        with suppress(LibraryError):
            sign = super().trim(frames, span)._replace(type="sign", hands=hands)
        if not (sign and sign.movement and CORE in sign.movement.cuts and travel(sign.path) >= SHORTEST_PATH):
            return _on_the_spot(visible_hands(within(frames, span)) if span else hands)
        if None in _keyframes(sign):
            raise LibraryError(TOO_FAR)
        return sign

    def learn(self, takes: Sequence[Demonstration], background: Background) -> GestureModel:
        signs, performed = _against(_signs(takes), background.recordings)
        return super().learn(takes, background)._replace(signs=signs, set_aside=performed)

    def corrected(self, gesture: GestureModel, mistakes: Sequence[Sequence[Frame]]) -> GestureModel:
        return super().corrected(gesture, mistakes)._replace(signs=_against(list(gesture.signs), mistakes, math.inf)[0])

    def sample(self, take: Demonstration) -> Array:
        return filmed(take.observations)


def _keyframes(take: Demonstration) -> list[Keyframes | None]:
    return [keyframes(hand, *take.seconds) for hand in hands_of(take.channel, take.hands)]


def _risen(hand: Sequence[HandObservation]) -> Sequence[HandObservation]:
    """Leaves out the rise of an arm that starts low."""
    if not hand or hand[0].place[2] > LOW:
        return hand
    return hand[sum(1 for _ in takewhile(_rises, zip(hand, hand[2:], strict=False))) :]


def _rises(step: tuple[HandObservation, HandObservation]) -> bool:
    before, after = step
    return after.place[2] - before.place[2] > RISING * abs(after.time - before.time)


def _changing(hand: Sequence[HandObservation]) -> tuple[float, float]:
    """The times from just before a hand's shape or place first changes to just after it last does."""

    def unchanged(run: Sequence[HandObservation]) -> HandObservation:
        shapes, places = np.array([each.shape for each in run]), np.array([each.place for each in run])
        change = shape_distance(shapes[0], shapes) + PLACE_WEIGHT * ((places - places[0]) ** 2).sum(axis=1)
        return run[int((change > min(CHANGE_BEGINS * change.max(), CHANGED)).argmax())]

    return max(unchanged(hand).time - LEAD, hand[0].time), min(unchanged(hand[::-1]).time + LEAD, hand[-1].time)


def _on_the_spot(hands: Hands) -> Demonstration:
    raised = (_risen(_risen(hand)[::-1])[::-1] for hand in hands)
    spans = {n: _changing(run) for n, hand in enumerate(raised) if (run := longest_run(hand, ON_THE_SPOT, np.inf))}
    found = {n: frames for n, span in spans.items() if span[0] < span[1] and (frames := keyframes(hands[n], *span))}
    contrasts = {n: frames.contrast for n, frames in found.items() if frames.contrast > LEAST_CONTRAST}
    if not contrasts:
        raise LibraryError("the hand and its shape change too little in this take; teach a still shape as a posture")
    channel = max(contrasts, key=lambda n: contrasts[n])
    both = Demonstration("sign", BOTH, spans[channel], None, hands)
    two_handed = len(contrasts) == 2 and contrasts[1 - channel] > SECOND_HAND * contrasts[channel]
    return both if two_handed and None not in _keyframes(both) else both._replace(channel=channel)


def _signs(takes: Sequence[Demonstration]) -> list[Sign]:
    """People whose takes vary more are allowed more. A take that was added twice is not its own sibling."""
    found = [(take, [hand for hand in _keyframes(take) if hand]) for take in takes]
    signs = [Sign(hands, take.movement is None, 0.0) for take, hands in found if len(hands) == len(take.observations)]
    signs += [sign._replace(on_the_spot=True) for sign in signs if not sign.on_the_spot and sign.extent < COMPACT]
    nearest = [min((a.distance(b) for b in signs if b is not a), default=math.inf) for a in signs]
    spreads = [distance for distance in nearest if 1e-3 < distance < math.inf]
    radius = float(np.clip(ALLOWANCE * statistics.median(spreads), *LIMITS)) if spreads else RADIUS
    return [sign._replace(radius=radius) for sign in signs]


def _against(
    signs: list[Sign], background: Sequence[Sequence[Frame]], plain: float | None = None
) -> tuple[list[Sign], int]:
    """Makes one gesture's signs on the spot too strict for look-alikes, and counts the real performances."""
    peaks: list[Candidate] = []
    for frames in background if any(sign.on_the_spot for sign in signs) else ():
        matcher, own = SignMatcher([signs], np.ones(1, bool)), list[Candidate]()
        for frame, seen in zip(frames, observations_in(frames), strict=True):
            for found in matcher.search(frame.time, seen, []):
                same = own.pop() if own and own[-1].coincides(found) else found
                own.append(max(same, found, key=lambda each: each.log_odds))
        peaks += own
    plain = plain or (PERFORMED if sum(sign.on_the_spot for sign in signs) > 1 else PERFORMED_ALONE)
    performed = sum(peak.log_odds > plain for peak in peaks)
    closest = max((peak.log_odds for peak in peaks if -MARGIN < peak.log_odds <= plain), default=-MARGIN)
    share = math.exp(-min(closest + MARGIN, plain) / SHARPNESS)
    return [sign._replace(radius=share * sign.radius) if sign.on_the_spot else sign for sign in signs], performed
