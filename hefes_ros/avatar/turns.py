"""The rotation in a matrix, which is also the heart of laying one set of points on another."""

import numpy as np


def nearest_turn(matrix: np.ndarray, mirrored: bool = False) -> np.ndarray:
    """Of each 3x3 matrix. For `wanted.T @ given` of centred points, it lays the given ones best on the wanted."""
    left, _, right = np.linalg.svd(matrix)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None] * (-1 if mirrored else 1)
    return left @ right
