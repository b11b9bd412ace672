"""Runs nodes until Ctrl-C or SIGTERM, and lets them finish while ROS is still up."""

import gc
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from hefes_ros.base.errors import HefesError
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.base.stuck import ended_if_stuck
from hefes_ros.ros.waking import waker


def run_nodes(factories: Sequence[Callable[[], Node]], ros_arguments: Sequence[str]) -> None:
    """A node with a `close()` method has it called before it is destroyed; it can still publish there."""
    with stop_on_signals() as stop, ExitStack() as cleanup:
        try:
            rclpy.init(args=list(ros_arguments), signal_handler_options=SignalHandlerOptions.NO)
        except RuntimeError as error:
            raise HefesError(f"ROS refused its arguments: {error}") from None
        nodes: list[Node] = []
        cleanup.callback(_leave_ros, nodes)
        executor = SingleThreadedExecutor()
        for factory in factories:
            nodes.append(node := factory())
            if hasattr(node, "close"):
                cleanup.callback(node.close)
            _leave_qos_warnings_to_subscribers(node)
            executor.add_node(node)
        wake = waker(node)
        threading.Thread(target=lambda: stop.wait() and wake(), name="stop", daemon=True).start()
        gc.freeze()  # a full collection over the imported modules would cost a frame
        gc.collect()  # or Python, still counting those, would put the next full one off for days
        while not stop.is_set():
            executor.spin_once()


def _leave_ros(nodes: Sequence[Node]) -> None:
    with ended_if_stuck():
        for node in reversed(nodes):
            node.destroy_node()
        rclpy.try_shutdown()


def _leave_qos_warnings_to_subscribers(node: Node) -> None:
    """They warn of a mismatch themselves, and rclpy goes through each publisher's watchers twice for every callback."""
    for publisher in node.publishers:
        watchers: Any = publisher.event_handlers  # a list, though rclpy annotates it as one of them
        while watchers:
            node.remove_waitable(watcher := watchers.pop())
            watcher.destroy()
