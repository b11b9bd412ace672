"""Curves and recordings as requests of a size that a message carries easily."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hefes_ros.animation.request import Request
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.recording import Recording

_VALUES_PER_REQUEST = 20_000
_LONGEST_BRIDGED_GAP_S = 0.3
_LONGEST_REQUEST_S = 120.0  # a message's times are float32, which by then is still exact to 10 us


def keyframe_requests(template: Request, names: Sequence[str], times: Floats, values: Floats) -> Iterator[Request]:
    """One curve, cut into requests that replace each other. `values` is [times, names]; `times` are the timeline's."""
    first = 0
    while True:
        stop = min(
            first + max(_VALUES_PER_REQUEST // len(names), 8),
            int(times.searchsorted(times[first] + _LONGEST_REQUEST_S)),
        )
        following = _quiet_key(values, first + (stop - first + 1) // 2, stop) if stop < len(times) - 2 else len(times)
        rows = slice(first, following + 3)  # past the next one's start, so that the slopes there are the curve's own
        yield replace(
            template,
            names=list(names),
            values=values[rows].ravel(),
            times=times[rows] - times[first],
            start=float(times[first]),
        )
        if following == len(times):
            return
        first = following


def _quiet_key(values: Floats, first: int, last: int) -> int:
    """Where least moves. A request's first slope is a one-sided guess, and there it matters least."""
    return first + int(np.abs(np.diff(values[first : last + 3], axis=0)).max(axis=1)[:-1].argmin())


def unbroken_runs(recording: Recording) -> Iterator[tuple[list[int], np.ndarray]]:
    """Columns that are known together, and each stretch of rows in which they are. Short gaps are bridged."""
    known = ~np.isnan(recording.values)
    columns_by_gaps: dict[bytes, list[int]] = {}
    for column in np.flatnonzero(known.any(axis=0)).tolist():
        columns_by_gaps.setdefault(known[:, column].tobytes(), []).append(column)
    for columns in columns_by_gaps.values():
        rows = np.flatnonzero(known[:, columns[0]])
        is_gap = (np.diff(rows) > 1) & (np.diff(recording.times[rows]) > _LONGEST_BRIDGED_GAP_S)
        for run in np.split(rows, np.flatnonzero(is_gap) + 1):
            yield columns, run


def recording_requests(template: Request, recording: Recording, at: float) -> list[Request]:
    """In a gap the channels are let go, not set to 0."""
    requests: list[Request] = []
    for columns, rows in unbroken_runs(recording):
        group, names = (
            replace(template, source=f"{template.source}.{columns[0]}"),
            [recording.names[c] for c in columns],
        )
        requests += keyframe_requests(group, names, at + recording.times[rows], recording.values[rows][:, columns])
    return requests
