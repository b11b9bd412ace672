"""How the built-in sources publish their requests."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from rclpy.node import Node

from hefes_ros import msg
from hefes_ros.animation.request import Request
from hefes_ros.ros import qos
from hefes_ros.ros.clock import NodeClock
from hefes_ros.ros.conversions import request_to_message
from hefes_ros.ros.held import HeldRequests
from hefes_ros.ros.time_gate import GateFullError, TimeGate


class Sender:
    """A request's `start` is on `clock`."""

    def __init__(self, node: Node) -> None:
        self.clock = NodeClock(node)
        self._publisher = node.create_publisher(msg.MotionRequest, "request", qos.COMMANDS)
        self._gate, self._log = TimeGate(node), node.get_logger()

    def send(self, requests: Iterable[Request]) -> None:
        self._deliver(requests, self._publish)

    def _deliver(self, requests: Iterable[Request], publish: Callable[[Request], object]) -> None:
        for request in requests:
            try:
                self._gate.pass_on(partial(publish, request), request.start is not None, len(request.values))
            except GateFullError as error:
                self._log.error(str(error), throttle_duration_sec=10.0)

    def _publish(self, request: Request) -> msg.MotionRequest:
        self._publisher.publish(message := self._message(request))
        return message

    def _message(self, request: Request) -> msg.MotionRequest:
        if request.start is None:
            return request_to_message(request)
        message = request_to_message(replace(request, start=None))
        message.start = self.clock.stamp(request.start)
        return message


class HoldingSender(Sender):
    def __init__(self, node: Node) -> None:
        super().__init__(node)
        self.held = HeldRequests(node, self._publisher.publish, self.clock)

    def hold(self, requests: Iterable[Request]) -> None:
        """Sends them now, and again to an animation node that has restarted."""
        self._deliver(requests, lambda request: self.held.remember(self._publish(request)))
