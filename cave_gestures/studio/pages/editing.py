"""Renaming, mirroring and deleting."""

from collections.abc import Callable
from functools import partial

from ...library.names import mirror_name
from ...worker import messages as m
from ..context import StudioContext
from .correcting import SensitivityPage, TrimPage
from .message import MessagePage
from .naming import NamePage
from .tiles import Tile, TilePage

Change = m.Rename | m.Mirror | m.Delete


class EditPage(TilePage):
    """It goes back after a change, and tells `edited` of it."""

    shape = (4, 2)
    hint = "Whatever is deleted can be restored from the library."

    def __init__(self, context: StudioContext, name: str, take: int, edited: Callable[[m.Edit], None]) -> None:
        super().__init__(context)
        self.title, self._name, self._take, self._edited = f"Edit {name}", name, take, edited

    def tiles(self) -> list[Tile]:
        name, take, image = self._name, self._take, mirror_name(self._name)
        return [
            Tile("Rename", partial(self._ask_name, f"Rename {name}", self._rename, ""), "From a list, or typed"),
            Tile("Mirror", partial(self._mirror, image), f"Into {image}")
            if image in self.context.catalogue.names
            else Tile(
                "Mirror", partial(self._ask_name, "Name its mirror image", self._mirror, image), "As a new gesture"
            ),
            Tile(
                "Delete", partial(self._if_unheard, m.Delete(name), "Delete", f"Deleted {name}."), "The whole gesture"
            ),
            Tile("Sensitivity", lambda: self.context.swap(SensitivityPage(self.context, name)), "And which hand"),
            Tile(
                f"Trim take {take}", lambda: self.context.swap(TrimPage(self.context, name, take)), "Its start and end"
            ),
            Tile(
                f"Mirror take {take}",
                partial(self._do, m.Mirror(name, name, take), f"Added take {take}'s mirror image."),
                "So that both ways count",
            ),
            Tile(
                f"Delete take {take}",
                partial(self._do, m.Delete(name, take), f"Take {take} is deleted."),
                "The rest stay",
            ),
        ]

    def _ask_name(self, title: str, chosen: Callable[[str], None], first: str) -> None:
        self.context.push(NamePage(self.context, title, chosen, may_exist=False, first=first))

    def _rename(self, new_name: str) -> None:
        self._if_unheard(m.Rename(self._name, new_name), "Rename", f"Renamed to {new_name}.")

    def _mirror(self, new_name: str) -> None:
        self._do(m.Mirror(self._name, None if new_name == mirror_name(self._name) else new_name), "Mirroring.")

    def _if_unheard(self, edit: Change, verb: str, message: str) -> None:
        if not self.context.scene_uses(self._name):
            self._do(edit, message)
            return
        warning = f"This scene listens for “{self._name}”, and would no longer hear it."
        choices = {f"{verb} anyway": partial(self._do, edit, message)}
        self.context.push(MessagePage(self.context, "The scene uses this gesture", warning, dict(choices), "Keep it"))

    def _do(self, edit: Change, message: str) -> None:
        self.context.send(edit)
        self.context.say(message)
        self.context.back()
        self._edited(edit)
