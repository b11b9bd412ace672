"""Moves a mesh by FAPs."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from hefes_ros.avatar.geometry import Array, rotation
from hefes_ros.avatar.rigging.influence import REACHES, Skin
from hefes_ros.avatar.rigging.proposal import with_pupils
from hefes_ros.avatar.rigging.reference import REFERENCE, with_twins
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.mpeg4 import FAP_INDEX, FAPS, STEPS, fapus

LIDS = {"lid_left": ("3.1", "3.3"), "lid_right": ("3.2", "3.4")}
_SMOOTH = frozenset(with_twins(*REACHES))  # the points that draw the skin around them along
WITH_AREAS = _SMOOTH | {"2.1", *LIDS["lid_left"], *LIDS["lid_right"]}
_ON_THE_JAW = {("2.10", 1), ("2.3", 2)}  # along these axes, a FAP counts from where the jaw has swung its point
# Each point of the lips' outline, the inner one that it rides on, and the unit of what lies between them
_OUTLINE = {
    **dict.fromkeys([("8.1", "2.2"), ("8.5", "2.6"), ("8.6", "2.7")], "upper_lip_thickness"),
    **dict.fromkeys([("8.2", "2.3"), ("8.7", "2.8"), ("8.8", "2.9")], "lower_lip_thickness"),
}
_RIDGE = 0.05  # points that lie in one place, and are sent different ways, then meet halfway
_ARCH_RADIUS_MM, _BROW_RADIUS_MM = 42.0, 70.0
_CHEEK_BULGE = 0.6
_LID_OVERLAP_MM = 0.3


class Mover:
    """The jaw and the lids turn. What the other points then still lack is spread over their areas."""

    def __init__(self, skin: Skin, eye_centres: Mapping[str, Array]) -> None:
        self._skin, self._eye_centres = skin, eye_centres
        self.units = fapus(with_pupils({name: skin.place(name) for name in skin.at}))
        self._usual = fapus(REFERENCE)
        self._following, self._lids = cache(skin.following), cache(skin.lids)
        self._spreading = cache(self._spreading_along)

    def goals(self, faps: Floats) -> dict[str, Array]:
        """How far each point should move. NaN where no FAP says."""
        goals: dict[str, Array] = {}
        for fap, value in zip(FAPS, faps, strict=True):
            if (axis := fap.axis) is not None and fap.point in self._skin.at:
                goals.setdefault(fap.point, np.full(3, np.nan))[axis != 0] = (
                    axis.sum() * value * self.units[fap.unit] / STEPS
                )
        for (outer, inner), unit in _OUTLINE.items():
            if outer in goals and inner in goals:  # or a thin lip would be turned inside out
                relative = self.units[unit] / self._usual[unit] * self._usual["MNS"] / max(self.units["MNS"], 1.0)
                goals[outer][1] = goals[inner][1] + (goals[outer] - goals[inner])[1] * min(relative, 1.5)
        return goals

    def offsets(self, faps: Floats) -> tuple[Array, Array]:
        """Of the skin, and of what is fixed to the jaw."""
        skin, goals = self._skin, self.goals(faps)
        chin = goals.get("2.1", np.zeros(3))
        slide = chin * (1, 0, 1)
        rigid = self._swing(chin[1]) + slide
        carried = rigid * skin.jaw[:, None] if rigid.any() else rigid
        moves = np.zeros_like(carried)
        for axis in range(3):
            names = tuple(name for name, goal in goals.items() if name in _SMOOTH and not np.isnan(goal[axis]))
            had = [slide * skin.jaw[skin.at[n]] if (n, axis) in _ON_THE_JAW else carried[skin.at[n]] for n in names]
            lacking = np.array([(goals[name] - given)[axis] for name, given in zip(names, had, strict=True)])
            if lacking.any():
                rows, shares, solver = self._spreading(names)
                strengths = solver @ lacking
                moves[rows, axis] += strengths @ shares
                moves[rows, 2] += self._sliding(names, axis, strengths, shares, skin.points[rows, 0])
        for name, (upper, lower) in LIDS.items():
            if name in skin.openings:
                moves += self._lid(name, *(faps[_closing(point)] / STEPS for point in (upper, lower)))
        return carried + moves, rigid

    def _spreading_along(self, names: tuple[str, ...]) -> tuple[Array, Array, Array]:
        """The vertices that follow these points, their shares, and the matrix that brings each point to its goal."""
        shares = np.array([self._following(name) for name in names], np.float32)
        between = shares[:, [self._skin.at[name] for name in names]].T.astype(float)
        rows = np.flatnonzero(shares.any(axis=0))
        return rows, shares[:, rows], np.linalg.solve(between.T @ between + _RIDGE**2 * np.eye(len(names)), between.T)

    def _sliding(self, names: tuple[str, ...], axis: int, strengths: Array, shares: Array, x: Array) -> Array:
        """Most points have no FAP for depth. Skin slides over the teeth and the forehead, and a cheek bulges."""
        is_brow, is_cheek = (np.array([name.startswith(group) for name in names]) for group in ("4.", "5."))
        is_lip = np.array([name.startswith(("2.", "8.")) for name in names])
        if axis == 1:
            return (strengths * is_brow * -np.tan(np.clip(self.units["forehead_tilt"], 0, 0.7))) @ shares
        if axis == 2:
            return 0 * x
        around = (strengths * (is_lip / _ARCH_RADIUS_MM + is_brow / _BROW_RADIUS_MM)) @ shares
        return (strengths * is_cheek) @ shares * _CHEEK_BULGE * np.sign(x) - around * x.clip(-32, 32)

    def _swing(self, rise: float) -> Array:
        """The jaw turns about its hinge until the chin has risen so far."""
        out = self._skin.points - self._skin.hinge
        _, y, z = out[self._skin.at["2.1"]]
        angle = np.arcsin(np.clip(-(y + rise) / np.hypot(y, z), -1, 1)) - np.arctan2(-y, z)
        return (out @ rotation(0, angle).T - out) * (rise != 0)

    def _lid(self, name: str, upper: float, lower: float) -> Array:
        """Each edge turns over the eyeball by its share of the gap, all along, so that shut lids meet everywhere."""
        offsets, opening = np.zeros_like(self._skin.points), self._skin.openings[name]
        if not (upper or lower):
            return offsets
        shares, points = self._lids(name, LIDS[name]), self._skin.points - self._eye_centres[name]
        rows = np.flatnonzero(sum(shares) * (points[:, 2] > 0))
        x, y, z = points[rows].T
        # The further skin lies from an edge, the more of the edge it follows. That keeps the corners from creasing.
        along = x[:, None] + 0.7 * self._skin.from_lids[name][rows, None] * np.linspace(-1, 1, 5)
        heights, depths = opening.edge_at(points, along), opening.edge_at(points, along, 2)
        gap, turn = (heights[0] - heights[1]).clip(0), 0 * x
        gap += np.minimum(gap, _LID_OVERLAP_MM)
        for share, height, depth, rise in zip(shares, heights, depths, (-upper * gap, lower * gap), strict=True):
            start, end = (
                np.arcsin(np.clip(at / np.hypot(height, depth), -0.95, 0.95)) for at in (height, height + rise)
            )
            turn += share[rows] * (end - start).mean(axis=1)
        cos, sin = np.cos(turn) - 1, np.sin(turn)
        offsets[rows, 1:] = np.column_stack([y * cos + z * sin, z * cos - y * sin])
        return offsets


def _closing(point: str) -> int:
    return next(FAP_INDEX[fap.name] for fap in FAPS if fap.point == point)
