"""Typed messages between the nodes. Whatever goes wrong ends the run with the name of the node."""

import hashlib
import logging
import math
import os
import socket
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import msgspec
from direct.task.TaskManagerGlobal import taskMgr
from panda3d.core import ConfigVariableDouble

from ..engine.sync.messages import Shared, pack
from ..errors import CaveError
from ..notices import Message
from ..room import Room
from .launcher import roll_call
from .messages import Bye, Hello, Said, Stalled
from .sentinel import Sentinel

log = logging.getLogger("cave_gestures")

SILENCE_SECONDS, PATIENCE_SECONDS, STARTING_SECONDS = 20.0, 300.0, 600.0


def _seconds(name: str, default: float) -> float:
    if not 1 <= (seconds := ConfigVariableDouble(f"cave-cluster-{name}", default).value) < math.inf:
        raise CaveError(f"cave-cluster-{name} is {seconds}, and must be 1 second or more")
    return seconds


def _digest(layout: Room) -> str:
    """The sensor and its calibration are rank 0's own business."""
    return hashlib.sha256(
        pack((layout.nodes, layout.screens, layout.cylinders, layout.windows, layout.eye))
    ).hexdigest()


class Channel:
    """Rank 0 speaks to all the others, and they only to it."""

    def __init__(self, layout: Room, node: str) -> None:
        self.node, self.nodes, self.rank = node, layout.nodes, layout.nodes.index(node)
        self._hosts = {self.rank: socket.gethostname()}
        self._starting = True
        self._gone: set[int] = set()
        self._decoder = msgspec.msgpack.Decoder(Said)
        self._silence, self._patience = _seconds("silence", SILENCE_SECONDS), _seconds("patience", PATIENCE_SECONDS)
        starting = _seconds("start", STARTING_SECONDS)
        self._sentinel = Sentinel(self._named([self.rank]), starting)
        present = roll_call(True)
        self._sentinel.have_met()
        if len(present) != len(self.nodes):
            self.fail(f"{self._named([self.rank])} is alone; mpi4py and mpiexec must belong to the same MPI library")
        if absent := [rank for rank, here in enumerate(present) if not here]:
            self._sentinel.dismiss()
            raise CaveError(f"{self._named(absent)} ended before joining the cluster; the reason is above")
        from .wire import Wire

        # The others wait longer, so that when rank 0 is itself kept waiting, it is the one to say by whom.
        self._leeway = 2 if self.rank else 1
        self._wire = Wire(self._leeway * starting, self._report_slow)
        self._greet(Hello(self._hosts[self.rank], _digest(layout)))

    def put(self, message: Said) -> None:
        with self._watching():
            self._wire.send(pack(message))

    def take[Kind: Message](self, kind: type[Kind]) -> Kind:
        return self.gather(kind)[0]

    def gather[Kind: Message](self, kind: type[Kind]) -> dict[int, Kind]:
        """The next message of each peer. It exits if one has left."""
        taken: dict[int, Kind] = {}
        for peer, message in self._receive(self._wire.peers).items():
            if isinstance(message, Bye):
                # Ctrl-C reaches every node, though not in the same frame.
                if deserted := peer != 0 and not (message.failed or taskMgr.fKeyboardInterrupt):
                    log.error("%s has left the run", self._named([peer]))
                sys.exit(int(message.failed or deserted))
            if not isinstance(message, kind):
                self.out_of_step("share()" if Shared in (kind, type(message)) else "init()")
            taken[peer] = message
        return taken

    def expect_promptness(self) -> None:
        """Shortens the wait for other nodes, once they have finished loading and compiling shaders."""
        self._starting = False
        self._wire.silence, self._wire.patience = self._silence, self._leeway * self._patience

    def out_of_step(self, call: str) -> NoReturn:
        self.fail(f"{self._named([self.rank])} is out of step; every node must call {call} at the same point")

    def fail(self, reason: str) -> NoReturn:
        """The launcher then kills every rank, a stopped one included. After MPI_Abort, MPICH's spares sentinels."""
        log.error("%s", reason)
        self._sentinel.dismiss()
        sys.stdout.flush()
        os._exit(1)

    def close(self) -> None:
        """It waits for the others to leave too, as MPI will in any case, but not for ever."""
        error = sys.exception() or getattr(sys, "last_value", None)
        if failed := isinstance(error, Exception):
            log.error("%s has failed: %s: %s", self._named([self.rank]), type(error).__name__, error)
        self.put(Bye(failed))
        while staying := set(self._wire.peers) - self._gone:
            self._receive(staying)
        self._wire.close()
        self._sentinel.dismiss()

    def _greet(self, own: Hello) -> None:
        if self.rank:
            self.put(own)
            return
        hellos = self.gather(Hello)
        self._hosts |= {peer: hello.host for peer, hello in hellos.items()}
        if odd := [peer for peer, hello in hellos.items() if hello.room != own.room]:
            self.fail(f"the room file of {self._named(odd)} differs from that of {self._named([0])}")

    def _receive(self, peers: Collection[int]) -> dict[int, Said]:
        with self._watching():
            messages = {peer: self._decoder.decode(packed) for peer, packed in self._wire.receive(peers).items()}
        self._gone |= {peer for peer, message in messages.items() if isinstance(message, Bye)}
        return messages

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except Stalled as stall:
            problem = "no sign of life from" if stall.silent else "no frame from"
            seconds = self._wire.silence if stall.silent else self._wire.patience
            setting = "start" if self._starting else "silence" if stall.silent else "patience"
            self.fail(f"{problem} {self._named(stall.ranks)} for {seconds:g} s; cave-cluster-{setting} sets the limit")

    def _report_slow(self, ranks: list[int]) -> None:
        if self.rank == 0:
            log.warning("waiting for %s", self._named(ranks))

    def _named(self, ranks: Iterable[int]) -> str:
        places = {rank: f" on {host}" for rank, host in self._hosts.items()}
        return " and ".join(f"node {self.nodes[rank]!r} (rank {rank}{places.get(rank, '')})" for rank in ranks)
