"""Tells senders which of their requests still count, in at most one small message a frame."""

from collections.abc import Iterable

from rclpy.node import Node

from hefes_ros import msg
from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.ros import qos

_MAX_UNTOLD = 1000  # no frame comes while simulated time is paused


class KeptPublisher:
    def __init__(self, node: Node, arbiter: Arbiter, run_id: str) -> None:
        self._arbiter, self._run_id = arbiter, run_id
        self._untold: set[tuple[str, int]] = set()
        self._publisher = node.create_publisher(msg.KeptRequests, "kept_requests", qos.UPDATES)
        self._publisher.publish(msg.KeptRequests(run_id=run_id))

    def note(self, requests: Iterable[tuple[str, int]]) -> None:
        """Each is a source and an id."""
        self._untold.update(requests)
        if len(self._untold) >= _MAX_UNTOLD:
            self.publish()

    def publish(self) -> None:
        if self._untold:
            sources, ids = map(list, zip(*self._untold, strict=True))
            is_kept = list(map(self._arbiter.keeps, sources, ids))
            self._publisher.publish(msg.KeptRequests(run_id=self._run_id, sources=sources, ids=ids, is_kept=is_kept))
            self._untold.clear()
