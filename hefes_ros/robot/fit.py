"""Fits servo curves to examples.

Examples are few and channels many, so each servo takes on curve pieces one at a time, for as long as that clearly
improves its prediction of examples that are left out. A curve ends where the examples do.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hefes_ros.facs.channels import Floats
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.parts import LID_CLOSURES, Curve, Servo

_MOST_PIECES = 12
_SHORTLIST = 12  # pieces that are tried on left-out examples at each step
_LEAST_VALUE = 0.02  # a channel that never gets this far from rest has not been shown
_LEAST_GAIN = 0.1  # of the squared error, for a piece to be taken on
_LID_SHARE = 0.3  # a servo whose movement owes this much to AU43 is a lid


@dataclass(frozen=True)
class Examples:
    positions: dict[str, Floats]  # by servo
    values: dict[tuple[str, ...], Floats]  # by channel, or by pair of channels


class ServoFit(NamedTuple):
    servo: Servo
    error: float  # root mean square, in the servo's unit
    left_out_error: float  # the same for an example that the curves' heights were not fitted to


class _Piece(NamedTuple):
    """A ramp from 0 to 1 as its channel goes from `start` to `end`."""

    channels: tuple[str, ...]
    start: float
    end: float

    def at(self, values: Floats) -> Floats:
        return np.clip((values - self.start) / (self.end - self.start), 0.0, 1.0)


def fit_curves(calibration: Calibration, examples: Examples) -> list[ServoFit]:
    """For each servo that the examples move. The others keep their curves."""
    moved = [calibration.servo(name) for name, positions in examples.positions.items() if np.ptp(positions) > 0]
    pieces = [
        _Piece(channels, reach * share, reach)
        for channels, values in examples.values.items()
        for reach in (round(values.max(), 4), round(values.min(), 4))
        for share in (0.0, 0.25, 0.5, 0.75)
        if abs(reach) >= _LEAST_VALUE and (reach > 0) == (reach == round(values.max(), 4))
    ]
    count = len(next(iter(examples.positions.values())))
    columns = np.array([piece.at(examples.values[piece.channels]) for piece in pieces]).reshape(-1, count).T
    return [_fit_servo(servo, examples, pieces, columns) for servo in moved]


def _fit_servo(servo: Servo, examples: Examples, pieces: list[_Piece], columns: Floats) -> ServoFit:
    offsets = examples.positions[servo.name] - servo.neutral
    is_closure = np.array([piece.channels[0] in LID_CLOSURES for piece in pieces], dtype=bool)
    closures = list(dict.fromkeys(piece.channels for piece in pieces if piece.channels[0] in LID_CLOSURES))
    trials: list[tuple[tuple[Floats, float, float], bool]] = [(_select(columns * ~is_closure, offsets), False)]
    for closure in closures:  # as a lid, whose other curves fade as it shuts
        is_own = np.array([piece.channels == closure for piece in pieces])
        faded = columns * np.where(is_own, 1.0, (1.0 - examples.values[closure])[:, None] * ~is_closure)
        trial = _select(faded, offsets)
        if abs(trial[0][is_own].sum()) >= _LID_SHARE * np.ptp(offsets):
            trials.append((trial, True))
    (heights, error, left_out_error), is_lid = min(trials, key=lambda trial: trial[0][2])
    curves = []
    for channels in examples.values:
        own = [(p, height) for p, height in zip(pieces, heights, strict=True) if height and p.channels == channels]
        if own:
            values = np.array(sorted({0.0, *(p.start for p, _ in own), *(p.end for p, _ in own)}))
            curve = sum((height * piece.at(values) for piece, height in own), np.zeros(len(values)))
            digits = 4 if servo.board.driver.is_ros else 1
            curves.append(Curve(channels, tuple(values.tolist()), tuple(curve.round(digits).tolist())))
    return ServoFit(replace(servo, curves=tuple(curves), is_lid=is_lid), error, left_out_error)


def _select(columns: Floats, offsets: Floats) -> tuple[Floats, float, float]:
    """The height of each piece, mostly 0, then the error and the leave-one-out error."""
    chosen: list[int] = []
    basis, residual, leverage = np.zeros((len(offsets), 0)), offsets.copy(), np.zeros(len(offsets))
    unspanned = np.einsum("ij,ij->j", columns, columns)  # each piece's squared length outside the basis
    best = float(offsets @ offsets)
    floor = best * 1e-6
    while len(chosen) < min(_MOST_PIECES, len(offsets) - 1) and best > floor and columns.size:
        gains = (residual @ columns) ** 2 / np.where(unspanned > 1e-9, unspanned, np.inf)
        shortlist = np.argsort(-gains.round(6), kind="stable")[:_SHORTLIST]
        remaining = columns[:, shortlist] - basis @ (basis.T @ columns[:, shortlist])
        norms = np.linalg.norm(remaining, axis=0)
        directions = remaining / np.where(norms > 1e-6, norms, np.inf)
        residuals = residual[:, None] - directions * (residual @ directions)
        slack = 1.0 - leverage[:, None] - directions**2
        # An example that alone decides a piece cannot be left out, so it is scored as half explained.
        scores = (np.where(slack > 1e-6, residuals / np.maximum(slack, 1e-6), residual[:, None] / 2) ** 2).sum(axis=0)
        if scores[pick := int(scores.argmin())] > best * (1 - max(_LEAST_GAIN, min(0.6, 12 / (len(offsets) + 12)))):
            break
        chosen.append(int(shortlist[pick]))
        best, residual, leverage = float(scores[pick]), residuals[:, pick], leverage + directions[:, pick] ** 2
        basis = np.column_stack((basis, directions[:, pick]))
        unspanned = unspanned - (directions[:, pick] @ columns) ** 2
    heights = np.zeros(columns.shape[1])
    if chosen:
        heights[chosen] = np.linalg.lstsq(columns[:, chosen], offsets, rcond=None)[0]
    can_be_left_out = leverage < 1 - 1e-6
    left_out = residual[can_be_left_out] / (1 - leverage[can_be_left_out])
    return heights, float(np.sqrt(np.mean(residual**2))), float(np.sqrt(np.mean(left_out**2)))
