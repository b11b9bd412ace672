"""The small movements without which a face looks switched off."""

import numpy as np

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.behavior.glances import OVER_MOOD
from hefes_ros.behavior.manner import Manner
from hefes_ros.behavior.rhythm import Rhythm

HEAD_SOURCE = "behavior/head"
MICRO_SOURCE = "behavior/micro"

_DRIFTS_PER_MINUTE = 24.0
_TWITCHES_PER_MINUTE = 22.0
_TWITCHES = (
    ("AU1", "AU2"),
    ("AU1",),
    ("AU2L",),
    ("AU2R",),
    ("AU4",),
    ("AU6", "AU12"),
    ("AU7",),
    ("AU14L",),
    ("AU14R",),
    ("AU17", "AU24"),
    ("AU25",),
    ("AU38",),
)


class HeadDrift:
    """The head settles into the mood's posture and wanders about it, while the eyes keep what they look at."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._rhythm = Rhythm(rng, irregularity=0.35)

    def plan(self, now: float, until: float, manner: Manner) -> list[Request]:
        rate = _DRIFTS_PER_MINUTE * manner.head_speed
        if (start := self._rhythm.beat(now, until, rate)) is None:
            return []
        yaw, pitch, roll = manner.head_motion * np.clip(self._rng.normal(size=3), -2.0, 2.0) * (1.0, 0.6, 0.5)
        interval = self._rhythm.coming_interval_s(rate)
        request = Request(
            HEAD_SOURCE,
            names=["head_yaw", "head_pitch", "head_roll", "eye_yaw", "eye_pitch"],
            values=[yaw, pitch + manner.head_pitch, roll + manner.head_roll, -yaw, -pitch],
            priority=Priority.IDLE + 1,
            mode=Mode.ADD,
            start=start,
            attack=max(0.9 * interval, 1.0 / manner.head_speed),
            hold=3.0 * interval + 2.0,
            release=1.0,
        )
        return [request]


class MicroMovements:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._rhythm = Rhythm(rng, irregularity=0.5)

    def plan(self, now: float, until: float, manner: Manner) -> list[Request]:
        if (start := self._rhythm.beat(now, until, _TWITCHES_PER_MINUTE if manner.micro_motion else 0.0)) is None:
            return []
        names = _TWITCHES[self._rng.integers(len(_TWITCHES))]
        strength, attack, hold, release = self._rng.uniform((0.6, 0.25, 0.2, 0.6), (1.6, 0.7, 1.2, 1.4)).tolist()
        request = Request(MICRO_SOURCE, names=names, values=[strength * manner.micro_motion] * len(names))
        request.priority, request.mode = OVER_MOOD, Mode.ADD
        request.start, request.attack, request.hold, request.release = start, attack, hold, release
        return [request]
