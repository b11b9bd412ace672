"""What the benchmarks of a running face share."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from support.graph import Graph

from hefes_ros import msg
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import AffectPoint, Expression
from hefes_ros.ros import qos
from hefes_ros.synthesis.library import write_expression


@contextmanager
def scratch_graph() -> Iterator[Graph]:
    with tempfile.TemporaryDirectory() as folder, Graph(Path(folder), quiet=True) as graph:
        os.environ.update(XDG_DATA_HOME=folder, XDG_STATE_HOME=folder)
        yield graph


@contextmanager
def bare_node(graph: Graph, *kinds: type) -> Iterator[int]:
    program = [sys.executable, Path(__file__).with_name("_bare.py"), graph.namespace, *map(path_of, kinds)]
    with subprocess.Popen(program) as process:
        try:
            yield process.pid
        finally:
            process.kill()


def sending_times_ms(graph: Graph, topic: str) -> list[float]:
    """A list that grows by the time at which DDS took each frame from its publisher."""
    times: list[float] = []

    def note(_: bytes, about: dict[str, int]) -> None:
        times.append(about["source_timestamp"] / 1e6)

    graph.node.create_subscription(msg.ActionUnits, topic, note, qos.COMMANDS_IN, raw=True)
    return times


def path_of(kind: type) -> str:
    return "/".join([*kind.__module__.split(".")[:2], kind.__name__])


def medians_ms(*works: Callable[[], object], rounds: int = 60) -> list[float]:
    """They take turns, each after a pause in which the face comes to rest, and at any phase of its tick."""
    rng, times = np.random.default_rng(0), [list[float]() for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            time.sleep(rng.uniform(0.015, 0.035))
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) * 1000 for taken in times]


def large_library(folder: Path, size: int) -> Path:
    rng = np.random.default_rng(size)
    for number in range(size):
        names = rng.choice(np.array(STANDARD.names)[STANDARD.facial], 12, replace=False).tolist()
        units, point = dict(zip(names, rng.random(12).round(3).tolist(), strict=True)), rng.uniform(-1, 1, 3).round(3)
        write_expression(
            Expression(f"made_{number}", units, AffectPoint(*point.tolist())), folder / f"made_{number}.yaml"
        )
    return folder
