"""Checks a source: its driver, whether frames come, and how fast. These run in a probe."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from ..errors import SensorUnavailable, SourceError
from ..frames import JOINTS, Frame
from ..room import Room
from ..sources import drivers, open_source
from ..sources.choice import DEPTH_SENSORS, NETWORK_SOURCES, kind_of
from ..sources.network import NetworkSource
from .findings import Finding

GOOD_RATE, LOWEST_RATE = 24, 10  # frames a second
FEWEST_READINGS = 0.05  # of an image's pixels
REPLUG = "plug the sensor in again, close any other program that uses it, and wait ten seconds"
NO_FRAMES = {
    "kinect2": f"{REPLUG}; libfreenect2's Protonect must show depth",
    "realsense": f"{REPLUG}; realsense-viewer must show depth",
    "osc": "start the sender, point it at this address and port, and let UDP through the firewall",
    "dtrack": "start DTrack measuring, send fr, 6d and 6df2 to this port, and let UDP through the firewall",
    "vrpn": "start the server, and compare its host, port and vrpn.cfg with the source's name",
    "simulator": "reinstall cave-gestures",
    "replay": "record or import it again",
}
FASTER = {
    "kinect2": "give it a USB 3 controller to itself, and build libfreenect2 with OpenGL, OpenCL or CUDA",
    "realsense": "give it a USB 3 port to itself",
} | dict.fromkeys(NETWORK_SOURCES, "raise the tracker's rate to 30 or more, and use a wired network")


def check_frames(name: str, room: str, seconds: float) -> Iterator[Finding]:
    kind = kind_of(name)
    if kind in drivers.DRIVERS:
        try:
            drivers.load(kind)
        except SourceError as error:
            yield missing_driver(kind, error)
            return
        yield Finding("ok", "driver", f"{drivers.DRIVERS[kind].module} loads")
    source, times, joints = open_source(name, Room.load(room)), list[float](), set[str]()
    try:
        with closing(source.frames()) as frames:
            for frame in frames:
                times.append(frame.time)
                joints.update(joint for person in frame.people or () for joint in person.joints)
                if len(times) > 1 and frame.time - times[0] >= seconds:
                    break
        if not times:
            raise SourceError("it has no frames")
    except (SensorUnavailable, SourceError) as error:
        yield Finding("failed", "source", f"{name}: {error}", NO_FRAMES[kind])
    else:
        yield _content(name, frame, joints)
        yield judge_rate(kind, times)
    if isinstance(source, NetworkSource) and source.dropped:
        detail = f"{source.dropped} malformed datagrams were dropped; the last: {source.fault}"
        yield Finding("warning", "source", detail, "compare what is sent to this port with docs/sensors.md")


def missing_driver(kind: str, error: Exception) -> Finding:
    remedy = drivers.DRIVERS[kind].remedy
    return Finding("failed", "driver", str(error).removesuffix(f"; {remedy}"), remedy)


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
    return Finding("ok", "source", f"{name} gives {', '.join(known)}")


def judge_rate(kind: str, times: list[float]) -> Finding:
    rate = (len(times) - 1) / max(times[-1] - times[0], 1e-9)
    detail = f"{rate:.0f} frames a second, with a longest gap of {1000 * max(np.diff(times), default=0):.0f} ms"
    if rate >= GOOD_RATE:
        return Finding("ok", "frame rate", detail)
    remedy = FASTER.get(kind, "close other programs; a recording plays at the rate at which it was made")
    live = kind in DEPTH_SENSORS + NETWORK_SOURCES
    return Finding("failed" if live and rate < LOWEST_RATE else "warning", "frame rate", detail, remedy)
