"""How far each vertex follows each feature point, the jaw and the lids. Millimetres, at the default head's size."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import spsolve
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, ramp
from hefes_ros.avatar.graphs import graph_of, links_of
from hefes_ros.avatar.makehuman.parts import Obstacle
from hefes_ros.avatar.rigging.openings import Opening
from hefes_ros.avatar.rigging.proposal import LOWER_LIP, UPPER_LIP
from hefes_ros.avatar.rigging.reference import REFERENCE
from hefes_ros.facs.mpeg4 import FEATURE_POINTS

# The radii of a point's usual area; of a pair, the left's
REACHES = {
    "2.2": (42, 26, 40), "2.3": (42, 30, 40), "2.6": (30, 24, 34), "2.8": (30, 26, 34), "2.4": (36, 40, 46),
    "8.1": (36, 26, 36), "8.2": (40, 34, 40), "8.5": (32, 32, 36), "8.7": (32, 34, 36), "8.3": (56, 64, 70),
    "2.10": (48, 36, 50), "5.1": (40, 56, 60), "5.3": (46, 44, 56), "9.1": (22, 26, 30), "9.3": (28, 40, 48),
    "4.1": (40, 62, 60), "4.3": (40, 62, 60), "4.5": (36, 56, 56),
}  # fmt: skip
_LID_REACHES = (12.0, 11.0)  # of the upper and the lower
_CORNER_SHARE = 0.45  # of the jaw's motion


@dataclass(frozen=True, eq=False)
class Skin:
    points: Array
    triangles: Array
    at: Mapping[str, int]  # picked or proposed
    areas: Mapping[str, Array]  # per vertex, whether it is within
    openings: Mapping[str, Opening]
    has_joined_teeth: bool

    @cached_property
    def graph(self) -> sparse.csr_matrix:
        return graph_of(self.points, links_of(self.triangles))

    def place(self, name: str) -> Array:
        return self.points[self.at[name]]

    def following(self, name: str) -> Array:
        """1 at the point, and falling smoothly to 0 at the edge of its area."""
        away = self.points - self.place(name)
        if name in self.areas:
            share = ramp(1, 0, self._way_out(name, self.areas[name], np.linalg.norm(away, axis=1)))
        else:
            reach = np.array(REACHES.get(name) or REACHES[FEATURE_POINTS[name].mirror])
            out = np.minimum(np.linalg.norm(away / reach, axis=1), 1.0)
            share = (1 - out) ** 4 * (4 * out + 1)  # Wendland's function, which interpolates without ripples
        if name in UPPER_LIP:
            share *= 1 - self.lower_lip
        elif name in (*LOWER_LIP, "2.10"):
            share *= self.lower_lip
        return share * self._off_lids * (1 - self._teeth[0])

    @cached_property
    def lower_lip(self) -> Array:
        """0 on the upper lip and above, 1 on the lower and below, and between the two around the corners."""
        x, y, z = self.points.T
        left, right, middle = self.place("2.4"), self.place("2.5"), (self.place("2.2") + self.place("2.3")) / 2
        across = np.abs(2 * x - left[0] - right[0]) / max(abs(left[0] - right[0]), 1.0)
        line = middle[1] + ((left[1] + right[1]) / 2 - middle[1]) * np.minimum(across, 1) ** 2
        behind = (middle[2] - z - 12).clip(0)
        width = 3 + 26 * (across - 0.6).clip(0, 1.3) + 0.15 * behind
        roughly = ramp(1, -1, (y - line - 0.15 * behind) / width)
        if (lips := self.openings.get("lip")) is None:
            return roughly
        corner = across.clip(0, 1) ** 4
        edges = (_CORNER_SHARE * corner, 1 - (1 - _CORNER_SHARE) * corner)
        return self._parted(lips, edges, roughly, 16.0)

    @cached_property
    def jaw(self) -> Array:
        """It fades out down the neck and towards the ears."""
        _, y, z = (self.points - self.place("2.1")).T
        share = self.lower_lip * ramp(-42, -4, y + 0.3 * np.minimum(z + 12, 0)) * ramp(-95, -40, z)
        share += self._teeth[0] * (self._teeth[1] - share)
        if "2.1" not in self.areas:
            return share
        # The lower lip rides on the jaw, whether or not its area says so.
        lip = [self.following(name) > 0.1 for name in (*LOWER_LIP, "2.10", "2.4", "2.5")]
        return share * ramp(1.0, 0.5, self._way_out("2.1", np.any([self.areas["2.1"], *lip], axis=0), 12.0 + 0 * y))

    @cached_property
    def hinge(self) -> Array:
        eyes = (self.place("3.7") + self.place("3.12")) / 2
        scale = (eyes - self.place("2.1"))[1] / (REFERENCE["3.7"] - REFERENCE["2.1"])[1]
        return self.place("2.1") + np.clip(scale, 0.5, 2.0) * np.array([0.0, 61.5, -68.0])

    def lids(self, name: str, points: tuple[str, str]) -> tuple[Array, Array]:
        """How far each vertex follows the upper and the lower edge of this eye."""
        opening, (x, y, _) = self.openings[name], self.points.T
        roughly = ramp(1, -1, y - np.mean(opening.edge_at(self.points, x), axis=0))
        lower = ramp(0.3, 0.7, self._parted(opening, (0 * x, 0 * x + 1), roughly, 3.0))
        away = self.from_lids[name]
        to_brow = (self.place("4.3") + self.place("4.4"))[1] / 2 - self.place(points[0])[1]
        reaches = np.clip(0.8 * to_brow, 6.0, _LID_REACHES[0]), _LID_REACHES[1]
        upper_out, lower_out = (
            self._way_out(point, self.areas[point], away) if point in self.areas else away / reach
            for point, reach in zip(points, reaches, strict=True)
        )
        return (1 - lower) * ramp(1, 0, upper_out), lower * ramp(1, 0, lower_out)

    @cached_property
    def from_lids(self) -> dict[str, Array]:
        """From each eye's edges, with depth counting for less."""
        flat, found = self.points * (1, 1, 0.6), {}
        for name in self.openings.keys() - {"lip"}:
            loop = flat[self.openings[name].loop]
            dense = np.concatenate(np.linspace(loop, np.roll(loop, 1, axis=0), 4, endpoint=False))
            found[name] = cKDTree(dense).query(flat, distance_upper_bound=60)[0].clip(0, 60)
        return found

    @cached_property
    def _teeth(self) -> tuple[Array, Array]:
        """Of teeth that are of one piece with the skin: how much each vertex is theirs, and the lower row's."""
        rooted = np.zeros(len(self.points))
        if not self.has_joined_teeth:
            return rooted, rooted
        lips, forward = self.openings["lip"], np.array([0.0, 0.0, 1.0])
        upper, lower = (
            dijkstra(self.graph, indices=row[len(row) // 4 : -len(row) // 4], min_only=True).clip(0, 999)
            for row in (lips.upper, lips.lower)
        )
        is_inside = (np.abs(self.points - self.place("2.2") + (0, 0, 40)) < (38, 24, 40)).all(axis=1)
        is_inside[is_inside] = Obstacle(self.points, self.triangles).blocks(
            self.points[is_inside] + 3 * forward, forward
        )
        # Teeth belong to the lip that they are joined to. A tongue is joined at the back, and goes by its height.
        _, y, z = (self.points - self.place("2.2")).T
        is_lower = np.where(np.minimum(upper, lower) < 38, upper > lower, y + 0.12 * z < 0)
        return is_inside * ramp(8, 14, np.minimum(upper, lower)), is_lower

    @cached_property
    def _off_lids(self) -> Array:
        """Brows and cheeks leave the lids' edges to the lids' own points."""
        return ramp(-0.5, 11, np.min([np.full(len(self.points), 60.0), *self.from_lids.values()], axis=0))

    def _way_out(self, name: str, is_within: Array, from_source: Array) -> Array:
        """0 at the source, and 1 at the edge of the point's picked area and beyond."""
        out = np.ones(len(self.points))
        beyond = ~is_within & (self.graph @ is_within > 0)
        # The back of a lip or a lid is no edge to fade towards.
        for opening in self.openings.values():
            rim, edge = self.points[opening.loop], self.points[beyond]
            if np.linalg.norm(rim - self.place(name), axis=1).min() < 14:
                away, nearest = cKDTree(rim[:, :2]).query(edge[:, :2])
                beyond[beyond] = (away > 6) | (edge[:, 2] > rim[nearest, 2] - 0.5)
        if name in (*UPPER_LIP, *LOWER_LIP):  # nor is the other lip
            beyond &= (self.lower_lip > 0.5) == (name in LOWER_LIP)
        to_edge = cKDTree(self.points[beyond]).query(self.points[is_within])[0] if beyond.any() else np.inf
        out[is_within] = from_source[is_within] / (from_source[is_within] + to_edge + 1e-9)
        return out

    def _parted(self, opening: Opening, on_edges: tuple[Array, Array], roughly: Array, within: float) -> Array:
        """Near an opening, height does not tell its sides apart. The smoothest field over the skin does."""
        values = roughly.copy()
        for row, given in zip((opening.upper, opening.lower), on_edges, strict=True):
            values[row] = given[row]
        is_free = cKDTree(self.points[opening.loop]).query(self.points, distance_upper_bound=within)[0] < within
        is_free[opening.loop] = False
        if is_free.any():
            links = self.graph[is_free]
            links.data = 1 / np.maximum(links.data, 0.05)
            system = sparse.diags(links @ np.ones(len(values)) + 1e-9) - links[:, is_free]
            values[is_free] = spsolve(system.tocsc(), links[:, ~is_free] @ values[~is_free])
        return values.clip(0, 1)
