"""`python -m bench.soak real [MINUTES]` and `python -m bench.soak simulated [HOURS]`: a long run under load."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import String
from support.browser import chromium
from support.graph import Graph, wait_until
from support.robot_face import Servos, start_pipeline
from support.simulator import Simulator
from support.soak import Holdings, Load, holdings

from bench.report import HEADER, Figure
from hefes_ros.ros import qos

SAMPLES = 30
_MOST_SETTLING_S = 60
_ROUND_S, _SIMULATED_STEP_S = 0.01, 0.5
_AVATAR = [f"avatar_display.{each}" for each in ("window=false", "frame_rate=5.0", "width=320", "height=240")]


def soak(is_simulated: bool, seconds: float) -> Iterator[Figure]:
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(XDG_DATA_HOME=str(folder), XDG_STATE_HOME=str(folder), ROS_LOG_DIR=str(folder))
        servos, graph = cleanup.enter_context(Servos()), cleanup.enter_context(Graph(folder, quiet=True))
        options = ["--use-sim-time"] * is_simulated
        pipeline = start_pipeline(graph, servos, *options, pipeline="sim", settings=_AVATAR)
        load, samples, violations = Load(graph), [], 0
        run = _in_simulated_time(graph, load) if is_simulated else _in_real_time(graph, load, cleanup)
        for _ in range(SAMPLES):
            run(seconds / SAMPLES)
            samples.append(holdings(pipeline))
            violations += len(servos.violations())
            servos.forget()
            print({node: round(held.megabytes, 1) for node, held in samples[-1].items()}, file=sys.stderr)
        for _ in range(_MOST_SETTLING_S):
            if load.unanswered or load.unfinished:
                run(1, is_loaded=False)
        work = f"{seconds / 3600:g} simulated hours" if is_simulated else f"{seconds / 60:g} minutes"
        yield Figure(f"{work}: requests without an answer", load.unanswered, f"of {load.sent:,}", goal="0")
        yield Figure(f"{work}: accepted requests that never finished", load.unfinished, "", goal="0")
        yield Figure(f"{work}: servos out of range or too fast", violations, "", goal="0")
        yield Figure(f"{work}: processes that died", pipeline.output.count("stopped (exit status"), "", goal="0")
        for node in samples[0]:
            yield from _growth(f"{work}: {node}", [sample[node] for sample in samples])


def _growth(work: str, samples: list[Holdings]) -> Iterator[Figure]:
    """The first third fills the caches."""
    _, middle, last = (np.median(part, axis=0) for part in np.array_split(np.array(samples), 3))
    for name, unit, now, before in zip(("memory", "open files", "threads"), ("MB", "", ""), last, middle, strict=True):
        if unit or now != before:
            yield Figure(f"{work}, {name} in the last third", now, unit, "the middle third", before, "flat")


def _in_simulated_time(graph: Graph, load: Load) -> Callable[..., None]:
    simulator = Simulator(graph, 1000, _SIMULATED_STEP_S, pause_s=0.001)

    def run(seconds: float, is_loaded: bool = True) -> None:
        for _ in range(round(seconds / _SIMULATED_STEP_S)):
            load.round() if is_loaded else time.sleep(0.2)
            simulator.step()

    return run


def _in_real_time(graph: Graph, load: Load, cleanup: ExitStack) -> Callable[..., None]:
    """In each span a command and a studio page come and go."""
    graph.node.create_subscription(Image, "avatar/image", lambda _: None, qos.STREAM_IN)
    addresses, browser = graph.record(String, "studio/address", qos.LATCHED), cleanup.enter_context(chromium())
    address = wait_until(lambda: addresses)[0].data

    def rounds(seconds: float) -> None:
        start = time.monotonic()
        for number in range(round(seconds / _ROUND_S)):
            time.sleep(max(start + number * _ROUND_S - time.monotonic(), 0.0))
            load.round()

    def run(seconds: float, is_loaded: bool = True) -> None:
        if not is_loaded:
            return time.sleep(seconds)
        graph.start("send", "happiness", "--namespace", graph.namespace)
        end = time.monotonic() + seconds
        with browser.new_page() as page:
            page.goto(address)
            rounds(seconds * 0.1)
        return rounds(end - time.monotonic())

    return run


if __name__ == "__main__":
    kind, *length = sys.argv[1:] or ["real"]
    unit_s, usual = {"real": (60, 30), "simulated": (3600, 24)}[kind]
    print(HEADER)
    for figure in soak(kind == "simulated", float(length[0] if length else usual) * unit_s):
        print(figure.row(), flush=True)
