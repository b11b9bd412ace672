"""A model's facial bones, and where a pose of them takes its skin."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from hefes_ros.avatar.bones.pose import MAX_BONES, BonePose, Change, Joint, bone_key
from hefes_ros.avatar.geometry import Array, unit
from hefes_ros.avatar.imported.features import bones_called
from hefes_ros.avatar.imported.mapping import MILLIMETRES_PER, nearest_unit
from hefes_ros.avatar.imported.model import Bone, Model
from hefes_ros.avatar.imported.solid import words_of
from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.base.errors import HefesError, quoted, suggestion

_HEAD_WIDTH_MM = 170.0
_NOT_FACIAL = re.compile(r"\b(hair|ponytail|bangs?|hat)\b")


@dataclass(frozen=True, eq=False)
class FaceBones:
    """Millimetres from the head's joint, in the face's axes. Parents come before their children."""

    head: str
    names: list[str]
    numbers: list[int]  # among the model's bones, with the head's last
    parents: list[int]  # -1 for the head
    joints: Array
    to_face: Array  # 4x4, from the model's own space
    count: int  # of all the model's vertices, mesh after mesh
    # For the vertices that these bones hold
    rows: Array
    points: Array
    weights: sparse.csr_matrix

    @cached_property
    def skeleton(self) -> dict[str, Joint]:
        parents = [self.names[parent] if parent >= 0 else "" for parent in self.parents]
        return {name: Joint(parent, at) for name, parent, at in zip(self.names, parents, self.joints, strict=True)}

    def named(self, written: str) -> str:
        if (name := {bone_key(name): name for name in self.names}.get(bone_key(written))) is None:
            raise HefesError(f"has no facial bone {quoted(written)}; {suggestion(written, self.names)}")
        return name

    def offsets(self, pose: BonePose) -> Array:
        """The pose as a blendshape: how far each of the model's vertices goes, in its own units and axes."""
        own = np.tile(np.eye(4), (len(self.names), 1, 1))
        for number, name in enumerate(self.names):
            if name in pose:
                own[number] = pose[name].matrix(self.joints[number])
        offsets = np.zeros((self.count, 3))
        offsets[self.rows] = self.skinned(own) @ np.linalg.inv(self.to_face[:3, :3]).T
        return offsets

    def skinned(self, own: Array) -> Array:
        """Linear blend skinning: the offsets of `points`, given each bone's own 4x4 change."""
        whole = own.copy()
        for number, parent in enumerate(self.parents):
            if parent >= 0:
                whole[number] = whole[parent] @ own[number]
        blended = (self.weights @ (whole - np.eye(4))[:, :3].reshape(-1, 12)).reshape(-1, 3, 4)
        return np.einsum("vjk,vk->vj", blended[..., :3], self.points) + blended[..., 3]

    def pose_of(self, own: Array) -> BonePose:
        changes = (Change.of(matrix, joint).rounded() for matrix, joint in zip(own, self.joints, strict=True))
        return {name: change for name, change in zip(self.names, changes, strict=True) if change}


def find_face_bones(model: Model, head_name: str = "", likely_head: str = "") -> FaceBones:
    """They are those below the head's bone that hold skin, or that carry others which do."""
    bones = model.bones
    if not any(bone.name for bone in bones) or not model.meshes:
        raise HefesError("has no skeleton with a skin on it")
    head = _head(bones, head_name, likely_head)
    points = np.concatenate([mesh.points for mesh in model.meshes])
    weights = sparse.vstack([mesh.weights for mesh in model.meshes], "csr")
    weights = sparse.diags(1 / np.maximum(weights @ np.ones(len(bones)), 1e-9)) @ weights

    below = _below(head, bones)
    owners = {head: head}  # a nameless node, such as an eyeball's mesh, is part of the bone above it
    for number in below:
        owners[number] = number if bones[number].name else owners[bones[number].parent]
    gathering = sparse.csr_matrix((np.ones(len(owners)), (list(owners), list(owners.values()))), (len(bones),) * 2)
    weights = (weights @ gathering).tocsr()
    carried = np.asarray(weights.sum(axis=0)).ravel()
    for number in reversed(below):
        carried[bones[number].parent] += carried[number]
    numbers = [number for number in below if bones[number].name and carried[number] > 0]
    if not numbers:
        raise HefesError(f"has no facial bones: none below {quoted(bones[head].name)} holds any skin")
    if len(numbers) > MAX_BONES:
        raise HefesError(f"passes the limit of {MAX_BONES:,} facial bones")
    keys: dict[str, int] = {}
    for number in numbers:
        if keys.setdefault(bone_key(bones[number].name), number) != number:
            raise HefesError(f"has two facial bones called {quoted(bones[number].name)}; rename one")

    joints = np.array([bones[number].position for number in numbers])
    held = weights @ np.ones(len(bones))
    to_face = _face_axes(model, head, joints, points[held > 0.5 * held.max()])
    weights, order = weights[:, numbers], {number: n for n, number in enumerate(numbers)}
    rows = np.flatnonzero(weights @ np.ones(len(numbers)))
    return FaceBones(
        bones[head].name,
        [bones[number].name for number in numbers],
        [*numbers, head],
        [order.get(owners[bones[number].parent], -1) for number in numbers],
        joints @ to_face[:3, :3].T + to_face[:3, 3],
        to_face,
        len(points),
        rows,
        points[rows] @ to_face[:3, :3].T + to_face[:3, 3],
        weights[rows],
    )


def _head(bones: list[Bone], written: str, likely: str) -> int:
    names = {bone_key(bone.name): number for number, bone in reversed(list(enumerate(bones))) if bone.name}
    if written:
        if bone_key(written) not in names:
            raise HefesError(f"has no bone {quoted(written)}; {suggestion(written, (b.name for b in bones if b.name))}")
        return names[bone_key(written)]
    if likely and bone_key(likely) in names:
        return names[bone_key(likely)]
    parents = [bones[n].parent for word in ("jaw", "eye") for n in bones_called(word, bones)]
    if found := bones_called("head", bones) or [parent for parent in parents if parent >= 0 and bones[parent].name]:
        return found[0]
    raise HefesError("has no bone called head; name the one that the facial bones hang from with --head-bone")


def _below(head: int, bones: list[Bone]) -> list[int]:
    """Depth first, so that each bone is followed by all that it carries."""
    children: dict[int, list[int]] = {}
    for number, bone in enumerate(bones):
        if number != head and not _NOT_FACIAL.search(" ".join(words_of(bone.name))):
            children.setdefault(bone.parent, []).append(number)
    found, waiting = [], [head]
    while waiting:
        found.append(waiting.pop())
        waiting += reversed(children.get(found[-1], ()))
    return found[1:]


def _face_axes(model: Model, head: int, joints: Array, skin: Array) -> Array:
    """Files are often wrong about their axes and unit. The head is above its parents, and the face is at its front."""
    bone, axes = model.bones[head], np.eye(3)
    if model.is_posed and bone.saved is not None and bone.bound is not None:  # its head may be turned
        axes = nearest_turn((bone.saved @ np.linalg.pinv(bone.bound))[:3, :3]).T
    origin, axes, root = bone.position, np.vstack([axes, -axes]), head
    for _ in range(3):  # down the neck
        root = parent if (parent := model.bones[root].parent) >= 0 and model.bones[parent].name else root
    up = axes[np.argmax(axes @ (unit(skin.mean(axis=0) - model.bones[root].position) + 0.5 * np.array(model.up)))]
    level = axes[np.abs(axes @ up) < 0.5]
    forward = level[np.argmax(level @ (unit(joints.mean(axis=0) - origin) + 0.1 * np.array(model.forward)))]
    turn = np.array([np.cross(up, forward), up, forward])
    ideal = _HEAD_WIDTH_MM / max(np.ptp(skin @ turn[0]), 1e-9)
    scale = 1000 * (model.metres or 1.0)
    if not 1 / 3 < scale / ideal < 3:
        scale = MILLIMETRES_PER[nearest_unit(ideal)]
    to_face = np.eye(4)
    to_face[:3, :3], to_face[:3, 3] = scale * turn, -scale * turn @ origin
    return to_face
