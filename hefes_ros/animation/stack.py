"""Mixes the live tracks into one pose, all layers and channels at once."""

import math

import numpy as np

from hefes_ros.animation.request import Mode
from hefes_ros.animation.track import DECAY, PEAK_TERMS, TARGET_TERMS, WEIGHT_TERMS, Track, cubic
from hefes_ros.facs.channels import Floats

_TINY = 1e-300


class Stack:
    """A fixed list of tracks, the top one first. Its arrays are [tracks, claimed channels]."""

    def __init__(self, tracks: list[Track]) -> None:
        self.tracks = sorted(tracks, key=lambda track: track.order, reverse=True)
        self._rows = {track: row for row, track in enumerate(self.tracks)}
        self.columns = np.flatnonzero(np.array([track.claimed for track in self.tracks]).any(axis=0))
        self._vectors = np.array([track.vectors for track in self.tracks]).take(self.columns, axis=2)
        self._terms = np.array([_numbers(track) for track in self.tracks]).reshape(len(tracks), 1, -1, 6)
        self._terms = np.ascontiguousarray(self._terms.transpose(3, 0, 1, 2))
        self._due = [min(track.end, track.piece_end) for track in self.tracks]
        self.next_due = min(self._due, default=math.inf)

        # Spread over the channels, since NumPy broadcasts small arrays slowly.
        kinds = [(track.motion.mode, max(track.motion.priority, 1)) for track in self.tracks]
        modes, self.priorities = np.array(kinds, dtype=float).T[:, :, None].repeat(len(self.columns), axis=2)
        self._has_blend = any(mode == Mode.BLEND for mode, _ in kinds)
        self._blends = modes == Mode.BLEND
        self.adds = (modes == Mode.ADD).astype(float)
        self._overrides = (modes == Mode.OVERRIDE).astype(float)
        self._moves = 1.0 - self.adds
        self._votes = self.priorities * self._moves
        self._kept = np.ones((len(tracks) + 1, len(self.columns)))
        self._weighed_at, self._weights = math.nan, self._kept[1:]

    def update(self, old: Track, new: Track) -> None:
        """Puts a track, of the same order and channels, in the old one's place. It may be the old one, changed."""
        row = self._rows[new] = self._rows.pop(old)
        self.tracks[row] = new
        self._vectors[row] = new.vectors.take(self.columns, axis=1)
        self._terms[:, row, 0].T.flat[:] = _numbers(new)
        self._due[row] = due = min(new.end, new.piece_end)
        self.next_due, self._weighed_at = min(self.next_due, due), math.nan

    def take_due(self, now: float) -> list[Track]:
        """The tracks that have ended or reached a keyframe. The caller updates or drops each."""
        self.next_due = min((due for due in self._due if due > now), default=math.inf)
        return [track for track, due in zip(self.tracks, self._due, strict=True) if due <= now]

    def mix(self, now: float) -> Floats:
        """The value of each claimed channel, not yet clamped.

        Every mode turns the value v below it into v * (1 - share) + weight * goal. So the result is the sum of
        weight * goal over the tracks, each times what the tracks above it let through.
        """
        weights, goals = self._weights_and_targets(now)
        if self._has_blend:
            np.copyto(goals, self._running_means(weights, goals), where=self._blends)
        return np.einsum("tc,tc,tc->c", weights, goals, self._let_through(weights * self._moves))

    def weights(self, now: float) -> Floats:
        return self._weights if now == self._weighed_at else self._weights_and_targets(now)[0]

    def visibility(self, weights: Floats) -> Floats:
        """The share of each track that the overrides above let through."""
        return self._let_through(weights * self._overrides).copy()

    def _weights_and_targets(self, now: float) -> tuple[Floats, Floats]:
        end, rate, c0, c1, c2, c3 = self._terms
        factors = cubic(np.minimum(np.maximum((end - now) * rate, 0.0), 1.0), c0, c1, c2, c3)
        factors[:, :, PEAK_TERMS] *= factors[:, :, DECAY:]
        weights = np.matmul(factors[:, :, WEIGHT_TERMS], self._vectors[:, WEIGHT_TERMS])[:, 0]
        targets = np.matmul(factors[:, :, TARGET_TERMS], self._vectors[:, TARGET_TERMS])[:, 0]
        self._weighed_at, self._weights = now, np.minimum(np.maximum(weights, 0.0), 1.0)
        return self._weights, targets

    def _running_means(self, weights: Floats, targets: Floats) -> Floats:
        """S / P as it stands after each track.

        Both are scaled by what the overrides above let through, which makes them plain running sums. The scale
        cancels in the ratio, and where it is 0 the track is hidden anyway.
        """
        votes = weights * self._votes
        through = self._let_through(weights * self._overrides)
        votes *= through
        totals = np.add.accumulate(votes[::-1])[::-1]
        votes += totals * weights * self.adds
        votes *= targets
        return np.add.accumulate(votes[::-1])[::-1] / (totals + _TINY)

    def _let_through(self, shares: Floats) -> Floats:
        """Row i is the product of 1 - share over the rows above it. It is valid until the next call."""
        np.multiply.accumulate(1.0 - shares, out=self._kept[1:])
        return self._kept[:-1]


def _numbers(track: Track) -> list[float]:
    return [number for term in track.terms for number in term]
