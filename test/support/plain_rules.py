"""The rules of arbitration read plainly: a channel at a time, curves as closures, slopes by dual numbers.

It shares no code with the arbiter, and takes its PCHIP from SciPy.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from scipy.interpolate import PchipInterpolator

from hefes_ros.animation.request import Mode


def hermite(start, duration, first, first_speed, last):
    """A curve as time -> (value, speed): level at `last` afterwards, and at `first` before."""

    def curve(time):
        if time >= start + duration:
            return last, 0.0
        if time < start:
            return first, 0.0
        u = (time - start) / duration
        value = first + (last - first) * (3 * u**2 - 2 * u**3) + first_speed * duration * (u**3 - 2 * u**2 + u)
        return value, (last - first) * 6 * (u - u**2) / duration + first_speed * (3 * u**2 - 4 * u + 1)

    return curve


def plus(*curves):
    return lambda time: tuple(map(sum, zip(*(curve(time) for curve in curves), strict=True)))


def times(first, second):
    def curve(time):
        (a, a_speed), (b, b_speed) = first(time), second(time)
        return a * b, a * b_speed + a_speed * b

    return curve


def through(knots, values):
    if len(knots) < 2:
        return lambda time: (values[0], 0.0)
    pchip = PchipInterpolator(knots, values)

    def curve(time):
        if knots[0] <= time < knots[-1]:
            return float(pchip(time)), float(pchip(time, 1))
        return values[0 if time < knots[0] else -1], 0.0

    return curve


def time_left(pieces, now):
    return min((end - now for start, end in pieces if start <= now < end), default=math.inf)


def closing(gaps, now, duration, left):
    """Per channel, a curve that starts at its (value, speed) and dies away."""
    fastest = max(abs(speed) for _, speed in gaps.values())
    coast = min(duration, left, 1 / fastest) if fastest else 0.0
    return {
        channel: plus(hermite(now, duration, value, 0, 0), hermite(now, coast, 0, speed, 0))
        for channel, (value, speed) in gaps.items()
    }


@dataclass
class Claim:
    """One request's hold on one channel."""

    request: object
    weight: object
    target: object
    weight_pieces: list
    target_pieces: list
    release_at: float
    end: float


class PlainArbiter:
    """Takes requests with `names` alone, in their main spelling and in range."""

    def __init__(self, limits):
        self.limits = limits
        self.claims = {}  # (source, priority, mode, channel) -> Claim
        self.source_age, self.lane_age = {}, {}
        self.waiting = []
        self.clock = 0

    def submit(self, request, now):
        self._start_due(now)
        if request.mode == Mode.CANCEL:
            self.waiting = [each for each in self.waiting if request.source not in ("*", each.source)]
            self._fade_out([key for key in self.claims if request.source in ("*", key[0])], now)
        elif request.start is not None and request.start > now:
            self.waiting.append(request)
        else:
            self._start(replace(request, start=now if request.start is None else request.start), now)

    def frame(self, now):
        self._start_due(now)
        return {channel: self._value(channel, now) for channel in self.limits}

    def _value(self, channel, now):
        v = total = votes = 0.0
        keys = [key for key, claim in self.claims.items() if key[3] == channel and now < claim.end]
        for key in sorted(keys, key=lambda key: (key[1], self.source_age[key[0]], self.lane_age[key[:3]])):
            w = min(max(self.claims[key].weight(now)[0], 0.0), 1.0)
            x, p = self.claims[key].target(now)[0], max(key[1], 1)
            if key[2] == Mode.OVERRIDE:
                v, total, votes = v + w * (x - v), total + w * (p * x - total), votes + w * (p - votes)
            elif key[2] == Mode.ADD:
                v, total = v + w * x, total + votes * w * x
            elif w > 0:
                total, votes = total + w * p * x, votes + w * p
                v += w * (total / votes - v)
        return min(max(v, self.limits[channel][0]), self.limits[channel][1])

    def _start_due(self, now):
        for request in sorted((each for each in self.waiting if each.start <= now), key=lambda each: each.start):
            self._start(request, request.start)
        self.waiting = [each for each in self.waiting if each.start > now]

    def _start(self, request, now):
        self.claims = {key: claim for key, claim in self.claims.items() if now < claim.end}
        lane = (request.source, request.priority, request.mode)
        self.clock += 1
        if not any(key[0] == request.source for key in self.claims):
            self.source_age[request.source] = self.clock
        if not any(key[:3] == lane for key in self.claims):
            self.lane_age[lane] = self.clock
        old = {name: self.claims[(*lane, name)] for name in request.names if (*lane, name) in self.claims}
        kept = {(*lane, name) for name in old}
        self._fade_out([key for key in self.claims if key[0] == request.source and key not in kept], now)

        knots = [request.start + time for time in request.times]
        decay_from = request.start + request.attack
        held_from = max([decay_from + request.decay, *knots])
        release_at = held_from + request.hold if request.hold >= 0 else math.inf
        envelope = hermite(release_at, request.release, 1, 0, 0)
        decay = hermite(decay_from, request.decay, 1, 0, request.sustain)
        targets = {}
        for column, name in enumerate(request.names):
            peaks = [request.intensity * value for value in request.values[column :: len(request.names)]]
            targets[name] = times(through(knots, peaks), decay)

        def gap(present, own):
            return present[0] - own[0], present[1] - own[1]

        weight_gaps = {name: gap(old[name].weight(now) if name in old else (0, 0), envelope(now)) for name in targets}
        target_gaps = {
            name: gap(old[name].target(now), targets[name](now)) if name in old else (0, 0) for name in targets
        }
        weight_left = min((time_left(claim.weight_pieces, now) for claim in old.values()), default=math.inf)
        target_left = min((time_left(claim.target_pieces, now) for claim in old.values()), default=math.inf)
        weight_closing = closing(weight_gaps, now, request.attack, weight_left)
        target_closing = closing(target_gaps, now, request.attack, target_left)
        joining = (now, now + request.attack)
        for name, target in targets.items():
            self.claims[(*lane, name)] = Claim(
                request,
                plus(envelope, weight_closing[name]),
                plus(target, target_closing[name]),
                [joining, (release_at, release_at + request.release)],
                [
                    *[joining] * bool(old),
                    (decay_from, decay_from + request.decay),
                    *pairwise(knots),
                ],
                release_at,
                max(release_at + request.release, joining[1] if old and request.attack else -math.inf),
            )

    def _fade_out(self, keys, now):
        keys = [key for key in keys if now < self.claims[key].release_at]
        for request in {id(self.claims[key].request): self.claims[key].request for key in keys}.values():
            claims = {key: self.claims[key] for key in keys if self.claims[key].request is request}
            left = time_left(next(iter(claims.values())).weight_pieces, now)
            weights = closing({key: claim.weight(now) for key, claim in claims.items()}, now, request.release, left)
            for key, claim in claims.items():
                claim.weight, claim.weight_pieces = weights[key], [(now, now + request.release)]
                claim.release_at, claim.end = now, now + request.release
