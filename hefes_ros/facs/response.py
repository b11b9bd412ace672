"""How readings on a face (FAPs, or markers' coordinates) follow the channels, and the pose that they amount to."""

from dataclasses import dataclass

import numpy as np

from hefes_ros.facs.channels import STANDARD, Floats, Mask
from hefes_ros.facs.thrifty_fit import ThriftyFit

FACIAL = tuple(name for name, is_facial in zip(STANDARD.names, STANDARD.facial, strict=True) if is_facial)
ROWS = (*FACIAL, "AU63", "AU64")  # the last two are the lids, as they follow the gaze up and down

_COUNT = len(FACIAL)
_AU8, _AU26, _AU27 = (STANDARD.index[name] for name in ("AU8", "AU26", "AU27"))
_CLOSURES = [STANDARD.index[f"AU43{side}"] for side in "LR"]
_UNDER_CLOSURE = [[STANDARD.index[f"AU{number}{side}"] for number in (5, 7)] for side in "LR"]
_LEAST_SEEN_MM = 0.7
_LEAST_SEEN_SHARE = np.where(np.array(FACIAL) == "AU19", 0.8, 0.3)  # without the tongue, AU19 is only a jaw drop
_LEAST_OPEN = 0.2  # nearly shut lids say little of AU5 and AU7
_NOTICED_MM = 0.05
_TRIED_FRAMES = 100
_BLOCK = 4096


@dataclass(frozen=True, eq=False)
class Response:
    moves: Floats  # [ROWS, readings]: millimetres, with that channel at 1
    lids: Floats  # [2, readings]: the share of a reading that the left and the right lid's closure takes over
    jaw: Floats  # [FACIAL]: how far each channel opens the jaw, which stops at 1

    def readings(self, poses: Floats) -> Floats:
        """[frames, readings] of poses [frames, the standard channels]."""
        shares = poses[:, :_COUNT].copy()
        opening = shares @ self.jaw
        shares[:, _AU27] -= np.maximum(opening - 1.0, 0.0)
        shares[:, _AU8] = np.minimum(shares[:, _AU8], opening / self.jaw[_AU26])  # lips close, and do not cross
        for closure, under in zip(_CLOSURES, _UNDER_CLOSURE, strict=True):
            shares[:, under] *= 1.0 - shares[:, [closure]]
        gaze = self.with_gaze(poses[:, STANDARD.index["eye_pitch"]])
        return shares @ self.moves[:_COUNT] + gaze - self.taken_over(shares, gaze)

    def shows(self, known: Mask) -> Mask:
        """Per standard channel: whether these readings hold enough of its movement to tell it by."""
        sizes = np.abs(self.moves[:_COUNT])
        seen = np.zeros(len(STANDARD), dtype=bool)
        least = np.maximum(_LEAST_SEEN_MM, _LEAST_SEEN_SHARE * sizes.max(axis=1))
        seen[:_COUNT] = (sizes * known).max(axis=1) >= least
        seen[_AU27] = seen[_AU26]
        return seen

    def with_gaze(self, pitch: Floats) -> Floats:
        up_and_down = np.maximum(np.outer(pitch, (-1.0, 1.0)), 0.0) / STANDARD.highest[STANDARD.index["eye_pitch"]]
        return up_and_down @ self.moves[_COUNT:]

    def taken_over(self, shares: Floats, gaze: Floats) -> Floats:
        """What the other channels would add to the lids, were these not closing."""
        others = shares.copy()
        others[:, np.r_[_CLOSURES, np.ravel(_UNDER_CLOSURE)]] = 0.0
        return (others @ self.moves[:_COUNT] + gaze) * (shares[:, _CLOSURES] @ self.lids)


class Inverse:
    """What is fitted is `readings @ weighing`, each number of which may be off by `misfit` millimetres.

    `trust` runs 0..1. With more of it, faint and rare channels are found more readily, and made up more readily.
    """

    def __init__(self, response: Response, weighing: Floats, shown: Mask, misfit: float, trust: float = 0.0) -> None:
        self._response, self._weighing, self.shown, self.misfit = response, weighing, shown, misfit
        ends = np.where(np.arange(_COUNT) == _AU26, 1.0 / response.jaw[_AU26], 1.0)
        self._fit = ThriftyFit(response.moves[:_COUNT] @ weighing, ends, shown, misfit, trust) if shown.any() else None

    def suited_to(self, readings: Floats, eye_pitch: Floats | None = None) -> "Inverse":
        """A wary one, with the misfit that these readings have, if that is larger. Frames count by their movement."""
        sizes = np.einsum("ij,ij->i", readings, readings)
        rows = np.unique(np.searchsorted(np.cumsum(sizes), np.linspace(0.001, 0.999, _TRIED_FRAMES) * sizes.sum()))
        pitch = np.zeros(len(rows)) if eye_pitch is None else eye_pitch[rows]
        inverse = self
        for _ in range(2):
            misfit = float(np.sqrt(np.mean(inverse.misfits(readings[rows], pitch) ** 2)))
            inverse = Inverse(self._response, self._weighing, self.shown, max(misfit, self.misfit))
        return inverse

    def misfits(self, readings: Floats, eye_pitch: Floats | None = None) -> Floats:
        """Per frame, the root mean square of what its pose leaves unexplained."""
        gaze = self._response.with_gaze(np.zeros(len(readings)) if eye_pitch is None else eye_pitch)
        shares = self._shares(readings, gaze)
        left = readings - gaze - shares @ self._response.moves[:_COUNT] + self._response.taken_over(shares, gaze)
        return np.sqrt(np.mean((left @ self._weighing) ** 2, axis=1))

    def poses(self, readings: Floats, eye_pitch: Floats | None = None) -> Floats:
        """[frames, the standard channels]."""
        pitch = np.zeros(len(readings)) if eye_pitch is None else eye_pitch
        poses = np.zeros((len(readings), len(STANDARD)))
        for start in range(0, len(readings), _BLOCK):
            rows = slice(start, start + _BLOCK)
            poses[rows, :_COUNT] = self._shares(readings[rows], self._response.with_gaze(pitch[rows]))
        for closure, under in zip(_CLOSURES, _UNDER_CLOSURE, strict=True):
            poses[:, under] /= np.maximum(1.0 - poses[:, [closure]], _LEAST_OPEN)
        poses[:, _AU27] = np.maximum(poses[:, _AU26] - 1.0, 0.0) * self._response.jaw[_AU26]
        return np.minimum(poses, 1.0)

    def _shares(self, readings: Floats, gaze: Floats) -> Floats:
        """AU5 and AU7 are still scaled by the lid's opening. Each round allows for the closure as it was last found."""
        if self._fit is None:
            return np.zeros((len(readings), _COUNT))
        own, allowed = readings - gaze, np.zeros_like(readings)
        shares = self._fit.solve(own @ self._weighing)
        for _ in range(4):
            taken = self._response.taken_over(shares, gaze)
            if not len(rows := np.flatnonzero(np.abs(taken - allowed).max(axis=1) > min(_NOTICED_MM, self.misfit))):
                break
            allowed[rows] = taken[rows]
            shares[rows] = self._fit.solve((own[rows] + taken[rows]) @ self._weighing)
        return shares
