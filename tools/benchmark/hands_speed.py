"""Times the classifiers of hand shapes against the same method on NumPy, OpenCV and scikit-learn's KernelRidge."""

import math
import time

import cv2
import numpy as np
from sklearn.kernel_ridge import KernelRidge

from cave_gestures.geometry import Array
from recognizers import hand_features as features
from recognizers import posture_classifier, sign_features
from recognizers.kernel_ridge import KernelRidgeClassifier


def _patch(image: Array, size: int, upright: float) -> Array:
    mask = image > 0
    m = cv2.moments(mask.astype(np.uint8))
    xx, yy, xy = m["mu20"] / m["m00"] + 1 / 12, m["mu02"] / m["m00"] + 1 / 12, m["mu11"] / m["m00"]
    lean = upright * xy / yy
    spreads = np.array([xx + lean * (lean * yy - 2 * xy), yy])
    across, down = (
        2 * features.SPAN / size * np.sqrt(spreads**features.STRETCH * spreads.mean() ** (1 - features.STRETCH))
    )
    fine = size * max(int(max(across, down) + 0.4), 1)
    steps = np.array([[across, lean * down], [0, down]]) * size / fine
    origin = np.array([m["m10"], m["m01"]]) / m["m00"] - steps.sum(axis=1) * (fine - 1) / 2
    planes = np.dstack([mask, mask * (image - image[mask].mean())]).astype(np.float32)
    warped = cv2.warpAffine(planes, np.c_[steps, origin], (fine, fine), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cv2.resize(warped, (size, size), interpolation=cv2.INTER_AREA)


def _blur(plane: Array, sigma: float) -> Array:
    width = 2 * int(2.5 * sigma + 0.5) + 1
    return cv2.GaussianBlur(plane, (width, width), sigma, borderType=cv2.BORDER_CONSTANT)


def _votes(plane: Array, bins: int) -> Array:
    """(bins, size, size): each pixel's gradient, shared between the two nearest directions."""
    y, x = np.gradient(plane)
    away = cv2.phase(x, y) * (bins / math.tau) - np.arange(bins, dtype=np.float32)[:, None, None]
    return np.asarray(np.hypot(x, y) * (1 - np.minimum(abs(away), abs(away - bins))).clip(0))


def plain_histograms(image: Array, size: int, upright: float, cells: int) -> tuple[Array, Array]:
    """What `patch` and `histograms` give, without numba."""
    planes = _patch(image, size, upright)
    cover, depth = cv2.split(_blur(planes, features.SMOOTHING))
    bend = ((_blur(planes[..., 0], features.BEND_REACH * size) - 0.3) / 0.4).clip(0, 1) * (features.BENDS - 1)
    bends = (1 - abs(bend - np.arange(features.BENDS, dtype=np.float32)[:, None, None])).clip(0)
    outline = (bends[:, None] * _votes(cover, features.WAYS)).reshape(-1, size, size)
    relief = _votes(depth / np.maximum(cover, 0.01), features.SLOPES) * (cover - 0.5).clip(0)
    apart = (np.arange(size) + 0.5) / size * cells - 0.5 - np.arange(cells)[:, None]
    shares = np.exp(-2 * apart**2).astype(np.float32)
    first, second = ((shares @ votes @ shares.T).transpose(1, 2, 0).ravel() for votes in (outline, relief))
    return np.sqrt(first / (first.sum() + 1e-30)), np.sqrt(second / (second.sum() + 1e-30))


def _plain_views(sample: Array) -> Array:
    if sample.ndim == 3:
        size, cells = sign_features.SIZE, sign_features.CELLS
        return sign_features.describe_sign(sample, lambda image: plain_histograms(image, size, 0, cells))[None]
    size, cells = posture_classifier.SIZE, posture_classifier.CELLS
    return np.array(
        [features.joined(*plain_histograms(sample, size, view, cells)) for view in posture_classifier.VIEWS]
    )


def compare(ours: KernelRidgeClassifier, samples: list[Array], labels: Array) -> None:
    """The two take turns at single queries."""
    ours.fit(samples[:1], labels[:1])
    began = time.thread_time()
    ours.fit(samples, labels)
    fitting = time.thread_time() - began
    targets = (labels[:, None] == ours.classes_) - 1 / len(ours.classes_)
    views = np.stack([_plain_views(sample) for sample in samples], axis=1)
    theirs = [KernelRidge(alpha=ours.ridge, kernel="rbf", gamma=ours.sharpness).fit(rows, targets) for rows in views]
    seconds, agreed = [], []
    for query in (np.ascontiguousarray(sample[..., 1:, :]) for sample in samples[:50]):  # not quite as taught
        began = time.thread_time()
        scores = sum(model.predict(row[None]) for model, row in zip(theirs, _plain_views(query), strict=True))
        between = time.thread_time()
        agreed.append(ours.predict([query])[0] == ours.classes_[np.argmax(scores)])
        seconds.append((between - began, time.thread_time() - between))
    plain, quick = 1000 * np.median(seconds, axis=0)
    print(
        f"{type(ours).__name__} among {len(samples)}: fit {fitting:.2f} s; a query {quick:.2f} ms against {plain:.2f},"
        f" {plain / quick:.1f} times as fast, with {np.mean(agreed):.0%} of the answers the same"
    )
