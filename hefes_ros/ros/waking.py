"""Lets any thread have a node's executor do something at once, so that no timer need poll."""

import threading
from collections.abc import Callable
from contextlib import suppress

from rclpy.exceptions import InvalidHandle
from rclpy.node import Node

_AGAIN_S = 0.1


def waker(node: Node, callback: Callable[[], object] = lambda: None) -> Callable[[], None]:
    """Calls that come before the executor's turn run `callback` once. After the node's end they do nothing."""
    is_done = threading.Event()

    def run() -> None:
        is_done.set()
        callback()

    def insist() -> None:
        """rmw_fastrtps loses a trigger that comes just as a wait ends."""
        with suppress(InvalidHandle):
            while not is_done.wait(_AGAIN_S):
                guard.trigger()

    def wake() -> None:
        is_done.clear()
        with suppress(InvalidHandle):
            guard.trigger()
            threading.Thread(target=insist, name="waker", daemon=True).start()

    guard = node.create_guard_condition(run)
    return wake
