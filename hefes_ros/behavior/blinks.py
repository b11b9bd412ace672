"""Blinks with human timing. The lids' figures are those of VanderWerf and others, 2003."""

import numpy as np

from hefes_ros.animation.request import Priority, Request
from hefes_ros.behavior.rhythm import Rhythm

SOURCE = "behavior/blink"
SPEAKING_RATE_FACTOR = 26 / 17  # in conversation against at rest; Bentivoglio and others, 1997
_CLOSING_S, _OPENING_S = (0.092, 0.017), (0.242, 0.055)  # mean and standard deviation
_SHUT_S = 0.04  # a frame at the paper's 25 Hz, so that every rate shows the eyes shut
_WIRE_DELAY_S = 0.03


class Blinks:
    def __init__(self, rng: np.random.Generator, lid_closing_s: float = 0.0) -> None:
        """`lid_closing_s` is the least that the head's lids need."""
        self._rng, self._lid_closing_s = rng, lid_closing_s
        self._rhythm = Rhythm(rng, irregularity=0.6)
        self._last_length_s = 0.0

    def plan(self, now: float, until: float, per_minute: float) -> list[Request]:
        start = self._rhythm.beat(now, until, per_minute, shortest_s=self._last_length_s + 0.1)
        if start is None:
            return []
        closing, opening = (
            mean + spread * np.clip(self._rng.normal(), -2.5, 2.5) for mean, spread in (_CLOSING_S, _OPENING_S)
        )
        # A servo that is limited in speed can fall behind by most of its travel time.
        lag = self._lid_closing_s + _WIRE_DELAY_S - closing / 2 if self._lid_closing_s else 0.0
        shut = max(_SHUT_S, lag)
        self._last_length_s = closing + shut + opening
        request = Request(SOURCE, names=["AU43"], values=[1.0], priority=Priority.BLINK, start=start)
        request.attack, request.hold, request.release = float(closing), float(shut), float(opening)
        return [request]
