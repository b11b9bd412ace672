"""The studio's goals of the `play` action."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from hefes_ros.action import Play
from hefes_ros.base.errors import HefesError
from hefes_ros.ros.studio_calls import silence_of
from hefes_ros.studio.face import Goal

_CHECK_S = 0.25
_SILENCE_S = 5.0  # the player sends feedback even while it loads


@dataclass(eq=False)
class _Sent:
    goal: Goal
    on_position: Callable[[float], object]
    result: "Future[str]"
    heard_at: float
    is_sent: bool = False
    is_unwanted: bool = False
    handle: Any = None


class Goals:
    """Its methods run on the executor's thread."""

    def __init__(self, node: Node) -> None:
        self._client = ActionClient(node, Play, "play")
        self._goals: list[_Sent] = []
        self._timer = node.create_timer(_CHECK_S, self._check, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._timer.cancel()

    def play(self, goal: Goal, on_position: Callable[[float], object], result: "Future[str]") -> None:
        self._goals.append(_Sent(goal, on_position, result, time.monotonic()))
        self._timer.reset()
        self._check()

    def stop(self, source: str | None = None) -> None:
        """Without a source, every goal."""
        for sent in list(self._goals):
            if source in (None, sent.goal.source):
                sent.is_unwanted = True
                if sent.handle:
                    sent.handle.cancel_goal_async()
                elif not sent.is_sent:
                    self._end(sent, None)

    def _check(self) -> None:
        for sent in list(self._goals):
            if time.monotonic() - sent.heard_at > _SILENCE_S:
                if sent.handle:
                    sent.handle.cancel_goal_async()
                self._end(sent, silence_of("player"))
            elif not sent.is_sent and self._client.server_is_ready():
                self._send(sent)

    def _send(self, sent: _Sent) -> None:
        def on_feedback(message: Any) -> None:
            sent.heard_at = time.monotonic()
            if message.feedback.duration and sent in self._goals:
                sent.on_position(message.feedback.position)

        def on_accepted(answer: Any) -> None:
            sent.handle = answer.result()
            sent.handle.get_result_async().add_done_callback(on_result)
            if sent.is_unwanted or sent not in self._goals:
                sent.handle.cancel_goal_async()

        def on_result(answer: Any) -> None:
            status, result = answer.result().status, answer.result().result
            is_fine = status in (GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED)
            self._end(sent, None if is_fine else HefesError(result.message or "the player restarted"))

        sent.is_sent = True
        self._client.send_goal_async(Play.Goal(**sent.goal._asdict()), on_feedback).add_done_callback(on_accepted)

    def _end(self, sent: _Sent, error: HefesError | None) -> None:
        if sent not in self._goals:
            return
        self._goals.remove(sent)
        if not self._goals:
            self._timer.cancel()
        if error:
            sent.result.set_exception(error)
        else:
            sent.result.set_result("")
