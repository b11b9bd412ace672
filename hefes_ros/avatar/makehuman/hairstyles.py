"""Hair that follows the skull from a hairline to a crown: short, tied back or curled."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import gaussian_filter, gaussian_filter1d

from hefes_ros.avatar.geometry import Array, blend, ramp, sheets, triangulate, unit
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.makehuman.cage import Cage
from hefes_ros.avatar.makehuman.hair import Shades, noise_along, sample, shaded_strands
from hefes_ros.avatar.makehuman.parts import Obstacle, Part

_CENTRE = np.array([0.0, 20.0, -62.0])
# Heights of a hairline on the default head, at these angles round from the face
_ANGLES = (0.0, 0.35, 0.62, 0.85, 1.05, 1.22, 1.42, 1.62, 1.85, 2.3, np.pi)
_ROUND = (69, 67, 60, 44, 22, 2, 9, 17, 6, -42, -58)
_SQUARE = (67, 67, 66, 47, 27, -10, -8, 17, 6, -42, -58)
_LOW = (41, 41, 39, 31, 16, -4, 2, 14, 4, -42, -58)


@dataclass(frozen=True)
class Style:
    hairline: tuple[int, ...]
    crown: tuple[float, float, float]  # the direction in which the strands meet
    top: float  # thickness
    sides: float
    sweep: float = 0.0  # radians by which the front is combed sideways
    edge: float = 0.0  # thickness at the hairline: hair that ends there, and does not grow from there
    curl: float = 0.0  # size
    knots: tuple[tuple[float, float, float, float], ...] = ()  # buns and bunches: a direction and a radius


STYLES = {
    "bun": Style(_ROUND, (0, 0.85, -0.55), 8.0, 6.0, knots=((0, 0.85, -0.55, 31),)),
    "bunches": Style(_LOW, (0, 1, -0.35), 8.0, 6.0, 0.1, 3.0, knots=((0.8, 0.7, -0.3, 24), (-0.8, 0.7, -0.3, 24))),
    "swept": Style(_SQUARE, (0, 0.55, -0.85), 17.0, 5.0, 0.42),
    "fringe": Style(_LOW, (0.1, 1, -0.4), 10.0, 6.0, -0.25, 3.5),
    "cropped": Style(_SQUARE, (0, 0.7, -0.7), 9.0, 3.0, curl=0.55),
    "curls": Style(_ROUND, (0, 0.7, -0.7), 27.0, 23.0, curl=1.5),
    "puffs": Style(
        _ROUND, (0, 0.7, -0.7), 5.0, 4.0, curl=0.45, knots=((0.72, 0.75, -0.2, 30), (-0.72, 0.75, -0.2, 30))
    ),
}


def hairline_at(style: Style, angles: Array) -> Array:
    return np.mean([np.interp(np.abs(angles + near), _ANGLES, style.hairline) for near in (-0.05, 0, 0.05)], axis=0)


def build_hairstyle(cage: Cage, style: Style, shades: Shades) -> list[Part]:
    random, triangles = np.random.default_rng(6), triangulate(cage.closed_quads)
    skull = Obstacle(cage.points, triangles)
    surfaces = [(_cap(cage, style, skull, triangles), 1.0)]
    for *direction, radius in style.knots:
        axis = unit(np.array(direction))
        middle = _CENTRE + axis * (skull.distances(_CENTRE[None], axis[None])[0] + 0.55 * radius)
        surfaces.append((_knot(middle, axis, radius), 0.4))
    parts = [_underside(surfaces[0][0], shades)]
    for surface, share in surfaces:
        if style.curl:
            parts.append(_curls(surface, share, style.curl if share == 1 else 1.2, shades, random))
        else:
            parts += _combed(surface, share, style, shades, random)
    return parts


def _underside(surface: RegularGridInterpolator, shades: Shades) -> Part:
    """Seen from behind, at the far temple of a turned head."""
    spines, normals = sample(surface, np.linspace(0, 1, 70)[:, None], np.array([0.005, 0.03, 0.08, 0.16, 0.28]))
    points, triangles = sheets(spines - 0.6 * normals)
    return Part(Tissue.HAIR, points, triangles, -normals.reshape(-1, 3), blend(*shades, np.array(0.5)), light=0.9)


def _surface(points: Array, outward: Array) -> RegularGridInterpolator:
    """Points and normals by (share of the way round from the nape, share of the way from the hairline to the crown)."""
    normals = unit(np.cross(*np.gradient(points, axis=(0, 1))))
    normals = unit(normals * np.sign((normals * outward).sum()) + 0.6 * outward)
    axes = [np.linspace(0, 1, size) for size in points.shape[:2]]
    return RegularGridInterpolator(axes, np.concatenate([points, normals], axis=-1))


def _cap(cage: Cage, style: Style, skull: Obstacle, triangles: Array) -> RegularGridInterpolator:
    angles, along = np.linspace(-np.pi, np.pi, 181), np.linspace(0, 1, 90)
    level = np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])
    origins = np.column_stack([0 * angles, hairline_at(style, angles), 0 * angles + _CENTRE[2]]) + 40 * level
    roots = Obstacle(cage.reference, triangles).hits(origins, level) @ cage.points
    outward = unit(blend(unit(roots - _CENTRE)[:, None], unit(np.array(style.crown)), along[None]))
    outward[..., 0] -= style.sweep * np.outer(ramp(1.25, 0.0, np.abs(angles + 0.1)), np.sin(np.pi * along**0.7) * 0.6)
    outward = unit(outward)
    radii = np.minimum(skull.distances(_CENTRE + 45 * outward, outward) + 45, 135)
    smooth = gaussian_filter(radii, 1.5, mode=("wrap", "nearest"))
    scalp = _CENTRE + outward * smooth[..., None]
    from_edge = np.linalg.norm(scalp[:, :, None] - roots[::2], axis=-1).min(axis=-1) * ramp(0, 0.02, along)
    full = style.sides + (style.top - style.sides) * ramp(0.35, 0.85, outward[..., 1])
    rise = np.sin(np.pi / 2 * np.minimum(from_edge / (8 + 0.9 * full), 1.0))
    thickness = gaussian_filter1d(0.5 + style.edge + (full - style.edge) * rise, 1.0, axis=0, mode="wrap")
    return _surface(
        _CENTRE + outward * (blend(radii[..., None], smooth[..., None], rise)[..., 0] + thickness)[..., None], outward
    )


def _knot(middle: Array, axis: Array, radius: float) -> RegularGridInterpolator:
    around, polar = np.meshgrid(np.linspace(-np.pi, np.pi, 60), np.linspace(2.5, 0.02, 30), indexing="ij")
    side = unit(np.cross(axis, (0, 0, 1)))
    around = around + 0.7 * polar
    local = np.stack([np.sin(polar) * np.sin(around), np.sin(polar) * np.cos(around), np.cos(polar)], axis=-1)
    outward = local @ np.array([side, np.cross(side, axis), axis])
    return _surface(middle + radius * (outward - 0.15 * local[..., 2:] * axis), outward)


def _towards_face(shares: Array) -> Array:
    """Even shares of the way round, moved so that most fall where the camera sees them."""
    return shares + 0.085 * np.sin(2 * np.pi * shares)


def _combed(
    surface: RegularGridInterpolator, share: float, style: Style, shades: Shades, random: np.random.Generator
) -> list[Part]:
    count, rows = round(300 * share**1.5), 16
    around, along = _towards_face(np.linspace(0, 1, count))[:, None], np.linspace(0, 1, rows) ** 1.7
    locks, fibres = noise_along(random, (count, 1), 1.8), random.normal(size=(count, 1))
    ragged = np.abs(0.02 * locks + 0.012 * fibres) if style.edge else np.abs(0.008 * fibres)
    spines, normals = sample(surface, around, along + ragged * (1 - along))
    spines += normals * (0.05 * style.top * locks * ramp(0, 0.1, along) * ramp(1.0, 0.7, along))[..., None]
    tone = (0.45 + 0.11 * locks + 0.13 * fibres) * (0.7 + 0.3 * ramp(0, 0.15, along))
    mass = shaded_strands(spines, spines, normals, tone, fibres, True, shades)

    # Fine hairs soften the hairline and the outline.
    count, step = round(420 * share**2), np.linspace(0, 1, 5)
    start = np.maximum(random.uniform(-0.6, 0.5, (count, 1)), 0)
    along = start + step * np.where(start > 0, 0.22, 0.09)
    around = _towards_face(random.uniform(0.12, 0.88, (count, 1))) + random.normal(0, 0.004, (count, 1)) * step
    spines, normals = sample(surface, around, along)
    heading = unit(np.gradient(spines, axis=1))
    spines += normals * (0.3 + random.uniform(0.3, 1.4, (count, 1)) * step)[..., None]
    beyond = heading[:, 0] - normals[:, 0] * (heading[:, 0] * normals[:, 0]).sum(axis=1, keepdims=True)
    spines[:, 0] -= beyond * (start == 0) * random.uniform(1.0, 4.0, (count, 1))
    across = (
        unit(np.cross(heading, normals))
        * (random.uniform(0.25, 0.5, (count, 1)) * (1.08 - (2 * step - 1) ** 2))[..., None]
    )
    tone = random.uniform(0.15, 0.85, (count, 1)) * (0.7 + 0.3 * ramp(0, 0.15, along))
    ribbons = np.stack([spines - across, spines + across], axis=2)
    return [mass, shaded_strands(ribbons, spines, normals, tone, random.normal(size=(count, 1)), False, shades)]


def _curls(
    surface: RegularGridInterpolator, share: float, size: float, shades: Shades, random: np.random.Generator
) -> Part:
    shape = (round(200 * share**1.3), round(46 * share**0.6))
    around, along = _towards_face(np.linspace(0, 1, shape[0]))[:, None], np.linspace(0, 1, shape[1]) ** 1.6
    jitter = random.uniform(-0.3, 0.3, (2, *shape)) * np.sin(np.pi * around).clip(0) ** 0.2
    spines, normals = sample(surface, around + jitter[0] * 0.6 / shape[0], along + jitter[1] * np.gradient(along))
    # Waves through space, unlike noise on the grid, give curls of one size everywhere.
    waves = unit(random.normal(size=(40, 3))) * random.uniform(0.5, 1.1, (40, 1)) / size**0.5
    phases = spines @ waves.T + random.uniform(0, 7, 40)
    bumps, slopes = np.sin(phases).sum(axis=-1) / 4.5, np.cos(phases) @ unit(waves) / 4.5
    spines += normals * (0.6 * size * bumps * ramp(0, 0.04, along))[..., None]
    points, triangles = sheets(spines)
    tone = (0.4 + 0.14 * bumps + 0.13 * random.normal(size=shape)).ravel().clip(0, 1)
    tilted = unit(normals - 0.25 * slopes).reshape(-1, 3)
    a, b, c = points[triangles.T]
    is_outward = (np.cross(b - a, c - a) * normals.reshape(-1, 3)[triangles[:, 0]]).sum() > 0
    wound = triangles if is_outward else triangles[:, ::-1]
    return Part(Tissue.HAIR, points, wound, tilted, blend(*shades, tone), 0.02 * tone, None, 0.9, 1.0, True, True)
