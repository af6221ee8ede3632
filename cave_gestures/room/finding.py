"""One thing that a check has to say."""

from dataclasses import dataclass
from typing import Literal

from ..errors import printable


@dataclass(frozen=True)
class Finding:
    """An error stops the room from being used, a warning is probably a mistake, and a note may be none."""

    level: Literal["error", "warning", "note"]
    key: str
    text: str
    screens: tuple[str, ...] = ()

    def __str__(self) -> str:
        return printable(": ".join(filter(None, (self.level, self.key, self.text))))
