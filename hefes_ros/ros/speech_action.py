"""The `say` action's server. A goal waits on a future, so it never holds up the executor."""

from collections.abc import Callable
from dataclasses import dataclass

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.task import Future

from hefes_ros.action import Say
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.speaker import Ending, Utterance
from hefes_ros.ros.conversions import NANOSECONDS, to_stamp

_SPEAKING_FEEDBACK_S, _WAITING_FEEDBACK_S = 0.1, 0.5
_RESULT_KEPT_S = 10  # a goal's audio is kept as long


@dataclass(eq=False)
class _Goal:
    handle: ServerGoalHandle
    utterance: Utterance
    result: Future
    reported_at: float = 0.0


class SayServer:
    def __init__(
        self, node: Node, begin: Callable[[Say.Goal], Utterance], cancel: Callable[[Utterance], object]
    ) -> None:
        """`begin` may refuse with a HefesError. The goal is then aborted, since a rejection cannot say why."""
        self._node, self._begin, self._cancel = node, begin, cancel
        self._goals: list[_Goal] = []
        self._server = ActionServer(
            node, Say, "say", self._execute, cancel_callback=self._on_cancel, result_timeout=_RESULT_KEPT_S
        )

    @property
    def is_busy(self) -> bool:
        return bool(self._goals)

    def report(self, now: float, remark: str) -> None:
        """Sends the feedback and the results that are due. `remark` goes with a success."""
        for goal in list(self._goals):
            said = goal.utterance
            if said.ending:
                self._goals.remove(goal)
                self._conclude(goal, remark)
            elif abs(now - goal.reported_at) >= (_WAITING_FEEDBACK_S if said.start is None else _SPEAKING_FEEDBACK_S):
                goal.reported_at, start = now, to_stamp(round((said.start or 0.0) * NANOSECONDS))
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
            goal = _Goal(handle, self._begin(handle.request), Future(executor=self._node.executor))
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
        if success:
            goal.handle.succeed()
        elif goal.handle.is_cancel_requested:
            goal.handle.canceled()
        else:
            goal.handle.abort()
        goal.result.set_result(
            Say.Result(success=success, message=remark if success else said.reason, spoken=said.elapsed)
        )
        if executor := self._node.executor:
            executor.wake()  # some releases resume a goal only when the executor next wakes
