"""From a pose to servo positions, in a fixed handful of array operations.

A curve is a sum of ramps, each a channel clipped to the span of one straight piece. So every curve of every servo is
one product to pick the channels, one clip, and one product to add the ramps up.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hefes_ros.facs.channels import ChannelSet, Floats
from hefes_ros.robot.parts import Servo

_Ramp = tuple[tuple[str, ...], bool, float, float]  # channels, whether their maximum is taken, from, to
_CONSTANT: _Ramp = ((), False, 1.0, 1.0)
_FIXED, _SCALED, _OPENNESS = range(3)  # position = fixed + scaled * openness


class Mapping:
    def __init__(self, servos: Sequence[Servo], channels: ChannelSet) -> None:
        self.lowest = np.array([servo.lowest for servo in servos])
        self.highest = np.array([servo.highest for servo in servos])
        self.neutral = np.array([servo.neutral for servo in servos])
        self._count = len(servos)
        gains = _gains_by_ramp(servos)
        self._gains = np.array([gain.ravel() for gain in gains.values()])
        self._starts = np.array([ramp[2] for ramp in gains])
        self._ends = np.array([ramp[3] for ramp in gains])
        picks = np.zeros((2, len(channels), len(gains)))
        for column, (names, takes_maximum, _, _) in enumerate(gains):
            for side, name in enumerate(names):
                if takes_maximum:
                    picks[side, channels.index[name], column] = 1.0
                else:
                    picks[:, channels.index[name], column] = 1.0 / len(names)
        self._pick = picks[0]
        self._pick_other = picks[1] if any(ramp[1] for ramp in gains) else None

    def unlimited(self, pose: Floats) -> Floats:
        """What the curves ask for, before any limit. The pose must be within its channels' ranges."""
        inputs = pose.dot(self._pick)
        if self._pick_other is not None:
            inputs = np.maximum(inputs, pose.dot(self._pick_other))
        sums = np.minimum(np.maximum(inputs, self._starts), self._ends).dot(self._gains)
        count = self._count
        return sums[:count] + sums[count : 2 * count] * sums[2 * count :]


def _gains_by_ramp(servos: Sequence[Servo]) -> dict[_Ramp, Floats]:
    gains: dict[_Ramp, Floats] = {}

    def add(ramp: _Ramp, part: int, index: int, gain: float) -> None:
        if ramp not in gains:
            gains[ramp] = np.zeros((3, len(servos)))
        gains[ramp][part, index] += gain

    for index, servo in enumerate(servos):
        add(_CONSTANT, _FIXED, index, servo.neutral)
        add(_CONSTANT, _OPENNESS, index, 1.0)
        for curve in servo.curves:
            source = (curve.channels, servo.sides == "max" and len(curve.channels) == 2)
            part = _FIXED if curve.closes_lid else _SCALED
            if curve.closes_lid and servo.is_lid:
                add((*source, 0.0, 1.0), _OPENNESS, index, -1.0)
            for (start, first), (end, last) in pairwise(zip(curve.values, curve.offsets, strict=True)):
                # 0 is always a point. Pieces below it count from their upper end, so that rest is exactly neutral.
                slope = (last - first) / (end - start)
                add((*source, start, end), part, index, slope)
                add(_CONSTANT, part, index, -slope * (start if start >= 0 else end))
    return gains
