"""How far and how fast a calibrated head can move, in terms of channels."""

import math
from collections.abc import Mapping

import numpy as np

from hefes_ros.robot.calibration import Calibration

_REACH_STEPS = 48


def travel_time_s(calibration: Calibration, to: Mapping[str, float], start: Mapping[str, float] | None = None) -> float:
    """The time that the slowest servo needs from standstill at one pose to standstill at another."""
    ends, starts = (calibration.positions(calibration.channels.pose(pose)) for pose in (to, start or {}))
    longest = 0.0
    for servo in calibration.servos:
        distance = abs(ends[servo.name] - starts[servo.name])
        if math.isinf(servo.acceleration):
            longest = max(longest, distance / servo.speed)
        elif distance:
            top_speed = min(servo.speed, math.sqrt(distance * servo.acceleration))
            longest = max(longest, distance / top_speed + top_speed / servo.acceleration)
    return longest


def reach(calibration: Calibration, name: str) -> tuple[float, float]:
    """The span of a channel within which some servo still follows it."""
    channel = calibration.channels.channels[calibration.channels.index[name]]

    def furthest(limit: float) -> float:
        values = np.linspace(0.0, limit, _REACH_STEPS + 1)
        positions = np.array(
            [list(calibration.positions(calibration.channels.pose({name: v})).values()) for v in values]
        )
        moving = np.flatnonzero(np.diff(positions, axis=0).any(axis=1))
        return float(values[moving[-1] + 1]) if len(moving) else 0.0

    return furthest(channel.lowest), furthest(channel.highest)
