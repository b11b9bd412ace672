"""The weighted sum of a head's shapes, in which a closing lid takes over from all else that moves it."""

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.rig import Rig
from hefes_ros.facs.channels import STANDARD, Floats

_CLOSURES = [STANDARD.index["AU43L"], STANDARD.index["AU43R"]]
_BLOCK_VERTICES = 512


class Blendshapes:
    """Most shapes move a small part of the head. Vertices that the same shapes move are summed together, in blocks."""

    def __init__(self, rig: Rig, shapes: sparse.csc_matrix, lids: Array) -> None:
        """`shapes` has a column per shape, holding some numbers for each vertex in turn. `lids` is as in Head."""
        self._rig, width, entries = rig, shapes.shape[0] // len(lids), shapes.tocoo()
        is_moved = np.zeros((shapes.shape[1], len(lids)), bool)
        is_moved[entries.col, entries.row // width] = True
        closures = np.eye(len(STANDARD))[_CLOSURES]
        on_lids = (lids.T > 0) | [is_moved[rig.weights(closure) != 0].any(axis=0) for closure in closures]
        # The left lid, both, the right, then the rest: each lid's vertices lie in one run.
        part = np.array([3, 0, 2, 1])[on_lids[0] + 2 * on_lids[1]]
        order = np.lexsort([*is_moved[np.argsort(is_moved.sum(axis=1))], part])
        order = order[is_moved.sum(axis=0)[order] > 0]
        self._shape, self._places = (len(order) + 1, width), np.full(len(lids), len(order))  # the last row stays 0
        self._places[order] = np.arange(len(order))
        rows = shapes.tocsr()[(width * order[:, None] + np.arange(width)).ravel()].astype(np.float32)
        self._blocks = []
        for start in range(0, rows.shape[0], width * _BLOCK_VERTICES):
            block = rows[start : start + width * _BLOCK_VERTICES]
            used = np.unique(block.indices).astype(np.intp)
            self._blocks.append((slice(start, start + block.shape[0]), used, block[:, used].T.toarray(order="C")))
        self._lids = []
        for closure, share, parts in zip(closures, lids.T, ((0, 2), (1, 3)), strict=True):
            run = slice(*np.searchsorted(part[order], parts))
            self._lids.append((run, np.repeat(share[order[run], None], width, axis=1), self._sum(closure)[run]))

    def at(self, pose: Floats) -> Array:
        """A row per vertex."""
        others = pose.copy()
        others[_CLOSURES] = 0.0
        total = self._sum(others)
        for closure, (run, share, shut) in zip(pose[_CLOSURES].tolist(), self._lids, strict=True):
            if closure:
                total[run] = total[run] * (1 - closure * share) + closure * shut
        return total.take(self._places, axis=0)

    def _sum(self, pose: Floats) -> Array:
        weights, total = self._rig.weights(pose).astype(np.float32), np.zeros(self._shape, np.float32)
        flat = total.ravel()
        for run, used, shapes in self._blocks:
            np.dot(weights[used], shapes, out=flat[run])
        return total
