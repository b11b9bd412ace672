"""How speech is fitted to a face: how wide, and how early."""

import math
from dataclasses import dataclass

from hefes_ros.facs.visemes import CLOSED, SHAPES
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.parts import Servo

_LONGEST_LEAD_S = 0.25
_LEAD_SHARE = 0.3  # of the longest move, since most are shorter; with more, the lips part again before the p is heard


@dataclass(frozen=True)
class Style:
    intensity: float = 1.0
    lead_s: float = 0.0  # how long before its sound a motion is asked for
    audio_latency_s: float = 0.0  # from the player to the ear


def servo_lead_s(calibration: Calibration) -> float:
    """About how far the slowest lip or jaw servo lags behind speech."""
    shut = calibration.positions(calibration.channels.pose(SHAPES[CLOSED]))
    travel_s = max(
        _travel_s(calibration.servo(name), abs(position - shut[name]))
        for shape in SHAPES.values()
        for name, position in calibration.positions(calibration.channels.pose(shape)).items()
    )
    return min(travel_s * _LEAD_SHARE, _LONGEST_LEAD_S)


def _travel_s(servo: Servo, distance: float) -> float:
    """From standstill to standstill."""
    top_speed = min(servo.speed, math.sqrt(distance * servo.acceleration)) if distance else math.inf
    return 0.0 if math.isinf(top_speed) else distance / top_speed + top_speed / servo.acceleration
