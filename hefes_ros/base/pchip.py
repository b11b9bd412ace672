"""The shape-preserving cubic on which keyframes play. scipy.interpolate would cost each process 50 MB and a second."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def pchip_slopes(knots: Floats, values: Floats) -> Floats:
    """The slope at each knot, by Fritsch and Butland's rule as in SciPy and MATLAB. `values` is [knots, columns]."""
    slopes = np.zeros_like(values)
    if len(knots) < 2:
        return slopes
    widths = np.diff(knots)[:, None]
    secants = np.diff(values, axis=0) / widths
    if len(knots) == 2:
        return slopes + secants
    before, after = secants[:-1], secants[1:]
    weight_before, weight_after = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
    product = before * after
    numerator = (weight_before + weight_after) * product
    np.divide(numerator, weight_before * after + weight_after * before, out=slopes[1:-1], where=product > 0)
    ends, inner = [0, -1], [1, -2]
    slopes[ends] = _end_slopes(widths[ends], widths[inner], secants[ends], secants[inner])
    return slopes


def pchip_curve(knots: Floats, values: Floats, positions: Floats) -> Floats:
    """Through two or more knots, and level outside them. It is [positions, columns]."""
    slopes, widths = pchip_slopes(knots, values), np.diff(knots)[:, None]
    ends = np.array([values[:-1], values[1:], widths * slopes[:-1], widths * slopes[1:]])
    places = np.interp(positions, knots, np.arange(len(knots)))
    pieces = np.minimum(places.astype(np.intp), len(knots) - 2)
    c0, c1, c2, c3 = np.tensordot(_HERMITE, ends, 1).take(pieces, axis=1)
    share_left = (pieces + 1 - places)[:, None]
    return c0 + share_left * (c1 + share_left * (c2 + share_left * c3))


def hermite_at(knots: Floats, values: Floats, slopes: Floats, position: float) -> Floats:
    """The curve at one position; it is level outside the knots."""
    piece = int(np.searchsorted(knots, position, side="right")) - 1
    if piece < 0 or piece >= len(knots) - 1:
        return values[max(piece, 0)]
    if position == knots[piece]:
        return values[piece]
    width = knots[piece + 1] - knots[piece]
    share_left = (knots[piece + 1] - position) / width
    return share_left ** np.arange(4) @ piece_coefficients(values, slopes, piece, width)


# From (y0, y1, width * m0, width * m1) to the coefficients of 1, r, r², r³, where r is the share of the piece left.
_HERMITE = np.array([[0, 1, 0, 0], [0, 0, 0, -1], [3, -3, 1, 2], [-2, 2, -1, -1]], dtype=float)


def piece_coefficients(values: Floats, slopes: Floats, piece: int, width: float) -> Floats:
    return _HERMITE @ np.concatenate((values[piece : piece + 2], width * slopes[piece : piece + 2]))


def _end_slopes(width: Floats, next_width: Floats, secant: Floats, next_secant: Floats) -> Floats:
    slope = ((2 * width + next_width) * secant - width * next_secant) / (width + next_width)
    return np.clip(slope, np.minimum(0, 3 * secant), np.maximum(0, 3 * secant))
