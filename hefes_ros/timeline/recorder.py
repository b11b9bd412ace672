"""Collects the frames of a live face into a recording."""

from array import array
from collections.abc import Sequence

import numpy as np

from hefes_ros.animation.clock import MotionClock
from hefes_ros.facs.recording import Recording

MAX_FRAMES = 1_000_000


class Recorder:
    def __init__(self) -> None:
        self._clock = MotionClock()
        self._names: tuple[str, ...] = ()
        self._times, self._values = array("d"), array("f")

    @property
    def duration(self) -> float:
        return self._times[-1] - self._times[0] if self._times else 0.0

    @property
    def frames(self) -> int:
        return len(self._times)

    def add(self, stamp_ns: int, names: Sequence[str], values: Sequence[float]) -> None:
        """The first frame fixes the channels."""
        time = self._clock.read(stamp_ns)
        if len(names) != len(values) or self.frames >= MAX_FRAMES or (self._times and time < self._times[-1] + 1e-3):
            return
        self._names = self._names or tuple(names)
        if tuple(names) != self._names:
            by_name = dict(zip(names, values, strict=True))
            values = [by_name.get(name, np.nan) for name in self._names]
        self._values.extend(values)
        self._times.append(time)

    def recording(self) -> Recording:
        times = np.array(self._times)
        return Recording(self._names, times - times[0], np.array(self._values, dtype=float).reshape(len(times), -1))
