"""A tiny process that speaks for a node that cannot: one that has been killed, or is held inside MPI's start.

It is run as a script, so it imports nothing of the package.
"""

import os
import select
import signal
import subprocess
import sys
import time

MET, DISMISSED = b"m", b"d"
SLOW_START_SECONDS = 10.0
INNOCENT_SECONDS = 0.5  # a launcher that is ending the run kills the sentinel too, within this time


class Sentinel:
    def __init__(self, node: str, starting_seconds: float) -> None:
        # MPICH's launcher kills everything as soon as a rank's socket to it closes, so this holds it open.
        sockets = [int(os.environ["PMI_FD"])] if "PMI_FD" in os.environ else []
        command = [sys.executable, "-I", "-S", __file__, node, str(starting_seconds)]
        self._process = subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, pass_fds=sockets)

    def have_met(self) -> None:
        assert self._process.stdin
        self._process.stdin.write(MET)

    def dismiss(self) -> None:
        self._process.communicate(DISMISSED)


def _watch(node: str, starting_seconds: float) -> None:
    def say(words: str) -> None:
        sys.stderr.write(f"{node} {words}\n")

    def quiet_for(seconds: float) -> bool:
        return not select.select([sys.stdin], [], [], seconds)[0]

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if quiet_for(notice := min(SLOW_START_SECONDS, starting_seconds / 2)):
        say("is ready, and waits for a node that is not")
        if quiet_for(starting_seconds - notice):
            say(f"gives up waiting after {starting_seconds:g} s; cave-cluster-start sets the limit")
            os.kill(os.getppid(), signal.SIGKILL)
            return
    if not sys.stdin.buffer.read().endswith(DISMISSED):
        time.sleep(INNOCENT_SECONDS)
        say("has died")


if __name__ == "__main__":
    _watch(sys.argv[1], float(sys.argv[2]))
