"""The physical skin's step: its time and error beside pyPBD's, and how it grows with the mesh.

pyPBD has no one-sided fibres, bone or contacts, so it is given the skin's linear part: the same vertices, masses,
springs, ties and loads. Our whole step does all of the work. One row gives our solver that same linear problem, with
the loads worked out beforehand as pyPBD's are; it takes as few substeps as are stable, so it cannot spend an allowance
of error. Each is held against the converged solution of what it solves.

All times are CPU time, on one thread. Tuning pyPBD takes a minute or two.
"""

import os
import time
from copy import copy
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np

from bench.report import Figure
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.geometry import subdivide
from hefes_ros.avatar.head import as_pose
from hefes_ros.avatar.skin.face import Face
from hefes_ros.avatar.skin.muscle_rig import read_muscle_rig
from hefes_ros.avatar.skin.physical import PhysicalSkin
from hefes_ros.avatar.skin.solver import Bedding, SpringMesh
from hefes_ros.facs.channels import STANDARD
from hefes_ros.synthesis.library import Library

FRAME_S = 1 / 60
MOST_ERROR_MM = 0.2
_GOAL = "ratio 1/3 or less"
CONVERGED = 32  # times as many substeps


def measure() -> list[Figure]:
    head, rig, poses = load_default_head(), read_muscle_rig(), _performance()
    face, skin = Face(head, rig), PhysicalSkin(head)
    error_mm = rms(_motion(face, poses, 1), _motion(face, poses, CONVERGED))
    busy = np.random.default_rng(0).uniform(0.1, 0.4, (len(poses), len(STANDARD)))
    step = partial(skin.step, dt=FRAME_S)
    time_step = partial(frame_ms, step, poses)
    figures = [
        Figure("Physical skin, a 60 Hz step", time_step(), "ms", goal="under 3 ms"),
        Figure("The same with every channel changing", frame_ms(step, busy), "ms", goal="under 3 ms"),
        Figure("Its RMS error against a converged solution", error_mm, "mm", goal=f"under {MOST_ERROR_MM} mm"),
    ]
    return figures + _beside_pbd(face, poses, time_step, error_mm) + _growth(face)


def rms(motion, converged) -> float:
    """Of the distance between two motions, over every vertex and frame."""
    return float(np.sqrt(((motion - converged) ** 2).sum(axis=-1).mean()))


def frame_ms(step, frames, rounds: int = 7) -> float:
    taken = []
    for _ in range(rounds):
        start_s = time.process_time()
        for frame in frames:
            step(frame)
        taken.append((time.process_time() - start_s) / len(frames) * 1e3)
    return float(np.median(taken))


def _performance():
    """The six emotions in 1 s, each reached in 0.1 s."""
    library = Library(Path(__file__).parent)
    names = ("neutral", "happiness", "sadness", "surprise", "anger", "fear", "disgust")
    keys = np.array([as_pose(library.get(name).action_units) for name in names])
    shares = np.minimum(np.arange(1, 11) / 6, 1.0)[:, None]
    return np.concatenate([start + shares * (end - start) for start, end in pairwise(keys)])


def _motion(face, poses, refinement):
    face.reset()
    frames = []
    for pose in poses:
        face.advance(face.loads(pose), FRAME_S, refinement)
        frames.append(face.mesh.offsets.copy())
    return np.array(frames)


def _beside_pbd(face, poses, time_step, error_mm) -> list[Figure]:
    if find_spec("pypbd") is None:
        cure = "it needs Python 3.13, as docs/performance.md says"
        return [Figure(f"Physical skin beside pyPBD: skipped; {cure}", np.nan, "ms")]
    from bench.skin_pbd import LENIENCE, Peer

    anatomy, allowed_mm = face.parts.anatomy, MOST_ERROR_MM / LENIENCE
    bedding = replace(anatomy.bedding(), fibres=0.0, on_bone=0.0)
    face = copy(face)
    face.mesh = SpringMesh(anatomy.points, anatomy.faces, face.rig.material, bedding)
    converged, peer = _motion(face, poses, CONVERGED), Peer(face, poses, FRAME_S)
    linear_mm, substeps = rms(_motion(face, poses, 1), converged), face.mesh.substeps(FRAME_S)
    face.reset()
    inputs = [(travel, FRAME_S, face.swing_jaw(goal, FRAME_S, substeps)) for travel, goal in map(face.loads, poses)]
    solver, figures = partial(frame_ms, lambda arguments: face.mesh.step(*arguments), inputs), []
    for label, time_ours, most_mm, goal in (
        (f"The whole step beside pyPBD at its error, {error_mm:.3f} mm", time_step, error_mm, _GOAL),
        (f"The solver on pyPBD's problem, both allowed 0.2 mm (ours: {linear_mm:.3f} mm)", solver, allowed_mm, _GOAL),
        ("The whole step beside pyPBD allowed 0.2 mm", time_step, allowed_mm, ""),
    ):
        found = peer.fastest(lambda motion: rms(motion, converged), most_mm, lambda step: frame_ms(step, range(10), 5))
        if found is None:
            figures.append(Figure(f"{label}, which pyPBD never reached", time_ours(), "ms"))
        else:
            figures.append(Figure(label, time_ours(), "ms", found[1], found[0], goal))
    return figures


def _growth(face) -> list[Figure]:
    """The solver alone, per vertex, under a load that stretches every part of the mesh."""
    points, quads = face.parts.anatomy.points, face.parts.anatomy.faces
    finer, fine_quads = subdivide(quads, len(points))
    meshes = {"default head": (points, quads), "default head, subdivided": (finer @ points, fine_quads)}
    ict = Path(os.environ.get("HEFES_SAMPLES", "")) / "heads/ict_facekit/generic_neutral_mesh.obj"
    if ict.exists():
        meshes["ICT head"] = read_ict_head(ict)
    costs = {}
    for name, (points, faces) in meshes.items():
        mesh = SpringMesh(points, faces, face.rig.material, Bedding())
        loads = [5 * np.sin(points / 15 + phase) for phase in np.linspace(0, 2 * np.pi, 20)]
        taken_ms = frame_ms(lambda travel, mesh=mesh: mesh.step(travel, FRAME_S), loads)
        costs[f"{name} ({len(points):,} vertices, {taken_ms:.2f} ms)"] = taken_ms * 1e6 / len(points)
    (_, baseline), *others = costs.items()
    figures = [Figure(f"A step per vertex, {n}", cost, "ns", "default head", baseline, "about 1") for n, cost in others]
    return figures if ict.exists() else [*figures, Figure("The ICT head: skipped; set HEFES_SAMPLES", np.nan, "ns")]


def read_ict_head(path: Path):
    """In millimetres. Its few triangles become quads with a corner twice."""
    rows = [line.split() for line in path.read_text().splitlines()]
    points = np.array([row[1:4] for row in rows if row[:1] == ["v"]], float) * 10
    faces = [[int(corner.split("/")[0]) - 1 for corner in row[1:]] for row in rows if row[:1] == ["f"]]
    return points, np.array([(face + face[-1:])[:4] for face in faces])
