"""Cuts one hand out of a depth image, without its forearm."""

import math
from functools import lru_cache

import numpy as np

from recognizers.compiled import compiled
from recognizers.outline import filled, thickness

from ..frames import Camera
from ..geometry import Array, Point, Pose

FEWEST_PIXELS_PER_METRE = 135  # an open hand is then 25 pixels long; see docs/benchmarks/hand-shapes.md
MOST_PIXELS_PER_METRE = 440  # a nearer hand is thinned

# Lengths are in metres, and areas in square metres facing the sensor.
JOINT_ERROR, SEARCH = 0.15, 0.27  # from the tracked joint: to the palm, and to all of the hand
LONGEST_WALK = 0.26  # over the surface, which stops short of going round the elbow to the body
# Steps in depth between neighbours. The first keeps curled fingers with their palm; if that joins the hand to
# something else, the second is tried.
SURFACE_STEPS, SAME_SURFACE = (0.075, 0.025), 0.012
PALM_FROM_TIP, PALM_RIDGE = 0.15, 0.04  # at most: how far along the limb its thickest part lies, and how long it is
FINGER_REACH = 0.18  # from the palm
THINNEST_PALM, THICKEST_PALM = 0.012, 0.066  # radii of the largest disc inside
PALM_BEHIND = 0.1  # at most, behind the hand's nearest part; what lies deeper is the face or the chest
THUMB_BALL = 0.022  # this much further from the palm than the wrist is, the thumb has parted from the arm
ALONG_ARM = 0.75  # the cosine of the cone around the forearm that is cut away
NEARLY = 0.88  # a share of the palm's thickness
SMALLEST_HAND = 0.0018
COLLAR, WIDEST_COLLAR = 0.04, 0.0075  # a band around the hand, and how much of it an arm can fill


def cut_hand(
    depth: Array, camera: Camera, pose: Pose, hand: Point | Array, elbow: Point | Array | None, left: bool
) -> Array | None:
    """The hand alone, in uint16 millimetres with 0 around it, looking like a right hand in an unmirrored image.

    `hand` and `elbow` are in room coordinates. None if the hand is too far away to judge, partly out of view, or
    cannot be told from what it touches.
    """
    if depth.ndim != 2 or depth.dtype != np.uint16:
        raise ValueError(f"depth must be (height, width) uint16 millimetres, not {depth.shape} {depth.dtype}")
    origin, axes = _sensor_frame(pose, camera.mirrored)
    if not all(map(math.isfinite, hand)):
        return None
    known = elbow is not None and all(map(math.isfinite, elbow))
    joints = (np.array([hand, elbow if known else hand]) - origin) @ axes
    lens = float(camera.fx), float(camera.fy), float(camera.cx), float(camera.cy)
    image = _cut(np.ascontiguousarray(depth), lens, joints[0], joints[1], known)
    if not image.size:
        return None
    return np.ascontiguousarray(image[:, ::-1]) if camera.mirrored != left else image


@lru_cache(maxsize=4)
def _sensor_frame(pose: Pose, mirrored: bool) -> tuple[Array, Array]:
    """With axes toward the image's right, away from the sensor, and up."""
    return np.array(pose.position), pose.axes * (-1 if mirrored else 1, 1, 1)


@compiled
def _cut(depth: Array, lens: tuple[float, float, float, float], hand: Array, elbow: Array, known: bool) -> Array:
    nothing = np.zeros((0, 0), np.uint16)
    fx, fy, cx, cy = lens
    if not SEARCH < hand[1] < min(fx, fy) / FEWEST_PIXELS_PER_METRE:
        return nothing
    pixel = hand[1] / math.sqrt(fx * fy)
    stride = math.ceil(1 / pixel / MOST_PIXELS_PER_METRE)
    pixel *= stride
    half = int(SEARCH / pixel) + 2
    column, row = cx + fx * hand[0] / hand[1], cy - fy * hand[2] / hand[1]
    if not (0 <= row < depth.shape[0] and 0 <= column < depth.shape[1]):
        return nothing

    # A window around the joint, in metres, and the slope of the ray through each of its columns and rows.
    top, first = int(row) - half * stride, int(column) - half * stride
    window, rays = np.zeros((2 * half + 1, 2 * half + 1), np.float32), np.empty((2, 2 * half + 1))
    for n in range(len(window)):
        rays[0, n], rays[1, n] = (first + n * stride - cx) / fx, (cy - top - n * stride) / fy
    for r in range(1, len(window) - 1):
        if 0 <= top + r * stride < depth.shape[0]:
            for c in range(1, len(window) - 1):
                if 0 <= first + c * stride < depth.shape[1]:
                    window[r, c] = np.float32(0.001) * depth[top + r * stride, first + c * stride]

    for step in SURFACE_STEPS:
        pixels, points, walks, numbers = _limb(window, rays, hand, pixel, step)
        if len(pixels) * pixel**2 < SMALLEST_HAND:
            return nothing
        root = elbow if known else _guess_elbow(points, walks, hand)
        palm, radius = _palm(pixels, points, root, pixel)
        kept = _without_arm(pixels, points, numbers, palm, min(max(1.5 * radius, 0.052), 0.064), root, pixel)
        near = _apart(palm.reshape(1, 3), hand, 1.0)[0] < JOINT_ERROR and palm[1] < points[0, 1] + PALM_BEHIND
        if near and THINNEST_PALM < radius < THICKEST_PALM and len(kept) * pixel**2 >= SMALLEST_HAND:
            break
    else:
        return nothing

    low_row, high_row, low_column, high_column = _bounds(kept)
    if top + low_row * stride < stride or top + (high_row + 1) * stride >= depth.shape[0]:
        return nothing
    if first + low_column * stride < stride or first + (high_column + 1) * stride >= depth.shape[1]:
        return nothing
    image = np.zeros((high_row - low_row + 1, high_column - low_column + 1), np.uint16)
    for n in range(len(kept)):
        r, c = kept[n, 0], kept[n, 1]
        image[r - low_row, c - low_column] = depth[top + r * stride, first + c * stride]
    return image


@compiled
def _bounds(pixels: Array) -> tuple[int, int, int, int]:
    top, bottom, first, last = pixels[0, 0], pixels[0, 0], pixels[0, 1], pixels[0, 1]
    for n in range(len(pixels)):
        top, bottom = min(top, pixels[n, 0]), max(bottom, pixels[n, 0])
        first, last = min(first, pixels[n, 1]), max(last, pixels[n, 1])
    return top, bottom, first, last


@compiled
def _apart(points: Array, place: Array, depth_weight: float) -> Array:
    distance = np.empty(len(points))
    for n in range(len(points)):
        x, y, z = points[n, 0] - place[0], points[n, 1] - place[1], points[n, 2] - place[2]
        distance[n] = math.sqrt(x * x + (depth_weight * y) ** 2 + z * z)
    return distance


@compiled
def _middle(points: Array, weights: Array) -> Array:
    middle, total = np.zeros(3), 1e-12
    for n in range(len(points)):
        total += weights[n]
        for axis in range(3):
            middle[axis] += weights[n] * points[n, axis]
    for axis in range(3):
        middle[axis] /= total
    return middle


@compiled
def _seed(window: Array, rays: Array, hand: Array, pixel: float) -> tuple[int, int]:
    """A pixel near the joint on something thicker than a finger, favouring the nearest: hands are held out."""
    half, reach, step = len(window) // 2, int(JOINT_ERROR / pixel), max(int(0.012 / pixel), 1)
    best, row, column = np.inf, 0, 0
    for r in range(half - reach, half + reach + 1, step):
        for c in range(half - reach, half + reach + 1, step):
            y = window[r, c]
            aside = (rays[0, c] * y - hand[0]) ** 2 + (rays[1, r] * y - hand[2]) ** 2
            cost = y + 6 * aside
            if cost < best and aside + (y - hand[1]) ** 2 < JOINT_ERROR**2:
                vertical = max(abs(window[r - step, c] - y), abs(window[r + step, c] - y))
                if max(vertical, abs(window[r, c - step] - y), abs(window[r, c + step] - y)) < SURFACE_STEPS[0]:
                    best, row, column = cost, r, c
    return row, column


@compiled
def _limb(window: Array, rays: Array, hand: Array, pixel: float, step: float) -> tuple[Array, ...]:
    """The hand's surface: (n, 2) pixels, (n, 3) points, the walk to each, and an image of their numbers or -1."""
    numbers = np.full(window.shape, -1, np.int32)
    pixels, points, count, done = np.empty((window.size, 2), np.int64), np.empty((window.size, 3)), 0, 0
    walks = np.empty(window.size)
    row, column = _seed(window, rays, hand, pixel)
    while row:
        for r in range(row - 1, row + 2):
            for c in range(column - 1, column + 2):
                y = window[r, c]
                if numbers[r, c] >= 0 or abs(y - window[row, column]) > step + pixel:
                    continue
                x, z = rays[0, c] * y, rays[1, r] * y
                if y == 0 or (x - hand[0]) ** 2 + (y - hand[1]) ** 2 + (z - hand[2]) ** 2 > SEARCH**2:
                    continue
                alike, walk = 0, np.inf if count else 0.0
                for near in range(9):
                    down, across = near // 3 - 1, near % 3 - 1
                    rise, other = abs(window[r + down, c + across] - y), numbers[r + down, c + across]
                    alike += rise < SAME_SURFACE + pixel
                    if other >= 0:
                        walk = min(walk, walks[other] + pixel * (1.4 if down * across else 1.0) + 0.6 * rise)
                if alike >= 3 and walk < LONGEST_WALK:  # a pixel that flies between two surfaces has no company
                    walks[count] = walk
                    numbers[r, c], pixels[count, 0], pixels[count, 1] = count, r, c
                    points[count, 0], points[count, 1], points[count, 2] = x, y, z
                    count += 1
        row, column = (pixels[done, 0], pixels[done, 1]) if done < count else (0, 0)
        done += 1
    return pixels[:count], points[:count], walks[:count], numbers


@compiled
def _guess_elbow(points: Array, walks: Array, hand: Array) -> Array:
    """Where the limb runs on too far to be fingers. If it never does, the arm is hidden behind the hand and below."""
    leaving = _apart(points, hand, 1.0)
    for n in range(len(points)):
        leaving[n] = max(leaving[n] - SEARCH + 0.03, walks[n] - LONGEST_WALK + 0.04, 0) ** 2
    elbow = _middle(points, leaving)
    if elbow[1] == 0:
        elbow[0], elbow[1], elbow[2] = hand[0], hand[1] + 0.2, hand[2] - 0.2
    return elbow


@compiled
def _palm(pixels: Array, points: Array, elbow: Array, pixel: float) -> tuple[Array, float]:
    """The middle and the radius of the thickest part between the limb's tip and its wrist."""
    top, bottom, first, last = _bounds(pixels)
    mask = np.zeros((bottom - top + 3, last - first + 3), np.float32)
    from_elbow, tip = _apart(points, elbow, 1.0), 0
    for n in range(len(pixels)):
        mask[pixels[n, 0] - top + 1, pixels[n, 1] - first + 1] = 1
        tip = n if from_elbow[n] > from_elbow[tip] else tip
    inside, from_tip = thickness(filled(mask)), _apart(points, points[tip], 1.0)

    radii, widest = np.zeros(len(pixels)), np.zeros(round(100 * PALM_FROM_TIP))  # in each centimetre from the tip
    for n in range(len(pixels)):
        band = int(100 * from_tip[n])
        if band < len(widest):
            radii[n] = pixel * inside[pixels[n, 0] - top + 1, pixels[n, 1] - first + 1]
            widest[band] = max(widest[band], radii[n])
    radius, wrist = 0.0, PALM_FROM_TIP
    for band in range(len(widest)):
        if (
            radius > 0.033 and 0 < widest[band] < NEARLY * radius
        ):  # beyond this waist, a sleeve may be wider than the palm
            wrist = band / 100
            break
        radius = max(radius, widest[band])
    for band in range(len(widest)):  # a fist can be as thick as its arm, so the palm is where the thickness begins
        if widest[band] > NEARLY * radius:
            wrist = min(wrist, band / 100 + PALM_RIDGE)
    for n in range(len(pixels)):
        radii[n] = max(radii[n] - NEARLY * radius, 0) if from_tip[n] < wrist else 0
    return _middle(points, radii), radius


@compiled
def _without_arm(
    pixels: Array, points: Array, numbers: Array, palm: Array, wrist: float, elbow: Array, pixel: float
) -> Array:
    """The pixels of the hand, whose wrist lies `wrist` from the middle of the palm.

    None of them if the hand is held at two places, or on a wider front than a wrist's.
    """
    # Depth counts for less, because the palm's middle may have been found on fingers that are curled in front of it.
    from_palm, reaches, parted = _apart(points, palm, 0.5), _apart(points, palm, 1.0), wrist + THUMB_BALL
    outside, free = np.empty(len(pixels), np.bool_), np.empty(len(pixels), np.bool_)
    for n in range(len(pixels)):
        outside[n], free[n] = from_palm[n] > parted, True
    collar, collared, holds = np.zeros(len(pixels)), 0, 0
    for start in range(len(pixels)):
        if not outside[start]:
            continue
        piece, reach, inward = _take_piece(start, outside, pixels, numbers), 0.0, 0.0
        for n in piece:
            reach, inward = max(reach, reaches[n]), inward + _cosine(palm, points[n], elbow)
        holds += reach > FINGER_REACH and len(piece) * pixel**2 > SMALLEST_HAND
        if reach > FINGER_REACH or inward > ALONG_ARM * len(piece):
            for n in piece:
                free[n], collar[n] = False, from_palm[n] < parted + COLLAR
                collared += from_palm[n] < parted + COLLAR

    toward = _middle(points, collar) if collared else elbow
    for n in range(len(pixels)):
        if (wrist < from_palm[n] <= parted or reaches[n] > parted) and _cosine(palm, points[n], toward) > ALONG_ARM:
            free[n] = False
    hand = _take_piece(int(reaches.argmin()), free, pixels, numbers)
    kept = np.empty((len(hand) if holds < 2 and collared * pixel**2 < WIDEST_COLLAR else 0, 2), np.int64)
    for n in range(len(kept)):
        kept[n, 0], kept[n, 1] = pixels[hand[n], 0], pixels[hand[n], 1]
    return kept


@compiled
def _take_piece(start: int, free: Array, pixels: Array, numbers: Array) -> Array:
    """The numbers of the `free` pixels that are joined to one, which are then free no longer."""
    piece, size, done = np.empty(len(pixels), np.int64), 1, 0
    piece[0], free[start] = start, False
    while done < size:
        n, done = piece[done], done + 1
        for way in range(9):
            other = numbers[pixels[n, 0] - 1 + way // 3, pixels[n, 1] - 1 + way % 3]
            if other >= 0 and free[other]:
                free[other], piece[size], size = False, other, size + 1
    return piece[:size]


@compiled
def _cosine(corner: Array, a: Array, b: Array) -> float:
    both, first, second = 0.0, 1e-12, 1e-12
    for axis in range(3):
        u, v = a[axis] - corner[axis], b[axis] - corner[axis]
        both, first, second = both + u * v, first + u * u, second + v * v
    return both / math.sqrt(first * second)
