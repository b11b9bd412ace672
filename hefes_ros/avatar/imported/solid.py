"""A model's meshes as one, with the shapes that its rig uses."""

import re
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.mapping import HeadMapping, choose, gather_shapes
from hefes_ros.avatar.imported.model import Material, Model
from hefes_ros.avatar.imported.shapes import Shapes
from hefes_ros.avatar.rig import Rig
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.shape_names import Choice

MAX_MOVING_VALUES = 25_000_000  # shapes in use, times the vertices that any of them moves


@dataclass(frozen=True)
class Solid:
    rig: Rig
    shapes: list[sparse.csr_matrix]  # for each of the rig's: (vertices, 3)
    # Per vertex
    points: Array
    weights: sparse.csr_matrix  # on the bones
    # Per triangle
    triangles: Array
    uvs: Array  # (triangles, 3, 2)
    tints: Array  # (triangles, 3, 3): vertex colours, or NaN
    material_of: Array
    # Per material
    materials: list[Material]

    def motion(self, *channels: str) -> Array:
        """How the first of these channels that the head shows moves each vertex."""
        for channel in channels:
            weights = self.rig.weights(STANDARD.pose({channel: 1.0}))
            if weights.any():
                return self._mixed(weights)
        return np.zeros_like(self.points)

    def centre_of(self, *channels: str) -> Array | None:
        weights = (self.motion(*channels) ** 2).sum(axis=1)
        return weights @ self.points / weights.sum() if weights.any() else None

    def moved(self, matrix: Array, shift: Array) -> "Solid":
        shapes = [shape @ sparse.csr_matrix(matrix.T) for shape in self.shapes]
        return replace(self, points=self.points @ matrix.T + shift, shapes=shapes)

    def with_triangles(self, is_kept: Array) -> "Solid":
        """Its vertices keep their numbers."""
        per_triangle = ("triangles", "uvs", "tints", "material_of")
        return replace(self, **{name: getattr(self, name)[is_kept] for name in per_triangle})

    def keeping(self, is_kept: Array) -> "Solid":
        """Only these triangles, and the vertices that they use."""
        kept = self.with_triangles(is_kept)
        return kept._renumbered(*np.unique(kept.triangles, return_inverse=True))

    def welded(self) -> "Solid":
        """Joins the vertices that a file splits at its seams. Those that move apart, as shut lips do, stay apart."""
        mix = np.random.default_rng(0).uniform(0.5, 1.5, len(self.shapes))
        keys = np.rint(np.hstack([self.points * 200, self._mixed(mix) * 5]))
        _, first, number = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        return self._renumbered(first, number.ravel()[self.triangles])

    def _mixed(self, weights: Array) -> Array:
        nothing = sparse.csr_matrix(self.points.shape)
        return sum((weights[n] * self.shapes[n] for n in np.flatnonzero(weights)), nothing).toarray()

    def _renumbered(self, used: Array, triangles: Array) -> "Solid":
        kept = replace(self, points=self.points[used], weights=self.weights[used], triangles=triangles.reshape(-1, 3))
        return replace(kept, shapes=[shape[used] for shape in self.shapes])


def read_shapes(model: Model, mapping: HeadMapping) -> tuple[Choice, dict[str, sparse.csr_matrix]]:
    """The choice of shapes, and those chosen. Rigs are padded with empty ones, which make way for the next best."""
    own = Shapes(model)
    shapes: dict[str, sparse.csr_matrix] = {}
    is_moving = np.zeros(own.starts[-1], bool)
    while True:
        empty = {name for name, shape in shapes.items() if not shape.nnz}
        choice = choose(own.names, mapping, empty=model.stand_ins | empty)
        uses = {use for shown in choice.shown.values() for use in shown}
        if not (unread := {name for name, _ in uses} - shapes.keys()):
            return choice, {name: shapes[name] for name, _ in uses}
        for name in sorted(unread):
            offsets = own.as_saved(name, np.float32)
            offsets[np.abs(offsets) < 1e-7 * own.size] = 0.0
            shapes[name] = sparse.csr_matrix(offsets)
            is_moving |= offsets.any(axis=1)
            check_moving(len(uses), int(is_moving.sum()))


def join_meshes(model: Model, rig: Rig, uses: list[tuple[str, str]], shapes: dict[str, sparse.csr_matrix]) -> Solid:
    meshes, gathered = model.meshes, gather_shapes(model)
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)])
    first_materials = np.cumsum([0, *(len(mesh.materials) for mesh in meshes)])
    points = np.concatenate([mesh.points for mesh in meshes])
    for name in gathered.keys() - shapes.keys():  # such as those that give a head its identity
        for number, own_name in gathered[name].items():
            if weight := meshes[number].rest_weights.get(own_name):
                points[starts[number] : starts[number + 1]] += weight * meshes[number].shapes[own_name]()
    weights = [
        sparse.csr_matrix((len(mesh.points), len(model.bones))) if mesh.weights is None else mesh.weights
        for mesh in meshes
    ]
    uvs = [np.zeros((len(m.triangles), 3, 2)) if m.uvs is None else m.uvs for m in meshes]
    tints = [np.full((len(m.triangles), 3, 3), np.nan) if m.colours is None else m.colours[m.triangles] for m in meshes]
    return Solid(
        rig,
        [shapes[name] for name, _ in uses],
        points,
        sparse.vstack(weights, format="csr"),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]),
        np.concatenate(uvs, dtype=np.float32),
        np.concatenate(tints, dtype=np.float32),
        np.concatenate([mesh.material_of + first for mesh, first in zip(meshes, first_materials, strict=False)]),
        [
            m if mesh.uvs is not None else replace(m, texture=Material.texture)
            for mesh in meshes
            for m in mesh.materials
        ],
    )


def check_moving(shapes: int, vertices: int) -> None:
    if shapes * vertices > MAX_MOVING_VALUES:
        raise HefesError(f"passes the limit of {MAX_MOVING_VALUES:,} for shapes in use times moving vertices")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])]
