"""Anchors as the interpolators need them: distinct, and away from the origin."""

import numpy as np

from hefes_ros.facs.channels import Floats

# Points this close count as one. It is wide enough for a point that has been through a float32 message.
COINCIDENT = 1e-6


def distinct_anchors(points: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Averages the values of coincident points, and drops those at the origin, which is always neutral."""
    away = np.linalg.norm(points, axis=1) > COINCIDENT
    points, values = points[away], values[away].astype(float)
    is_kept = np.ones(len(points), dtype=bool)
    # Only neighbours along a slanted line can coincide. No grid of round coordinates lines up along this one.
    slant = np.sqrt(np.arange(2, 2 + points.shape[1]))
    along = points @ (slant / np.linalg.norm(slant))
    order = np.argsort(along)
    close = np.flatnonzero(np.diff(along[order]) <= COINCIDENT)
    waiting = np.union1d(order[close], order[close + 1])
    while len(waiting):
        is_same = np.linalg.norm(points[waiting] - points[waiting[0]], axis=1) <= COINCIDENT
        values[waiting[0]], is_kept[waiting[is_same][1:]] = values[waiting[is_same]].mean(axis=0), False
        waiting = waiting[~is_same]
    return points[is_kept], values[is_kept]
