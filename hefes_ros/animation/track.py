"""The weight and the target of one motion on a group of channels, as functions of time.

Both are sums of terms. A term is a vector over the channels times a cubic in r, the share of its duration that is
left: 1 before it begins and 0 once it has ended. So a whole stack of tracks is evaluated by two matrix products.

    weight = ENVELOPE + WEIGHT_GAP + WEIGHT_SPEED
    target = TARGET_GAP + TARGET_SPEED + (the four PEAK terms) * DECAY

A GAP starts as the difference between the present value and the motion's own curve, and a SPEED as the difference of
their slopes. Both die away, which is how one request takes over from another without a jump or a kink.
"""

import math
from copy import copy
from typing import NamedTuple, TypeVar

import numpy as np

from hefes_ros.animation.motion import Motion
from hefes_ros.facs.channels import Floats, Mask

ENVELOPE, WEIGHT_GAP, WEIGHT_SPEED, TARGET_GAP, TARGET_SPEED, PEAK, DECAY = 0, 1, 2, 3, 4, 5, 9
WEIGHT_TERMS, TARGET_TERMS, PEAK_TERMS = slice(ENVELOPE, TARGET_GAP), slice(TARGET_GAP, DECAY), slice(PEAK, DECAY)

_INSTANT_S = 1e-12
# An inherited speed dies away before it could travel this far, so it overshoots by at most 4/27 of it.
_LONGEST_COAST = 1.0

Number = TypeVar("Number", float, Floats)


def cubic(r: Number, c0: Number, c1: Number, c2: Number, c3: Number) -> Number:
    return c0 + r * (c1 + r * (c2 + r * c3))


class Term(NamedTuple):
    end: float
    rate: float  # 1 / duration
    c0: float
    c1: float
    c2: float
    c3: float

    def at(self, time: float) -> tuple[float, float]:
        """Value and speed."""
        end, rate, c0, c1, c2, c3 = self
        if time >= end:
            return c0, 0.0
        r = (end - time) * rate
        if r > 1.000001:
            return c0 + c1 + c2 + c3, 0.0
        return cubic(r, c0, c1, c2, c3), -rate * (c1 + r * (2.0 * c2 + r * 3.0 * c3))


def _ease(start: float, duration: float, final: float = 0.0) -> Term:
    """From 1 to `final`, level at both ends."""
    drop = 1.0 - final
    return Term(start + duration, 1.0 / (duration or _INSTANT_S), final, 0.0, 3.0 * drop, -2.0 * drop)


def _coast(start: float, duration: float) -> Term:
    """From 0 with a slope of 1, back to 0 and level."""
    return Term(start + duration, 1.0 / (duration or _INSTANT_S), 0.0, 0.0, duration, -duration)


_ZERO = Term(0.0, 1.0, 0.0, 0.0, 0.0, 0.0)
_ONE = Term(0.0, 1.0, 1.0, 0.0, 0.0, 0.0)


class Track:
    def __init__(self, motion: Motion, now: float, order: tuple[int, int, int], interrupted: list["Track"]) -> None:
        """Begins the motion at `now`, carrying on from the interrupted tracks on the channels that they share."""
        self.motion, self.order, self.claimed = motion, order, motion.claimed
        self.release_at = motion.release_at
        self.end = motion.release_at + motion.release
        self.piece_end = math.inf
        self.terms = [_ZERO] * (DECAY + 1)
        self.terms[ENVELOPE] = _ease(motion.release_at, motion.release)
        self.terms[PEAK] = _ONE
        self.terms[DECAY] = _ease(motion.start + motion.attack, motion.decay, motion.sustain)
        self.vectors = np.zeros((DECAY, len(motion.claimed)))
        self.vectors[ENVELOPE] = motion.claimed
        self.vectors[PEAK] = motion.peak
        if motion.keyframes:
            self.load_piece(now)
        if motion.attack > 0.0:
            self._join(now, interrupted)

    def load_piece(self, now: float) -> None:
        """Moves on to the piece between two keyframes that holds `now`."""
        keyframes = self.motion.keyframes
        assert keyframes is not None
        self.piece_end, duration, coefficients = keyframes.piece_at(now)
        self.vectors[PEAK_TERMS, keyframes.columns] = coefficients * self.claimed[keyframes.columns]
        end, rate = (self.piece_end, 1.0 / duration) if duration else (0.0, 1.0)
        self.terms[PEAK + 1 : DECAY] = [
            Term(end, rate, 0.0, 1.0, 0.0, 0.0),
            Term(end, rate, 0.0, 0.0, 1.0, 0.0),
            Term(end, rate, 0.0, 0.0, 0.0, 1.0),
        ]

    def restricted(self, claimed: Mask) -> "Track":
        part = copy(self)
        part.claimed, part.terms, part.vectors = claimed, list(self.terms), self.vectors * claimed
        return part

    def fade_out(self, now: float) -> None:
        """Begins the release now, unless it has begun."""
        if now >= self.release_at:
            return
        release = self.motion.release
        state, (weight_left, _) = self._state(now), self._time_left(now)
        self.terms[ENVELOPE] = _ZERO
        self._close_gap(WEIGHT_GAP, state[:2], now, release, weight_left)
        self.release_at, self.end = now, now + release

    def _join(self, now: float, interrupted: list["Track"]) -> None:
        attack = self.motion.attack
        if not interrupted and now <= self.release_at:  # the usual case, which needs no slopes
            self.terms[WEIGHT_GAP] = _ease(now, attack)
            self.vectors[WEIGHT_GAP] = -self.vectors[ENVELOPE]
            return
        gaps = -self._state(now)
        inherited = np.zeros_like(self.claimed)
        weight_left = target_left = math.inf
        for track in interrupted:
            gaps += track._state(now)
            inherited |= track.claimed
            left = track._time_left(now)
            weight_left, target_left = min(weight_left, left[0]), min(target_left, left[1])
        gaps *= self.claimed
        gaps[2:] *= inherited  # on a channel new to the source, the target starts on its own curve
        self._close_gap(WEIGHT_GAP, gaps[:2], now, attack, weight_left)
        self._close_gap(TARGET_GAP, gaps[2:], now, attack, target_left)
        if interrupted:
            self.end = max(self.end, now + attack)

    def _close_gap(self, term: int, value_and_speed: Floats, now: float, duration: float, time_left: float) -> None:
        self.vectors[term : term + 2] = value_and_speed
        fastest = float(np.abs(value_and_speed[1]).max())
        coast = min(duration, time_left, _LONGEST_COAST / fastest) if fastest else 0.0
        self.terms[term : term + 2] = _ease(now, duration), _coast(now, coast)

    def _state(self, now: float) -> Floats:
        """Rows: the weight, its speed, the target, its speed."""
        if now >= self.piece_end:
            self.load_piece(now)
        values, speeds = map(list, zip(*[term.at(now) for term in self.terms], strict=True))
        decay, decay_speed = values.pop(), speeds.pop()
        for term in range(PEAK, DECAY):
            speeds[term] = speeds[term] * decay + values[term] * decay_speed
            values[term] *= decay
        factors = np.array((values, speeds))
        weight = factors[:, WEIGHT_TERMS].dot(self.vectors[WEIGHT_TERMS])
        return np.concatenate((weight, factors[:, TARGET_TERMS].dot(self.vectors[TARGET_TERMS])))

    def _time_left(self, now: float) -> tuple[float, float]:
        """Until the next end of a piece that is under way: of the weight, and of the target."""

        def earliest(*indices: int) -> float:
            terms = [self.terms[index] for index in indices]
            return min((t.end - now for t in terms if 0.0 < (t.end - now) * t.rate <= 1.000001), default=math.inf)

        return earliest(ENVELOPE, WEIGHT_GAP), earliest(TARGET_GAP, PEAK + 1, DECAY)
