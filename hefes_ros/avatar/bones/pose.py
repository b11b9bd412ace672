"""Poses of facial bones, in terms that mean the same on every avatar and in every file format.

Millimetres and degrees; x to the face's left, y up, z forward. No program's idea of a bone's own axes comes into it.
"""

import re
import unicodedata
import warnings
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.base.errors import HefesError, quoted, suggestion

MAX_BONES, MAX_POSES = 1000, 2000
MOST_MOVE_MM, MOST_TURN_DEG, MOST_SCALE = 1000.0, 360.0, 100.0
_PREFIX = re.compile(r"^.*[:|]|^bip\d+(?=.*[a-z])")


@lru_cache(maxsize=4096)
def bone_key(name: str) -> str:
    """The same for `Bip01 MJaw`, `Bip02_MJaw`, `rig:mjaw` and `MJaw`."""
    return re.sub(r"[\s_.-]+", "", _PREFIX.sub("", unicodedata.normalize("NFC", name[-200:]).strip().casefold()))


@dataclass(frozen=True)
class Change:
    """A bone is scaled and turned about its own joint, then moved, and then goes wherever its parent goes."""

    move: Array = field(default_factory=lambda: np.zeros(3))
    turn: Array = field(default_factory=lambda: np.zeros(3))  # about x, then y, then z
    scale: Array = field(default_factory=lambda: np.eye(3))

    @classmethod
    def of(cls, matrix: Array, joint: Array) -> "Change":
        turn = nearest_turn(matrix[:3, :3])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # at a gimbal lock any of the answers will do
            angles = Rotation.from_matrix(turn).as_euler("xyz", degrees=True)
        return cls(matrix[:3, :3] @ joint + matrix[:3, 3] - joint, angles, turn.T @ matrix[:3, :3])

    def matrix(self, joint: Array) -> Array:
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_euler("xyz", self.turn, degrees=True).as_matrix() @ self.scale
        matrix[:3, 3] = joint + self.move - matrix[:3, :3] @ joint
        return matrix

    def rounded(self) -> "Change":
        """Without the noise of 32-bit files."""
        move, turn, stretch = (
            np.round(values * (np.abs(values).max() >= least), digits) + 0.0
            for values, least, digits in ((self.move, 0.01, 3), (self.turn, 0.05, 3), (self.scale - np.eye(3), 1e-3, 4))
        )
        return Change(move, turn, np.round(np.eye(3) + stretch, 4))

    def __bool__(self) -> bool:
        return bool(self.move.any() or self.turn.any() or (self.scale != np.eye(3)).any())


BonePose = dict[str, Change]  # by the bone's name


@dataclass(frozen=True)
class Joint:
    parent: str  # empty for the head itself
    at: Array  # from the head's joint


@dataclass(frozen=True)
class PoseSet:
    """Poses, with the skeleton that they were made on. Without one, they are taken as they stand."""

    poses: dict[str, BonePose] = field(default_factory=dict)
    skeleton: dict[str, Joint] = field(default_factory=dict)
    head: str = ""

    def size_of(self, other: dict[str, Joint]) -> float:
        """How large another face is beside this one, by how far apart the bones that both have lie."""
        theirs = {bone_key(name): joint.at for name, joint in other.items()}
        pairs = [(joint.at, theirs[key]) for name, joint in self.skeleton.items() if (key := bone_key(name)) in theirs]
        own, size = np.sqrt(np.var(pairs, axis=0).sum(axis=1)) if len(pairs) > 2 else (0.0, 0.0)
        return float(size / own) if min(own, size) > 1.0 else 1.0

    def carried_to(self, skeleton: dict[str, Joint]) -> "PoseSet":
        """The same poses under another avatar's names, with moves in proportion to its face."""
        names = {bone_key(name): name for name in skeleton}
        used = list(dict.fromkeys(bone for pose in self.poses.values() for bone in pose))
        if missing := [bone for bone in used if bone_key(bone) not in names]:
            if len(missing) == 1:
                raise HefesError(f"has no facial bone {quoted(missing[0])}; {suggestion(missing[0], skeleton)}")
            raise HefesError(
                f"has another skeleton: it lacks {len(missing)} of the {len(used)} bones in use, "
                f"such as {quoted(missing[0])}"
            )
        own_names = {bone: names[bone_key(bone)] for bone in used}
        parents = {bone_key(name): joint.parent for name, joint in self.skeleton.items()}
        for bone, name in own_names.items():
            parent = skeleton[name].parent
            if bone_key(expected := parents.get(bone_key(bone), parent)) != bone_key(parent):
                under, not_under = (quoted(each) if each else "the head" for each in (parent, expected))
                raise HefesError(f"has another skeleton: {quoted(name)} hangs from {under}, not from {not_under}")
        size = self.size_of(skeleton)
        poses = {
            title: {own_names[bone]: replace(change, move=size * change.move) for bone, change in pose.items()}
            for title, pose in self.poses.items()
        }
        return PoseSet(poses, skeleton, self.head)
