"""Bytes between rank 0 and each other rank, over MPI, with a watch on whoever is being waited for."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection

from mpi4py import MPI

from ..errors import CaveError
from .messages import Stalled

BEAT = b""  # a sign of life, from a rank that has had nothing else to say
BEAT_SECONDS = 0.25
# MPI's own waits spin. This one sleeps between looks, for a share of the time that it has waited.
NAP_SHARE, LONGEST_NAP = 0.05, 0.02
LONGEST_STEP = 0.2  # a longer step of a wait means that this process was held up itself, which is not the other's fault
SLOW_SECONDS = 5.0


class Wire:
    """A rank that gives no sign of life is given up after `silence` seconds, and a busy one after `patience`.

    `on_slow` hears of a long wait, once. It uses no collective, because one that hangs does not say for whom.
    """

    def __init__(self, patience: float, on_slow: Callable[[list[int]], None]) -> None:
        if MPI.Query_thread() != MPI.THREAD_MULTIPLE:
            raise CaveError("a cluster needs an MPI library that grants MPI_THREAD_MULTIPLE")
        self.silence = self.patience = patience
        self._on_slow = on_slow
        self._world = MPI.COMM_WORLD.Dup()  # a scene may use MPI itself
        self.peers = [0] if self._world.rank else list(range(1, self._world.size))
        self._inbox = {peer: deque[tuple[MPI.Request, bytearray]]() for peer in self.peers}
        self._status = MPI.Status()
        self._spoke = False
        self._closing = threading.Event()
        self._heart = threading.Thread(target=self._beat, name="cave-heartbeat", daemon=True)
        self._heart.start()

    def send(self, packed: bytes) -> None:
        """To every peer. MPI moves a large message only while it is being called, so this waits until it has gone."""
        self._spoke = True
        requests = {peer: self._world.Isend([packed, MPI.BYTE], peer) for peer in self.peers}
        self._wait(self.peers, lambda peer: requests[peer].Test())

    def receive(self, peers: Collection[int]) -> dict[int, bytearray]:
        """The next message of each."""
        self._wait(peers, lambda peer: bool(self._inbox[peer]) and self._inbox[peer][0][0].Test())
        return {peer: self._inbox[peer].popleft()[1] for peer in peers}

    def close(self) -> None:
        self._closing.set()
        self._heart.join()

    def _wait(self, peers: Collection[int], done: Callable[[int], bool]) -> None:
        heard_at, waited, then = dict.fromkeys(peers, 0.0), 0.0, time.perf_counter()
        while peers := [peer for peer in peers if not done(peer)]:
            if heard := self._collect():
                heard_at |= dict.fromkeys(heard, waited)
            else:
                time.sleep(min(waited * NAP_SHARE, LONGEST_NAP))
            before, now = waited, time.perf_counter()
            waited, then = waited + min(now - then, LONGEST_STEP), now
            if silent := [peer for peer in peers if waited - heard_at[peer] > self.silence]:
                raise Stalled(silent, silent=True)
            if waited > self.patience:
                raise Stalled(peers, silent=False)
            if before < SLOW_SECONDS <= waited:
                self._on_slow(peers)

    def _collect(self) -> list[int]:
        """Takes in all that has come, and says from whom."""
        heard = []
        while message := self._world.Improbe(status=self._status):
            peer, packed = self._status.source, bytearray(self._status.count)
            if packed == BEAT:
                message.Recv([packed, MPI.BYTE])
            else:
                self._inbox[peer].append((message.Irecv([packed, MPI.BYTE]), packed))
            heard.append(peer)
        return heard

    def _beat(self) -> None:
        beats = {peer: MPI.Request() for peer in self.peers}
        while not self._closing.wait(BEAT_SECONDS):
            spoke, self._spoke = self._spoke, False
            for peer in () if spoke else self.peers:
                if beats[peer].Test():
                    beats[peer] = self._world.Isend([BEAT, MPI.BYTE], peer)
