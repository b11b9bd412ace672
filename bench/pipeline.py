"""The running robot pipeline under default settings: its start, its cost, and a flood of requests."""

import time

import numpy as np
import psutil
from support.graph import Graph, Process, wait_until
from support.processes import children

from bench._running import bare_node, scratch_graph, sending_times_ms
from bench.report import Figure
from hefes_ros import msg
from hefes_ros.base.files import MEGABYTE, config_file
from hefes_ros.robot.emulators.pty import PtyBoard
from hefes_ros.robot.emulators.ssc32 import EmulatedSsc32
from hefes_ros.ros import qos

_IDLE_S = 20
_FLOOD_S, _FLOOD_RATE, _FLOOD_SOURCES = 10, 1000, 50


def measure() -> list[Figure]:
    with scratch_graph() as graph, bare_node(graph) as bare_pid:
        wire, launched = PtyBoard(EmulatedSsc32(), 115200, graph.folder / "port"), time.monotonic()
        options = ("--namespace", graph.namespace, "--calibration", config_file("robots/example.yaml"))
        pipeline = graph.start("up", "robot", *options, "--port", wire.port)
        wait_until(lambda: wire.board.log)
        figures = [
            Figure("`hefes up robot` to the first servo frame", wire.board.log[0].time - launched, "s", goal="3 s")
        ]
        time.sleep(4)
        figures += [*_cost(pipeline, bare_pid), *_flood(graph)]
        wire.unplug()
    return figures


def _cost(pipeline: Process, bare_pid: int) -> list[Figure]:
    processes = [psutil.Process(pipeline.popen.pid), *children(pipeline)]

    def cpu_s() -> np.ndarray:
        return np.array([sum(process.cpu_times()[:2]) for process in (psutil.Process(bare_pid), *processes)])

    before = cpu_s()
    time.sleep(_IDLE_S)
    bare_share, *shares = (cpu_s() - before) / _IDLE_S * 100
    megabytes = sum(process.memory_full_info().pss for process in processes) / MEGABYTE
    work = "Robot pipeline with all idle behaviour"
    return [
        Figure(f"{work}: CPU", sum(shares), "% of a core", "one bare timer at 100 Hz", bare_share, "20%"),
        Figure(f"{work}: memory (PSS)", megabytes, "MB", goal="400 MB"),
    ]


def _flood(graph: Graph) -> list[Figure]:
    events = graph.record(msg.MotionEvent, "events", qos.COMMANDS_IN)
    frames, bare_frames = (sending_times_ms(graph, topic) for topic in ("action_units", "bare/frames"))
    requests = graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
    time.sleep(1)
    total, start = _FLOOD_S * _FLOOD_RATE, time.monotonic()
    for number in range(total):
        time.sleep(max(start + number / _FLOOD_RATE - time.monotonic(), 0))
        expression = ("happy", "sad", "angry")[number % 3]
        requests.publish(msg.MotionRequest(source=f"flood_{number % _FLOOD_SOURCES}", expression=expression, hold=1.0))
    late_ms, bare_late_ms = np.diff(frames[:]).max() - 20.0, np.diff(bare_frames[:]).max() - 10.0
    time.sleep(2)
    accepted = sum(event.kind == event.ACCEPTED and event.source.startswith("flood") for event in events)
    work = f"{_FLOOD_RATE:,} requests a second from {_FLOOD_SOURCES} sources"
    return [
        Figure(f"{work}: lost", total - accepted, f"of {total:,}", goal="0"),
        Figure(f"{work}: the latest frame, past its period", late_ms, "ms", "a bare timer", bare_late_ms),
    ]
