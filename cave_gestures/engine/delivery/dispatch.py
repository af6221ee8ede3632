"""Sends events through Panda3D's messenger without letting one listener spoil it for the rest."""

import logging
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any

from ...events import GRAB

log = logging.getLogger("cave_gestures")

NAMED_KINDS = ("gesture", "progress", "cancel", "hold", "release")


def _guarded(name: str, handler: Callable[..., object]) -> Callable[..., object]:
    def call(*arguments: object) -> object:
        try:
            return handler(*arguments)
        except Exception:
            log.exception("a handler of %s failed", name)
            return None

    return call


def dispatch(messenger: Any, name: str, *arguments: object) -> None:
    # The messenger stops at the first exception, so each handler is wrapped for the length of the send.
    entries = [(entry, entry[0]) for entry in (messenger.whoAccepts(name) or {}).values()]
    for entry, handler in entries:
        entry[0] = _guarded(name, handler)
    try:
        messenger.send(name, list(arguments))
    finally:
        for entry, handler in entries:
            entry[0] = handler


def unknown_listeners(messenger: Any, gestures: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Events that are listened for and can never be sent, each with the gesture that it names."""
    for event in messenger.getEvents():
        kind, _, name = str(event).partition("-")
        if name and name not in (*gestures, GRAB) and kind in NAMED_KINDS:  # noqa: SIM102
            # A scene may well have a "cancel-order" of its own.
            if kind == "gesture" or get_close_matches(name, gestures, cutoff=0.8):
                yield event, name


def is_heard(messenger: Any, gesture: str) -> bool:
    return any(messenger.whoAccepts(f"{kind}-{gesture}") for kind in NAMED_KINDS)
