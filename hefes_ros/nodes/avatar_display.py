"""Shows `action_units` on the 3D head: in a window, and on `avatar/image`."""

import array
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import Image

from hefes_ros.avatar.display import Display, read_pose
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.skin.choice import muscle_file
from hefes_ros.avatar.view import LARGEST_SIDE, SMALLEST_SIDE
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import Settings, setting
from hefes_ros.msg import ActionUnits
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.qos import STREAM_IN, STREAM_OUT

if TYPE_CHECKING:
    from hefes_ros.avatar.head import Head


@dataclass(frozen=True)
class Parameters(Settings):
    head: str = setting("", "An identity of `hefes head list`, or the path of your own head. Empty: the default head.")
    skin: str = setting("blendshape", "What moves the face: `blendshape`, `physical` or a muscle rig's `.yaml` file.")
    window: bool = setting(True, "Show the face in a window, if there is a screen.")
    width: int = setting(640, "Width of the image and the window, in pixels.", between=(SMALLEST_SIDE, LARGEST_SIDE))
    height: int = setting(480, "Height of the image and the window, in pixels.", between=(SMALLEST_SIDE, LARGEST_SIDE))
    frame_rate: float = setting(30.0, "Most frames drawn in a second.", between=(1.0, 120.0))

    def __post_init__(self) -> None:
        super().__post_init__()
        muscle_file(self.skin)


class AvatarDisplay(Node):
    def __init__(self) -> None:
        super().__init__("avatar_display")
        parameters = declare(self, Parameters)
        self._images = self.create_publisher(Image, "avatar/image", STREAM_OUT)
        self.create_subscription(ActionUnits, "action_units", self._on_action_units, STREAM_IN)
        advice = (
            f"To see the face, open {self._images.topic_name} in rqt_image_view or RViz, "
            "or run: hefes render happiness face.png"
        )
        size = (parameters.width, parameters.height)
        load = partial(self._load_head, parameters.head)
        self._display = Display(self, size, parameters.frame_rate, parameters.window, advice, load, parameters.skin)

    def close(self) -> None:
        self._display.close()

    def is_watching(self) -> bool:
        return self._images.get_subscription_count() > 0

    def send(self, frame: np.ndarray) -> None:
        height, width, _ = frame.shape
        image = Image(height=height, width=width, encoding="rgb8", step=3 * width)
        image.header.stamp, image.header.frame_id = self.get_clock().now().to_msg(), "avatar"
        image.data = array.array("B", frame.tobytes())
        self._images.publish(image)

    def inform(self, text: str) -> None:
        self.get_logger().info(text)

    def warn(self, text: str) -> None:
        self.get_logger().warning(text)

    def _load_head(self, name: str, progress: Progress) -> "Head":
        from hefes_ros.formats.heads import load_head

        return load_head(name, progress)

    def _on_action_units(self, message: ActionUnits) -> None:
        try:
            self._display.show(read_pose(message.names, message.values))
        except HefesError as error:
            self.get_logger().warning(f"Ignored a frame of action units: {error}", throttle_duration_sec=5.0)


def create() -> Node:
    return AvatarDisplay()
