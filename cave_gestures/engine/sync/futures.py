"""The Futures that a scene holds. They are completed from the snapshot, so on every node in the same frame."""

from collections.abc import Iterable
from concurrent.futures import Future

from ...errors import CaveError
from ..snapshot import Outcome, Ticket


class SceneFutures:
    """They are numbered afresh in each frame, so that one which only rank 0 asks for confuses no later one."""

    def __init__(self) -> None:
        self._frame = self._made = 0
        self._open: dict[Ticket, Future[None]] = {}
        self._outcomes: list[Outcome] = []

    def make(self, reply: Future[None]) -> Future[None]:
        ticket, self._made = (self._frame, self._made), self._made + 1
        future = self._open[ticket] = Future[None]()
        future.set_running_or_notify_cancel()

        def note(reply: Future[None]) -> None:
            error = reply.exception()
            self._outcomes.append(Outcome(ticket, None if error is None else str(error)))

        reply.add_done_callback(note)
        return future

    def take_outcomes(self) -> tuple[Outcome, ...]:
        outcomes, self._outcomes = tuple(self._outcomes), []
        return outcomes

    def settle(self, outcomes: Iterable[Outcome]) -> None:
        """Completes the futures that have an outcome. It is called once a frame."""
        self._frame, self._made = self._frame + 1, 0
        for outcome in outcomes:
            if future := self._open.pop(outcome.ticket, None):
                future.set_result(None) if outcome.error is None else future.set_exception(CaveError(outcome.error))

    def close(self) -> None:
        self.settle([Outcome(ticket, "the cave was destroyed") for ticket in self._open])
