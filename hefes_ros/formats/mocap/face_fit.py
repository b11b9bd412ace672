"""One face's markers beside the default head's feature points: their axes, their units, and the poses they show."""

from collections.abc import Sequence

import numpy as np

from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.facs.fap_table import fap_table, one_way
from hefes_ros.facs.mpeg4 import FAPS, FEATURE_POINTS, STANDARD_FAPUS, STEPS, fapus
from hefes_ros.facs.point_table import POINT_INDEX, point_table
from hefes_ros.facs.response import Inverse, Response
from hefes_ros.formats.mocap.naming import HEAD

NOISE_MM = 0.05  # the least that is assumed, after smoothing
_TRUSTED_MM = (0.2, 0.6)  # a misfit that noise explains, and one that says that this face moves otherwise than ours
_SKIN_MM = 0.3  # even the stillest skin moves this much
_LEAST_REACH_MM = 8.0
_MOST_FROM_USUAL = 1.4  # a FAPU's ratio to the face's size; further off, it is the marker that is misplaced
_FAPU_OF_REGION = {"eyes": "ES IRISD ES", "brows": "ES ENS ENS", "nose": "ENS ENS ENS", "cheeks": "ES ENS ES"}
_FAPU_OF_MOUTH = "MW MNS MNS"


class MarkerSet:
    """`places` has a feature point, or HEAD, for each marker."""

    def __init__(self, places: Sequence[str]) -> None:
        table = point_table()
        self.places, self.on_face = list(places), np.array([place != HEAD for place in places])
        points = np.array([POINT_INDEX.get(place, 0) for place in places])
        self.rest = table.rest[points]
        self._columns, moving = (3 * points[:, None] + np.arange(3)).ravel(), np.repeat(self.on_face, 3)
        whole = table.response
        self.response = Response(
            whole.moves[:, self._columns] * moving, whole.lids[:, self._columns] * moving, whole.jaw
        )
        travel = np.linalg.norm(self.response.moves.reshape(-1, len(places), 3), axis=2)
        # Reference markers decide the head's pose. Without them, the skin that moves least stands in.
        self.stillness = 1.0 / (_SKIN_MM**2 + (travel**2).mean(axis=0) * 10)
        self.reach_mm = _LEAST_REACH_MM + 1.5 * np.sort(travel, axis=0)[-2:].sum(axis=0)

    def shows(self, seen: Mask) -> Mask:
        """The channels that these markers can tell."""
        known = np.zeros(3 * len(POINT_INDEX), dtype=bool)
        known[self._columns[np.repeat(seen & self.on_face, 3)]] = True
        return point_table().response.shows(known)

    def placing(self, shape: Floats) -> tuple[Floats, Floats, Floats]:
        """`shape @ matrix + offset` lies best on the default head. Returns both, and each marker's miss in mm.

        The matrix mirrors only where that fits clearly better, as with left-handed axes.
        """
        own, goal = shape[self.on_face], self.rest[self.on_face]
        centred = own - own.mean(axis=0)
        moments = centred.T @ (goal - goal.mean(axis=0))
        fits = []
        for turn in (nearest_turn(moments), nearest_turn(moments, mirrored=True)):
            matrix = turn * (turn * moments).sum() / max((centred**2).sum(), 1e-30)
            offset = goal.mean(axis=0) - own.mean(axis=0) @ matrix
            fits.append((matrix, offset, np.linalg.norm(shape @ matrix + offset - self.rest, axis=1) * self.on_face))
        return fits[int(np.linalg.norm(fits[1][2]) < 0.6 * np.linalg.norm(fits[0][2]))]

    def fapu_gains(self, neutral: Floats) -> Floats:
        """[markers, 3]: what turns this face's millimetres into the default head's, by the FAPU of each.

        No marker sits on a pupil or inside the lips. Such points are placed as on the default head, and then moved
        along with the markers near them.
        """
        rest, ours = point_table().rest, self.rest[self.on_face]
        nearness = 1.0 / (np.linalg.norm(rest[:, None] - ours, axis=2) ** 4 + 1e-6)
        points = rest + nearness / nearness.sum(axis=1, keepdims=True) @ (neutral[self.on_face] - ours)
        own, usual = (fapus(dict(zip(FEATURE_POINTS, each, strict=True))) for each in (points, rest))
        gain = {
            unit: np.clip(usual[unit] / max(own[unit], 1e-6), 1 / _MOST_FROM_USUAL, _MOST_FROM_USUAL)
            for unit in STANDARD_FAPUS
        }
        regions = [FEATURE_POINTS[place].region if place != HEAD else "nose" for place in self.places]
        return np.array(
            [[gain[unit] for unit in _FAPU_OF_REGION.get(each, _FAPU_OF_MOUTH).split()] for each in regions]
        )


class FaceFit:
    """Readings are [frames, 3 x markers]: the movement from `neutral`, in the default head's millimetres.

    What is left of the head's motion in them, from noise on the reference markers or from skin that stood in for
    those, is fitted along with the channels.
    """

    def __init__(self, markers: MarkerSet, neutral: Floats, gains: Floats) -> None:
        self._markers = markers
        turns = np.cross(np.eye(3)[:, None], neutral - neutral.mean(axis=0))
        shifts = np.broadcast_to(np.eye(3)[:, None], turns.shape)
        self._rigid = (np.concatenate([turns, shifts]) * gains).reshape(6, -1)

    def inverse(self, seen: Mask, misfit: float = NOISE_MM) -> Inverse:
        used = np.eye(3 * len(seen))[:, np.repeat(seen, 3)]
        beside_rigid = np.linalg.svd(self._rigid @ used)[2][6:].T
        trust = float(np.interp(misfit, _TRUSTED_MM, (1.0, 0.0)))
        return Inverse(self._markers.response, used @ beside_rigid, self._markers.shows(seen), misfit, trust)

    def remainder(self, readings: Floats, poses: Floats, seen: Mask) -> tuple[Floats, Floats]:
        """The head's small turn, as a rotation vector, and the movement that neither it nor the poses explain."""
        left = (readings - self._markers.response.readings(poses)) * np.repeat(seen, 3)
        rigid = self._rigid * np.repeat(seen, 3)
        amounts = left @ np.linalg.pinv(rigid)
        return amounts[:, :3], left - amounts @ rigid

    def faps(self, poses: Floats, remainder: Floats) -> Floats:
        """A FAP whose point has a marker is as measured. The others follow from the poses."""
        return one_way(fap_table().to_faps(poses) + remainder @ self._to_faps())

    def stated(self, shown: Mask) -> Mask:
        return fap_table().moved_by(shown) | self._to_faps().any(axis=0)

    def _to_faps(self) -> Floats:
        units, places = fapus(dict(zip(FEATURE_POINTS, point_table().rest, strict=True))), self._markers.places
        matrix = np.zeros((len(places), 3, len(FAPS)))
        for fap in FAPS:
            if fap.axis is not None and fap.point in places:
                matrix[places.index(fap.point), :, fap.number - 1] = fap.axis * STEPS / units[fap.unit]
        return matrix.reshape(-1, len(FAPS))
