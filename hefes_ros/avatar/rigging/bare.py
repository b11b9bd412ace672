"""A model's meshes as one surface, whose vertices keep the numbers that they have in the file."""

import zlib
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.graphs import graph_of, links_of
from hefes_ros.avatar.imported.model import Model
from hefes_ros.avatar.imported.paint import Kind, Painter, kinds_of, plain_materials
from hefes_ros.avatar.imported.solid import join_meshes
from hefes_ros.avatar.rig import Rig
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD

_NO_RIG = Rig((), np.zeros((2 * len(STANDARD), 0)), np.zeros(0), np.zeros(0, int))
_CLAY = (0.80, 0.74, 0.70)


class BareMesh:
    """`triangles` are those that can be picked on. Where a file splits a vertex at a seam, they use its first copy."""

    def __init__(self, model: Model) -> None:
        if not any(len(mesh.triangles) for mesh in model.meshes):
            raise HefesError("has no triangles")
        self.model, self.solid = model, join_meshes(model, _NO_RIG, [], {})
        self.points = self.solid.points.astype(float)
        if not (size := np.ptp(self.points, axis=0).max()) > 0:
            raise HefesError("has no size")
        keys = np.rint((self.points - self.points[0]) / size * 1e6).astype(np.int64) + 1_000_000
        _, first, number = np.unique(keys @ (1, 1 << 21, 1 << 42), return_index=True, return_inverse=True)
        self.first_copy = first[number]
        # Films and cards of hair would hide the lids and the brows.
        is_solid = [
            material.opacity > 0.5
            and kind not in (Kind.FILM, Kind.LASHES)
            and (kind != Kind.HAIR or not material.cutoff)
            for material, kind in zip(self.solid.materials, kinds_of(model), strict=True)
        ]
        self._is_shown = np.array(is_solid)[self.solid.material_of]
        self._is_shown |= not self._is_shown.any()
        self.triangles = self.first_copy[self.solid.triangles[self._is_shown]]

    @cached_property
    def topology(self) -> str:
        """Stays the same when vertices are moved, and changes when they are numbered anew."""
        used = np.bincount(self.solid.triangles.ravel(), minlength=len(self.points))
        return f"v{len(self.points)}-{zlib.crc32(used.astype('<u4').tobytes()):08x}"

    @cached_property
    def graph(self) -> sparse.csr_matrix:
        return graph_of(self.points, links_of(self.triangles))

    @cached_property
    def pieces(self) -> Array:
        return connected_components(self.graph, directed=False)[1]

    def colours(self) -> Array:
        """sRGB per vertex: the model's own, or clay."""
        solid, colours = self.solid, np.tile(_CLAY, (len(self.points), 1))
        is_plain = plain_materials(solid)
        rows = self._is_shown & ~is_plain[solid.material_of]
        corners, materials = self.first_copy[solid.triangles[rows]].ravel(), np.repeat(solid.material_of[rows], 3)
        uvs, tints = solid.uvs[rows].reshape(-1, 2), np.nan_to_num(solid.tints[rows].reshape(-1, 3), nan=1.0)
        painter, nothing = Painter(solid.materials, is_plain, None, 1.0), 0 * corners
        colours[corners] = painter.colours(self.points[corners], uvs, tints, nothing, materials, nothing)[:, :3]
        return colours
