"""Whole wands from each tracker, DTrack's other ways of sending, and NatNet."""

import math
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cave_gestures import Wand
from cave_gestures.errors import SensorUnavailable, SourceError
from cave_gestures.geometry import rotation
from cave_gestures.sources import check_source, open_source
from cave_gestures.sources.network import Latest
from tests.conftest import PATIENCE
from tests.sources.test_network import COSINE, ROOM, SINE, Y_UP, first, read
from tests.stand_ins import vrpn_server as vrpn
from tests.stand_ins.motive import Motive, frame
from tests.stand_ins.trackers import Repeating, bundle, dtrack, free_port, osc, send

pytestmark = pytest.mark.usefixtures("patient")

TURNED_LEFT = (0, SINE, 0, COSINE)  # by 30 degrees about an upward Y
BODIES = {1: ((0.5, 1.5, 0.25), TURNED_LEFT, True), 7: ((0.25, 1, -0.5), (SINE, 0, 0, COSINE), True)}


@given(hpr=st.tuples(st.floats(-179, 179), st.floats(-85, 85), st.floats(-179, 179)))
def test_a_flystick_has_angles_buttons_and_a_joystick(hpr):
    for name, axes in (("dtrack", np.eye(3)), ("dtrack:axes=x,-z,y", Y_UP)):
        sent = dtrack({}, tuple(axes.T @ (100, 200, 300)), 0b100110, turn=axes.T @ rotation(*hpr) @ axes)
        [wand] = read(name, sent).wands
        assert wand.position == pytest.approx((0.1, 0.2, 0.3)) and wand.hpr == pytest.approx(hpr, abs=0.01)
        assert (wand.buttons, wand.joystick) == ((1, 2, 5), (0.13, -1))


def test_a_flystick_out_of_view_keeps_its_controls_and_can_be_rewired_or_left_out(keep):
    port = free_port()
    keep(Repeating(lambda: send(port, dtrack({}, buttons=2))))
    rewired = next(keep(open_source(f"dtrack:{port}:joystick_axes=-1,0", ROOM).frames()))
    assert rewired.wands == (Wand(None, None, (1,), (1, 0.13), (0.13, -1)),)
    without = read("dtrack:wand=none", dtrack({}, (1, 2, 3), buttons=1))
    assert without.wands == () and without.button and "right_hand" in without.people[0].joints


def test_two_wands_over_osc_and_a_click_between_frames():
    source, latest = open_source("osc", ROOM), Latest()
    messages = [
        osc("/cave/wand", 0.5, 0.0, 1.0, 30.0, -60.0, 0.0),
        osc("/cave/wand/joystick", 0.5, -2.0, 0.25),
        osc("/cave/wand/button/0", 1),
        osc("/cave/wand2", 0.0, 0.0, 1.0, 0.0, 0.0, SINE, COSINE),
        osc("/cave/wand2/button/9", 1),
        osc("/cave/wand2/button/9", 0),
    ]
    source.read(bundle(*messages), latest)
    one, two = (seen := latest.frame()).wands
    assert one == Wand((0.5, 0, 1), (30, -60, 0), (0,), (0.5, -1), (0.5, -2, 0.25)) and seen.button
    assert two.hpr == pytest.approx((30, 0, 0), abs=1e-3) and two.buttons == (9,)
    assert latest.news and [wand.buttons for wand in latest.frame().wands] == [(0,), ()]


@pytest.mark.parametrize(
    "message",
    [
        osc("/cave/wand", 0, 0, 1),
        osc("/cave/wand/button/64", 1),
        osc("/cave/wand/joystick", math.nan, 0),
        osc("/cave/wand3", 1),
    ],
    ids=range(4),
)
def test_a_malformed_wand_changes_nothing(message):
    with pytest.raises(ValueError, match="wand"):
        open_source("osc", ROOM).read(message, latest := Latest())
    assert latest.frame().wands == ()


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("dtrack:wand2=1", "needs a first wand"),
        ("osc:joystick_axes=x,y", "as in 0,-1"),
        ("vrpn:button=W/64", "0 to 63"),
    ],
)
def test_bad_wiring_says_what_is_wrong(name, why):
    with pytest.raises(SourceError, match=why):
        check_source(name)


def test_a_vrpn_wand(keep):
    def report(x):
        poses = vrpn.pose("Tracker0", 0, (0, 1.5, 0)) + vrpn.pose("Wand", 0, (0.25, 1, -0.5), TURNED_LEFT)
        return poses + vrpn.button("Wand", 0, 0) + vrpn.button("Wand", 4, 1) + vrpn.analog("Wand", x, -0.5, 1)

    server = keep(vrpn.VrpnServer(lambda: report(0.25)))
    frames = keep(open_source(f"vrpn:{server.port}:wand=Wand:axes=x,-z,y", ROOM).frames())
    [wand] = (seen := first(frames, lambda frame: frame.wands[0].analog)).wands
    assert (wand.position, wand.buttons, wand.joystick, wand.analog) == (
        (0.25, 0.5, 1),
        (4,),
        (0.25, -0.5),
        (0.25, -0.5, 1),
    )
    assert wand.hpr == pytest.approx((30, 0, 0), abs=1e-3) and seen.people[0].joints["right_hand"] == wand.position
    server.report = lambda: vrpn.analog("Wand", -1, 0, 0)
    assert first(frames, lambda frame: frame.wands[0].joystick == (-1, 0))


def test_through_a_firewall_it_speaks_first_and_hears_only_the_controller(keep):
    controller, port = keep(socket.socket(socket.AF_INET, socket.SOCK_DGRAM)), free_port()
    controller.bind(("127.0.0.2", 0))
    controller.settimeout(PATIENCE)
    source = open_source(f"dtrack:{port}:firewall=127.0.0.2/{controller.getsockname()[1]}", ROOM)
    keep(Repeating(lambda: send(port, dtrack({0: (9000, 0, 0)}))))
    callers = []

    def answer():
        callers.extend([] if callers else [controller.recvfrom(99)[1]])
        controller.sendto(dtrack({0: (0, 0, 1700)}), callers[0])

    keep(Repeating(answer))
    frames = keep(source.frames())
    assert {next(frames).people[0].joints["head"] for _ in range(10)} == {(0, 0, 1.7)} and callers[0][1] == port


def test_natnet_by_name_with_a_wand_that_is_lost(keep):
    motive = keep(Motive({"Glasses": 1, "Wand": 7}, BODIES))
    seen = next(frames := keep(open_source(f"natnet:127.0.0.1:{motive.port}:head=Glasses:wand=Wand", ROOM).frames()))
    assert seen.people[0].joints == {"head": (0.5, -0.25, 1.5), "right_hand": (0.25, 0.5, 1)}
    assert [*seen.people[0].head_hpr, *seen.wands[0].hpr] == pytest.approx([30, 0, 0, 0, 30, 0], abs=1e-3)
    motive.bodies = BODIES | {7: (*BODIES[7][:2], False)}
    assert list(first(frames, lambda frame: not frame.wands[0].position).people[0].joints) == ["head"]
    with pytest.raises(SensorUnavailable, match="no rigid body called 'Hat'; it has Glasses, Wand"):
        next(open_source(f"natnet:127.0.0.1:{motive.port}:head=Hat", ROOM).frames())


@given(cut=st.integers(0, 140), patch=st.binary(max_size=4), ends=st.booleans())
def test_a_damaged_natnet_packet_gives_a_value_error_or_a_sane_frame(cut, patch, ends):
    source, latest, sound = open_source("natnet", ROOM), Latest(), frame(BODIES)
    source.read(b"\1\0\0\0" + bytes(260) + b"\3\1\0\0" + bytes(15), latest)
    try:
        source.read(sound[:cut] + patch + (b"" if ends else sound[cut + len(patch) :]), latest)
    except ValueError as error:
        assert str(error)
    assert all(np.abs(person.joints["head"]).max() < 1000 for person in latest.frame().people)


MULTICAST = """
import socket, subprocess
from tests.sources.test_wands import *

assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
for command in ("link set lo up multicast on", "route add 224.0.0.0/4 dev lo src 127.0.0.1"):
    subprocess.run(["ip", *command.split()], check=True)
from cave_gestures.sources import network
network.QUIET_SECONDS = PATIENCE
out = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
Repeating(lambda: out.sendto(dtrack({0: (0, 0, 1700)}), ("239.1.2.3", 5000)))
Repeating(lambda: out.sendto(dtrack({0: (0, 0, 999)}), ("239.1.2.4", 5000)))
motive = Motive({}, BODIES, ("239.255.42.98", 1512))
names = "dtrack:239.1.2.3", "dtrack:239.1.2.3:interface=127.0.0.1", "dtrack:239.1.2.4"
streams = [open_source(name, ROOM).frames() for name in (*names, f"natnet:127.0.0.1:{motive.port}")]
print(*({next(each).people[0].joints["head"][2] for _ in range(5)} for each in streams))
"""


def test_multicast_in_a_network_of_its_own():
    apart = ["unshare", "--net", "--map-root-user"]
    if subprocess.run(["sh", "-c", " ".join([*apart, "ip link"])], capture_output=True).returncode:
        pytest.skip("this system gives no network namespace, or has no `ip`")
    shown = subprocess.check_output(
        [*apart, sys.executable, "-c", MULTICAST], cwd=Path(__file__).parents[2], timeout=PATIENCE
    )
    assert shown.split() == [b"{1.7}", b"{1.7}", b"{0.999}", b"{1.5}"]
