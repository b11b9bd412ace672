"""Work that the studio's web thread hands to the node's executor, and service calls that end in a plain future."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from rclpy.client import Client
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from hefes_ros.base.errors import HefesError
from hefes_ros.ros.waking import waker

PATIENCE_S = 3.0
_REPEAT_S = 0.25


def new_future() -> "Future[Any]":
    """One that its waiter cannot cancel under our hands."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future


def silence_of(node_name: str) -> HefesError:
    return HefesError(f"the node {node_name} does not answer; is it running, in the studio's namespace?")


@dataclass(eq=False)
class _Call:
    client: Client
    request: Any
    node_name: str
    is_repeatable: bool
    deadline: float
    result: "Future[str]"
    attempts: list[Any]


class Calls:
    def __init__(self, node: Node) -> None:
        self._jobs: deque[Callable[[], object]] = deque()
        self._calls: list[_Call] = []
        self._wake = waker(node, self._work)
        self._timer = node.create_timer(_REPEAT_S, self._on_tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._timer.cancel()

    def soon(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)
        self._wake()

    def call(self, client: Client, request: Any, node_name: str, is_repeatable: bool = False) -> "Future[str]":
        """For a service that answers with `success` and `message`. DDS can lose a call, so harmless ones repeat."""
        call = _Call(client, request, node_name, is_repeatable, time.monotonic() + PATIENCE_S, new_future(), [])
        self.soon(lambda: self._begin(call))
        return call.result

    def _work(self) -> None:
        while self._jobs:
            self._jobs.popleft()()

    def _begin(self, call: _Call) -> None:
        if not self._calls:
            self._timer.reset()
        self._calls.append(call)
        self._attempt(call)

    def _attempt(self, call: _Call) -> None:
        if call.client.service_is_ready() and (call.is_repeatable or not call.attempts):
            call.attempts.append(call.client.call_async(call.request))
            call.attempts[-1].add_done_callback(lambda answered: self._end(call, answered.result()))

    def _on_tick(self) -> None:
        for call in list(self._calls):
            if time.monotonic() < call.deadline:
                self._attempt(call)
            else:
                self._end(call, None)

    def _end(self, call: _Call, answer: Any) -> None:
        if call not in self._calls:
            return
        self._calls.remove(call)
        if not self._calls:
            self._timer.cancel()
        for attempt in call.attempts:
            call.client.remove_pending_request(attempt)
        if answer and answer.success:
            call.result.set_result(answer.message)
        else:
            call.result.set_exception(HefesError(answer.message) if answer else silence_of(call.node_name))
