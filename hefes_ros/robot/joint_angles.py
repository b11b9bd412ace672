"""The head and eye angles that servo positions amount to, for robots that have no joint sensors."""

import numpy as np

from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.parts import Servo

_ANGLES = tuple(channel for channel in STANDARD.channels if not channel.facial)


class JointAngles:
    """Reads the servos that only angles drive. Those of a coupled neck are taken to be linear, and solved together."""

    def __init__(self, calibration: Calibration) -> None:
        self._joints = [index for index, servo in enumerate(calibration.servos) if servo.board.driver.is_ros]
        self._neutral = calibration.mapping.neutral
        self._tables: dict[str, tuple[int, Floats, Floats]] = {}
        angle_names = {channel.name for channel in _ANGLES}
        coupled: dict[int, list[float]] = {}
        for index, servo in enumerate(calibration.servos):
            drivers = {name for curve in servo.curves for name in curve.channels}
            if servo.board.driver.is_ros or not drivers or not drivers <= angle_names:
                continue
            if len(drivers) > 1:
                coupled[index] = [float(np.diff(_offsets(servo, c.name, [-0.01, 0.01]))[0]) / 0.02 for c in _ANGLES]
            elif table := _inverse(servo, name := drivers.pop()):
                self._tables.setdefault(name, (index, *table))
        slopes = np.array(list(coupled.values())).reshape(-1, len(_ANGLES))
        solved = [c for c, column in zip(_ANGLES, slopes.T, strict=True) if column.any() and c.name not in self._tables]
        self._coupled = list(coupled)
        rows = [_ANGLES.index(channel) for channel in solved]
        self._known_slopes = slopes[:, [[c.name for c in _ANGLES].index(name) for name in self._tables]]
        self._solver = np.linalg.pinv(slopes[:, rows]) if rows else np.zeros((0, len(coupled)))
        channels = [*self._tables, *(channel.name for channel in solved)]
        self.names = [calibration.joint_names.get(name, name) for name in channels]
        self.names += [calibration.servos[index].name for index in self._joints]

    def angles(self, positions: Floats) -> Floats:
        """One per name; NaN where a position that it needs is."""
        offsets = positions - self._neutral
        direct = np.array([np.interp(offsets[index], known, angles) for index, known, angles in self._tables.values()])
        solved = self._solver @ (offsets[self._coupled] - self._known_slopes @ np.nan_to_num(direct))
        return np.concatenate((direct, solved, positions[self._joints]))


def _offsets(servo: Servo, channel: str, angles: list[float]) -> Floats:
    curves = [curve for curve in servo.curves if curve.channels == (channel,)]
    return sum((np.interp(angles, curve.values, curve.offsets) for curve in curves), np.zeros(len(angles)))


def _inverse(servo: Servo, channel: str) -> tuple[Floats, Floats] | None:
    """Rising offsets and their angles. Where the curve is level, the angle nearest to 0 stands for it."""
    angles = sorted({value for curve in servo.curves for value in curve.values}, key=abs)
    offsets, first = np.unique(_offsets(servo, channel, angles), return_index=True)
    steps = np.diff(kept := np.array(angles)[first])
    return (offsets, kept) if len(steps) and ((steps > 0).all() or (steps < 0).all()) else None
