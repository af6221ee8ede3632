import logging
import math
import shutil
import socket
import struct
import subprocess
import time
from contextlib import suppress

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cave_gestures import Pipeline, Room
from cave_gestures.errors import SensorUnavailable, SourceError
from cave_gestures.geometry import rotation
from cave_gestures.sources import check_source, open_source
from cave_gestures.sources.network import Latest
from tests.conftest import PATIENCE, unavailable
from tests.stand_ins import vrpn_server as vrpn
from tests.stand_ins.trackers import Repeating, bundle, dtrack, free_port, osc, osc_person, send
from tests.synthetic import performance

ROOM = Room.load("desktop")
HEAD = osc("/cave/head", 0.5, -0.25, 1.5)
BODY = dtrack({0: (500, -250, 1500)})
Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # from a tracker whose -Z is forward, to the room
SINE, COSINE = math.sin(math.radians(15)), math.cos(math.radians(15))

pytestmark = pytest.mark.usefixtures("patient")


def read(name, *datagrams):
    source, latest = open_source(name, ROOM), Latest()
    for datagram in datagrams:
        source.read(datagram, latest)
    return latest.frame()


def first(frames, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition(frame := next(frames)):
        assert time.monotonic() < deadline, "the condition never held"
    return frame


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("osc:70000", "port 70000"),
        ("osc:0", "port 0"),
        ("osc:here:there", "HOST:PORT"),
        ("osc:::1", "IPv4"),
        ("osc:head=1", "no setting 'head'"),
        ("osc:axes=x,y", "x, y and z once each"),
        ("osc:units=feet", "m, cm, mm"),
        ("osc:origin=1,nan,2", "three numbers"),
        ("osc:origin=middle", "three numbers"),
        ("dtrack:right=1", "is it 'right_hand'"),
        ("dtrack:head=0:head=1", "twice"),
        ("dtrack:head=glasses", "a body's id"),
        ("dtrack:button=3", "Flystick"),
        ("dtrack:button=flystick0/32", "0 to 31"),
        ("vrpn:head=Tracker0@lab", "DEVICE/NUMBER"),
    ],
)
def test_a_bad_name_says_what_is_wrong(name, why):
    with pytest.raises(SourceError, match=why):
        check_source(name)


def test_liblo_sends_joints_angles_and_the_button(keep):
    if not shutil.which("oscsend"):
        unavailable("liblo-tools is not installed")
    port = free_port()
    messages = ["/cave/4/head ffffff 0.5 -0.25 1.5 30 -10 5", "/cave/4/left_hand dih 0.25 0 1", "/cave/button T"]

    def run_oscsend():
        for message in messages:
            subprocess.run(["oscsend", "127.0.0.1", str(port), *message.split()], check=True)

    keep(Repeating(run_oscsend))
    source = open_source(f"osc:{port}", ROOM)
    frame = first(
        keep(source.frames()), lambda frame: frame.button and frame.people and len(frame.people[0].joints) > 1
    )
    [person] = frame.people
    assert (person.id, person.head_hpr, source.dropped) == (4, (30, -10, 5), 0)
    assert person.joints == {"head": (0.5, -0.25, 1.5), "left_hand": (0.25, 0, 1)}


def test_a_gesture_sent_over_osc_is_recognised(starter):
    pipeline, (times, joints), names = Pipeline(starter, ROOM), performance("circle-cw"), []
    for n, moment in enumerate(times):
        frame = read("osc", osc_person({name: path[n] for name, path in joints.items()}))
        events = pipeline.push(msgspec.structs.replace(frame, time=moment))
        names += [event.name for event in events if event.kind == "gesture"]
    assert names == ["circle-cw"]


@pytest.mark.parametrize(("axes", "ahead", "heading"), [("x,-z,y", -100, 30), ("x,z,y", 100, -30)])
def test_axes_units_and_origin_apply_to_positions_and_quaternions(axes, ahead, heading):
    """A positive turn about an upward Y is to the left in right-handed axes, and to the right in left-handed ones."""
    message = osc("/cave/head", 50.0, 160.0, float(ahead), 0.0, SINE, 0.0, COSINE)
    [person] = read(f"osc:axes={axes}:units=cm:origin=0,-2,0.1", message).people
    assert person.joints["head"] == pytest.approx((0.5, -1, 1.7))
    assert person.head_hpr == pytest.approx((heading, 0, 0), abs=1e-3)


def test_a_joint_that_is_no_longer_reported_is_forgotten(monkeypatch):
    source, latest = open_source("osc", ROOM), Latest()
    source.read(HEAD, latest)
    assert latest.frame().people and latest.frame().people
    monkeypatch.setattr("cave_gestures.sources.network.STALE_SECONDS", 0)
    source.read(osc("/cave/alive"), latest)
    assert latest.news and latest.frame().people == ()


def test_a_click_between_two_frames_is_a_press_and_then_a_release():
    latest = Latest()
    assert latest.frame().button is None
    open_source("osc", ROOM).read(bundle(osc("/cave/button", 1), osc("/cave/button", 0.0)), latest)
    assert (latest.frame().button, latest.news, latest.frame().button, latest.news) == (True, True, False, False)


@pytest.mark.parametrize(
    ("extra", "why", "people"),
    [
        ([osc(f"/cave/{n}/head", 0, 0, 1) for n in range(2, 300)], "too many", 6),
        ([osc("/cave/2/head", math.nan, 0, 1)], "no room", 1),
        ([osc("/cave/1/spine", 0, 0, 1)], "/cave/1/spine", 1),
    ],
)
def test_the_sound_part_of_a_bundle_is_kept(extra, why, people):
    latest = Latest()
    with pytest.raises(ValueError, match=why):
        open_source("osc", ROOM).read(bundle(HEAD, *extra), latest)
    assert len(latest.frame().people) == people


def nested(depth):
    return bundle(nested(depth - 1)) if depth else HEAD


MALFORMED = {
    "osc": [
        b"",
        b"\x80\x04pickle",
        HEAD[:-1],
        HEAD[:-4],
        HEAD + bytes(4),
        HEAD.replace(b"fff", b"fcf"),
        osc("/cave/head", "0", "0", "1"),
        osc("/cave/head", 1e9, 0, 0),
        osc("/cave/head", 0, 0, 1, math.inf, 0, 0),
        osc("/cave/head", 0, 0, 1, 0, 0, 0, 0),
        osc("/cave/head", 0, 1),
        osc("/cave/button", math.nan),
        osc(f"/cave/{10**12}/head", 0, 0, 1),
        bundle() + struct.pack(">i", -4),
        bundle(HEAD)[:-4],
        bundle(*[HEAD] * 600),
        nested(200),
    ],
    "dtrack": [
        b"",
        b"\xff\xfe",
        HEAD,
        BODY[:70],
        BODY.replace(b"6d 1", b"6d 999999999999"),
        BODY.replace(b"500.000000", b"nan"),
        BODY.replace(b"500.000000", b"1e999"),
        BODY.replace(b"[1.000000", b"[0.000000"),
        BODY.replace(b"[1.000000", b"[-1.000000"),
        BODY.replace(b"[0 0.13", b"[inf 0.13"),
        BODY.replace(b"[0 1.000]", b"[]"),
        b"6d 1 " + b"[" * 60000,
    ],
}


@pytest.mark.parametrize(("kind", "datagram"), [(k, d) for k, all in MALFORMED.items() for d in all], ids=lambda _: "")
def test_a_malformed_datagram_changes_nothing(kind, datagram, caplog):
    latest = Latest()
    with pytest.raises(ValueError, match=r"\w+ \w+"):
        open_source(kind, ROOM).read(datagram, latest)
    assert not latest.news and not caplog.records


@pytest.mark.parametrize(("kind", "good"), [("osc", HEAD), ("dtrack", BODY)], ids=["osc", "dtrack"])
def test_malformed_datagrams_are_counted_and_logged_once(kind, good, keep, caplog, monkeypatch):
    monkeypatch.setattr("cave_gestures.sources.network.LOG_SECONDS", 10 * PATIENCE)
    port = free_port()
    source = open_source(f"{kind}:{port}", ROOM)
    keep(Repeating(lambda: send(port, good)))
    next(frames := keep(source.frames()))
    send(port, *MALFORMED[kind][:10])
    frame = first(frames, lambda _: source.dropped >= 10)
    assert source.dropped == 10 and frame.people[0].joints == {"head": (0.5, -0.25, 1.5)}
    assert [record.levelno for record in caplog.records] == [logging.WARNING]


@pytest.mark.parametrize(
    ("kind", "sound"),
    [
        ("osc", bundle(HEAD, bundle(osc("/cave/2/head", 0, 0, 1, 0, 0, 0, 1)))),
        ("dtrack", dtrack({0: (1, 2, 3)}, (4, 5, 6))),
    ],
    ids=["osc", "dtrack"],
)
@settings(max_examples=150)
@given(data=st.data())
def test_damage_gives_a_value_error_or_a_sane_frame(kind, sound, data):
    damaged, latest = bytearray(sound), Latest()
    patches = st.binary(max_size=4) | st.sampled_from([b"nan", b"e99", b"-", b"[", b" ", b"\x7f\xc0\0\0", b"\xff" * 4])
    for _ in range(data.draw(st.integers(1, 3))):
        start, patch = data.draw(st.integers(0, len(sound))), data.draw(patches)
        damaged[start : start + data.draw(st.sampled_from([len(patch), 0, 4]))] = patch
    with suppress(ValueError):
        open_source(kind, ROOM).read(bytes(damaged), latest)
    for person in latest.frame().people:
        assert (np.abs([*person.joints.values(), person.head_hpr or (0, 0, 0)]) <= 360).all()


def test_a_flood_is_thinned_into_frames_of_its_latest(keep):
    port, sent = free_port(), []

    def flood():
        sent.append(len(sent))
        send(port, *[b"junk"] * 20, *[osc("/cave/head", len(sent) / 1e4, 0, 1)] * 20)

    keep(Repeating(flood, seconds=0.0002))
    source = open_source(f"osc:{port}", ROOM)
    frames = keep(source.frames())
    places = [next(frames).people[0].joints["head"][0] for _ in range(20)]
    assert places == sorted(places) and source.dropped > 0


def test_a_listener_that_hears_nothing_usable_says_so_and_can_try_again(keep, hurry):
    port = free_port()
    source = open_source(f"osc:{port}", ROOM)
    hurry()
    with pytest.raises(SensorUnavailable, match=f"127.0.0.1:{port}.*another machine"):
        next(source.frames())
    keep(Repeating(lambda: send(port, osc("/hand", 0, 0, 1)), seconds=0.001))
    while not source.dropped:
        with pytest.raises(SensorUnavailable) as raised:
            next(source.frames())
    assert "/hand with 3 numbers" in str(raised.value)


def test_a_listener_takes_only_loopback_unless_told_and_names_a_busy_port(keep):
    port = free_port()
    keep(Repeating(lambda: send(port, HEAD)))
    next(keep(open_source(f"osc:{port}", ROOM).frames()))
    keep(socket.socket(socket.AF_INET, socket.SOCK_DGRAM)).bind(("127.0.0.2", port))  # taken, had it bound to all
    with pytest.raises(SensorUnavailable, match=f"127.0.0.2:{port}.*in use"):
        next(open_source(f"dtrack:127.0.0.2:{port}", ROOM).frames())


@given(hpr=st.tuples(st.floats(-179, 179), st.floats(-85, 85), st.floats(-179, 179)))
def test_a_dtrack_head_has_panda3ds_angles_in_both_of_its_rooms(hpr):
    for name, axes in (("dtrack", np.eye(3)), ("dtrack:axes=x,-z,y", Y_UP)):
        [person] = read(name, dtrack({0: axes.T @ (100, 200, 1700)}, turn=axes.T @ rotation(*hpr) @ axes)).people
        assert person.joints["head"] == pytest.approx((0.1, 0.2, 1.7))
        assert person.head_hpr == pytest.approx(hpr, abs=0.01)


def test_a_flystick_is_a_hand_in_view_and_a_button_always():
    seen = read("dtrack", dtrack({0: (0, 0, 1700)}, flystick=(300, 400, 1200), buttons=0b101))
    assert seen.people[0].joints["right_hand"] == pytest.approx((0.3, 0.4, 1.2)) and seen.button is True
    lost = read("dtrack", dtrack({0: (0, 0, 1700)}, flystick=(300, 400, 1200)), dtrack({}, buttons=1))
    assert lost.people == () and lost.button is True
    assert read("dtrack:button=flystick0/1", dtrack({}, buttons=0b101)).button is False
    head_alone = read("dtrack:head=3", dtrack({0: (0, 0, 0), 3: (0, 0, 1700)}, flystick=(1, 1, 1), buttons=1))
    assert head_alone.people[0].joints == {"head": (0, 0, 1.7)} and head_alone.button is None


def test_dtracks_inertial_bodies_and_older_flysticks():
    unturned = "[1 0 0 0 1 0 0 0 1]"
    datagram = (
        f"fr 1\r\n6di 2 [0 2 0.0][0 0 1700]{unturned} [1 0 0.0][0 0 0][0 0 0 0 0 0 0 0 0]\r\n"
        f"6df 1 [0 1.000 1][250 0 1000 0 0 0]{unturned}\r\n3d 1 [7 1.000][1 2 3]\r\n\0"
    )
    frame = read("dtrack:head=0:left_hand=1:right_hand=flystick0", datagram.encode())
    assert frame.people[0].joints == {"head": (0, 0, 1.7), "right_hand": (0.25, 0, 1)} and frame.button


def test_vrpn_gives_the_head_its_angles_and_the_wand_its_button(keep):
    def report(down):
        head = vrpn.pose("Tracker0", 2, (0.5, 1.5, 0.25), (0, SINE, 0, COSINE))
        return head + vrpn.pose("Wand", 0, (0.25, 1, -0.5)) + vrpn.button("Wand", 0, 1) + vrpn.button("Wand", 3, down)

    server = keep(vrpn.VrpnServer(lambda: report(0)))
    name = f"vrpn:localhost:{server.port}:head=Tracker0/2:left_hand=Wand:button=Wand/3:axes=x,-z,y"
    frame = next(frames := keep(open_source(name, ROOM).frames()))
    assert frame.people[0].joints == {"head": (0.5, -0.25, 1.5), "left_hand": (0.25, 0.5, 1)} and frame.button is False
    assert frame.people[0].head_hpr == pytest.approx((30, 0, 0), abs=1e-3)
    server.report = lambda: report(1)
    assert first(frames, lambda frame: frame.button)
    server.report = lambda: vrpn.button("Wand", 3, 0)
    assert first(frames, lambda frame: frame.button is False)


def test_vrpn_drops_a_report_of_nan_quietly(keep, capfd):
    server = keep(vrpn.VrpnServer(lambda: vrpn.pose("Tracker0", 0, (math.nan, 0, 0)) + vrpn.pose("Wand", 0, (0, 0, 1))))
    source = open_source(f"vrpn:{server.port}:head=Tracker0:right_hand=Wand", ROOM)
    frame = first(keep(source.frames()), lambda _: source.dropped > 3)
    assert frame.people[0].joints == {"right_hand": (0, 0, 1)}
    assert "Assertion" not in capfd.readouterr().err


def test_a_vrpn_server_that_goes_quiet_comes_back_and_hangs_up(keep, hurry):
    def head():
        return vrpn.pose("Tracker0", 0, (0, 0, 1))

    server = keep(vrpn.VrpnServer(head))
    source = open_source(f"vrpn:{server.port}", ROOM)
    next(frames := source.frames())
    hurry()
    server.report = bytes
    with pytest.raises(SensorUnavailable, match="reports nothing of Tracker0/0"):
        list(frames)

    def attempt(until):
        for _ in range(20 * PATIENCE):
            try:
                frame = next(frames := source.frames())
                if until == "a frame":
                    return frame, frames
                list(frames)
            except SensorUnavailable as error:
                if until in str(error):
                    return error
        pytest.fail(f"never met {until}")

    server.report = head
    frame, frames = attempt("a frame")
    assert frame.people[0].joints == {"head": (0, 0, 1)}
    server.close()
    with pytest.raises(SensorUnavailable):
        list(frames)
    assert "refused" in str(attempt("cannot reach"))
