"""FAPs from channels and back, by a table that was measured on the default head. It needs no head itself.

An array of FAPs has 68 columns, FAP 1 first. The columns of FAPs 1 and 2 are not used here.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from hefes_ros.base.files import builtin_file
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs.channels import STANDARD, Floats, Mask
from hefes_ros.facs.mpeg4 import ANGLE_UNIT_RAD, FAP_INDEX, FAPS, ONE_WAY, STEPS
from hefes_ros.facs.response import FACIAL, ROWS, Inverse, Response
from hefes_ros.facs.thrifty_fit import USUAL

FAP_FILE = builtin_file("mpeg4/fap_table.yaml")
ANGLES = {
    "head_yaw": ("head_yaw",),
    "head_pitch": ("head_pitch",),
    "head_roll": ("head_roll",),
    "eye_yaw": ("yaw_l_eyeball", "yaw_r_eyeball"),
    "eye_pitch": ("pitch_l_eyeball", "pitch_r_eyeball"),
}
_JAW = FAP_INDEX["open_jaw"]
_UPPER_LIDS = [FAP_INDEX["close_t_l_eyelid"], FAP_INDEX["close_t_r_eyelid"]]
# An opening jaw drags the mouth's corners and the top lip's sides down. Some files say so, and others leave it to the
# player; read the wrong way, an open mouth would smile. The way that fits a file better is taken.
_DRAGGED = np.array([fap.number in (8, 9, 12, 13, 55, 56, 59, 60) for fap in FAPS])
_ROUNDING_MM = 0.001
_OWN_HEAD_MM = 0.05  # a file with more misfit was made for another head
# A millimetre shows far more on a lid.
_SALIENCE = np.array([3.0 if "eyelid" in fap.name else 1.0 for fap in FAPS])
_UNSTATED = 0.2  # the weight of a FAP that a file never sets: its author left that point to the player


@dataclass(frozen=True, eq=False)
class FapTable:
    values: Floats  # [ROWS, 68]: the FAPs of each channel at 1
    step_mm: Floats  # [68]: one step of each FAP on the default head; 0 for those that no channel moves
    response: Response

    def of(self, name: str) -> dict[str, int]:
        """The FAPs, by name, of one facial channel at 1."""
        row = self.values[ROWS.index(name)]
        return {fap.name: int(value) for fap, value in zip(FAPS, row, strict=True) if value}

    def moved_by(self, claimed: Mask) -> Mask:
        """The FAPs that some of these standard channels move."""
        rows = np.r_[claimed[: len(FACIAL)], [claimed[STANDARD.index["eye_pitch"]]] * 2]
        moved = np.count_nonzero(self.values[rows], axis=0) > 0
        for name, faps in ANGLES.items():
            moved[[FAP_INDEX[fap] for fap in faps]] = claimed[STANDARD.index[name]]
        return moved

    def to_faps(self, poses: Floats) -> Floats:
        """[frames, 68] of [frames, the standard channels], not rounded."""
        faps = self.response.readings(poses) / np.where(self.step_mm > 0.0, self.step_mm, 1.0)
        for name, angles in ANGLES.items():
            faps[:, [FAP_INDEX[fap] for fap in angles]] = poses[:, [STANDARD.index[name]]] / ANGLE_UNIT_RAD
        return one_way(faps)

    def to_channels(self, faps: Floats, stated: Mask | None = None) -> tuple[Floats, Mask]:
        """Poses, with their angles not clamped, and the channels that the `stated` FAPs (or else all) can show."""
        stated = np.ones(len(FAPS), dtype=bool) if stated is None else stated
        angles, shown = np.zeros((len(faps), len(STANDARD))), self.response.shows(stated)
        has_angle = np.zeros_like(shown)
        for name, names in ANGLES.items():
            if columns := [FAP_INDEX[fap] for fap in names if stated[FAP_INDEX[fap]]]:
                angles[:, STANDARD.index[name]] = faps[:, columns].mean(axis=1) * ANGLE_UNIT_RAD
                has_angle[STANDARD.index[name]] = True
        pitch = STANDARD.clamp(angles)[:, STANDARD.index["eye_pitch"]] * stated[_UPPER_LIDS].any()
        weights = np.where(stated, 1.0, _UNSTATED) * _SALIENCE
        exact = Inverse(self.response, np.diag(weights)[:, self.step_mm > 0.0], shown, _ROUNDING_MM)
        readings = one_way(faps) * self.step_mm
        inverse = exact
        if exact.suited_to(readings, pitch).misfit > _OWN_HEAD_MM:
            readings = self._within_reach(readings)
            inverse = exact.suited_to(readings, pitch)
            dragged = readings + np.outer(readings[:, _JAW] / self._open_jaw[_JAW], self._open_jaw * _DRAGGED)
            if (other := exact.suited_to(dragged, pitch)).misfit < inverse.misfit:
                readings, inverse = dragged, other
        poses = inverse.poses(readings, pitch)
        return poses + angles, shown | has_angle

    @property
    def _open_jaw(self) -> Floats:
        return self.response.moves[ROWS.index("AU27")]

    def _within_reach(self, readings: Floats) -> Floats:
        """A frown deeper than ours must not call on every other channel that lowers the brow a little."""
        moves = self.response.moves
        usual = moves[np.flatnonzero(USUAL)]
        lowest = np.minimum(np.minimum(usual, 0.0).sum(axis=0), moves.min(axis=0))
        return np.clip(readings, lowest, np.maximum(np.maximum(usual, 0.0).sum(axis=0), moves.max(axis=0)))


def one_way(faps: Floats) -> Floats:
    """Without the negative values that the standard forbids."""
    return np.maximum(faps, [0.0 if fap.number in ONE_WAY else -np.inf for fap in FAPS])


@cache
def fap_table() -> FapTable:
    file = read_yaml(FAP_FILE).versioned_fields(1, ("units", "lids", "channels"))
    units = {unit: size.number() for unit, size in file["units"].entries().items()}
    channels = file["channels"].entries()
    values = np.array([_row(channels[name]) for name in ROWS])
    step_mm = np.array([units.get(fap.unit, 0.0) / STEPS for fap in FAPS]) * values.any(axis=0)
    opening = values[: len(FACIAL), _JAW]
    lids = np.array([_row(lid) for lid in file["lids"].elements()])
    return FapTable(values, step_mm, Response(values * step_mm, lids, opening / opening.max()))


def _row(faps: Field) -> Floats:
    row = np.zeros(len(FAPS))
    for name, value in faps.entries().items():
        row[FAP_INDEX[name]] = value.number()
    return row
