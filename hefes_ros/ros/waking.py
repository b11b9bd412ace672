"""Lets any thread have a node's executor do something at once, so that no timer need poll."""

from collections.abc import Callable
from contextlib import suppress

from rclpy.exceptions import InvalidHandle
from rclpy.node import Node


def waker(node: Node, callback: Callable[[], object] = lambda: None) -> Callable[[], None]:
    """Calls that come before the executor's turn run `callback` once. After the node's end they do nothing."""
    guard = node.create_guard_condition(callback)

    def wake() -> None:
        with suppress(InvalidHandle):
            guard.trigger()

    return wake
