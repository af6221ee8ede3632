"""The library's gestures, and what has been deleted from it."""

from functools import partial

from ...worker import messages as m
from .gesture import GesturePage
from .message import MessagePage
from .recognisers import RecogniserPage
from .sharing import SharingPage
from .tiles import Actions, Tile, TilePage, counted, gesture_tile
from .trying import PracticePage


class LibraryPage(TilePage):
    title = "Library"
    when_empty = "Nothing has been taught yet."

    def tiles(self) -> list[Tile]:
        catalogue = self.context.catalogue
        self.hint = "Built in: a change makes your own copy." if catalogue.built_in else catalogue.path
        return [gesture_tile(catalogue.gestures[name], partial(self._open, name)) for name in catalogue.names]

    def actions(self) -> Actions:
        context, problems = self.context, self.context.catalogue.problems
        pages = (
            {}
            if context.catalogue.locked
            else {"Deleted": DeletedPage, "Share": SharingPage, "Recognisers": RecogniserPage}
        )
        actions: Actions = {label: partial(context.push, page(context)) for label, page in pages.items()}
        if problems:
            page = MessagePage(context, "Files left out", "\n".join(problems), {}, "OK")
            actions[counted(len(problems), "problem")] = partial(context.push, page)
        return actions

    def _open(self, name: str) -> None:
        self.context.push(GesturePage(self.context, name))


class PracticeChoice(TilePage):
    title = "Practise which gesture?"

    def tiles(self) -> list[Tile]:
        entries = self.context.catalogue.gestures.items()
        usable = {name: entry for name, entry in entries if len(entry.takes) > len(entry.damaged_takes)}
        return [Tile(name, partial(self._open, name), pictured=entry) for name, entry in usable.items()]

    def _open(self, name: str) -> None:
        self.context.push(PracticePage(self.context, name))


class DeletedPage(TilePage):
    title = "Deleted"
    hint = "Choose something to restore it."
    when_empty = "Nothing has been deleted."
    shape = (4, 3)

    def tiles(self) -> list[Tile]:
        catalogue, send = self.context.catalogue, self.context.send
        gestures = [
            Tile(name, partial(send, m.Restore(name)), counted(len(entry.takes), "take"), primary=True)
            for name, entry in catalogue.deleted.items()
        ]
        return gestures + [
            Tile(f"{entry.name or 'background'}, take {take}", partial(send, m.Restore(entry.name, take)))
            for entry in (*catalogue.gestures.values(), catalogue.background)
            for take in reversed(entry.deleted_takes)
        ]
