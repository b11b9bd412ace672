"""The running robot pipeline under default settings: its start, its cost, and each way in."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from support.graph import HEFES, Graph, Process, wait_until

from bench.report import Figure, medians_us
from hefes_ros import msg
from hefes_ros.base.files import config_file
from hefes_ros.client import Face
from hefes_ros.robot.emulators.pty import PtyBoard
from hefes_ros.robot.emulators.ssc32 import EmulatedSsc32
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import from_stamp

_IDLE_S = 20
_FLOOD_S, _FLOOD_RATE, _FLOOD_SOURCES = 10, 1000, 50


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder, Graph(Path(folder), quiet=True) as graph:
        os.environ.update(XDG_DATA_HOME=folder, XDG_STATE_HOME=folder)
        wire, launched = PtyBoard(EmulatedSsc32(), 115200, Path(folder, "port")), time.monotonic()
        options = ("--namespace", graph.namespace, "--calibration", config_file("robots/example.yaml"))
        pipeline = graph.start("up", "robot", *options, "--port", wire.port)
        wait_until(lambda: wire.board.log)
        figures = [
            Figure("`hefes up robot` to the first servo frame", wire.board.log[0].time - launched, "s", goal="3 s")
        ]
        time.sleep(4)
        figures += [*_cost(pipeline), *_commands(graph.namespace), *_ways_in(graph), *_flood(graph)]
        wire.unplug()
    return figures


def _cost(pipeline: Process) -> list[Figure]:
    own = Path(f"/proc/{pipeline.popen.pid}")
    processes = [own, *(Path("/proc", pid) for pid in (own / "task" / own.name / "children").read_text().split())]

    def cpu_s() -> float:
        ticks = [(process / "stat").read_text().rpartition(")")[2].split()[11:13] for process in processes]
        return np.array(ticks, dtype=float).sum() / os.sysconf("SC_CLK_TCK")

    before = cpu_s()
    time.sleep(_IDLE_S)
    share = (cpu_s() - before) / _IDLE_S * 100
    rollups = [(process / "smaps_rollup").read_text().split() for process in processes]
    megabytes = sum(int(words[words.index("Pss:") + 1]) for words in rollups) / 1024
    work = "Robot pipeline with all idle behaviour"
    return [
        Figure(f"{work}: CPU", share, "% of a core", goal="20%"),
        Figure(f"{work}: memory (PSS)", megabytes, "MB", goal="400 MB"),
    ]


def _commands(namespace: str) -> list[Figure]:
    def seconds(*command: str) -> float:
        run = lambda: subprocess.run(command, check=True, capture_output=True)  # noqa: E731
        return medians_us(run, rounds=7, calls=1)[0] / 1e6

    bare_node = "import rclpy; rclpy.init(); rclpy.create_node('bare').destroy_node(); rclpy.shutdown()"
    baselines = {"Python": "pass", "importing NumPy": "import numpy", "a bare node": bare_node}
    commands = (("--help",), ("pose", "happy"), ("send", "happy", "--hold", "0", "--namespace", namespace))
    return [
        Figure(f"`hefes {words[0]}`", seconds(*HEFES, *words), "s", name, seconds(sys.executable, "-c", program))
        for words, (name, program) in zip(commands, baselines.items(), strict=True)
    ]


def _ways_in(graph: Graph) -> list[Figure]:
    arrived, awaited = threading.Event(), [""]

    def on_event(event: msg.MotionEvent) -> None:  # it follows the request's frame
        if event.source == awaited[0] and event.kind == event.ACCEPTED:
            arrived.set()

    subscription = graph.node.create_subscription(msg.MotionEvent, "events", on_event, qos.COMMANDS)

    def through(topic: str, message: Any, source: str) -> Callable[[], None]:
        publisher = graph.publisher(type(message), topic, qos.COMMANDS)

        def send() -> None:
            awaited[0] = source
            arrived.clear()
            publisher.publish(message)
            arrived.wait(1)

        return send

    with Face(graph.namespace) as face:
        ways = {
            "`request` to its frame and event": through(
                "request", msg.MotionRequest(source="b", expression="sad"), "b"
            ),
            "`affect` to its frame and event": through("affect", msg.Affect(valence=0.5, arousal=0.2), "affect"),
            "`look_at` to its frame and event": through("look_at", PointStamped(point=Point(x=1.0)), "look_at/eyes"),
            "`Face.show`, answered": lambda: face.show("happiness"),
            "`Face.feel`, answered": lambda: face.feel(0.5, 0.2),
        }
        figures = [Figure(name, _median_ms(way), "ms") for name, way in ways.items()]
        face.cancel("*")
    graph.node.destroy_subscription(subscription)
    return figures


def _median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(100):
        time.sleep(0.023)
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def _flood(graph: Graph) -> list[Figure]:
    events, frames = (
        graph.record(msg.MotionEvent, "events", qos.COMMANDS),
        graph.record(msg.ActionUnits, "action_units", qos.COMMANDS),
    )
    requests = graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
    time.sleep(1)
    total, start = _FLOOD_S * _FLOOD_RATE, time.monotonic()
    for number in range(total):
        time.sleep(max(start + number / _FLOOD_RATE - time.monotonic(), 0))
        expression = ("happy", "sad", "angry")[number % 3]
        requests.publish(msg.MotionRequest(source=f"flood_{number % _FLOOD_SOURCES}", expression=expression, hold=1.0))
    time.sleep(2)
    accepted = sum(event.kind == event.ACCEPTED and event.source.startswith("flood") for event in events)
    longest_gap_ms = np.diff([from_stamp(frame.header.stamp) for frame in frames]).max() / 1e6
    work = f"{_FLOOD_RATE:,} requests a second from {_FLOOD_SOURCES} sources"
    return [
        Figure(f"{work}: lost", total - accepted, f"of {total:,}", goal="0"),
        Figure(f"{work}: longest gap between frames", longest_gap_ms, "ms", "the period", 20.0),
    ]
