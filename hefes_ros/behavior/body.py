"""What a head can do, so that the behaviour asks no more of it."""

from dataclasses import dataclass, field

from hefes_ros.facs.channels import STANDARD
from hefes_ros.robot.abilities import reach, travel_time_s
from hefes_ros.robot.calibration import Calibration

GAZE_CHANNELS = ("head_yaw", "head_pitch", "eye_yaw", "eye_pitch")


def _human_reach() -> dict[str, tuple[float, float]]:
    channels = (STANDARD.channels[STANDARD.index[name]] for name in GAZE_CHANNELS)
    return {channel.name: (channel.lowest, channel.highest) for channel in channels}


@dataclass(frozen=True)
class Body:
    """By default an avatar's, which can do all that is asked."""

    lid_closing_s: float = 0.0
    neck_turn_s: float = 0.0  # for one radian
    reach: dict[str, tuple[float, float]] = field(default_factory=_human_reach)

    @classmethod
    def of(cls, calibration: Calibration) -> "Body":
        lids = [travel_time_s(calibration, {"AU43": 1.0}, {"AU5": wide}) for wide in (0.0, 1.0)]
        reaches = {name: reach(calibration, name) for name in GAZE_CHANNELS}
        turn = min(max(map(abs, reaches["head_yaw"])), 0.5)
        neck = max(travel_time_s(calibration, {"head_yaw": side * turn}) for side in (-1, 1)) / turn if turn else 0.0
        return cls(max(lids), neck, reaches)
