"""Remembers a sender's unfinished requests, and sends them again when animation starts or restarts."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass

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
_HANDSHAKE = srv.Submit.Request(request=msg.MotionRequest(source="hefes/handshake", mode=msg.MotionRequest.CANCEL))


@dataclass(eq=False)
class _Held:
    request: msg.MotionRequest
    start: float
    end: float
    run_id: str  # of the run that has it
    was_live: bool = False

    def repeated(self, clock: NodeClock) -> msg.MotionRequest:
        """A request with a course of its own joins it where it is by now."""
        request = copy(self.request)
        if self.end < math.inf or len(request.times) or request.sustain != 1.0:
            request.start = clock.stamp(self.start)
        return request


class HeldRequests:
    """A new run is first greeted on `submit`: until it answers, DDS may not have connected `request` either."""

    def __init__(
        self,
        node: Node,
        send: Callable[[msg.MotionRequest], object] | None = None,
        on_ended: Callable[[str], object] = lambda _: None,
        clock: NodeClock | None = None,
    ) -> None:
        """Create it after the publisher behind `send`. Without one, requests go through `submit`.

        `on_ended` is told of each source, of any sender, that no longer has a live request.
        """
        self._node, self._clock = node, clock or NodeClock(node)
        self.submit = node.create_client(srv.Submit, "submit", qos_profile=qos.COMMANDS)
        self._send = send or (lambda request: self.submit.call_async(srv.Submit.Request(request=request)))
        self._held: dict[str, list[_Held]] = {}
        self._lock = threading.RLock()
        self._calls_under_way = 0
        self._on_ended = on_ended
        self._live_sources: set[str] = set()
        self._announced_run = self._greeted_run = ""
        self._greeting: Future | None = None
        self._greeted_at = 0.0
        self._timer = node.create_timer(_POLL_S, self._greet, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._timer.cancel()
        node.create_subscription(msg.Arbitration, "arbitration", self._on_arbitration, qos.LATCHED)

    def remember(self, request: msg.MotionRequest, run_id: str = "") -> None:
        """`run_id` is that of the run that accepted it, where that is known."""
        with self._lock:
            source, now = request.source or ANONYMOUS, self._clock.now()
            earlier = self._held.pop(source, [])
            if request.mode == request.CANCEL:
                if source == EVERY_SOURCE:
                    self._held.clear()
                return
            start = self._clock.seconds(request.start)
            start = now if start is None else start
            held = _Held(request, start, start + _length_s(request), run_id or self._greeted_run)
            superseded = [] if start > now else [each for each in earlier if each.start <= now]
            self._held[source] = _unfinished([each for each in earlier if each not in superseded] + [held], now)
            if len(self._held) > MAX_SOURCES:
                del self._held[next(iter(self._held))]

    def unfinished(self) -> list[msg.MotionRequest]:
        """As they would be sent again."""
        with self._lock:
            now = self._clock.now()
            return [held.repeated(self._clock) for entries in self._held.values() for held in _unfinished(entries, now)]

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Puts repeats off while another thread waits for an answer, so that no old request lands on a newer one."""
        with self._lock:
            self._calls_under_way += 1
        try:
            yield
        finally:
            with self._lock:
                self._calls_under_way -= 1

    def _on_arbitration(self, message: msg.Arbitration) -> None:
        if message.run_id != self._announced_run:
            self._announced_run = message.run_id
            self._timer.reset()
        ended, self._live_sources = self._live_sources.difference(message.sources), set(message.sources)
        for source in ended:
            self._on_ended(source)
        live = set(zip(message.sources, message.ids, strict=False))
        with self._lock:
            for source, entries in list(self._held.items()):
                for held in list(entries):
                    if held.run_id == message.run_id and (source, held.request.id) in live:
                        held.was_live = True
                    elif held.run_id == message.run_id and held.was_live:
                        entries.remove(held)  # another sender cancelled or replaced it
                if not entries:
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
                    held.run_id, held.was_live = self._greeted_run, False
                    self._send(held.repeated(self._clock))


def _length_s(request: msg.MotionRequest) -> float:
    if request.hold < 0.0:
        return math.inf
    return max([request.attack + request.decay, *request.times[-1:]]) + request.hold + request.release


def _unfinished(entries: list[_Held], now: float) -> list[_Held]:
    """The one that has begun last, unless it is over, and those that wait."""
    begun = sorted((held for held in entries if held.start <= now), key=lambda held: held.start)
    return [held for held in begun[-1:] if held.end > now] + [held for held in entries if held.start > now]
