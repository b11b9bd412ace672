"""Runs nodes until Ctrl-C or SIGTERM, and lets them finish while ROS is still up."""

import gc
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from hefes_ros.base.errors import HefesError
from hefes_ros.base.signals import stop_on_signals

_SIGNAL_POLL_S = 0.2  # Python runs signal handlers only between waits


def run_nodes(factories: Sequence[Callable[[], Node]], ros_arguments: Sequence[str]) -> None:
    """A node with a `close()` method has it called before it is destroyed; it can still publish there."""
    with stop_on_signals() as stop, ExitStack() as cleanup:
        try:
            rclpy.init(args=list(ros_arguments), signal_handler_options=SignalHandlerOptions.NO)
        except RuntimeError as error:
            raise HefesError(f"ROS refused its arguments: {error}") from None
        cleanup.callback(rclpy.try_shutdown)
        executor = SingleThreadedExecutor()
        for factory in factories:
            node = factory()
            cleanup.callback(node.destroy_node)
            if hasattr(node, "close"):
                cleanup.callback(node.close)
            executor.add_node(node)
        gc.freeze()  # a full collection over the imported modules would cost a frame
        threading.Thread(target=_wake_until, args=(executor, stop), daemon=True).start()
        while not stop.is_set():
            executor.spin_once()


def _wake_until(executor: SingleThreadedExecutor, stop: threading.Event) -> None:
    """Cheaper than a timeout, for which rclpy builds a timer on every spin."""
    while not stop.wait(_SIGNAL_POLL_S):
        executor.wake()
    executor.wake()
