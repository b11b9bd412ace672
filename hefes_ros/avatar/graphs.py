"""A mesh's edges, for ways along its surface."""

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array, edges_of


def links_of(faces: Array) -> Array:
    """Each edge once. A quad may repeat a vertex to stand for a triangle."""
    edges, _ = edges_of(faces)
    return edges[edges[:, 0] != edges[:, 1]]


def graph_of(points: Array, edges: Array) -> sparse.csr_matrix:
    """Each edge's length, in both directions. It is never 0, which would count as no edge."""
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1) + 1e-9
    graph = sparse.csr_matrix((lengths, tuple(edges.T)), (len(points),) * 2)
    return graph + graph.T
