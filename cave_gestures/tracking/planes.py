"""Finds the floor and the walls in one depth image, with no capture of the empty room."""

import math

import numpy as np

from recognizers.compiled import compiled

from ..geometry import Array

MOST_PLANES = 8
SAMPLE_GRID = 48  # samples across the image
GUESS_EVERY = 11
WALL_AREA, FLOOR_AREA = 1.3, 0.3  # square metres; no person shows as much flat surface
# People side by side have the area of a wall, but not in flat stretches of this many metres.
BROADER_THAN_A_BODY, BROAD_AREA = 0.7, 0.8
FLOOR_TILT = math.cos(math.radians(50))
ALIGNED = math.cos(math.radians(25))  # without this, clutter lines up into planes that are not there
# A plane with more than this of the scene behind it is a screen or furniture. It ends where it is seen to end, or it
# would slice through people.
MOST_BEHIND, EDGE_MARGIN = 0.04, 0.1


@compiled
def thickness(depth: float) -> float:
    """How far from a plane its own points may lie, given a depth sensor's noise."""
    return 0.025 + 0.003 * depth * depth


@compiled
def is_structure(planes: Array, x: float, depth: float, z: float) -> bool:
    """Whether a point lies on one of the planes, or behind one that bounds the scene."""
    limit = thickness(depth)
    for p in range(len(planes)):
        height = planes[p, 0] * x + planes[p, 1] * depth + planes[p, 2] * z + planes[p, 3]
        if height > limit or (height < -limit and planes[p, 7] < np.inf):
            continue
        if planes[p, 4] < x < planes[p, 7] and planes[p, 5] < depth < planes[p, 8] and planes[p, 6] < z < planes[p, 9]:
            return True
    return False


def find_planes(points: Array, pixel_angle: float, up: Array) -> Array:
    """Large planes, as rows (normal, offset, low corner, high corner), with the sensor on the positive side.

    `points` is (rows, columns, 3): right, depth and up from the sensor, with depth 0 where there is no reading.
    """
    step = max(points.shape[1] // SAMPLE_GRID, 1)
    return _find_planes(np.ascontiguousarray(points[::step, ::step]), pixel_angle * step, up)


def floor_normal(planes: Array, up: Array) -> Array:
    """The floor's normal, or `up` if no floor is in view."""
    level = planes[:, :3] @ up
    return planes[level.argmax(), :3] if len(planes) and level.max() > FLOOR_TILT else up


@compiled
def _area(depth: float, plane: Array, angle: float) -> float:
    """Returns the area of a plane that one sample covers, which is more where it slants."""
    return float((depth * angle) ** 2 * min(depth / plane[3], 4.0))


@compiled
def _support(samples: Array, free: Array, plane: Array, angle: float) -> tuple[float, float]:
    """The unclaimed area on a plane, and the share of all samples that lie behind it."""
    area, behind = 0.0, 0
    for index in range(len(samples)):
        x, depth, z = samples[index, 0], samples[index, 1], samples[index, 2]
        height, limit = plane[0] * x + plane[1] * depth + plane[2] * z + plane[3], thickness(depth)
        if height < -2.5 * limit:
            behind += 1
        elif height < limit and free[index]:
            facing = plane[0] * samples[index, 3] + plane[1] * samples[index, 4] + plane[2] * samples[index, 5]
            area += (facing > ALIGNED) * _area(depth, plane, angle)
    return area, behind / len(samples)


@compiled
def _on_plane(samples: Array, plane: Array) -> Array:
    near = np.empty(len(samples), np.bool_)
    for index in range(len(samples)):
        x, depth, z = samples[index, 0], samples[index, 1], samples[index, 2]
        near[index] = abs(plane[0] * x + plane[1] * depth + plane[2] * z + plane[3]) < thickness(depth)
    return near


@compiled
def _is_flush(point: Array, plane: Array) -> bool:
    height = plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2] + plane[3]
    return bool(point[1] > 0 and abs(height) < thickness(point[1]) / 2)


@compiled
def _bound(grid: Array, plane: Array, angle: float) -> bool:
    """Sets a plane's corners about the flat stretches of rows that no person could fill, if there are enough."""
    total, plane[4:7], plane[7:] = 0.0, np.inf, -np.inf
    for row in range(2, grid.shape[0]):
        first, area = 0, 0.0
        for column in range(grid.shape[1]):
            x, depth = grid[row, column, 0], grid[row, column, 1]
            # One row alone may be where the floor cuts the plane.
            if not (_is_flush(grid[row, column], plane) and _is_flush(grid[row - 2, column], plane)):
                first, area = column + 1, 0.0
                continue
            area += _area(depth, plane, angle)
            if math.hypot(x - grid[row, first, 0], depth - grid[row, first, 1]) > BROADER_THAN_A_BODY:
                total, area = total + area, 0.0
                for axis in range(3):
                    ends = grid[row, first, axis], grid[row, column, axis], grid[row - 2, column, axis]
                    plane[4 + axis] = min(plane[4 + axis], min(ends) - EDGE_MARGIN)
                    plane[7 + axis] = max(plane[7 + axis], max(ends) + EDGE_MARGIN)
    return total >= BROAD_AREA


@compiled
def _through(point: Array, normal: Array) -> Array:
    plane = np.empty(4)
    plane[:3] = normal / (math.sqrt((normal * normal).sum()) + 1e-12)
    plane[3] = -(plane[:3] * point).sum()
    return plane if plane[3] > 0 else -plane


@compiled
def _refit(samples: Array, plane: Array) -> Array:
    """Least squares for the height above the plane, which tilts it onto its samples."""
    centre = samples.sum(axis=0) / len(samples)
    first = np.cross(plane[:3], np.array([0.48, 0.6, 0.64]))
    first /= math.sqrt((first * first).sum()) + 1e-12
    second = np.cross(plane[:3], first)
    centred = samples - centre
    u, v, h = (centred * first).sum(axis=1), (centred * second).sum(axis=1), (centred * plane[:3]).sum(axis=1)
    uu, uv, vv, uh, vh = (u * u).sum(), (u * v).sum(), (v * v).sum(), (u * h).sum(), (v * h).sum()
    spread = uu * vv - uv * uv + 1e-9
    return _through(centre, plane[:3] - first * (uh * vv - vh * uv) / spread - second * (vh * uu - uh * uv) / spread)


@compiled
def _find_planes(grid: Array, angle: float, up: Array) -> Array:
    rows, columns = grid.shape[:2]
    samples, count, guesses = np.zeros((rows * columns, 6)), 0, []  # each a point and its surface's normal
    for row in range(1, rows):
        for column in range(columns - 2):
            a, b, c = grid[row, column], grid[row, column + 2], grid[row - 1, column]
            if min(a[1], b[1], c[1]) > 0:
                plane = _through(a, np.cross(b - a, c - a))
                samples[count, :3], samples[count, 3:] = a, plane[:3]
                if count % GUESS_EVERY == 0:
                    guesses.append(plane)
                count += 1
    samples = samples[:count]

    planes, found, free = np.empty((MOST_PLANES, 10)), 0, np.ones(len(samples), np.bool_)
    areas = np.array([_support(samples, free, guess, angle)[0] for guess in guesses])
    for index in np.argsort(-areas):
        plane = guesses[index]
        needed = FLOOR_AREA if (plane[:3] * up).sum() > FLOOR_TILT else WALL_AREA
        if areas[index] < needed / 2 or _support(samples, free, plane, angle)[0] < needed / 2:
            continue
        for _ in range(2):
            own = samples[free & _on_plane(samples, plane) & ((samples[:, 3:] * plane[:3]).sum(axis=1) > ALIGNED)]
            if len(own):
                plane = _refit(own[:, :3], plane)
        area, behind = _support(samples, free, plane, angle)
        planes[found, :4], planes[found, 4:7], planes[found, 7:] = plane, -np.inf, np.inf
        large = area >= needed if behind <= MOST_BEHIND else area >= WALL_AREA and _bound(grid, planes[found], angle)
        if len(own) and large and plane[3] > 0.15:
            free &= ~_on_plane(samples, plane)
            found += 1
            if found == MOST_PLANES:
                break
    return planes[:found]
