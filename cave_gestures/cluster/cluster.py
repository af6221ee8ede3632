"""`cave.cluster`: which node this is, and what a scene can share with the others."""

from typing import Any

import msgspec
from panda3d.core import NodePath

from ..engine.sync.messages import pack
from ..engine.sync.timeline import Timeline
from ..errors import CaveError
from .channel import Channel


class Cluster:
    """A lone process is a cluster of one whose `node` is None, so a scene needs no second way of doing things.

    `leads` is true on rank 0. `seed` is the same on every node, and in a replay.
    """

    def __init__(self, channel: Channel | None, timeline: Timeline) -> None:
        self.node = channel.node if channel else None
        self.rank, self.size = (channel.rank, len(channel.nodes)) if channel else (0, 1)
        self.leads, self.seed = self.rank == 0, timeline.seed
        self.followed: list[NodePath[Any]] = []
        self._timeline = timeline

    def share(self, value: object = None, type: Any = Any) -> Any:
        """Returns rank 0's value. Every node must call it at the same point, on the main thread.

        Tuples, sets, vectors and arrays come back as lists, unless `type` says otherwise, as msgspec reads it.
        """
        try:
            return msgspec.msgpack.decode(self._timeline.share(lambda: pack(value)), type=type)
        except (TypeError, OverflowError, msgspec.MsgspecError) as error:
            raise CaveError(f"cannot share {value!r}: {error}") from error

    def follow(self, node: NodePath[Any]) -> None:
        """From now on it is drawn where rank 0 has it, as `cave.room` is. Every node must call it."""
        self.followed.append(node)
