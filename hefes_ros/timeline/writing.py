"""A recording as a timeline that a person can read and edit: a few keys to each curve."""

from pathlib import Path
from typing import Any

import numpy as np

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import MEGABYTE, write_atomically
from hefes_ros.base.pchip import pchip_curve
from hefes_ros.base.yaml_file import to_yaml
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.recording import Recording
from hefes_ros.timeline.keyframes import unbroken_runs
from hefes_ros.timeline.reading import MAX_BYTES, VERSION

TOLERANCE = 0.005


def write_timeline(recording: Recording, path: Path) -> None:
    write_atomically(path, timeline_text(recording, path))


def timeline_text(recording: Recording, path: Path, description: str = "") -> str:
    """Its curves stay within TOLERANCE of the recording at each of its frames. A gap parts two clips."""
    clips: list[dict[str, Any]] = []
    for columns, rows in unbroken_runs(recording):
        times, first = np.unique(np.round(recording.times[rows] - recording.times[rows[0]], 4), return_index=True)
        curves = {recording.names[c]: few_keys(times, recording.values[rows[first], c]) for c in columns}
        clips.append({"at": round(float(recording.times[rows[0]]), 4), "curves": curves})
    if not clips:
        raise FileError(path, "would be empty, since no channel has a value")
    header = {"version": VERSION, "description": description} if description else {"version": VERSION}
    text = to_yaml({**header, "tracks": {"recorded": sorted(clips, key=lambda clip: clip["at"])}}, compact_leaves=True)
    if len(text) > MAX_BYTES:
        raise FileError(path, f"would pass the limit of {MAX_BYTES // MEGABYTE} MB; a .csv holds it, and plays too")
    return text


def few_keys(times: Floats, values: Floats, tolerance: float = TOLERANCE) -> dict[float, float]:
    """Adds the worst-fitting frame of each piece until the curve through the keys fits."""
    rounded = np.round(values, 4) + 0.0
    is_key = np.zeros(len(times), dtype=bool)
    is_key[[0, -1]] = True
    while len(times) > 2:
        keys = np.flatnonzero(is_key)
        errors = np.abs(pchip_curve(times[keys], rounded[keys, None], times)[:, 0] - values)
        if errors.max() <= tolerance:
            break
        worst_in_piece = np.maximum.reduceat(errors, keys)[np.cumsum(is_key) - 1]
        candidates = np.flatnonzero((errors == worst_in_piece) & (errors > tolerance))
        is_key[candidates[np.unique(keys.searchsorted(candidates), return_index=True)[1]]] = True
    return dict(zip(times[is_key].tolist(), rounded[is_key].tolist(), strict=True))
