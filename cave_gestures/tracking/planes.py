"""Finds the floor and the walls in one depth image, with no capture of the empty room."""

import math

import numpy as np

from recognizers.compiled import compiled

from ..geometry import Array, Point

ZERO = (0.0, 0.0, 0.0)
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
    return _find_planes(np.ascontiguousarray(points[::step, ::step], float), pixel_angle * step, up)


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
def _distance(point: Array, plane: Array) -> float:
    return float(abs(_dot(_vector(plane), _vector(point)) + plane[3]))


@compiled
def _is_on(point: Array, plane: Array) -> bool:
    return _distance(point, plane) < thickness(point[1])


@compiled
def _is_flush(point: Array, plane: Array) -> bool:
    return bool(point[1] > 0 and _distance(point, plane) < thickness(point[1]) / 2)


@compiled
def _bound(grid: Array, plane: Array, angle: float) -> bool:
    """Sets a plane's corners about the flat stretches of rows that no person could fill, if there are enough."""
    total = 0.0
    plane[4:7].fill(np.inf)
    plane[7:].fill(-np.inf)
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


# Vectors are tuples here, because numba takes seconds to compile the same expressions on arrays.
@compiled
def _vector(row: Array) -> Point:
    return row[0], row[1], row[2]


@compiled
def _dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def _cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def _moved(a: Point, times: float, b: Point) -> Point:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@compiled
def _unit(a: Point) -> Point:
    return _moved(ZERO, 1 / (math.sqrt(_dot(a, a)) + 1e-12), a)


@compiled
def _put_through(plane: Array, point: Point, normal: Point) -> None:
    normal = _unit(normal)
    offset = -_dot(normal, point)
    plane[0], plane[1], plane[2] = _moved(ZERO, 1.0 if offset > 0 else -1.0, normal)
    plane[3] = abs(offset)


@compiled
def _refit(samples: Array, free: Array, plane: Array) -> bool:
    """Tilts a plane onto its own samples by least squares, and says whether it has any."""
    normal, total, own = _vector(plane), ZERO, []
    for index in range(len(samples)):
        if free[index] and _is_on(samples[index], plane) and _dot(_vector(samples[index, 3:]), normal) > ALIGNED:
            total = _moved(total, 1.0, _vector(samples[index]))
            own.append(index)
    if not len(own):
        return False
    centre, first = _moved(ZERO, 1 / len(own), total), _unit(_cross(normal, (0.48, 0.6, 0.64)))
    second = _cross(normal, first)
    uu = uv = vv = uh = vh = 0.0
    for index in own:
        centred = _moved(_vector(samples[index]), -1.0, centre)
        u, v, h = _dot(centred, first), _dot(centred, second), _dot(centred, normal)
        uu, uv, vv, uh, vh = uu + u * u, uv + u * v, vv + v * v, uh + u * h, vh + v * h
    spread = uu * vv - uv * uv + 1e-9
    tilted = _moved(_moved(normal, (vh * uv - uh * vv) / spread, first), (uh * uv - vh * uu) / spread, second)
    _put_through(plane, centre, tilted)
    return True


@compiled
def _samples(grid: Array) -> Array:
    """Rows of a point and the plane that touches the surface there."""
    samples, count = np.empty((grid.shape[0] * grid.shape[1], 7)), 0
    for row in range(1, grid.shape[0]):
        for column in range(grid.shape[1] - 2):
            a, b, c = _vector(grid[row, column]), _vector(grid[row, column + 2]), _vector(grid[row - 1, column])
            if min(a[1], b[1], c[1]) > 0:
                samples[count, 0], samples[count, 1], samples[count, 2] = a
                _put_through(samples[count, 3:], a, _cross(_moved(b, -1.0, a), _moved(c, -1.0, a)))
                count += 1
    return samples[:count]


@compiled
def _find_planes(grid: Array, angle: float, up: Array) -> Array:
    samples = _samples(grid)
    planes, found, free = np.empty((MOST_PLANES, 10)), 0, np.empty(len(samples), np.bool_)
    free.fill(True)
    areas = np.empty((len(samples) + GUESS_EVERY - 1) // GUESS_EVERY)
    for guess in range(len(areas)):
        areas[guess] = _support(samples, free, samples[guess * GUESS_EVERY, 3:], angle)[0]
    for _ in range(len(areas)):
        best, plane = areas.argmax(), planes[found]
        guessed, areas[best] = areas[best], -1.0
        for column in range(4):
            plane[column] = samples[best * GUESS_EVERY, 3 + column]
        plane[4:7].fill(-np.inf)
        plane[7:].fill(np.inf)
        needed = FLOOR_AREA if _dot(_vector(plane), _vector(up)) > FLOOR_TILT else WALL_AREA
        if guessed < needed / 2 or _support(samples, free, plane, angle)[0] < needed / 2:
            continue
        if not (_refit(samples, free, plane) and _refit(samples, free, plane)):
            continue
        area, behind = _support(samples, free, plane, angle)
        large = area >= needed if behind <= MOST_BEHIND else area >= WALL_AREA and _bound(grid, plane, angle)
        if large and plane[3] > 0.15:
            for index in range(len(samples)):
                free[index] &= not _is_on(samples[index], plane)
            found += 1
            if found == MOST_PLANES:
                break
    return planes[:found]
