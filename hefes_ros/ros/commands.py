"""Subscribes to a topic of which every message counts."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.subscription import SubscriptionEventCallbacks

from hefes_ros.ros import qos


def take_commands(node: Node, kind: Any, topic: str, callback: Callable[[Any], None]) -> None:
    def on_loss(loss: Any) -> None:
        node.get_logger().error(
            f"at least {loss.total_count:,} messages on '{topic}' have been lost, since their sender's queue "
            "overflowed; send more slowly, or publish with the history KEEP_ALL",
            throttle_duration_sec=1.0,
        )

    watchers = SubscriptionEventCallbacks(message_lost=on_loss)
    node.create_subscription(kind, topic, callback, qos.COMMANDS_IN, event_callbacks=watchers)
