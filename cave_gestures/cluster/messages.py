"""What the nodes say to each other, besides the sync messages, and what it means when they say nothing."""

from ..engine.sync.messages import SyncMessage
from ..notices import Message

Matrix = tuple[float, ...]


class Hello(Message, frozen=True):
    """`room` is a digest of what every node's room file must agree on."""

    host: str
    room: str


class Placement(Message, frozen=True):
    """Rank 0's, just before it draws."""

    transforms: tuple[Matrix, ...]
    eye_distance: float
    swap_eyes: bool
    mono: bool
    test_pattern: bool
    head_frozen: bool


class Drawn(Message, frozen=True):
    pass


class Bye(Message, frozen=True):
    failed: bool


Said = SyncMessage | Hello | Placement | Drawn | Bye


class Stalled(Exception):
    """These ranks were waited for too long. One that is not `silent` is alive, and stuck."""

    def __init__(self, ranks: list[int], silent: bool) -> None:
        self.ranks, self.silent = sorted(ranks), silent
