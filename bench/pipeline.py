"""The running robot pipeline under default settings: its start, its cost, and a flood of requests."""

import os
import time
from pathlib import Path

import numpy as np
from support.graph import Graph, Process, wait_until

from bench._running import scratch_graph
from bench.report import Figure
from hefes_ros import msg
from hefes_ros.base.files import config_file
from hefes_ros.robot.emulators.pty import PtyBoard
from hefes_ros.robot.emulators.ssc32 import EmulatedSsc32
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import from_stamp

_IDLE_S = 20
_FLOOD_S, _FLOOD_RATE, _FLOOD_SOURCES = 10, 1000, 50


def measure() -> list[Figure]:
    with scratch_graph() as graph:
        wire, launched = PtyBoard(EmulatedSsc32(), 115200, graph.folder / "port"), time.monotonic()
        options = ("--namespace", graph.namespace, "--calibration", config_file("robots/example.yaml"))
        pipeline = graph.start("up", "robot", *options, "--port", wire.port)
        wait_until(lambda: wire.board.log)
        figures = [
            Figure("`hefes up robot` to the first servo frame", wire.board.log[0].time - launched, "s", goal="3 s")
        ]
        time.sleep(4)
        figures += [*_cost(pipeline), *_flood(graph)]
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
