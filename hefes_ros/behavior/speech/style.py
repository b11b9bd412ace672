"""How speech is fitted to a face: how wide, and how early."""

from dataclasses import dataclass

from hefes_ros.facs.visemes import CLOSED, SHAPES
from hefes_ros.robot.abilities import travel_time_s
from hefes_ros.robot.calibration import Calibration

_LONGEST_LEAD_S = 0.25
_LEAD_SHARE = 0.3  # of the longest move, since most are shorter; with more, the lips part again before the p is heard


@dataclass(frozen=True)
class Style:
    intensity: float = 1.0
    lead_s: float = 0.0  # how long before its sound a motion is asked for
    audio_latency_s: float = 0.0  # from the player to the ear


def servo_lead_s(calibration: Calibration) -> float:
    """About how far the slowest lip or jaw servo lags behind speech."""
    travel_s = max(travel_time_s(calibration, shape, SHAPES[CLOSED]) for shape in SHAPES.values())
    return min(travel_s * _LEAD_SHARE, _LONGEST_LEAD_S)
