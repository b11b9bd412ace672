"""Traces the edges of the lips and the lids through their feature points, and opens what the mesh has closed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.interpolate import PchipInterpolator
from scipy.sparse.csgraph import connected_components, dijkstra

from hefes_ros.avatar.geometry import Array, edges_of, incidence
from hefes_ros.avatar.graphs import graph_of, links_of
from hefes_ros.avatar.imported.solid import Solid
from hefes_ros.base.errors import HefesError

# The upper and the lower edge, each from the face's right to its left
OUTLINES = {
    "lip": (("2.5", "2.7", "2.2", "2.6", "2.4"), ("2.5", "2.9", "2.3", "2.8", "2.4")),
    "lid_left": (("3.11", "3.1", "3.7"), ("3.11", "3.3", "3.7")),
    "lid_right": (("3.12", "3.2", "3.8"), ("3.12", "3.4", "3.8")),
}
TITLES = {"lip": "mouth", "lid_left": "left eye", "lid_right": "right eye"}
_STRAY_MM = 1.5  # an edge this far from the curve through the points counts double
_DEEPEST_COVER_MM = 4.0


@dataclass(frozen=True)
class Opening:
    """Vertices by rising x. The two edges share their ends."""

    upper: Array
    lower: Array

    @property
    def loop(self) -> Array:
        return np.r_[self.upper, self.lower[-2:0:-1]]

    def edge_at(self, points: Array, x: Array, axis: int = 1) -> tuple[Array, Array]:
        """The height, or another coordinate, of the upper and the lower edge."""
        top, bottom = (
            np.interp(x, np.maximum.accumulate(row[:, 0]), row[:, axis])
            for row in (points[self.upper], points[self.lower])
        )
        return top, bottom


def middles(name: str) -> set[str]:
    """Without these, an opening is left as it is."""
    return {row[len(row) // 2] for row in OUTLINES[name]}


def trace(solid: Solid, at: Mapping[str, int], name: str) -> Opening:
    graph = graph_of(solid.points, links_of(solid.triangles)).tocoo()
    rows = [list(dict.fromkeys(at[point] for point in row)) for row in OUTLINES[name]]  # a coarse mesh shares some
    halfway, paths = (solid.points[graph.row] + solid.points[graph.col]) / 2, list[Array]()
    for stops in rows:
        through = solid.points[stops]
        if len(stops) < 3 or (np.diff(through[:, 0]) <= 0).any():
            order = ", ".join(OUTLINES[name][len(paths)])
            raise HefesError(f"the points {order} must follow one another from the face's right to its left")
        curve = PchipInterpolator(through[:, 0], through)(halfway[:, 0].clip(through[0, 0], through[-1, 0]))
        costs = graph.data * (1 + (((halfway - curve) * (1, 1, 0.5)) ** 2).sum(axis=1) / _STRAY_MM**2)
        if paths and not set(rows[0][1:-1]) & set(rows[1]):  # lips that are apart stay apart, up to the corners
            costs *= 1 + 50 * np.isin(graph.col, paths[0][1:-1])
        weighted, path = sparse.csr_matrix((costs, (graph.row, graph.col)), graph.shape), [stops[0]]
        for _, end in pairwise(stops):
            following = dijkstra(weighted, indices=end, return_predecessors=True)[1]
            while path[-1] != end:
                if following[path[-1]] < 0:
                    raise HefesError(f"the points of the {TITLES[name]} lie on pieces of the mesh that are not joined")
                path.append(following[path[-1]])
        paths.append(_without_loops(path))
    return Opening(*paths)


def _without_loops(path: list[int]) -> Array:
    last, kept, place = {vertex: n for n, vertex in enumerate(path)}, [], 0
    while place < len(path):
        kept.append(path[place])
        place = last[path[place]] + 1
    return np.array(kept)


def cut_open(solid: Solid, opening: Opening) -> tuple[Solid, Opening, bool]:
    """Takes away a cover between the edges, and slits them where they are one. Says if it is then a bare hole."""
    solid = solid.with_triangles(~_cover(solid, opening))
    shared = np.intersect1d(opening.upper[1:-1], opening.lower[1:-1])
    if len(shared):
        renamed = np.arange(len(solid.points))
        renamed[shared] = len(solid.points) + np.arange(len(shared))
        centres = solid.points[solid.triangles].mean(axis=1)
        is_below = centres[:, 1] < opening.edge_at(solid.points, centres[:, 0])[1]
        kept = np.r_[np.arange(len(solid.points)), shared]
        triangles = np.where(is_below[:, None], renamed[solid.triangles], solid.triangles)
        # A hair's breadth apart, so that whatever looks for the nearest vertex finds the right lip.
        points = solid.points[kept] - np.outer(np.arange(len(kept)) >= len(renamed), (0, 0.05, 0))
        solid = replace(solid, points=points, weights=solid.weights[kept], triangles=triangles)
        opening = Opening(opening.upper, renamed[opening.lower])
    edges, leaving = edges_of(solid.triangles)
    on_border = np.isin(opening.loop, edges[np.bincount(leaving.ravel()) == 1])
    return solid, opening, bool(on_border.mean() > 0.7)


def _cover(solid: Solid, opening: Opening) -> Array:
    """Per triangle: whether it is of a patch that the edges enclose, and that is no socket behind them."""
    edges, leaving = edges_of(solid.triangles)
    steps = np.concatenate([np.column_stack([row[:-1], row[1:]]) for row in (opening.upper, opening.lower)])
    is_edge = np.isin(edges @ (len(solid.points), 1), np.sort(steps) @ (len(solid.points), 1))
    sides = incidence(leaving, len(edges))[:, ~is_edge]
    patches = connected_components(sides @ sides.T, directed=False)[1]
    x, y, z = solid.points.T
    (top, bottom), depths = opening.edge_at(solid.points, x), opening.edge_at(solid.points, x, 2)
    is_between = (y < top + 1) & (y > bottom - 1) & (z > np.minimum(*depths) - _DEEPEST_COVER_MM)
    is_between &= (x > x[opening.loop].min() - 1) & (x < x[opening.loop].max() + 1)
    is_border = (np.bincount(leaving.ravel()) == 1) & ~is_edge
    is_other = ~is_between[solid.triangles].all(axis=1) | is_border[leaving].any(axis=1)
    return np.isin(patches, np.setdiff1d(patches[is_edge[leaving].any(axis=1)], patches[is_other]))
