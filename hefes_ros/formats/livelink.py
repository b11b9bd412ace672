"""Live Link Face's CSV: a timecode, ARKit's 52 shapes, and the angles of the head and the eyes."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats, fold
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.blendshapes import shapes_matrix
from hefes_ros.formats.frames import Poses, Reading
from hefes_ros.formats.table import Parser, Table, number
from hefes_ros.formats.table_writer import number_cells, row_blocks, text_cells, write_table

ANGLES = tuple(part + axis for part in ("Head", "LeftEye", "RightEye") for axis in ("Yaw", "Pitch", "Roll"))
_HEAD = ("head_yaw", "head_pitch", "head_roll")
_HEAD_SIGN = -1.0  # the app's yaw is + to the right, as in its eye columns; its pitch + up; its roll + to the left
_APP_BASE = 60
_BASES = (24, 25, 30, 48, 50, 60, 90, 100, 120, 240)
_PACKING = 1000.0  # until the base is known, a timecode is kept as seconds * this + frames
_TIMECODE = re.compile(r"(\d\d?):(\d\d?):(\d\d?)[:;](\d{1,3}(?:\.\d*)?)")


def poses_of(shapes: Sequence[str], weights: Floats, head: Floats, channels: ChannelSet) -> Poses:
    """Head angles of exactly 0 throughout mean that the app's head rotation is off, so the head is left out."""
    if not (np.abs(head) > 0.0).any():
        return Poses.through(weights, shapes_matrix(tuple(shapes), channels), channels)
    values = np.hstack([weights, _HEAD_SIGN * head])
    return Poses.through(values, shapes_matrix((*shapes, *_HEAD), channels), channels)


def recognises(table: Table) -> bool:
    return table.has("timecode") and any(map(arkit.shape_name, table.names))


def read(table: Table, reading: Reading) -> Recording:
    shapes = [key for key in table.keys if arkit.shape_name(key)]
    head = [fold(name) for name in _HEAD] if table.has(*map(fold, _HEAD)) else []
    parsers: dict[str, Parser] = {"timecode": _packed, "blendshapecount": number}
    rows = table.read(parsers | dict.fromkeys(shapes + head, number), reading.notes, short_rows=True)
    weights, angles = rows.stacked(shapes) / (reading.full_scale or 1.0), rows.stacked(head)
    if "blendshapecount" in rows:
        no_face = rows["blendshapecount"] == 0
        weights[no_face] = angles[no_face] = math.nan
    if len(unknown := np.flatnonzero(np.isnan(rows["timecode"]))):
        raise FileError(table.path, "has no timecode", f"line {rows.lines[unknown[0]]}")
    whole, frames = np.divmod(rows["timecode"], _PACKING)
    whole += 86_400.0 * np.append(0, np.cumsum(np.diff(whole) < -80_000.0))  # a take may run past midnight
    times = whole - whole[0] + frames / _base(whole, frames, reading)
    return reading.tracked(times, poses_of(shapes, weights, angles, reading.channels), rows.lines)


def _packed(text: str) -> float:
    if not text:
        return math.nan
    if not (parts := _TIMECODE.fullmatch(text)):
        raise HefesError(f"{quoted(text)} is not a timecode such as 13:13:04:31.652")
    return (int(parts[1]) * 3600 + int(parts[2]) * 60 + int(parts[3])) * _PACKING + float(parts[4])


def _base(whole: Floats, frames: Floats, reading: Reading) -> float:
    """Frames in a second of timecode: the number that makes the step into a new second like every other step."""
    highest = math.floor(frames.max())
    if reading.fps:
        if highest >= math.ceil(reading.fps):
            raise FileError(reading.path, f"its timecodes count to frame {highest}, so --fps must be above that")
        return math.ceil(reading.fps)
    ticks, steps = np.diff(whole), np.diff(frames)
    if (ticks == 0).any() and (ticks == 1).any() and (step := np.median(steps[ticks == 0])) <= 4.5:
        estimate = np.median(step - steps[ticks == 1])
        for base in _BASES:
            if base > highest and abs(base - estimate) <= 0.5:
                if base != _APP_BASE:
                    reading.note(f"its timecodes count {base} frames a second")
                return base
    base = next((base for base in _BASES if base >= _APP_BASE and base > highest), 0)
    if not base:
        raise FileError(reading.path, f"its timecodes count to frame {highest}; give their base with --fps")
    if highest < 50 and len(frames) > 1:
        reading.note(f"its timecodes were taken to count {base} frames a second, as the app's do; --fps gives another")
    return base


def write(recording: Recording, path: Path) -> list[str]:
    """Returns what the format could not hold."""
    has_face = np.count_nonzero(~np.isnan(recording.values), axis=1) > 0
    if not has_face.any():
        raise HefesError("no frame holds a face, and Live Link Face's CSV cannot mark a gap")
    layout = STANDARD.layout(recording.names, ignore_unknown=True)
    captured = arkit.to_channels_matrix().any(axis=0) | ~STANDARD.facial
    is_capture = not (layout.claimed & ~captured).any()

    def blocks() -> Iterator[list[np.ndarray]]:
        for rows in row_blocks(len(has_face)):
            if len(times := recording.times[rows][has_face[rows]]):
                poses = np.nan_to_num(recording.values[rows][has_face[rows]]) @ layout.matrix
                texts = _timecodes(times), ["61"] * len(times)
                yield [*map(text_cells, texts), *map(number_cells, _values(poses, is_capture).T)]

    shapes = [name[0].upper() + name[1:] for name in arkit.NAMES]
    write_table(path, ["Timecode", "BlendShapeCount", *shapes, *ANGLES], blocks())
    notes = [f"{np.count_nonzero(~has_face)} frames without a face were left out"] if not has_face.all() else []
    if lost := [name for name in recording.names if not STANDARD.knows(name)]:
        notes.append(f"left out, since ARKit has no shape for them: {', '.join(lost)}")
    return notes


def _values(poses: Floats, is_capture: bool) -> Floats:
    weights = arkit.from_channels(poses)
    if not is_capture:  # mouthClose only corrects jawOpen, and deforms a mesh on its own
        close, jaw = arkit.NAMES.index("mouthClose"), arkit.NAMES.index("jawOpen")
        weights[:, close] = np.minimum(weights[:, close], weights[:, jaw])
    head = _HEAD_SIGN * poses[:, [STANDARD.index[name] for name in _HEAD]]
    yaw, pitch = poses[:, STANDARD.index["eye_yaw"]], poses[:, STANDARD.index["eye_pitch"]]
    eye = np.column_stack([-yaw, pitch, np.zeros(len(poses))])
    return np.hstack([weights, head, eye, eye])


def _timecodes(times: Floats) -> list[str]:
    whole, thousandths = np.divmod(np.round(times * _APP_BASE * 1000).astype(np.int64), _APP_BASE * 1000)
    return [
        f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}:{part // 1000:02}.{part % 1000:03}"
        for second, part in zip(whole.tolist(), thousandths.tolist(), strict=True)
    ]
