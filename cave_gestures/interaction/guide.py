"""A ghost that shows a newcomer the gestures."""

import math
from collections.abc import Callable, Iterable, Mapping

from ..cave import Cave
from ..library.catalogue import Playback
from ..library.names import gesture_name
from ..notices import PlaybackReply
from ..studio import theme
from ..studio.canvas import Canvas
from ..studio.panel import Panel
from ..studio.stage import Figure, Player
from ..worker import messages as m
from .checks import check_handlers, check_positive
from .piece import Piece

CARD = theme.Box(0.9, 0.1, 1.1, 1.4)  # on the studio's panel
BACKDROP, BODY = (*theme.BACKDROP[:3], 0.85), (0.12, 0.25, 0.38, 1)
PRAISE_SECONDS = 1.2


class Guide(Piece):
    """Shows each gesture until the operator has made it, or for `seconds`. With `attract`, an empty room sees it too.

    `gestures` are names, or names with a few words each; by default they are all that are active. `showing` is the one
    on show, or None.
    """

    def __init__(
        self,
        cave: Cave,
        gestures: str | Iterable[str] | Mapping[str, str] | None = None,
        *,
        seconds: float = 10.0,
        attract: bool = True,
        on_done: Callable[[], object] | None = None,
    ) -> None:
        check_positive(seconds=seconds)
        check_handlers(on_done=on_done)
        named = [gestures] if isinstance(gestures, str) else gestures or ()
        self._words = {gesture_name(name): str(named[name]) if isinstance(named, Mapping) else "" for name in named}
        super().__init__(cave)
        self.showing: str | None = None
        self._seconds, self._attracts, self._on_done = seconds, attract, on_done
        cave.display.keep_plain(root := self._own(cave.room.attach_new_node("cave-guide")))
        self._panel = Panel(root)
        self._canvas = Canvas(self._panel.root)
        self._player: Player | None = None
        self._to_show: list[str] = []
        self._awaits_newcomer, self._room_is_empty, self._touring = True, False, False
        self._began, self._until, self._praised = 0.0, math.inf, False

    def start(self) -> None:
        """Shows all the gestures again, to whoever has control now or takes it next."""
        self._awaits_newcomer = True

    def update(self, seconds: float) -> None:
        cave, snapshot = self._cave, self._cave.snapshot
        for name in (event.name for event in snapshot.events if event.kind == "status"):
            if name in ("room-empty", "room-occupied"):
                self._room_is_empty, self._awaits_newcomer = name == "room-empty", True
        wanted = self._touring or (self._attracts and self._awaits_newcomer)
        if not self.enabled or cave.studio.is_open or not cave.gestures.started:
            self._touring = False
            self._put_away()
        elif self._awaits_newcomer and snapshot.operator:
            self._awaits_newcomer, self._touring, self._to_show = False, True, self._names()
            self._show_next()
        elif self._attracts and self._room_is_empty and not self.showing:
            self._touring, self._to_show = False, self._names()
            self._show_next()
        elif self.showing and wanted:
            self._go_on(self.showing)
        else:
            self._put_away()

    def _names(self) -> list[str]:
        gestures = self._cave.gestures
        return [name for name in self._words or gestures.names if name in gestures.names and name in gestures.active]

    def _go_on(self, name: str) -> None:
        snapshot = self._cave.snapshot
        made = any(event.kind in ("gesture", "hold") and event.name == name for event in snapshot.events)
        if made and not self._praised:
            self._praised, self._until = True, snapshot.time + PRAISE_SECONDS
            self._status.show("Well done!", theme.GOOD)
        for notice in snapshot.notices:
            if isinstance(notice, PlaybackReply) and notice.playback.name == name and not self._player:
                self._play(notice.playback)
        if self._player:
            self._player.show(snapshot.time - self._began)
        if snapshot.time >= self._until:
            self._show_next()

    def _play(self, playback: Playback) -> None:
        self._player, self._began = Player(self._figure, playback), self._cave.snapshot.time

    def _show_next(self) -> None:
        cave = self._cave
        self._put_away()
        if not self._to_show:
            toured, self._touring = self._touring, False
            if toured:
                self._tell(self._on_done)
            return
        self.showing = name = self._to_show.pop(0)
        self._until, self._praised = cave.snapshot.time + self._seconds, False
        cave.gestures.send(m.Inspect(name, None, review=False))
        title, stage, words, status = CARD.inset(0.05).rows(0.16, 0.8, 0.2, 0.12, gap=0.01)
        self._canvas.box(CARD, BACKDROP)
        self._canvas.text(title, name.replace("-", " ").capitalize(), theme.LARGE, centred=True)
        self._figure = Figure(self._canvas, stage, BODY, theme.GHOST)
        self._canvas.text(words, self._words.get(name, ""), theme.SMALL, theme.QUIET, centred=True)
        self._status = self._canvas.text(status, self._invitation(), colour=theme.GOLD, centred=True)
        self._panel.face(cave.layout, cave.operator, cave.snapshot.eye)
        self._panel.root.show()

    def _invitation(self) -> str:
        if self._touring:
            return "Your turn."
        return "Raise a hand to begin." if self._cave.layout.operator.raise_hand else "Step in and try."

    def _put_away(self) -> None:
        if self.showing:
            self.showing = self._player = None
            self._panel.root.hide()
            self._canvas.clear()
