"""Takes the head's motion out of markers, and mends and smooths what is left."""

import numpy as np

from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.facs.channels import Floats, Mask

_BLOCK = 8192
_SHAPE_FRAMES = 500
_POLYNOMIAL = 3
_LEAST_WINDOW = 5


def rigid_fit(positions: Floats, shape: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The frames as they would be if the head stood as in `shape`, and each one's turn from there: [frames, 3, 3].

    A frame is NaN unless it has three markers that are not in a line.
    """
    is_seen = ~np.isnan(positions[..., 0] + shape[:, 0])
    shares = is_seen * weights
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-30)
    known, goal = np.nan_to_num(positions), np.nan_to_num(shape)
    centre, goal_centre = shares[:, None] @ known, (shares @ goal)[:, None]
    moments = ((known - centre) * shares[..., None]).swapaxes(1, 2) @ (goal - goal_centre)
    turns, spread = nearest_turn(moments), np.linalg.svd(moments, compute_uv=False)
    turns[(is_seen.sum(axis=1) < 3) | (spread[:, 1] <= 1e-6 * spread[:, 0])] = np.nan
    return (positions - centre) @ turns + goal_centre, turns


def usual_shape(positions: np.ndarray, weights: Floats) -> Floats:
    """Each marker's median place on the head. NaN for one that is never seen together with others."""
    is_seen = ~np.isnan(positions[..., 0])
    rows = np.unique(np.r_[np.arange(0, len(positions), len(positions) // _SHAPE_FRAMES + 1), is_seen.argmax(axis=0)])
    shape = positions[is_seen.sum(axis=1).argmax()].astype(float)
    for _ in range(2):
        still = rigid_fit(positions[rows].astype(float), shape, weights)[0]
        shape = np.ma.median(np.ma.masked_invalid(still), axis=0).filled(np.nan)
    return shape


def stabilise(positions: np.ndarray, shape: Floats, weights: Floats, reach: Floats) -> tuple[Floats, int]:
    """In place. Returns the turns, and how many positions lay further from `shape` than skin can `reach`.

    Those are ghosts or swapped labels, and become gaps. One of them spoils its frame's fit, so the worst goes first.
    """
    turns, dropped = np.empty((len(positions), 3, 3)), 0
    for start in range(0, len(positions), _BLOCK):
        block = positions[start : start + _BLOCK].astype(float)
        rows = np.arange(len(block))
        while len(rows):
            still, turns[start + rows] = rigid_fit(block[rows], shape, weights)
            positions[start + rows] = still
            excess = np.nan_to_num(np.linalg.norm(still - shape, axis=2) / reach)
            is_wrong = excess.max(axis=1) > 1.0
            rows = rows[is_wrong]
            block[rows, excess[is_wrong].argmax(axis=1)] = np.nan
            dropped += len(rows)
    return turns, dropped


def bridge(values: np.ndarray, longest: int) -> Mask:
    """Fills the gaps of [frames, axes] in place, by lines. Returns the frames that lie in no gap over `longest`."""
    is_seen = ~np.isnan(values[:, 0])
    if is_seen.all() or not is_seen.any():
        values[~is_seen] = 0.0
        return is_seen
    seen, lost = np.flatnonzero(is_seen), np.flatnonzero(~is_seen)
    for axis in values.T:
        axis[lost] = np.interp(lost, seen, axis[seen])
    lengths = np.diff(np.r_[-1, seen, len(values)]) - 1
    is_seen[lost] = lengths[np.searchsorted(seen, lost)] <= longest
    return is_seen


def smooth(values: np.ndarray, seconds: float, rate: float) -> None:
    """Savitzky-Golay, in place, on [frames, axes]. It keeps the height of a quick movement, as a mean would not."""
    window = max(2 * round(seconds * rate / 2) + 1, _LEAST_WINDOW)
    # At a rate so low that the least window spans a whole blink, there is no noise to tell from movement.
    if window <= len(values) and window <= 2.5 * seconds * rate:
        from scipy.signal import savgol_filter

        values[:] = savgol_filter(values, window, _POLYNOMIAL, axis=0)
