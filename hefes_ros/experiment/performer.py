"""The pose that the presenter in use should have. Only the stimulus, and what the protocol admits, get into it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.clock import MotionClock
from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.behavior.blinks import Blinks
from hefes_ros.experiment.protocol_file import Protocol
from hefes_ros.experiment.schedule import Trial
from hefes_ros.facs.channels import Floats
from hefes_ros.morphing.space import EmotionalSpace
from hefes_ros.timeline.timeline import start_of

_STIMULUS = "experiment/stimulus"
_BLINKS_PER_MINUTE = 17.0
_PAD_SMOOTHING_S = 0.15
_LID_LAG_S = 0.3
_MOOD_CHANGE_S = 0.5


class Performer:
    """While `is_quiet`, no blink starts and a change of mood waits, so that neither can pass for the stimulus."""

    def __init__(self, protocol: Protocol) -> None:
        self._protocol, self._channels = protocol, protocol.stage.channels
        self._arbiter = Arbiter(protocol.stage.expressions, self._channels)
        self.space = EmotionalSpace(protocol.stage.expressions.values(), self._channels)
        self._clock = MotionClock()
        self._blinks = Blinks(np.random.default_rng(protocol.design.seed), protocol.stage.body.lid_closing_s)
        self._due: deque[Request] = deque()
        self._sources: set[str] = set()
        self._mood: tuple[float, ...] = ()
        self._shown_mood: tuple[float, ...] = ()
        self._blinked_at = 0.0
        self._blink_ends_at = 0.0
        self.is_quiet = False

    @property
    def is_blinking(self) -> bool:
        return self._blinked_at < self._blink_ends_at

    def feel(self, affect: Sequence[float]) -> None:
        """The point of the emotional space that other nodes ask for, or none. It shows if the protocol admits mood."""
        if "mood" in self._protocol.design.admit:
            self._mood = tuple(affect)

    def present(self, trial: Trial, now: float) -> tuple[Floats | None, float]:
        """Returns the pose that it rises to, which a timeline lacks, and the seconds that this takes."""
        timing, start = trial.phase.timing, self._time(now)
        target = self._channels.pose(trial.stimulus.pose or {}) * trial.intensity
        self._show(target, timing.attack, timing.release, start)
        if not trial.stimulus.timeline:
            return target, timing.attack
        timeline = self._protocol.timelines[trial.stimulus.timeline]
        self._due.extend(
            replace(
                request,
                source=f"{_STIMULUS}/{request.source}",
                start=start + start_of(request),
                priority=Priority.NORMAL + 1 + request.priority,
                intensity=request.intensity * trial.intensity,
            )
            for request in timeline.requests
        )
        return None, timeline.duration

    def steer(self, valence: float, arousal: float, release: float, now: float) -> None:
        self._show(self.space.pose(valence, arousal), _PAD_SMOOTHING_S, release, self._time(now))

    def release(self, now: float) -> None:
        self._due.clear()
        while self._sources:
            self._arbiter.submit(Request(self._sources.pop(), mode=Mode.CANCEL), self._time(now))

    def pose(self, now: float) -> Floats:
        time = self._time(now)
        while self._due and start_of(self._due[0]) <= time:
            self._sources.add(self._due[0].source)
            self._arbiter.submit(self._due.popleft(), time)
        if self._mood != self._shown_mood and not self.is_quiet:
            self._shown_mood, pose = self._mood, self.space.pose(*self._mood or (0.0, 0.0))
            mood = Request("mood", names=self._channels.names, values=pose, priority=Priority.MOOD)
            self._arbiter.submit(replace(mood, attack=_MOOD_CHANGE_S), time)
        if "blinks" in self._protocol.design.admit:
            for blink in self._blinks.plan(self._blinked_at, time, _BLINKS_PER_MINUTE):
                if not self.is_quiet:
                    self._arbiter.submit(replace(blink, start=time), time)
                    self._blink_ends_at = time + blink.attack + blink.hold + blink.release + _LID_LAG_S
            self._blinked_at = time
        self._arbiter.take_events()
        return self._arbiter.frame(time)

    def _show(self, pose: Floats, attack: float, release: float, time: float) -> None:
        self._sources.add(_STIMULUS)
        request = Request(_STIMULUS, names=self._channels.names, values=pose, attack=attack, release=release)
        self._arbiter.submit(request, time)

    def _time(self, now: float) -> float:
        return self._clock.read(round(now * 1e9))
