"""The calibration backwards: the pose that servo positions amount to.

Many poses may give the same positions, so this takes the one with least in it. A channel that no servo follows is at
rest, one servo for both sides moves both, and two channels that cancel on their servos do not show.
"""

from collections.abc import Collection

import numpy as np

from hefes_ros.facs.channels import Floats
from hefes_ros.robot.calibration import Calibration

_ROUNDS = 8
_THRIFT = 1.5e-3  # small enough to decide only between poses that fit equally well
_UNLIKELY = 5.0
_FIRM = 30.0
_STEP = 1e-3
_GOOD_FIT = 1e-3  # of a servo's travel


class ServoPose:
    def __init__(self, calibration: Calibration) -> None:
        self._mapping, channels = calibration.mapping, calibration.channels
        self._channels = channels
        self._travel = self._mapping.highest - self._mapping.lowest
        groups = {curve.channels for servo in calibration.servos for curve in servo.curves}
        sided = {group[0] for group in groups if len(group) == 1}
        movers: set[tuple[str, ...]] = {(name,) for group in groups if sided.intersection(group) for name in group}
        movers |= {group for group in groups if not sided.intersection(group)}
        movers |= {(left, left[:-1] + "R") for left in sided if left[-1] == "L" and left[:-1] + "R" in sided}
        # The unknowns run 0..1, each from rest to one end of a channel or of a pair. A pair costs less than a side.
        self._names, ways = [], []
        for names in sorted(movers):
            for ends in (channels.highest, channels.lowest):
                if (way := ends * np.isin(channels.names, names)).any():
                    self._names.append(names)
                    ways.append(way)
        self._ways = np.array(ways).reshape(-1, len(channels))
        uses = np.vstack([self._ways.T > 0, self._ways.T < 0])
        self._uses = uses[uses.any(axis=1)].astype(float)
        self._rest = self._reached(np.zeros(len(channels)))
        self._chords = np.array([self._reached(way) - self._rest for way in self._ways]).T

    def pose(self, positions: Floats, likely: Collection[str] = ()) -> Floats:
        """`positions` has one per servo. Where channels do the same to the servos, the `likely` ones are preferred."""
        best = np.zeros(self._ways.shape[1])
        wanted = positions / self._travel
        error = least = np.linalg.norm(self._rest - wanted)
        costs = _THRIFT * np.array(
            [(1 if set(names) & set(likely) else _UNLIKELY) / len(names) for names in self._names]
        )
        shares, slopes, reached = np.zeros(len(self._ways)), self._chords, self._rest
        for _ in range(_ROUNDS if len(self._ways) else 0):
            shares = self._thrifty_fit(slopes, wanted - reached + slopes @ shares, costs)
            pose = self._channels.clamp(shares @ self._ways)
            reached = self._reached(pose)
            last_error, error = error, np.linalg.norm(reached - wanted)
            if error < least:
                best, least = pose, error
            if error < _GOOD_FIT or abs(error - last_error) < _GOOD_FIT / 10:
                break
            slopes = self._slopes(pose, shares, reached)
        return np.where(np.abs(best) < 0.005, 0.0, best)

    def _reached(self, pose: Floats) -> Floats:
        return self._mapping.unlimited(pose) / self._travel

    def _slopes(self, pose: Floats, shares: Floats, reached: Floats) -> Floats:
        """Those of the curves' present pieces. On a level piece the chord stands in, or the fit could never leave."""
        slopes = self._chords.copy()
        for index in np.flatnonzero(np.abs(self._ways @ pose) > 0):
            step = -_STEP if shares[index] > _STEP else _STEP
            slope = (self._reached(pose + step * self._ways[index]) - reached) / step
            if np.abs(slope).max() > _STEP:
                slopes[:, index] = slope
        return slopes

    def _thrifty_fit(self, slopes: Floats, wanted: Floats, costs: Floats) -> Floats:
        """Least squares with a small price on the sum. A slack for each end of a channel keeps it within its range."""
        from scipy.optimize import nnls

        ends = len(self._uses)
        fit = np.pad(np.vstack([slopes, costs]), ((0, 0), (0, ends)))
        matrix = np.vstack([fit, _FIRM * np.hstack([self._uses, np.eye(ends)])])
        target = np.concatenate([wanted, [0.0], np.full(ends, _FIRM)])
        return nnls(matrix, target, maxiter=100 * len(target))[0][: len(costs)]
