"""What the servo display publishes and logs: pulses, joint states and diagnostics."""

import math
import time
from array import array

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from sensor_msgs.msg import JointState

from hefes_ros.facs.channels import Floats
from hefes_ros.msg import ServoDuty
from hefes_ros.robot.drivers import MICROSECONDS
from hefes_ros.robot.health import CONNECTING, Level, Status
from hefes_ros.robot.joint_angles import JointAngles
from hefes_ros.robot.memory import LastPositions
from hefes_ros.robot.report import Finding, findings
from hefes_ros.robot.runner import Runner
from hefes_ros.ros import qos

_REPEAT_S = 0.095  # unchanged positions are repeated, for subscribers that come late
_INSPECT_S = 0.095
_DIAGNOSTICS_S = 1.0
_LEAST_LOG_GAP_S = 2.0  # for each part, so that a loose plug cannot flood the log
_FINE = Status(Level.OK, "OK")


class Outlets:
    """They last as long as the node, through every lifecycle state."""

    def __init__(self, node: Node) -> None:
        self.duty = node.create_publisher(ServoDuty, "servo_duty", qos.STREAM_OUT)
        self.joints = node.create_publisher(JointState, "joint_states", qos.STREAM_OUT)
        self.diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", 10)


class Reporter:
    def __init__(self, node: Node, outlets: Outlets, runner: Runner, memory: LastPositions | None) -> None:
        self._node, self._outlets, self._runner, self._memory = node, outlets, runner, memory
        calibration = runner.head.calibration
        self._is_pulsed = np.array([servo.unit is MICROSECONDS for servo in calibration.servos])
        self._names = np.array(list(calibration.index), dtype=object)
        self._angles = JointAngles(calibration)
        # Commanded angles on a controller's own feedback topic would be taken for measured ones.
        self._measured = {
            servo.name
            for servo in calibration.servos
            if servo.board.topic
            and servo.board.feedback
            and node.resolve_topic_name(servo.board.feedback) == node.resolve_topic_name("joint_states")
        }
        self._frames = 0
        self._repeat_at = self._inspect_at = self._diagnostics_at = -math.inf
        self._published: dict[str, Status] = {}
        self._logged: dict[str, tuple[Status, float]] = {}

    def report(self) -> None:
        now, head = time.monotonic(), self._runner.head
        with self._runner.lock:
            frames = head.frames
            sent = head.sent() if frames != self._frames or now >= self._repeat_at else None
            found = findings(head) if now >= self._inspect_at else None
        if sent is not None:
            if self._memory and frames != self._frames:
                self._memory.store(sent)
            self._frames, self._repeat_at = frames, now + _REPEAT_S
            self._publish_positions(sent)
        if found is not None:
            self._inspect_at = now + _INSPECT_S
            self._diagnose(found, now)

    def _publish_positions(self, sent: Floats) -> None:
        outlets = self._outlets
        if outlets.duty.get_subscription_count() and (shown := self._is_pulsed & ~np.isnan(sent)).any():
            duty = ServoDuty(names=self._names[shown].tolist(), duty_us=array("f", sent[shown].tolist()))
            duty.header.stamp = self._node.get_clock().now().to_msg()
            outlets.duty.publish(duty)
        if outlets.joints.get_subscription_count():
            angles = zip(self._angles.names, self._angles.angles(sent).tolist(), strict=True)
            if known := {name: angle for name, angle in angles if not (math.isnan(angle) or name in self._measured)}:
                joints = JointState(name=list(known), position=array("d", known.values()))
                joints.header.stamp = self._node.get_clock().now().to_msg()
                outlets.joints.publish(joints)

    def _diagnose(self, found: list[Finding], now: float) -> None:
        # A servo stays listed once it has had a fault, or a monitor would show that fault for ever.
        parts = {finding.part for finding in found}
        found += [Finding(part, _FINE) for part in self._published if part not in parts]
        statuses = {finding.part: finding.status for finding in found}
        for part, status in statuses.items():
            self._log(part, status, now)
        if statuses != self._published or now >= self._diagnostics_at:
            self._published, self._diagnostics_at = statuses, now + _DIAGNOSTICS_S
            if self._outlets.diagnostics.get_subscription_count():
                message = DiagnosticArray(status=[self._status(finding) for finding in found])
                message.header.stamp = self._node.get_clock().now().to_msg()
                self._outlets.diagnostics.publish(message)

    def _status(self, finding: Finding) -> DiagnosticStatus:
        return DiagnosticStatus(
            level=bytes((finding.status.level,)),
            name=f"{self._node.get_fully_qualified_name().lstrip('/')}: {finding.part}",
            message=finding.status.message,
            hardware_id=finding.hardware,
            values=[KeyValue(key=key, value=value) for key, value in finding.details],
        )

    def _log(self, part: str, status: Status, now: float) -> None:
        last, logged_at = self._logged.get(part, (None, -math.inf))
        if status in (last, CONNECTING) or (last and status.level <= last.level and now < logged_at + _LEAST_LOG_GAP_S):
            return
        self._logged[part] = status, now
        if status.level == Level.ERROR:
            self._node.get_logger().error(f"{part}: {status.message}")
        elif status.level == Level.WARN:
            self._node.get_logger().warning(f"{part}: {status.message}")
        elif part != "safety" or (last and last.level != Level.OK):
            self._node.get_logger().info(f"{part}: {status.message}")
