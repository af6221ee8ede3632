"""Score the tracker against the Kinect SDK, and time the whole chain: python -m tools.benchmark.tracking DATA"""

import math
import time
from pathlib import Path

import numpy as np
import typer

from cave_gestures import Pipeline

from .changes import HANDS
from .clips import read_depth
from .judging import teach
from .protocols import HELD_OUT, depth


def main(data: Path) -> None:
    model = teach(depth(data, by_others=False)[0].takes)
    heads, hands, costs = [], [], []
    for clip in (clip for clip in read_depth(data) if clip.subject in HELD_OUT and clip.trial <= 2):
        pipeline = Pipeline(model)
        for n, frame in enumerate(list(clip.recording())):
            began = time.perf_counter()
            pipeline.push(frame)
            costs.append(time.perf_counter() - began)
            found = pipeline.operator.joints if pipeline.operator else {}
            off = {name: math.dist(at, clip.joints[name][n]) for name, at in found.items() if name in clip.joints}
            heads.append(off.get("head", math.inf))
            hands += [
                off.get(hand, math.inf) for hand in HANDS if clip.joints[hand][n, 2] > clip.joints["hips"][n, 2] + 0.1
            ]
    print(f"head within 10 cm         {np.mean(np.less(heads, 0.1)):.1%}")
    print(f"raised hand within 15 cm  {np.mean(np.less(hands, 0.15)):.1%}")
    cost = np.mean(costs[100:])  # the first frames load compiled code
    print(f"depth to events           {1000 * cost:.1f} ms a frame, {1 / 30 / cost:.0f} times real time")


if __name__ == "__main__":
    typer.run(main)
