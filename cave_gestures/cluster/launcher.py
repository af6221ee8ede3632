"""What `mpiexec` has told this process, and the roll call with which the ranks begin. It imports nothing heavy."""

import os
import sys
from functools import cache
from importlib.util import find_spec

# MPICH, Intel MPI and Slurm's PMI-2; Open MPI; Slurm's PMIx.
RANK_AND_SIZE = (
    ("PMI_RANK", "PMI_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
)


def rank_and_size() -> tuple[int, int] | None:
    """Returns this process's MPI rank and the number of ranks, or None for a lone process."""
    for rank, size in RANK_AND_SIZE:
        if rank in os.environ and int(os.environ.get(size, 1)) > 1:
            return int(os.environ[rank]), int(os.environ[size])
    return None


@cache
def roll_call(present: bool) -> list[bool]:
    """Waits for every rank, and says which of them have called `init()`."""
    from mpi4py import MPI

    answers = bytearray(MPI.COMM_WORLD.size)
    MPI.COMM_WORLD.Allgather([bytes([present]), MPI.BYTE], [answers, MPI.BYTE])
    return list(map(bool, answers))


def excuse_if_absent() -> None:
    """At exit. For a scene that fails before `init()`, for want of a display say, the others would wait in vain."""
    is_scene = "direct.showbase.ShowBase" in sys.modules and sys.platform != "win32"
    if is_scene and rank_and_size() and not roll_call.cache_info().currsize and find_spec("mpi4py"):
        roll_call(False)
