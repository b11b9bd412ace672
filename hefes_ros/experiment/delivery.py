"""What a display really showed, and when a stimulus began, peaked and ended there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hefes_ros.experiment.table import to_csv
from hefes_ros.facs.channels import ChannelSet, Floats
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.drivers import MICROSECONDS

SERVO_DUTY, ACTION_UNITS, DRAWN_FRAMES = "servo_duty", "action_units", "drawn_frames"
_LEAST_MOVE = 0.005  # of a channel's or servo's range
_APEX_MARGIN = 0.02  # of the longest way that any channel or servo has to go
_ROUNDING_US = 1.0


class Moment(NamedTuple):
    time: float
    uncertainty: float = 0.0


class Frame(NamedTuple):
    time: float
    values: Floats
    uncertainty: float = 0.0  # of the time, if it was read on another clock


@dataclass
class Display:
    """One stream of delivered frames."""

    name: str
    columns: Sequence[str]
    values_of: Callable[[Floats], Floats]  # what it should deliver for a pose
    spans: Floats
    least_move: Floats  # as shares of the spans
    latest: Frame | None = None

    @classmethod
    def of_channels(cls, name: str, channels: ChannelSet, values_of: Callable[[Floats], Floats]) -> "Display":
        return cls(name, channels.names, values_of, channels.highest, np.full(len(channels), _LEAST_MOVE))

    @classmethod
    def of_pulses(cls, calibration: Calibration) -> "Display":
        servos = [servo for servo in calibration.servos if servo.unit is MICROSECONDS]
        spans = np.array([servo.highest - servo.lowest for servo in servos])
        unsure = np.array([servo.dead_band + _ROUNDING_US for servo in servos])
        return cls(
            SERVO_DUTY,
            [servo.name for servo in servos],
            lambda pose: np.array(list(calibration.duty_us(pose).values())),
            spans,
            np.maximum(unsure / spans, _LEAST_MOVE),
        )

    def distances(self, first: Floats, second: Floats) -> Floats:
        return np.abs(first - second) / np.where(self.spans > 0, self.spans, 1.0)

    def is_near(self, first: Floats, second: Floats, margin: float = 0.0) -> bool:
        return bool((self.distances(first, second) <= np.maximum(self.least_move, margin)).all())

    def shows(self, pose: Floats) -> bool:
        return self.latest is not None and self.is_near(self.latest.values, self.values_of(pose))

    def moves_for(self, pose: Floats) -> bool:
        return not self.is_near(self.values_of(pose), self.values_of(np.zeros_like(pose)))


class Delivery:
    """Follows one stimulus. A moment is the time of a frame, and lies at most its uncertainty after the true one."""

    def __init__(self, display: Display, requested: float, target: Floats | None) -> None:
        """Without a `target` pose, the apex is known only after `end_course`."""
        assert display.latest is not None
        self.display, self._start = display, display.latest.values
        self._target = None if target is None else display.values_of(target)
        self._margin = 0.0 if self._target is None else _APEX_MARGIN * self._reach(self._target)
        self._frames = [display.latest]
        self._moments = [Moment(requested)]
        self._last_time = requested
        self.onset: Moment | None = None
        self.apex: Moment | None = None
        self.longest_gap = 0.0  # until the apex

    def add(self, frame: Frame) -> None:
        if frame.time < self._last_time:
            return
        gap, self._last_time = frame.time - self._last_time, frame.time
        moment = Moment(frame.time, gap + frame.uncertainty)
        if self.apex is None:
            self.longest_gap = max(self.longest_gap, gap)
            if self._target is not None and self.display.is_near(frame.values, self._target, self._margin):
                self.apex = moment
        if self.onset is None and (self.apex or not self.display.is_near(frame.values, self._start)):
            self.onset = moment
        if not np.array_equal(frame.values, self._frames[-1].values) or moment is self.onset:
            self._frames.append(frame)
            self._moments.append(moment)

    def has_sagged(self) -> bool:
        """Whether less than half of the stimulus is left."""
        if self._target is None or self.display.is_near(self._target, self._start):
            return False
        return self._reach(self._frames[-1].values) < self._reach(self._target) / 2

    def end_course(self, ended: float) -> None:
        """A timeline's apex is the first frame that came about as far as any."""
        if self.onset and self._last_time >= ended:
            reaches = np.array([self._reach(frame.values) for frame in self._frames])
            self.apex = self._moments[int(np.argmax(reaches >= (1 - _APEX_MARGIN) * reaches.max()))]

    def offset(self, rest: Floats, released: float) -> Moment | None:
        """When the frames came back to rest for good, if they have."""
        values, found = self.display.values_of(rest), None
        for frame, moment in zip(reversed(self._frames), reversed(self._moments), strict=True):
            if not self.display.is_near(frame.values, values, self._margin):
                break
            found = moment
        return found if found is None or self._target is None else max(found, Moment(released))

    def table(self) -> str:
        """The frame before the request, and each that differed from the one before it."""
        rows = ([frame.time, *frame.values.tolist()] for frame in self._frames)
        return to_csv([["time", *self.display.columns]]) + to_csv(rows)

    def _reach(self, values: Floats) -> float:
        return float(self.display.distances(values, self._start).max(initial=0.0))
