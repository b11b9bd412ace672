"""How the built-in sources publish their requests."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from rclpy.node import Node

from hefes_ros import msg
from hefes_ros.animation.request import Request
from hefes_ros.ros import qos
from hefes_ros.ros.clock import NodeClock
from hefes_ros.ros.conversions import request_to_message
from hefes_ros.ros.held import HeldRequests


class Sender:
    """A request's `start` is on `clock`."""

    def __init__(self, node: Node) -> None:
        self.clock = NodeClock(node)
        self._publisher = node.create_publisher(msg.MotionRequest, "request", qos.COMMANDS)

    def send(self, requests: Iterable[Request]) -> None:
        for request in requests:
            self._publisher.publish(self.message(request))

    def message(self, request: Request) -> msg.MotionRequest:
        if request.start is None:
            return request_to_message(request)
        message = request_to_message(replace(request, start=None))
        message.start = self.clock.stamp(request.start)
        return message


class HoldingSender(Sender):
    def __init__(self, node: Node, on_ended: Callable[[str], object] = lambda _: None) -> None:
        super().__init__(node)
        self.held = HeldRequests(node, self._publisher.publish, on_ended, self.clock)

    def hold(self, requests: Iterable[Request]) -> None:
        """Sends them now, and again to an animation node that has restarted."""
        for request in requests:
            self._publisher.publish(message := self.message(request))
            self.held.remember(message)
