"""Where the shirt begins: its collar, and how far the skin above it turns with the head."""

import numpy as np
from numpy.typing import ArrayLike

from hefes_ros.avatar.geometry import (
    Array,
    ramp,
    sheets,
    vertex_normals,
)
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.makehuman.parts import Obstacle, Part

_NECK_Z, _NECKLINE_Y, _NECKLINE_SLOPE = -86.0, -152.0, 0.40


def build_collar(skin: Part, reference: Array, shirt: ArrayLike) -> Part:
    """A rolled band over the edge of the shirt, which is only painted on the skin."""
    around, across = np.linspace(0, 2 * np.pi, 97), np.linspace(0, np.pi, 7)
    outward = np.column_stack([np.sin(around), np.zeros_like(around), np.cos(around)])
    slanted = outward - np.outer(outward[:, 2], (0, _NECKLINE_SLOPE, 0))
    half_height = 3.0 + 2.5 * outward[:, 2] ** 4  # the shoulders slope, which widens it
    origins = np.array([0, _NECKLINE_Y, _NECK_Z]) + np.outer(np.cos(across), half_height)[..., None] * (0, 1, 0)
    hits = Obstacle(reference, skin.triangles).hits(origins.reshape(-1, 3), np.tile(slanted, (len(across), 1)))
    raised = (
        hits @ skin.points + (hits @ skin.normals) * np.repeat(0.3 + 1.8 * np.sin(across) ** 0.5, len(around))[:, None]
    )
    points, triangles = sheets(raised.reshape(len(across), -1, 3))
    normals, colour = vertex_normals(points, triangles), np.multiply(shirt, 0.88)
    return Part(Tissue.HAIR, points, triangles, normals, colour, 0.0, hits @ skin.binding, None, hits @ skin.turning)


def above_neckline(points: Array) -> Array:
    return points[:, 1] - _NECKLINE_Y + _NECKLINE_SLOPE * (points[:, 2] - _NECK_Z)


def turning_at(points: Array) -> Array:
    return ramp(0, 74, above_neckline(points))
