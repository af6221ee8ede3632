import numpy as np


def centre(image):
    """Of the light in a picture, in pixels from its lower left."""
    light = image.reshape(*image.shape[:2], -1).sum(axis=2)
    assert light.sum() > 2000, "nothing is lit"
    rows, columns = np.indices(light.shape) + 0.5
    return np.array([np.average(columns, weights=light), np.average(rows, weights=light)])
