"""Reads a picture of the default head by its colours alone, knowing nothing of the mesh.

The head must face the camera, and the picture be at least 240 pixels high and no narrower than 3:4.
"""

import numpy as np

_CORNERS_AT_REST = 0.637  # of the height, from the top


def frame_of(image):
    """A sensor_msgs/Image as an RGB array."""
    assert image.encoding == "rgb8"
    return np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)


def _patch(frame, top, bottom, left, right):
    """Red, green and blue of a part. All four bounds are shares of the height; left and right count from the middle."""
    height, width, _ = frame.shape
    rows = slice(round(top * height), round(bottom * height))
    columns = slice(round(width / 2 + left * height), round(width / 2 + right * height))
    return frame[rows, columns].astype(float).transpose(2, 0, 1)


def eye_areas(frame):
    """How much of the face's own left and right eye shows; about 1 at rest. Skin and lashes are redder than eyes."""
    patches = (_patch(frame, 0.38, 0.48, *bounds) for bounds in ((0.04, 0.16), (-0.16, -0.04)))
    return tuple((green > 0.93 * red + 2).sum() / (0.00125 * len(frame) ** 2) for red, green, _ in patches)


def eyes_shut(frame):
    return max(eye_areas(frame)) < 0.02


def smile_lift(frame):
    """How far the lower of the two ends of the lips stands above its place at rest, as a share of the height."""
    red, green, blue = _patch(frame, 0.575, 0.78, -0.15, 0.15)
    rows, columns = np.nonzero((green < 0.68 * red) & (blue > 0.9 * green) & (red > 90))
    if len(rows) < 50:
        return -np.inf
    left, right = np.percentile(columns, (2, 98))
    return _CORNERS_AT_REST - 0.575 - max(rows[columns <= left].mean(), rows[columns >= right].mean()) / len(frame)


def smiles(frame):
    """True from about AU12 = 0.4 on both sides."""
    return bool(smile_lift(frame) > 0.01)
