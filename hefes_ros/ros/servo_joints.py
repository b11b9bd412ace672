"""A ros2_control controller as a port: frames become commands, and joint states become the answers."""

import math
import time
from array import array

from rclpy.duration import Duration
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from hefes_ros.base.errors import HefesError
from hefes_ros.robot.parts import Line
from hefes_ros.robot.port import PortError
from hefes_ros.ros import qos

_FRESH_S = 0.5


class ControllerPort:
    def __init__(self, node: Node, line: Line, period_s: float) -> None:
        self._node, self._topic = node, line.board.topic
        self._names = [servo.name for servo in line.servos]
        self._is_trajectory = line.board.driver.name == "joint_trajectory"
        self._arrival = Duration(nanoseconds=round(period_s * 1e9)).to_msg()
        self._states = dict.fromkeys(self._names, (0.0, -math.inf))  # angle, and when it came
        self._subscription = None
        try:
            if line.board.feedback:
                self._subscription = node.create_subscription(
                    JointState, line.board.feedback, self._on_state, qos.STREAM_IN
                )
            kind = JointTrajectory if self._is_trajectory else Float64MultiArray
            self._publisher = node.create_publisher(kind, self._topic, qos.STREAM_OUT)
        except InvalidTopicNameException as error:
            raise HefesError(f"board '{line.name}': {error}") from None

    def open(self) -> bool:
        return self.is_clear()

    def is_clear(self) -> bool:
        if not self._publisher.get_subscription_count():
            raise PortError(f"nothing listens on {self._topic}: is the controller loaded, and is that its topic?")
        return True

    def write(self, data: bytes) -> None:
        angles = array("d", data)
        if self._is_trajectory:
            point = JointTrajectoryPoint(positions=angles, time_from_start=self._arrival)
            self._publisher.publish(JointTrajectory(joint_names=self._names, points=[point]))
        else:
            self._publisher.publish(Float64MultiArray(data=angles))

    def read(self) -> bytes:
        angles, times = zip(*self._states.values(), strict=True)
        return array("d", angles).tobytes() if time.monotonic() - min(times) < _FRESH_S else b""

    def close(self) -> None:
        pass

    def destroy(self) -> None:
        self._node.destroy_publisher(self._publisher)
        if self._subscription:
            self._node.destroy_subscription(self._subscription)

    def _on_state(self, message: JointState) -> None:
        now = time.monotonic()
        for name, angle in zip(message.name, message.position, strict=False):
            if name in self._states and math.isfinite(angle):
                self._states[name] = angle, now
