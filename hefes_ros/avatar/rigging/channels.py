"""Which channels a set of feature points can show, and the FAPs of the shapes that show them."""

from collections.abc import Collection

import numpy as np

from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.fap_table import fap_table
from hefes_ros.facs.mpeg4 import FAP_INDEX, FAPS, REGIONS
from hefes_ros.facs.response import ROWS
from hefes_ros.facs.shape_names import Choice, motions_of

JAW, _SEAL = "AU27", "mouthClose"
_LEAST_SHOWN, _WELL_SHOWN = 0.4, 0.9  # of the squares of the points' movements
_LEAST_MM = 0.6
# A lip's inner edge and its outline move much alike, so either point serves for both.
_INNER, _OUTER = ([f"{group}.{first + n}" for n in range(8)] for group, first in ((2, 2), (8, 1)))
_ACROSS_THE_LIP = dict(zip(_INNER + _OUTER, _OUTER + _INNER, strict=True))


def choose_channels(moving: Collection[str]) -> tuple[Choice, dict[str, Floats]]:
    """With the FAPs of each shape. All that open the jaw share one, so that together they never open it too far."""
    table = dict(zip(ROWS, fap_table().values, strict=True))
    steps_mm, opening = fap_table().step_mm, FAP_INDEX["open_jaw"]
    is_moving = np.array([fap.point in moving or _ACROSS_THE_LIP.get(fap.point) in moving for fap in FAPS])
    is_tongue = np.array([fap.point in REGIONS["tongue"] for fap in FAPS])
    shown, approximated, shapes = {}, set(), {JAW: table[JAW]}
    for row, faps in table.items():
        squares = (faps * steps_mm * (~is_tongue | (row == "AU19"))) ** 2
        if squares.max() < _LEAST_MM**2 or (share := squares[is_moving].sum() / squares.sum()) < _LEAST_SHOWN:
            continue
        if row == "AU19" and "6.1" not in moving:  # it would only open the mouth
            continue
        weights = {JAW: faps[opening] / table[JAW][opening]}
        if row == "AU8":  # it shuts the lips over a dropped jaw, and goes no further than the jaw has
            weights = {_SEAL: table["AU26"][opening] / table[JAW][opening]}
            shapes[_SEAL] = faps / weights[_SEAL]
        elif np.abs((rest := faps - weights[JAW] * table[JAW]) * steps_mm).max() > _LEAST_MM / 2:
            weights[row], shapes[row] = 1.0, rest
        ((motion, per_unit),) = motions_of(row)
        shown[motion] = {(name, ""): weight * per_unit for name, weight in weights.items() if weight}
        if share < _WELL_SHOWN and motion < len(STANDARD):
            approximated.add(motion)
    if STANDARD.index["AU26"] not in shown:
        shown.pop(STANDARD.index["AU8"], None)
    return Choice(shown, frozenset(approximated & shown.keys()), ()), shapes


def missing_channels(choice: Choice) -> list[str]:
    return [name for index, name in enumerate(STANDARD.names) if STANDARD.facial[index] and index not in choice.shown]
