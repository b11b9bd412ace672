"""Studio lighting, worked out per vertex. Open3D's own lights make skin look like plastic."""

import numpy as np

from hefes_ros.avatar.geometry import Array, incidence, ramp, unit, vertex_normals
from hefes_ros.avatar.head import Head, Pose, Tissue, as_pose

KEY_LIGHT = unit(np.array([-0.46, 0.46, 0.76]))
_FILL_LIGHT = unit(np.array([0.7, -0.05, 0.7]))
_RIM_LIGHT = unit(np.array([0.8, 0.4, -0.35]))
_VIEW = np.array([0.0, 0.0, 1.0])
_DIRECTIONS = np.array([KEY_LIGHT, _FILL_LIGHT, _RIM_LIGHT, unit(KEY_LIGHT + _VIEW)], np.float32)
_SCATTERED = np.array([[0.30], [0.02], [-0.06]], np.float32)  # half-lit skin glows red
_RIM_COLOUR = np.array([[0.20], [0.24], [0.30]], np.float32)


class Shader:
    def __init__(self, head: Head) -> None:
        self._head = head
        self._members = incidence(head.quads, len(head.cage)).T.tocsr()
        self._rest_normals = vertex_normals(head.cage, head.quads, self._members)
        self._colours = np.ascontiguousarray(head.colours.T)
        self._is_flesh = np.isin(head.tissue, (Tissue.SKIN, Tissue.MOUTH)).astype(np.float32)

    def shade(self, pose: Pose, offsets: Array | None = None) -> tuple[Array, Array]:
        """The surface's vertices, and their colours as sRGB in 0..1."""
        head, pose = self._head, as_pose(pose)
        offsets = head.cage_offsets(pose) if offsets is None else offsets
        bends = vertex_normals(head.cage + offsets, head.quads, self._members) - self._rest_normals
        folds = (head.creases @ np.minimum(pose @ head.crease_gains, 1.0).astype(np.float32)).reshape(4, -1)
        points = head.points + head.binding @ offsets
        normals = head.normals + head.binding @ bends + folds[:3].T
        light = np.clip(head.light + head.binding @ head.light_offsets(pose), 0.0, 1.0).T * (1 - folds[3])
        head.turn_eyes(points, pose)
        head.turn_eyes(normals, pose, are_points=False)
        self._shade_openings(points, light)
        head.turn_head(points, pose)
        head.turn_head(normals, pose, are_points=False)
        return points, self._lit(unit(normals), *light)

    def _shade_openings(self, points: Array, light: Array) -> None:
        """What lies behind the lids and the lips slides about there, so its shadows cannot be baked."""
        for tissue, side in ((Tissue.LEFT_EYE, "left"), (Tissue.RIGHT_EYE, "right")):
            if f"upper_lid_{side}" not in self._head.edges:
                continue
            span = self._head.span(tissue)
            below, above, across = self._within(points, span, f"upper_lid_{side}", f"lower_lid_{side}")
            shadow = (0.25 + 0.75 * ramp(0.0, 0.0042, below)) * (0.7 + 0.3 * ramp(0.0, 0.002, above))
            light[:, span] = shadow * (1 - 0.5 * ramp(0.4, 1.0, across))
        if "upper_lip" not in self._head.edges:
            return
        span = self._head.span(Tissue.MOUTH)
        below, _, across = self._within(points, span, "upper_lip", "lower_lip")
        lips = points[self._head.edges["upper_lip"], 2].max()
        depth = 0.05 + 0.95 * ramp(lips - 0.045, lips - 0.002, points[span, 2]) ** 2
        light[:, span] = depth * (0.45 + 0.55 * ramp(-0.001, 0.004, below)) * (1 - 0.7 * ramp(0.4, 1.05, across))

    def _within(self, points: Array, span: slice, upper: str, lower: str) -> tuple[Array, Array, Array]:
        """How far below the upper margin, how far above the lower, and how far from the middle (1 at a corner)."""
        x, y = points[span, 0], points[span, 1]
        top, bottom = points[self._head.edges[upper]], points[self._head.edges[lower]]
        across = np.abs(2 * x - top[0, 0] - top[-1, 0]) / max(top[-1, 0] - top[0, 0], 1e-6)
        return np.interp(x, top[:, 0], top[:, 1]) - y, y - np.interp(x, bottom[:, 0], bottom[:, 1]), across

    def _lit(self, normals: Array, sky: Array, key: Array) -> Array:
        to_key, to_fill, to_rim, to_highlight = _DIRECTIONS @ normals.T
        diffuse = 0.62 * key * np.maximum(to_key + 0.1, 0.0) + sky * (0.23 + 0.19 * np.maximum(to_fill, 0.0))
        scattered = self._is_flesh * diffuse * np.maximum(0.95 - diffuse, 0.0)
        highlight = self._head.gloss * key * np.exp(np.maximum(26 * (to_highlight - 1), -20))
        rim = sky * np.maximum(to_rim, 0.0) ** 2
        colours = self._colours * (diffuse + _SCATTERED * scattered + _RIM_COLOUR * rim) + highlight
        colours[:, self._head.span(Tissue.LEFT_GLINT).start :] = 0.95
        return (np.clip(colours, 1e-6, 1.0) ** np.float32(1 / 2.2)).T
