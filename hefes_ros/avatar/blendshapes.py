"""The weighted sum of a head's shapes, in which a closing lid takes over from all else that moves it."""

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.rig import Rig
from hefes_ros.facs.channels import STANDARD, Floats

_CLOSURES = [STANDARD.index["AU43L"], STANDARD.index["AU43R"]]


class Blendshapes:
    def __init__(self, rig: Rig, shapes: sparse.csc_matrix, lids: Array) -> None:
        """`shapes` has a column per shape, holding some numbers for each vertex in turn. `lids` is as in Head."""
        self._rig, self._size, self._vertex_count = rig, shapes.shape[0], len(lids)
        self._moving = np.unique(shapes.indices).astype(np.intp)
        self._shapes = np.ascontiguousarray(shapes[self._moving].toarray().T)
        self._lids = []
        for closure, share in zip(np.eye(len(STANDARD))[_CLOSURES], lids.T, strict=True):
            shut, share = self._sum(closure), np.repeat(share, self._size // len(lids))
            region = np.flatnonzero((share > 0) | (shut != 0))
            self._lids.append((region, share[region], shut[region]))

    def at(self, pose: Floats) -> Array:
        """A row per vertex."""
        others = pose.copy()
        others[_CLOSURES] = 0.0
        total = self._sum(others)
        for closure, (region, share, shut) in zip(pose[_CLOSURES].tolist(), self._lids, strict=True):
            if closure:
                total[region] = total[region] * (1 - closure * share) + closure * shut
        return total.reshape(self._vertex_count, -1)

    def _sum(self, pose: Floats) -> Array:
        total = np.zeros(self._size, np.float32)
        total[self._moving] = self._rig.weights(pose).astype(np.float32) @ self._shapes
        return total
