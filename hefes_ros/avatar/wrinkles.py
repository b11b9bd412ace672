"""Wrinkles, computed from how each action unit compresses the skin, as normal maps on the chart of the face.

Skin gives first where it is most compressed. The furrow runs on from there across the compression, and relieves the
skin beside it, so that the next one forms a spacing away. As in any buckled sheet, its depth grows with the root of
the compression past a threshold. Lengths are millimetres.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, ramp, unit
from hefes_ros.avatar.head import Head, Pose, Tissue
from hefes_ros.avatar.wrinkles_strain import CHART_CORNER, CHART_SIDE, Strain, chart_grid, on_chart, sample

MAP_SIZE = 384
_BUCKLES_AT = 0.04
_STEP = 0.5
_SHARPEST_TURN = np.cos(0.12)  # in a step
_SHORTEST = 9.0
_STIFFNESS = 2.5  # a fold carries on along itself, by this many times its width squared
_HOLLOW = 2.2  # the reach within which a furrow's walls shade its floor
_FOLD_BENDING = 0.04  # the compression that it costs to swerve by a millimetre in a row
_FOLD_SMOOTHING = 4.0
_FOLD_FOOT = 6.0  # from the crest towards the lips
_ROUNDING = 0.35  # of a furrow's floor


@dataclass(frozen=True)
class Region:
    """Skin of one thickness. Its action units share its furrows, as they do in a real face."""

    units: tuple[str, ...]
    between: tuple[str, str]  # landmarks: it is an ellipse on either side, measured from the middle of these
    offset: tuple[float, float]
    radii: tuple[float, float]
    spacing: float | None  # None: thick skin, which makes one fold on each side
    width: float
    depth: float  # at a compression of 1
    lean: float = 0.0  # how far its middle moves outwards for each millimetre down
    grain: float = 0.0  # how strongly tissue under the skin holds a furrow to that slant, against the compression's 1
    deepest: float = np.inf  # past this, thick skin bulges beside the fold and the fold gets no deeper


_RAISERS = ("AU9", "AU10", "AU11", "AU12", "AU13")
REGIONS = {
    "forehead": Region(("AU1", "AU2"), ("inner_brow", "inner_brow"), (0, 27), (50, 23), 7.5, 1.3, 0.85),
    "frown": Region(("AU4",), ("inner_brow", "inner_brow"), (-9.5, 0), (7, 16), 9.0, 1.5, 2.2, -0.12, 1.0),
    "crow's feet": Region(("AU6", "AU7"), ("outer_brow", "cheek"), (11, 3), (19, 13), 3.6, 0.8, 0.9),
    "nose": Region(("AU9",), ("inner_brow", "nostril"), (-9, 3), (14, 17), 4.6, 1.1, 2.0),
    "nasolabial": Region(_RAISERS, ("nostril", "mouth_corner"), (10, -2), (21, 28), None, 1.9, 5, deepest=1.4),
}
UNITS = tuple(dict.fromkeys(name for region in REGIONS.values() for name in region.units))


def bake_wrinkles(head: Head, settle: Callable[[Pose], Array]) -> Array:
    """(UNITS, rows, columns, 4): the slope along u and v, how far the skin has sunk, and how far below that around it.

    `settle` gives the cage's offsets in a pose.
    """
    rest = 1e3 * head.points.astype(float)
    triangles = head.triangles[(head.tissue[head.triangles] == Tissue.SKIN).all(axis=1)]
    marks = {name: on_chart(1e3 * point) for name, point in head.landmarks({}).items()}
    moves = {name: 1e3 * (head.binding @ settle({name: 1.0})) for name in UNITS}
    strains = {name: Strain(rest, rest + move, triangles) for name, move in moves.items()}
    free = _away_from([on_chart(rest[row]) for row in head.edges.values()])
    depths = {name: np.zeros((MAP_SIZE, MAP_SIZE)) for name in UNITS}
    random = np.random.default_rng(0)
    for region in REGIONS.values():
        zone, field = _zone(region, marks), sum(strains[name].field for name in region.units)
        slant = np.sign(chart_grid(CHART_SIDE)[..., 0]) * region.lean - 1j
        field = field + region.grain * np.abs(field) * (slant / np.abs(slant)) ** 2
        room = free * zone
        for line in trace_furrows(field, room, region.spacing) if region.spacing else trace_folds(field, room):
            # No furrow is ruled: each wanders a little, and is deeper here than there.
            wander, unevenness = 5 * gaussian_filter1d(random.normal(size=(2, len(line))), 7, mode="wrap")
            sway = 0.04 * min(region.spacing or np.inf, 7.0) * np.tanh(wander)
            drawn = line + sway[:, None] * _tangents(line)[:, ::-1] * (1, -1)
            from_end = _STEP * np.minimum(np.arange(len(line)), np.arange(len(line))[::-1])
            share = (
                sample(free * ramp(0.0, 0.6, zone), line)
                * ramp(0, 5 * region.width, from_end)
                * (1 + 0.15 * np.tanh(unevenness))
            )
            cells, nearest, profile = _cross_section(drawn, region.width)
            for name in region.units:
                # Tethered skin folds sooner, and whichever way it is pushed.
                pushed = strains[name].across(line) + region.grain * np.abs(strains[name].at(line))
                depth = np.sqrt(np.maximum(pushed - _BUCKLES_AT, 0.0) / (1 + region.grain))
                depth = region.depth * depth / np.hypot(1, region.depth * depth / region.deepest)
                depth = gaussian_filter1d(depth, _STIFFNESS * region.width**2 / _STEP, mode="nearest")
                depths[name].flat[cells] += profile * (share * depth)[nearest]
    maps = []
    for sunk in depths.values():
        down_v, down_u = np.gradient(gaussian_filter(sunk, 0.5), CHART_SIDE / MAP_SIZE)
        hollow = np.maximum(sunk - gaussian_filter(sunk, _HOLLOW * MAP_SIZE / CHART_SIDE), 0.0)
        maps.append(np.stack([-down_u, -down_v, sunk, hollow], axis=-1))
    return np.array(maps, np.float32)


def trace_furrows(field: Array, zone: Array, spacing: float) -> Iterator[Array]:
    """Lines on the chart, the most compressed first. `field` is as in Strain, and `zone` is where they may lie."""
    grid = chart_grid(CHART_SIDE).reshape(-1, 2)
    urge = (np.abs(field) * zone**2).ravel()
    # None begins on the midline, where the skin is tethered: hence a frown's pair of lines.
    urge[np.abs(grid[:, 0]) < min(spacing / 2, 4.0)] = 0.0
    room = zone.copy()
    while urge.max() > _BUCKLES_AT:
        start = grid[urge.argmax()]
        heading = np.sqrt(sample(field, start)[0])
        back, forth = (_follow(field, room, start, sign * heading) for sign in (-1, 1))
        line = np.array([*back[::-1], start, *forth])
        distances = cKDTree(line).query(grid, distance_upper_bound=spacing)[0]
        if _STEP * len(line) < _SHORTEST:
            urge[distances < 1.5] = 0.0
            continue
        urge[distances < 0.95 * spacing] = 0.0
        room.flat[distances < 0.55 * spacing] = 0.0
        yield line


def trace_folds(field: Array, zone: Array) -> Iterator[Array]:
    """On each side, one line down the face: the cheek bulges where it is most compressed, and folds at its foot."""
    grid, compression = chart_grid(CHART_SIDE), np.abs(field) * ramp(0.0, 0.5, zone)
    u, v = grid[0, :, 0], grid[:, 0, 1]
    bending = _FOLD_BENDING * (u[:, None] - u) ** 2
    for side in (u > 0, u < 0):
        rows = np.flatnonzero((compression * side).max(axis=1) > _BUCKLES_AT)
        if len(rows) < _SHORTEST:
            continue
        # Row by row, the path to each cell that has relieved the most compression for the least swerving
        rows, relief, parents = np.arange(rows[0], rows[-1] + 1), np.zeros(len(u)), []
        for row in rows:
            parents.append((relief - bending).argmax(axis=1))
            relief = (relief - bending).max(axis=1) + compression[row] * side
        columns = [relief.argmax()]
        for parent in parents[:0:-1]:
            columns.append(parent[columns[-1]])
        heights = np.arange(v[rows[0]], v[rows[-1]], _STEP)
        crest = gaussian_filter1d(u[columns[::-1]], _FOLD_SMOOTHING, mode="nearest")
        yield np.column_stack([np.interp(heights, v[rows], crest - np.sign(crest) * _FOLD_FOOT), heights])


def _follow(field: Array, room: Array, place: Array, heading: complex) -> list[Array]:
    line: list[Array] = []
    while len(line) < CHART_SIDE / _STEP:
        doubled = sample(field, place)[0]
        if abs(doubled) < _BUCKLES_AT or sample(room, place)[0] < 0.03:
            break
        ridge = np.sqrt(doubled / abs(doubled))
        agreement = (ridge * np.conj(heading)).real / abs(heading)
        if abs(agreement) < _SHARPEST_TURN:
            break
        heading = ridge * np.sign(agreement)
        line.append(place := place + _STEP * np.array([heading.real, heading.imag]))
    return line


def _zone(region: Region, marks: Mapping[str, Array]) -> Array:
    grid, zone = chart_grid(CHART_SIDE), np.zeros((CHART_SIDE, CHART_SIDE))
    for side, mirror in (("left", (1, 1)), ("right", (-1, 1))):
        if all(f"{name}_{side}" in marks for name in region.between):
            middle = np.mean([marks[f"{name}_{side}"] for name in region.between], axis=0)
            u, v = np.moveaxis((grid - middle) * mirror - region.offset, -1, 0)
            reach = np.hypot((u + region.lean * v) / region.radii[0], v / region.radii[1])
            zone = np.maximum(zone, 1 - reach**2)
    return zone


def _away_from(margins: list[Array]) -> Array:
    """The margins of the lids and the lips are stiff."""
    points = np.concatenate([*margins, [2 * CHART_CORNER]])
    return ramp(2.5, 6.0, cKDTree(points).query(chart_grid(CHART_SIDE))[0])


def _tangents(line: Array) -> Array:
    return unit(np.gradient(line, axis=0))


def _cross_section(line: Array, width: float) -> tuple[Array, Array, Array]:
    """The map's cells near a furrow, the line's nearest point to each, and its share of that point's depth."""
    grid, reach = chart_grid(MAP_SIZE).reshape(-1, 2), 4 * width
    cells = np.flatnonzero(((grid > line.min(axis=0) - reach) & (grid < line.max(axis=0) + reach)).all(axis=1))
    distances, nearest = cKDTree(line).query(grid[cells])
    across = (grid[cells] - line[nearest]) * _tangents(line)[nearest, ::-1] @ (1, -1)
    floor = _ROUNDING * width
    return cells, nearest, np.exp((floor - np.hypot(across, floor)) / width) * ramp(reach, reach / 3, distances)
