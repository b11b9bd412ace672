"""Least squares over the channels, within their ranges, in which each channel has a price.

Several channels move the same skin, so an exact inverse would answer another head's smile with a crowd of channels that
nearly cancel. The prices rise with the misfit, the part of the readings that no pose explains. So readings from our own
head come back exactly, and another head's as the usual action units that come near.
"""

import numpy as np

from hefes_ros.facs.channels import STANDARD, Floats, Mask

# The action units of the basic emotions and of speech cost least.
USUAL = STANDARD.layout(
    ["AU1", "AU2", "AU4", "AU5", "AU6", "AU7", "AU12", "AU15", "AU20", "AU25", "AU26", "AU43"]
).claimed
_COMMON = STANDARD.layout(["AU9", "AU10", "AU16", "AU17", "AU18", "AU22", "AU23", "AU24"]).claimed
# How large each is expected to be, with no trust that the readings follow our head, and with full trust
_WARY_SPREADS, _TRUSTING_SPREADS = (
    np.select([USUAL, _COMMON], [0.5, 0.2], 0.08),
    np.select([USUAL, _COMMON], [0.5, 0.35], 0.25),
)
_ONE_SIDE = 0.7  # of the spread of both together
_THRIFT = (0.1, 0.25)  # in misfits: how far a usual channel must stand out of them to appear at all
_HOLDING_ROUNDS = 3


class ThriftyFit:
    def __init__(self, moves: Floats, ends: Floats, shown: Mask, misfit: float, trust: float) -> None:
        """`moves` is [facial channels, readings], and the `shown` ones run 0..`ends`. `misfit` is a reading's error."""
        names = [name for name in np.array(STANDARD.names)[shown].tolist() if name != "AU27"]  # AU26 stands for it
        pairs = [name[:-1] for name in names if name[-1] == "L" and name[:-1] + "R" in names and name != "AU30L"]
        # The unknowns are the amounts of these ways: each channel alone, and each pair together.
        self._ways = np.array([STANDARD.pose({name: 1.0})[: len(moves)] for name in names + pairs])
        self._moves, self._ends = moves, ends
        ways = self._ways @ moves
        spreads = (self._ways * (_WARY_SPREADS + trust * (_TRUSTING_SPREADS - _WARY_SPREADS))[: len(moves)]).max(axis=1)
        spreads *= [_ONE_SIDE if name[:-1] in pairs and name in names else 1.0 for name in names + pairs]
        self._prices = (
            np.interp(trust, (0, 1), _THRIFT) * misfit * np.linalg.norm(ways, axis=1) * _WARY_SPREADS.max() / spreads
        )
        # With gram = RᵀR, a price becomes part of a plain least-squares target.
        gram = ways @ ways.T + np.diag((misfit / spreads) ** 2)
        self._root = np.ascontiguousarray(np.linalg.cholesky(gram).T)
        self._to_target = np.linalg.inv(self._root)

    def solve(self, readings: Floats) -> Floats:
        """[frames, facial channels]. One that would pass its end is held there, lest others come in to cancel it."""
        shares = self._best(self._gains(readings))
        is_held = np.zeros(shares.shape, dtype=bool)
        for _ in range(_HOLDING_ROUNDS):
            if not len(rows := np.flatnonzero((shares > self._ends).any(axis=1))):
                break
            is_held |= shares > self._ends
            held = is_held[rows] * self._ends
            gains = self._gains(readings[rows] - held @ self._moves)
            barred = -2.0 * np.abs(gains).max(axis=1, keepdims=True)
            shares[rows] = held + self._best(np.where(is_held[rows] @ self._ways.T > 0, barred, gains))
        return np.minimum(shares, self._ends)

    def _gains(self, readings: Floats) -> Floats:
        return readings @ (self._ways @ self._moves).T - self._prices

    def _best(self, gains: Floats) -> Floats:
        from scipy.optimize import nnls

        targets, amounts = gains @ self._to_target, np.zeros_like(gains)
        is_new = np.append(True, (gains[1:] != gains[:-1]).any(axis=1))
        for row in np.flatnonzero(is_new & (gains > 0.0).any(axis=1)).tolist():
            amounts[row] = nnls(self._root, targets[row], maxiter=100 * len(self._ways))[0]
        return (amounts[is_new] @ self._ways)[np.cumsum(is_new) - 1]
