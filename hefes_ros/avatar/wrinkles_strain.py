"""How much the skin is compressed, and which way, on a chart of the face. Lengths are millimetres.

The chart is a cylinder around the head, unrolled: u runs to the face's left and v up, from between the eyes.
"""

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from hefes_ros.avatar.geometry import Array, unit

CHART_CORNER, CHART_SIDE = np.array([-88.0, -96.0]), 176
_AXIS_Z, _RADIUS = -70.0, 90.0
_SMOOTHING = 2.5  # skin is too stiff to follow single triangles
_HIDDEN_BY = 5.0  # skin that lies this much deeper, as in the mouth, counts e times less
_SAMPLES = np.array([(a, b, 3 - a - b) for a in range(4) for b in range(4 - a)]) / 4 + 1 / 12


def on_chart(points: Array) -> Array:
    return np.stack([_RADIUS * np.arctan2(points[..., 0], points[..., 2] - _AXIS_Z), points[..., 1]], axis=-1)


def chart_grid(size: int) -> Array:
    """(size, size, 2): the middle of each cell. Rows go up, and columns to the face's left."""
    steps = (np.arange(size) + 0.5) * CHART_SIDE / size
    return np.stack(np.meshgrid(steps, steps), axis=-1) + CHART_CORNER


def principal_compression(rest: Array, moved: Array) -> tuple[Array, Array]:
    """For triangles (n, 3, 3): the greatest share by which each is shortened, and the direction across that."""
    edges, moved_edges = ((corners[:, 1:] - corners[:, :1]).transpose(0, 2, 1) for corners in (rest, moved))
    along = unit(edges[..., 0])
    frame = np.stack([along, np.cross(unit(np.cross(along, edges[..., 1])), along)], axis=-1)
    deformation = moved_edges @ np.linalg.inv(frame.transpose(0, 2, 1) @ edges)
    squares, axes = np.linalg.eigh(deformation.transpose(0, 2, 1) @ deformation)
    return np.maximum(1 - np.sqrt(squares[:, 0].clip(0)), 0.0), (frame @ axes[..., 1:])[..., 0]


class Strain:
    """Compression and the ridges' direction, as one complex number at twice their angle, since they have no sign."""

    def __init__(self, rest: Array, moved: Array, triangles: Array) -> None:
        corners = rest[triangles]
        middles, normals = corners.mean(axis=1), np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        outward = (middles - (0, 0, _AXIS_Z)) * (1, 0, 1)
        facing = (normals * unit(outward)).sum(axis=1)
        is_seen = (facing > 1e-6) & (np.abs(on_chart(middles) - CHART_CORNER - CHART_SIDE / 2) < CHART_SIDE / 2).all(1)
        corners, middles = corners[is_seen], middles[is_seen]
        shortening, ridges = principal_compression(corners, moved[triangles[is_seen]])
        heading = unit(on_chart(middles + 0.01 * ridges) - on_chart(middles)) @ (1, 1j)
        weights = facing[is_seen] * np.exp(np.linalg.norm(outward[is_seen], axis=1).clip(0, 200) / _HIDDEN_BY)
        u, v = (on_chart(_SAMPLES @ corners) - CHART_CORNER).reshape(-1, 2).T

        def spread(values: Array) -> Array:
            each, span = np.repeat(weights * values, len(_SAMPLES)), [(0, CHART_SIDE)] * 2
            return gaussian_filter(np.histogram2d(v, u, CHART_SIDE, span, weights=each)[0], _SMOOTHING)

        doubled = shortening * heading**2
        self.field = (spread(doubled.real) + 1j * spread(doubled.imag)) / (spread(np.ones(len(corners))) + 1e-12)

    def at(self, places: Array) -> Array:
        return sample(self.field, places)

    def across(self, line: Array) -> Array:
        """The compression that would fold the skin along a line, at each of its points."""
        doubled, heading = self.at(line), unit(np.gradient(line, axis=0)) @ (1, 1j)
        return (np.abs(doubled) + (doubled * heading.conj() ** 2).real) / 2


def sample(field: Array, places: Array) -> Array:
    """Of a field with a cell for each millimetre of the chart. It is 0 outside."""
    return map_coordinates(field, (np.atleast_2d(places) - CHART_CORNER - 0.5).T[::-1], order=1)
