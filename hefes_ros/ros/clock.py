"""A node's time, in seconds that carry on through a rewind of ROS time."""

from builtin_interfaces.msg import Time
from rclpy.node import Node

from hefes_ros.animation.clock import MotionClock
from hefes_ros.ros.conversions import NANOSECONDS, from_stamp, to_stamp

_FURTHEST_NS = (2**31 - 1) * NANOSECONDS  # that a stamp can hold


class NodeClock(MotionClock):
    def __init__(self, node: Node) -> None:
        super().__init__()
        self._ros_clock = node.get_clock()

    def now(self) -> float:
        return self.read(self._ros_clock.now().nanoseconds)

    def seconds(self, stamp: Time) -> float | None:
        """None for a stamp of zero. Ask `now` first, which notices a rewind."""
        return self.convert(nanoseconds) if (nanoseconds := from_stamp(stamp)) else None

    def stamp(self, seconds: float) -> Time:
        """Negative if that was before simulated time began, and never zero, which would mean now."""
        self.now()  # which notices that time has begun, or was rewound
        return to_stamp(min(max(self.ros_time_ns(seconds), -_FURTHEST_NS), _FURTHEST_NS) or 1)
