"""A value of another tool's file. Each remembers being read, so that all the rest can be listed."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...geometry import Array, rotation

KINDS = {str: "text", bool: "true or false", dict: "a table", list: "a list"}
MOST_MEMBERS = 4096


class Entry:
    """Keys are matched in any case, as Unreal does and as MPCDI's writers need. A missing one gives a false entry.

    `key` is the whole way to it, and `pattern` is the same with `*` for each member of a collection.
    """

    def __init__(self, value: Any, key: str = "", pattern: str = "") -> None:
        self.value, self.key, self._pattern = value, key, pattern
        self._read = False
        self._children: dict[Any, Entry] = {}

    def __bool__(self) -> bool:
        return self.value not in (None, "", {}, [])

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name.lower(): name for name in self._as(dict, {})}

    def __getitem__(self, name: str) -> Entry:
        name = self._spellings.get(name.lower(), name)
        return self._child(name, self._as(dict, {}).get(name), f".{name}", f".{name}")

    def _child(self, name: Any, value: Any, step: str, pattern: str) -> Entry:
        child = Entry(value, (self.key + step).removeprefix("."), (self._pattern + pattern).removeprefix("."))
        return self._children.setdefault(name, child)

    def named(self) -> dict[str, Entry]:
        members = self._as(dict, {})
        self._check_count(len(members))
        return {name: self._child(name, value, f".{name}", ".*") for name, value in members.items()}

    def listed(self) -> list[Entry]:
        members = self._as(list, [])
        self._check_count(len(members))
        return [self._child(place, value, f"[{place}]", "[*]") for place, value in enumerate(members)]

    def _check_count(self, count: int) -> None:
        if count > MOST_MEMBERS:
            raise ValueError(f"{self.key} has {count} members, and may have {MOST_MEMBERS}")

    def _as[Kind](self, kind: type[Kind], default: Kind | None) -> Kind:
        self._read = True
        if not self and default is not None:
            return default
        if not isinstance(self.value, kind):
            raise self.mistake(KINDS[kind])
        return self.value

    def mistake(self, expected: str) -> ValueError:
        found = "is missing" if self.value is None else f"is {self.value!r:.60}"
        return ValueError(f"{self.key or 'the file'} {found}, and must be {expected}")

    def text(self, default: str | None = None) -> str:
        return self._as(str, default)

    def flag(self, default: bool = False) -> bool:
        return self._as(bool, default)

    def number(self, default: float | None = None, least: float = -1e9, most: float = 1e9) -> float:
        """XML has only text, so text may spell it."""
        self._read = True
        if self.value is None and default is not None:
            return float(default)
        try:
            number = math.nan if isinstance(self.value, bool) else float(self.value)
        except TypeError, ValueError, OverflowError:
            number = math.nan
        if not least <= number <= most:
            raise self.mistake("a number" + f" from {least:g} to {most:g}" * (most < 1e9))
        return number

    def numbers(self, *names: str, default: float | None = None) -> list[float]:
        return [self[name].number(default) for name in names]

    def pixels(self, *names: str) -> tuple[int, int]:
        width, height = (round(self[name].number(least=1, most=32768)) for name in names)
        return width, height

    def turn(self) -> Array:
        """All three formats yaw to the right, then pitch up, then roll the right side down."""
        yaw, pitch, roll = self.numbers("yaw", "pitch", "roll", default=0)
        return rotation(-yaw, pitch, roll)

    def dismiss(self) -> None:
        """For one that a note speaks of, or that says nothing about a room."""
        self._read, self.value, self._children = True, None, {}

    def unread(self) -> Iterator[tuple[str, str]]:
        """The pattern of a table, and a key in it whose value was not used."""
        for name, value in self.value.items() if isinstance(self.value, dict) else ():
            if Entry(value) and not (name in self._children and self._children[name]._read):
                yield self._pattern, name
        for child in self._children.values():
            if child._read:
                yield from child.unread()
