"""Lip curves to motion requests. Speech holds the mouth only while it sounds, so an emotion returns in each pause."""

import numpy as np

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.recording import Recording

SOURCE = "speech"
ATTACK_S = 0.08
RELEASE_S = 0.2
PAUSE_S = 0.3  # a rest this long gives the mouth back
_LONGEST_ROWS = 1000  # keeps each message small
_OVERLAP_ROWS = 30


def speech_requests(
    lips: Recording,
    start: float,
    source: str = SOURCE,
    *,
    lead_s: float = 0.0,
    intensity: float = 1.0,
    priority: int = Priority.SPEECH,
) -> list[Request]:
    """A request per phrase, in order, for audio whose first sample is heard at `start`.

    Each begins `ATTACK_S + lead_s` ahead of its sound, so that it has the whole mouth by the first consonant. One that
    arrives late joins its curve where it is by then. `intensity` scales the opening and leaves closures as they are.
    """
    values = scaled(lips.names, np.nan_to_num(lips.values), intensity)
    moving = np.flatnonzero(values.any(axis=1))
    if not len(moving):
        return []
    pauses = np.flatnonzero((np.diff(moving) > 1) & (np.diff(lips.times[moving]) > PAUSE_S))
    requests = []
    for first, last in zip(moving[np.r_[0, pauses + 1]], moving[np.r_[pauses, -1]], strict=True):
        first, stop = max(first - 1, 0), last + 2
        for row in range(first, last + 1, _LONGEST_ROWS):
            rows = slice(row, min(row + _LONGEST_ROWS + _OVERLAP_ROWS, stop))
            begin = float(lips.times[row]) - (ATTACK_S if row == first else 0.0)
            requests.append(
                Request(
                    source=source,
                    names=lips.names,
                    values=values[rows].ravel(),  # type: ignore[arg-type]
                    times=lips.times[rows] - begin,  # type: ignore[arg-type]
                    priority=priority,
                    start=start + begin - lead_s,
                    attack=ATTACK_S,
                    hold=0.0,
                    release=RELEASE_S,
                )
            )
    return requests


def cut_off(source: str = SOURCE) -> Request:
    """Drops what waits, and gives the mouth back within `RELEASE_S`."""
    return Request(source=source, mode=Mode.CANCEL)


def scaled(names: tuple[str, ...], values: Floats, intensity: float) -> Floats:
    if intensity == 1.0:
        return values
    return np.minimum(values * [1.0 if name.startswith("AU24") else intensity for name in names], 1.0)
