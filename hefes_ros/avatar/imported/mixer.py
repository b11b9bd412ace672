"""Mixes a model's own shapes into any pose, over all its vertices and in its own units."""

from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, ramp, rotation
from hefes_ros.avatar.imported.features import Eye, Pieces, find_eyes, lid_share
from hefes_ros.avatar.imported.fit import sided
from hefes_ros.avatar.imported.mapping import HeadMapping, rig_of
from hefes_ros.avatar.imported.model import Bone, Model
from hefes_ros.avatar.imported.placing import place
from hefes_ros.avatar.imported.solid import Solid, join_meshes, read_shapes
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, Floats

_GAZE = [STANDARD.index["eye_yaw"], STANDARD.index["eye_pitch"]]
_LIDS = ("AU43L", "AU43R")
_LIDS_FOLLOW = 0.2


class Mixer:
    """Its results are in millimetres and the face's axes, until they go through `to_model`."""

    def __init__(self, model: Model, mapping: HeadMapping) -> None:
        self.choice, shapes = read_shapes(model, mapping)
        if not self.choice.shown:
            raise HefesError(
                "has no shape that shows a channel, so there is nothing to mix; give it some with 'hefes bones', "
                "or map its own in a file (docs/heads.md)"
            )
        rig, uses = rig_of(self.choice)
        solid = join_meshes(model, rig, uses, shapes)
        placing = place(solid, model, mapping)
        self.to_face, solid = placing.matrix, solid.moved(placing.matrix, placing.shift)
        # The file's vertices stay as they are; its pieces show only once the seams are joined.
        self._welded = solid.welded()
        self._as_welded = cKDTree(self._welded.points).query(solid.points)[1]
        self._pieces = Pieces(self._welded)
        bones = [Bone(b.name, b.parent, placing.matrix @ b.position + placing.shift) for b in model.bones]
        eyes = find_eyes(self._welded, bones, self._pieces)
        middle = np.array([np.mean([eye.centre[0] for eye in eyes]) if eyes else 0.0, 0, 0])
        self._eyes = [Eye(eye.centre - middle, eye.radius, eye.members[self._as_welded]) for eye in eyes]
        self.notes: list[str] = []
        self._solid: Solid = sided(solid.moved(np.eye(3), -middle), uses, [], self.notes, not mapping.channels)
        self.points = self._solid.points

    def to_model(self, offsets: Array) -> Array:
        return offsets @ np.linalg.inv(self.to_face).T

    def shows(self, motion: int) -> bool:
        return motion in self.choice.shown or (bool(self._eyes) and motion % len(STANDARD) in _GAZE)

    def sources(self, pose: Floats) -> list[str]:
        used = (self._solid.rig.shapes[n] for n in np.flatnonzero(self._weights(pose)))
        names = {use[0] for shapes in self.choice.shown.values() for use in shapes}
        found = list(dict.fromkeys(name if name in names else name[:-2] for name in used))
        return found + ["the eyeballs"] * bool(self._eyes and pose[_GAZE].any())

    def mix(self, pose: Floats) -> Array:
        """As the displays do it: a closing lid takes over from all else that moves it."""
        closing = STANDARD.pose({name: pose[STANDARD.index[name]] for name in _LIDS})
        offsets = self._sum(pose - closing)
        if closing.any():
            taken = self._lids @ [closing[STANDARD.index[name]] for name in _LIDS]
            offsets = offsets * (1 - taken.clip(0, 1))[:, None] + self._sum(closing)
        for eye in self._eyes if pose[_GAZE].any() else ():
            if np.abs(offsets[eye.members]).max() < 1.0:  # its gaze shapes, if it has any, move only the lids
                offsets[eye.members] = self._turned(eye, pose)[eye.members]
        return offsets

    def lids_in_gaze(self, pose: Floats) -> tuple[Array, bool]:
        """And whether it is the head's own. If it has none, the lids go a little way with the eyeballs."""
        is_skin = ~np.any([np.zeros(len(self.points)), *(eye.members for eye in self._eyes)], axis=0)[:, None]
        own = self._sum(pose) * is_skin
        if np.abs(own).max() > 1.0 or not self._eyes:
            return own, True
        offsets = np.zeros_like(own)
        for eye in self._eyes:
            arms = self.points - eye.centre
            is_near = ramp(eye.radius + 9, eye.radius + 3, np.linalg.norm(arms, axis=1)) * ramp(
                0, eye.radius, arms[:, 2]
            )
            offsets += _LIDS_FOLLOW * is_near[:, None] * self._turned(eye, pose)
        return offsets * is_skin, False

    def _turned(self, eye: Eye, pose: Floats) -> Array:
        return (self.points - eye.centre) @ (rotation(*pose[_GAZE]) - np.eye(3)).T

    def half(self, side: str) -> Array:
        return ramp(-7, 7, self.points[:, :1] * (1 if side == "L" else -1))

    def lower_lip(self, offsets: Array) -> Array:
        """Each vertex's share in the lower lip's part of a movement. That lip is the one that the jaw takes along."""
        travel = (offsets**2).sum(axis=1)
        drop = np.linalg.norm(self._solid.motion("AU26"), axis=1)
        if (reach := np.percentile(drop[travel >= 0.2 * travel.max()], 90)) > 0.5:
            return ramp(0.15 * reach, 0.85 * reach, drop)[:, None]
        return ramp(3, -3, self.points[:, 1:2] - travel @ self.points[:, 1] / max(travel.sum(), 1e-9))

    @cached_property
    def tongue(self) -> Array | None:
        """Its vertices: those of the small piece that AU19 moves furthest, or else those that it pushes far out."""
        if STANDARD.index["AU19"] not in self.choice.shown:
            return None
        pieces = self._pieces
        travel = pieces.most(self._welded.motion("AU19")[:, 2])
        is_tongue = (travel > max(0.8 * travel.max(), 3.0)) & (pieces.size < (80, 80, 130)).all(axis=1)
        if is_tongue.any():
            return np.flatnonzero(is_tongue[pieces.of[self._as_welded]])
        pushed = self._solid.motion("AU19")[:, 2]
        rows = np.flatnonzero(pushed > 0.3 * pushed.max())
        return rows if pushed.max() > 15 and (np.ptp(self.points[rows], axis=0) < (70, 40, 130)).all() else None

    @cached_property
    def _lids(self) -> Array:
        return np.column_stack([lid_share(self._solid, name, None) for name in _LIDS])

    def _weights(self, pose: Floats) -> Floats:
        """Unlike the rig's own, these let AU8 stand without the open jaw that it undoes."""
        rig = self._solid.rig
        return np.minimum(np.maximum(np.concatenate([pose, -pose]), 0.0) @ rig.gains, rig.ceilings)

    def _sum(self, pose: Floats) -> Array:
        weights, offsets = self._weights(pose), np.zeros_like(self.points)
        for number in np.flatnonzero(weights):
            entries = self._solid.shapes[number].tocoo()
            offsets[entries.row, entries.col] += weights[number] * entries.data
        return offsets
