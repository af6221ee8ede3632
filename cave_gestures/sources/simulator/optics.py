"""A synthetic depth camera: casts rays at flat panels and capsules, then adds a time-of-flight sensor's faults."""

import math

import numpy as np

from recognizers.compiled import compiled

from ...frames import Camera
from ...geometry import Array, Pose

KINECT2 = Camera(365.5, 365.5, 255.5, 211.5, mirrored=True)
KINECT2_SHAPE = (424, 512)
NEAREST, FARTHEST = 0.5, 4.5  # libfreenect2 clips depth to this range
NO_PANELS, NO_CAPSULES = np.empty((0, 3, 3)), np.empty((0, 7))


class DepthCamera:
    """Images of a fixed set of `panels`, (n, 3, 3): a corner and its two neighbours, with capsules in front."""

    def __init__(self, pose: Pose, panels: Array, camera: Camera = KINECT2, shape: tuple[int, int] = KINECT2_SHAPE):
        self._origin = np.array(pose.position)
        self._axes = pose.axes * (-1 if camera.mirrored else 1, 1, 1)
        self._lens = (camera.fx, camera.fy, camera.cx, camera.cy)
        self._empty = self.draw(np.full(shape, np.inf, np.float32), panels, NO_CAPSULES)

    def _seen(self, points: Array) -> Array:
        return np.ascontiguousarray((points - self._origin) @ self._axes)

    def draw(self, metres: Array, panels: Array, capsules: Array) -> Array:
        """Returns a copy of an exact depth image, with more things in it."""
        metres, starts, ends = metres.copy(), self._seen(capsules[:, :3]), self._seen(capsules[:, 3:6])
        if len(panels):
            _draw_panels(metres, *_spans(self._seen(panels)), *self._lens)
        _draw_capsules(metres, starts, ends, capsules[:, 6].copy(), *self._lens)
        return metres

    def capture(self, capsules: Array, rng: np.random.Generator) -> Array:
        """A noisy image in millimetres. `capsules` is (n, 7): one end, the other end, radius."""
        return _measure(self.draw(self._empty, NO_PANELS, capsules), int(rng.integers(1, 2**31)))


def box(low: Array, high: Array) -> Array:
    """The six panels of an axis-aligned box."""
    edges = np.diag(high - low)
    starts = [(low + far * edges[axis], axis) for axis in range(3) for far in (0, 1)]
    return np.array([[start, start + edges[axis - 1], start + edges[axis - 2]] for start, axis in starts])


def _spans(panels: Array) -> tuple[Array, Array]:
    """Each panel's four corners, and its normal with the two vectors that measure shares of its sides."""
    sides = panels[:, 1:] - panels[:, :1]
    corners = np.concatenate([panels, panels[:, 1:2] + sides[:, 1:]], axis=1)
    normals = np.cross(sides[:, :1], sides[:, 1:])
    return corners, np.concatenate([normals, sides / np.maximum((sides**2).sum(axis=2, keepdims=True), 1e-18)], axis=1)


@compiled
def _extent(panel: Array, fx: float, fy: float, cx: float, cy: float) -> tuple[float, float, float, float]:
    """The first and last rows and columns in which a panel may appear."""
    top, bottom, first, last = 1e6, -1e6, 1e6, -1e6
    for n in range(4):
        x, y, z = panel[n, 0], panel[n, 1], panel[n, 2]
        if y < 0.01:
            return 0.0, 1e6, 0.0, 1e6
        row, column = cy - fy * z / y, cx + fx * x / y
        top, bottom, first, last = min(top, row), max(bottom, row), min(first, column), max(last, column)
    return top, bottom, first, last


@compiled
def _draw_panels(metres: Array, panels: Array, spans: Array, fx: float, fy: float, cx: float, cy: float) -> None:
    for n in range(len(panels)):
        corner, normal, u, v = panels[n, 0], spans[n, 0], spans[n, 1], spans[n, 2]
        offset = normal[0] * corner[0] + normal[1] * corner[1] + normal[2] * corner[2]
        top, bottom, first, last = _extent(panels[n], fx, fy, cx, cy)
        for row in range(int(max(top, 0)), int(min(bottom + 1, metres.shape[0]))):
            for column in range(int(max(first, 0)), int(min(last + 1, metres.shape[1]))):
                right, up = (column - cx) / fx, (cy - row) / fy
                depth = offset / (normal[0] * right + normal[1] + normal[2] * up)
                if 0 < depth < metres[row, column]:
                    x, y, z = right * depth - corner[0], depth - corner[1], up * depth - corner[2]
                    if 0 <= x * u[0] + y * u[1] + z * u[2] <= 1 and 0 <= x * v[0] + y * v[1] + z * v[2] <= 1:
                        metres[row, column] = depth


@compiled
def _draw_capsules(
    metres: Array, starts: Array, ends: Array, radii: Array, fx: float, fy: float, cx: float, cy: float
) -> None:
    for a, b, radius in zip(starts, ends, radii):  # noqa: B905 (numba has no strict=)
        if min(a[1], b[1]) < radius + 0.1:
            continue
        margin = 1.4 * radius * max(fx, fy) / (min(a[1], b[1]) - radius) + 1
        columns = (cx + fx * a[0] / a[1], cx + fx * b[0] / b[1])
        rows = (cy - fy * a[2] / a[1], cy - fy * b[2] / b[1])
        axis = b - a
        axis2, lead, a2, b2 = (axis * axis).sum() + 1e-12, -(axis * a).sum(), (a * a).sum(), (b * b).sum()
        for row in range(max(int(min(rows) - margin), 0), min(int(max(rows) + margin) + 1, metres.shape[0])):
            for column in range(
                max(int(min(columns) - margin), 0), min(int(max(columns) + margin) + 1, metres.shape[1])
            ):
                right, up = (column - cx) / fx, (cy - row) / fy
                ray2, slope = right * right + 1 + up * up, axis[0] * right + axis[1] + axis[2] * up
                toward_a = a[0] * right + a[1] + a[2] * up
                # Meet the endless cylinder first; past either end, meet that end's sphere instead.
                square, half = axis2 * ray2 - slope * slope, axis2 * toward_a + lead * slope
                spare = half * half - square * (axis2 * (a2 - radius * radius) - lead * lead)
                if spare < 0:
                    continue
                depth = (half - math.sqrt(spare)) / square
                along = lead + depth * slope
                if not 0 < along < axis2:
                    toward, centre2 = (toward_a, a2) if along <= 0 else (toward_a + slope, b2)
                    spare = toward * toward - ray2 * (centre2 - radius * radius)
                    if spare < 0:
                        continue
                    depth = (toward - math.sqrt(spare)) / ray2
                if depth < metres[row, column]:
                    metres[row, column] = depth


@compiled
def _measure(metres: Array, state: int) -> Array:
    """Noise grows with distance. At an edge a pixel may drop out, or fly between the two surfaces."""
    millimetres = np.zeros(metres.shape, np.uint16)
    for row in range(metres.shape[0]):
        for column in range(metres.shape[1]):
            depth = metres[row, column]
            if not NEAREST < depth < FARTHEST:
                continue
            state = state * 6364136223846793005 + 1442695040888963407  # several times faster than numpy's generators
            first, second, luck = (
                (state >> 48 & 0xFFFF) / 65536,
                (state >> 32 & 0xFFFF) / 65536,
                (state >> 24 & 0xFF) / 256,
            )
            beside = metres[row, max(column - 1, 0)]
            if abs(beside - depth) > 0.1:
                if luck < 0.3:
                    continue
                if luck < 0.36 and beside < FARTHEST:
                    depth += first * (beside - depth)
            millimetres[row, column] = 1000 * depth + (first - second) * 2.45 * (1.2 + 0.3 * depth * depth) + 0.5
    return millimetres
