"""The interface of every source, and the clock that they share."""

import time
from collections.abc import Generator
from typing import Protocol

from ..frames import Frame

MOST_LAG = 0.25  # seconds behind the clock, past which frames are dropped


class Source(Protocol):
    def frames(self) -> Generator[Frame]:
        """Opens the device and yields frames as they happen, stamped with `time.monotonic`.

        Closing the generator releases the device, and it may then be called again. It raises `SensorUnavailable`
        if trying again may help, and `SourceError` if not.
        """


def wait_until(moment: float) -> bool:
    """False if the moment is too long past for its frame to be worth sending."""
    ahead = moment - time.monotonic()
    time.sleep(max(ahead, 0))
    return ahead > -MOST_LAG
