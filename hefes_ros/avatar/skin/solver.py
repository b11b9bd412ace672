"""Masses and non-linear springs on any mesh of triangles or quads.

Each edge is a spring in two parts: the skin's own tension, which resists any difference between its ends' offsets, and
collagen fibres, which bear only when stretched and then stiffen. Each vertex is tied to the bone under it, and slides
over that bone without sinking in. All these energies are convex, so a load has one equilibrium and no fold can lock.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hefes_ros.avatar.geometry import Array, incidence
from hefes_ros.avatar.graphs import links_of
from hefes_ros.avatar.skin import kernels
from hefes_ros.avatar.skin.contacts import no_contacts

# The most that a vertex's springs may add up to, as a multiple of its tie to the bone. Without it the shortest edge
# would set the substep; with it the substep is the same on every mesh, and the cost is linear in the vertices.
_MOST_COUPLING = 6.0
_BONE_FIRMNESS = 12.0
_STABLE_SHARE = 0.9
_SMALLEST_AREA_MM2 = 1e-3


@dataclass(frozen=True)
class Material:
    frequency: float = 6.5  # Hz, of the skin swinging on its ties
    damping: float = 0.45  # as a share of critical
    spread: float = 4.0  # mm over which a pull carries to the skin around it
    slack: float = 0.1  # the strain at which the fibres begin to bear
    stiffening: float = 3.0  # the stiffness of taut fibres, as a multiple of slack skin's
    depth: float = 1.5  # mm that the skin sinks before it meets the bone

    @property
    def settling_s(self) -> float:
        """The time in which any swing dies to a hundred-millionth."""
        return math.log(1e8) / (2 * math.pi * self.frequency * min(self.damping, 0.5 / self.damping))


@dataclass(frozen=True)
class Bedding:
    """What lies under each vertex. One value serves for all."""

    firmness: ArrayLike = 1.0  # a multiple of the usual tie
    fibres: ArrayLike = 1.0  # 0 where the skin lies in loose folds
    jaw_share: ArrayLike = 0.0
    on_bone: ArrayLike = 0.0
    bone_normals: ArrayLike = 0.0


def laplacian(edges: Array, weights: Array, vertex_count: int) -> sparse.csr_matrix:
    links = sparse.csr_matrix((weights, tuple(edges.T)), (vertex_count, vertex_count))
    links = links + links.T
    return sparse.csr_matrix(sparse.diags(np.asarray(links.sum(axis=1)).ravel()) - links)


class SpringMesh:
    def __init__(
        self,
        points: Array,
        faces: Array,
        material: Material | None = None,
        bedding: Bedding | None = None,
        contacts: kernels.Contacts | None = None,
    ) -> None:
        points, material, bedding = np.array(points, float, order="F"), material or Material(), bedding or Bedding()
        firmness, fibres, jaw_share, on_bone = (
            np.full(len(points), values, float)
            for values in (bedding.firmness, bedding.fibres, bedding.jaw_share, bedding.on_bone)
        )
        mass, tie = _areas(points, faces), (2 * math.pi * material.frequency) ** 2
        edges = links_of(faces)
        spans = points[edges[:, 1]] - points[edges[:, 0]]
        lengths = np.maximum(np.linalg.norm(spans, axis=1), 1e-6)
        mass_per_spring = (mass / np.bincount(edges.ravel(), minlength=len(points)).clip(1))[edges]
        membrane = 4 * mass_per_spring.mean(axis=1) * (material.spread / lengths) ** 2
        stiffness = tie * np.minimum(membrane, _MOST_COUPLING * mass_per_spring.min(axis=1))
        fibre_stiffness = stiffness * material.stiffening * fibres[edges].min(axis=1)
        taut = lengths * (1 + material.slack)
        self.springs = kernels.Springs(edges.astype(np.uint32), spans, stiffness, fibre_stiffness, taut, lengths / 4)
        # Firm tissue, such as a lid's edge, is critically damped: it must not swing past its mark.
        damping = 2 * np.sqrt(tie * firmness) * (1 + (material.damping - 1) / firmness)
        normals = np.full(points.shape, bedding.bone_normals, float, order="F")
        bone = tie * _BONE_FIRMNESS * on_bone
        self.masses = kernels.Masses(
            points, 1 / mass, tie * firmness, damping, jaw_share, normals, bone, float(material.depth)
        )
        self.contacts = contacts or no_contacts()
        # Gershgorin's bound on the highest frequency holds at every stretch, since the fibres' stiffness has a ceiling.
        coupling = np.bincount(edges.ravel(), np.repeat(stiffness + fibre_stiffness, 2), len(points)) / mass
        self.longest_substep_s = _STABLE_SHARE * 2 / math.sqrt((self.masses.hold + bone + 2 * coupling).max())
        self.reset()

    @property
    def offsets(self) -> Array:
        return self._state.offsets

    def reset(self) -> None:
        offsets, before, travel, forces = (np.zeros_like(self.masses.rest) for _ in range(4))
        self._state = kernels.State(offsets, before, travel, np.zeros((3, 4)), forces, np.zeros(len(offsets)))
        self._last_substep_s = self.longest_substep_s

    def substeps(self, seconds: float) -> int:
        return math.ceil(seconds / self.longest_substep_s)

    def step(self, travel: Array, seconds: float, paths: kernels.Paths | None = None) -> bool:
        """Returns whether the skin is still at the end.

        `travel` is the load: how far it would move each vertex against its tie alone. `paths` must have
        `substeps(seconds)` substeps or more.
        """
        count, travel = self.substeps(seconds) + 1, np.asfortranarray(travel, float)
        jaw, tongue = paths or (np.zeros((count, 3, 4)), np.zeros(count))
        last_s, self._last_substep_s = self._last_substep_s, seconds / (len(jaw) - 1)
        return kernels.advance(
            self._state, self.springs, self.masses, self.contacts, travel, jaw, tongue, self._last_substep_s, last_s
        )


def _areas(points: Array, faces: Array) -> Array:
    a, b, c, d = (points[faces[:, corner]] for corner in (0, 1, 2, -1))
    areas = np.linalg.norm(np.cross(c - a, d - b), axis=1) / 2
    return np.maximum(incidence(faces, len(points)).T @ areas / faces.shape[1], _SMALLEST_AREA_MM2)
