"""Arithmetic on meshes. Refinement is a sparse matrix, so that it carries anything that is known per vertex."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

Array = np.ndarray
MIRROR = np.array([-1.0, 1.0, 1.0])  # between the left and the right of a face


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.sqrt(np.einsum("...k,...k->...", vectors, vectors)), 1e-20)[..., None]


def ramp(start: float, end: float, values: ArrayLike) -> Array:
    """Rises smoothly from 0 at `start` to 1 at `end`, whichever is the greater."""
    share = np.clip((np.asarray(values) - start) / (end - start), 0.0, 1.0)
    return share * share * (3 - 2 * share)


def bell(points: Array, centre: ArrayLike, reach: ArrayLike) -> Array:
    return np.exp(-(((points - np.asarray(centre)) / np.asarray(reach)) ** 2).sum(axis=-1))


def blend(start: ArrayLike, end: ArrayLike, share: Array) -> Array:
    """Vectors, such as colours, mixed by one share each."""
    return np.asarray(start) + (np.asarray(end) - np.asarray(start)) * share[..., None]


def rotation(yaw: float, pitch: float, roll: float = 0.0) -> Array:
    """REP-103 angles, in a head's own axes: x to its left, y up, z forward."""
    (cy, cp, cr), (sy, sp, sr) = np.cos([yaw, pitch, roll]), np.sin([yaw, pitch, roll])
    turn = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    nod = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    tilt = np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
    return (turn @ nod @ tilt).astype(np.float32)


def incidence(faces: Array, vertex_count: int) -> sparse.csr_matrix:
    """A row per face, with a 1 at each of its vertices."""
    starts = np.arange(0, faces.size + 1, faces.shape[1])
    return sparse.csr_matrix((np.ones(faces.size, np.float32), faces.flatten(), starts), (len(faces), vertex_count))


def vertex_normals(points: Array, faces: Array, members: sparse.spmatrix | None = None) -> Array:
    """Of triangles or quads. `members` is their incidence, transposed, for callers that keep it."""
    corners = [points.take(faces[:, corner], axis=0) for corner in (0, 1, 2, -1)]
    members = incidence(faces, len(points)).T if members is None else members
    return unit(members @ np.cross(corners[2] - corners[0], corners[3] - corners[1]))


def triangulate(quads: Array) -> Array:
    return quads[:, [0, 1, 2, 2, 3, 0]].reshape(-1, 3)


def sheets(points: Array) -> tuple[Array, Array]:
    """The vertices and triangles of grids shaped (..., rows, columns, 3)."""
    index = np.arange(points.size // 3).reshape(points.shape[:-1])
    corners = [index[..., :-1, :-1], index[..., 1:, :-1], index[..., 1:, 1:], index[..., :-1, 1:]]
    return points.reshape(-1, 3), triangulate(np.stack(corners, axis=-1).reshape(-1, 4))


def edges_of(faces: Array) -> tuple[Array, Array]:
    """Each edge once, and for every corner the edge that leaves it."""
    pairs = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1), axis=-1).astype(np.int64)
    span = int(faces.max()) + 1
    keys, leaving = np.unique((pairs[..., 0] * span + pairs[..., 1]).ravel(), return_inverse=True)
    return np.column_stack(np.divmod(keys, span)), leaving.reshape(faces.shape)


def _means(members: sparse.spmatrix) -> sparse.csr_matrix:
    return sparse.diags(1 / np.maximum(members.getnnz(axis=1), 1)) @ members


def subdivide(quads: Array, vertex_count: int) -> tuple[sparse.csr_matrix, Array]:
    """One Catmull-Clark step. The old vertices keep their numbers, and those on a border their places."""
    edges, leaving = edges_of(quads)
    corners, ends, sides = (
        incidence(quads, vertex_count),
        incidence(edges, vertex_count),
        incidence(leaving, len(edges)),
    )
    centres, middles = _means(corners), _means(ends)
    is_inner = sides.getnnz(axis=0) == 2
    on_edges = middles + sparse.diags(is_inner / 2) @ (_means(sides.T) @ centres - middles)
    valence = ends.getnnz(axis=0)
    is_free = (valence > 0) & (ends.T @ ~is_inner == 0)
    same = sparse.identity(vertex_count)
    drift = _means(corners.T) @ centres + 2 * _means(ends.T) @ middles - 3 * same
    on_vertices = same + sparse.diags(is_free / np.maximum(valence, 1)) @ drift
    after = leaving + vertex_count
    centre = np.broadcast_to(np.arange(len(quads))[:, None] + vertex_count + len(edges), quads.shape)
    finer = np.stack([quads, after, centre, np.roll(after, 1, axis=1)], axis=-1).reshape(-1, 4)
    return sparse.vstack([on_vertices, on_edges, centres], format="csr"), finer


def split_long_edges(points: Array, triangles: Array, longest: Array) -> tuple[sparse.csr_matrix, Array]:
    """Halves each edge that is longer than either of its ends allows, and leaves no cracks."""
    edges, leaving = edges_of(triangles)
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    return split_edges(len(points), triangles, edges, leaving, lengths > longest[edges].min(axis=1))


def split_edges(
    vertex_count: int, triangles: Array, edges: Array, leaving: Array, is_long: Array
) -> tuple[sparse.csr_matrix, Array]:
    """`edges` and `leaving` are from `edges_of`. The new vertices follow the old, in the order of their edges."""
    middles = np.where(is_long, vertex_count + np.cumsum(is_long) - 1, -1)[leaving]
    # Turn each triangle so that its split edges come first.
    is_split = middles >= 0
    order = (np.argmax(is_split & ~np.roll(is_split, 1, axis=1), axis=1)[:, None] + np.arange(3)) % 3
    six = np.hstack([np.take_along_axis(triangles, order, 1), np.take_along_axis(middles, order, 1)])
    cuts = ([0, 1, 2], [0, 3, 2, 3, 1, 2], [0, 3, 2, 3, 4, 2, 3, 1, 4], [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5])
    finer = [six[is_split.sum(axis=1) == count][:, cut].reshape(-1, 3) for count, cut in enumerate(cuts)]
    matrix = sparse.vstack([sparse.identity(vertex_count), incidence(edges[is_long], vertex_count) / 2], format="csr")
    return matrix, np.concatenate(finer)
