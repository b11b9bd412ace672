"""X3D: export, reading beside the XML parser alone, and the error of rebuilding motion from H-Anim's landmarks."""

import os
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from bench.report import Figure
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.landmarks import rebuild
from hefes_ros.avatar.landmarks.places import LEVELS
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import resolve
from hefes_ros.formats import frames
from hefes_ros.formats.heads import load_head
from hefes_ros.formats.models.export import export_head
from hefes_ros.formats.models.reading import Reading
from hefes_ros.formats.models.x3d import read_x3d
from hefes_ros.formats.models.x3d_export import export_x3d
from hefes_ros.formats.x3d import motion
from hefes_ros.synthesis.library import Library

_SAMPLES = ("facs_au12_displacers", "facs_coordinate_interpolators")


def measure() -> list[Figure]:
    head, times = load_head(), np.arange(301) / 30
    waves = np.sin(np.outer(times, np.random.default_rng(0).uniform(1, 4, len(STANDARD))))
    poses = STANDARD.clamp(waves * STANDARD.highest)
    writing = [_least_ms(partial(export, head, "facs", times, poses), 2) for export in (export_x3d, export_head)]
    figures = [Figure("Exporting X3D, 10 s of every channel, CPU time", writing[0], "ms", "GLB", writing[1])]
    with tempfile.TemporaryDirectory() as folder:
        (exported := Path(folder, "face.x3d")).write_bytes(export_x3d(head, "facs", times, poses))
        back = motion.read(frames.Reading(exported))
        error = np.abs(np.column_stack([np.interp(times, back.times, column) for column in back.values.T]) - poses)
        figures.append(Figure("Channels to X3D and back, worst error", error.max(), "", goal="0.05"))
        figures += _reading("That export", exported)
        for name in _SAMPLES if (samples := os.environ.get("HEFES_SAMPLES")) else ():
            for copies in (1, 10):
                path = Path(folder, "copies.x3d")
                path.write_text(_repeated(Path(f"{samples}/x3d/{name}.x3d").read_text("utf-8"), copies), "utf-8")
                figures += _reading(f"{name} x {copies}", path)
    return figures + _rebuilding(head)


def _least_ms(work: Callable[[], object], rounds: int = 3) -> float:
    taken = []
    for _ in range(rounds):
        start_s = time.process_time()
        work()
        taken.append(1e3 * (time.process_time() - start_s))
    return min(taken)


def _repeated(text: str, copies: int) -> str:
    """The scene so many times over, each with names of its own."""
    before, scene, after = re.split("</?Scene>", text)
    scenes = (re.sub(r'\b(DEF|USE|fromNode|toNode)="', rf'\1="c{n}_', scene) for n in range(copies))
    return f"{before}<Scene>{''.join(scenes)}</Scene>{after}"


def _reading(title: str, path: Path) -> list[Figure]:
    def model() -> object:
        return [shape() for mesh in read_x3d(path.read_bytes(), Reading(path)).meshes for shape in mesh.shapes.values()]

    title, parsing = f"{title} ({path.stat().st_size / 1e6:.1f} MB)", _least_ms(partial(ElementTree.parse, path))
    works: dict[str, Callable[[], object]] = {
        "meshes and shapes": model,
        "motion": partial(motion.read, frames.Reading(path)),
    }
    return [
        Figure(f"{title}: reading its {what}, CPU time", _least_ms(work), "ms", "the XML parser alone", parsing)
        for what, work in works.items()
    ]


def _rebuilding(head: Head) -> list[Figure]:
    with tempfile.TemporaryDirectory() as empty:
        expressions = Library(Path(empty)).expressions
    poses, figures = [resolve(name, expressions, STANDARD)[0] for name in expressions], []
    for level in LEVELS:
        rebuilders = [rebuild.Rebuilder(head, level, method) for method in ("smooth", "regions", "still")]
        smooth, regions, still = rebuild.measure(head, rebuilders, poses)
        title = f"LOE {level}, {len(poses)} built-in expressions, smooth rebuild"
        figures += [
            Figure(f"{title}: RMS error", smooth.rms_mm, "mm", "no motion", still.rms_mm),
            Figure(f"{title}: RMS error", smooth.rms_mm, "mm", "nearest landmark", regions.rms_mm),
            Figure(f"{title}: worst error", smooth.worst_mm, "mm", "nearest landmark", regions.worst_mm),
        ]
    return figures
