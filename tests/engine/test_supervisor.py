"""With stand-ins for the worker's program, which fail in chosen ways."""

import subprocess
import sys
import time

import pytest

from cave_gestures import Room
from cave_gestures.worker import messages as m
from cave_gestures.worker import supervisor
from tests.conftest import PATIENCE

PRELUDE = """
import os, sys, time
from pathlib import Path
from cave_gestures.worker import messages as m
from cave_gestures import pipes
def report(message):
    pipes.send(sys.stdout.buffer, message)
"""


@pytest.fixture
def supervise(monkeypatch, tmp_path):
    running, popen = [], subprocess.Popen
    monkeypatch.chdir(tmp_path)

    def begin(program):
        command = [sys.executable, "-c", PRELUDE + program]
        monkeypatch.setattr(supervisor.subprocess, "Popen", lambda _, **options: popen(command, **options))
        running.append(supervisor.Supervisor(m.WorkerSettings(Room.load("desktop"), "simulator", "starter")))
        return running[-1]

    yield begin
    for each in running:
        each.close()


def next_report(watched, *kinds):
    deadline = time.monotonic() + PATIENCE
    while True:
        if watched.reports and isinstance(report := watched.reports.popleft(), kinds):
            return report
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("program", ["time.sleep(0.3); report(m.Opening()); sys.exit(m.PYTHON_ERROR)", "os._exit(9)"])
def test_a_slow_start_is_not_healthy_time_and_a_repeated_error_is_final(supervise, monkeypatch, program):
    monkeypatch.setattr(supervisor, "HEALTHY_SECONDS", 0.1)
    watched = supervise(program)
    reports = [type(next_report(watched, m.Stopped, m.Failed)) for _ in range(3)]
    assert reports == [m.Stopped, m.Stopped, m.Failed]


def test_a_command_that_is_reported_as_failed_never_reaches_the_next_worker(supervise):
    watched = supervise("""
report(m.Opening())
if not Path("crashed").exists():
    Path("crashed").touch()
    os._exit(9)
for request in pipes.receive(sys.stdin.buffer, m.WorkerSettings | m.Request):
    if isinstance(request, m.Request):
        report(m.Reply(request.id))
""")
    next_report(watched, m.Stopped)
    watched.send(m.Request(1, m.CancelRecording()), stops=0)  # by a scene that is about to hear of the crash
    watched.send(m.Request(2, m.CancelRecording()), stops=1)
    assert next_report(watched, m.Reply).id == 2
