"""Learns, pixel by pixel and while people come and go, what in the room stays where it is."""

import numpy as np

from recognizers.compiled import compiled

from ..frames import Camera
from ..geometry import Array
from .blobs import Blob, stride_of

SETTLING_SECONDS = 2.0  # for which a surface that is nobody's has to stay put
MOST_CREDIT = 6.0  # seconds; a surface loses its credit slowly while it gives no reading, and fast when seen through
HOLE_RATE, SEEN_THROUGH_RATE = 0.3, 20.0
MOMENT = 0.4  # seconds; movement is judged against the room of one to two moments ago
LONGEST_STEP = 0.5  # seconds that one frame can vouch for
UPHEAVAL = 0.6  # if this share of the known room is seen changed, the sensor was moved

# The layers of the model: the scenery's depth and credit, the latest surface's depth and age, and two past images.
KNOWN, CREDIT, LATEST, AGE, BEFORE, EARLIER, LAYERS = range(7)


class Scenery:
    """`mask` marks the pixels of the last image, thinned as for finding blobs, that show what is always there."""

    def __init__(self, camera: Camera, shape: tuple[int, ...]) -> None:
        self.camera, self.shape = camera, shape
        self._stride = stride = stride_of(camera)
        fx = -camera.fx if camera.mirrored else camera.fx
        self._lens = np.array([fx, camera.fy, camera.cx, camera.cy]) / stride
        self.mask = np.zeros((shape[0] // stride, shape[1] // stride), np.bool_)
        self._model = np.zeros((*self.mask.shape, LAYERS), np.float32)
        self._time = self._moment = -np.inf

    def learn(self, time: float, depth: Array) -> None:
        seconds = min(max(time - self._time, 0.0), LONGEST_STEP)
        if not 0 <= time - self._moment < MOMENT:
            self._model[..., EARLIER], self._model[..., BEFORE] = self._model[..., BEFORE], self._model[..., LATEST]
            self._moment = time
        upset = _learn(self._model, self.mask, depth, self._stride, seconds) > UPHEAVAL
        if upset or self._time == -np.inf:
            self._model[:] = 0
            _learn(self._model, self.mask, depth, self._stride, 0.0)
            self._model[..., EARLIER] = self._model[..., BEFORE] = self._model[..., LATEST]
        self._time = time

    def moving_area(self, blob: Blob) -> float:
        """The square metres of it that were not there a moment ago."""
        return _count_new(self._model, _pixels(blob.points, self._lens)) * blob.spacing**2

    def release(self, blob: Blob) -> None:
        """The blob is a person, who does not become scenery however still they keep."""
        _release(self._model, _pixels(blob.points, self._lens))


@compiled
def _tolerance(metres: float) -> float:
    """A sensor's noise grows with the square of the distance."""
    return 0.02 + 0.006 * metres * metres


@compiled
def _is_near(model: Array, layer: int, row: int, column: int, metres: float) -> bool:
    """Neighbours count, because outlines flicker."""
    tolerance = _tolerance(metres)
    for i in range(max(row - 1, 0), min(row + 2, model.shape[0])):
        for j in range(max(column - 1, 0), min(column + 2, model.shape[1])):
            if abs(model[i, j, layer] - metres) < tolerance:
                return True
    return False


@compiled
def _learn(model: Array, mask: Array, depth: Array, stride: int, seconds: float) -> float:
    """It returns the share of the known pixels that show something else."""
    known, changed = 0, 0
    for row in range(mask.shape[0]):
        for column in range(mask.shape[1]):
            metres, at = depth[row * stride, column * stride] * 0.001, (row, column)
            scenery, credit = float(model[row, column, KNOWN]), float(model[row, column, CREDIT])
            latest, age = float(model[row, column, LATEST]), float(model[row, column, AGE])
            tolerance, mask[at] = _tolerance(metres), False
            if metres == 0:
                credit, age = credit - HOLE_RATE * seconds, age - HOLE_RATE * seconds
                if age < -HOLE_RATE:
                    latest = age = 0.0
            else:
                if abs(metres - latest) < tolerance:
                    latest, age = latest + min(2 * seconds, 0.5) * (metres - latest), age + seconds
                else:
                    latest, age = metres, 0.0
                if age >= SETTLING_SECONDS:
                    scenery, age = latest, SETTLING_SECONDS
                if abs(metres - scenery) < tolerance:
                    mask[at], credit = True, min(max(credit, 1.0) + seconds, MOST_CREDIT)
                elif _is_near(model, KNOWN, row, column, metres):
                    mask[at], age = True, 0.0  # or the scenery would creep up somebody who keeps still
                elif metres > scenery:
                    credit -= SEEN_THROUGH_RATE * seconds
                known, changed = known + (scenery > 0), changed + (scenery > 0 and not mask[at])
            model[row, column, KNOWN], model[row, column, CREDIT] = (scenery, credit) if credit > 0 else (0.0, 0.0)
            model[row, column, LATEST], model[row, column, AGE] = latest, age
    return changed / max(known, 0.1 * mask.size)


@compiled
def _pixels(points: Array, lens: Array) -> Array:
    """A row, a column and a depth for each point."""
    pixels = np.empty((len(points), 3))
    for n in range(len(points)):
        x, metres, z = points[n, 0], points[n, 1], points[n, 2]
        pixels[n, 0], pixels[n, 1] = lens[3] - lens[1] * z / metres + 0.5, lens[2] + lens[0] * x / metres + 0.5
        pixels[n, 2] = metres
    return pixels


@compiled
def _count_new(model: Array, pixels: Array) -> int:
    """What somebody has just uncovered is farther than what was there, and has not moved."""
    count = 0
    for n in range(len(pixels)):
        row, column, metres = int(pixels[n, 0]), int(pixels[n, 1]), pixels[n, 2]
        if not 0 < model[row, column, EARLIER] < metres:
            count += not (_is_near(model, EARLIER, row, column, metres) or _is_near(model, KNOWN, row, column, metres))
    return count


@compiled
def _release(model: Array, pixels: Array) -> None:
    for n in range(len(pixels)):
        pixel, metres = model[int(pixels[n, 0]), int(pixels[n, 1])], pixels[n, 2]
        pixel[AGE] = 0
        if abs(pixel[KNOWN] - metres) < _tolerance(metres):
            pixel[KNOWN] = pixel[CREDIT] = 0
