"""The lines that the rig file draws on the skin, and the channels that deepen each."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.interpolate import make_interp_spline
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import (
    Array,
    ramp,
    unit,
)
from hefes_ros.avatar.makehuman.cage import numbers
from hefes_ros.avatar.makehuman.parts import Part
from hefes_ros.avatar.rig import side_of
from hefes_ros.base.yaml_file import Field
from hefes_ros.facs.channels import STANDARD

_LASTING = ("AU1", "AU2", "AU6", "AU12")  # whose creases stay with age


@dataclass(frozen=True)
class Crease:
    """On the left side; it is mirrored to the right."""

    line: Array
    width: float
    depth: float
    gains: Array  # per channel

    def nearest(self, points: Array) -> tuple[Array, Array]:
        """Each point's distance from the line, and how deep the crease is there: it fades towards its ends."""
        distances, places = cKDTree(self.line).query(points[:, :2], distance_upper_bound=4 * self.width)
        is_front = points[:, 2] > np.where(points[:, 1] > -103, -12, -80)
        fade = np.sin(np.pi * np.minimum(places / len(self.line), 1.0)).clip(0) ** 0.8
        return np.where(is_front, np.minimum(distances, 99.0), 99.0), fade

    def profile(self, points: Array) -> Array:
        distances, fade = self.nearest(points)
        return self.depth * fade * np.exp(-((distances / self.width) ** 2)) * ramp(-3, 3, points[:, 0])


def read_creases(field: Field) -> list[Crease]:
    creases = []
    for entry in field.elements():
        given = entry.fields(("by", "width", "depth", "along"))
        knots = np.array([numbers(knot) for knot in given["along"].elements()])
        line = make_interp_spline(np.linspace(0, 1, len(knots)), knots, k=2)(np.linspace(0, 1, 400))
        with entry.blamed():
            gains = STANDARD.pose({name: gain.number() for name, gain in given["by"].entries().items()})
        creases.append(Crease(line, given["width"].number(0.1), given["depth"].number(), gains))
    return creases


def aged(skin: Part, folds: sparse.csc_matrix, gains: Array, share: float) -> Part:
    lines = folds @ (share * np.minimum(STANDARD.pose(dict.fromkeys(_LASTING, 1.0)) @ gains, 1.0))
    lines = lines.reshape(4, -1)[:, : len(skin.points)].T
    return replace(skin, normals=unit(skin.normals + lines[:, :3]), colours=skin.colours * (1 - 0.5 * lines[:, 3:]))


def fold_creases(reference: Array, creases: list[Crease], vertex_count: int) -> tuple[sparse.csc_matrix, Array]:
    """Per crease and side, the change in normal and the darkening; and the channels that bring each about."""
    columns, gains = [], []
    sides = np.array([side_of(channel) for channel in range(len(STANDARD))])
    for crease in creases:
        for mirror, other_side in (((1, 1, 1), "R"), ((-1, 1, 1), "L")):
            change = np.zeros((4, vertex_count), np.float32)
            near = np.flatnonzero(crease.nearest(reference * mirror)[0] < 3 * crease.width)
            points = reference[near]
            for axis, step in enumerate(np.eye(3)[:2] * 0.5):
                change[axis, near] = crease.profile((points + step) * mirror) - crease.profile((points - step) * mirror)
            change[3, near] = np.clip(0.32 * crease.profile(points * mirror) / crease.width, 0.0, 0.3)
            columns.append(sparse.csc_matrix(change.reshape(-1, 1)))
            gains.append(crease.gains * (sides != other_side))
    return sparse.hstack(columns, format="csc"), np.column_stack(gains)
