"""Each command from start to exit, small and large, beside a program that only imports what it cannot do without."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from support import bare_heads, bone_rigs
from support.experiment import simulated_results
from support.graph import HEFES, wait_until
from support.robot_face import Servos, start_pipeline

from bench._running import large_library, scratch_graph
from bench.report import Figure, medians_us
from bench.studio import long_timeline
from hefes_ros.base.files import config_file
from hefes_ros.robot.calibration_file import read_calibration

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
        "library export happiness happiness.xml --overwrite",
        "library import happiness.xml --overwrite",
        "grid grid.csv --overwrite",
        "grid grid.csv --overwrite --size 201 --library many",
        "convert short.yaml short.csv --overwrite",
        "convert long.yaml long.csv --overwrite",
        "convert long.csv back.yaml --overwrite",
        "calibrate new head.yaml --overwrite",
        "calibrate check example.yaml",
        "calibrate fit example.yaml examples.csv",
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
        "rig bare.yaml --propose --out rigged.yaml --overwrite",
        "bones set poses.json bones.gltf gape --turn Jaw 14 0 0 --overwrite",
        "bones bake poses.json bones.gltf baked.glb --overwrite",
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
        if samples := os.environ.get("HEFES_SAMPLES"):
            (graph.folder / "face-robot").symlink_to(Path(samples, "face-robot").absolute())
            yield _figure("import-face face-robot imported --overwrite", "NumPy", graph.folder)
        yield _until_it_prints("emulate", "NumPy", graph.folder)
        yield _until_it_prints("rig bare.yaml", "Open3D", graph.folder)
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
        "bones.gltf": json.dumps(bone_rigs.gltf()),
        "examples.csv": _examples(200),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    simulated_results(folder / "paper.yaml", folder / "results", lambda _: 0.7)
    bare_heads.write_obj(folder / "bare.obj", *bare_heads.own_skin())
    bare_heads.write_rigging(folder / "bare.yaml", "bare.obj", bare_heads.OWN_POINTS)


def _examples(count: int) -> str:
    robot, rng = read_calibration(config_file("robots/example.yaml")), np.random.default_rng(0)
    shape = count, len(robot.channels)
    poses = rng.uniform(robot.channels.lowest, robot.channels.highest, shape) * (rng.random(shape) < 0.3)
    rows = [[*robot.index, *robot.channels.names], *([*robot.duty_us(pose).values(), *pose] for pose in poses)]
    return "\n".join(",".join(map(str, row)) for row in rows)


def _until_it_prints(command: str, floor: str, folder: Path) -> Figure:
    def run() -> None:
        with subprocess.Popen([*HEFES, *shlex.split(command)], stdout=subprocess.PIPE, cwd=folder) as process:
            assert process.stdout and process.stdout.readline(), f"hefes {command} failed"
            process.kill()

    taken = medians_us(run, rounds=3, calls=1)[0] / 1e6
    return Figure(f"`hefes {command}`, until it serves", taken, "s", floor, _floor_s(floor))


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
