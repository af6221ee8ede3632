"""Errors whose message is meant for the user, as it stands."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches


class CaveError(Exception):
    """The base of every error that bad input or a missing device causes."""

    def __str__(self) -> str:
        return printable_lines(super().__str__())


class RoomError(CaveError, ValueError):
    """A room file cannot be used."""


class RecordingError(CaveError, ValueError):
    """A recording cannot be read, made or written."""


class LibraryError(CaveError, ValueError):
    """A gesture library cannot be opened or changed, or a take cannot be learnt from."""


class CalibrationError(CaveError, ValueError):
    """Marks and touches give no pose that can be trusted."""


class PluginError(CaveError, ValueError):
    """A recogniser or a plug-in cannot be found, loaded or used with those parameters."""


class SourceError(CaveError):
    """A source cannot deliver frames, and trying again will not help."""


class SensorUnavailable(CaveError):
    """A sensor is unplugged or has gone quiet, and may come back."""


def nearest_name(name: str, known: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, list(known), n=1, cutoff=0)), None)


def printable(text: str) -> str:
    """Spells out line breaks and a terminal's control codes, which a name from a file may hold."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _made_printable(record: logging.LogRecord) -> bool:
    record.msg, record.args = printable_lines(record.getMessage()), None
    return True


logging.getLogger("cave_gestures").addFilter(_made_printable)
