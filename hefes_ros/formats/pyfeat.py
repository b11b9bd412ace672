"""py-feat's CSV. Its action units are probabilities, which serve as intensities."""

import math
import re

import numpy as np

from hefes_ros.base.errors import FileError
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.blendshapes import shapes_matrix
from hefes_ros.formats.frames import Poses, Reading, frames_of_one_face
from hefes_ros.formats.table import Parser, Rows, Table, number, seconds

MAX_FACES = 256
_ASSUMED_FPS = 30.0
_USUAL_FPS = (30.0, 25.0, 24.0, 30000 / 1001, 24000 / 1001, 60.0, 50.0, 60000 / 1001, 15.0, 20.0, 10.0, 120.0)
_BOX = ("facerectx", "facerecty", "facerectwidth", "facerectheight")
_ANGLES = ("yaw", "pitch", "roll")
_HEAD = ("head_yaw", "head_pitch", "head_roll")
_LANDMARKS = tuple(f"{axis}{point}" for point in (0, 16, 30, 36, 45) for axis in "xy")  # jaw's ends, nose, eye corners


def recognises(table: Table) -> bool:
    has_units = any(re.fullmatch(r"au\d+", key) for key in table.keys)
    return table.has("facerectx") or (has_units and table.has("frame") and not {"time", "timestamp"} & {*table.keys})


def read(table: Table, reading: Reading) -> Recording:
    units = [key for key in table.keys if re.fullmatch(r"au\d+", key) and STANDARD.knows(key)]
    shapes = [key for key in table.keys if len(key) > 6 and arkit.shape_name(key)]
    inputs: dict[str, int] = {}
    parsers: dict[str, Parser] = dict.fromkeys(["frame", *_BOX, *units, *shapes, *_ANGLES, *_LANDMARKS], number)
    parsers["approxtime"] = seconds
    parsers["input"] = lambda text: inputs.setdefault(text, len(inputs)) if text else math.nan
    rows = table.read(parsers, reading.notes, short_rows=not table.keys[-1].startswith("au"))
    if not units and not shapes:
        raise FileError(table.path, "has neither action units nor blendshapes")
    frames = _frame_numbers(rows, reading)
    chosen = reading.one_face(_faces(rows, frames, units + shapes, reading))

    # The action units win over the blendshapes, which add the channels that they lack, and the gaze.
    names, values = units + shapes, [rows.stacked(units + shapes) / (reading.full_scale or 1.0)]
    if not reading.full_scale and (values[0] > 2.0).any():
        raise FileError(table.path, "its action units pass 1; give their top, as in --full-scale 5")
    if table.has(*_ANGLES):
        names += _HEAD
        values.append(_head(table, rows, chosen, reading))
    if table.has("gazeyaw") and not shapes:
        reading.note("gaze_yaw and gaze_pitch were left out: their signs differ between py-feat's models")
    poses = Poses.through(np.hstack(values), shapes_matrix(tuple(names), reading.channels), reading.channels)
    kept, poses = frames_of_one_face(frames, poses, chosen)
    return reading.tracked(frames[kept] / _fps(rows, frames, reading), poses, rows.lines[kept])


def _frame_numbers(rows: Rows, reading: Reading) -> Floats:
    frames = rows["frame"] if "frame" in rows else np.arange(len(rows), dtype=float)
    if len(unknown := np.flatnonzero(np.isnan(frames))):
        raise FileError(reading.path, "has no frame number", f"line {rows.lines[unknown[0]]}")
    is_new_input = np.abs(np.diff(rows["input"])) > 0 if "input" in rows else np.zeros(len(rows) - 1, dtype=bool)
    if not is_new_input.any():
        return frames
    if "frame" in rows and (np.diff(frames)[~is_new_input] != 0).any():
        line = rows.lines[np.argmax(is_new_input) + 1]
        raise FileError(reading.path, "a second video begins here; save each in its own file", f"line {line}")
    if not reading.fps:
        raise FileError(reading.path, "holds separate images; if they are one sequence, give its rate with --fps")
    return np.append(0.0, np.cumsum(is_new_input))


def _faces(rows: Rows, frames: Floats, keys: list[str], reading: Reading) -> Floats:
    """Each row's face, or NaN. The rows of a frame come in no fixed order, so faces are followed by their boxes."""
    has_boxes = all(key in rows for key in _BOX)
    found = ~np.isnan(rows.stacked(keys)).all(axis=1)
    if has_boxes:
        found &= rows["facerectwidth"] != 0.0
    faces = np.where(found, 0.0, math.nan)
    seen = np.flatnonzero(found)
    if not (repeats := np.diff(frames[seen]) == 0).any():
        return faces
    if not has_boxes or np.isnan(rows.stacked(_BOX)[seen]).any():
        cause = "repeats a frame, so it may be a second face, but without every FaceRect the two cannot be told apart"
        raise FileError(reading.path, cause, f"line {rows.lines[seen[np.argmax(repeats) + 1]]}")
    x, y, width, height = rows.stacked(_BOX).T
    centres = x + width / 2 + 1j * (y + height / 2)
    firsts: list[float] = []
    latest: list[complex] = []
    for frame in np.split(seen, np.flatnonzero(~repeats) + 1):
        if len(latest) + len(frame) > MAX_FACES:
            raise FileError(reading.path, f"passes the limit of {MAX_FACES} faces")
        moves = sorted((abs(centres[row] - at), row, face) for row in frame for face, at in enumerate(latest))
        matched: dict[np.integer, int] = {}
        for distance, row, face in moves:
            if distance < 0.75 * width[row] and row not in matched and face not in matched.values():
                matched[row] = face
        for row in frame:
            if row not in matched:
                matched[row] = len(latest)
                latest.append(0j)
                firsts.append(centres[row].real)
            faces[row], latest[matched[row]] = matched[row], centres[row]
    faces[seen] = np.argsort(np.argsort(firsts))[faces[seen].astype(int)]  # numbered from the image's left
    return faces


def _fps(rows: Rows, frames: Floats, reading: Reading) -> float:
    """`approx_time` is frame / fps in whole seconds, so each row narrows the rate down."""
    if reading.fps or np.ptp(frames) == 0:
        return reading.fps or _ASSUMED_FPS
    whole = rows["approxtime"] if "approxtime" in rows else np.zeros(len(rows))
    if (late := whole >= 1.0).any():
        known = whole >= 0.0
        above, at_most = np.max(frames[known] / (whole[known] + 1.0)), np.min(frames[late] / whole[late])
        if 0.0 < above < at_most + 1e-9:
            fps = next((usual for usual in _USUAL_FPS if above < usual <= at_most + 1e-9), (above + at_most) / 2)
            reading.note(f"approx_time fits {fps:.5g} frames a second; --fps gives another rate")
            return float(fps)
    reading.note(f"it has no frame rate, so {_ASSUMED_FPS:g} a second was assumed; --fps gives the true one")
    return _ASSUMED_FPS


def _head(table: Table, rows: Rows, chosen: np.ndarray, reading: Reading) -> Floats:
    """The layouts with a position (X, Y, Z) have radians, and the older ones degrees and the opposite roll."""
    angles = rows.stacked(_ANGLES)
    in_radians = table.has("x", "y", "z") and not (np.abs(angles) > 2 * math.pi).any()
    head = angles * [-1, -1, 1] if in_radians else -np.radians(angles)
    if not table.has(*_LANDMARKS):
        return head
    # Releases with the same columns differ in their signs. The landmarks show which way the head really went.
    points = rows.stacked(_LANDMARKS)
    jaw_right, jaw_left, nose, eye_right, eye_left = (points[:, ::2] + 1j * points[:, 1::2]).T
    with np.errstate(all="ignore"):
        nose = (nose - (jaw_right + jaw_left) / 2) / (eye_left - eye_right)
        seen = np.column_stack([nose.real, nose.imag, -np.angle(eye_left - eye_right)])
        usable = chosen & np.isfinite(seen + head).all(axis=1)
        for axis, name in enumerate(_ANGLES if np.count_nonzero(usable) >= 3 else ()):
            stated = head[usable, axis]
            if np.ptp(stated) > 0.08 and np.corrcoef(stated, seen[usable, axis])[0, 1] < -0.8:
                head[:, axis] *= -1
                reading.note(
                    f"the sign of its {name} was taken from the landmarks, which contradict py-feat's usual one"
                )
    return head
