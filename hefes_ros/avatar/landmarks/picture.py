"""Draws a level's numbered landmarks and its regions on a head without its hair."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps, patheffects
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from hefes_ros.avatar.geometry import Array, edges_of, rotation, unit, vertex_normals
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.avatar.landmarks.places import NO_REGION, find_landmarks, find_regions

_LAYOUT = "FS;FE;FM"
_TITLES = {"F": "front", "S": "left side", "E": "left eye", "M": "mouth"}
_CLOSE = {"left eye": ((-8, 66), (-13, 24)), "mouth": ((-38, 38), (-84, -41))}  # across and up, in mm
_LIGHT = unit(np.array([-0.3, 0.4, 0.87]))
_SKIN, _UNDER_HAIR = (0.87, 0.72, 0.63), "0.85"
_PARTED = {"AU25": 0.8, "AU26": 0.25}  # so that the teeth and the tongue show
_TINTS = colormaps["tab10"](np.arange(10))[:, :3]


def draw_landmarks(head: Head, level: int, path: Path, with_regions: bool = True, dpi: float = 130) -> None:
    vertices, points = np.array(list(find_landmarks(head, level).values())), 1e3 * head.vertices(_PARTED)
    triangles = head.triangles[head.tissue[head.triangles[:, 0]] != Tissue.HAIR]
    colours = _colours(head, triangles, find_regions(head, level) if with_regions else None)
    normals, (x, y, z) = vertex_normals(points, triangles), points[vertices].T
    is_close = {
        name: (x > across[0]) & (x < across[1]) & (y > up[0]) & (y < up[1]) & (z > 0)
        for name, (across, up) in _CLOSE.items()
    }
    views = {
        "front": ((-85, 85), (-135, 120), z > -75),
        "left side": ((-55, 170), (-135, 120), (x > -1) & (z < 0)),
        **{name: (*extent, is_close[name]) for name, extent in _CLOSE.items()},
    }
    figure = Figure(figsize=(12, 10), layout="constrained")
    ratios = {"width_ratios": [3, 2], "height_ratios": [2, 1, 1.15]}
    for letter, axes in figure.subplot_mosaic(_LAYOUT, gridspec_kw=ratios).items():
        name = _TITLES[letter]
        across, up, is_shown = views[name]
        turn = rotation(-np.pi / 2 * (name == "left side"), 0.0).T
        seen, lit = points @ turn, 0.62 + 0.38 * (normals @ turn @ _LIGHT)[triangles].mean(axis=1)
        if name == "left side":  # where long hair hides the skin, there is none
            skull = seen[: len(head.cage)][points[: len(head.cage), 1] > -40, :2]
            skull = skull[skull[:, 0] > 20]
            axes.fill(*skull[ConvexHull(skull).vertices].T, color=_UNDER_HAIR, linewidth=0, zorder=0)
        _surface(axes, seen, triangles, colours * lit[:, None])
        for index in np.flatnonzero(is_shown).tolist():
            _mark(axes, seen[vertices[index]], index + 1)
        axes.set(xlim=across, ylim=up, aspect=1, title=f"LOE {level}, {name}" if name == "front" else name)
        axes.set_axis_off()
    figure.savefig(path, dpi=dpi)


def _colours(head: Head, triangles: Array, regions: Array | None) -> Array:
    """Per triangle. No two regions that touch have the same tint."""
    x, y, z = head.points.T
    is_plain = (head.tissue == Tissue.SKIN) & ((np.abs(x) > 0.056) | (y > 0.03) | (z < -0.005))
    colours = np.where(is_plain[:, None], _SKIN, head.colours ** (1 / 2.2))[triangles].mean(axis=1)
    if regions is None:
        return colours
    touching, tints = np.zeros((regions.max() + 2,) * 2, bool), np.full(regions.max() + 2, -1)
    touching[tuple(regions[edges_of(triangles)[0]].T)] = True
    for region in range(regions.max() + 1):
        taken = tints[touching[region] | touching[:, region]]
        tints[region] = min(range(len(_TINTS)), key=lambda tint: (tint in taken, (tint - region) % len(_TINTS)))
    own = np.sort(regions[triangles], axis=1)[:, 1]
    shares = np.where(head.tissue[triangles[:, 0]] == Tissue.SKIN, 0.27, 0.12) * (own != NO_REGION)
    return colours + (_TINTS[tints[own]] - colours) * shares[:, None]


def _surface(axes: Axes, points: Array, triangles: Array, colours: Array) -> None:
    order = np.argsort(points[triangles, 2].mean(axis=1))
    corners: Any = points[triangles[order], :2]  # an array is much faster than the list that it is typed for
    faces = PolyCollection(corners, facecolors=colours[order].clip(0, 1), antialiaseds=False, linewidths=0)
    axes.add_collection(faces, autolim=False)


def _mark(axes: Axes, point: Array, number: int) -> None:
    axes.plot(*point[:2], "o", color="navy", markersize=4.5, markeredgecolor="white", markeredgewidth=0.6)
    halo = [patheffects.withStroke(linewidth=1.8, foreground="white")]
    axes.annotate(str(number), tuple(point[:2]), (2, 2), textcoords="offset points", fontsize=8, path_effects=halo)
