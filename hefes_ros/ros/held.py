"""Remembers a sender's unfinished requests, and sends them again when animation starts or restarts."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import chain

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.task import Future

from hefes_ros import msg, srv
from hefes_ros.animation.arbiter import MAX_SOURCES
from hefes_ros.animation.request import ANONYMOUS, EVERY_SOURCE
from hefes_ros.ros import qos
from hefes_ros.ros.clock import NodeClock
from hefes_ros.ros.time_gate import knows_the_time

_POLL_S = 0.05
_HANDSHAKE_PATIENCE_S = 0.5
_DOUBT_S = 2.0  # ids may repeat, so news of an end can be of the request before, and be taken back
_HANDSHAKE = srv.Submit.Request(request=msg.MotionRequest(source="hefes/handshake", mode=msg.MotionRequest.CANCEL))


@dataclass(eq=False)
class _Held:
    request: msg.MotionRequest
    start: float = 0.0
    end: float = math.inf
    run_id: str = ""  # of the run that has it
    dropped_at: float = math.inf  # on the steady clock

    @property
    def source(self) -> str:
        return self.request.source or ANONYMOUS

    def repeated(self, clock: NodeClock) -> msg.MotionRequest:
        """A request with a course of its own joins it where it is by now."""
        request = copy(self.request)
        if self.end < math.inf or len(request.times) or request.sustain != 1.0:
            request.start = clock.stamp(self.start)
        return request


class HeldRequests:
    """A new run is first greeted on `submit`: until it answers, DDS may not have connected `request` either."""

    def __init__(
        self, node: Node, send: Callable[[msg.MotionRequest], object] | None = None, clock: NodeClock | None = None
    ) -> None:
        """Create it after the publisher behind `send`. Without one, requests go through `submit`."""
        self._node, self._clock = node, clock or NodeClock(node)
        self._held: dict[str, list[_Held]] = {}
        self._lock = threading.RLock()
        self._calls_under_way: list[_Held] = []
        self._announced_run = self._greeted_run = ""
        self._greeting: Future | None = None
        self._greeted_at = 0.0
        self._send = send or (lambda request: self.submit.call_async(srv.Submit.Request(request=request)))
        self.submit = node.create_client(srv.Submit, "submit", qos_profile=qos.COMMANDS)
        self._timer = node.create_timer(_POLL_S, self._greet, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._timer.cancel()
        node.create_subscription(msg.KeptRequests, "kept_requests", self._on_kept, qos.UPDATES)

    def remember(self, request: msg.MotionRequest) -> None:
        """For one that was published."""
        self._remember(_Held(request), self._greeted_run)

    @contextmanager
    def calling(self, request: msg.MotionRequest) -> Iterator[Callable[[str], None]]:
        """For one whose answer another thread waits for. Call what it yields with the id of the run that accepted it.

        News of the request can come before the answer. Repeats are put off, so that no old request lands on it.
        """
        with self._lock:
            self._calls_under_way.append(held := _Held(request))
        try:
            yield partial(self._remember, held)
        finally:
            with self._lock:
                self._calls_under_way.remove(held)

    def unfinished(self) -> list[msg.MotionRequest]:
        """As they would be sent again."""
        with self._lock:
            now = self._clock.now()
            return [held.repeated(self._clock) for entries in self._held.values() for held in _unfinished(entries, now)]

    def _remember(self, held: _Held, run_id: str) -> None:
        with self._lock:
            request, now = held.request, self._clock.now()
            earlier = self._held.pop(held.source, [])
            if request.mode == request.CANCEL:
                if held.source == EVERY_SOURCE:
                    self._held.clear()
                return
            start = self._clock.seconds(request.start)
            held.start = now if start is None else start
            held.end, held.run_id = held.start + _length_s(request), run_id
            others = [each for each in _unfinished(earlier, now) if each.start > now or held.start > now]
            self._held[held.source] = [*others, held]
            if len(self._held) > MAX_SOURCES:
                del self._held[min(self._held, key=self._dropped_at)]

    def _dropped_at(self, source: str) -> float:
        return max(held.dropped_at for held in self._held[source])

    def _on_kept(self, message: msg.KeptRequests) -> None:
        if message.run_id != self._announced_run:
            self._announced_run = message.run_id
            self._timer.reset()
        news = dict(zip(zip(message.sources, message.ids, strict=False), message.is_kept, strict=False))
        now = time.monotonic()
        with self._lock:
            for held in chain(self._calls_under_way, *self._held.values()):
                if (is_kept := news.get((held.source, held.request.id))) is not None:
                    held.dropped_at = math.inf if is_kept else min(held.dropped_at, now)
            for source in [source for source in self._held if self._dropped_at(source) < now - _DOUBT_S]:
                del self._held[source]

    def _greet(self) -> None:
        greeting = self._greeting
        if greeting and greeting.done() and greeting.result().run_id == self._announced_run:
            with self._lock:
                if not self._calls_under_way and knows_the_time(self._node):
                    self._greeted_run, self._greeting = self._announced_run, None
                    self._timer.cancel()
                    self._repeat()
        elif time.monotonic() - self._greeted_at > _HANDSHAKE_PATIENCE_S and self.submit.service_is_ready():
            if greeting:
                self.submit.remove_pending_request(greeting)
            self._greeting, self._greeted_at = self.submit.call_async(_HANDSHAKE), time.monotonic()

    def _repeat(self) -> None:
        now = self._clock.now()
        for entries in self._held.values():
            for held in _unfinished(entries, now):
                if held.run_id != self._greeted_run:
                    held.run_id = self._greeted_run
                    self._send(held.repeated(self._clock))


def _length_s(request: msg.MotionRequest) -> float:
    if request.hold < 0.0:
        return math.inf
    return max([request.attack + request.decay, *request.times[-1:]]) + request.hold + request.release


def _unfinished(entries: list[_Held], now: float) -> list[_Held]:
    """The one that has begun last, unless it is over, and those that wait."""
    kept = [held for held in entries if held.dropped_at == math.inf]
    begun = sorted((held for held in kept if held.start <= now), key=lambda held: held.start)
    return [held for held in begun[-1:] if held.end > now] + [held for held in kept if held.start > now]
