"""A picture of a checked room: from behind and above, from straight above, each screen, and the sensor's view."""

import io
import math
import textwrap
import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Polygon, Rectangle

from ..errors import printable
from ..geometry import Array, rotation
from .check_screens import Corners
from .checking import Survey
from .coverage import FARTHEST, HALF_VIEW, NEAREST, Coverage, first_screens
from .description import Room

COLOURS = {"error": "#d1342c", "warning": "#d98a00", "note": "#5b6470"}
SOUND, EYE, SENSOR, TILE = "#2f6fb5", "#1b1d21", "#1d9459", "#7a4fc0"
VIEWS = {
    "An arrow shows the side that a screen faces, and a dot its lower_left": rotation(-22, -27),
    "From above": rotation(0, -90),
}
MOST_SCREENS_SHOWN, MOST_FINDINGS_SHOWN, COLUMNS = 12, 8, 6
SEEN, VIEW_PIXELS = ("#c9e8d5", "#7fcba1", "#f0b840"), 240
OUTLINE = [  # across and up, in metres
    [(0.09 * math.sin(turn), 1.65 + 0.11 * math.cos(turn)) for turn in np.linspace(0, math.tau, 17)],
    [(-0.3, 0.9), (-0.26, 1.18), (-0.18, 1.45), (0.18, 1.45), (0.42, 1.4), (0.48, 1.72)],
    [(0, 1.54), (0, 1.25), (0, 0.95), (-0.1, 0.5), (-0.14, 0.02)],
    [(0, 0.95), (0.1, 0.5), (0.14, 0.02)],
]


def _colour(survey: Survey, name: str) -> str:
    return next((COLOURS[each.level] for each in survey.findings if name in each.screens), SOUND)


def _short(name: str) -> str:
    return printable(name[:28])


def _draw_room(axes: Any, survey: Survey, view: Array) -> None:
    def flat(points: Any) -> Array:
        return np.asarray((points @ view)[..., ::2])

    reach = float(np.median([min(at.size) for at in survey.corners.values()] or [2])) / 7
    for name, at in sorted(survey.corners.items(), key=lambda each: -(each[1].outline @ view)[:, 1].mean()):
        colour, middle = _colour(survey, name), at.outline.mean(axis=0)
        axes.add_patch(Polygon(flat(at.outline), facecolor=(colour, 0.13), edgecolor=colour, linewidth=1.8))
        axes.plot(*flat(at.lower_left), "o", color=colour, markersize=5)
        start, step = flat(middle), flat(reach * at.inward)
        if np.linalg.norm(step) > reach / 10:
            axes.annotate("", start + step, start, arrowprops={"arrowstyle": "->", "color": colour, "shrinkA": 0})
        plate = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
        spot = start - 0.9 * step + (0, 0.6 * reach * (abs(step[1]) < 0.3 * reach))
        axes.text(*spot, _short(name), color=colour, ha="center", va="center", weight="bold", bbox=plate)
        axes.update_datalim([start + step, spot])
    for label, point, colour, marker in (("eye", survey.eye, EYE, "o"), ("sensor", survey.sensor, SENSOR, "s")):
        if point:
            faults = (COLOURS[each.level] for each in survey.findings if each.key.split(".")[0] == label)
            colour = next(faults, colour)
            axes.plot(*flat(np.array([(*point[:2], 0), point])).T, ":", color=colour, linewidth=1)
            axes.plot(*flat(np.array(point)), marker, color=colour, markersize=8)
            axes.annotate(label, flat(np.array(point)), (7, -11), textcoords="offset points", color=colour)
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.06)


def _draw_screen(axes: Any, survey: Survey, name: str, at: Corners) -> None:
    (width, height), colour = np.maximum(at.size, 0.01), _colour(survey, name)
    tiles = {view.tile for window in survey.windows.values() for view in window.viewports if view.screen == name}
    for left, bottom, wide, high in tiles:
        corner = left * width, bottom * height
        axes.add_patch(Rectangle(corner, wide * width, high * height, facecolor=(TILE, 0.2), edgecolor=TILE, lw=0.6))
    axes.set(xlim=(0, width), ylim=(0, height), aspect="equal", xticks=[], yticks=[], anchor="S")
    axes.set_title(_short(name), color=colour, weight="bold", fontsize=10)
    axes.set_xlabel(f"{width:.3g} x {height:.3g} m, {len(tiles)} tile{'s' * (len(tiles) != 1)}", fontsize=9)
    axes.spines[:].set_color(colour)


def _draw_view(axes: Any, room: Room) -> None:
    """The screens and the floor as far as the sensor's range, and an outline of somebody at the eye."""
    right, up = np.meshgrid(*(np.linspace(-half, half, VIEW_PIXELS) for half in HALF_VIEW))
    rays = FARTHEST * np.stack([right, np.ones_like(right), up], axis=-1) @ room.sensor.axes.T
    numbers, shares = first_screens(room, rays + room.sensor.position)
    floor = (numbers < 0) & (room.sensor.position[2] + rays[..., 2] < 0)
    shade = np.where(numbers < 0, 0, 0.5 - 0.3 * shares + 0.08 * (numbers % 3))[..., None]
    image = np.where(floor[..., None], 0.88, 1 + shade * (np.array(to_rgb(SOUND)) - 1))
    axes.imshow(image, origin="lower", extent=(-HALF_VIEW[0], HALF_VIEW[0], -HALF_VIEW[1], HALF_VIEW[1]))
    for number, name in enumerate(room.screens):
        if (own := numbers == number).mean() > 0.03:
            axes.text(right[own].mean(), up[own].max() - 0.05, _short(name), ha="center", va="top", weight="bold")
    for line in OUTLINE:
        points = np.array([(x, 0, z) for x, z in line]) * room.eye[2] / 1.65 + (*room.eye[:2], 0)
        seen = (points - room.sensor.position) @ room.sensor.axes
        seen[(seen[:, 1] < NEAREST) | (seen[:, 1] > FARTHEST) | (first_screens(room, points)[0] >= 0)] = np.nan
        axes.plot(*(seen[:, ::2] / seen[:, 1:2]).T, color=EYE, linewidth=2.5, scalex=False, scaley=False)
    axes.set(xticks=[], yticks=[])
    axes.set_title("What a Kinect v2 sees, with somebody at the eye", fontsize=10)


def _draw_coverage(axes: Any, survey: Survey, coverage: Coverage) -> None:
    for seen, colour in zip(coverage.seen.values(), SEEN, strict=True):
        axes.scatter(*coverage.places[seen].T, s=9, marker="s", color=colour, linewidths=0)
    _draw_room(axes, survey, VIEWS["From above"])
    keys = [Patch(color=colour, label=part) for part, colour in zip(coverage.seen, SEEN, strict=True)]
    axes.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes.set_title("Where it sees", fontsize=10)


def draw(survey: Survey, coverage: Coverage | None = None) -> bytes:
    """Returns the picture as a PNG file."""
    screens = list(survey.corners.items())[:MOST_SCREENS_SHOWN]
    shown = survey.findings[:MOST_FINDINGS_SHOWN]
    lines = [(line, COLOURS[each.level]) for each in shown for line in textwrap.wrap(str(each), 150, max_lines=2)]
    if more := len(survey.findings) - len(shown):
        lines.append((f"and {more} more", COLOURS["note"]))
    lines = lines or [("No mistakes found.", SENSOR)]
    rows = max(math.ceil(len(screens) / COLUMNS), 1)
    heights = [5.2, 1.9 * rows, 4.2 if coverage else 0.01, 0.22 * len(lines) + 0.1]
    with mpl.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name may be in any script
        figure = Figure(figsize=(12, sum(heights) + 0.4), layout="constrained")
        figure.suptitle(printable(survey.file.name), weight="bold")
        bands: Any = figure.add_gridspec(4, 1, height_ratios=heights)
        top, middle, sensor, bottom = bands
        for place, (title, view) in zip(top.subgridspec(1, 2, width_ratios=(4, 3)), VIEWS.items(), strict=True):
            _draw_room(axes := figure.add_subplot(place), survey, view)
            axes.set_title(title, fontsize=10)
        figure.axes[0].set_axis_off()
        axes.set(xlabel="X, metres", ylabel="Y, metres")
        axes.grid(alpha=0.25)
        for place, (name, at) in zip(middle.subgridspec(rows, COLUMNS), screens, strict=False):
            _draw_screen(figure.add_subplot(place), survey, name, at)
        if coverage and survey.room:
            view, floor = sensor.subgridspec(1, 2, width_ratios=(1, 1))
            _draw_view(figure.add_subplot(view), survey.room)
            _draw_coverage(figure.add_subplot(floor), survey, coverage)
        (words := figure.add_subplot(bottom)).set_axis_off()
        for number, (line, colour) in enumerate(lines):
            words.text(0, 1 - number / len(lines), line, color=colour, va="top", fontsize=9.5, in_layout=False)
        figure.savefig(picture := io.BytesIO(), format="png", dpi=100)
    return picture.getvalue()
