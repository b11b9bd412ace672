"""Brings points into the face's frame, through tf2 where that is installed."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from geometry_msgs.msg import PointStamped
from rclpy.node import Node
from rclpy.time import Time

from hefes_ros.base.errors import HefesError, quoted


class FaceFrame:
    def __init__(self, node: Node, name: str) -> None:
        self._node, self._name = node, name.lstrip("/")
        self._buffer: Any = None

    def locate(self, message: PointStamped) -> tuple[float, ...]:
        """A point without a frame is taken to be in the face's."""
        point, frame = (message.point.x, message.point.y, message.point.z), message.header.frame_id.lstrip("/")
        if frame in ("", self._name):
            return point
        transform = self._transform_from(
            frame, Time.from_msg(message.header.stamp) if message.header.stamp.sec >= 0 else Time()
        )
        axis, w = np.array([transform.rotation.x, transform.rotation.y, transform.rotation.z]), transform.rotation.w
        rotated = point + 2 * np.cross(axis, np.cross(axis, point) + w * np.array(point))
        return tuple(rotated + np.array([transform.translation.x, transform.translation.y, transform.translation.z]))

    def listen(self) -> None:
        """Begins to collect transforms. It is put off until needed, since a busy /tf costs a Python node dearly."""
        if self._buffer is None and find_spec("tf2_ros"):
            import tf2_ros

            self._buffer = tf2_ros.Buffer()
            self._listener = tf2_ros.TransformListener(self._buffer, self._node)

    def _transform_from(self, frame: str, stamp: Time) -> Any:
        self.listen()
        if self._buffer is None:
            raise HefesError(
                f"the point is in the frame {quoted(frame)}, and without tf2 only {quoted(self._name)} is understood; "
                "install tf2_ros, or send it in that frame"
            )
        import tf2_ros

        # A camera on the head has moved since the picture, so its own time matters; a newer one has no transform yet.
        for time in (stamp, Time()):
            try:
                return self._buffer.lookup_transform(self._name, frame, time).transform
            except tf2_ros.TransformException as error:
                cause = str(error)
        raise HefesError(f"no transform from {quoted(frame)} to {quoted(self._name)}: {cause}")
