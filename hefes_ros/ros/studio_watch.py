"""Listens to the face for the studio, and only while a page is open: 50 frames a second are not free."""

import math
import time
from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.srv import GetState
from rcl_interfaces.srv import GetParameters
from rclpy.client import Client
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import Bool

from hefes_ros import msg
from hefes_ros.morphing.space import METHODS
from hefes_ros.ros import qos
from hefes_ros.studio.face import Fault, Seen, Source, Standing

_ASK_S = 0.5
_PATIENCE_S = 2.0


class Watch:
    """Its methods run on the executor's thread."""

    def __init__(self, node: Node, seen: Seen) -> None:
        self._node, self._seen = node, seen
        self._subscriptions: list[Any] = []
        self._robot_prefix = f"{node.get_namespace().strip('/')}/servo_display: ".lstrip("/")
        self._state = node.create_client(GetState, "servo_display/get_state")
        self._parameters = node.create_client(GetParameters, "morphing/get_parameters")
        self._questions: dict[Client, tuple[Any, float]] = {}
        self._timer = node.create_timer(_ASK_S, self._ask_all, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._timer.cancel()

    def switch(self, is_on: bool) -> None:
        if is_on and not self._subscriptions:
            topics = (
                (msg.ActionUnits, "action_units", self._on_frame, qos.STREAM_IN),
                (msg.Arbitration, "arbitration", self._on_arbitration, qos.LATCHED),
                (msg.ServoDuty, "servo_duty", self._on_duty, qos.STREAM_IN),
                (Bool, "estopped", self._on_estopped, qos.LATCHED),
                (DiagnosticArray, "/diagnostics", self._on_diagnostics, 10),
            )
            self._subscriptions = [self._node.create_subscription(*topic) for topic in topics]
            self._timer.reset()
            self._ask_all()
        elif not is_on:
            self._timer.cancel()
            while self._subscriptions:
                self._node.destroy_subscription(self._subscriptions.pop())
            self._seen.is_estopped, self._seen.faults = None, ()

    def _on_frame(self, frame: msg.ActionUnits) -> None:
        self._seen.pose, self._seen.pose_at = (frame.names, frame.values), time.monotonic()

    def _on_arbitration(self, message: msg.Arbitration) -> None:
        owners = {name: owner for name, owner in zip(message.names, message.owners, strict=False) if owner}
        rows = zip(message.sources, message.priorities, message.modes, message.expressions, strict=False)
        self._seen.standing = Standing(owners, [Source(*row) for row in rows], list(message.affect))

    def _on_duty(self, duty: msg.ServoDuty) -> None:
        pulses = {name: width for name, width in zip(duty.names, duty.duty_us, strict=False) if math.isfinite(width)}
        self._seen.pulses, self._seen.pulses_at = pulses, time.monotonic()

    def _on_estopped(self, message: Bool) -> None:
        self._seen.is_estopped = message.data

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        if ours := [status for status in message.status if status.name.startswith(self._robot_prefix)]:
            faults = (Fault(s.name.removeprefix(self._robot_prefix), s.level[0], s.message) for s in ours)
            self._seen.faults = [fault for fault in faults if fault.level]

    def _ask_all(self) -> None:
        """A latched `estopped` outlives its node, so only an answer shows that the robot is there."""
        self._ask(self._state, GetState.Request(), self._on_state)
        self._ask(self._parameters, GetParameters.Request(names=["method"]), self._on_parameters)

    def _ask(self, client: Client, request: Any, use: Callable[[Any], object]) -> None:
        last, asked_at = self._questions.get(client, (None, -math.inf))
        if last and not last.done():
            if time.monotonic() - asked_at < _PATIENCE_S:
                return
            client.remove_pending_request(last)
        if client.service_is_ready():
            question = client.call_async(request)
            question.add_done_callback(lambda answered: answered.result() and use(answered.result()))
            self._questions[client] = question, time.monotonic()

    def _on_state(self, answer: GetState.Response) -> None:
        self._seen.robot_state, self._seen.robot_at = answer.current_state.label, time.monotonic()

    def _on_parameters(self, answer: GetParameters.Response) -> None:
        if answer.values and answer.values[0].string_value in METHODS:
            self._seen.method = answer.values[0].string_value
