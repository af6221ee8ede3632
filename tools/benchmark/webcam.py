"""Measure the webcam source: python -m tools.benchmark.webcam DATA [--pictures FOLDER]

The clips are real and have no truth, so they give speed, steadiness and overlays to look at. The starter gestures are
scored on real people's movements as a simulated laptop's camera would see them, which is synthetic.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import typer

from cave_gestures import Room
from cave_gestures.frames import JOINTS, Person
from cave_gestures.geometry import Array
from cave_gestures.sources.webcam.body import EYES_AHEAD, SOURCES, Body
from cave_gestures.sources.webcam.landmarks import BODY_POINTS, Landmarks
from cave_gestures.sources.webcam.pictures import from_video
from cave_gestures.sources.webcam.source import Webcam

from .clips import Clip
from .judging import judge
from .protocols import PROTOCOLS

ROOM, SHAPE, FOCAL = Room.load("laptop"), (480, 640), 571.0
FACE = {2: (0.032, 0, 0), 5: (-0.032, 0, 0), 7: (0.075, 0.08, -0.02), 8: (-0.075, 0.08, -0.02)}
PIXEL_NOISE, DEPTH_NOISE = 0.003, 0.04  # metres


def landmarks(joints: Mapping[str, Array], rng: np.random.Generator) -> Landmarks:
    """What the pose model might find of joints in the laptop's room, with errors like those on the real clips."""
    seen = np.zeros((BODY_POINTS, 3))
    for name, points in zip(JOINTS, SOURCES, strict=True):
        seen[points] = (joints[name] - ROOM.sensor.position) @ ROOM.sensor.axes
    seen[list(FACE)] = seen[2] + np.array(list(FACE.values()))
    seen[:, ::2] += rng.normal(0, PIXEL_NOISE, (BODY_POINTS, 2))
    right, ahead, up = seen.T
    pixels = np.divide(SHAPE[::-1], 2) + FOCAL * np.column_stack([right, -up]) / np.maximum(ahead, 0.1)[:, None]
    metres = np.column_stack([right, -up, ahead + rng.normal(0, DEPTH_NOISE, BODY_POINTS)])
    return Landmarks(pixels, metres, np.asarray(((pixels >= 0) & (pixels < SHAPE[::-1])).all(axis=1)))


def seated(times: Array, joints: Mapping[str, Array], distance: float) -> Iterator[Person]:
    """The person's head is moved to `distance` from the camera, in the upper part of its picture."""
    x, y, z = ROOM.sensor.position
    shift = (x, y - distance - EYES_AHEAD, z + 0.15 * distance) - np.median(joints["head"], axis=0)
    body, rng = Body(1, ROOM, SHAPE, FOCAL), np.random.default_rng(0)
    for n, moment in enumerate(times):
        yield body.see(moment, landmarks({name: joints[name][n] + shift for name in JOINTS}, rng), {})


def _through_camera(clip: Clip, distance: float) -> Clip:
    people = list(seated(clip.times, clip.joints, distance))
    return replace(clip, joints={name: np.array([each.joints[name] for each in people]) for name in JOINTS})


def _score_starter(data: Path) -> None:
    for name in ("starter", "adults"):
        [lesson] = PROTOCOLS[name](data)
        for distance in (None, 1.2, 0.9, 0.6):
            streams = [_through_camera(each, distance) if distance else each for each in lesson.streams]
            verdicts = list(judge(lesson._replace(streams=streams)))
            count = Counter(verdict.kind for verdict in verdicts)
            missed = Counter(verdict.span.label for verdict in verdicts if verdict.kind == "missed")
            f1 = 200 * count["hit"] / (count["hit"] + count.total())
            print(
                f"{name:8} {f'at {distance} m' if distance else 'as recorded':12} F1 {f1:.1f}",
                *count.items(),
                dict(missed),
            )


def _overlaid(source: Webcam, person: Person) -> Array:
    assert source.view
    picture, camera = source.view[0].copy(), source.view[1]
    pose = camera.pose or ROOM.sensor
    for name, at in person.joints.items():
        right, ahead, up = np.subtract(at, pose.position) @ pose.axes
        pixel = round(camera.cx + camera.fx * right / ahead), round(camera.cy - camera.fy * up / ahead)
        colour = (0, 0, 255) if person.grips.get(name, 0) > 0.25 else (0, 255, 255) if "left" in name else (0, 255, 0)
        cv2.circle(picture, pixel, 9, colour, 2 if name in person.hidden else -1)
    return cv2.resize(picture, (320, 240))


def _watch_clips(data: Path, pictures: Path | None) -> None:
    rows = []
    for file in sorted(data.glob("devices/webcam-*.mkv")):
        source, seconds, people, shown = Webcam(str(file), room=ROOM), [], list[Person](), []
        frames = source.tracked(decoded := list(from_video(file, real_time=False)))
        for _ in decoded:
            began, frame = time.process_time(), next(frames)
            seconds.append(time.process_time() - began)
            people += frame.people or ()
            shown += [_overlaid(source, person) for person in frame.people or ()]
        heads = np.array([person.joints["head"] for person in people])
        span = np.median([math.dist(each.joints["left_shoulder"], each.joints["right_shoulder"]) for each in people])
        median, slow = 1000 * np.percentile(seconds[1:], [50, 95])
        print(
            f"{file.stem:14} found in {len(people)} of {len(decoded)}; {median:.0f} ms, 95% {slow:.0f}; shoulders "
            f"{span:.2f} m; head {ROOM.sensor.position[1] - heads[:, 1].mean():.2f} m away, "
            f"steps {1000 * np.median(np.linalg.norm(np.diff(heads, axis=0), axis=1)):.1f} mm"
        )
        rows.append(np.hstack([shown[n] for n in np.linspace(0, len(shown) - 1, 6).astype(int)]))
    if pictures:
        cv2.imwrite(str(pictures / "webcam.png"), np.vstack(rows))


def main(data: Path, pictures: Path | None = None) -> None:
    cv2.setNumThreads(1)
    _watch_clips(data, pictures)
    _score_starter(data)


if __name__ == "__main__":
    typer.run(main)
