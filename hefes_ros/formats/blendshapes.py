"""ARKit or MediaPipe blendshapes by name, in JSON: a list of `{"time": ..., "blendshapes": {name: weight}}`."""

import json
import math
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import MEGABYTE, read_bytes
from hefes_ros.base.numbers import MAX_NUMBER
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import ChannelSet, Floats, fold
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.frames import Poses, Reading
from hefes_ros.formats.table import MAX_ROWS, number

MAX_BYTES = 256 * MEGABYTE
MAX_NAMES = 1024
MAX_NAME_LENGTH = 256
_SHAPE_KEYS = ("blendshapes", "faceblendshapes", "categories", "weights")
_TIME_KEYS = {"time": 1.0, "timestamp": 1.0, "t": 1.0, "timems": 1e-3, "timestampms": 1e-3}
_FOREIGN_ANGLES = ("headYaw", "headPitch", "headRoll")  # each writer has its own signs; ours are spelt `head_yaw`
_key = lru_cache(maxsize=4096)(fold)


@lru_cache(maxsize=64)
def shapes_matrix(names: tuple[str, ...], channels: ChannelSet) -> Floats:
    """From ARKit's names and our own channels' to a pose. The row of any other name is 0."""
    matrix = arkit.to_channels_matrix(names, channels, ignore_unknown=True)
    ours = ["" if arkit.shape_name(name) or name in _FOREIGN_ANGLES else name for name in names]
    layout = channels.layout(ours, ignore_unknown=True)
    return np.where(layout.claimed, layout.matrix, matrix)


def unused_names(names: Sequence[str], matrix: Floats) -> list[str]:
    return [names[row] for row in np.flatnonzero(~matrix.any(axis=1)).tolist() if fold(names[row]) != "neutral"]


def named_pose(
    names: Sequence[str], weights: Sequence[float], channels: ChannelSet, full_scale: float = 0.0
) -> tuple[Floats, list[str]]:
    """One frame as a pose with NaN for what it does not give, and the names that have no channel."""
    if len(names) != len(weights):
        raise HefesError(f"unequal lengths: {len(weights)} values for {len(names)} names")
    if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise HefesError(f"it passes the limit of {MAX_NAMES} names, or of {MAX_NAME_LENGTH} characters in one")
    values = np.array([weights], dtype=float)
    if (np.abs(values) > MAX_NUMBER).any():
        raise HefesError("a weight is not a finite number, or is absurdly large")
    matrix = shapes_matrix(tuple(names), channels)
    scaled = _scaled(values, matrix, channels, full_scale, "the parameter full_scale")
    return Poses.through(scaled, matrix, channels).pose(0, channels), unused_names(names, matrix)


def _scaled(weights: Floats, matrix: Floats, channels: ChannelSet, full_scale: float | None, option: str) -> Floats:
    """Unity and others count to 100. Clamped, such weights would give a face with everything at its limit."""
    is_angle = (matrix[:, channels.lowest < 0.0] == 1.0).any(axis=1)
    is_weight = matrix.any(axis=1) & ~is_angle
    if full_scale:
        return weights / np.where(is_weight, full_scale, 1.0)
    if (weights[:, is_weight] > 2.0).any():
        raise HefesError(f"its weights reach {np.nanmax(weights[:, is_weight]):g}; give their top with {option}")
    return weights


def recognises(head: bytes) -> bool:
    return head.decode(json.detect_encoding(head), errors="replace").lstrip().startswith(("[", "{"))


def read(reading: Reading) -> Recording:
    frames = _frames(reading)
    names, weights, times = _columns(frames, reading)
    matrix = shapes_matrix(names, reading.channels)
    if not matrix.any():
        raise FileError(reading.path, 'holds no ARKit blendshapes; a frame is {"time": 0, "blendshapes": {...}}')
    if unused := unused_names(names, matrix):
        reading.note(f"left out, for want of a channel: {', '.join(map(quoted, unused[:12]))}")
    try:
        weights = _scaled(weights, matrix, reading.channels, reading.full_scale, "--full-scale")
    except HefesError as error:
        raise FileError(reading.path, str(error)) from None
    places = np.arange(1, len(times) + 1)
    times = _from_zero(times, reading)
    return reading.recording(times, Poses.through(weights, matrix, reading.channels), places, "frame")


def _frames(reading: Reading) -> list[Any]:
    content = read_bytes(reading.path, MAX_BYTES)
    text = content.decode(json.detect_encoding(content), errors="replace")
    del content
    try:
        documents = list(_documents(text))
    except json.JSONDecodeError as error:
        raise FileError(reading.path, f"is not JSON: {error.msg}", f"line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise FileError(reading.path, "is nested too deeply, or holds too long a number") from None
    if len(documents) == 1 and isinstance(documents[0], dict) and not _field(documents[0], _SHAPE_KEYS):
        documents = [value for value in documents[0].values() if isinstance(value, list)]  # as in {"frames": [...]}
    frames = documents[0] if len(documents) == 1 and isinstance(documents[0], list) else documents
    if len(frames) > MAX_ROWS:
        raise FileError(reading.path, f"passes the limit of {MAX_ROWS:,} frames")
    return frames


def _documents(text: str) -> Iterator[Any]:
    """One, or one a line."""
    decoder, position = json.JSONDecoder(), 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            document, position = decoder.raw_decode(text, position)
            yield document


def _columns(frames: list[Any], reading: Reading) -> tuple[tuple[str, ...], Floats, Floats]:
    """The names, their weights as [frames, names], and the times."""
    runs: dict[tuple[str, ...], tuple[list[int], array]] = {}  # frames by the names that they have
    columns: dict[str, int] = {}
    times = np.full(len(frames), math.nan)
    for row, frame in enumerate(frames):
        try:
            if not isinstance(frame, dict):
                raise HefesError('is not like {"time": 0, "blendshapes": {...}}')
            if timing := _field(frame, tuple(_TIME_KEYS)):
                times[row] = _number(frame[timing]) * _TIME_KEYS[_key(timing)]
            shapes = _shapes(frame, reading.face)
            if tuple(shapes) not in runs:
                runs[tuple(shapes)] = [], array("d")
                for name in shapes:
                    columns.setdefault(_spelling(name), len(columns))
                if len(columns) > MAX_NAMES:
                    raise HefesError(f"passes the limit of {MAX_NAMES} names")
            rows, weights = runs[tuple(shapes)]
            rows.append(row)
            weights.extend([value if type(value) is float else _number(value) for value in shapes.values()])
        except HefesError as error:
            raise FileError(reading.path, str(error), f"frame {row + 1}") from None
    if len(frames) * len(columns) > 64 * MAX_ROWS:
        raise FileError(reading.path, f"passes the limit of {64 * MAX_ROWS:,} values")
    table = np.full((len(frames), len(columns)), math.nan)
    for names, (rows, weights) in runs.items():
        positions = [columns[_spelling(name)] for name in names]
        table[np.ix_(rows, positions)] = np.reshape(weights, (len(rows), len(names)))
    if len(endless := np.flatnonzero((np.abs(table) > MAX_NUMBER).any(axis=1))):
        cause = "has a weight that is not a finite number, or is absurdly large"
        raise FileError(reading.path, cause, f"frame {endless[0] + 1}")
    return tuple(columns), table, times


@lru_cache(maxsize=4096)
def _spelling(name: str) -> str:
    return arkit.shape_name(name) or name.strip()


def _field(record: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((name for name in record if _key(name) in keys), None)


def _shapes(frame: dict[str, Any], face: int | None) -> dict[str, Any]:
    """By name. MediaPipe has a list of faces, each a list of categories."""
    if (key := _field(frame, _SHAPE_KEYS)) is None:
        return {name: value for name, value in frame.items() if arkit.shape_name(name)}
    shapes = frame[key] or []
    if _key(key) == "faceblendshapes" and isinstance(shapes, list):
        if len(shapes) > 1 and face is None:
            raise HefesError(f"holds {len(shapes)} faces; choose one of 0..{len(shapes) - 1} with --face")
        shapes = shapes[face or 0] if 0 <= (face or 0) < len(shapes) else []
    if isinstance(shapes, dict):
        if "categories" not in shapes:
            return shapes
        shapes = shapes["categories"]
    try:
        return {str(entry.get("categoryName") or entry["category_name"]): entry["score"] for entry in shapes}
    except (AttributeError, KeyError, TypeError):
        raise HefesError(f"{quoted(key)} must give each weight with its name") from None


def _number(value: Any) -> float:
    if type(value) is int and abs(value) < 1e18:
        return float(value)
    return math.nan if value is None else number(str(value)[:100].strip())


def _from_zero(times: Floats, reading: Reading) -> Floats:
    if reading.fps:
        return np.arange(len(times)) / reading.fps
    if np.isnan(times).all() and len(times) > 1:
        raise FileError(reading.path, "its frames have no time; give the frame rate with --fps")
    if len(times) > 2 and np.median(np.diff(times)) >= 5.0:
        raise FileError(reading.path, "its times look like milliseconds; call them time_ms, or give --fps")
    if times[0] > 0.0:
        reading.note(f"its first frame, at {times[0]:g} s, became time 0")
    return times - times[0] if len(times) > 1 else np.zeros(1)
