"""Rebuilds the motion of a whole face from that of its landmarks, and measures how far off it is.

Every method is linear: the cage's offsets are a matrix times the landmarks' offsets.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from hefes_ros.avatar.geometry import Array, incidence
from hefes_ros.avatar.head import Head, Pose, Tissue
from hefes_ros.avatar.landmarks.places import cage_regions, find_landmarks, loose_vertices
from hefes_ros.base.errors import HefesError, quoted, suggestion

METHODS = {
    "still": "no motion",
    "regions": "each region moves with its landmark",
    "smooth": "the skin bends least; knows only the mesh at rest",
    "shapes": "fits the head's own shapes, which also made the motion",
}
_TENSION_M, _REACH_M = 0.03, 0.06  # past the first the skin acts as a membrane; past the second, motion dies away
_DAMPING = 1e-4
_FACE_M = ((-1.0, -0.105, -0.05), (1.0, 0.075, 1.0))  # chin to hairline, in front of the ears
_LEAST_SKY = 0.1  # darker skin is inside the mouth, the nose or a fold
_BATCH = 64


class Rebuilder:
    def __init__(self, head: Head, level: int, method: str = "smooth") -> None:
        if method not in METHODS:
            raise HefesError(f"unknown method {quoted(method)}; {suggestion(method, METHODS)}")
        landmarks = find_landmarks(head, level)
        self.vertices = np.array(list(landmarks.values()))
        self._reading, self._method = head.binding[self.vertices].astype(float), method
        if method == "shapes":
            self._shapes = head.shapes.astype(float)
            seen = (sparse.kron(self._reading, sparse.identity(3)) @ self._shapes).toarray()
            gram = seen.T @ seen
            self._matrix = np.linalg.solve(gram + _DAMPING**2 * gram.max() * np.eye(len(gram)), seen.T)
            return
        self._matrix = np.eye(len(landmarks))[cage_regions(head, landmarks)] * (method != "still")
        if method == "smooth":  # the tongue and the teeth are no part of the skin, and keep moving as wholes
            skin = np.setdiff1d(np.arange(len(head.cage)), loose_vertices(head))
            self._matrix[skin] = _least_bending(head, self._reading)[skin]

    def observe(self, cage_offsets: Array) -> Array:
        """How far each landmark is from rest: (landmarks, 3), and perhaps frames as a third axis."""
        return _times(self._reading, cage_offsets)

    def cage_offsets(self, landmark_offsets: Array) -> Array:
        """For `Head.vertices` or a renderer. Shaped as in `observe`."""
        if self._method != "shapes":
            return _times(self._matrix, landmark_offsets)
        weights = self._matrix @ landmark_offsets.reshape(self._matrix.shape[1], -1)
        return (self._shapes @ weights).reshape(-1, *landmark_offsets.shape[1:])


@dataclass(frozen=True)
class Miss:
    rms_mm: float  # over the face's area and all poses
    worst_mm: float  # of any vertex in any pose


def measure(head: Head, rebuilders: list[Rebuilder], poses: Iterable[Pose]) -> list[Miss]:
    """On the skin of the face, in the head's own axes: turns of the head and the eyeballs do not count."""
    vertices, areas = face_of(head)
    binding, poses = head.binding[vertices], list(poses)
    if not poses:
        raise HefesError("there is no pose to rebuild")
    sums, worst = np.zeros((2, len(rebuilders)))
    for first in range(0, len(poses), _BATCH):
        true = np.stack([head.cage_offsets(pose) for pose in poses[first : first + _BATCH]], axis=-1)
        for number, rebuilder in enumerate(rebuilders):
            wrong = (rebuilder.cage_offsets(rebuilder.observe(true)) - true).astype(np.float32)
            misses = _times(binding, wrong)
            squares = np.einsum("vkf,vkf->vf", misses, misses)
            sums[number] += (areas @ squares).sum()
            worst[number] = max(worst[number], squares.max())
    return [Miss(1e3 * (total / len(poses)) ** 0.5, 1e3 * most**0.5) for total, most in zip(sums, worst, strict=True)]


def face_of(head: Head) -> tuple[Array, Array]:
    """The surface's vertices that count as the face, and each one's share of its area."""
    areas = _areas(head.points, head.triangles)
    is_face = ((head.points > _FACE_M[0]) & (head.points < _FACE_M[1])).all(axis=1) & (head.light[:, 0] > _LEAST_SKY)
    vertices = np.flatnonzero(is_face & (head.tissue == Tissue.SKIN) & (areas > 0))
    return vertices, (areas[vertices] / areas[vertices].sum()).astype(np.float32)


def _times(matrix: Array | sparse.spmatrix, offsets: Array) -> Array:
    return (matrix @ offsets.reshape(len(offsets), -1)).reshape(-1, *offsets.shape[1:])


def _areas(points: Array, triangles: Array) -> Array:
    a, b, c = points[triangles.T].astype(float)
    return incidence(triangles, len(points)).T @ np.linalg.norm(np.cross(b - a, c - a), axis=1) / 6


def _least_bending(head: Head, reading: sparse.csr_matrix) -> Array:
    """A thin plate under tension, along the skin, through the landmarks. Those on the eyeballs bind nothing."""
    count = len(head.cage)
    # Both ways of cutting each quad, so that left and right are alike.
    triangles = head.quads[:, [0, 1, 2, 2, 3, 0, 1, 2, 3, 3, 0, 1]].reshape(-1, 3)
    corners = head.cage[triangles].astype(float)
    ahead, behind = np.roll(corners, -1, axis=1) - corners, np.roll(corners, 1, axis=1) - corners
    cotangents = (ahead * behind).sum(axis=2) / np.maximum(np.linalg.norm(np.cross(ahead, behind), axis=2), 1e-12)
    ends = np.roll(triangles, -1, axis=1).ravel(), np.roll(triangles, 1, axis=1).ravel()
    links = sparse.csr_matrix((cotangents.clip(0, 20).ravel() / 4, ends), (count, count))
    links = links + links.T
    laplacian = sparse.diags(np.asarray(links.sum(axis=1)).ravel()) - links
    areas = np.maximum(_areas(head.cage, triangles) / 2, 1e-8)
    energy = laplacian @ sparse.diags(1 / areas) @ laplacian + laplacian / _TENSION_M**2
    energy += sparse.diags(areas / (_TENSION_M * _REACH_M) ** 2)
    responses = splu(energy.tocsc()).solve(reading.T.toarray())
    return responses @ np.linalg.pinv(reading @ responses, 1e-12, hermitian=True)
