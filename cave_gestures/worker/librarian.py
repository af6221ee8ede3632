"""Everything that the worker does with its library, one job at a time, so that each sees the work of the last."""

import time
from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from ..errors import CaveError, LibraryError
from ..events import GestureEvent, NearMiss
from ..frames import Person
from ..gesture_types import HOLD_SECONDS, TYPES
from ..library import archive
from ..library.catalogue import Review
from ..library.correcting import RecentMovement
from ..library.library import GestureLibrary
from ..library.location import exchange_folder
from ..library.names import free_name, gesture_name, performer_name
from ..notices import (
    Capturing,
    Listed,
    PlaybackReply,
    Recalled,
    Reviewed,
    StatusText,
    Stored,
    TestSaved,
    Unsaved,
    Working,
)
from ..pipeline import Pipeline
from ..plugins import classifiers
from ..recording import Header, Recording, storage
from ..recording.capture import Capture
from ..spotting import Model
from ..spotting.observations import FingerWatch
from . import messages as m
from .corrector import Corrector
from .prompting import PromptedRun

PROGRESS_SECONDS = 0.05  # between reports
PATIENCE = 2.0  # seconds with no frame, before a recording is given up


Feed = SimpleQueue[tuple[float, Person | None, str]]  # a time, the operator, and what tracked them


class _GiveWay(Exception):
    """Coaching can wait, and the user cannot."""


class Librarian:
    def __init__(self, library: str, pipeline: Pipeline, report: m.Reporter) -> None:
        self._pipeline, self._report = pipeline, report
        self._library = GestureLibrary.open(library)
        self._jobs = SimpleQueue[m.Request]()
        self._feed: Feed | None = None
        self._cancelled = -1  # the id up to which recordings are no longer wanted
        self._unsaved: tuple[m.RecordTake, Recording] | None = None
        self._reviews: dict[str, Review] = {}
        self._to_review: str | None = None
        self._reported_at = 0.0
        self._recent = RecentMovement()
        self._corrector = Corrector(self._recent)
        self._train(on_request=False)

    def submit(self, request: m.Request) -> None:
        if isinstance(request.command, m.CancelRecording):
            self._cancelled = request.id
        self._jobs.put(request)

    def see(self, time: float, operator: Person | None, tracked_by: str) -> None:
        self._recent.see(time, operator, tracked_by)
        if (feed := self._feed) is not None:
            feed.put((time, operator, tracked_by))

    def hear(self, events: list[GestureEvent], miss: NearMiss | None) -> None:
        if (model := self._pipeline.model) and self._recent.hear(events, miss, model):
            self._report(Recalled(self._recent.attempts))

    def run(self) -> None:
        while True:
            if self._to_review is not None and self._jobs.empty():
                with suppress(_GiveWay):
                    self._review(self._to_review)
            request = self._jobs.get()
            self._report(m.answer(request, partial(self._do, request)))

    def _do(self, request: m.Request) -> None:
        library = self._library
        match request.command:
            case m.RecordTake() as order:
                self._record(order, request.id)
            case m.RecordTest(performer, rounds):
                self._record_test(PromptedRun(self._names(), performer_name(performer), rounds), request.id)
            case m.SaveAgain():
                self._save()
            case m.Train(other):
                self._library = library if other is None else GestureLibrary.open(other)
                try:
                    self._refresh()
                except CaveError:
                    self._library = library
                    raise
            case m.Browse():
                self._report(Recalled(self._recent.attempts, self._recent.last_movement()))
                self._list()
                if library.needs_training:
                    self._train()
            case m.Inspect(name, take, review):
                self._report(PlaybackReply(library.playback(name, take)))
                self._to_review = name if review else None
            case m.Export():
                self._export()
            case m.Edit() as edit:
                self._edit(edit)

    def _edit(self, edit: m.Edit) -> None:
        library = self._library
        match edit:
            case m.Rename(name, new_name):
                library.rename(name, new_name)
                self._corrector.follow(library, name, gesture_name(new_name))
            case m.Delete(name, take):
                library.delete(name, take)
                if name and take is None:
                    self._corrector.follow(library, name, None)
            case m.Restore(name, take):
                if (restored := library.restore(name, take)) != name:
                    self._report(StatusText(f"Restored as {restored}, because the name is in use."))
            case m.Mirror(name, new_name, take):
                joined = library.mirror(name, new_name, take)
                if take is None:
                    self._report(StatusText(f"The mirror images are in {joined}."))
            case m.Tune(name, sensitivity, hand):
                library.tune(name, sensitivity, hand)
            case m.Trim(name, take, span):
                library.trim(name, take, span)
            case m.NotMeant(attempt):
                self._report(StatusText(self._corrector.not_meant(library, attempt)))
            case m.Meant(name, span):
                self._report(StatusText(self._corrector.meant(library, name, span)))
            case m.UndoCorrection():
                self._report(StatusText(self._corrector.undo()))
            case m.ChooseRecogniser(type, name):
                library.choose_recogniser(type, name)
            case m.Merge(file):
                self._report(StatusText(f"New takes merged from {file}: {library.merge(exchange_folder() / file)}."))
        self._refresh()
        for warning in library.warnings[:1]:
            self._report(StatusText(f"{warning}.", problem=True))

    def _record(self, order: m.RecordTake, number: int) -> None:
        self._library.check_unlocked()
        type = self._library.type_of(order.name, order.type)
        seconds = order.seconds or (HOLD_SECONDS if TYPES[type].held else None)
        capture, fingers, tracked_by = Capture(order.countdown, seconds), FingerWatch(), ""
        with closing(self._sightings(number)) as sightings:
            while capture.phase != "done":
                moment, operator, source = next(sightings)
                capture.push(moment, operator, TYPES[type].shaped and not seconds and fingers.moved(moment, operator))
                tracked_by = source if operator else tracked_by
                self._report(Capturing(capture.phase, capture.left))
        self._unsaved = order, Recording(capture.frames.copy, Header(placed=True, tracked_by=tracked_by))
        self._save()

    def _sightings(self, number: int) -> Generator[tuple[float, Person | None, str]]:
        """The frames for the recording that request `number` asked for, until it is cancelled."""
        self._feed = feed = Feed()
        try:
            while self._cancelled <= number:
                yield feed.get(timeout=PATIENCE)
            raise LibraryError(m.CANCELLED)
        except Empty:
            raise LibraryError("the sensor has gone quiet") from None
        finally:
            self._feed = None

    def _names(self) -> tuple[str, ...]:
        if not (self._pipeline.model and self._pipeline.model.names):
            raise LibraryError("there is no gesture to test yet")
        return self._pipeline.model.names

    def _record_test(self, run: PromptedRun, number: int) -> None:
        file, shown = self._free_file("test", storage.SUFFIX), None
        with closing(self._sightings(number)) as sightings:
            while prompt := run.push(*next(sightings)[:2]):
                self._report(prompt)
                if prompt.name not in (shown, None):
                    self._report(PlaybackReply(self._library.playback(shown := prompt.name or "")))
        try:
            run.recording.save(file)
        except OSError as error:
            raise LibraryError(f"cannot write {file}: {error.strerror}") from error
        self._report(TestSaved(str(file)))

    def _save(self) -> None:
        """A take that the disk refuses is kept, so that it can be saved once there is room."""
        if self._unsaved is None:
            raise LibraryError("no take is waiting to be saved")
        order, recording = self._unsaved
        try:
            (place,) = self._library.store(
                [self._library.prepare(order.name, recording, order.type, order.performer)[0]]
            )
        except LibraryError as error:
            if isinstance(error.__cause__, OSError):
                self._report(Unsaved())
            raise
        self._unsaved = None
        self._list()
        self._report(Stored(order.name, place.number))
        self._train()
        if order.name is None and (model := self._pipeline.model) and model.background_note:
            self._report(StatusText(model.background_note))

    def _free_file(self, kind: str, suffix: str) -> Path:
        """A new name in the exchange folder."""
        folder = exchange_folder()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LibraryError(f"cannot make {folder}: {error.strerror}") from error
        stem = "-".join(filter(None, (self._library.path.name, kind, time.strftime("%Y-%m-%d"))))
        return folder / f"{free_name(stem, {file.stem for file in folder.iterdir()})}{suffix}"

    def _export(self) -> None:
        self._library.export(file := self._free_file("", archive.SUFFIX))
        self._list()
        self._report(StatusText(f"Exported as {file.name}."))

    def _refresh(self) -> None:
        self._list()
        self._train()

    def _list(self) -> None:
        files = sorted(file.name for file in exchange_folder().glob(f"[!.]*{archive.SUFFIX}"))
        plugins = {type: tuple(classifiers.plugins_for(type)) for type in TYPES}
        self._report(Listed(self._library.catalogue(), str(exchange_folder()), tuple(files), plugins))

    def _train(self, on_request: bool = True) -> None:
        self._reviews.clear()
        library = self._library
        try:
            model = library.train(partial(self._progress, "Training")) if library.teaches else Model.of({})
        finally:
            self._report(Working(None, 1.0))
        self._pipeline.model = model
        self._report(m.Trained(str(library.path), model.names, on_request))

    def _review(self, name: str) -> None:
        def progress(share: float) -> None:
            if not self._jobs.empty():
                raise _GiveWay
            self._progress("Testing", share)

        try:
            if name not in self._reviews:
                self._reviews[name] = self._library.review(name, progress)
            self._report(Reviewed(self._reviews[name]))
        except LibraryError:  # it has been renamed or deleted since
            pass
        finally:
            self._report(Working(None, 1.0))
        self._to_review = None

    def _progress(self, task: str, share: float) -> None:
        if (now := time.monotonic()) - self._reported_at > PROGRESS_SECONDS:
            self._reported_at = now
            self._report(Working(task, share))
