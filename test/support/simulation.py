"""Sources played through the real arbiter in simulated time."""

import numpy as np

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import EventKind
from hefes_ros.facs.channels import STANDARD
from hefes_ros.synthesis.library import Library


def simulate(source, seconds, rate=50, calls_per_second=5, channels=STANDARD):
    """`source(now, arbiter)` returns requests. The result is the frame times, and each channel's values."""
    arbiter = Arbiter(Library().expressions, channels)
    times, frames = np.arange(round(seconds * rate)) / rate, []
    for tick, now in enumerate(times.tolist()):
        for request in source(now, arbiter) if tick % (rate // calls_per_second) == 0 else ():
            verdict = arbiter.submit(request, now)
            assert verdict.kind != EventKind.REFUSED, verdict
        frames.append(arbiter.frame(now))
    return times, dict(zip(channels.names, np.array(frames).T, strict=True))


def stretches(is_on):
    """The first index, and the one past the last, of each run of True."""
    edges = np.flatnonzero(np.diff(np.r_[0, is_on, 0]))
    return edges.reshape(-1, 2)
