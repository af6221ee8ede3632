"""Errors whose message is meant for the user, as it stands."""

from collections.abc import Iterable
from difflib import get_close_matches


class CaveError(Exception):
    """The base of every error that bad input or a missing device causes."""


class RoomError(CaveError, ValueError):
    """A room file cannot be used."""


class RecordingError(CaveError, ValueError):
    """A recording cannot be read, made or written."""


class LibraryError(CaveError, ValueError):
    """A gesture library cannot be opened or changed, or a take cannot be learnt from."""


class CalibrationError(CaveError, ValueError):
    """Marks and touches give no pose that can be trusted."""


class SourceError(CaveError):
    """A source cannot deliver frames, and trying again will not help."""


class SensorUnavailable(CaveError):
    """A sensor is unplugged or has gone quiet, and may come back."""


def nearest_name(name: str, known: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, list(known), n=1, cutoff=0)), None)
