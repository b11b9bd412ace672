"""The `say` action's server."""

import math
from collections.abc import Callable

from builtin_interfaces.msg import Time
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node

from hefes_ros.action import Say
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.speaker import Ending, Utterance
from hefes_ros.ros.clock import NodeClock
from hefes_ros.ros.goals import RESULT_KEPT_S, OpenGoal

_SPEAKING_FEEDBACK_S, _WAITING_FEEDBACK_S = 0.1, 0.5


class _Goal(OpenGoal):
    def __init__(self, node: Node, handle: ServerGoalHandle, utterance: Utterance) -> None:
        super().__init__(node, handle)
        self.utterance, self.reported_at = utterance, -math.inf


class SayServer:
    def __init__(
        self, node: Node, begin: Callable[[Say.Goal], Utterance], cancel: Callable[[Utterance], object]
    ) -> None:
        """`begin` may refuse with a HefesError. The goal is then aborted, since a rejection cannot say why."""
        self._node, self._begin, self._cancel = node, begin, cancel
        self._goals: list[_Goal] = []
        self._server = ActionServer(
            node, Say, "say", self._execute, cancel_callback=self._on_cancel, result_timeout=RESULT_KEPT_S
        )

    @property
    def is_busy(self) -> bool:
        return bool(self._goals)

    def report(self, clock: NodeClock, remark: str) -> None:
        """Sends the feedback and the results that are due. `remark` goes with a success."""
        now = clock.now()
        for goal in list(self._goals):
            said = goal.utterance
            if said.ending:
                self._goals.remove(goal)
                self._conclude(goal, remark)
            elif now - goal.reported_at >= (_WAITING_FEEDBACK_S if said.start is None else _SPEAKING_FEEDBACK_S):
                goal.reported_at, start = now, Time() if said.start is None else clock.stamp(said.start)
                goal.handle.publish_feedback(
                    Say.Feedback(start=start, elapsed=said.elapsed, duration=said.duration, sentence=said.sentence)
                )

    def close(self) -> None:
        self._server.destroy()

    async def _execute(self, handle: ServerGoalHandle) -> Say.Result:
        if handle.is_cancel_requested:
            handle.canceled()
            return Say.Result(message="cancelled")
        try:
            goal = _Goal(self._node, handle, self._begin(handle.request))
        except HefesError as error:
            handle.abort()
            return Say.Result(message=str(error))
        self._goals.append(goal)
        return await goal.result

    def _on_cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        for goal in self._goals:
            if goal.handle is handle:
                self._cancel(goal.utterance)
        return CancelResponse.ACCEPT

    def _conclude(self, goal: _Goal, remark: str) -> None:
        said = goal.utterance
        success = said.ending is Ending.SPOKEN
        goal.end(success, Say.Result(success=success, message=remark if success else said.reason, spoken=said.elapsed))
