"""Anchors as the interpolators need them: distinct, and away from the origin."""

import numpy as np

from hefes_ros.facs.channels import Floats

# Points this close count as one. It is wide enough for a point that has been through a float32 message.
COINCIDENT = 1e-6


def distinct_anchors(points: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Averages the values of coincident points, and drops those at the origin, which is always neutral."""
    away = np.linalg.norm(points, axis=1) > COINCIDENT
    points, values = points[away], values[away]
    groups = np.full(len(points), -1)
    for index, point in enumerate(points):
        if groups[index] < 0:
            groups[(groups < 0) & (np.linalg.norm(points - point, axis=1) <= COINCIDENT)] = index
    firsts = np.unique(groups)
    means = np.array([values[groups == first].mean(axis=0) for first in firsts])
    return points[firsts], means.reshape(len(firsts), values.shape[1])
