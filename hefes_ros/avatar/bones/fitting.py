"""Finds the pose of the facial bones that comes nearest to a blendshape."""

import numpy as np
from scipy import linalg, sparse
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.bones.face_bones import FaceBones
from hefes_ros.avatar.bones.pose import BonePose
from hefes_ros.avatar.geometry import Array

# Many poses give nearly the same skin. The smallest is the one that serves other avatars too, so a move of 1 mm, a
# turn of 1 radian and a doubling each cost as much as this many mm² of error, at one vertex in a thousand.
_COSTS = (0.003, 10.0, 10.0)
_MOST_STEPS, _SETTLED_MM = 30, 1e-3


def explained(wanted: Array, made: Array) -> float:
    """The share of a shape's squared movement that another accounts for."""
    return float(1 - ((wanted - made) ** 2).sum() / (wanted**2).sum())


class PoseFitter:
    """Damped least squares over each bone's move, turn and scale. The slopes at rest serve every step."""

    def __init__(self, face: FaceBones) -> None:
        self._face, self._slopes = face, _slopes_at_rest(face)
        self._costs = np.tile(np.repeat(_COSTS, 3), len(face.names)) * len(face.rows) / 1000
        normal = (self._slopes.T @ self._slopes).toarray()
        normal[np.diag_indices_from(normal)] += self._costs
        self._factors = linalg.cho_factor(normal, overwrite_a=True)

    def fit(self, offsets: Array) -> BonePose:
        """`offsets` are as `FaceBones.offsets` gives them."""
        wanted = offsets[self._face.rows] @ self._face.to_face[:3, :3].T
        values = best = np.zeros(len(self._costs))
        misses, least = wanted, (wanted**2).sum()
        for _ in range(_MOST_STEPS):
            pull = self._slopes.T @ misses.ravel() - self._costs * values
            values = values + linalg.cho_solve(self._factors, pull, check_finite=False)
            before, misses = misses, wanted - self._face.skinned(self._matrices(values))
            if (cost := (misses**2).sum() + self._costs @ values**2) < least:
                best, least = values, cost
            if np.abs(misses - before).max() < _SETTLED_MM:
                break
        return self._face.pose_of(self._matrices(best))

    def _matrices(self, values: Array) -> Array:
        moves, turns, stretches = np.hsplit(values.reshape(-1, 9), 3)
        matrices, joints = np.tile(np.eye(4), (len(moves), 1, 1)), self._face.joints
        matrices[:, :3, :3] = Rotation.from_rotvec(turns).as_matrix() * (1 + stretches[:, None])
        matrices[:, :3, 3] = joints + moves - np.einsum("bjk,bk->bj", matrices[:, :3, :3], joints)
        return matrices


def _slopes_at_rest(face: FaceBones) -> sparse.csr_matrix:
    """(3 x vertices, 9 x bones). A bone moves its own skin and that of all the bones that it carries."""
    carries = np.eye(len(face.names))
    for number, parent in enumerate(face.parents):
        if parent >= 0:
            carries[number] += carries[parent]
    shares = (face.weights @ sparse.csr_matrix(carries)).tocoo()
    arms = face.points[shares.row] - face.joints[shares.col]
    moving = np.tile(np.eye(3), (len(arms), 1, 1))
    blocks = np.concatenate([moving, np.cross(arms[:, None], moving), arms[:, None] * moving], axis=2)
    rows, columns = np.broadcast_arrays(
        3 * shares.row[:, None, None] + np.arange(3)[:, None], 9 * shares.col[:, None, None] + np.arange(9)
    )
    entries = (blocks * shares.data[:, None, None])[blocks != 0], (rows[blocks != 0], columns[blocks != 0])
    return sparse.csr_matrix(entries, (3 * len(face.rows), 9 * len(face.names)))
