"""The smooth, coloured skin, its creases, and the shirt."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.interpolate import make_interp_spline
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import (
    Array,
    bell,
    blend,
    ramp,
    sheets,
    split_long_edges,
    subdivide,
    triangulate,
    unit,
    vertex_normals,
)
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.identities import Identity
from hefes_ros.avatar.makehuman.cage import Cage, numbers
from hefes_ros.avatar.makehuman.eyes import brow_density
from hefes_ros.avatar.makehuman.hair import shades_of
from hefes_ros.avatar.makehuman.hairstyles import STYLES, hairline_at
from hefes_ros.avatar.makehuman.parts import Obstacle, Part
from hefes_ros.avatar.rig import side_of
from hefes_ros.base.yaml_file import Field
from hefes_ros.facs.channels import STANDARD

_LASTING = ("AU1", "AU2", "AU6", "AU12")  # whose creases stay with age
_NECK_Z = -86.0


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


def build_skin(cage: Cage, creases: list[Crease], identity: Identity) -> tuple[Part, Array]:
    """With its points on the default head, by which every identity is divided, coloured and creased."""
    binding, quads = subdivide(cage.quads, len(cage.points))
    triangles, points = triangulate(quads), binding @ cage.reference
    normals = vertex_normals(binding @ cage.points, quads)
    for _ in range(2):  # shading is per vertex, so creases and the neckline need more of them
        longest = np.where(np.abs(above_neckline(points)) < 5, 4.0, np.inf)
        if identity.style in STYLES:
            longest[(np.abs(_above_hairline(points, identity) + 2) < 7) & (points[:, 2] > -80)] = 3.5
        for crease in creases:
            is_near = crease.nearest(_on_left(points))[0] < 2.0 * crease.width
            longest[is_near] = np.minimum(longest[is_near], 1.45 * crease.width)
        finer, triangles = split_long_edges(points, triangles, longest)
        binding, points, normals = finer @ binding, finer @ points, finer @ normals
    colours, gloss = _paint(cage, points, identity, {name: binding @ mask for name, mask in cage.masks.items()})
    own = binding @ cage.points
    return Part(
        Tissue.SKIN, own, triangles, unit(normals), colours, gloss, binding, None, turning_at(points), True
    ), points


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


def build_collar(skin: Part, reference: Array, shirt: ArrayLike) -> Part:
    """A rolled band over the edge of the shirt, which is only painted on the skin."""
    around, across = np.linspace(0, 2 * np.pi, 97), np.linspace(0, np.pi, 7)
    outward = np.column_stack([np.sin(around), np.zeros_like(around), np.cos(around)])
    slanted = outward - np.outer(outward[:, 2], (0, _NECKLINE_SLOPE, 0))
    half_height = 3.0 + 2.5 * outward[:, 2] ** 4  # the shoulders slope, which widens it
    origins = np.array([0, _NECKLINE_Y, _NECK_Z]) + np.outer(np.cos(across), half_height)[..., None] * (0, 1, 0)
    hits = Obstacle(reference, skin.triangles).hits(origins.reshape(-1, 3), np.tile(slanted, (len(across), 1)))
    raised = (
        hits @ skin.points + (hits @ skin.normals) * np.repeat(0.3 + 1.8 * np.sin(across) ** 0.5, len(around))[:, None]
    )
    points, triangles = sheets(raised.reshape(len(across), -1, 3))
    normals, colour = vertex_normals(points, triangles), np.multiply(shirt, 0.88)
    return Part(Tissue.HAIR, points, triangles, normals, colour, 0.0, hits @ skin.binding, None, hits @ skin.turning)


_NECKLINE_Y, _NECKLINE_SLOPE = -152.0, 0.40


def above_neckline(points: Array) -> Array:
    return points[:, 1] - _NECKLINE_Y + _NECKLINE_SLOPE * (points[:, 2] - _NECK_Z)


def turning_at(points: Array) -> Array:
    return ramp(0, 74, above_neckline(points))


def _on_left(points: Array) -> Array:
    return np.column_stack([np.abs(points[:, 0]), points[:, 1:]])


def _above_hairline(points: Array, identity: Identity) -> Array:
    azimuth = np.arctan2(np.abs(points[:, 0]), points[:, 2] + 62)
    if identity.style in STYLES:
        return points[:, 1] - hairline_at(STYLES[identity.style], azimuth)
    return points[:, 1] - np.interp(azimuth, (0, 0.45, 0.8, 1.05, 1.35, 2.0, 2.4), (73, 69, 52, 20, -25, -55, -80))


def _paint(cage: Cage, points: Array, identity: Identity, masks: dict[str, Array]) -> tuple[Array, Array]:
    left = _on_left(points)
    upper_lid, lower_lid = (
        _distance(left, cage.reference[cage.margins[f"{lid}_lid_left"]]) for lid in ("upper", "lower")
    )
    lips, inside = ramp(0.15, 0.85, masks["lips"]), ramp(0.3, 0.9, masks["inside-mouth"])
    if identity.style in STYLES:
        scalp = ramp(-5, 3, _above_hairline(points, identity)) * ramp(0.3, 0.05, masks["ears"])
    else:
        scalp = ramp(-3, 7, _above_hairline(points, identity))
    shirt = ramp(1, -1, above_neckline(points))
    beard = ramp(0, 14, np.interp(left[:, 0], (0, 20, 36, 60, 70), (-41, -43, -54, -34, -12)) - points[:, 1])
    beard *= ramp(-122, -102, points[:, 1]) * ramp(-62, -42, points[:, 2])
    tone, liner = np.divide(identity.skin, Identity.skin), identity.lashes
    roots = np.multiply(shades_of(identity.hair)[0], 1.25) if identity.hair else (0.20, 0.12, 0.08)
    colours = np.tile(identity.skin, (len(points), 1))
    for colour, share in (
        (tone * (0.93, 0.60, 0.56), 0.36 * bell(left, (40, -29, 14), (20, 18, 30))),  # cheeks
        (tone * (0.92, 0.62, 0.56), 0.35 * bell(left, (0, -30, 42), (14, 11, 20))),  # nose
        (tone * (0.92, 0.65, 0.58), 0.25 * bell(left, (0, -90, 22), (16, 11, 20))),  # chin
        (tone * (0.44, 0.42, 0.44), identity.stubble * beard),
        (tone * (0.70, 0.50, 0.45), 0.36 * liner * ramp(8, 1, upper_lid) * ramp(10, 26, left[:, 0])),
        (tone * (0.84, 0.50, 0.48), 0.75 * ramp(1.8, 0.5, lower_lid)),
        (tone * (0.42, 0.28, 0.24), 0.45 * liner * ramp(2.0, 0.6, lower_lid) * ramp(20, 34, left[:, 0])),
        ((0.13, 0.08, 0.07), 0.95 * liner**0.5 * ramp(1.7, 0.7, upper_lid) * ramp(14, 21, left[:, 0])),
        (
            np.multiply(identity.brows, 1.15) if identity.brows else (0.40, 0.27, 0.20),
            0.70 * brow_density(left, identity.brow_width),
        ),
        (identity.lips, 0.88 * identity.lip_colour * lips),
        ((0.50, 0.17, 0.19), inside),
        (roots, scalp),
        (identity.shirt, shirt),
    ):
        colours = blend(colours, colour, share)
    colours *= 1 + 0.005 * np.random.default_rng(1).normal(size=(len(points), 1))
    return colours, (0.06 + 0.09 * lips) * (1 - np.maximum.reduce([inside, scalp, shirt]))


def _distance(points: Array, line: Array) -> Array:
    dense = make_interp_spline(np.linspace(0, 1, len(line)), line, k=1)(np.linspace(0, 1, 200))
    return cKDTree(dense * (1, 1, 0.5)).query(points * (1, 1, 0.5))[0]
