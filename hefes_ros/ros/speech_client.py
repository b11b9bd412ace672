"""A blocking call of the `say` action."""

import threading
import time
import uuid

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID

from hefes_ros.action import Say
from hefes_ros.ros.background import NoAnswerError

_POLL_S = 0.01
_REPEAT_AFTER_S = 3.0  # a call that DDS lost while connecting is never answered
_CANCEL_PATIENCE_S = 2.0


def say(node: Node, goal: Say.Goal, timeout_s: float, stop: threading.Event) -> Say.Result:
    """Returns when the goal has ended; `stop` cancels it. Another thread must spin the node.

    `timeout_s` bounds the wait for any sign of life from the server, not the speech.
    """
    client = ActionClient(node, Say, "say")
    goal_id = UUID(uuid=list(uuid.uuid4().bytes))  # the server refuses a repeat of it, so nothing is said twice
    heard_at, asked_at = time.monotonic(), -_REPEAT_AFTER_S
    answers: list[Future] = []
    results: list[Future] = []
    cancelled_at = None

    def on_feedback(_: object) -> None:
        nonlocal heard_at
        heard_at = time.monotonic()

    while True:
        now = time.monotonic()
        handle = next((answer.result() for answer in answers if answer.done()), None)
        if ended := next((result.result() for result in results if result.done()), None):
            is_lost = ended.status == GoalStatus.STATUS_UNKNOWN
            return Say.Result(message="the speech node restarted") if is_lost else ended.result
        if stop.is_set():
            if handle and cancelled_at is None:
                handle.cancel_goal_async()
                cancelled_at = now
            if not answers or (cancelled_at and now - cancelled_at > _CANCEL_PATIENCE_S):
                return Say.Result(message="cancelled")
        if handle and (not results or now - max(asked_at, heard_at) > _REPEAT_AFTER_S):
            results.append(handle.get_result_async())
            asked_at = now
        elif not handle and now - asked_at > _REPEAT_AFTER_S and client.server_is_ready():
            answers.append(client.send_goal_async(goal, on_feedback, goal_id))
            asked_at = time.monotonic()
        if now - heard_at > timeout_s:
            raise NoAnswerError(
                f"nothing answered on {node.get_namespace().rstrip('/')}/say within {timeout_s:g} s. "
                "Is the speech node running (`hefes up sim`), under that namespace and with the same ROS_DOMAIN_ID?"
            )
        time.sleep(_POLL_S)
