"""Lips for speech that somebody else plays: from its timed visemes, or from its audio alone."""

import math
from bisect import bisect_left, bisect_right
from collections import deque

import numpy as np

from hefes_ros.animation.request import Priority, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.articulation import FRAME_RATE, articulate
from hefes_ros.behavior.speech.cues import Cues
from hefes_ros.behavior.speech.listening import Listener
from hefes_ros.behavior.speech.outbox import SENT_AHEAD_S, Outbox
from hefes_ros.behavior.speech.requests import PAUSE_S, RELEASE_S, cut_off, scaled
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.behavior.speech.style import Style
from hefes_ros.facs.visemes import REST, SPEECH_CHANNELS

CUE_SOURCE, AUDIO_SOURCE = "speech/visemes", "speech/audio"
MAX_AHEAD_S = 900.0
MAX_WAITING = 100_000  # cues, or pieces of audio
_KEPT_PAST_S = 1.0
_SLICE_S = 0.2
_STREAM_ATTACK_S = 0.04
_STREAM_HOLD_S = 0.15  # bridges a piece that comes late
_NEW_STREAM_AFTER_S = 2.0


class CueFollower:
    """Cues with the start of the last ones continue them; any others take over at their own start.

    Cues that come one by one are gathered, and articulated together in the next `step`.
    """

    def __init__(self, style: Style) -> None:
        self.style = style
        self._outbox = Outbox(CUE_SOURCE)
        self._start: float | None = None
        self._visemes: list[str] = []  # the last is the rest that follows them
        self._times: list[float] = []  # on the caller's clock
        self._has_news = False

    @property
    def is_busy(self) -> bool:
        return self._has_news or bool(self._outbox)

    def add(self, cues: Cues, start: float | None, now: float) -> None:
        continues = start is not None and start == self._start
        start = now if start is None else start
        _check_time(start + cues.end, now)
        if len(self._times) + len(cues.times) > MAX_WAITING:
            raise HefesError(f"the limit of {MAX_WAITING:,} waiting cues is reached")
        visemes, times = [*cues.visemes, REST], [start + time for time in (*cues.times, cues.end)]
        if not continues:
            visemes, times = [REST, *visemes], [start, *times]
        kept = min(bisect_left(self._times, times[0]), len(self._times) - continues)
        self._visemes[kept:], self._times[kept:] = visemes, times
        self._start, self._has_news = start, True

    def cut_off(self) -> None:
        self._start, self._visemes, self._times, self._has_news = None, [], [], False
        self._outbox.cut_off()

    def step(self, now: float) -> list[Request]:
        if self._has_news:
            origin = math.floor(max(now, self._times[0]) - _KEPT_PAST_S)
            past = max(bisect_right(self._times, origin) - 1, 0)
            del self._visemes[:past], self._times[:past]
            times = tuple(max(time - origin, 0.0) for time in self._times)
            self._outbox.cut_off()
            self._outbox.add(articulate(Cues(tuple(self._visemes), times, times[-1])), origin, self.style)
            self._has_news = False
        return self._outbox.due(now)


class AudioFollower:
    """Audio that comes ahead of its time moves the lips in time with it; other audio does so as soon as it can."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self._waiting: deque[tuple[float, Sound]] = deque()
        self._end = -math.inf  # when the last piece will have been heard
        self._listener: Listener | None = None
        self._rate, self._samples_heard, self._heard_until = 0, 0, -math.inf
        self._last_row = np.zeros((1, len(SPEECH_CHANNELS)))
        self._moved_at = -math.inf
        self._is_cut_off = False

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def add(self, sound: Sound, start: float | None, now: float) -> None:
        start = max(self._end, now) if start is None else start
        _check_time(start + sound.duration, now)
        if len(self._waiting) >= MAX_WAITING:
            raise HefesError(f"the limit of {MAX_WAITING:,} waiting pieces of audio is reached")
        while self._waiting and self._waiting[-1][0] >= start:
            self._waiting.pop()
        step = round(_SLICE_S * sound.rate)
        for first in range(0, len(sound.samples), step):
            self._waiting.append((start + first / sound.rate, Sound(sound.samples[first : first + step], sound.rate)))
        self._end = start + sound.duration

    def cut_off(self) -> None:
        self._waiting.clear()
        self._end, self._listener, self._is_cut_off = -math.inf, None, True

    def step(self, now: float) -> list[Request]:
        requests = [cut_off(AUDIO_SOURCE)] if self._is_cut_off else []
        self._is_cut_off = False
        while self._waiting and self._waiting[0][0] <= now + SENT_AHEAD_S / 2 + self.style.lead_s:
            start, sound = self._waiting.popleft()
            if start > now - _NEW_STREAM_AFTER_S and (request := self._follow(sound, start, now)):
                requests.append(request)
        return requests

    def _follow(self, sound: Sound, start: float, now: float) -> Request | None:
        if not self._listener or sound.rate != self._rate or abs(start - self._heard_until) > _NEW_STREAM_AFTER_S:
            self._listener, self._rate, self._samples_heard = Listener(sound.rate), sound.rate, 0
            self._moved_at = -math.inf
        if start - self._heard_until > _STREAM_HOLD_S:
            self._last_row = np.zeros_like(self._last_row)
        stream_start = start - self._samples_heard / sound.rate
        self._samples_heard, self._heard_until = self._samples_heard + len(sound.samples), start + sound.duration
        lips = self._listener.hear(sound.samples)
        if not len(lips.times):
            return None
        rows, self._last_row = np.concatenate([self._last_row, lips.values]), lips.values[-1:]
        if len(moving := np.flatnonzero(lips.values.any(axis=1))):
            self._moved_at = lips.times[moving[-1]]
        if lips.times[0] - self._moved_at > PAUSE_S - _STREAM_HOLD_S:
            return None
        return Request(
            source=AUDIO_SOURCE,
            names=SPEECH_CHANNELS,
            values=scaled(SPEECH_CHANNELS, rows, self.style.intensity).ravel().tolist(),
            times=[row / FRAME_RATE for row in range(len(rows))],
            priority=Priority.SPEECH,
            start=max(stream_start + float(lips.times[0]) - 1 / FRAME_RATE - self.style.lead_s, now),
            attack=_STREAM_ATTACK_S,
            hold=_STREAM_HOLD_S,
            release=RELEASE_S,
        )


def _check_time(end: float, now: float) -> None:
    if end - now > MAX_AHEAD_S:
        raise HefesError(f"it would end {end - now:.0f} s from now, past the limit of {MAX_AHEAD_S:g} s")
    if now - end > _NEW_STREAM_AFTER_S:
        raise HefesError(f"it ended {now - end:.0f} s ago; do the sender and the face use the same clock?")
