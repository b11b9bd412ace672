"""Runs nodes until Ctrl-C or SIGTERM, and lets them finish while ROS is still up."""

import gc
from collections.abc import Callable, Sequence
from contextlib import ExitStack

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from hefes_ros.base.errors import HefesError
from hefes_ros.base.signals import stop_on_signals

# Python runs signal handlers only between waits. A timeout would do too, but rclpy builds a timer for it on each spin.
_SIGNAL_POLL_S = 0.2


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
        node.create_timer(_SIGNAL_POLL_S, lambda: None, clock=Clock(clock_type=ClockType.STEADY_TIME))
        gc.freeze()  # a full collection over the imported modules would cost a frame
        while not stop.is_set():
            executor.spin_once()
