"""The speed and acceleration limits of one line's servos."""

from collections.abc import Sequence

import numpy as np
from numpy import maximum, minimum

from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.robot.parts import Servo

GENTLE_TRAVEL_S = 1.0  # a gentle move takes at least this long from one limit to the other
_CAUGHT_UP_S = 0.04  # a gentle move ends this near its goal
_OPEN = 1e12  # stands in for no limit, since infinity would make NaNs


class Motion:
    """`state` is a view of the whole head's, and changes in place.

    Its rows are the positions last sent, the velocities there, and the positions that are known to have arrived.
    """

    def __init__(self, servos: Sequence[Servo], state: Floats) -> None:
        self.positions, self._velocities, self._confirmed = state
        self.full_speeds = np.array([min(servo.speed, _OPEN) for servo in servos])
        travels = np.array([servo.highest - servo.lowest for servo in servos])
        self.gentle_speeds = minimum(self.full_speeds / 2, travels / GENTLE_TRAVEL_S)
        self._accelerations = np.array([min(servo.acceleration, _OPEN) for servo in servos])
        self._twice, self._half_inverse = 2 * self._accelerations, 0.5 / self._accelerations
        self._zeros, self._ones = np.zeros(len(servos)), np.ones(len(servos))
        self._is_gentle = np.zeros(len(servos), dtype=bool)
        self._is_free = np.zeros(len(servos), dtype=bool)
        self._refresh()

    def set_free(self, is_free: Mask) -> None:
        """The others stand still."""
        self._is_free = is_free.copy()
        self._velocities[~is_free] = 0.0
        self._refresh()

    def go_gently(self, chosen: Mask, goals: Floats) -> None:
        """Slows these servos until each has caught up with its goal."""
        self._is_gentle |= chosen
        self._end_gentle_moves(goals)

    def confirm(self) -> None:
        np.copyto(self._confirmed, self.positions, where=self._is_free)

    def halt(self) -> None:
        self._velocities[:] = 0.0

    def under_way(self, goals: Floats) -> Mask:
        return ((goals != self.positions) | (self._velocities != self._zeros)) & self._is_free

    def advance(self, goals: Floats, dt_s: float) -> None:
        """One step of constant acceleration, to the highest speed from which each servo can still stop at its goal.

        So a servo passes its goal only if that has jumped to within its braking distance, and never passes a point
        at which it could have stopped before. Goals within the limits therefore keep it within them.
        """
        if self.is_unlimited:
            self.positions[:] = goals
            return
        half_dt_s = dt_s / 2
        errors = goals - self.positions
        signs = np.copysign(self._ones, errors)
        distances, speeds = errors * signs, self._velocities * signs  # speeds are towards the goal
        half_changes = self._accelerations * half_dt_s
        changes = half_changes + half_changes
        room = maximum(distances - speeds * half_dt_s, self._zeros)
        stoppable = np.sqrt(half_changes * half_changes + self._twice * room) - half_changes
        new_speeds = maximum(minimum(minimum(stoppable, self._speeds), speeds + changes), speeds - changes)
        braking = speeds * speeds * self._half_inverse
        travelled = minimum((speeds + new_speeds) * half_dt_s, maximum(distances, braking))
        np.subtract(goals, (distances - travelled) * signs, self.positions)
        np.multiply(new_speeds, signs, self._velocities)
        if self._any_gentle:
            self._end_gentle_moves(goals)

    def _end_gentle_moves(self, goals: Floats) -> None:
        self._is_gentle &= np.abs(goals - self.positions) > self.gentle_speeds * _CAUGHT_UP_S
        self._refresh()

    def _refresh(self) -> None:
        self._speeds = np.where(self._is_gentle, self.gentle_speeds, self.full_speeds) * self._is_free
        self._any_gentle = bool(self._is_gentle.any())
        self.is_unlimited = bool(minimum(self._speeds, self._accelerations).min() == _OPEN)
