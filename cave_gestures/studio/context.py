"""What the pages share: the stack that they are on, what the worker has said, and the way to command it."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from ..library.catalogue import Catalogue, Playback, Review
from ..notices import Listed, Notice, PlaybackReply, Recalled, Reviewed, StatusText, Working
from ..room import Room
from ..worker import messages as m
from .canvas import Canvas
from .mirror import Mirror

MESSAGE_SECONDS = 6.0


class Page:
    """`draw` is called whenever something that it shows may have changed, and `update` in every frame."""

    title = ""
    hint = ""  # for the foot of the panel
    takes_arm = True  # or else the arm is busy, and presses nothing
    takes_typing: ClassVar[bool] = False

    def __init__(self, context: StudioContext) -> None:
        self.context = context

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def update(self, moved: bool) -> None:
        """`moved` says that the operator has been seen anew, or the page drawn anew."""

    def hear(self, notice: Notice) -> None:
        pass

    def type(self, text: str, keys: tuple[str, ...]) -> None:
        pass

    def leave(self) -> None:
        pass


class StudioContext:
    def __init__(
        self,
        room: Room,
        send: Callable[[m.Command], object],
        needs: Mapping[str, str],
        scene_uses: Callable[[str], bool],
    ) -> None:
        self.room, self.send, self.needs, self.scene_uses = room, send, needs, scene_uses
        self.pages: list[Page] = []
        self.stale = True  # the page must be drawn again
        self.time = 0.0
        self.mirror = Mirror()
        self.listing: Listed | None = None
        self.playback: Playback | None = None
        self.reviews: dict[str, Review] = {}
        self.working = Working(None, 1.0)
        self.recalled = Recalled()
        self.corrections, self.performer = 0, ""  # how many can be undone, and who is making takes
        self._message, self._said_at = "", 0.0

    @property
    def catalogue(self) -> Catalogue:
        assert self.listing, "no page but the first is shown before the library is listed"
        return self.listing.catalogue

    @property
    def missing(self) -> list[str]:
        return [name for name in self.needs if name not in self.catalogue.names]

    @property
    def message(self) -> str:
        return self._message if self.time - self._said_at < MESSAGE_SECONDS else ""

    def say(self, message: str) -> None:
        self._message, self._said_at = message, self.time

    def push(self, page: Page) -> None:
        self.pages.append(page)
        self.stale = True

    def back(self, pages: int = 1) -> None:
        for _ in range(pages):
            self.pages.pop().leave()
        self.stale = True

    def swap(self, page: Page) -> None:
        self.back()
        self.push(page)

    def hear(self, notice: Notice) -> None:
        match notice:
            case Listed(catalogue):
                if self.listing and catalogue.built_in < self.catalogue.built_in:
                    self.say("The built-in library is now your own copy.")
                if self.listing is None or catalogue != self.catalogue:
                    self.reviews.clear()
                self.listing, self.stale = notice, True
            case PlaybackReply(playback):
                self.playback, self.stale = playback, True
            case Reviewed(review):
                self.reviews[review.name], self.stale = review, True
            case Recalled():
                self.recalled = notice
            case Working():
                self.working = notice
            case StatusText(text, problem):
                self.say("" if problem else text)
        self.pages[-1].hear(notice)
