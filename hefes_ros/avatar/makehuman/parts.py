"""A piece of the drawn surface, and rays against such pieces."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.libraries import import_open3d


@dataclass(frozen=True)
class Part:
    tissue: Tissue
    points: Array
    triangles: Array
    normals: Array
    colours: ArrayLike  # sRGB; one, or one per vertex
    gloss: ArrayLike = 0.0
    binding: sparse.csr_matrix | None = None  # None: fixed to the skull
    light: ArrayLike | None = None  # None: that of the cage under it
    turning: ArrayLike = 1.0
    casts_shadow: bool = False
    is_wound: bool = False  # its triangles face the right way already

    def front_facing(self) -> Array:
        """Its triangles, wound to face the way of its normals. Leaving their backs undrawn saves a third of a frame."""
        if self.tissue == Tissue.SKIN or self.is_wound:
            return self.triangles
        a, b, c = self.points[self.triangles.T]
        is_reversed = (np.cross(b - a, c - a) * self.normals[self.triangles].sum(axis=1)).sum(axis=1) < 0
        return np.where(is_reversed[:, None], self.triangles[:, ::-1], self.triangles)


def join_parts(parts: list[Part], cage_light: Array) -> dict[str, Any]:
    """The fields of a Head that describe its surface, but for creases. The parts are in the order of their tissues."""

    def joined(values: list, *shape: int) -> Array:
        spread = [np.broadcast_to(value, (len(part.points), *shape)) for value, part in zip(values, parts, strict=True)]
        return np.concatenate(spread).astype(np.float32)

    unbound = [sparse.csr_matrix((len(part.points), len(cage_light))) for part in parts]
    bindings = [none if part.binding is None else part.binding for part, none in zip(parts, unbound, strict=True)]
    starts = np.cumsum([0, *(len(part.points) for part in parts)])
    triangles = [part.front_facing() + start for part, start in zip(parts, starts, strict=False)]
    return {
        "points": metres(joined([part.points for part in parts], 3)),
        "triangles": np.concatenate(triangles).astype(np.int32),
        "binding": sparse.vstack(bindings, format="csr", dtype=np.float32),
        "tissue": joined([part.tissue for part in parts]).astype(np.uint8),
        "normals": joined([part.normals for part in parts], 3),
        "colours": joined([part.colours for part in parts], 3).clip(0, 1) ** 2.2,
        "gloss": joined([part.gloss for part in parts]),
        "light": joined([part.binding @ cage_light if part.light is None else part.light for part in parts], 2),
        "turning": joined([part.turning for part in parts]),
    }


def metres(millimetres: Array) -> Array:
    return (millimetres / 1000).astype(np.float32)


class Obstacle:
    def __init__(self, points: Array, triangles: Array) -> None:
        self._scene = import_open3d().t.geometry.RaycastingScene()
        self._scene.add_triangles(points.astype(np.float32), triangles.astype(np.uint32))
        self._count, self._triangles = len(points), triangles

    def distances(self, origins: Array, directions: Array) -> Array:
        return self._scene.cast_rays(_rays(origins, directions))["t_hit"].numpy()

    def first_triangles(self, origins: Array, directions: Array) -> Array:
        """The triangle on which each ray lands, or -1."""
        return self._scene.cast_rays(_rays(origins, directions))["primitive_ids"].numpy().astype(np.int32)

    def blocks(self, origins: Array, directions: Array) -> Array:
        return self._scene.test_occlusions(_rays(origins, directions)).numpy()

    def hits(self, origins: Array, directions: Array) -> sparse.csr_matrix:
        """Where each ray lands, as weights on the obstacle's vertices. Every ray must land."""
        found = self._scene.cast_rays(_rays(origins, directions))
        corners, uvs = self._triangles[found["primitive_ids"].numpy()], found["primitive_uvs"].numpy()
        weights = np.column_stack([1 - uvs.sum(axis=1), uvs]).ravel()
        return sparse.csr_matrix((weights, corners.ravel(), np.arange(0, corners.size + 1, 3)), (len(uvs), self._count))


def _rays(origins: Array, directions: Array) -> Array:
    return np.concatenate(np.broadcast_arrays(origins.astype(np.float32), directions.astype(np.float32)), axis=-1)
