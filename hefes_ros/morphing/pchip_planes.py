"""The paper's shape-preserving piecewise cubic planes.

The paper does not say how it takes PCHIP from a line to scattered points. Here it runs twice: outwards along each
ray from neutral through the anchors, and then round the circle from ray to ray.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hefes_ros.base.pchip import hermite_at, pchip_slopes
from hefes_ros.facs.channels import Floats
from hefes_ros.morphing.anchors import COINCIDENT, distinct_anchors

_WIDEST_GAP_RAD = math.pi * 2 / 3  # a wider one gets neutral rays, or happiness alone would fill the square
_SAME_RAY_RAD = COINCIDENT / 4  # distinct anchors on one ray therefore differ in radius


class _Ray:
    def __init__(self, radii: Floats, values: Floats) -> None:
        order = np.argsort(radii)
        self._radii = np.concatenate(([0.0], radii[order]))
        self._values = np.concatenate((np.zeros((1, values.shape[1])), values[order]))
        self._slopes = pchip_slopes(self._radii, self._values)
        self._slopes[-1] = 0.0  # to join the level stretch beyond the last anchor

    def at(self, radius: float) -> Floats:
        return hermite_at(self._radii, self._values, self._slopes, radius)


class PchipPlanes:
    def __init__(self, points: Floats, values: Floats) -> None:
        """`points` is [anchors, 2]; `values` is [anchors, columns]."""
        points, values = distinct_anchors(points, values)
        radii, angles = np.linalg.norm(points, axis=1), _angle(points[:, 0], points[:, 1])
        members: dict[float, list[int]] = {}
        ray_angle = -math.inf
        for index in np.argsort(angles):
            if angles[index] - ray_angle > _SAME_RAY_RAD:
                ray_angle = float(angles[index])
            members.setdefault(ray_angle, []).append(index)
        taken = list(members) or [0.0]
        for start, end in pairwise([*taken, taken[0] + math.tau]):
            steps = math.ceil((end - start) / _WIDEST_GAP_RAD)
            for step in range(steps):
                members.setdefault(start + (end - start) * step / steps, [])
        self._angles = np.array(sorted(members))
        self._rays = [_Ray(radii[members[angle]], values[members[angle]]) for angle in sorted(members)]

    def __call__(self, point: Sequence[float]) -> Floats:
        radius, angle = math.hypot(*point), float(_angle(*point))
        angle += math.tau * (angle < self._angles[0])
        # The piece between two rays depends on one more ray on each side.
        turns, indices = np.divmod(np.searchsorted(self._angles, angle, "right") + np.arange(-2, 2), len(self._rays))
        knots = self._angles[indices] + math.tau * turns
        values = np.array([self._rays[index].at(radius) for index in indices])
        return hermite_at(knots, values, pchip_slopes(knots, values), angle)


def _angle(valence: Floats | float, arousal: Floats | float) -> Floats:
    """Cut at an odd place, since round coordinates would put the rays of an axis on both sides of a cut at pi."""
    return (np.arctan2(arousal, valence) + 1.0) % math.tau
