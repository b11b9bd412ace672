"""A timeline's values, from the same arbiter and the same requests as in live play."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import EventKind, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import ChannelSet, Floats
from hefes_ros.facs.recording import Recording
from hefes_ros.timeline.timeline import Timeline, start_of

MAX_FRAMES = 5_000_000


def frame_times(timeline: Timeline, rate: float) -> Floats:
    if not 0 < rate <= 1000 or timeline.duration * rate > MAX_FRAMES:
        raise HefesError(f"the frame rate must be above 0 and at most 1000, and give at most {MAX_FRAMES:,} frames")
    return np.arange(math.ceil(timeline.duration * rate - 1e-6) + 1) / rate


def poses(requests: Sequence[Request], channels: ChannelSet, times: Iterable[float]) -> Iterator[Floats]:
    """On a face that does nothing else. The requests are in order of their start, and the times rise."""
    arbiter, submitted = Arbiter(channels=channels), 0
    for time in times:
        while submitted < len(requests) and (start := start_of(requests[submitted])) <= time:
            if (verdict := arbiter.submit(requests[submitted], start)).kind == EventKind.REFUSED:
                raise HefesError(f"at {start:g} s, {verdict.source} is refused: {verdict.detail}")
            arbiter.take_events()
            submitted += 1
        yield arbiter.frame(time)


def sample(timeline: Timeline, rate: float) -> Recording:
    """The channels that the timeline claims at any time."""
    channels, times = timeline.channels, frame_times(timeline, rate)
    layouts = [channels.layout(names) for names in {tuple(request.names) for request in timeline.requests}]
    columns = np.flatnonzero(np.any([layout.claimed for layout in layouts], axis=0))
    values = np.empty((len(times), len(columns)))
    for row, pose in enumerate(poses(timeline.requests, channels, times.tolist())):
        values[row] = pose[columns]
    return Recording(tuple(channels.names[column] for column in columns), times, values, timeline.notes)
