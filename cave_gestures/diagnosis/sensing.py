"""Checks a source: its driver, whether frames come, and how fast. These run in a probe."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..errors import SensorUnavailable, SourceError
from ..frames import JOINTS, Frame
from ..room import Room
from ..sources import drivers, open_source
from ..sources.kinect2.messages import NO_DISPLAY
from ..sources.network import NetworkSource
from ..sources.plugged import Plugged
from ..sources.registry import Kind, resolve
from .findings import Finding

GOOD_RATE, LOWEST_RATE = 24, 10  # frames a second
FEWEST_READINGS = 0.05  # of an image's pixels


def check_frames(name: str, room: str, seconds: float) -> Iterator[Finding]:
    kind, _ = resolve(name)
    if kind.name in drivers.DRIVERS:
        try:
            drivers.load(kind.name)
        except SourceError as error:
            yield missing_driver(error)
            return
        yield Finding("ok", "driver", f"{drivers.DRIVERS[kind.name].module} loads")
    source, times, joints, remedy = None, list[float](), set[str](), kind.if_silent
    try:
        source = opened = open_source(name, Room.load(room))
        if isinstance(source, Plugged):
            remedy = getattr(source.plugin, "remedy", remedy)
            yield Finding("ok", "driver", f"{kind.reference} loads")
            yield from (Finding("ok", "source", str(note)) for note in getattr(source.plugin, "check", tuple)() or ())
        with closing(opened.frames()) as frames:
            for frame in frames:
                times.append(frame.time)
                joints.update(joint for person in frame.people or () for joint in person.joints)
                if len(times) > 1 and frame.time - times[0] >= seconds:
                    break
        if not times:
            raise SourceError("it has no frames")
    except (SensorUnavailable, SourceError) as error:
        yield Finding("failed", "source", f"{name}: {error}", remedy)
    else:
        yield _content(name, frame, joints)
        if kind.name == "kinect2":
            yield from _judge_pipeline(kind, opened, times)
        else:
            yield judge_rate(kind, times)
    if isinstance(source, NetworkSource) and source.dropped:
        detail = f"{source.dropped} malformed datagrams were dropped; the last: {source.fault}"
        yield Finding("warning", "source", detail, "compare what is sent to this port with docs/trackers.md")


def missing_driver(error: Exception) -> Finding:
    detail, _, remedy = str(error).rpartition("; ")
    return Finding("failed", "driver", detail, remedy)


def _content(name: str, frame: Frame, joints: set[str]) -> Finding:
    if frame.depth is not None:
        share = np.count_nonzero(frame.depth) / frame.depth.size
        detail = f"{name} gives {frame.depth.shape[1]} x {frame.depth.shape[0]} depth, {share:.0%} of it with a reading"
        if share < FEWEST_READINGS:
            return Finding("warning", "source", detail, "uncover the sensor, and aim it at something 1 to 4 m away")
        return Finding("ok", "source", detail)
    if not joints:
        remedy = "bring the targets into view, and check which of them the source's name asks for"
        return Finding("warning", "source", f"{name} is heard, but reports no joint", remedy)
    known = [joint for joint in JOINTS if joint in joints] + ["a button"] * (frame.button is not None)
    known += [f"a wand with {len(wand.analog)} axes" + ", out of view" * (not wand.position) for wand in frame.wands]
    return Finding("ok", "source", f"{name} gives {', '.join(known)}")


def _judge_pipeline(kind: Kind, kinect: Any, times: list[float]) -> Iterator[Finding]:
    for name, why in kinect.failures.items():
        remedy = "start it on the desktop, or set DISPLAY" if why == NO_DISPLAY else "check the graphics driver"
        yield Finding("warning", "pipeline", f"{name} is not used: {why}", remedy)
    yield Finding("ok", "pipeline", f"{kinect.pipeline} is in use; libfreenect2 has {', '.join(kinect.built)}")
    rate = judge_rate(kind, times)
    if rate.verdict != "ok" and kinect.pipeline == "cpu":
        remedy = "get another pipeline to work" if kinect.failures else "build libfreenect2 with OpenGL, CUDA or OpenCL"
        if len(kinect.built) > len(kinect.failures) + 1:
            remedy = "let it choose a pipeline itself, or name a faster one"
        rate = replace(rate, detail=f"the cpu pipeline is too slow for 30 Hz: {rate.detail}", remedy=remedy)
    yield rate


def judge_rate(kind: Kind, times: list[float]) -> Finding:
    rate = (len(times) - 1) / max(times[-1] - times[0], 1e-9)
    detail = f"{rate:.0f} frames a second, with a longest gap of {1000 * max(np.diff(times), default=0):.0f} ms"
    if rate >= GOOD_RATE:
        return Finding("ok", "frame rate", detail)
    remedy = kind.if_slow or "close other programs" + "; a recording plays at its own rate" * kind.is_built_in
    return Finding("failed" if kind.if_slow and rate < LOWEST_RATE else "warning", "frame rate", detail, remedy)
