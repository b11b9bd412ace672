"""A rig's muscles and jaw, placed on one head's skin."""

from dataclasses import replace

import numpy as np

from hefes_ros.avatar.geometry import Array, ramp
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.skin import kernels
from hefes_ros.avatar.skin.contacts import find_contacts
from hefes_ros.avatar.skin.dissection import dissect
from hefes_ros.avatar.skin.muscle_rig import MuscleRig
from hefes_ros.avatar.skin.muscles import Jaw, travel
from hefes_ros.avatar.skin.solver import SpringMesh
from hefes_ros.facs.channels import STANDARD, Floats

_CLOSURES = [STANDARD.index["AU43L"], STANDARD.index["AU43R"]]
_JAW_RATE = 32.0  # 1/s: nine tenths of the way in 0.12 s
_TONGUE_RUN_MM = 20.0


class Face:
    def __init__(self, head: Head, rig: MuscleRig) -> None:
        self.rig, self.parts = rig, dissect(head, rig.landmarks)
        anatomy = self.parts.anatomy
        usual = rig.material
        material = replace(usual, spread=usual.spread * anatomy.size, depth=usual.depth * anatomy.size)
        self._cage_size = len(head.cage)
        self._on_jaw = np.column_stack([head.cage[self.parts.jaw] * 1e3, np.ones(len(self.parts.jaw))])
        self._tongue_path = self._tongue_stretch()
        on_tongue = np.asarray(head.binding[:, self.parts.tongue].sum(axis=1)).ravel() > 0.5
        tongue_path = head.binding[on_tongue][:, self.parts.jaw] @ self._tongue_path
        contacts = find_contacts(anatomy, head.points[on_tongue].astype(float) * 1e3, tongue_path)
        self.mesh = SpringMesh(anatomy.points, anatomy.faces, material, anatomy.bedding(), contacts)
        self.hinge = anatomy.from_rig(rig.hinge)
        sided = [(muscle, side) for muscle in rig.muscles.values() for side in (0, 1)]
        self._joints = np.array([(m if isinstance(m, Jaw) else Jaw()).joint(side, anatomy.size) for m, side in sided])
        rows, values = [], []
        for muscle, side in sided:
            field = travel(muscle, anatomy, side)
            rows.append(np.flatnonzero(np.abs(field).max(axis=1) > 1e-3).astype(np.uint32))
            values.append(field[rows[-1]])
        self._columns = np.cumsum([0, *map(len, rows)]), np.concatenate(rows), np.concatenate(values)
        self._lids = []
        for closure, share in zip(np.eye(len(STANDARD))[_CLOSURES], anatomy.lids.T, strict=True):
            shut = self._travel(rig.contractions(closure))
            region = np.flatnonzero((share > 0) | shut.any(axis=1))
            self._lids.append((region, share[region], shut[region]))
        self.reset()

    def reset(self) -> None:
        self.mesh.reset()
        self._joint, self._jaw = np.zeros((2, self._joints.shape[1])), np.zeros((3, 4))

    def loads(self, pose: Floats) -> tuple[Array, Array]:
        """The muscles' travel on the skin, and where they take the jaw's joint."""
        others = pose.copy()
        others[_CLOSURES] = 0.0
        contractions = self.rig.contractions(others)
        total = self._travel(contractions)
        for closure, (region, share, shut) in zip(pose[_CLOSURES].tolist(), self._lids, strict=True):
            if closure:
                kernels.close_lid(region, share, shut, closure, total)
        return total, contractions.ravel() @ self._joints

    def advance(self, loads: tuple[Array, Array], seconds: float, refinement: int = 1) -> bool:
        """Returns whether all is still at the end. `refinement` divides the substep."""
        paths = self.swing_jaw(loads[1], seconds, self.mesh.substeps(seconds) * refinement)
        return self.mesh.step(loads[0], seconds, paths) and abs(self._joint[1, -1]) < kernels.STILL_MM_PER_S

    def swing_jaw(self, goal: Array, seconds: float, substeps: int) -> kernels.Paths:
        paths = kernels.swing_jaw(self._joint, goal, self.hinge, _JAW_RATE, seconds / substeps, substeps)
        self._jaw = paths[0][-1]
        return paths

    def cage_offsets(self) -> Array:
        """In metres."""
        offsets = np.zeros((self._cage_size, 3), np.float32)
        kernels.put_rows(self.mesh.offsets, self.parts.skin, offsets)
        stretch = self._joint[0, -1] * self._tongue_path
        offsets[self.parts.jaw] = stretch + (self._on_jaw + stretch @ np.eye(3, 4)) @ self._jaw.T
        if len(self.parts.riders):
            offsets[self.parts.riders] = self.parts.riding @ offsets
        offsets *= 1e-3
        return offsets

    def _travel(self, contractions: Array) -> Array:
        total = np.zeros_like(self.mesh.offsets)
        kernels.add_columns(*self._columns, contractions.ravel(), total)
        return total

    def _tongue_stretch(self) -> Array:
        """Per vertex on the jaw, its offset for each mm that the tongue's tip comes forward."""
        is_tongue, anatomy = np.isin(self.parts.jaw, self.parts.tongue), self.parts.anatomy
        if not is_tongue.any():
            return np.zeros((len(is_tongue), 3))
        _, y, z, _ = self._on_jaw.T
        tip = np.flatnonzero(is_tongue)[z[is_tongue].argmax()]
        # A tongue that lies low in the mouth must rise to come out over the lip.
        rise = (anatomy.landmarks["upper_lip"][0, 1] - y[tip]) / anatomy.size / _TONGUE_RUN_MM
        return np.outer(is_tongue * ramp(z[is_tongue].min() - 1, z[tip], z), (0, np.clip(rise - 0.1, 0, 1), 1))
