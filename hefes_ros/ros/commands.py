"""Subscribes to a topic of which every message counts."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.subscription import Subscription, SubscriptionEventCallbacks

from hefes_ros.ros import qos

_BATCH_CPU_S = 0.002  # not wall time, so that a starved node gets as far in each turn


def take_commands(node: Node, kind: Any, topic: str, callback: Callable[[Any], None]) -> Subscription:
    def on_loss(loss: Any) -> None:
        node.get_logger().error(
            f"at least {loss.total_count:,} messages on '{topic}' have been lost, since their sender's queue "
            "overflowed; send more slowly, or publish with the history KEEP_ALL",
            throttle_duration_sec=1.0,
        )

    watchers = SubscriptionEventCallbacks(message_lost=on_loss)
    return node.create_subscription(kind, topic, callback, qos.COMMANDS_IN, event_callbacks=watchers)


def take_in_batches(
    node: Node, kind: Any, topic: str, callback: Callable[[Any], object], after_batch: Callable[[bool], None]
) -> None:
    """`after_batch` is told whether the queue was found empty.

    The executor takes one message a turn. On a busy machine a timer is due in every turn, and the queue never drains.
    """

    def on_message(message: Any) -> None:
        deadline = time.thread_time() + _BATCH_CPU_S
        callback(message)
        while taken := subscription.handle.take_message(kind, False):
            callback(taken[0])
            if time.thread_time() > deadline:
                break
        after_batch(taken is None)

    subscription = take_commands(node, kind, topic, on_message)
