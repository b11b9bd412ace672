"""Writes a recording as markers on the default head, in TRC: a take to try, or to drive another rig with."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.mpeg4 import FEATURE_POINTS
from hefes_ros.facs.point_table import POINT_INDEX, point_table
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.mocap.markers import MAX_POSITIONS
from hefes_ros.formats.mocap.naming import NAMES
from hefes_ros.formats.steady import steady_values
from hefes_ros.formats.table_writer import row_blocks

_HEADBAND = {"head_left": "11.3", "head_right": "11.2", "head_top": "11.4", "head_back": "11.6"}
_NO_PLACE_FOR_A_MARKER = ("3.7", "3.11", "6.1")


def marker_points() -> dict[str, str]:
    """The feature point of each marker that is written, by its name."""
    points = dict(_HEADBAND)
    for point, names in NAMES.items():
        name, twin = names.split(",")[0].replace(" ", "_"), FEATURE_POINTS[point].mirror
        if point not in _NO_PLACE_FOR_A_MARKER:
            points |= {name: point} if twin == point else {f"left_{name}": point, f"right_{name}": twin}
    return points


def write_trc(recording: Recording, path: Path) -> list[str]:
    points = marker_points()
    rate, values = steady_values(recording.times, np.nan_to_num(recording.values), MAX_POSITIONS // len(points))
    matrix = STANDARD.layout(recording.names, ignore_unknown=True).matrix
    header: list[Sequence[object]] = [
        ["PathFileType", 4, "(X/Y/Z)", "simulated"],
        [
            "DataRate",
            "CameraRate",
            "NumFrames",
            "NumMarkers",
            "Units",
            "OrigDataRate",
            "OrigDataStartFrame",
            "OrigNumFrames",
        ],
        [rate, rate, len(values), len(points), "mm", rate, 1, len(values)],
        ["Frame#", "Time", *(f"{name}\t\t" for name in points)],
        ["", "", *(f"{axis}{number + 1}" for number in range(len(points)) for axis in "XYZ")],
        [],
    ]
    with path.open("w", newline="\n") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in header)
        for rows in row_blocks(len(values)):
            frames = np.arange(*rows.indices(len(values)))
            positions = _positions(values[rows] @ matrix, [POINT_INDEX[point] for point in points.values()])
            table = np.column_stack([frames + 1, frames / rate, positions.reshape(len(frames), -1)])
            np.savetxt(file, table, ["%d", "%.6f", *["%.3f"] * (3 * len(points))], "\t")
    return ["the markers are simulated on the default head; they show neither the gaze nor the tongue, nor any gap"]


def _positions(poses: Floats, indices: list[int]) -> Floats:
    from scipy.spatial.transform import Rotation

    table = point_table()
    neck = table.rest[POINT_INDEX["7.1"]]
    upright = (table.rest + table.response.readings(poses).reshape(len(poses), -1, 3))[:, indices] - neck
    angles = poses[:, [STANDARD.index[name] for name in ("head_yaw", "head_pitch", "head_roll")]]
    return upright @ Rotation.from_euler("YXZ", angles).as_matrix().swapaxes(1, 2) + neck
