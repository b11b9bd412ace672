"""The cage's vertices along each lip and lid, by rising x. A pair shares its two corners."""

from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import dijkstra

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.graphs import graph_of, links_of
from hefes_ros.avatar.head import Head
from hefes_ros.base.errors import HefesError

_OPENINGS = {"lip": "lips, which must part when its jaw opens", "lid_left": "left eye", "lid_right": "right eye"}
_DEEPEST_M, _WIDEST_GAP_M = 0.025, 0.006


def not_found(what: str) -> HefesError:
    return HefesError(f"the physical skin cannot find this head's {what}; use the skin 'blendshape' for it")


def find_margins(head: Head, faces: Array) -> dict[str, Array]:
    """`faces` are the skin's."""
    if head.margins:
        return dict(head.margins)
    margins = {}
    for opening, description in _OPENINGS.items():
        names = (f"upper_{opening}", f"lower_{opening}")
        rows = [_under(head, head.openings.get(name, np.zeros(0, int)), faces) for name in names]
        # Between lips that are a little apart, the back of the mouth passes for a lip.
        front = head.cage[np.concatenate(rows), 2].max(initial=-np.inf)
        rows = [row[head.cage[row, 2] > front - _DEEPEST_M] for row in rows]
        if min(map(len, rows)) < 3:
            raise not_found(description)
        both = np.concatenate(rows)
        corners = both[np.argsort(head.cage[both, 0])[[0, -1]]]
        for name, row in zip(names, rows, strict=True):
            margins[name] = _without_gaps(head.cage, faces, _by_x(head.cage, np.union1d(row, corners)))
    return margins


def _under(head: Head, on_surface: Array, faces: Array) -> Array:
    """The cage's vertices that these of the surface lie close to."""
    bound = head.binding[on_surface].tocoo()
    return np.intersect1d(bound.col[bound.data > 0.7], faces)


def _by_x(points: Array, row: Array) -> Array:
    return row[np.argsort(points[row, 0])]


def _without_gaps(points: Array, faces: Array, row: Array) -> Array:
    graph, filled = graph_of(points, links_of(faces)), row.tolist()
    for start, end in pairwise(row):
        if points[end, 0] - points[start, 0] > _WIDEST_GAP_M:
            longest = 1.5 * np.linalg.norm(points[end] - points[start])
            _, previous = dijkstra(graph, False, start, return_predecessors=True, limit=longest)
            at = previous[end]
            while at >= 0:
                filled += [at] if points[start, 0] < points[at, 0] < points[end, 0] else []
                at = previous[at]
    return _by_x(points, np.unique(filled))
