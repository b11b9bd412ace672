"""What a timeline does to each channel and servo, from the arbiter that plays it."""

import re
from typing import Any

import numpy as np

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import Floats
from hefes_ros.robot.calibration import Calibration
from hefes_ros.timeline.clips import CURVE_RELEASE_S
from hefes_ros.timeline.reading import parse_timeline
from hefes_ros.timeline.sampling import poses
from hefes_ros.timeline.timeline import Stage, Timeline, end_of, start_of
from hefes_ros.timeline.writing import few_keys

_CHART_POINTS = 400
_KEY_RATE_HZ = 50.0
_KEY_TOLERANCE = 0.02  # too little to see, and few enough keys to edit
_MOST_KEYED_S = 3600.0


def resolve(text: str, stage: Stage) -> Timeline:
    try:
        return parse_timeline(text, stage)
    except HefesError as error:
        raise HefesError(_in_the_editors_words(str(error))) from None


def _in_the_editors_words(message: str) -> str:
    """Its lines are those of a text that the user never sees."""
    return re.sub(r"^the timeline, line \d+ \((?:tracks\.)?(.*?)\): ", r"\1: ", message)


def chart(timeline: Timeline, calibration: Calibration | None, start: float, end: float) -> dict[str, Any]:
    """Only what leaves its rest between `start` and `end` is listed."""
    end = min(end, timeline.duration)
    times = np.linspace(min(start, end), end, _CHART_POINTS)
    values = _sampled(timeline, times)
    servos = {}
    if calibration:
        positions = np.array([list(calibration.positions(pose).values()) for pose in values])
        servos = _moving(list(calibration.index), positions, calibration.mapping.neutral)
    return {
        "start": times[0],
        "end": end,
        "duration": timeline.duration,
        "channels": _moving(list(timeline.channels.names), values, np.zeros(len(timeline.channels))),
        "servos": servos,
        **_uses(timeline),
        "ends": [[*place, clip_end] for place, clip_end in timeline.clip_ends.items()],
        "notes": [_in_the_editors_words(note) for note in timeline.notes],
    }


def keys_of(timeline: Timeline, name: str) -> list[tuple[float, float]]:
    """A few keys that do what the timeline does to a channel, and end with it."""
    if timeline.duration > _MOST_KEYED_S:
        raise HefesError(f"only a timeline of up to {_MOST_KEYED_S / 60:g} minutes can be turned into keys")
    spelling, channels = timeline.channels.spelling(name), timeline.channels
    column = spelling.indices[0]
    sources = {request.source for request in timeline.requests if channels.layout(request.names).claimed[column]}
    requests = [request for request in timeline.requests if request.source in sources]
    end = max(timeline.duration - CURVE_RELEASE_S, 0.1)
    times = np.linspace(0.0, end, max(round(end * _KEY_RATE_HZ), 2) + 1).round(3)
    values = np.array([pose[column] for pose in poses(requests, channels, times.tolist())]) / spelling.gain
    return list(few_keys(times, values, _KEY_TOLERANCE).items())


def _sampled(timeline: Timeline, times: Floats) -> Floats:
    recent = [r for r in timeline.requests if start_of(r) <= times[-1] and times[0] < end_of(r) + 2 * r.attack + 1]
    # A request that is left out may have ended an earlier one of its source, so those go too.
    last_ended = {r.source: start_of(r) for r in timeline.requests if end_of(r) + 2 * r.attack + 1 <= times[0]}
    recent = [r for r in recent if start_of(r) > last_ended.get(r.source, -np.inf)]
    return np.array(list(poses(recent, timeline.channels, times.tolist())))


def _moving(names: list[str], rows: Floats, rest: Floats) -> dict[str, list[float]]:
    columns = np.flatnonzero(np.abs(rows - rest).max(axis=0) > 1e-4)
    return {names[column]: rows[:, column].round(4).tolist() for column in columns}


def _uses(timeline: Timeline) -> dict[str, list[str]]:
    """The channels that some clip moves at any time, and the left ones that do not always do as the right ones."""
    channels, names = timeline.channels, np.array(timeline.channels.names)
    lefts = np.flatnonzero(np.char.endswith(names[:-1], "L"))  # each is followed by its right one
    is_used, is_uneven = np.zeros(len(names), dtype=bool), np.zeros(len(lefts), dtype=bool)
    for request in timeline.requests:
        rows = np.reshape(request.values, (-1, len(request.names))) @ channels.layout(request.names).matrix
        is_used |= np.abs(rows).max(axis=0) > 0.02
        is_uneven |= np.abs(rows[:, lefts] - rows[:, lefts + 1]).max(axis=0) > 0.02
    return {"used": names[is_used].tolist(), "uneven": names[lefts[is_uneven]].tolist()}
