"""Rigs ICT-FaceKit's neutral mesh from nine clicks' worth of points, and compares with its artists' shapes."""

import json
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.rigging.fit import rig_head
from hefes_ros.avatar.rigging.picks import Picks
from hefes_ros.avatar.rigging.proposal import completed
from hefes_ros.avatar.rigging.reference import KEY_POINTS
from hefes_ros.formats.rigging_file import mapping_of, open_rigging

_LANDMARKS = (45, 36, 42, 39, 43, 38, 47, 40, 30, 54, 48, 62, 66, 8)  # of the kit's 68, for each key point
_FACE_VERTICES = 9409
_SHAPES = {
    "smile": ("AU12", "mouthSmile_L", "mouthSmile_R"),
    "jaw": ("AU27", "jawOpen"),
    "blink": ("AU43L", "eyeBlink_L"),
}


def explained(folder: Path, skin: str) -> dict[str, float]:
    """1 - |ours - theirs|^2 / |theirs|^2 over the face, with no free scale."""
    listed = json.loads((folder / "vertex_indices.json").read_text())["idx_to_landmark_verts"]
    rigging = open_rigging(mapping_of(folder / "generic_neutral_mesh.obj"))
    mesh, keys = rigging.mesh, {name: listed[number] for name, number in zip(KEY_POINTS, _LANDMARKS, strict=True)}
    rigged = rig_head(mesh, Picks(completed(mesh, keys)), rigging.mapping, Progress())
    rows = cKDTree(rigged.skin.points).query(rigged.frame.place(mesh.points[:_FACE_VERTICES]))[1]
    moving, scores = MovingSkin(rigged.head, skin), {}
    for name, (channel, *shapes) in _SHAPES.items():
        offsets = np.sum([mesh.model.meshes[0].shapes[shape]() for shape in shapes], axis=0)
        theirs = offsets[:_FACE_VERTICES] * rigged.frame.scale
        misfit = 1e3 * moving.settle({channel: 1.0})[rows] - theirs
        scores[name] = float(1 - (misfit**2).sum() / (theirs**2).sum())
    return scores
