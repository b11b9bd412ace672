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
        radii = np.linalg.norm(points, axis=1)
        self._ones, none, nothing = np.ones(len(radii)), np.zeros_like(points.T), np.zeros(len(radii))
        # All that the formula needs is linear in (q, q/|q|, |q|, |q|², 1), so one product gives it.
        squared_distances = np.vstack([-2 * points.T, none, nothing, self._ones, radii**2])
        angles = np.vstack([none, -points.T / radii, nothing, nothing, _ANGLE_FLOOR * self._ones])
        reaches = np.vstack([none, none, 1 / radii, nothing, nothing])
        self._terms = np.hstack([squared_distances, angles, reaches])

    def __call__(self, point: Sequence[float]) -> Floats:
        radius = math.hypot(*point)
        if radius == 0.0 or not len(self._values):
            return np.zeros(self._values.shape[1])
        factors = [*point, *[axis / radius for axis in point], radius, radius * radius, 1.0]
        squared_distances, angles, reaches = np.dot(factors, self._terms).reshape(3, -1)
        nearest = squared_distances.argmin()
        if squared_distances[nearest] <= (COINCIDENT / 2) ** 2:
            return self._values[nearest].copy()
        weights, reaches = np.reciprocal(squared_distances * angles), np.minimum(reaches, 1.0)
        half_strengths = reaches * reaches * (1.5 - reaches)
        return (weights * half_strengths).dot(self._values) * (2.0 / (1.0 + weights.dot(self._ones)))
