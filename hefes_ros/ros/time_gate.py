"""Simulated time reads 0 until the first /clock, so a start can be neither sent nor understood before that."""

from collections.abc import Callable

from rclpy.node import Node

from hefes_ros.animation.arbiter import MAX_STORED_VALUES, MAX_WAITING
from hefes_ros.base.errors import HefesError

_FIRST_STEP_S = 1e-6


class GateFullError(HefesError):
    """Nothing more can wait."""


def knows_the_time(node: Node) -> bool:
    return node.get_clock().now().nanoseconds != 0


class TimeGate:
    """Puts off work that names a start until the time is known, and with it all later work, to keep their order."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._waiting: list[Callable[[], object]] = []
        self._stored_values = 0

    def is_shut(self, has_start: bool) -> bool:
        return bool(self._waiting) or (has_start and not knows_the_time(self._node))

    def pass_on(self, work: Callable[[], object], has_start: bool, values: int) -> None:
        """`values` is how many numbers the work keeps in memory."""
        if self.is_shut(has_start):
            self.put_off(work, values)
        else:
            work()

    def put_off(self, work: Callable[[], object], values: int) -> None:
        if len(self._waiting) >= MAX_WAITING or self._stored_values + values > MAX_STORED_VALUES:
            raise GateFullError("too much is waiting for simulated time to begin; does anything publish /clock?")
        if not self._waiting:
            self._timer = self._node.create_timer(_FIRST_STEP_S, self._open)
        self._waiting.append(work)
        self._stored_values += values

    def take_waiting(self) -> list[Callable[[], object]]:
        if self._waiting:
            self._node.destroy_timer(self._timer)
        waiting, self._waiting, self._stored_values = self._waiting, [], 0
        return waiting

    def _open(self) -> None:
        for work in self.take_waiting():
            work()
