import re
import shutil
import socket
import subprocess
from contextlib import closing
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc.osc_message import OscMessage

from cave_gestures.errors import CaveError
from cave_gestures.events import GestureEvent, status
from cave_gestures.osc_out import OscSender
from tests.conftest import PATIENCE, unavailable
from tests.stand_ins.trackers import Repeating, free_port


def test_liblo_understands_every_kind_of_event():
    if not shutil.which("oscdump"):
        unavailable("liblo-tools is not installed")
    port = free_port()
    events = {
        "/cave/gesture/wave": GestureEvent("gesture", "wave", 0.75, 2, "left", 0, 1, (1, 2, 3), (0, 0, -1), 0.5, 4),
        "/cave/progress/c%C3%ADrculo": GestureEvent("progress", "círculo", progress=0.25),
        "/cave/hold/..%2Fx%20%2A": GestureEvent("hold", "../x *"),
        "/cave/select": GestureEvent("select", "select"),
        "/cave/sensor-lost": status("sensor-lost", 0),
    }
    heard = {}
    with (
        subprocess.Popen(["timeout", str(PATIENCE), "oscdump", "-L", str(port)], stdout=subprocess.PIPE) as dump,
        closing(OscSender(f"localhost:{port}")) as sender,
        closing(Repeating(lambda: [sender.send(event) for event in events.values()])),
    ):
        for _, address, types, person, hand, *numbers in (line.decode().split() for line in dump.stdout):
            heard[address] = (types, int(person), hand, *map(float, numbers))
            if len(heard) == len(events):
                break
        dump.terminate()
    assert set(heard) == set(events)
    assert heard["/cave/gesture/wave"] == ("isffffffffff", 2, '"left"', 0.75, 1, 1, 2, 3, 0, 0, -1, 0.5, 4)
    assert heard["/cave/progress/c%C3%ADrculo"][1:5] == (-1, '"none"', 1, 0.25)


@given(name=st.text(min_size=1, max_size=64))
def test_any_name_makes_a_valid_address_that_gives_it_back(name):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(PATIENCE)
        with closing(OscSender(str(listener.getsockname()[1]))) as sender:
            sender.send(GestureEvent("gesture", name))
        part = OscMessage(listener.recv(4096)).address.removeprefix("/cave/gesture/")
    assert re.fullmatch("[!-~]+", part) and not set(part) & set("#*,/?[]{}")
    assert unquote(part) == name


def test_events_flow_again_after_nobody_listened():
    port = free_port()
    with closing(OscSender(str(port))) as sender, socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        for _ in range(1000):
            sender.send(GestureEvent("gesture", "unheard"))
        listener.bind(("127.0.0.1", port))
        listener.settimeout(PATIENCE)
        sender.send(GestureEvent("gesture", "heard"))
        assert any(listener.recv(4096).startswith(b"/cave/gesture/heard") for _ in range(1001))


@pytest.mark.parametrize(
    ("target", "why"),
    [("", "HOST:PORT"), ("lights", "HOST:PORT"), ("lights:65536", "1 to 65535"), ("a..b:9000", "no host is called")],
)
def test_a_bad_target_is_refused_at_once(target, why):
    with pytest.raises(CaveError, match=why):
        OscSender(target)
