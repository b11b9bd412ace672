"""The pieces of a mesh that are not its skin: teeth and a tongue go with a jaw, lashes and beards with the skin."""

import numpy as np
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, ramp
from hefes_ros.avatar.imported.features import Pieces
from hefes_ros.avatar.rigging.influence import Skin

_FURTHEST_RIDER_MM, _LONGEST_LASH_MM = 14.0, 16.0
_BITE_SLOPE = 0.12  # the back teeth meet higher than the front ones


class Followers:
    def __init__(self, skin: Skin, pieces: Pieces, is_skin: Array, is_eye: Array) -> None:
        points, lips = skin.points, (skin.place("2.2") + skin.place("2.3")) / 2
        self._is_skin = is_skin
        in_mouth = (np.abs(pieces.middle - lips + (0, 0, 45)) < (42, 32, 42)).all(axis=1)
        in_mouth &= (pieces.size < (90, 80, 120)).all(axis=1) & (pieces.high[:, 2] < lips[2] + 1)
        in_mouth = in_mouth[pieces.of] & ~is_skin
        is_below, is_lower_piece = (
            at[:, 1] < lips[1] - 1.5 + _BITE_SLOPE * (lips[2] - 8 - at[:, 2]).clip(0) for at in (points, pieces.middle)
        )
        below = (np.bincount(pieces.of, is_below) / np.bincount(pieces.of))[pieces.of]
        is_both_rows = (np.abs(below - 0.5) < 0.2) & (pieces.size[pieces.of, 0] > 30) & (pieces.size[pieces.of, 1] > 22)
        is_tongue = in_mouth & (pieces.of == (pieces.of[skin.at["6.1"]] if "6.1" in skin.at else -1))
        self._on_jaw = is_tongue | in_mouth & np.where(is_both_rows, is_below, is_lower_piece[pieces.of])
        self.has_tongue = bool(is_tongue.any())
        self._tongue = np.zeros(len(points))
        if self.has_tongue:
            is_tongue &= is_below | ~is_both_rows
            self._tongue = is_tongue * ramp(skin.place("6.1")[2] - 60, skin.place("6.1")[2], points[:, 2])

        others, flesh = np.flatnonzero(~is_skin & ~is_eye & ~in_mouth), np.flatnonzero(is_skin)
        away, carriers = np.zeros(len(points)), np.zeros(len(points), int)
        away[others], nearest = cKDTree(points[flesh]).query(points[others])
        carriers[others] = flesh[nearest]
        for name in skin.openings.keys() - {"lip"}:
            lids, from_rim = skin.openings[name], np.full(len(points), np.inf)
            from_rim[others] = cKDTree(points[lids.loop]).query(points[others])[0]
            is_lash = ((pieces.most(from_rim) < _LONGEST_LASH_MM) & (-pieces.most(-from_rim) < 3))[pieces.of]
            top, bottom = lids.edge_at(points, points[:, 0])
            is_upper = points[:, 1] > bottom + (top - bottom) / 3
            for row, own in ((lids.upper, is_lash & is_upper), (lids.lower, is_lash & ~is_upper)):
                carriers[own] = row[np.abs(points[own, :1] - points[row, 0]).argmin(axis=1)]
        is_fringe = pieces.high[:, 1] > skin.place("4.3")[1] + 20
        self._riders = others[((pieces.most(away) < _FURTHEST_RIDER_MM) & ~is_fringe)[pieces.of[others]]]
        self._carriers = carriers[self._riders]

    def with_them(self, of_skin: Array, of_jaw: Array, of_tongue: Array) -> Array:
        offsets = of_skin * self._is_skin[:, None] + of_jaw * self._on_jaw[:, None] + np.outer(self._tongue, of_tongue)
        offsets[self._riders] = offsets[self._carriers]
        return offsets
