"""A bob with a side parting. It leaves the forehead and the brows free, and ends above the shoulders."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import RegularGridInterpolator, make_interp_spline
from scipy.ndimage import gaussian_filter, gaussian_filter1d

from hefes_ros.avatar.geometry import Array, blend, ramp, sheets, triangulate, unit
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.identities import Colour
from hefes_ros.avatar.makehuman.cage import Cage
from hefes_ros.avatar.makehuman.parts import Obstacle, Part

# Guide strands from the parting to the ends, for each side from the face round to the back: x, y and z in turn.
_BACK = (
    (4, 2, 0, 0, 0, 0, 0, 0),
    (104, 96, 78, 50, 12, -30, -72, -110),
    (-112, -128, -146, -160, -166, -162, -152, -136),
)
_RIGHT = (
    ((19, 1, -25, -49, -65, -69, -65, -52), (71, 66, 56, 37, 6, -30, -70, -108), (13, 24, 23, 8, -10, -18, -20, -22)),
    ((18, -5, -35, -60, -75, -81, -80, -64), (93, 92, 76, 48, 10, -30, -72, -112), (-8, 2, 6, -8, -28, -36, -38, -38)),
    (
        (15, -10, -42, -68, -80, -86, -86, -70),
        (112, 112, 98, 62, 15, -30, -72, -112),
        (-50, -50, -52, -58, -65, -68, -70, -68),
    ),
    (
        (8, -10, -34, -52, -60, -64, -62, -52),
        (108, 106, 88, 55, 12, -30, -72, -112),
        (-98, -108, -122, -132, -134, -132, -126, -114),
    ),
    _BACK,
)
_LEFT = (
    ((17, 29, 43, 56, 67, 69, 65, 52), (71, 66, 55, 35, 6, -30, -70, -108), (13, 13, 9, -2, -13, -18, -20, -22)),
    ((17, 34, 52, 67, 76, 81, 80, 64), (93, 87, 71, 45, 10, -30, -72, -112), (-8, -8, -10, -18, -30, -36, -38, -38)),
    (
        (14, 34, 55, 72, 80, 86, 86, 70),
        (112, 106, 88, 57, 15, -30, -72, -112),
        (-50, -50, -52, -58, -65, -68, -70, -68),
    ),
    (
        (7, 20, 38, 53, 60, 64, 62, 52),
        (108, 103, 86, 55, 12, -30, -72, -112),
        (-98, -108, -122, -132, -134, -132, -126, -114),
    ),
    _BACK,
)
_DARK, _LIGHT = (0.19, 0.11, 0.075), (0.50, 0.32, 0.20)
_ROWS = 18

Shades = tuple[ArrayLike, ArrayLike]  # the darkest strand's colour, and the lightest's


def shades_of(colour: Colour | None) -> Shades:
    return (_DARK, _LIGHT) if colour is None else (np.multiply(colour, 0.55), np.multiply(colour, 1.25))


def build_hair(cage: Cage, shades: Shades) -> list[Part]:
    skull = Obstacle(cage.points, triangulate(cage.closed_quads))
    random = np.random.default_rng(5)
    parts = []
    for guides in (_LEFT, _RIGHT):
        surface = _drape(np.transpose(guides, (0, 2, 1)), skull)
        parts += [_mass(surface, random, shades), _lining(surface, shades), _strands(surface, random, shades)]
    return parts


def _outward(points: Array) -> tuple[Array, Array]:
    """The nearest point of the head's axis, and the direction from it."""
    centres = np.zeros_like(points) + np.array([0, 0, -62])
    centres[..., 1] = np.minimum(points[..., 1], 20)
    return centres, unit(points - centres)


def _drape(guides: Array, skull: Obstacle) -> RegularGridInterpolator:
    """Points and normals by (share of the way from the face to the back, share of the way from root to end)."""
    back, down = np.linspace(0, 1, 80), np.linspace(0, 1, 60)
    points = make_interp_spline(np.linspace(0, 1, guides.shape[0]), guides, k=2)(back)
    points = make_interp_spline(np.linspace(0, 1, guides.shape[1]), points, axis=1)(down)
    centres, outward = _outward(points)
    radii = np.linalg.norm(points - centres, axis=-1)
    scalp = np.maximum(200 - skull.distances(centres + 200 * outward, -outward), 0)
    scalp = gaussian_filter(scalp, 1.0, mode="nearest")
    body = 0.8 + np.outer(2.5 + 7.5 * np.sqrt(ramp(0, 0.3, back)), (0.3 + 0.7 * np.sqrt(ramp(0, 0.22, down))))
    radii = radii * ramp(55, -15, points[..., 1]) + (scalp + body) * ramp(-15, 55, points[..., 1])
    points = centres + outward * radii[..., None]
    points[..., 1] -= 3.0 * np.outer(ramp(0, 0.2, back), ramp(0.03, 0, down))  # the two sides meet in the parting
    normals = unit(np.cross(*np.gradient(points, axis=(0, 1))))
    normals *= np.sign((normals * outward).sum())
    return RegularGridInterpolator((back, down), np.concatenate([points, unit(normals + 0.5 * outward)], axis=-1))


def noise_along(random: np.random.Generator, shape: tuple[int, ...], scale: float) -> Array:
    values = gaussian_filter1d(random.normal(size=shape), scale, axis=0)
    return values / values.std()


def sample(surface: RegularGridInterpolator, back: Array, down: Array) -> list[Array]:
    return np.split(surface(np.stack(np.broadcast_arrays(back, down), axis=-1).clip(0, 1)), 2, axis=-1)


def _mass(surface: RegularGridInterpolator, random: np.random.Generator, shades: Shades) -> Part:
    count = 110
    back, down = np.linspace(0, 1, count)[:, None] ** 1.7, np.linspace(0, 1, _ROWS) ** 1.25
    locks, fibres = noise_along(random, (count, 1), 2.0), random.normal(size=(count, 1))
    spines, normals = sample(surface, back, down * (0.985 + 0.002 * locks + 0.001 * fibres))
    spines += normals * (0.55 * locks * ramp(0, 0.15, down))[..., None]
    tone = (0.42 + 0.12 * locks + 0.12 * fibres) * (0.55 + 0.45 * ramp(0, 0.15, down))
    return shaded_strands(spines, spines, normals, tone, fibres, True, shades)


def _lining(surface: RegularGridInterpolator, shades: Shades) -> Part:
    """The inside of the hair, seen beside the neck."""
    back, down = np.linspace(0, 1, 28)[:, None] ** 1.7, 0.98 * np.linspace(0, 1, _ROWS) ** 1.25
    spines, normals = sample(surface, back, down)
    points, triangles = sheets(spines)
    return Part(Tissue.HAIR, points, triangles, -normals.reshape(-1, 3), np.multiply(shades[0], 1.3), light=0.5)


def _strands(surface: RegularGridInterpolator, random: np.random.Generator, shades: Shades) -> Part:
    """Loose hairs over the mass, most of them near the face, break up its outline."""
    count = 70
    start, length = random.uniform(size=(count, 1)) ** 2.2 * 0.8, random.uniform(0.7, 1.3, (count, 1)).clip(0, 0.98)
    step = np.linspace(0, 1, _ROWS)
    down = length * step**1.2
    back = start + 0.02 * np.sin(down * random.uniform(3, 7, (count, 1)) + random.uniform(0, 7, (count, 1)))
    spines, normals = sample(surface, back, down)
    beyond = unit(sample(surface, 0 * back, down)[0] - sample(surface, 0 * back + 0.05, down)[0])
    spines += beyond * (np.maximum(-back, 0) * 150)[..., None]
    spines += normals * (random.uniform(0.7, 1.6, (count, 1)) * ramp(0, 0.12, down))[..., None]
    # Ribbons lie between the surface and the picture plane, so that they are seldom seen edge on.
    across = unit(np.cross(np.gradient(spines, axis=1), normals + np.array([0, 0, 0.8])))
    across *= (random.uniform(0.15, 0.5, (count, 1)) * (1.02 - step**4))[..., None]
    tone = random.uniform(0.2, 0.95, (count, 1)) * (0.55 + 0.45 * ramp(0, 0.15, down))
    ribbons = np.stack([spines - across, spines + across], axis=2)
    return shaded_strands(ribbons, spines, normals, tone, random.normal(size=(count, 1)), False, shades)


def shaded_strands(
    grids: Array, spines: Array, normals: Array, tone: Array, fibres: Array, casts_shadow: bool, shades: Shades
) -> Part:
    """Tilting each strand's normals along it scatters the highlight, as real hair does."""
    points, triangles = sheets(grids)
    tilted = unit(normals + 0.13 * fibres[..., None] * unit(np.gradient(spines, axis=1)))
    repeats = len(points) // tone.size
    normals, tone = np.repeat(tilted.reshape(-1, 3), repeats, axis=0), np.repeat(tone.ravel().clip(0, 1), repeats)
    colours, light = blend(*shades, tone), 0.6 + 0.4 * ramp(-110, 30, points[:, 1:2])
    return Part(Tissue.HAIR, points, triangles, normals, colours, 0.10 * tone, light=light, casts_shadow=casts_shadow)
