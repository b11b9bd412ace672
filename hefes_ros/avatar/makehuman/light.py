"""Bakes soft shadows: how much of the sky and of the key light reaches each vertex of the cage, in every shape."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, incidence, triangulate, unit, vertex_normals
from hefes_ros.avatar.makehuman.cage import Cage
from hefes_ros.avatar.makehuman.parts import Obstacle, Part
from hefes_ros.avatar.shading import KEY_LIGHT
from hefes_ros.facs.channels import STANDARD


def _spiral(count: int, lowest_z: float) -> Array:
    """Evenly spread directions, around +z."""
    z = 1 - (1 - lowest_z) * (np.arange(count) + 0.5) / count
    around = np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.column_stack([np.sqrt(1 - z**2) * np.cos(around), np.sqrt(1 - z**2) * np.sin(around), z])


_SKY = _spiral(96, -0.3)
_LAMP = unit(_spiral(24, 0.9) - (0, 0, 1) + KEY_LIGHT)


def light_at(obstacle: Obstacle, points: Array, normals: Array) -> Array:
    """(points, 2): the share of the sky, and of the key light, that reaches each."""
    origins, shares = points + 0.35 * normals, np.zeros((len(points), 2))
    for column, directions in enumerate((_SKY, _LAMP)):
        facing = np.maximum(normals @ directions.T, 0.0)
        rows, rays = np.nonzero(facing)
        clear = facing[rows, rays] * ~obstacle.blocks(origins[rows], directions[rays])
        shares[:, column] = np.bincount(rows, clear, len(points)) / (facing.sum(axis=1) + 0.2)
    return shares


def blur_of(faces: Array, vertex_count: int) -> sparse.csr_matrix:
    """Averages what is known per vertex with its neighbours."""
    touching = incidence(faces, vertex_count)
    neighbours = touching.T @ touching
    return sparse.diags(1 / np.maximum(neighbours @ np.ones(vertex_count), 1)) @ neighbours


def bake_light(cage: Cage, parts: list[Part], on_shape: Callable[[float], None]) -> tuple[Array, sparse.csc_matrix]:
    """The light at rest, (vertices, 2), and each shape's change to it, (2 x vertices, shapes)."""
    fixed = [part for part in parts if part.casts_shadow and part.binding is None]
    starts = np.cumsum([len(cage.points), *(len(part.points) for part in fixed)])
    triangles = np.concatenate(
        [triangulate(cage.closed_quads), *(p.triangles + s for p, s in zip(fixed, starts, strict=False))]
    )
    skin = np.unique(cage.quads)
    blur = blur_of(cage.quads, len(cage.points))

    def light(points: Array, lit: Array) -> Array:
        obstacle = Obstacle(np.concatenate([points, *(part.points for part in fixed)]), triangles)
        shares = np.zeros((len(points), 2))
        shares[lit] = light_at(obstacle, points[lit], vertex_normals(points, cage.quads)[lit])
        return shares

    rest = light(cage.points, skin)
    strongest = np.minimum(np.abs(cage.rig.gains[: len(STANDARD)]).max(axis=0), 1.0)
    changes = np.zeros((len(cage.shapes), *rest.shape))
    for index, (shape, leader) in enumerate(zip(cage.shapes, cage.rig.leaders, strict=True)):
        on_shape(index / len(cage.shapes))
        moved = skin[np.abs(shape[skin]).max(axis=1) > 0.5]
        if len(moved):
            near = skin[cKDTree(cage.points[moved]).query(cage.points[skin], distance_upper_bound=9)[0] < 9]
            weight = strongest[index] or 1.0
            # A shape that only corrects another is measured on top of it.
            start = cage.points + weight * cage.shapes[leader] * (leader != index)
            before = rest if leader == index else light(start, near)
            changes[index, near] = (light(start + weight * shape, near) - before)[near] / weight
    softened = np.column_stack([(blur @ change).ravel() for change in changes])
    return blur @ rest, sparse.csc_matrix(softened * (np.abs(softened) > 0.004), dtype=np.float32)
