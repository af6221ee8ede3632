"""Reads a library's takes and learns from them, doing again only what has changed."""

import logging
import shlex
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from ..errors import LibraryError, RecordingError
from ..gesture_types import GestureType
from ..plugins import classifiers
from ..spotting import LEARNERS, GestureModel, learn
from .fingerprints import fingerprint
from .folder import LibraryFolder
from .layout import Shelf
from .takes import Take

log = logging.getLogger("cave_gestures")

Stamp = tuple[Path, int, int]


def _stamp(file: Path) -> Stamp:
    try:
        status = file.stat()
    except OSError:  # reading it will say why
        return file, 0, 0
    return file, status.st_mtime_ns, status.st_size


class _Unopened(str):
    """A problem that may pass while the file stays the same: another process was moving it, or had it locked."""


class TrainingCache:
    """`gestures` and `background` hold the takes that could be read, and `problems` names the rest."""

    def __init__(self) -> None:
        self.shelves: dict[str, Shelf] = {}
        self.gestures: dict[str, dict[int, Take]] = {}
        self.background: dict[int, Take] = {}
        self.mistakes: dict[str, dict[int, Take]] = {}
        self.recognisers: dict[GestureType, str] = {}
        self.problems: list[str] = []
        self._read: dict[Stamp, Take | str] = {}
        self._marks: dict[Stamp, bytes | None] = {}
        self._sources: dict[str, tuple[Stamp, ...]] = {}
        self._gesture_models: dict[tuple[Stamp, ...], GestureModel] = {}

    @property
    def damaged(self) -> set[Path]:
        return {file for (file, *_), take in self._read.items() if isinstance(take, str)}

    @property
    def version(self) -> object:
        """Equal for two readings only if they teach the same."""
        return self._sources, self.recognisers, [self.shelves[name].tuning for name in self.gestures]

    def read(self, folder: LibraryFolder, progress: Callable[[float], None] = lambda _: None) -> TrainingCache:
        problems = list(folder.strays())
        self.recognisers = {}
        for type, text in folder.settings().recognisers.items():
            if classifiers.may_use(name := classifiers.parse(text, type).name):
                self.recognisers[type] = text
            else:
                command = f"cave-gestures library recogniser LIBRARY {type} {shlex.quote(text)}"
                remedy = f"if you trust it, choose it: {command}" if ":" in name else "no such plug-in is installed"
                problems.append(f"{name} is not used, and the default names each {type}; {remedy}")
        self.shelves = folder.shelves(problems=problems)
        shelves = (*self.shelves.values(), folder.background)
        stamps = {shelf.name: {n: _stamp(file) for n, file in shelf.takes().items()} for shelf in shelves}
        wanted = [(stamp, shelf.teaches) for shelf in shelves for stamp in stamps[shelf.name].values()]
        mistakes = {
            name: {n: _stamp(file) for n, file in shelf.mistakes.takes().items()}
            for name, shelf in self.shelves.items()
        }
        wanted += [(stamp, None) for own in mistakes.values() for stamp in own.values()]
        before, self._read = self._read, {}
        for done, (stamp, teaches) in enumerate(wanted, 1):
            known = before.get(stamp)
            is_stale = known is None or isinstance(known, _Unopened)
            self._read[stamp] = _take_or_problem(stamp[0], teaches) if is_stale else before[stamp]
            progress(done / len(wanted))

        # An earlier release, or a copy by hand, may have stored a take twice. The older one counts.
        self._marks = {stamp: self._marks.get(stamp) or fingerprint(stamp[0]) for stamp, type in wanted if type}
        firsts: dict[bytes | None, Stamp] = {}
        owners = {stamp: (own, n) for own in stamps.values() for n, stamp in own.items()}
        for stamp in sorted(self._marks, key=lambda stamp: (stamp[1], stamp[0])):
            if isinstance(self._read[stamp], Take) and (first := firsts.setdefault(self._marks[stamp], stamp)) != stamp:
                problems.append(f"left out {stamp[0]}: it is the same take as {first[0]}")
                own, number = owners[stamp]
                del own[number]

        def usable(own: Mapping[int, Stamp]) -> dict[int, Take]:
            return {n: take for n, stamp in own.items() if isinstance(take := self._read[stamp], Take)}

        self.gestures = {name: takes for name in self.shelves if (takes := usable(stamps[name]))}
        self.background = usable(stamps[None])
        self.mistakes = {name: usable(own) for name, own in mistakes.items()}
        self._sources = {
            name: (*stamps[name].values(), *stamps[None].values(), *mistakes[name].values()) for name in self.gestures
        }
        problems += [problem for problem in self._read.values() if isinstance(problem, str)]
        for problem in sorted(set(problems) - set(self.problems)):
            log.warning("%s", problem)
        self.problems = problems
        return self

    def gesture_models(self, progress: Callable[[float], None] = lambda _: None) -> dict[str, GestureModel]:
        stale = {
            name: takes for name, takes in self.gestures.items() if self._sources[name] not in self._gesture_models
        }
        steps, total = count(1), len(stale) + len(self.background)
        shown = {name: [take.shown for take in takes.values() if take.shown] for name, takes in stale.items()}
        background = [take.frames for take in self.background.values()]
        fresh = learn(shown, background, lambda: progress(next(steps) / total)) if shown else {}
        for name, gesture in fresh.items():
            if mistakes := [each.frames for each in self.mistakes[name].values()]:
                fresh[name] = LEARNERS[gesture.type].corrected(gesture, mistakes)
        gesture_models = {name: fresh.get(name) or self._gesture_models[self._sources[name]] for name in self.gestures}
        self._gesture_models = {self._sources[name]: gesture for name, gesture in gesture_models.items()}
        return {name: each._replace(tuning=self.shelves[name].tuning) for name, each in gesture_models.items()}


def _take_or_problem(file: Path, type: GestureType | None) -> Take | str:
    try:
        return Take.read(file, type)
    except RecordingError as error:
        is_unopened = isinstance(error.__cause__, OSError) and error.__cause__.errno
        return (_Unopened if is_unopened else str)(f"left out a take: {error}")
    except LibraryError as error:
        return f"left out {file}: {error}"
