"""Ending an action's goal whose server waits on a future, so that it never holds up the executor."""

from typing import Any

from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.task import Future

RESULT_KEPT_S = 10  # a goal's own data, such as audio, is kept as long


class OpenGoal:
    def __init__(self, node: Node, handle: ServerGoalHandle) -> None:
        self._node, self.handle = node, handle
        self.result = Future(executor=node.executor)

    def end(self, succeeded: bool, result: Any) -> None:
        if succeeded:
            self.handle.succeed()
        elif self.handle.is_cancel_requested:
            self.handle.canceled()
        else:
            self.handle.abort()
        self.result.set_result(result)
        if executor := self._node.executor:
            executor.wake()  # some releases resume a goal only when the executor next wakes
