"""Tracks on the main thread, and recognises, obeys and keeps the library beside it."""

import threading
import time
from functools import partial
from queue import SimpleQueue

from ..errors import CaveError
from ..frames import TRACKER_NAME, Frame
from ..notices import Recognised
from ..pipeline import Pipeline, Sighting
from ..sources import open_source
from ..sources.simulator.simulator import Simulator
from ..tracking.pointing import Pointing
from . import messages as m
from .calibrator import Calibrator
from .librarian import Librarian
from .warm_up import WarmUp
from .watching import watch

MOST_QUEUED = 15  # sightings waiting for recognition; with more, the oldest are skipped


class Worker:
    def __init__(self, settings: m.WorkerSettings, library: str, report: m.Reporter) -> None:
        self._report = report
        with WarmUp(report) as warm_up:
            self._source = open_source(settings.source, settings.room)
            self._pipeline = Pipeline(room=settings.room)
            self._librarian = Librarian(library, self._pipeline, report)
            warm_up.finish(self._pipeline.model)
        self._calibrator = Calibrator(settings.room, self._pipeline, report)
        self._pointing = Pointing(settings.room)
        self._sightings = SimpleQueue[Sighting]()

    def run(self, requests: SimpleQueue[m.Request]) -> None:
        while not requests.empty():  # a scene that starts muted must not hear its first frames
            self._obey(requests.get())
        threading.Thread(target=self._serve, args=(requests,), daemon=True).start()
        threading.Thread(target=self._recognise, daemon=True).start()
        threading.Thread(target=self._librarian.run, daemon=True).start()
        watch(self._source, self._track, self._idle, self._report)

    def _track(self, frame: Frame) -> None:
        sighting = self._pipeline.track(frame)
        operator, pointer = sighting.operator, self._pointing.see(sighting.time, sighting.operator)
        self._report(
            m.TrackingUpdate(
                frame.time, sighting.people, operator.id if operator else None, pointer, bool(frame.button), frame.wands
            )
        )
        self._sightings.put(sighting)
        self._librarian.see(frame.time, operator, TRACKER_NAME if frame.people is None else "")
        self._calibrator.see(frame)

    def _idle(self) -> None:
        self._sightings.put(self._pipeline.track(Frame(time.monotonic())))
        self._librarian.see(time.monotonic(), None, "")

    def _recognise(self) -> None:
        told = Recognised([], None, {})
        while True:
            sighting = self._sightings.get()
            if self._sightings.qsize() > MOST_QUEUED and not sighting.events:
                continue
            events = self._pipeline.recognise(sighting)
            near_miss, scores = self._pipeline.near_miss, self._pipeline.scores
            if events or near_miss is not told.near_miss or scores != told.scores:
                self._report(told := Recognised(events, near_miss, scores, sighting.time))
                self._librarian.hear(events, near_miss)

    def _serve(self, requests: SimpleQueue[m.Request]) -> None:
        while True:
            self._obey(requests.get())

    def _obey(self, request: m.Request) -> None:
        if isinstance(request.command, m.LibraryCommand):
            self._librarian.submit(request)
        else:
            self._report(m.answer(request, partial(self._adjust, request.command)))

    def _adjust(self, command: m.Command) -> None:
        match command, self._source:
            case m.SetControls(controls), _:
                self._pipeline.controls = controls
            case m.Select(pressed), _:
                self._pipeline.selecting = pressed
            case m.Touched(mark, place), _:
                self._calibrator.touch(mark, place)
            case m.Calibrate(), _:
                self._calibrator.solve()
            case m.SaveCalibration(), _:
                self._calibrator.save()
            case m.MountSensor(pose), Simulator() as simulator:
                simulator.mount(pose)
            case m.Steer(steering), Simulator(actor=actor):
                actor.steer(steering)
            case m.Perform(name, hand), Simulator(actor=actor):
                actor.perform(name, hand)
            case _:
                raise CaveError("only the simulator can be steered")
