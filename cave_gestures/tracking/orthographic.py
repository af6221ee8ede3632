"""The net's input: one cloud of points seen square on, at the same scale wherever the person stands."""

import numpy as np

from recognizers.compiled import compiled

from ..geometry import Array

SPAN = 2.2  # metres across
PIXELS = 96
CELLS, CHANNELS = 24, 5  # across the net's output, and its maps for each joint
HEADROOM = 0.2  # the picture's middle lies this far above the cloud's, so that a raised hand fits


@compiled
def orthographic_image(points: Array, axes: Array, spacing: float) -> tuple[Array, Array]:
    """A (2, PIXELS, PIXELS) mask and relative depth, and the point at its middle along `axes`."""
    seen = np.empty((3, len(points)))
    for n in range(len(points)):
        for axis in range(3):
            seen[axis, n] = axes[axis, 0] * points[n, 0] + axes[axis, 1] * points[n, 1] + axes[axis, 2] * points[n, 2]
    middle = np.array([seen[0].mean(), seen[1].mean(), seen[2].mean() + HEADROOM])

    image = np.zeros((2, PIXELS, PIXELS), np.float32)
    scale = PIXELS / SPAN
    half = max(0.62 * spacing * scale, 0.5)
    for n in range(len(points)):
        x, y = (seen[0, n] - middle[0]) * scale + PIXELS / 2, (middle[2] - seen[2, n]) * scale + PIXELS / 2
        depth = min(max(2.5 * (seen[1, n] - middle[1]), -2.5), 2.5)
        for row in range(max(int(y - half + 0.5), 0), min(int(y + half + 0.5), PIXELS)):
            for column in range(max(int(x - half + 0.5), 0), min(int(x + half + 0.5), PIXELS)):
                if not image[0, row, column] or depth < image[1, row, column]:
                    image[0, row, column], image[1, row, column] = 1, depth
    return image, middle
