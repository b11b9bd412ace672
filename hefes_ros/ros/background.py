"""A node that spins on a thread of its own, for programs that want plain blocking calls."""

import threading
import time
import uuid
from typing import Any

import rclpy
from rclpy.client import Client
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions

from hefes_ros.base.errors import HefesError
from hefes_ros.base.stuck import ended_if_stuck
from hefes_ros.ros.waking import waker

# A call that DDS lost while connecting is never answered, so an unanswered one is repeated.
REPEAT_AFTER_S = 2.0


class NoAnswerError(HefesError):
    """The node that should answer is not running, or is out of reach."""


def no_answer(node: Node, name: str, timeout_s: float) -> NoAnswerError:
    return NoAnswerError(
        f"nothing answered on {node.get_namespace().rstrip('/')}/{name} within {timeout_s:g} s. "
        "Is the face running (`hefes up sim`), under that namespace and with the same ROS_DOMAIN_ID?"
    )


class BackgroundNode:
    """It has its own ROS context, so it neither needs `rclpy.init` nor disturbs the program's own nodes."""

    def __init__(self, name: str, namespace: str, use_sim_time: bool = False) -> None:
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        try:
            self.node = rclpy.create_node(
                f"{name}_{uuid.uuid4().hex[:8]}",
                namespace=namespace,
                context=self._context,
                start_parameter_services=False,
                enable_rosout=False,
                parameter_overrides=[Parameter("use_sim_time", value=use_sim_time)],
            )
        except rclpy.exceptions.NameValidationException as error:
            self._context.try_shutdown()
            raise HefesError(str(error)) from None
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closed = threading.Event()
        self._wake = waker(self.node)  # spin_once returns only after some work
        self._thread = threading.Thread(target=self._spin, name=name, daemon=True)
        self._thread.start()

    def call(self, client: Client, request: Any, timeout_s: float) -> Any:
        deadline = time.monotonic() + timeout_s
        while (left_s := deadline - time.monotonic()) > 0.0 and not self._closed.is_set():
            if not client.service_is_ready():
                time.sleep(0.005)
                continue
            answered = threading.Event()
            future = client.call_async(request)
            future.add_done_callback(lambda _, answered=answered: answered.set())
            if answered.wait(min(left_s, REPEAT_AFTER_S)):
                return future.result()
            client.remove_pending_request(future)
        raise no_answer(self.node, client.srv_name, timeout_s)

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._wake()
            self._thread.join()
            self._executor.shutdown()
            with ended_if_stuck():
                self.node.destroy_node()
                self._context.try_shutdown()

    def __enter__(self) -> "BackgroundNode":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _spin(self) -> None:
        # In a program that has called `rclpy.init`, Ctrl-C shuts down every context, ours too.
        try:
            while not self._closed.is_set():
                self._executor.spin_once()
        except Exception:
            if self._context.ok():
                raise
