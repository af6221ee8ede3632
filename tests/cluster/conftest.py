import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.conftest import PATIENCE, unavailable


def marked_processes(mark):
    """Those that inherited this variable, wherever they have been re-parented to."""
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [int(file.parent.name)] if f"CLUSTER_TEST={mark}\0".encode() in file.read_bytes() else []
        except OSError:
            continue
    return found


@pytest.fixture(scope="session")
def mpiexec():
    """Runs Python on real ranks of this machine, with no display, and checks that no process outlives them."""
    launcher = shutil.which("mpiexec", path=Path(sys.executable).parent)
    if not (launcher and find_spec("mpi4py")):
        unavailable("mpi4py or MPICH is not installed")

    def run(folder, ranks, *arguments, **variables):
        environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        environment |= {"CLUSTER_TEST": str(folder), "XDG_DATA_HOME": str(folder)} | variables
        command = [launcher, "-n", str(ranks), sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        deadline = time.monotonic() + PATIENCE
        while left := marked_processes(folder):
            assert time.monotonic() < deadline, f"processes {left} were left behind"
            time.sleep(0.05)
        return done

    return run
