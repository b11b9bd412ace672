"""Plays timelines and recordings."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from hefes_ros import action, srv
from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.settings import setting
from hefes_ros.behavior.speech.player import DEFAULT_COMMAND, Player
from hefes_ros.facs.expression import Expression
from hefes_ros.ros.goals import RESULT_KEPT_S
from hefes_ros.ros.library import FaceParameters, calibration_if_named, follow_library
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.play_goal import DEFAULT_SOURCE, PlayGoal
from hefes_ros.ros.sender import HoldingSender
from hefes_ros.ros.waking import waker
from hefes_ros.timeline.playback import Playback
from hefes_ros.timeline.timeline import Stage

MAX_GOALS = 16
MAX_SOURCE_LENGTH = 100
_TICK_S = 0.05
_SWITCHED_OFF = "the player is switched off by its parameter `enabled`"


@dataclass(frozen=True)
class Parameters(FaceParameters):
    enabled: bool = setting(True, "False ends what is playing, and refuses new goals.", live=True)
    player: str = setting(DEFAULT_COMMAND, "A command that plays mono 16-bit samples from its input. Empty: no sound.")


class PlayerNode(Node):
    def __init__(self) -> None:
        super().__init__("player")
        self._settings = declare(self, Parameters, self._on_settings)
        self._stage = Stage.of({}, calibration_if_named(self._settings.calibration))
        self._goals: dict[str, PlayGoal] = {}
        self._sender = HoldingSender(self)
        follow_library(self, self._settings, self._on_library)
        # On the steady clock, so that a goal can load and be cancelled while simulated time stands still.
        self._timer = self.create_timer(_TICK_S, self._on_tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._timer.cancel()
        self._tick_now = waker(self, self._on_tick)
        self._server = ActionServer(
            self,
            action.Play,
            "play",
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=RESULT_KEPT_S,
        )
        self.create_service(srv.ControlPlayback, "control_playback", self._on_control)

    def close(self) -> None:
        self._end_all("the player was stopped")
        self._server.destroy()

    def _on_settings(self, settings: Parameters) -> None:
        self._settings = settings
        if not settings.enabled:
            self._end_all(_SWITCHED_OFF)

    def _on_library(self, expressions: Mapping[str, Expression]) -> None:
        self._stage = replace(self._stage, expressions=expressions)

    async def _execute(self, handle: ServerGoalHandle) -> action.Play.Result:
        source = handle.request.source or DEFAULT_SOURCE
        try:
            self._check_room(source)
            sound = Player(self._settings.player, lambda problem: self.get_logger().warning(problem, once=True))
        except HefesError as error:
            handle.abort()
            return action.Play.Result(message=str(error))
        if source in self._goals:
            self._end(self._goals[source], False, "replaced by another goal of its source")
        self._goals[source] = goal = PlayGoal(self, handle, self._stage, sound, self._tick_now)
        self._timer.reset()
        return await goal.result

    def _check_room(self, source: str) -> None:
        if not self._settings.enabled:
            raise HefesError(_SWITCHED_OFF)
        if len(source) > MAX_SOURCE_LENGTH or (source not in self._goals and len(self._goals) >= MAX_GOALS):
            raise HefesError(f"it passes the limit of {MAX_GOALS} goals at a time, or a source of 100 characters")

    def _on_control(self, call: srv.ControlPlayback.Request, _: object) -> srv.ControlPlayback.Response:
        goal, now = self._goals.get(call.source or DEFAULT_SOURCE), self._sender.clock.now()
        try:
            if goal is None or goal.playback is None:
                raise HefesError(f"nothing is playing as {quoted(call.source or DEFAULT_SOURCE)}")
            _obey(goal.playback, call, now)
        except HefesError as error:
            return srv.ControlPlayback.Response(message=str(error))
        self._step(goal, goal.playback, now)
        return srv.ControlPlayback.Response(success=True, position=float(goal.playback.progress(now)[1]))

    def _on_tick(self) -> None:
        now = self._sender.clock.now()
        for goal in list(self._goals.values()):
            try:
                if goal.handle.is_cancel_requested:
                    raise HefesError("cancelled")
                goal.begin_if_loaded(now, (each.playback for each in self._goals.values() if each.playback))
            except HefesError as error:
                self._end(goal, False, str(error))
                continue
            goal.report(now)
            if playback := goal.playback:
                self._step(goal, playback, now)
                if playback.has_ended(now):
                    self._end(goal, True, "; ".join(filter(None, (*playback.timeline.notes, goal.sound.problem))))
        if not self._goals:
            self._timer.cancel()

    def _step(self, goal: PlayGoal, playback: Playback, now: float) -> None:
        if playback.sound_is_stale:
            playback.sound_is_stale = False
            goal.sound.stop()
        requests, sounds = playback.step(now)
        self._sender.hold(requests)
        for start, sound in sounds:
            goal.sound.play(sound, time.monotonic() + start - self._sender.clock.now())

    def _end(self, goal: PlayGoal, completed: bool, message: str) -> None:
        del self._goals[goal.source]
        if goal.playback and not completed:
            self._sender.hold(goal.playback.stop())
        goal.conclude(completed, message)

    def _end_all(self, reason: str) -> None:
        for goal in list(self._goals.values()):
            self._end(goal, False, reason)


def _obey(playback: Playback, call: srv.ControlPlayback.Request, now: float) -> None:
    if call.command == call.PAUSE:
        playback.pause(now)
    elif call.command == call.RESUME:
        playback.resume(now)
    elif call.command == call.SEEK:
        playback.seek(call.value, now)
    elif call.command == call.SPEED:
        playback.set_speed(call.value, now)
    else:
        raise HefesError(f"command {call.command} is none of PAUSE (0), RESUME (1), SEEK (2) and SPEED (3)")


create = PlayerNode
