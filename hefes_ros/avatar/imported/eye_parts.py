"""What is drawn on a model's eyes: glints, and eyeballs in place of blank ones."""

from dataclasses import replace

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.features import BACKWARD, Eye
from hefes_ros.avatar.imported.solid import Solid
from hefes_ros.avatar.makehuman.eyes import build_eyes, build_glints
from hefes_ros.avatar.makehuman.parts import Obstacle, Part

_IRIS, _IRIS_BALL_MM = np.array([0.42, 0.30, 0.17]), 14.5
_FAR_MM = 300.0


def eye_parts(
    solid: Solid, eyes: list[Eye], are_blank: bool, lids: tuple[Array, Array] | None, opaque: Array
) -> list[Part]:
    """`lids` are the left eye's edges, and `opaque` the triangles that can hide an eye."""
    if not eyes:
        return []
    centres = np.array([eye.centre for eye in eyes])
    if are_blank:
        return build_eyes(centres, eyes[0].radius, _IRIS, float(np.clip(_IRIS_BALL_MM / eyes[0].radius, 0.8, 1.3)))
    if lids and centres[0, 1] > lids[0][:, 1].max():  # a flat cap, whose glint would stand on the lid
        return []
    glints = build_glints(centres, float((solid.points[eyes[0].members] - centres[0])[:, 2].max()))
    is_eye = (eyes[0].members | eyes[1].members)[opaque[:, 0]]
    balls, shut = Obstacle(solid.points, opaque[is_eye]), Obstacle(solid.points + solid.motion("AU43"), opaque[~is_eye])
    return [_between(glint, balls, shut) for glint in glints]


def _between(glint: Part, balls: Obstacle, shut: Obstacle) -> Part:
    """It is made for a round eye, and on a flatter one may stand in front of the shut lid."""
    on_lid, on_ball = _depths(shut, glint.points), _depths(balls, glint.points)
    is_covered, points = np.isfinite(on_ball) & (on_lid > on_ball), glint.points.copy()
    points[is_covered, 2] = np.minimum(points[is_covered, 2], (on_lid + on_ball)[is_covered] / 2)
    return replace(glint, points=points)


def _depths(obstacle: Obstacle, points: Array) -> Array:
    """The z of its front at each point's x and y; minus infinity where it has none."""
    return _FAR_MM - obstacle.distances(np.c_[points[:, :2], np.full(len(points), _FAR_MM)], BACKWARD)
