"""What static/head-look.js needs to light the head pixel by pixel."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, ramp, rotation, unit
from hefes_ros.avatar.head import Head, Tissue, as_pose
from hefes_ros.avatar.identities import Identity
from hefes_ros.avatar.rig import side_of
from hefes_ros.avatar.shading import KEY_LIGHT, Shader
from hefes_ros.avatar.wrinkles import MAP_SIZE, UNITS
from hefes_ros.avatar.wrinkles_cache import load_wrinkles
from hefes_ros.avatar.wrinkles_strain import CHART_CORNER, CHART_SIDE, on_chart
from hefes_ros.facs.channels import STANDARD, Floats

_DEPTH_BY_AGE = {"child": 0.55, "young": 1.0, "old": 1.45}
_LASTING = ("AU1", "AU2", "AU6", "AU12")
_EYES = ((Tissue.LEFT_EYE, "left"), (Tissue.RIGHT_EYE, "right"))
_GAZE = [STANDARD.index[name] for name in ("eye_yaw", "eye_pitch")]
_NECK = [STANDARD.index[name] for name in ("head_yaw", "head_pitch", "head_roll")]
_LID_REACH_M = 0.004  # the height above the lower lid is sent within this, either way


class Look:
    """`identity` is None for a user's head, which wrinkles only as the skin that it is shown with moves."""

    def __init__(self, head: Head, identity: Identity | None = None, skin: str = "blendshape") -> None:
        maps = load_wrinkles(head, "physical" if identity and skin == "blendshape" else skin)
        identity = identity or Identity()
        self._head = head = _without_drawn_creases(head, identity.lines)
        self._surface = _UnlitShader(head)
        self._channels = np.array([[_channel(name, side) for side in "LR"] for name in UNITS])
        self._at_rest = 0.7 * identity.lines * np.isin(UNITS, _LASTING)[:, None]
        self._depth = _DEPTH_BY_AGE[identity.age]
        self.facts: dict[str, Any] = {"maps": len(UNITS), "size": MAP_SIZE, "key": KEY_LIGHT.tolist()}
        self.fixed = _fixed_values(head).astype("<f4").tobytes() + maps.tobytes()

    def shade(self, pose: Floats, offsets: Array | None = None) -> tuple[Array, Array]:
        """The points, and six numbers in 0..1 for each: its normal, sky light, key light and height over a lid."""
        head, pose = self._head, as_pose(pose)
        points, values = self._surface.shade(pose, offsets)
        turn = rotation(*pose[_NECK])
        for tissue, side in _EYES:
            if (lid := head.edges.get(f"lower_lid_{side}")) is not None:
                (x, y, _), (lid_x, lid_y, _) = ((points[rows] @ turn).T for rows in (head.span(tissue), lid))
                values[head.span(tissue), 5] = 0.5 + (y - np.interp(x, lid_x, lid_y)) / (2 * _LID_REACH_M)
        return points, values.clip(0, 1)

    def settings(self, pose: Floats) -> bytes:
        """float32: the head's and the eyes' rotations by columns, then each map's weight on the left and the right."""
        pose = as_pose(pose)
        turn = rotation(*pose[_NECK])
        weights = self._depth * (self._at_rest + (1 - self._at_rest) * pose[self._channels])
        parts = (turn.T, (turn @ rotation(*pose[_GAZE])).T, weights)
        return np.concatenate([part.ravel() for part in parts]).astype("<f4").tobytes()


class _UnlitShader(Shader):
    def _lit(self, normals: Array, sky: Array, key: Array) -> Array:
        return np.column_stack([0.5 + 0.5 * normals, sky, key, np.ones_like(sky)])


def _channel(name: str, side: str) -> int:
    return next(index for index in STANDARD.spelling(name).indices if side_of(index) in (side, ""))


def _without_drawn_creases(head: Head, lines: float) -> Head:
    """The maps take the place of the rig file's creases for their action units, and of those that age has left."""
    lasting = lines * np.minimum(STANDARD.pose(dict.fromkeys(_LASTING, 1.0)) @ head.crease_gains, 1.0)
    aged = (head.creases @ lasting).reshape(4, -1).T.astype(np.float32)
    bends = aged[:, :3]  # they were added to unit normals, and the sum was scaled to 1 again
    along = (head.normals * bends).sum(axis=1, keepdims=True)
    scale = along + np.sqrt(np.maximum(along**2 + 1 - (bends**2).sum(axis=1, keepdims=True), 0.0))
    is_kept = STANDARD.pose(dict.fromkeys(UNITS, 1.0)) == 0
    return replace(
        head,
        normals=scale * head.normals - bends,
        colours=head.colours / (1 - 0.5 * aged[:, 3:]) ** 2.2,
        crease_gains=head.crease_gains * is_kept[:, None],
    )


def _fixed_values(head: Head) -> Array:
    """Per vertex: colour and gloss; tissue, moisture and whether it casts a shadow; its place on the chart or eye."""
    from_eye = head.points - head.eye_centres[(head.points[:, 0] < 0).astype(int)]
    is_eye = np.isin(head.tissue, [tissue for tissue, _ in _EYES])
    chart = (on_chart(1e3 * head.points) - CHART_CORNER) / CHART_SIDE
    is_front = head.points[:, 2] > -0.06  # the chart's seam, at the back, would sweep through all of it
    place = np.where(is_eye[:, None], unit(from_eye), np.column_stack([chart, is_front]))
    moisture = np.zeros(len(head.points))
    for _, side in _EYES:
        if (lid := head.edges.get(f"lower_lid_{side}")) is not None and len(lid) > 1:
            margin = np.linspace(head.points[lid[:-1]], head.points[lid[1:]], 8).reshape(-1, 3)
            moisture += ramp(0.0016, 0.0005, cKDTree(margin).query(head.points, distance_upper_bound=0.002)[0])
    # Lashes and brows are finer than the shadow map, and would flicker in it.
    is_far_hair = (head.tissue == Tissue.HAIR) & (np.linalg.norm(from_eye, axis=1) > 0.04)
    casts = (head.tissue == Tissue.SKIN) | is_far_hair
    return np.column_stack([head.colours, head.gloss, head.tissue, moisture, casts, place])
