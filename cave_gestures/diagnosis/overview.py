"""A picture of a recording: the body and the hands' paths from behind, from the side and from above."""

import io
import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from ..errors import printable
from ..frames import JOINTS, Frame
from ..geometry import Array
from ..pipeline import Pipeline
from ..recording import Recording

# Each view's axes across and up the page.
VIEWS = {"From behind": (0, 2), "From the right side": (1, 2), "From above": (0, 1)}
DIRECTIONS = ("right (m)", "forward (m)", "up (m)")
COLOURS, BODY = {"left_hand": "#1f77c4", "right_hand": "#e07b00"}, "#4a5560"
ARMS = [JOINTS.index(name) for name in (*JOINTS[3:0:-1], *JOINTS[4:])]
MOST_IMAGES, MOST_BODIES = 900, 6


def _followed(recording: Recording) -> tuple[dict[int, Array], Frame | None]:
    """Each person's joints as (frames, 7, 3), and an image with somebody in it, if there are images."""
    pipeline, people, shown = Pipeline(), dict[int, list[Any]](), None
    for number, frame in enumerate(recording):
        if frame.depth is not None and number == MOST_IMAGES:
            break
        for person in pipeline.track(frame).people:
            people.setdefault(person.id, []).append([person.joints.get(name, (np.nan,) * 3) for name in JOINTS])
        if frame.depth is not None and (shown is None or sum(map(len, people.values())) == 1):
            shown = frame
    longest = sorted(people, key=lambda number: -len(people[number]))[:MOST_BODIES]
    return {number: np.array(people[number]) for number in longest}, shown


def _draw_person(axes: Any, joints: Array) -> None:
    """`joints` are on the page. The body is drawn in the first of its most complete frames."""
    pose = joints[np.isfinite(joints).sum(axis=(1, 2)).argmax()]
    axes.plot(*pose[ARMS].T, color=BODY, linewidth=4, marker="o", markersize=5, solid_capstyle="round")
    if np.isfinite(pose[0]).all():
        axes.add_patch(Circle(tuple(pose[0]), 0.09, color=BODY, alpha=0.6))
        axes.plot(*np.array([pose[0], (pose[1] + pose[4]) / 2]).T, color=BODY, linewidth=4)
    for hand, colour in COLOURS.items():
        path = joints[:, JOINTS.index(hand)]
        axes.plot(*path.T, color=colour, linewidth=1.5)
        axes.plot(*path[np.isfinite(path[:, 0])][:1].T, "o", color=colour, markersize=9)


def draw(recording: Recording, title: str) -> bytes:
    """Returns the picture as a PNG file."""
    people, image = _followed(recording)
    with mpl.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name may be in any script
        figure = Figure(figsize=(4 * (len(VIEWS) + bool(image)), 4.8), layout="constrained")
        figure.suptitle(printable(title) + ": nobody was found" * (not people), weight="bold")
        panels = figure.subplots(1, len(VIEWS) + bool(image), squeeze=False)[0]
        everything = np.concatenate([*people.values(), np.zeros((int(not people), len(JOINTS), 3))]).reshape(-1, 3)
        low, high = np.nanmin(everything, axis=0), np.nanmax(everything, axis=0)
        middle, half = (low + high) / 2, (high - low).max() / 2 + 0.15
        for axes, (name, (across, up)) in zip(panels, VIEWS.items(), strict=False):
            for joints in people.values():
                _draw_person(axes, joints[..., [across, up]])
            xlim, ylim = ((middle[axis] - half, middle[axis] + half) for axis in (across, up))
            axes.set(title=name, xlabel=DIRECTIONS[across], ylabel=DIRECTIONS[up], xlim=xlim, ylim=ylim, aspect=1)
            axes.grid(alpha=0.25)
        if image and image.depth is not None:
            scale = panels[-1].imshow(np.where(image.depth, image.depth / 1000, np.nan), cmap="viridis_r")
            figure.colorbar(scale, label="depth (m)", shrink=0.6)
            panels[-1].set(title=f"The image at {image.time:.2f} s", xticks=[], yticks=[])
        keys = [
            Line2D([], [], color=colour, marker="o", label=hand.replace("_", " ")) for hand, colour in COLOURS.items()
        ]
        figure.legend(
            handles=keys, loc="outside lower center", ncols=2, frameon=False, title="A path starts at its dot."
        )
        figure.savefig(picture := io.BytesIO(), format="png", dpi=90)
    return picture.getvalue()
