"""Eyeballs, their glints, lashes and brows. MakeHuman's data has none of these."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from hefes_ros.avatar.geometry import Array, blend, ramp, sheets, unit
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.identities import Identity
from hefes_ros.avatar.makehuman.cage import Cage
from hefes_ros.avatar.makehuman.parts import Obstacle, Part
from hefes_ros.facs.channels import STANDARD

_FORWARD = np.array([0.0, 0.0, 1.0])
# Degrees from the pupil, the colour there, and how much the iris's fibres show
_RINGS = (
    (0.0, (0.02, 0.02, 0.02), 0.0),
    (9.0, (0.02, 0.02, 0.02), 0.0),
    (10.2, (0.36, 0.27, 0.14), 0.5),
    (12.5, (0.44, 0.43, 0.28), 1.0),
    (16.0, (0.33, 0.50, 0.50), 1.0),
    (19.5, (0.27, 0.44, 0.48), 0.8),
    (22.4, (0.16, 0.26, 0.30), 0.3),
    (23.8, (0.12, 0.17, 0.20), 0.0),
    (25.4, (0.86, 0.87, 0.89), 0.0),
    *((angle, (0.99, 0.97, 0.96), 0.0) for angle in (28.0, 34.0, 41.0, 49.0)),
    (58.0, (0.97, 0.90, 0.88), 0.0),
    (70.0, (0.94, 0.80, 0.78), 0.0),
    (90.0, (0.90, 0.68, 0.66), 0.0),
    (125.0, (0.85, 0.55, 0.55), 0.0),
)
_IRIS, _IRIS_SHADES = slice(2, 8), (0.75, 1.0, 1.05, 0.95, 0.6, 0.4)
_SPOKES = 48
_LID_POSES = ({"AU43": 0}, {"AU43": 0.5}, {"AU43": 1}, {"AU5": 1}, {"AU6": 1, "AU12": 1}, {"AU7": 1})
_MOST_LASH_LIFT_MM = 5.0
_GLINTS = (((-0.17, 0.10, 1.0), 0.062), ((0.20, -0.13, 1.0), 0.024))  # direction, and radius in radians
# Along the left brow: x, the height of its middle, half its thickness, and the slope of its hairs in radians
_BROW = np.array(
    [
        (11.0, 17.2, 1.9, 1.05),
        (15.0, 18.0, 2.4, 0.60),
        (26.0, 19.7, 2.2, 0.22),
        (37.0, 20.0, 1.8, -0.10),
        (45.0, 17.6, 1.2, -0.45),
        (50.0, 14.2, 0.5, -0.65),
    ]
)


def _cap(angles: Array, spokes: int) -> tuple[Array, Array]:
    """Rings on the unit sphere, around +z."""
    polar, around = np.meshgrid(angles, np.linspace(0, 2 * np.pi, spokes + 1), indexing="ij")
    return sheets(np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], axis=-1))


def build_eyes(centres: Array, radius: float, iris: ArrayLike | None = None, iris_scale: float = 1.0) -> list[Part]:
    """The left and the right. `iris` is its colour, in place of the default's grey-green."""
    angles, colours, fibres = (np.array(column) for column in zip(*_RINGS, strict=True))
    angles = np.interp(angles, (0, 28, 125), (0, 28 * iris_scale, 125))
    if iris is not None:
        colours[_IRIS] = np.multiply.outer(_IRIS_SHADES, iris)
    ball, triangles = _cap(np.radians(angles), _SPOKES)
    noise = np.random.default_rng(2).normal(size=(len(angles) + 1, _SPOKES))
    streaks = np.pad(0.12 * noise[0] + 0.06 * noise[1:], ((0, 0), (0, 1)), mode="wrap")
    # Light that the cornea gathers falls on the iris's lower half.
    shade = 1 + fibres[:, None] * (streaks - 0.7 * ball[:, 1].reshape(streaks.shape))
    painted = (colours[:, None] * shade[..., None]).reshape(-1, 3)
    normals = unit(ball + _FORWARD)
    eyes = zip((Tissue.LEFT_EYE, Tissue.RIGHT_EYE), centres, strict=True)
    balls = [Part(eye, centre + radius * ball, triangles, normals, painted, light=1.0) for eye, centre in eyes]
    return balls + build_glints(centres, radius)


def build_glints(centres: Array, radius: float) -> list[Part]:
    parts = []
    for glint, centre in zip((Tissue.LEFT_GLINT, Tissue.RIGHT_GLINT), centres, strict=True):
        for direction, size in _GLINTS:
            spot, fan = _cap(np.array([0.0, size]), 12)
            spot = unit(spot - _FORWARD + direction)
            parts.append(Part(glint, centre + (radius + 0.08) * spot, fan, spot, (1, 1, 1), light=1.0))
    return parts


def build_lashes(cage: Cage, skin: Part, identity: Identity) -> list[Part]:
    random, size = np.random.default_rng(3), identity.lashes
    moves = [np.tensordot(cage.rig.weights(STANDARD.pose(pose)), cage.shapes, 1) for pose in _LID_POSES]
    # Their shape was made for the default head. Other lids are deeper or hooded, and would swallow them.
    skin_binding = sparse.csr_matrix(skin.binding)
    skins = [Obstacle(skin.points + skin_binding @ move, skin.triangles) for move in moves if identity.targets]
    parts = []
    for side, outward in (("left", 1), ("right", -1)):
        for lid, count, length, width, rise in (("upper", 80, 6.0, 0.17, 0.9), ("lower", 30, 3.2, 0.07, -1.3)):
            margin = cage.margins[f"{lid}_lid_{side}"][::outward]
            roots = skin_binding[margin]
            arc = np.r_[0, np.cumsum(np.linalg.norm(np.diff(skin.points[margin], axis=0), axis=1))]
            along = np.linspace(0.17, 0.99, count) + random.normal(0, 0.004, count)
            shares = np.column_stack([np.interp(along * arc[-1], arc, row) for row in np.eye(len(margin))])
            lengths = size * length * (0.5 + 0.5 * ramp(0.1, 0.7, along)) * random.uniform(0.75, 1.1, count)
            fan = outward * (1.15 * along - 0.35 + random.normal(0, 0.08, count))
            step = np.linspace(0, 1, 3)
            curl = np.stack(np.broadcast_arrays(np.outer(fan, step), rise * 0.5 * step**2, 0.8 * step), axis=-1)
            spines = (shares @ skin.points[margin])[:, None] + curl * lengths[:, None, None]
            across = np.outer(size**0.5 * width * (1.05 - step**2), (1, 0, 0))
            points, triangles = sheets(np.stack([spines - across, spines + across], axis=2))
            # A tip moves further than its root, which swings the lash down as the lid shuts.
            swing = np.repeat(1 + 0.075 * np.outer(lengths, step**2).ravel(), 2)
            binding = sparse.csr_matrix(np.repeat(shares, 6, axis=0) * swing[:, None]) @ roots
            sunk = [_depth_under(points + binding @ move, moved) for move, moved in zip(moves, skins, strict=False)]
            if sunk and lid == "upper":
                needed = np.max(sunk, axis=0).reshape(count, len(step), 2).max(axis=2)[:, 1:] / np.sqrt(step[1:])
                lift = np.outer(needed.max(axis=1).clip(0, _MOST_LASH_LIFT_MM), np.sqrt(step))
                points = points + np.outer(np.repeat(lift.ravel(), 2), _FORWARD)
            colour = (0.09, 0.06, 0.05) if lid == "upper" else (0.25, 0.17, 0.13)
            normals = np.broadcast_to(_FORWARD, points.shape)
            parts.append(Part(Tissue.HAIR, points, triangles, normals, colour, binding=binding, light=0.7))
            if lid == "upper":  # they turn over as the lid shuts
                parts.append(replace(parts[-1], normals=-normals))
    return parts


def _depth_under(points: Array, skin: Obstacle) -> Array:
    """How far forward each point must come to stand clear of the skin."""
    return 50.3 - skin.distances(points + 50 * _FORWARD, -_FORWARD)


def _brow_at(x: Array) -> list[Array]:
    return [
        np.mean([np.interp(x + near, _BROW[:, 0], column) for near in (-3, 0, 3)], axis=0) for column in _BROW.T[1:]
    ]


def brow_density(points: Array, width: float = 1.0) -> Array:
    """For points on the left side."""
    x, y, z = points.T
    middle, half, _ = _brow_at(x)
    return np.exp(-(((y - middle - 0.5) / (width * half + 0.3)) ** 2)) * ramp(8, 17, x) * ramp(54, 46, x) * (z > -10)


def build_brows(skin: Part, reference: Array, identity: Identity) -> Part:
    """`reference` is the skin's points on the default head."""
    random, count = np.random.default_rng(4), round(520 * identity.brow_width)
    x = _BROW[0, 0] + (np.ptp(_BROW[:, 0]) - 1) * random.uniform(size=count) ** 0.95
    middle, half, slope = _brow_at(x)
    height = random.triangular(-1.25, 0, 1.25, count)
    slope = slope - 0.3 * height + random.normal(0, 0.1, count)
    heading = np.column_stack([np.cos(slope), np.sin(slope)])
    centres = np.column_stack([x, middle + identity.brow_width * half * height])
    reach, across = heading * random.uniform(1.6, 2.8, (count, 1)), heading[:, ::-1] * (-0.10, 0.10)
    hairs = np.stack([centres - 0.7 * reach + across, centres - 0.7 * reach - across, centres + 1.3 * reach], axis=1)
    flat = np.concatenate([hairs, hairs * (-1, 1)]).reshape(-1, 2)
    hits = Obstacle(reference, skin.triangles).hits(np.column_stack([flat, np.full(len(flat), 99)]), -_FORWARD)
    normals = unit(hits @ skin.normals)
    shades = np.outer((0.7, 1.3), identity.brows) if identity.brows else ((0.24, 0.15, 0.11), (0.44, 0.30, 0.21))
    colours = blend(shades[0], shades[1], np.repeat(random.uniform(size=2 * count), 3))
    points, triangles = hits @ skin.points + 0.45 * normals, np.arange(len(flat)).reshape(-1, 3)
    return Part(Tissue.HAIR, points, triangles, normals, colours, 0.01, hits @ skin.binding)
