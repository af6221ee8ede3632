"""Turns "not meant" and "I meant this" into changes of the library, and undoes them."""

from collections.abc import Callable
from functools import partial

from ..errors import LibraryError
from ..gesture_types import TYPES
from ..library.catalogue import Attempt
from ..library.correcting import CONTEXT, RecentMovement, Span
from ..library.library import GestureLibrary

HELD = 0.3  # seconds that are kept after a hold began


class Corrector:
    """Each method returns what to tell the user."""

    def __init__(self, recent: RecentMovement) -> None:
        self._recent = recent
        self._undoing: list[tuple[Callable[[], None], str]] = []

    def not_meant(self, library: GestureLibrary, attempt: Attempt | None) -> str:
        attempt = attempt or self._recent.last(sent=True)
        name, start, end = attempt.name, attempt.start, attempt.end
        before, after = (CONTEXT, HELD) if TYPES[library.type_of(name)].held else (2 * CONTEXT, CONTEXT)
        number = library.add_mistake(name, self._recent.between(start - before, end + after))
        self._undoing.append((partial(library.delete_mistake, name, number), f"That may be sent as {name} again."))
        return f"That will no longer be sent as {name}."

    def meant(self, library: GestureLibrary, name: str | None, span: Span | None) -> str:
        if name is None:
            near = self._recent.last(sent=False)
            name, span = near.name, (near.start, near.end)
        library.tuning(name)  # a slip must not make a new gesture
        if (span := span or self._recent.last_movement()) is None:
            raise LibraryError("nobody has moved lately, so there is nothing to add")
        (place,) = library.store([library.prepare(name, self._recent.take(span))[0]])
        if place.is_new:
            self._undoing.append(
                (partial(library.delete, name, place.number), f"Take {place.number} of {name} is deleted.")
            )
        return f"That is now take {place.number} of {name}."

    def undo(self) -> str:
        if not self._undoing:
            raise LibraryError("there is no correction to undo")
        undo, words = self._undoing.pop()
        undo()
        return words
