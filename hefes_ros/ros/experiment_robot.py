"""Tells a session what the robot delivered, and all that can spoil a trial from outside."""

from collections.abc import Callable
from functools import partial

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.srv import GetParameters
from rclpy.client import Client
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.task import Future
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from hefes_ros import msg
from hefes_ros.base.files import typed_path
from hefes_ros.experiment.delivery import SERVO_DUTY
from hefes_ros.experiment.desk import ESTOP
from hefes_ros.experiment.session import Session
from hefes_ros.experiment.setup import Setup, is_emulation
from hefes_ros.robot.goals import MAX_JOG_HOLD_S
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import NANOSECONDS, from_stamp

_EVERY_FRAME = QoSProfile(depth=200)
_SURVEY_S = 0.5
# They show the robot's face, or can move it, where a participant might see or reach them.
_UNWELCOME = ("studio", "avatar_display")


class RobotWatch:
    def __init__(self, node: Node, session: Session, setup: Setup, now: Callable[[], float]) -> None:
        self._node, self._session, self._setup, self._now = node, session, setup, now
        self._jogged_until = 0.0
        self._is_verified = False
        self._asking: Future | None = None
        self._estop, self._reset = node.create_client(Trigger, "estop"), node.create_client(Trigger, "estop_reset")
        self._parameters = node.create_client(GetParameters, "servo_display/get_parameters")
        self._diagnostics_prefix = f"{node.get_namespace().strip('/')}/servo_display: ".lstrip("/")
        for topic in session.displays.robot:
            kind = msg.ServoDuty if topic == SERVO_DUTY else msg.ActionUnits
            node.create_subscription(kind, topic, partial(self._on_frame, topic), _EVERY_FRAME)
        node.create_subscription(Bool, "estopped", self._on_estopped, qos.LATCHED)
        node.create_subscription(msg.Jog, "jog", self._on_jog, qos.STREAM_IN)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 50)
        node.create_timer(_SURVEY_S, self._survey)
        self._fault("identity", "the robot has not answered yet")

    def stop(self, on_refusal: Callable[[str], object]) -> None:
        """From any thread."""
        _call(self._estop, on_refusal, "The robot's node does not answer, so it is NOT stopped. Cut its power.")

    def reset(self, on_refusal: Callable[[str], object]) -> None:
        _call(self._reset, on_refusal, "The robot's node does not answer.")

    def _fault(self, cause: str, text: str) -> None:
        self._session.set_fault(cause, text, self._now())

    def _on_frame(self, topic: str, message: msg.ServoDuty | msg.ActionUnits) -> None:
        values = message.duty_us if topic == SERVO_DUTY else message.values
        self._session.take_robot_frame(topic, message.names, values, from_stamp(message.header.stamp) / NANOSECONDS)

    def _on_estopped(self, message: Bool) -> None:
        self._session.is_stopped = message.data
        self._fault("estop", ESTOP if message.data else "")

    def _on_jog(self, message: msg.Jog) -> None:
        if message.hold > 0:
            self._jogged_until = max(self._jogged_until, self._now() + min(message.hold, MAX_JOG_HOLD_S))
            self._fault("jog", "a servo is being jogged")

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        own = {s.name.removeprefix(self._diagnostics_prefix): s for s in message.status}
        if "safety" in own:
            errors = [
                f"{part}: {status.message}"
                for part, status in own.items()
                if status.level == DiagnosticStatus.ERROR and part != "safety"
            ]
            self._fault("hardware", errors[0] if errors else "")

    def _survey(self) -> None:
        here = self._node.get_namespace()
        names = {name for name, namespace in self._node.get_node_names_and_namespaces() if namespace == here}
        others = " and ".join(name for name in _UNWELCOME if name in names)
        self._fault("nodes", others and f"{others} must not run under {here} during an experiment")
        if self._now() > self._jogged_until:
            self._fault("jog", "")
        if self._session.displays.robot_problem(self._now()):
            self._is_verified = False
        if not self._is_verified and self._parameters.service_is_ready():
            if self._asking and not self._asking.done():
                self._parameters.remove_pending_request(self._asking)
            self._asking = self._parameters.call_async(GetParameters.Request(names=["emulate", "port", "calibration"]))
            self._asking.add_done_callback(self._verify)

    def _verify(self, answer: Future) -> None:
        """The results say which robot was used, so that is not taken on trust."""
        if answer.result() is None or len(answer.result().values) != 3:
            return
        emulate, port, calibration = answer.result().values
        robot = "emulated" if is_emulation(emulate.bool_value, port.string_value, self._setup.calibration) else "real"
        paths = {typed_path(path).resolve() for path in (calibration.string_value, self._setup.calibration_path)}
        problem = ""
        if robot != self._session.study.robot:
            problem = f"the robot is {robot}, which the experiment's parameter `emulate` denies"
        elif len(paths) > 1:
            problem = "servo_display has another calibration than the experiment"
        self._is_verified = not problem
        self._fault("identity", problem)


def _call(client: Client, on_refusal: Callable[[str], object], if_absent: str) -> None:
    if not client.service_is_ready():
        on_refusal(if_absent)
    client.call_async(Trigger.Request()).add_done_callback(
        lambda answer: answer.result().success or on_refusal(answer.result().message)
    )
