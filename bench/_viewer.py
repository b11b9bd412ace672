"""`python _viewer.py NAMESPACE QOS` prints how many images a second reach a program of a user's."""

import sys
import threading
import time

from sensor_msgs.msg import Image

from hefes_ros.ros import qos
from hefes_ros.ros.background import BackgroundNode

_SECONDS = 5.0

namespace, qos_name = sys.argv[1:]
arrivals, has_begun = [], threading.Event()


def on_image(_: Image) -> None:
    arrivals.append(time.monotonic())
    has_begun.set()


with BackgroundNode("viewer", namespace) as viewer:
    viewer.node.create_subscription(Image, "avatar/image", on_image, getattr(qos, qos_name))
    if not has_begun.wait(40):
        sys.exit("no image came")
    start = time.monotonic() + 1
    time.sleep(_SECONDS + 1)
print(sum(start <= arrival < start + _SECONDS for arrival in arrivals) / _SECONDS)
