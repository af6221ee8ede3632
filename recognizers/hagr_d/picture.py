"""Draws the stages of Depth CIPBR for one frame."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon

from ..compiled import Array
from .cipbr import Stages, trace
from .segmentation import masks

INK, RED, GREEN, BLUE = "#222b36", "#d1382c", "#238b45", "#2166ac"
TITLES = ("Image", "Segmented hand", "Contour, centre C, highest point P", "Circle", "Convex hull, clockwise from P")


def draw_stages(image: Array, segmentation: str = "depth") -> Figure:
    """`image` is (height, width), or (height, width, 3) RGB."""
    (mask,) = masks(image[None], segmentation)
    if (stages := trace(mask)) is None:
        raise ValueError("the frame is empty")
    figure = Figure(figsize=(10.5, 7), layout="constrained")
    *panels, signatures = figure.subplots(2, 3).ravel()
    depth = image.ndim == 2 and segmentation == "depth"
    panels[0].imshow(np.ma.masked_where(~mask, image) if depth else image, cmap="viridis" if depth else "gray")
    panels[1].imshow(mask, cmap="gray_r")
    low, high = stages.contour.min(axis=0), stages.contour.max(axis=0)
    (x, y), reach = (low + high) / 2, 0.62 * (high - low).max() + 2
    for panel, title in zip(panels, TITLES, strict=True):
        panel.set(title=title, xticks=[], yticks=[], aspect="equal")
    for panel in panels[2:]:
        panel.set(xlim=(x - reach, x + reach), ylim=(y + reach, y - reach))
        panel.plot(*stages.contour.T, ".", color="#8793a1", markersize=3)
        panel.plot(*np.transpose([stages.centre, stages.hull[0]]), color=GREEN)
        for name, point, colour in (("C", stages.centre, INK), ("P", stages.hull[0], RED)):
            panel.plot(*point, "o", color=colour, zorder=3)
            panel.annotate(name, point, xytext=(6, 4), textcoords="offset points")
    _draw_circle_and_hull(panels[3], panels[4], stages)
    _draw_signatures(signatures, stages)
    return figure


def _draw_circle_and_hull(circle: Axes, hull: Axes, stages: Stages) -> None:
    for panel in (circle, hull):
        panel.add_patch(Circle(stages.centre, stages.radius, fill=False, color=RED))
    if len(stages.triangle):
        through_top = float(np.linalg.norm(stages.hull[0] - stages.centre))
        circle.add_patch(Circle(stages.centre, through_top, fill=False, color=RED, linestyle=":"))
        circle.add_patch(Polygon(stages.triangle, fill=False, color=BLUE))
        circle.set_title("Circle, as large as the triangle's")
    hull.add_patch(Polygon(stages.hull, fill=False, color=BLUE))
    for corner in stages.hull:
        hull.plot(*np.transpose([corner, stages.centre]), "o-", color=BLUE, linewidth=0.4, markersize=3)


def _draw_signatures(panel: Axes, stages: Stages) -> None:
    angles, distances = stages.signature.reshape(2, -1)
    panel.plot(angles, "o-", color=GREEN, markersize=3, label="angle / 360\N{DEGREE SIGN}")
    panel.plot(distances, "o-", color=BLUE, markersize=3, label="distance from circle / radius")
    panel.set(title="Normalised signatures", xlabel="corner of the hull", box_aspect=1)
    panel.set_ylim(top=1.3 * stages.signature.max() + 0.05)  # room for the legend
    panel.locator_params(axis="x", integer=True)
    panel.legend(frameon=False, loc="upper center")
