"""Makes the same head again from a GLB or an X3D that `hefes head export` wrote, with nothing left to be guessed."""

from typing import Any

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.avatar.imported.model import Mesh, Model
from hefes_ros.avatar.imported.solid import check_moving
from hefes_ros.avatar.rig import Rig
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.shape_names import motions_of
from hefes_ros.formats.models.export import VERSION
from hefes_ros.formats.models.morph_targets import CHANNEL_TARGETS
from hefes_ros.formats.models.reading import Reading, finite, within

_JOINTS = ["Root", "Head", "LeftEye", "RightEye"]


def restore_head(model: Model, reading: Reading) -> Head | None:
    """None if it is no such file, or if another program has since rearranged it."""
    if not model.exported or len(model.meshes) != 1 or [bone.name for bone in model.bones[:4]] != _JOINTS:
        return None
    with reading.at("extras"):
        if model.exported["version"] > VERSION:
            raise reading.error(f"needs a newer hefes_ros; this one reads its own exports up to version {VERSION}")
        surface = model.meshes[0].attribute("_SURFACE", "")
        if surface is None or (np.diff(surface[:, 0]) < 0).any():
            return None
        return _restore(model, model.meshes[0], surface.reshape(len(surface), 4), model.exported)


def _restore(model: Model, mesh: Mesh, surface: Array, extras: Any) -> Head:
    count, limits = len(mesh.points), extras["limits"]
    channels = [name for name in CHANNEL_TARGETS if name in mesh.shapes]
    names = [*channels, *limits]
    check_moving(len(names), count)

    def attribute(key: str, width: int, shape: str = "") -> Array:
        return np.array(mesh.attribute(key, shape), np.float32).reshape(count, width)

    def columns(arrays: Any) -> sparse.csc_matrix:
        return sparse.hstack([sparse.csc_matrix(array.reshape(-1, 1)) for array in arrays], "csc", np.float32)

    # A channel's target includes the shapes that have limits. They are taken out again, to be limited by themselves.
    included = np.array([[limit["in"].get(name, 0) for limit in limits.values()] for name in channels], float)
    separating = np.eye(len(names), dtype=np.float32)
    separating[len(channels) :, : len(channels)] = -finite(included).T
    drive = np.zeros((2 * len(STANDARD), len(channels)))
    for column, name in enumerate(channels):
        ((motion, per_unit),) = motions_of(name)
        drive[motion, column] = per_unit
    ceilings = [
        np.inf if limit["most"] is None else finite(np.array(float(limit["most"]))) for limit in limits.values()
    ]
    leaders = [*range(len(channels)), *(names.index(limit["follows"]) for limit in limits.values())]
    rig = Rig(
        tuple(names), np.hstack([drive, drive @ included]), np.r_[[np.inf] * len(channels), ceilings], np.array(leaders)
    )
    edges, marks = (
        {key: within(np.array(rows), count, "a vertex") for key, rows in extras[kind].items()}
        for kind in ("edges", "marks")
    )
    for name, rows in edges.items():
        half, _, part = name.partition("_")
        if rows.ndim != 1 or not len(rows) or f"{'lower' if half == 'upper' else 'upper'}_{part}" not in edges:
            raise ValueError("the edge of a lid or a lip is missing")
    tissue = within(surface[:, 0].astype(int), len(Tissue), "a tissue")
    assert mesh.weights is not None  # both readers give every mesh some
    return Head(
        rig=rig,
        cage=mesh.points.astype(np.float32),
        quads=mesh.triangles[tissue[mesh.triangles[:, 0]] != Tissue.HAIR],
        shapes=columns(mesh.shapes[name]() for name in names) @ sparse.csc_matrix(separating),
        shape_light=columns(attribute("_LIGHT", 2, name) for name in names) @ sparse.csc_matrix(separating),
        lids=surface[:, 2:].clip(0, 1),
        margins={},
        points=mesh.points.astype(np.float32),
        triangles=mesh.triangles.astype(np.int32),
        binding=sparse.identity(count, np.float32, "csr"),
        tissue=tissue.astype(np.uint8),
        normals=attribute("NORMAL", 3),
        colours=np.array(mesh.colours, np.float32).reshape(count, 3),
        gloss=surface[:, 1],
        light=attribute("_LIGHT", 2),
        creases=columns(attribute("_CREASE", 4, name).T for name in channels),
        crease_gains=drive[: len(STANDARD)],
        turning=1 - mesh.weights[:, 0].toarray().ravel().astype(np.float32),
        eye_centres=np.array([bone.position for bone in model.bones[2:4]], np.float32),
        neck=model.bones[1].position.astype(np.float32),
        openings=edges,
        marks=marks,
    )
