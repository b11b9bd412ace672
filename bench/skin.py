"""The physical skin's step: its time and error beside pyPBD's, and how it grows with the mesh.

pyPBD has no one-sided fibres, bone or contacts, so it is given the skin's linear part: the same vertices, masses,
springs, ties and loads. Our own row does all of the work. Each is held against the converged solution of what it
solves. All times are CPU time, on one thread. Tuning pyPBD takes a minute or two.
"""

import os
import time
from dataclasses import replace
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
CONVERGED = 32  # times as many substeps


def measure() -> list[Figure]:
    head, rig, poses = load_default_head(), read_muscle_rig(), _performance()
    face, skin = Face(head, rig), PhysicalSkin(head)
    error_mm = rms(_motion(face, poses, 1), _motion(face, poses, CONVERGED))
    busy = np.random.default_rng(0).uniform(0.1, 0.4, (len(poses), len(STANDARD)))
    ours_ms, busy_ms = (frame_ms(lambda pose: skin.step(pose, FRAME_S), frames) for frames in (poses, busy))
    figures = [
        Figure("Physical skin, a 60 Hz step", ours_ms, "ms", goal="under 3 ms"),
        Figure("The same with every channel changing", busy_ms, "ms", goal="under 3 ms"),
        Figure("Its RMS error against a converged solution", error_mm, "mm", goal=f"under {MOST_ERROR_MM} mm"),
    ]
    return figures + _beside_pbd(face, poses, ours_ms, error_mm) + _growth(face)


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


def _beside_pbd(face, poses, ours_ms, error_mm) -> list[Figure]:
    if find_spec("pypbd") is None:
        cure = "pip install --target build/peers pyPBD, and put build/peers on PYTHONPATH"
        return [Figure(f"Physical skin beside pyPBD: skipped; {cure}", ours_ms, "ms")]
    from bench.skin_pbd import LENIENCE, Peer

    anatomy, full = face.parts.anatomy, face.mesh
    bedding = replace(anatomy.bedding(), fibres=0.0, on_bone=0.0)
    face.mesh = SpringMesh(anatomy.points, anatomy.faces, face.rig.material, bedding)
    converged, peer = _motion(face, poses, CONVERGED), Peer(face, poses, FRAME_S)
    face.mesh, figures = full, []
    for label, most_mm, goal in (
        ("at equal error", error_mm, "ratio 1/3 or less"),
        ("allowed 0.2 mm", MOST_ERROR_MM / LENIENCE, ""),
    ):
        found = peer.fastest(lambda motion: rms(motion, converged), most_mm, lambda step: frame_ms(step, range(10), 5))
        if found is None:
            figures.append(
                Figure(f"Physical skin beside pyPBD, which never came within {most_mm:.3f} mm", ours_ms, "ms")
            )
        else:
            taken_ms, settings = found
            figures.append(Figure(f"Physical skin beside pyPBD {label}", ours_ms, "ms", settings, taken_ms, goal))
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
