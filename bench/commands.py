"""Each command from start to exit, small and large, beside a program that only imports what it cannot do without."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from support.experiment import simulated_results
from support.graph import HEFES, wait_until
from support.robot_face import Servos, start_pipeline

from bench._running import large_library, scratch_graph
from bench.report import Figure, medians_us
from bench.studio import long_timeline
from hefes_ros.base.files import config_file

_FLOORS = {
    "Python": "pass",
    "NumPy": "import numpy, yaml",
    "Matplotlib": "import matplotlib.figure, matplotlib.backends.backend_agg",
    "Open3D": "import open3d, scipy.sparse",
    "a bare node": "import rclpy; rclpy.init(); rclpy.create_node('bare').destroy_node(); rclpy.shutdown()",
}
# `many` holds 500 expressions, `long.yaml` ten minutes with 5,000 keys, and `results` the paper's study, simulated.
_OFFLINE = {
    "Python": ("--help",),
    "NumPy": (
        "pose happy",
        "pose --affect 0.3 0.4 --library many",
        "library list",
        "library list --library many",
        "library save pout 18D --overwrite",
        "grid grid.csv --overwrite",
        "grid grid.csv --overwrite --size 201 --library many",
        "convert short.yaml short.csv --overwrite",
        "convert long.yaml long.csv --overwrite",
        "convert long.csv back.yaml --overwrite",
        "calibrate new head.yaml --overwrite",
        "calibrate check example.yaml",
        "experiment paper.yaml --check",
        "report results --plots none",
        "envelope short.yaml",
        "head list",
        "doctor",
    ),
    "Matplotlib": ("plot AU12 plot.png", "plot AU12 plot.png --library many", "report results"),
    "Open3D": (
        "render happy face.png",
        "render happy face.png --skin physical",
        "render short.yaml film.webp",
        "head check",
        "head export head.glb --overwrite",
        "head export head.x3d --overwrite",
        "landmarks rebuild",
        "shapes full.glb --overwrite",
    ),
}
_LIVE = (
    "send happy",
    "send --affect 0.3 0.4",
    "watch --once",
    "say Hi",
    "play blink.yaml",
    "record take.csv --duration 0.01 --overwrite",
)


def measure() -> Iterator[Figure]:
    with scratch_graph() as graph:
        _write_inputs(graph.folder)
        for floor, commands in _OFFLINE.items():
            for command in commands:
                yield _figure(command, floor, graph.folder)
        with Servos() as servos:
            start_pipeline(graph, servos)
            wait_until(servos.positions)
            for command in _LIVE:
                yield _figure(command, "a bare node", graph.folder, "--namespace", graph.namespace)


def _write_inputs(folder: Path) -> None:
    large_library(folder / "many", 500)
    texts = {
        "short.yaml": long_timeline(100, 3.0),
        "long.yaml": long_timeline(),
        "blink.yaml": "tracks: {lids: [{at: 0, expression: AU45, attack: 0.01, hold: 0, release: 0.01}]}",
        "example.yaml": config_file("robots/example.yaml").read_text(),
        "paper.yaml": "simulated: true\n" + config_file("experiments/paper.yaml").read_text(),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    simulated_results(folder / "paper.yaml", folder / "results", lambda _: 0.7)


def _figure(command: str, floor: str, folder: Path, *options: str) -> Figure:
    goal = {"--help": "0.15 s", "pose happy": "0.6 s"}.get(command, "")
    taken = _seconds([*HEFES, *shlex.split(command), *options], folder)
    return Figure(f"`hefes {command.replace(' --overwrite', '')}`", taken, "s", floor, _floor_s(floor), goal)


@cache
def _floor_s(name: str) -> float:
    return _seconds([sys.executable, "-c", _FLOORS[name]], Path.cwd())


def _seconds(words: list[str], folder: Path) -> float:
    def run() -> None:
        result = subprocess.run(words, capture_output=True, text=True, cwd=folder, check=False)
        if result.returncode:
            raise RuntimeError(f"{shlex.join(words)} failed: {result.stderr}")

    return medians_us(run, rounds=3, calls=1)[0] / 1e6
