"""Turns "not meant" and "I meant this" into changes of the library, and undoes them."""

from typing import NamedTuple

from ..errors import LibraryError
from ..gesture_types import TYPES
from ..library.catalogue import Attempt
from ..library.correcting import CONTEXT, RecentMovement, Span
from ..library.library import GestureLibrary

HELD = 0.3  # seconds that are kept after a hold began


class Correction(NamedTuple):
    """`number` is that of the take that was added, or else of the counter-example."""

    library: GestureLibrary
    name: str
    number: int
    is_take: bool


class Corrector:
    """`not_meant`, `meant` and `undo` return what to tell the user."""

    def __init__(self, recent: RecentMovement) -> None:
        self._recent = recent
        self._made: list[Correction] = []

    def not_meant(self, library: GestureLibrary, attempt: Attempt | None) -> str:
        attempt = attempt or self._recent.last(sent=True)
        name, start, end = attempt.name, attempt.start, attempt.end
        before, after = (CONTEXT, HELD) if TYPES[library.type_of(name)].held else (2 * CONTEXT, CONTEXT)
        number = library.add_mistake(name, self._recent.between(start - before, end + after))
        self._made.append(Correction(library, name, number, is_take=False))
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
            self._made.append(Correction(library, name, place.number, is_take=True))
        return f"That is now take {place.number} of {name}."

    def undo(self) -> str:
        if not self._made:
            raise LibraryError("there is no correction to undo")
        self._made[-1].library.check_unlocked()
        library, name, number, is_take = self._made.pop()
        if is_take:
            library.delete(name, number)
            return f"Take {number} of {name} is deleted."
        library.delete_mistake(name, number)
        return f"That may be sent as {name} again."

    def follow(self, library: GestureLibrary, name: str, new_name: str | None) -> None:
        """A gesture has been renamed or, with None, deleted. Undoing must not touch another that takes its name."""

        def is_its(each: Correction) -> bool:
            return (each.library.path, each.name) == (library.path, name)

        self._made = [
            each._replace(name=new_name) if new_name and is_its(each) else each
            for each in self._made
            if new_name or not is_its(each)
        ]
