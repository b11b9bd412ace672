"""From a published request to the first changed byte on the serial wire, beside two bare rclpy hops.

Both paths start and end in this process, and take turns, so that they meet the same load.
"""

import os
import queue
import select
import subprocess
import sys
import time
import tty
from collections.abc import Callable
from contextlib import ExitStack

import numpy as np
import rclpy
import yaml
from rclpy.executors import SingleThreadedExecutor
from rclpy.publisher import Publisher
from std_msgs.msg import Bool, Empty
from std_srvs.srv import Trigger
from support.graph import Graph, wait_until

from bench._running import scratch_graph
from bench.report import Figure
from hefes_ros import msg
from hefes_ros.base.files import config_file
from hefes_ros.facs.channels import STANDARD
from hefes_ros.ros import qos

TRIALS = 400
_RELAY = """
import sys, rclpy
from hefes_ros.msg import ActionUnits
from hefes_ros.ros import qos
rclpy.init()
node = rclpy.create_node("relay", namespace=sys.argv[1])
back = node.create_publisher(ActionUnits, "back", qos.STREAM_OUT)
node.create_subscription(ActionUnits, "there", back.publish, qos.COMMANDS)
rclpy.spin(node)
"""


def measure() -> list[Figure]:
    with ExitStack() as cleanup:
        graph = cleanup.enter_context(scratch_graph())
        paths = *_to_the_wire(graph, cleanup), _two_bare_hops(graph, cleanup)
        rng, times_ms = np.random.default_rng(0), np.zeros((TRIALS + 20, len(paths)))
        for trial, row in enumerate(times_ms):
            for column, path in enumerate(paths):
                time.sleep(rng.uniform(0.03, 0.05))  # the wire drains, and the phase against the 50 Hz tick varies
                row[column] = path(trial) * 1000
        lateness_ms = _missed_heartbeat_ms(graph)
    (median, jog_median, bare_median), (p99, _, bare_p99) = np.percentile(times_ms[20:], [50, 99], axis=0)
    return [
        Figure("Request to first changed serial byte, median", median, "ms", "two bare hops", bare_median, "2"),
        Figure("Request to first changed serial byte, p99", p99, "ms", "two bare hops", bare_p99, "3"),
        Figure("`jog` to first changed serial byte, median", jog_median, "ms", "two bare hops", bare_median),
        Figure("A missed `heartbeat` to `estopped`, past the timeout", lateness_ms, "ms", "two bare hops", bare_median),
    ]


def _to_the_wire(graph: Graph, cleanup: ExitStack) -> list[Callable[[int], float]]:
    wire, port = os.openpty()
    tty.setraw(port)
    cleanup.callback(os.close, wire)
    cleanup.callback(os.close, port)
    calibration = yaml.safe_load(config_file("robots/example.yaml").read_text())
    for limits in (calibration["defaults"], *calibration["servos"].values()):
        limits.update(speed="unlimited", acceleration="unlimited")
    (graph.folder / "open.yaml").write_text(yaml.safe_dump(calibration))
    graph.start_node("animation")
    graph.start_node("servo_display", calibration=graph.folder / "open.yaml", port=os.ttyname(port))
    requests = graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
    jogs = graph.publisher(msg.Jog, "jog", qos.COMMANDS)
    time.sleep(6)  # the soft start

    def request(number: int) -> float:
        expression = ("happiness", "surprise")[number % 2]
        return trial(requests, msg.MotionRequest(source="bench", expression=expression, attack=0.0))

    def jog(number: int) -> float:
        """A small step, since a jog moves gently, and must have ended before the next trial."""
        return trial(jogs, msg.Jog(names=["jaw"], positions=[1500.0 + 4 * (number % 2)], hold=60.0))

    def trial(publisher: Publisher, message: object) -> float:
        while select.select([wire], [], [], 0)[0]:
            os.read(wire, 4096)
        start = time.perf_counter()
        publisher.publish(message)
        while select.select([wire], [], [], 5)[0]:
            arrived = time.perf_counter()
            if b"#" in os.read(wire, 4096):  # a move, not a query
                return arrived - start
        raise TimeoutError("no move reached the wire")

    return [request, jog]


def _missed_heartbeat_ms(graph: Graph, timeout_s: float = 0.2) -> float:
    graph.processes.pop().stop()
    example = config_file("robots/example.yaml")
    graph.start_node("servo_display", calibration=example, emulate=True, heartbeat_timeout=timeout_s)
    heartbeats, stops = graph.publisher(Empty, "heartbeat", qos.STREAM_OUT), queue.SimpleQueue[float]()

    def on_estopped(message: Bool) -> None:
        if message.data:
            stops.put(time.perf_counter())

    graph.node.create_subscription(Bool, "estopped", on_estopped, qos.LATCHED)
    lateness_ms = []
    for _ in range(20):
        wait_until(lambda: heartbeats.publish(Empty()) or graph.call(Trigger, "estop_reset").success)
        last = time.perf_counter()
        heartbeats.publish(Empty())
        while (stopped_at := stops.get(timeout=20)) < last:
            pass
        lateness_ms.append((stopped_at - last - timeout_s) * 1000)
    return float(np.median(lateness_ms))


def _two_bare_hops(graph: Graph, cleanup: ExitStack) -> Callable[[int], float]:
    relay = subprocess.Popen([sys.executable, "-c", _RELAY, graph.namespace])
    cleanup.callback(relay.wait)
    cleanup.callback(relay.kill)
    node = rclpy.create_node("bare", namespace=graph.namespace, context=graph.context)
    cleanup.callback(node.destroy_node)
    executor = SingleThreadedExecutor(context=graph.context)
    executor.add_node(node)
    arrivals: list[float] = []
    there = node.create_publisher(msg.ActionUnits, "there", qos.COMMANDS)
    node.create_subscription(msg.ActionUnits, "back", lambda _: arrivals.append(time.perf_counter()), qos.STREAM_IN)
    wait_until(lambda: there.get_subscription_count() and node.count_publishers("back"))
    time.sleep(1)
    frame = msg.ActionUnits(names=STANDARD.names, values=[0.5] * len(STANDARD))

    def trial(_: int) -> float:
        arrivals.clear()
        start = time.perf_counter()
        there.publish(frame)
        while not arrivals:
            executor.spin_once()
        return arrivals[0] - start

    return trial
