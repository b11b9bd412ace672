"""The default interpolator. On the way from neutral to an anchor it gives that anchor's pose at rising strength.

    wᵢ = 1 / (|q - aᵢ|² (1.0001 - cos∠(q, aᵢ)))        value(q) = Σ wᵢ s(min(1, |q|/|aᵢ|)) valueᵢ / (1 + Σ wᵢ)

with s(u) = 3u² - 2u³. The weights are positive and sum to less than 1, so it cannot overshoot.
"""

import math
from collections.abc import Sequence

import numpy as np

from hefes_ros.facs.channels import Floats
from hefes_ros.morphing.anchors import COINCIDENT, distinct_anchors

_ANGLE_FLOOR = 1.0001


class RadialInterpolator:
    def __init__(self, points: Floats, values: Floats) -> None:
        """`points` is [anchors, axes], of any number of axes; `values` is [anchors, columns]."""
        points, self._values = distinct_anchors(points, values)
        self._radii = np.linalg.norm(points, axis=1)
        self._directions = points / self._radii[:, None]

    def __call__(self, point: Sequence[float]) -> Floats:
        radius = math.hypot(*point)
        if radius == 0.0 or not len(self._values):
            return np.zeros(self._values.shape[1])
        cosines = self._directions.dot([axis / radius for axis in point])
        squared_distances = radius * radius + self._radii * (self._radii - 2 * radius * cosines)
        nearest = squared_distances.argmin()
        if squared_distances[nearest] <= (COINCIDENT / 2) ** 2:
            return self._values[nearest].copy()
        weights = 1.0 / (squared_distances * (_ANGLE_FLOOR - cosines))
        reach = np.minimum(radius / self._radii, 1.0)
        strengths = reach * reach * (3.0 - 2.0 * reach)
        return (weights * strengths).dot(self._values) / (1.0 + weights.sum())
