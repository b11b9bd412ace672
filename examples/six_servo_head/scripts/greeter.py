#!/usr/bin/env python3
"""Turns to a visitor and smiles. `visitor` is their bearing in radians, positive to the face's left."""

from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import Float32

from hefes_ros.client import Face, HefesError, Priority


class Greeter(Node):
    def __init__(self) -> None:
        super().__init__("greeter")
        self.declare_parameter("hold", 1.0)
        self.face = Face(self.get_namespace())
        self.create_subscription(Float32, "visitor", self.greet, 1)

    def greet(self, bearing: Float32) -> None:
        hold = self.get_parameter("hold").value
        try:
            # Two sources, since a source's next request replaces its last.
            self.face.set({"head_yaw": bearing.data}, source="greeter/turn", priority=Priority.GAZE, hold=hold)
            self.face.show("happiness", source="greeter/smile", hold=hold)
        except HefesError as error:
            self.get_logger().warning(str(error))


def main() -> None:
    rclpy.init()
    greeter = Greeter()
    with suppress(KeyboardInterrupt, ExternalShutdownException), greeter.face:
        rclpy.spin(greeter)


if __name__ == "__main__":
    main()
