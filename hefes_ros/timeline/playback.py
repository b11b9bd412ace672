"""Live play: which requests to send when, through pauses, seeks, loops and changes of speed."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.timeline.sampling import poses
from hefes_ros.timeline.timeline import Timeline, end_of, release_time, start_of

SLOWEST, FASTEST = 0.05, 20.0
AHEAD_S = 1.0
_START_DELAY_S = 0.1  # so that the first requests arrive before they are due
_JOIN_S = 0.2
_SHORTEST_LOOP_S = 0.25
_PAUSE_HOLD_S = 3.0  # renewed while the pause lasts, so that the face comes free if the player dies


class Playback:
    """Its methods only note what is to be sent; `step` hands that over. `now` is in seconds on the arbiter's clock.

    Sources that differ only after a `#` move the face as one. It takes over from any such that is `playing`,
    which falls silent, so an edited timeline can be loaded while the old one plays on.
    """

    def __init__(
        self,
        timeline: Timeline,
        now: float,
        source: str = "player",
        priority: int = Priority.NORMAL,
        speed: float = 1.0,
        loop: bool = False,
        position: float = 0.0,
        playing: Iterable["Playback"] = (),
    ) -> None:
        self.timeline, self._source, self._loop = timeline, source.partition("#")[0], loop
        self._starts = [start_of(request) for request in timeline.requests]
        self._sound_starts = [at for at, _ in timeline.sounds]
        self._lowest_priority = min(priority, 255 - max(request.priority for request in timeline.requests))
        self._period = max(timeline.duration, _SHORTEST_LOOP_S)
        self._speed = checked_speed(speed)
        self._outbox: list[Request] = []
        self._sent_until: dict[str, float] = {}
        self._paused_at: float | None = None
        self._frozen: list[Request] = []
        self._frozen_at, self._stepped_at = -math.inf, now
        self.sound_is_stale = False  # set when what is being heard must stop; the caller clears it
        early = max(-self._starts[0], 0.0) / speed if position == 0.0 else 0.0
        self._is_superseded = False
        self._checked_position(position)
        for other in playing:
            if "#" in source and other._source == self._source:
                self._take_over(other)
        self._begin(position, now + _START_DELAY_S + early)

    @property
    def is_paused(self) -> bool:
        return self._paused_at is not None

    def progress(self, now: float) -> tuple[int, float]:
        """The loops finished, and the position in this one."""
        played = max(self._played(now), 0.0)
        if not self._loop:
            return 0, min(played, self.timeline.duration)
        return int(played // self._period), played % self._period

    def has_ended(self, now: float) -> bool:
        return not self._loop and not self.is_paused and self._played(now) >= self.timeline.duration

    def step(self, now: float) -> tuple[list[Request], list[tuple[float, Sound]]]:
        """The requests to send now, and the sounds to queue, each with the time of its first sample."""
        sounds = []
        if self.is_paused and now - self._frozen_at >= _PAUSE_HOLD_S / 3:
            self._frozen_at = now
            for request in self._frozen:
                self._send(request, now)
        elif not self.is_paused:
            if self._loop and now - self._stepped_at > AHEAD_S + self._period / self._speed:
                self._restart(self._played(now), now)  # the clock has jumped, and the loops between are not sent
            horizon = self._played(now + AHEAD_S)
            while (due := self._due(self._next_request, self._starts)) and due[0] + self._starts[due[1]] <= horizon:
                self._send(self._timed(self.timeline.requests[due[1]], due[0]), now)
                self._next_request += 1
            starts = self._sound_starts
            while (
                self._speed == 1.0
                and (due := self._due(self._next_sound, starts))
                and due[0] + starts[due[1]] <= horizon
            ):
                sounds.append((self._origin + due[0] + starts[due[1]], self.timeline.sounds[due[1]][1]))
                self._next_sound += 1
            self._sent_until = {source: until for source, until in self._sent_until.items() if until > now}
        requests, self._outbox, self._stepped_at = self._outbox, [], now
        return requests, sounds

    def pause(self, now: float) -> None:
        if not self.is_paused:
            self._freeze(self._played(now))

    def resume(self, now: float) -> None:
        if self.is_paused:
            self._restart(self._played(now), now)

    def seek(self, position: float, now: float) -> None:
        played = self.progress(now)[0] * self._period + self._checked_position(position)
        if self.is_paused:
            self._freeze(played)
        else:
            self._restart(played, now)

    def set_speed(self, speed: float, now: float) -> None:
        played, self._speed = self._played(now), checked_speed(speed)
        if not self.is_paused:
            self._restart(played, now)

    def stop(self) -> list[Request]:
        """What gives the face back."""
        self._cancel()
        requests, self._outbox = self._outbox, []
        return requests

    def _take_over(self, last: "Playback") -> None:
        self._sent_until |= last._sent_until
        last._sent_until, last._is_superseded = {}, True
        self._cancel()

    def _played(self, now: float) -> float:
        """Timeline seconds, counted on through the loops."""
        return (now - self._origin) * self._speed if self._paused_at is None else self._paused_at

    def _restart(self, played: float, now: float) -> None:
        """The sources stay the same, so the arbiter carries each channel over without a dip."""
        self._cancel()
        self._paused_at = None
        self._begin(played, now)

    def _begin(self, played: float, now: float) -> None:
        self._origin = now - played / self._speed
        loops, position = self._split(played)
        self._next_request = loops * len(self._starts) + (bisect_right(self._starts, position) if played > 0 else 0)
        for request in self._under_way(position) if played > 0 else ():
            self._send(_joining(self._timed(request, loops * self._period), now), now)
        heard = sum(at + sound.duration <= position for at, sound in self.timeline.sounds)
        self._next_sound = loops * len(self.timeline.sounds) + heard

    def _freeze(self, played: float) -> None:
        self._cancel()
        self._paused_at, self._frozen_at = played, -math.inf
        channels, position = self.timeline.channels, self._split(played)[1]
        recent = [r for r in self.timeline.requests if start_of(r) <= position < end_of(r) + 2 * r.attack + 1]
        (pose,) = poses(recent, channels, [position])
        self._frozen, held = [], np.zeros(len(channels), dtype=bool)
        for request in sorted(self._under_way(position), key=lambda request: request.mode == Mode.ADD):
            claimed = channels.layout(request.names).claimed
            values = (pose * ~held if request.mode == Mode.ADD else pose)[claimed].tolist()
            held |= claimed
            names = [channels.names[index] for index in np.flatnonzero(claimed)]
            still = replace(self._timed(request, 0.0), names=names, values=values, times=(), intensity=1.0)
            self._frozen.append(replace(still, start=None, attack=_JOIN_S, hold=_PAUSE_HOLD_S, release=0.3))

    def _under_way(self, position: float) -> list[Request]:
        begun = self.timeline.requests[: bisect_right(self._starts, position)]
        latest = {request.source: request for request in begun}.values()
        return sorted((request for request in latest if end_of(request) > position), key=start_of)

    def _split(self, played: float) -> tuple[int, float]:
        return (int(played // self._period), played % self._period) if self._loop and played > 0 else (0, played)

    def _due(self, serial: int, starts: list[float]) -> tuple[float, int] | None:
        """The start of that entry's loop, and its index; None after the last."""
        if not starts or (serial >= len(starts) and not self._loop):
            return None
        return serial // len(starts) * self._period, serial % len(starts)

    def _timed(self, request: Request, loop_start: float) -> Request:
        speed = self._speed
        return replace(
            request,
            source=f"{self._source}/{request.source}",
            priority=self._lowest_priority + request.priority,
            start=self._origin + (loop_start + start_of(request)) / speed,
            times=np.divide(request.times, speed),
            attack=request.attack / speed,
            hold=request.hold / speed,
            release=request.release / speed,
        )

    def _send(self, request: Request, now: float) -> None:
        if self._is_superseded:
            return
        self._outbox.append(request)
        until = end_of(request) + (now if request.start is None else 0.0)
        self._sent_until[request.source] = max(until, self._sent_until.get(request.source, until))

    def _cancel(self) -> None:
        self._outbox += [Request(source, mode=Mode.CANCEL) for source in self._sent_until]
        self._sent_until, self.sound_is_stale = {}, True

    def _checked_position(self, position: float) -> float:
        if not 0.0 <= position <= self.timeline.duration:
            raise HefesError(f"position {position:g} is outside the timeline's 0..{self.timeline.duration:.2f} s")
        return position


def checked_speed(speed: float) -> float:
    if not SLOWEST - 1e-6 <= speed <= FASTEST:
        raise HefesError(f"speed {speed:g} is outside {SLOWEST:g}..{FASTEST:g}")
    return speed


def _joining(request: Request, now: float) -> Request:
    """A request that is entered in the middle needs only what is left of its attack. Its end stays where it was."""
    attack = max(start_of(request) + request.attack - now, _JOIN_S)
    shortened = replace(request, attack=attack, hold=0.0)
    return replace(shortened, hold=max(release_time(request) - release_time(shortened), 0.0))
