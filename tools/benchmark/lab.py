"""People and ghosts in real depth of a cluttered lab: python -m tools.benchmark.lab DATA

The image of the empty room is used for scoring alone. The walk is played from several starts, forward and backward,
and mirrored, so that the tracker also meets the room with people already in it.
"""

from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import typer

from cave_gestures import Pipeline, Recording, Room
from cave_gestures.geometry import Array

RATE, STARTS_APART = 5.0, 12
NEAR_HEAD, LEAST_PIXELS = 0.3, 50  # a head is real if so many pixels that the empty room lacks lie so near it


def _tally(images: Array, empty: Array, lens: list[float], mirrored: bool, room: Room) -> Counter[str]:
    fx, fy, cx, cy = lens
    rows, columns = np.indices(empty.shape)
    rays = np.stack([(columns - cx) / fx, np.ones(empty.shape), (cy - rows) / fy], axis=-1) @ room.sensor.axes.T
    pipeline, tally = Pipeline(room=room), Counter[str]()
    frames = Recording.from_depth(np.arange(len(images)) / RATE, images, intrinsics=lens, mirrored=mirrored)
    for frame, depth in zip(frames, images, strict=True):
        pipeline.push(frame)
        new = (depth > 0) & (depth < 0.95 * empty - 100)
        points = (rays[new] * depth[new][:, None] / 1000) * (-1 if mirrored else 1, 1, 1) + room.sensor.position
        near = {each.id: np.linalg.norm(points - each.joints["head"], axis=1) < NEAR_HEAD for each in pipeline.people}
        ghosts = {number for number, pixels in near.items() if pixels.sum() < LEAST_PIXELS}
        tally.update(frames=1, people=len(near) - len(ghosts), ghosts=bool(ghosts))
        tally["in control"] += pipeline.operator is not None and pipeline.operator.id in ghosts
    return tally


def main(data: Path) -> None:
    room, tally = Room.load(data / "lab_depth" / "room.toml"), Counter[str]()
    for stored in (dict(np.load(file)) for file in sorted((data / "lab_depth").glob("*.npz"))):
        starts = range(0, len(stored["depth"]), STARTS_APART)
        for start, (step, mirrored) in product(starts, ((1, False), (-1, True))):
            images = stored["depth"][::step][start:]
            tally.update(_tally(images, stored["empty"], stored["intrinsics"].tolist(), mirrored, room))
    print(f"{tally['frames']} frames, with {tally['people']} real people reported")
    print(f"frames with a ghost: {tally['ghosts']}; with a ghost in control: {tally['in control']}")


if __name__ == "__main__":
    typer.run(main)
