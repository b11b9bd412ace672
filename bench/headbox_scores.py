"""How near carried poses and mixed shapes come to what Rocketbox's artists made."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hefes_ros.avatar.bones.face_bones import find_face_bones
from hefes_ros.avatar.bones.fitting import PoseFitter, explained
from hefes_ros.avatar.bones.pose import PoseSet
from hefes_ros.avatar.imported.full_set import FullSet, Outcome
from hefes_ros.avatar.imported.mapping import HeadMapping
from hefes_ros.avatar.imported.shapes import Shapes
from hefes_ros.formats.models.avatar_file import AvatarFile

PREFIXES = {"visemes": "AA_VI", "facs": "AU", "vive": "SR", "arkit": "AK", "own": "HB"}


def carried_scores(source: AvatarFile, target: AvatarFile) -> tuple[dict[str, float], dict[str, float]]:
    """By shape: what its fitted pose explains of it, and what that pose explains of the other avatar's own."""
    own, other = Shapes(source.model), Shapes(target.model)
    face, other_face = find_face_bones(source.model), find_face_bones(target.model)
    fitter = PoseFitter(face)
    poses = {name: fitter.fit(offsets) for name in own.names if (offsets := own.offsets(name)).any()}
    carried = PoseSet(poses, face.skeleton).carried_to(other_face.skeleton).poses
    shared = [name for name in other.names if name in poses and other.offsets(name).any()]
    return (
        {name: explained(own.offsets(name), face.offsets(pose)) for name, pose in poses.items()},
        {name: explained(other.offsets(name), other_face.offsets(carried[name])) for name in shared},
    )


def held_out_scores(avatar: AvatarFile, group: str, kept: list[str]) -> dict[str, tuple[float, float]]:
    """Rebuilds one set from the `kept` ones. By shape: the share explained as it is, and at its best strength."""
    is_kept: Callable = re.compile(rf"\.({'|'.join(PREFIXES[name] for name in kept)})_").search
    meshes = [
        replace(mesh, shapes={n: s for n, s in mesh.shapes.items() if is_kept(n)}) for mesh in avatar.model.meshes
    ]
    mapping, artists, scores = HeadMapping(avatar.reading.path), Shapes(avatar.model), {}
    whole, reduced = FullSet(avatar.model, mapping), FullSet(replace(avatar.model, meshes=meshes), mapping)
    for had, made in zip(whole.shapes([group]), reduced.shapes([group]), strict=True):
        is_held_out = had.outcome is Outcome.HAD and made.outcome is not Outcome.HAD
        if is_held_out and (wanted := artists.offsets(had.sources[0])).any():
            mixed = np.zeros_like(wanted) if made.offsets is None else made.offsets
            best = max((wanted * mixed).sum(), 0) / max((mixed**2).sum(), 1e-20)
            scores[had.name] = explained(wanted, mixed), explained(wanted, best * mixed)
    return scores
