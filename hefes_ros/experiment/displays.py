"""Sends the pose to the presenter in use and rest to the others, and collects what each delivers."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hefes_ros.experiment.delivery import ACTION_UNITS, DRAWN_FRAMES, SERVO_DUTY, Display, Frame, Moment
from hefes_ros.experiment.protocol import AVATAR, AVATARS, MATCHED_AVATAR, ROBOT
from hefes_ros.experiment.schedule import Trial
from hefes_ros.facs.channels import Floats
from hefes_ros.robot.calibration import Calibration

_ROBOT_SILENCE_S = 3.0
_POSES_KEPT = 1000

# From every servo's position, and the channels that are likely to have caused them, to a pose.
Inverse = Callable[[Floats, Collection[str]], Floats]


class Displays:
    def __init__(self, calibration: Calibration, inverse: Inverse) -> None:
        self.channels = channels = calibration.channels
        self.rest = np.zeros(len(channels))
        pulses = Display.of_pulses(calibration)
        # Bus servos report no pulses, so for them the action units that they were sent must serve.
        self.robot = {SERVO_DUTY: pulses} if pulses.columns else {}
        if len(pulses.columns) < len(calibration.servos):
            self.robot[ACTION_UNITS] = Display.of_channels(ACTION_UNITS, channels, lambda pose: pose)
        self._avatars = {
            AVATAR: Display.of_channels(DRAWN_FRAMES, channels, lambda pose: pose),
            MATCHED_AVATAR: Display.of_channels(DRAWN_FRAMES, channels, _matcher(calibration, inverse)),
        }
        self._sent: dict[int, Floats] = {}  # to the participant's page
        self._serial = 0

    def of(self, trial: Trial) -> Display | None:
        if trial.presenter != ROBOT:
            return self._avatars.get(trial.presenter)
        pose = self.channels.pose(trial.stimulus.pose or {}) * trial.intensity
        displays = list(self.robot.values())
        return next((display for display in displays if display.moves_for(pose)), displays[-1])

    def forget_frames(self) -> None:
        for display in (*self.robot.values(), *self._avatars.values()):
            display.latest = None

    def robot_problem(self, now: float) -> str:
        for display in self.robot.values():
            if display.latest is None or now - display.latest.time > _ROBOT_SILENCE_S:
                return f"the robot does not report on {display.name}"
        return ""

    def robot_has_reported_since(self, time: float) -> bool:
        return all(display.latest and display.latest.time >= time for display in self.robot.values())

    def robot_shows(self, pose: Floats) -> bool:
        return all(display.shows(pose) for display in self.robot.values())

    def take_robot_frame(self, topic: str, names: Sequence[str], values: Sequence[float], time: float) -> Frame | None:
        display, given = self.robot[topic], dict(zip(names, values, strict=False))
        row = np.array([given.get(name, np.nan) for name in display.columns])
        if not np.isfinite(row).all():
            return None
        display.latest = Frame(time, row)
        return display.latest

    def avatar_message(self, presenter: str, pose: Floats, even_if_same: bool) -> dict[str, Any] | None:
        values = self._avatars[presenter].values_of(pose) if presenter in AVATARS else self.rest
        if not even_if_same and np.array_equal(values, self._sent.get(self._serial, self.rest)):
            return None
        self._serial += 1
        self._sent[self._serial] = values
        self._sent.pop(self._serial - _POSES_KEPT, None)
        named = {
            name: value for name, value in zip(self.channels.names, values.round(5).tolist(), strict=True) if value
        }
        return {"type": "pose", "serial": self._serial, "pose": named}

    def take_drawn_frame(self, serial: float, moment: Moment) -> Frame | None:
        if (values := self._sent.get(int(serial))) is None:
            return None
        frame = Frame(moment.time, values, moment.uncertainty)
        for display in self._avatars.values():
            display.latest = frame
        return frame


def _matcher(calibration: Calibration, inverse: Inverse) -> Callable[[Floats], Floats]:
    """A pose as the robot would show it: to its servos, within their limits, and back."""

    @lru_cache(maxsize=8)
    def matched(key: bytes) -> Floats:
        pose = np.frombuffer(key)
        asked = [name for name, value in zip(calibration.channels.names, pose, strict=True) if value]
        return inverse(np.array(list(calibration.positions(pose).values())), asked)

    return lambda pose: matched(pose.tobytes())
