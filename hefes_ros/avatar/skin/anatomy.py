"""Where the bones, lips and lids of a head are, worked out from its face at rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import spsolve
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import MIRROR, Array, ramp, unit, vertex_normals
from hefes_ros.avatar.graphs import graph_of, links_of
from hefes_ros.avatar.lids import distances_from_lids, lid_shares, off_lids
from hefes_ros.avatar.skin.margins import not_found
from hefes_ros.avatar.skin.solver import Bedding, laplacian

SIDES = ("left", "right")
_LID_FIRMNESS = 30.0
_WARP_REACH_MM = 28.0


@dataclass(frozen=True, eq=False)
class Anatomy:
    points: Array  # of the skin alone
    faces: Array
    margins: Mapping[str, Array]  # as in Head
    eye_centres: Array
    eye_radius: float
    teeth: tuple[Array, Array]  # points of the upper and the lower row
    rig_landmarks: Mapping[str, Array]  # of the face that the rig was written for; of a pair, the left
    counterparts: Array = field(default_factory=lambda: np.zeros((0, 2, 3)))  # as in Head

    @cached_property
    def landmarks(self) -> dict[str, Array]:
        """Of each, the left and then the right. Those on the midline are there twice."""
        lids = [self.points[self.margins[f"upper_lid_{side}"]] for side in SIDES]
        lip = self.points[self.margins["upper_lip"]]
        middle = lip[np.abs(lip[:, 0] - lip[[0, -1], 0].mean()).argmin()]
        drop = self.eye_centres[:, 1].mean() - middle[1]
        if drop <= 0:
            raise not_found("mouth below its eyes")
        profile = self.points[np.abs(self.points[:, 0] - middle[0]) < 0.05 * drop]
        height = (profile[:, 1] - middle[1]) / drop
        nose, jaw = profile[(height > 0.3) & (height < 0.9)], profile[(height < -0.25) & (height > -0.95)]
        if not (len(nose) and len(jaw)):
            raise not_found("nose and chin")
        return {
            "inner_eye": np.array([lids[0][0], lids[1][-1]]),
            "outer_eye": np.array([lids[0][-1], lids[1][0]]),
            "mouth_corner": lip[[-1, 0]],
            "upper_lip": np.array([middle] * 2),
            "nose_tip": np.array([_furthest(nose, (0, 0, 1))] * 2),
            "chin": np.array([_furthest(jaw, (0, -0.7, 0.7))] * 2),
        }

    @cached_property
    def size(self) -> float:
        """As a multiple of the rig's face."""
        own, rigs = self._matched
        return float(own.std(axis=0) @ rigs.std(axis=0) / rigs.var(axis=0).sum())

    @cached_property
    def places(self) -> Array:
        """Where each vertex would be on the rig's face."""
        return _warp(*self._matched, 1 / self.size, self.points)

    def from_rig(self, place: Array) -> Array:
        own, rigs = self._matched
        return _warp(rigs, own, self.size, place[None])[0]

    @cached_property
    def from_lips(self) -> Array:
        return self.distance_along("upper_lip", "lower_lip")

    @cached_property
    def lip_side(self) -> Array:
        """0 on the upper lip and above, 1 on the lower and below, and between the two around the corners."""
        y, mouth, chin = self.places[:, 1], self.rig_landmarks["mouth_corner"][1], self.rig_landmarks["chin"][1]
        return self._between(
            np.r_[self.margins["upper_lip"][1:-1], np.flatnonzero(y > mouth + 24)],
            np.r_[self.margins["lower_lip"][1:-1], np.flatnonzero(y < chin + 12)],
        )

    @cached_property
    def jaw_share(self) -> Array:
        """How much of the jaw's motion the tissue under each vertex follows."""
        x, y, z = np.abs(self.places[:, 0]), self.places[:, 1], self.places[:, 2]
        corner, chin = self.rig_landmarks["mouth_corner"], self.rig_landmarks["chin"]
        behind_chin = (chin[2] - z).clip(0)
        is_middle = (x < 0.3 * corner[0]) & (behind_chin < 22)
        is_jawline = (y < corner[1] - 20 + 0.1 * behind_chin) & (y > chin[1] - 8) & (behind_chin < 32)
        is_skull = (y > corner[1] + 36 - 0.15 * behind_chin) | (y < chin[1] - 30) | (behind_chin > 95)
        upper_gum, lower_gum = (
            (cKDTree(row).query(self.points)[0] < 4 * self.size) & (self.from_lips > 8 * self.size)
            for row in self.teeth
        )
        return self._between(
            np.flatnonzero(is_skull | (is_middle | upper_gum) & (self.lip_side < 0.3)),
            np.flatnonzero((is_jawline | lower_gum | is_middle & (y > chin[1])) & (self.lip_side > 0.7)),
        )

    @cached_property
    def from_lids(self) -> Array:
        return distances_from_lids(self.points, self.margins) / self.size

    @cached_property
    def lids(self) -> Array:
        return lid_shares(self.from_lids)

    @cached_property
    def upper_lid(self) -> Array:
        """1 on the upper lids, 0 on the lower, and between the two around the corners."""
        lower, upper = (
            np.concatenate([self.margins[f"{lid}_lid_{side}"][1:-1] for side in SIDES]) for lid in ("lower", "upper")
        )
        return self._between(lower, upper)

    @cached_property
    def regions(self) -> dict[str, Array]:
        """The parts of the skin that a muscle may be kept to."""
        lower = ramp(0.1, 0.9, self.lip_side)
        return {
            "skin": np.ones(len(self.points)),
            "upper_lip": 1 - lower,
            "lower_lip": lower,
            "off_lids": off_lids(self.lids),
        }

    def bedding(self) -> Bedding:
        from_lids, x, y = self.from_lids.min(axis=1), np.abs(self.places[:, 0]), self.places[:, 1]
        normals = vertex_normals(self.points, self.faces)
        outward = unit(self.places - (0, -30, -60))
        # Bone lies close under the forehead, the bridge of the nose, the cheekbones and the chin.
        chin = self.rig_landmarks["chin"]
        is_bony = ramp(-28, -18, y) * ramp(6, 14, from_lids) + ramp(16, 8, np.hypot(x / 2, y - chin[1] - 4))
        return Bedding(
            firmness=_LID_FIRMNESS ** ramp(10, 3, from_lids),
            fibres=ramp(8, 16, from_lids),
            jaw_share=self.jaw_share,
            on_bone=is_bony * ramp(0.3, 0.6, (normals * outward).sum(axis=1)),
            bone_normals=unit(normals + outward),
        )

    def distance_along(self, *margins: str) -> Array:
        """Over the skin, from the nearest of these margins."""
        starts = np.concatenate([self.margins[name] for name in margins])
        return dijkstra(graph_of(self.points, self._edges[0]), indices=starts, min_only=True)

    @cached_property
    def _matched(self) -> tuple[Array, Array]:
        rigs = [[self.rig_landmarks[name], self.rig_landmarks[name] * MIRROR] for name in self.landmarks]
        own, on_default = self.counterparts.swapaxes(0, 1)
        return np.concatenate([*self.landmarks.values(), own]), np.concatenate([*rigs, on_default])

    @cached_property
    def _edges(self) -> tuple[Array, Array]:
        edges = links_of(self.faces)
        return edges, np.linalg.norm(self.points[edges[:, 0]] - self.points[edges[:, 1]], axis=1) + 1e-3

    def _between(self, zeros: Array, ones: Array) -> Array:
        """The smoothest field over the skin with these values. It does not leak across the mouth or an eye."""
        edges, lengths = self._edges
        pins = np.zeros((2, len(self.points)))
        pins[0, zeros], pins[1, ones] = 1e6, 1e6
        system = laplacian(edges, 1 / lengths, len(self.points)) + sparse.diags(pins.sum(axis=0) + 1e-9)
        return spsolve(system.tocsc(), pins[1]).clip(0, 1)


def _furthest(points: Array, direction: tuple[float, float, float]) -> Array:
    """A soft maximum, which does not jump from vertex to vertex as the face changes."""
    along = points @ direction
    return np.average(points, axis=0, weights=np.exp(2 * (along - along.max())))


def _warp(sources: Array, targets: Array, scale: float, points: Array) -> Array:
    """Scales, then bends space so that each source comes to its target."""

    def scaled(at: Array) -> Array:
        return (at - sources.mean(axis=0)) * scale + targets.mean(axis=0)

    def nearness(at: Array) -> Array:
        return 1 / np.sqrt(1 + ((scaled(at)[:, None] - scaled(sources)) ** 2).sum(axis=-1) / _WARP_REACH_MM**2)

    bends = np.linalg.solve(nearness(sources) + 1e-3 * np.eye(len(sources)), targets - scaled(sources))
    return scaled(points) + nearness(points) @ bends
