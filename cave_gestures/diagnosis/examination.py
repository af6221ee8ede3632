"""Everything that the doctor checks, in order."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import CaveError
from ..room import Room
from ..sources import check_source, drivers
from ..sources.registry import parts_of, resolve
from ..worker.supervisor import STARTING_SECONDS
from .findings import Finding
from .graphics import GL_REMEDY, check_graphics
from .probe import probe
from .recognition import check_library
from .sensing import check_frames, missing_driver
from .usb import RULES, check_usb

SPARE_ROOM = "desktop"


@dataclass(frozen=True)
class Examination:
    """A source is watched for `seconds`, and a driver is taken to have hung after `patience` more."""

    room: str
    source: str
    library: str
    node: str | None
    offscreen: bool
    seconds: float
    patience: float

    def findings(self) -> Iterator[Finding]:
        try:
            room = Room.load(self.room)
            node = self.node or next(iter(room.nodes), None)
            room.windows_of(node)
            yield _describe(room, node)
        except CaveError as error:
            room = None
            yield Finding("failed", "room", str(error), "correct the name or the file; docs/rooms.md has every key")
        for name in parts_of(self.source):
            yield from self.source_findings(name, self.room if room else SPARE_ROOM)
        yield _other_drivers({resolve(name)[0].name for name in parts_of(self.source)})
        if room is None or self.offscreen:
            yield Finding("note", "displays", "not checked, and neither is stereo")
        else:
            findings, trouble = probe(check_graphics, [self.room, node], self.patience)
            yield from _with_trouble(findings, trouble, "displays", "the graphics driver", GL_REMEDY)
        findings, trouble = probe(check_library, [self.library], STARTING_SECONDS)
        yield from _with_trouble(findings, trouble, "library", "training or tracking", "reinstall cave-gestures")

    def source_findings(self, name: str, room: str) -> Iterator[Finding]:
        kind, _ = resolve(name)
        if kind.name in RULES:
            yield from check_usb(kind.name)
        try:
            check_source(name)
        except CaveError as error:
            if kind.name in drivers.DRIVERS and not drivers.installed(kind.name):
                yield missing_driver(error)
            else:
                yield Finding("failed", "source", str(error), "correct its name; docs/sensors.md has every form")
            return
        compiles = kind.name in ("simulator", "replay")
        limit = self.seconds + (STARTING_SECONDS if compiles else self.patience)
        findings, trouble = probe(check_frames, [name, room, self.seconds], limit)
        yield from _with_trouble(findings, trouble, "source", name, kind.if_silent)


def _with_trouble(findings: list[Finding], trouble: str | None, check: str, who: str, remedy: str) -> list[Finding]:
    return [*findings, Finding("failed", check, f"{who} {trouble}", remedy)] if trouble else findings


def _describe(room: Room, node: str | None) -> Finding:
    pose = f"calibrated to {room.calibration.error_cm:.1f} cm" if room.calibration else "as written, not calibrated"
    here = f"; this machine is taken for node {node!r}" if node else ""
    return Finding("ok", "room", f"{room.file} has {', '.join(room.surfaces)}; the sensor's pose is {pose}{here}")


def _other_drivers(used: set[str]) -> Finding:
    others = [kind for kind in drivers.DRIVERS if kind not in used]
    states = (f"{kind} is {'installed' if drivers.installed(kind) else 'missing'}" for kind in others)
    return Finding("note", "driver", f"of those that this source does not use, {', '.join(states)}")
