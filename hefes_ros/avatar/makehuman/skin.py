"""The smooth, coloured skin, with the shirt painted on."""

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import (
    Array,
    bell,
    blend,
    ramp,
    split_long_edges,
    subdivide,
    triangulate,
    unit,
    vertex_normals,
)
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.identities import Identity
from hefes_ros.avatar.makehuman.cage import Cage
from hefes_ros.avatar.makehuman.creases import Crease
from hefes_ros.avatar.makehuman.eyes import brow_density
from hefes_ros.avatar.makehuman.hair import shades_of
from hefes_ros.avatar.makehuman.hairstyles import STYLES, hairline_at
from hefes_ros.avatar.makehuman.neckline import above_neckline, turning_at
from hefes_ros.avatar.makehuman.parts import Part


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
