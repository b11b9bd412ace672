"""Takes the pose from a copy of an avatar that was posed in a 3D program.

Programs change units, axes and the bones' own axes on the way, and the user may have moved the whole body. So only the
copy's change from its own bind pose counts, as seen from its head.
"""

import numpy as np

from hefes_ros.avatar.bones.face_bones import FaceBones
from hefes_ros.avatar.bones.pose import BonePose, bone_key
from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.model import Bone
from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.base.errors import HefesError, quoted

_MOST_MISFIT_MM = 1.0


def take_pose(face: FaceBones, own_bones: list[Bone], copy_bones: list[Bone]) -> BonePose:
    copies = {bone_key(bone.name): bone for bone in copy_bones if bone.name and bone.bound is not None}
    holds_skin = face.weights.getnnz(axis=0) > 0
    needed = [face.head, *(name for name, holds in zip(face.names, holds_skin, strict=True) if holds)]
    if missing := [name for name in needed if bone_key(name) not in copies]:
        raise HefesError(f"is no copy of the avatar: it has no skin on a bone {quoted(missing[0])}")
    to_face = _bind_space_to_face(face, own_bones, copies)

    def skinning(name: str) -> Array:
        bone = copies[bone_key(name)]
        assert bone.saved is not None and bone.bound is not None
        return bone.saved @ np.linalg.pinv(to_face @ bone.bound)

    from_head = np.linalg.pinv(skinning(face.head))
    whole, own = {-1: np.eye(4)}, []
    for number, (name, parent) in enumerate(zip(face.names, face.parents, strict=True)):
        whole[number] = from_head @ skinning(name) if bone_key(name) in copies else whole[parent]
        own.append(np.linalg.pinv(whole[parent]) @ whole[number])
    return face.pose_of(np.array(own))


def _bind_space_to_face(face: FaceBones, own_bones: list[Bone], copies: dict[str, Bone]) -> Array:
    """The similarity that lays the copy's bones, as they were bound, on the avatar's (Umeyama's)."""
    head = own_bones[face.numbers[-1]]
    shared = [own_bones[number] for number in face.numbers]
    if len(shared) < 5 and head.parent >= 0:  # so few may lie on one line
        shared.append(own_bones[head.parent])
    pairs = [
        (copy.bound[:3, 3], face.to_face[:3] @ np.append(bone.position, 1))
        for bone in shared
        if (copy := copies.get(bone_key(bone.name))) and copy.bound is not None
    ]
    theirs, ours = np.swapaxes(pairs, 0, 1)
    centred = theirs - theirs.mean(axis=0)
    covariance = (ours - ours.mean(axis=0)).T @ centred
    if np.linalg.matrix_rank(covariance, 1e-6 * np.linalg.norm(covariance)) < 2:
        raise HefesError("has too few bones to tell which way it faces")
    turn, matrix = nearest_turn(covariance), np.eye(4)
    matrix[:3, :3] = turn * (turn * covariance).sum() / (centred**2).sum()
    matrix[:3, 3] = ours.mean(axis=0) - matrix[:3, :3] @ theirs.mean(axis=0)
    misfit = np.linalg.norm(theirs @ matrix[:3, :3].T + matrix[:3, 3] - ours, axis=1).max()
    if misfit > _MOST_MISFIT_MM:
        raise HefesError(
            f"has its bones up to {misfit:.1f} mm from the avatar's at rest: it is another avatar, or the pose was "
            "applied as its rest pose"
        )
    return matrix
