"""Idle saccades: mostly at the person in front, now and then away."""

import math

import numpy as np

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.behavior.manner import Manner
from hefes_ros.behavior.rhythm import Rhythm
from hefes_ros.facs.channels import Floats

SOURCE = "behavior/eyes"
LIDS_SOURCE = "behavior/lids"
# Just above the mood, so that a mood stays alive while a face that was asked for is shown exactly.
OVER_MOOD = Priority.MOOD + 1
LID_NAMES = ("AU43", "AU5")

_SMALLEST_RAD = math.radians(1.0)
_FURTHEST_RAD = 0.45
_AWAY_CHANCE = 0.35
_NEAR_SHARE = 0.3  # of the glance size: from one of a partner's eyes to the other, and to the mouth
_LIDS_PER_RAD = (0.6, -0.5)


def saccade_duration_s(amplitude_rad: float) -> float:
    """The main sequence: 21 ms, and 2.2 ms for each degree."""
    return 0.021 + 0.0022 * math.degrees(amplitude_rad)


def lids_following(eye_pitch: Floats | float, gain: float) -> Floats:
    """What to add to `LID_NAMES`: the upper lids drop with a look down and lift with a look up."""
    return np.maximum(np.multiply.outer(eye_pitch, _LIDS_PER_RAD), 0.0) * gain


class Glances:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._rhythm = Rhythm(rng, irregularity=0.55)
        self._gaze = np.zeros(2)
        self._is_away = False

    def plan(self, now: float, until: float, manner: Manner, lid_gain: float) -> list[Request]:
        # A look away is brief.
        rate = manner.glance_rate * (1.5 if self._is_away else 0.9)
        start = self._rhythm.beat(now, until, rate, shortest_s=0.2)
        if start is None:
            return []
        self._is_away = not self._is_away and self._rng.random() < _AWAY_CHANCE
        spread = manner.glance_size * (1.4 if self._is_away else _NEAR_SHARE)
        goal = np.clip(self._rng.normal((0.0, manner.eye_pitch), (spread, spread / 2)), -_FURTHEST_RAD, _FURTHEST_RAD)
        amplitude = math.dist(goal, self._gaze)
        if 0.0 < amplitude < _SMALLEST_RAD and spread:
            goal, amplitude = self._gaze + (goal - self._gaze) * _SMALLEST_RAD / amplitude, _SMALLEST_RAD
        self._gaze = goal
        # Held well past the next glance but not for ever, so that the eyes come home if this node dies.
        hold = 3.0 * self._rhythm.coming_interval_s(rate) + 2.0
        duration = saccade_duration_s(amplitude)
        eyes = Request(SOURCE, names=["eye_yaw", "eye_pitch"], values=goal.tolist(), priority=Priority.IDLE)
        lids = Request(
            LIDS_SOURCE,
            names=LID_NAMES,
            values=lids_following(goal[1], lid_gain).tolist(),
            priority=OVER_MOOD,
            mode=Mode.ADD,
        )
        for request, attack in ((eyes, duration), (lids, 2 * duration)):
            request.start, request.attack, request.hold = start, attack, hold
        return [eyes, lids]
