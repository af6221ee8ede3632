"""Exporting the library, and merging another into it."""

from functools import partial

from ...worker import messages as m
from .tiles import Actions, Tile, TilePage


class SharingPage(TilePage):
    title = "Share"
    shape = (2, 3)
    when_empty = "Exported libraries that are put in the folder below appear here, to be merged."

    def tiles(self) -> list[Tile]:
        listing = self.context.listing
        assert listing
        self.hint = listing.exchange_folder
        return [Tile(f"Merge {file}", partial(self.context.send, m.Merge(file))) for file in listing.exchange_files]

    def actions(self) -> Actions:
        return {"Export this library": partial(self.context.send, m.Export())}
