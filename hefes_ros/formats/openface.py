"""OpenFace's CSV, in every layout from 0.2 to 2.2, with any columns switched off."""

import math
import re

import numpy as np

from hefes_ros.base.errors import FileError
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.frames import Poses, Reading, frames_of_one_face
from hefes_ros.formats.table import Parser, Rows, Table, number, seconds

_FULL_SCALE = 5.0
_HIGHEST_USUAL_FPS = 500.0
_HEAD = ("poserx", "posery", "poserz")
_GAZE_ANGLES = ("gazeanglex", "gazeangley")
_TRUTHS = {"true": 1.0, "false": 0.0}
# From the camera's axes (x right, y down, z away) to those of a head that faces it (x forward, y left, z up).
_CAMERA_TO_HEAD = np.array([[0.0, 0.0, -1.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]])


def recognises(table: Table) -> bool:
    """`AU12_r` folds to our `AU12R`, so the other columns must tell them apart."""
    if any(re.fullmatch(r"au\d+l", key) for key in table.keys):
        return False
    if table.has("time") and not table.has("success"):
        return sum(bool(re.fullmatch(r"AU\d\d_r", name)) for name in table.names) > 1
    has_face = any(re.fullmatch(r"au\d+[rc]|poserx|gaze0x", key) for key in table.keys)
    return has_face and any(map(table.has, ("timestamp", "frame", "success")))


class Decoder:
    """Turns rows into poses, for a whole file and for one that is still growing."""

    holds = False

    def __init__(self, table: Table, reading: Reading) -> None:
        self._table, self._reading = table, reading
        self._units = _unit_keys(table, "r")
        self._full_scale = reading.full_scale
        if not self._units and _unit_keys(table, "c"):
            self._units, self._full_scale = _unit_keys(table, "c"), 1.0
            reading.note("it has no intensities (AU01_r...), so each action unit is either 0 or 1")
        self._has_head = table.has(*_HEAD)
        if not self._units and not self._has_head:
            raise FileError(table.path, "has neither action units nor the head's pose; run OpenFace with -aus -pose")
        self._gaze = _gaze_keys(table)
        if self._gaze and not self._has_head:
            reading.note("gaze was left out: it is relative to the camera, and the head's pose is not in the file")
            self._gaze = ()
        self.blinks = any(key[:-1] == "au45" for key in self._units)
        self.parsers: dict[str, Parser] = {"timestamp": seconds, "time": seconds, "success": _truth}
        self.parsers |= dict.fromkeys(["frame", "faceid", *self._units, *_HEAD, *self._gaze], number)

    def faces(self, rows: Rows) -> Floats:
        return rows["faceid"] if "faceid" in rows else np.zeros(len(rows))

    def check_one_row_a_face(self, rows: Rows) -> None:
        """Two faces without a face_id show as rows with the same frame and time."""
        clocks = rows.stacked([key for key in ("frame", "timestamp", "time") if key in rows])
        repeats = ~np.diff(np.column_stack([clocks, self.faces(rows)]), axis=0).any(axis=1)
        if repeats.any() and (clocks.any() or not self._reading.fps):  # all zeros are a folder of images
            cause = "repeats a frame, so it may be a second face, but no face_id tells the two apart"
            raise FileError(self._table.path, cause, f"line {rows.lines[np.argmax(repeats) + 1]}")

    def poses(self, rows: Rows) -> Poses:
        failed = rows["success"] != 1.0 if "success" in rows else np.zeros(len(rows), dtype=bool)
        units = rows.stacked(self._units)
        units[failed] = math.nan
        names, parts = [key[:-1] for key in self._units], [units / self._scale(units)]
        if self._has_head:
            angles = _head_and_gaze(rows.stacked(_HEAD), rows.stacked(self._gaze))
            angles[failed] = math.nan
            names += ["head_yaw", "head_pitch", "head_roll", "eye_yaw", "eye_pitch"][: angles.shape[1]]
            parts.append(angles)
        return Poses.named(names, np.hstack(parts), self._reading.channels)

    def _scale(self, units: Floats) -> float:
        """OpenFace writes 0..5 to two decimals. Divided by 5 afterwards, those are the multiples of 0.002 up to 1."""
        if self._full_scale is None and (units > 1.0).any():
            self._full_scale = _FULL_SCALE
        if self._full_scale is None and not _unit_keys(self._table, "c"):
            steps = units[units > 0.0] * 500.0
            if np.allclose(steps, np.round(steps), atol=1e-3) and np.count_nonzero(np.round(steps) % 5) >= 8:
                self._full_scale = 1.0
                self._reading.note("its intensities are already scaled to 0..1; --full-scale 5 says otherwise")
            elif len(steps) >= 500:
                self._reading.note("no intensity passes 1; if they are already scaled to 0..1, give --full-scale 1")
        return self._full_scale or _FULL_SCALE


def read(table: Table, reading: Reading) -> Recording:
    decoder = Decoder(table, reading)
    rows = table.read(decoder.parsers, reading.notes)
    faces, times = decoder.faces(rows), _times(rows, reading)
    chosen = reading.one_face(faces)
    decoder.check_one_row_a_face(rows)
    kept, poses = frames_of_one_face(times, decoder.poses(rows), chosen)
    return reading.tracked(times[kept], poses, rows.lines[kept])


def _truth(text: str) -> float:
    return _TRUTHS[text.casefold()] if text.casefold() in _TRUTHS else number(text)


def _unit_keys(table: Table, suffix: str) -> list[str]:
    return [key for key in table.keys if re.fullmatch(rf"au\d+{suffix}", key) and STANDARD.knows(key[:-1])]


def _gaze_keys(table: Table) -> tuple[str, ...]:
    last = "gaze1z" if table.has("gaze1z") else "gaze2z"  # as the earliest releases misnamed it
    vectors = ("gaze0x", "gaze0y", "gaze0z", "gaze1x", "gaze1y", last)
    return next((keys for keys in (_GAZE_ANGLES, vectors) if table.has(*keys)), ())


def _times(rows: Rows, reading: Reading) -> Floats:
    stamps = rows.columns.get("timestamp", rows.columns.get("time"))
    frames = rows.columns.get("frame")
    counts_frames = frames is not None and np.ptp(frames) > 0
    if reading.fps:
        if frames is not None and counts_frames:
            return frames / reading.fps
        steps = np.diff(stamps) != 0 if stamps is not None and np.ptp(stamps) > 0 else np.ones(len(rows) - 1)
        return np.append(0, np.cumsum(steps)) / reading.fps
    if stamps is None or np.ptp(stamps) == 0:
        if len(rows) == 1 or (not counts_frames and "faceid" in rows and len(np.unique(rows["faceid"])) == len(rows)):
            return np.zeros(len(rows))
        raise FileError(reading.path, "its time does not advance, as for a folder of images; give the rate with --fps")
    if (fps := (len(np.unique(stamps)) - 1) / np.ptp(stamps)) > _HIGHEST_USUAL_FPS:
        reading.note(f"its timestamps give {fps:.0f} frames a second; if that is wrong, give the true rate with --fps")
    return stamps


def _head_and_gaze(pose: Floats, gaze: Floats) -> Floats:
    """Yaw, pitch and roll by REP-103, from R = Rx Ry Rz. Then the gaze, which OpenFace gives relative to the camera."""
    head = _CAMERA_TO_HEAD @ _about(0, pose[:, 0]) @ _about(1, pose[:, 1]) @ _about(2, pose[:, 2]) @ _CAMERA_TO_HEAD.T
    angles = [*_yaw_and_pitch(head[:, :, 0]), np.arctan2(head[:, 2, 1], head[:, 2, 2])]
    if gaze.shape[1] == len(_GAZE_ANGLES):
        direction = np.column_stack([np.tan(gaze), -np.ones(len(gaze))])
    elif gaze.shape[1]:
        direction = gaze[:, :3] + gaze[:, 3:]
    else:
        return np.column_stack(angles)
    direction[~gaze.any(axis=1)] = math.nan  # zeros stand where it found the face but not the eyes
    return np.column_stack([*angles, *_yaw_and_pitch(np.einsum("nij,ni->nj", head, direction @ _CAMERA_TO_HEAD.T))])


def _about(axis: int, angles: Floats) -> Floats:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((len(angles), 3, 3))
    matrices[:, axis, axis] = 1.0
    matrices[:, first, first] = matrices[:, second, second] = np.cos(angles)
    matrices[:, second, first] = np.sin(angles)
    matrices[:, first, second] = -matrices[:, second, first]
    return matrices


def _yaw_and_pitch(directions: Floats) -> tuple[Floats, Floats]:
    forward, left, up = directions.T
    return np.arctan2(left, forward), np.arctan2(-up, np.hypot(forward, left))
