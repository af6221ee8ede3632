"""On synthetic joints."""

import math

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import Person
from cave_gestures.room.rules import OperatorRules
from cave_gestures.tracking.operator import OperatorChoice

SENSOR = (0.0, 2.0, 2.0)
ZONE = ((0.5, 0.5), (-0.5, -0.5))


def person(number, x, y=0.0, right=0.9, left=0.9, sway=0.0, hidden=()):
    joints = {"head": (x, y, 1.6), "right_hand": (x + 0.3 + sway, y, right), "left_hand": (x - 0.3, y, left)}
    return Person(number, joints, hidden=hidden)


def changes(scene, seconds, doubtful=(), **rules):
    """Each change of operator, as +id or -id, and its time."""
    choice, heard = OperatorChoice(SENSOR, OperatorRules(**rules)), []
    for frame in range(30 * seconds):
        for event in choice.choose(frame / 30, tuple(filter(None, scene(frame / 30))), doubtful)[1]:
            sign = 1 if event.name == "operator-entered" else -1
            heard.append((sign * event.person, pytest.approx(event.start, abs=0.2)))
    return heard


def test_the_nearest_person_has_control_from_the_first_frame():
    operator, events = OperatorChoice(SENSOR, OperatorRules()).choose(0, (person(1, 1, -1), person(2, 0)))
    assert operator.id == 2 and [event.name for event in events] == ["operator-entered"]


@pytest.mark.parametrize("rules", [{}, {"zone": ZONE}, {"everyone": True}])
def test_a_bystander_cannot_take_control_alone(rules):
    assert changes(lambda t: [person(1, -0.3), t > 1 and person(2, 0.3, 0.3, right=1.9)], 6, **rules) == [(1, 0)]


def test_control_outlasts_a_dropout_and_passes_on_once_the_operator_has_gone():
    def scene(t):
        return [(t < 1 or 2.5 < t < 3) and person(1, -1), t > 0.5 and person(2, 1, 1)]

    assert changes(scene, 7) == [(1, 0), (-1, 5), (2, 5)]


def test_somebody_who_blocks_the_sensor_does_not_inherit_control():
    assert changes(lambda t: [not 1 < t < 8 and person(1, 0, -1), t > 0.5 and person(2, 0.1)], 10) == [(1, 0)]


def test_an_operator_who_returns_with_a_new_id_comes_before_a_nearer_bystander():
    def scene(t):
        return [person(1 if t < 1 else 3, -1), t > 0.5 and person(2, 1, 1.5)]

    assert changes(scene, 4) == [(1, 0), (-1, 1), (3, 1)]


@pytest.mark.parametrize("rules", [{}, {"zone": ZONE}, {"raise_hand": True}])
@pytest.mark.parametrize(("gap", "number"), [(0.3, 2), (2.5, 2), (2.5, 1)])
def test_somebody_who_returns_on_the_same_spot_has_control_back_at_once(rules, gap, number):
    def scene(t):
        return [t < 3 and person(1, 0, right=1.9 if t < 2 else 0.9), t > 3 + gap and person(number, 0.1)]

    assert changes(scene, 6, **rules)[-1] == (number, 3 + gap)


@pytest.mark.parametrize(
    ("arrives", "newcomer"),
    [(3.3, person(2, 1)), (7, person(2, 0)), (3.3, Person(2, {"head": (0, 0, 1.2)})), (1, person(2, 0.4))],
    ids=["elsewhere", "much later", "a child", "a neighbour"],
)
def test_nobody_else_inherits_control_that_needs_a_raised_hand(arrives, newcomer):
    def scene(t):
        return [t < 3 and person(1, 0, right=1.9), t > arrives and newcomer]

    assert [number for number, _ in changes(scene, 9, raise_hand=True)] == [1, -1]


def test_a_doubtful_track_has_control_only_while_nobody_certain_could():
    def scene(t):
        return [person(1, 0, 1), 2 < t < 4 and person(2, 2, 0)]

    assert changes(scene, 7, doubtful={1}) == [(1, 0), (-1, 2), (2, 2), (-2, 6), (1, 6)]
    assert changes(lambda t: [person(1, 0, 1), person(2, 1, -1)], 2, doubtful={1}) == [(2, 0)]
    assert changes(scene, 7, doubtful={1, 2}) == [(1, 0)]


def test_control_does_not_wait_for_a_passer_by_who_has_walked_out_of_view():
    assert changes(lambda t: [t < 2 and person(1, t), t > 1 and person(2, -1)], 5) == [(1, 0), (-1, 2), (2, 2)]


@pytest.mark.parametrize("rules", [{}, {"zone": ZONE}, {"raise_hand": True}])
def test_two_raised_hands_hand_over_once_and_can_hand_back(rules):
    def scene(t):
        both = 3 < t < 8 or t > 9
        return [person(1, 0, right=1.9 if both or t < 2 else 0.9), person(2, 0.45, left=1.9 if both else 0.9)]

    assert changes(scene, 13, **rules)[1:] == [(-1, 4), (2, 4), (-2, 10), (1, 10)]


def test_control_is_not_offered_to_two_people_at_once():
    assert changes(lambda t: [person(n, n - 1, right=1.9 if t > 1 else 0.9) for n in (1, 2, 3)], 4) == [(1, 0)]


@pytest.mark.parametrize(
    "moves",
    [
        lambda t: {},
        lambda t: {"right": 1.9, "sway": 0.08 * math.sin(9 * t)},
        lambda t: {"right": 1.9, "left": 1.9},
        lambda t: {"right": 1.9 if t % 2 < 0.7 else 0.9},
        lambda t: {"right": 1.9, "hidden": ("right_hand",)},
    ],
    ids=["standing", "waving", "cheering", "briefly", "guessed"],
)
def test_only_a_hand_held_still_above_the_head_claims_control(moves):
    def scene(t):
        return [person(1, 0, 1, **moves(t)), person(2, 1, right=1.9 if t > 4 else 0.9)]

    assert changes(scene, 6, raise_hand=True) == [(2, 5)]


def test_the_zone_is_entered_by_standing_in_it_and_not_by_walking_through():
    def scene(t):
        return [person(1, 0.7 * t - 1), person(2, max(4 - t, 0)), person(3, 0, 1.2, right=1.9)]

    assert changes(scene, 6, zone=ZONE) == [(2, 4.4)]


def test_leaning_or_stepping_out_of_the_zone_keeps_control_and_leaving_it_does_not():
    def scene(t):
        return [person(1, 0.65 if 1 < t < 3 else 1.0 if 4 < t < 4.3 or t > 6 else 0), person(2, -0.4)]

    assert changes(scene, 8, zone=ZONE) == [(1, 0), (-1, 7), (2, 7)]


@pytest.mark.parametrize(
    ("rules", "counted"),
    [
        ({}, [1]),
        ({"raise_hand": True}, []),
        ({"everyone": True}, [1, 2, 3]),
        ({"everyone": True, "zone": ZONE}, [1, 2]),
    ],
)
def test_whose_gestures_count(rules, counted):
    choice, people = OperatorChoice(SENSOR, OperatorRules(**rules)), (person(1, 0), person(2, 0.4), person(3, 2))
    choice.choose(0, people)
    assert [each.id for each in choice.performers(people)] == counted


def test_a_lone_hand_is_a_person():
    hand = Person(4, {"left_hand": (0.1, 0, 1)})
    assert OperatorChoice(SENSOR, OperatorRules(zone=ZONE)).choose(0, (hand,))[0] == hand


@pytest.mark.parametrize("zone", [[[0, 0], [0, 1]], [[0, 0], [1, math.nan]], [[-500, -500], [500, 500]], [[0, 0]]])
def test_a_zone_that_cannot_work_is_refused(zone):
    with pytest.raises(msgspec.ValidationError, match="zone"):
        msgspec.convert({"zone": zone}, OperatorRules)


crowds = st.dictionaries(st.integers(0, 3), st.tuples(st.sampled_from([0, 0.4, 2]), st.sampled_from([0.9, 1.9])))
steps = st.lists(st.tuples(st.sampled_from([0, 0.03, 0.4, 3, -5, math.nan]), crowds), max_size=30)


@given(steps, st.sampled_from([None, ZONE]), st.booleans())
def test_entering_and_leaving_alternate_whatever_the_clock_does(steps, zone, raise_hand):
    choice, now, announced = OperatorChoice(SENSOR, OperatorRules(zone, raise_hand)), 0.0, None
    for step, crowd in steps:
        people = tuple(person(number, x, right=hand) for number, (x, hand) in crowd.items())
        operator, events = choice.choose(now + step, people)
        now += 0 if math.isnan(step) else step
        for event in events:
            assert announced == (None if event.name == "operator-entered" else event.person)
            announced = event.person if announced is None else None
        assert choice.performers(people) == tuple(each for each in people if each.id == announced)
        assert operator is None or operator.id == announced
