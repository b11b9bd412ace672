"""Publishes what became of requests, and logs refusals without flooding."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rclpy.node import Node

from hefes_ros import msg
from hefes_ros.animation.motion import MAX_SOURCE_LENGTH
from hefes_ros.animation.request import Event, EventKind
from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.ros import qos

_LOG_INTERVAL_S = 1.0


class EventPublisher:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(msg.MotionEvent, "events", qos.EVENTS_OUT)
        self._message = msg.MotionEvent()
        self._logged_at = -math.inf
        self._unlogged = 0

    def publish(self, events: Sequence[Event]) -> None:
        if events and self._publisher.get_subscription_count():
            message = self._message
            message.header.stamp = self._node.get_clock().now().to_msg()
            for event in events:
                message.kind, message.source, message.id, message.detail = int(event.kind), *event[1:]
                self._publisher.publish(message)
        for event in events:
            if event.kind == EventKind.REFUSED:
                self._log(event)

    @contextmanager
    def refusing(self, source: str, request_id: int = 0) -> Iterator[None]:
        """Turns a HefesError into a REFUSED event, for input that never becomes a request."""
        try:
            yield
        except HefesError as error:
            self.publish([Event(EventKind.REFUSED, source[:MAX_SOURCE_LENGTH], request_id, str(error))])

    def _log(self, refusal: Event) -> None:
        if time.monotonic() - self._logged_at < _LOG_INTERVAL_S:
            self._unlogged += 1
            return
        others = f" ({self._unlogged} more refusals since the last such line)" if self._unlogged else ""
        self._node.get_logger().warning(f"refused a request of {quoted(refusal.source)}: {refusal.detail}{others}")
        self._logged_at, self._unlogged = time.monotonic(), 0
