"""Writes a head as GLB: one mesh with named morph targets, on joints for the neck and the eyes."""

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array, rotation, unit
from hefes_ros.avatar.head import Head, Tissue, as_pose
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.formats.models import morph_targets
from hefes_ros.formats.models.glb_writer import INDEX_DATA, VERTEX_DATA, GlbWriter
from hefes_ros.formats.models.gltf import EXPORT_KEY

VERSION = 1
MAX_FRAMES = 108_001  # an hour at 30 a second
_ROOT, _HEAD, _LEFT_EYE, _RIGHT_EYE, _FACE = range(5)  # nodes


class Frames:
    """What every format's export is made of: the targets with their weights, and the joints' turns, at each pose."""

    def __init__(self, head: Head, names: str, poses: Floats | None) -> None:
        frames = np.zeros((1, len(STANDARD))) if poses is None else np.array([as_pose(pose) for pose in poses])

        def turns(*channels: str) -> Rotation:
            angles = frames[:, [STANDARD.index[channel] for channel in channels]]
            return Rotation.from_matrix([rotation(*row) for row in angles])

        self.targets = {"facs": morph_targets.facs_targets, "arkit": morph_targets.arkit_targets}[names](head, frames)
        self.head_turns = turns("head_yaw", "head_pitch", "head_roll")
        # ARKit's shapes turn the eyes by themselves.
        self.eye_turns = turns("eye_yaw", "eye_pitch") if names == "facs" else None


def export_head(head: Head, names: str = "facs", times: Floats | None = None, poses: Floats | None = None) -> bytes:
    """`names` is facs or arkit. `poses` at `times` become its animation."""
    frames, writer = Frames(head, names, poses), GlbWriter()
    targets = frames.targets
    attributes = _attributes(head) | (own_attributes(head) if names == "facs" else {})
    primitive = {
        "attributes": {key: writer.add(values, VERTEX_DATA) for key, values in attributes.items()},
        "indices": writer.add(head.triangles.ravel().astype("<u4"), INDEX_DATA),
        "material": 0,
        "targets": [{key: writer.add(v, is_sparse=True) for key, v in target.changes.items()} for target in targets],
    }
    places = np.array([(0, 0, 0), head.neck, *head.eye_centres], float)
    unbinding = np.tile(np.eye(4), (len(places), 1, 1))
    unbinding[:, 3, :3] = -places  # glTF's matrices are stored by column
    document: dict[str, Any] = {
        "asset": {"version": "2.0", "generator": "hefes_ros"},
        "scene": 0,
        "scenes": [{"nodes": [_ROOT, _FACE]}],
        "nodes": [
            {"name": "Root", "children": [_HEAD]},
            {"name": "Head", "translation": places[_HEAD].tolist(), "children": [_LEFT_EYE, _RIGHT_EYE]},
            {"name": "LeftEye", "translation": (places[_LEFT_EYE] - places[_HEAD]).tolist()},
            {"name": "RightEye", "translation": (places[_RIGHT_EYE] - places[_HEAD]).tolist()},
            {"name": "Face", "mesh": 0, "skin": 0},
        ],
        "skins": [
            {"joints": list(range(len(places))), "skeleton": _ROOT, "inverseBindMatrices": writer.add(unbinding)}
        ],
        "meshes": [{"name": "Face", "primitives": [primitive], "extras": {"targetNames": [t.name for t in targets]}}],
        "materials": [{"name": "Skin", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}}],
    }
    if names == "facs":
        document["extras"] = {EXPORT_KEY: own_extras(head)}
    if times is not None:
        document["animations"] = [_animation(writer, times, frames)]
    return writer.pack(document)


def check_frames(count: int) -> None:
    if count > MAX_FRAMES:
        raise HefesError(f"the animation passes the limit of {MAX_FRAMES:,} frames; lower --rate, or shorten it")


def unit_normals(head: Head) -> Array:
    has_normal = np.linalg.norm(head.normals, axis=1, keepdims=True) > 1e-6
    return np.where(has_normal, unit(head.normals), (0, 0, 1))


def _attributes(head: Head) -> dict[str, Array]:
    turning = head.turning.clip(0, 1).astype(np.float32)
    joints, weights = np.zeros((len(turning), 4), np.uint8), np.zeros((len(turning), 4), np.float32)
    joints[:, 0] = np.select(
        [head.tissue == Tissue.LEFT_EYE, head.tissue == Tissue.RIGHT_EYE], [_LEFT_EYE, _RIGHT_EYE], _HEAD
    )
    weights[:, 0], weights[:, 1] = turning, 1 - turning
    joints[turning == 0], weights[turning == 0] = _ROOT, (1, 0, 0, 0)
    return {
        "POSITION": head.points,
        "NORMAL": unit_normals(head),
        "COLOR_0": head.colours,
        "JOINTS_0": joints,
        "WEIGHTS_0": weights,
    }


def own_attributes(head: Head) -> dict[str, Array]:
    """Other programs pass over these."""
    return {
        "_LIGHT": head.light,
        "_CREASE": np.zeros((len(head.points), 4)),
        "_SURFACE": np.column_stack([head.tissue, head.gloss, morph_targets.surface_lids(head)]),
    }


def own_extras(head: Head) -> dict[str, Any]:
    rig, gains = head.rig, morph_targets.channel_gains(head)
    limits = {
        morph_targets.limit_name(head, shape): {
            "in": {name: row[shape] for name, row in gains.items() if row[shape]},
            "most": rig.ceilings[shape] if np.isfinite(rig.ceilings[shape]) else None,
            "follows": morph_targets.limit_name(head, rig.leaders[shape]),
        }
        for shape in morph_targets.limited_shapes(head)
    }
    edges, marks = ({name: rows.tolist() for name, rows in named.items()} for named in (head.edges, head.marks))
    return {"version": VERSION, "limits": limits, "edges": edges, "marks": marks}


def _animation(writer: GlbWriter, times: Floats, frames: Frames) -> dict[str, Any]:
    def quaternions(turns: Rotation) -> Array:
        values = turns.as_quat()
        return values * np.where(values[:, 3:] < 0, -1, 1)

    weights = np.column_stack([target.weights for target in frames.targets])
    tracks = [(_FACE, "weights", weights.ravel()), (_HEAD, "rotation", quaternions(frames.head_turns))]
    if frames.eye_turns is not None:
        tracks += [(eye, "rotation", quaternions(frames.eye_turns)) for eye in (_LEFT_EYE, _RIGHT_EYE)]
    clock = writer.add(np.asarray(times, float))
    return {
        "name": "timeline",
        "samplers": [{"input": clock, "output": writer.add(values)} for _, _, values in tracks],
        "channels": [
            {"sampler": n, "target": {"node": node, "path": path}} for n, (node, path, _) in enumerate(tracks)
        ],
    }
