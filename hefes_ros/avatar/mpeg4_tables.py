"""Measures the default head for data/mpeg4, so that converting needs no head.

Run `python -m hefes_ros.avatar.mpeg4_tables` after a change to the default rig.
"""

from typing import Any

import numpy as np

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.feature_points import CAGE_VERTICES, feature_points
from hefes_ros.avatar.head import Head
from hefes_ros.base.files import write_atomically
from hefes_ros.base.yaml_file import to_yaml
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.fap_table import FAP_FILE
from hefes_ros.facs.mpeg4 import FAPS, FEATURE_POINTS, ONE_WAY, STANDARD_FAPUS, STEPS, fapus
from hefes_ros.facs.point_table import POINT_FILE
from hefes_ros.facs.response import ROWS

_WITH_THE_JAW = (14, 16, 18, 43, 44, 45, 46)  # FAPs that count from where the open jaw has carried their point
_LOWER_TEETH = "9.11"
_CREDIT = "# Measured on the default head by `python -m hefes_ros.avatar.mpeg4_tables`; do not edit.\n"
_FAP_TITLE = """\
# The FAPs of each channel at 1. AU8 is measured with the jaw open. AU63 and AU64 are the lids that follow the gaze.
# `lids` is the share of a FAP that the left and the right lid's closure takes over. `units` are millimetres.
"""
_POINT_TITLE = """\
# MPEG-4's feature points at rest, and how far each channel at 1 moves them: millimetres to the left, up and forward.
# `lids` is the share of a point's movement that the left and the right lid's closure takes over.
"""


def measure(head: Head) -> tuple[dict[str, Any], dict[str, Any]]:
    """The contents of the FAP table and of the point table."""
    rest = _millimetres(head, {})
    moves = {row: _moves(head, row) for row in ROWS}
    units = {unit: round(size, 2) for unit, size in fapus(rest).items() if unit in STANDARD_FAPUS}
    shares = [{name: float(lid[vertex]) for name, vertex in CAGE_VERTICES.items()} for lid in head.lids.T]
    lids = [{name: round(share, 2) for name, share in lid.items() if share >= 0.01} for lid in shares]
    faps = {
        "version": 1,
        "units": units,
        "lids": [{fap.name: lid[fap.point] for fap in FAPS if fap.point in lid} for lid in lids],
        "channels": {row: _faps(moves[row], moves["AU27"], units) for row in ROWS},
    }
    points = {"version": 1, "rest": _rounded(rest, -1.0), "lids": lids}
    return faps, points | {"channels": {row: _rounded(moves[row], 0.03) for row in ROWS}}


def _millimetres(head: Head, pose: dict[str, float]) -> dict[str, Floats]:
    points = feature_points(head, pose)
    return {name: 1e3 * points[name].astype(float) for name in FEATURE_POINTS}


def _moves(head: Head, row: str) -> dict[str, Floats]:
    base = {"AU27": 1.0} if row == "AU8" else {}
    before, after = _millimetres(head, base), _millimetres(head, base | {row: 1.0})
    return {name: after[name] - before[name] for name in FEATURE_POINTS}


def _faps(moves: dict[str, Floats], jaw: dict[str, Floats], units: dict[str, float]) -> dict[str, int]:
    opening = max(moves[_LOWER_TEETH][1] / jaw[_LOWER_TEETH][1], 0.0)
    values = {}
    for fap in FAPS:
        if fap.axis is None or fap.name.endswith("eyeball"):
            continue
        carried = opening * jaw[fap.point]
        move = carried if fap.name == "open_jaw" else moves[fap.point] - carried * (fap.number in _WITH_THE_JAW)
        value = round(float(move @ fap.axis) / units[fap.unit] * STEPS)
        if value > 1 or (value < -1 and fap.number not in ONE_WAY):
            values[fap.name] = value
    return values


def _rounded(points: dict[str, Floats], least: float) -> dict[str, list[float]]:
    return {name: (np.round(point, 2) + 0.0).tolist() for name, point in points.items() if np.abs(point).max() > least}


if __name__ == "__main__":
    tables = measure(load_default_head())
    for path, title, table in zip((FAP_FILE, POINT_FILE), (_FAP_TITLE, _POINT_TITLE), tables, strict=True):
        write_atomically(path, _CREDIT + title + to_yaml(table, compact_leaves=True))
        print(f"wrote {path}")
