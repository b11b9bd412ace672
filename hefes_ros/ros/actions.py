"""A blocking call of an action whose server sends feedback while it works."""

import threading
import time
import uuid
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.node import Node
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID

from hefes_ros.ros.action_client import LockedActionClient
from hefes_ros.ros.background import REPEAT_AFTER_S, no_answer

_POLL_S = 0.01
_CANCEL_PATIENCE_S = 2.0


def run_goal(
    node: Node,
    kind: Any,
    name: str,
    goal: Any,
    timeout_s: float,
    stop: threading.Event,
    on_feedback: Callable[[Any], object] = lambda _: None,
) -> Any:
    """Returns the result when the goal has ended; `stop` cancels it. Another thread must spin the node.

    `timeout_s` bounds the wait for any sign of life from the server, not the goal's work.
    """
    client = LockedActionClient(node, kind, name)
    goal_id = UUID(uuid=list(uuid.uuid4().bytes))  # the server refuses a repeat of it, so nothing is done twice
    heard_at, asked_at = time.monotonic(), -REPEAT_AFTER_S
    answers: list[Future] = []
    results: list[Future] = []
    cancelled_at = None

    def hear(message: Any) -> None:
        nonlocal heard_at
        heard_at = time.monotonic()
        on_feedback(message.feedback)

    while True:
        now = time.monotonic()
        handle = next((answer.result() for answer in answers if answer.done()), None)
        if ended := next((result.result() for result in results if result.done()), None):
            is_lost = ended.status == GoalStatus.STATUS_UNKNOWN
            return kind.Result(message=f"the node behind '{name}' restarted") if is_lost else ended.result
        if stop.is_set():
            if handle and cancelled_at is None:
                handle.cancel_goal_async()
                cancelled_at = now
            if not answers or (cancelled_at and now - cancelled_at > _CANCEL_PATIENCE_S):
                return kind.Result(message="cancelled")
        if handle and (not results or now - max(asked_at, heard_at) > REPEAT_AFTER_S):
            results.append(handle.get_result_async())
            asked_at = now
        elif not handle and now - asked_at > REPEAT_AFTER_S and client.server_is_ready():
            answers.append(client.send_goal_async(goal, hear, goal_id))
            asked_at = time.monotonic()
        if now - heard_at > timeout_s:
            raise no_answer(node, name, timeout_s)
        time.sleep(_POLL_S)
