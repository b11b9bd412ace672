"""Completes a rough selection of vertices to an area of influence."""

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import ConvexHull, QhullError

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.rigging.bare import BareMesh

_DEPTH_SHARE, _DETOUR = 0.35, 0.6  # of the selection's width


def complete_area(mesh: BareMesh, selected: Array) -> Array:
    """All within the selection's convex hull, as seen square on, that it reaches over the skin by a short way."""
    selected = np.unique(mesh.first_copy[selected])
    if len(selected) < 3:
        return selected
    centre = mesh.points[selected].mean(axis=0)
    flat = (mesh.points - centre) @ np.linalg.svd(mesh.points[selected] - centre, full_matrices=False)[2].T
    try:
        sides = ConvexHull(flat[selected, :2]).equations
    except QhullError:  # a straight line
        return selected
    width, depths = np.ptp(flat[selected, 0]), flat[selected, 2]
    is_near = np.isfinite(dijkstra(mesh.graph, indices=selected, min_only=True, limit=_DETOUR * width))
    is_near &= (flat[:, 2] > depths.min() - _DEPTH_SHARE * width) & (flat[:, 2] < depths.max() + _DEPTH_SHARE * width)
    inside = np.flatnonzero(is_near)
    for *normal, offset in sides:
        inside = inside[flat[inside, :2] @ normal + offset < 1e-6 * width]
    return np.union1d(inside, selected)
