"""How evenly frames go out at 100 Hz with the avatar and a studio page, beside a bare rclpy timer at the same time."""

import time

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import String
from support.browser import chromium
from support.graph import wait_until
from support.robot_face import Servos, start_pipeline

from bench._running import bare_node, scratch_graph, sending_times_ms
from bench.report import Figure
from hefes_ros import msg
from hefes_ros.ros import qos

_SECONDS, _PERIOD_MS = 40, 10.0
# A frame that goes out at once for a request is early on purpose.
_SETTINGS = ("animation.rate=100.0", "animation.max_extra_rate=0.0", "avatar_display.window=false")


def measure() -> list[Figure]:
    with scratch_graph() as graph, Servos() as servos, bare_node(graph), chromium() as browser:
        start_pipeline(graph, servos, pipeline="sim", settings=_SETTINGS)
        images, times = [0], [sending_times_ms(graph, topic) for topic in ("action_units", "bare/frames")]
        graph.node.create_subscription(Image, "avatar/image", lambda _: images.append(0), qos.STREAM_IN, raw=True)
        addresses = graph.record(String, "studio/address", qos.LATCHED)
        page = browser.new_page()
        page.goto(wait_until(lambda: addresses)[0].data)
        page.wait_for_selector("[data-drawn]")
        wait_until(lambda: len(images) > 10)
        requests = graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
        for sent in times:
            sent.clear()
        for second in range(_SECONDS):
            requests.publish(msg.MotionRequest(expression=("happiness", "anger", "fear")[second % 3], attack=0.8))
            time.sleep(1)
        errors = [abs(np.diff(sent) - _PERIOD_MS) for sent in map(list, times)]
    (median, p99), (bare_median, bare_p99) = (np.percentile(each, [50, 99]) for each in errors)
    work = "Frame interval at 100 Hz with the avatar and the studio, error"
    return [
        Figure(f"{work}: median", median, "ms", "a bare timer", bare_median),
        Figure(f"{work}: p99", p99, "ms", "a bare timer", bare_p99, "2"),
    ]
