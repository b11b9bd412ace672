"""Irregular beats at a rate that may change."""

import math

import numpy as np


class Rhythm:
    """Intervals are log-normal, as those between blinks and between fixations are."""

    def __init__(self, rng: np.random.Generator, irregularity: float) -> None:
        self._rng, self._irregularity = rng, irregularity
        self._last: float | None = None
        self._relative_interval = self._draw()

    def beat(self, now: float, until: float, per_minute: float, shortest_s: float = 0.0) -> float | None:
        """The time of the next beat, if it falls before `until`. Its length is then used up."""
        if self._last is None or per_minute <= 0.0:
            self._last = now
        if per_minute <= 0.0:
            return None
        due = max(self._last + max(self._relative_interval * 60.0 / per_minute, shortest_s), now)
        if due > until:
            return None
        self._last, self._relative_interval = due, self._draw()
        return due

    def coming_interval_s(self, per_minute: float) -> float:
        return self._relative_interval * 60.0 / per_minute

    def _draw(self) -> float:
        return math.exp(self._rng.normal(-(self._irregularity**2) / 2, self._irregularity))  # its mean is 1
