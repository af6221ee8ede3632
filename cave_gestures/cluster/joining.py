"""Finds out whether this process is one rank of several, and if so, meets the others."""

import sys
from importlib.util import find_spec

from ..errors import CaveError
from ..room import Room
from .channel import Channel
from .launcher import rank_and_size


def join(layout: Room) -> Channel | None:
    """Connects to the cluster's other nodes, or returns None for a lone process."""
    if (launch := rank_and_size()) is None:
        return None
    if sys.platform == "win32":
        raise CaveError(
            "a cluster needs Linux: on Windows nothing would notice a node that dies, and the others would hang."
            " One Windows machine can still open all of the room's windows; start it without mpiexec"
        )
    (rank, size), nodes = launch, layout.nodes
    if not nodes:
        raise CaveError(f"{size} ranks were started, and {layout.file} has no nodes; give each of its windows a `node`")
    if size != len(nodes):
        raise CaveError(
            f"{size} ranks were started, and {layout.file} needs {len(nodes)}, one for each node: {', '.join(nodes)}"
        )
    if find_spec("mpi4py") is None:
        raise CaveError(f'node {nodes[rank]!r} lacks mpi4py; install it there with pip install ".[cluster]"')
    return Channel(layout, nodes[rank])
