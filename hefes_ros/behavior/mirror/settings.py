"""What users tune about mirroring."""

from dataclasses import dataclass

from hefes_ros.base.settings import Settings, setting
from hefes_ros.behavior.mirror.sides import SIDEWAYS


@dataclass(frozen=True)
class MirrorSettings(Settings):
    enabled: bool = setting(True, "Whether the face follows a tracked one.", live=True)
    regions: str = setting(
        "all", "Regions or channels that follow, as in `brows lids head`. `all -mouth` leaves one out.", live=True
    )
    flip: bool = setting(False, "Swaps left and right, as a looking glass does.", live=True)
    swap_sideways: str = setting(
        "none", "Swaps left and right of that sideways pair alone.", choices=tuple(SIDEWAYS), live=True
    )
    neutral: str = setting(
        "", "The person's resting face, as in `AU4=0.2, head_pitch=0.1`. `mirror/calibrate` sets it.", live=True
    )
    gains: str = setting("", "Factors per region or channel, as in `all=1.2, head=0.5, AU5=3`.", live=True)
    ranges: str = setting("", "Limits per region or channel, as in `AU26=0..0.6, head=-0.3..0.3`.", live=True)
    smoothing: float = setting(
        0.04, "Time constant in seconds of the filter against jitter.", between=(0, 5), live=True
    )
    timeout: float = setting(0.3, "Seconds for which a lost face is held.", between=(0.05, 60), live=True)
    fade: float = setting(0.5, "Seconds in which a face fades in and out.", between=(0, 10), live=True)
    priority: int = setting(96, "Above moods, and below commands, gaze and speech.", between=(0, 254), live=True)
