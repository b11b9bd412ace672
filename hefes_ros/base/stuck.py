"""Ends a process that Fast DDS will not let go.

If a peer comes or goes just as a participant closes, builds for older C libraries, as the ROS wheels are, spin for ever
and hold the GIL. No Python code can run then, so the kernel has to do it.
"""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_CPU_S = 2.0  # not wall time, so that a busy machine ends nothing
_is_ours = False


def claim_process() -> None:
    """A program that only uses our library is never ended."""
    global _is_ours
    _is_ours = True


@contextmanager
def ended_if_stuck() -> Iterator[None]:
    if _is_ours:
        signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_CPU_S)
    try:
        yield
    finally:
        if _is_ours:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.0)
