"""What a mask lacks behind its openings: eyeballs, their sockets, the inside of the mouth, and teeth."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array, sheets, unit
from hefes_ros.avatar.imported.features import Pieces
from hefes_ros.avatar.imported.model import Material
from hefes_ros.avatar.imported.paint import Kind
from hefes_ros.avatar.imported.solid import Solid
from hefes_ros.avatar.rigging.openings import Opening

# With the kind that each is taken for. A pouch is of one piece with the skin, and moves as skin.
MATERIALS = {
    Material("eyeballs"): Kind.EYE,
    Material("eye sockets", (0.50, 0.22, 0.20)): Kind.SKIN,
    Material("inside of the mouth", (0.16, 0.025, 0.03)): Kind.SKIN,
    Material("teeth"): Kind.TEETH,
}
EYEBALL, SOCKET, MOUTH, TEETH = range(-len(MATERIALS), 0)  # they follow the model's own
_MOUTH_RINGS = ((2.0, 1.0, 0.5), (5.0, 1.15, 9.0), (22.0, 1.25, 15.0), (42.0, 0.8, 10.0))  # depth, width, added height
_SOCKET_RINGS = ((2.5, 1.0, 0.0), (9.0, 0.9, 0.0))
_TOOTH_EDGES = np.array([0.0, 0.2, 0.36, 0.52, 0.66, 0.8, 0.95])  # from the middle, in half widths of the mouth
_LID_GAP_MM = 0.7


def with_pouch(solid: Solid, opening: Opening, material: int) -> Solid:
    rim = solid.points[opening.loop]
    centre = (rim.min(axis=0) + rim.max(axis=0)) / 2
    arch = np.sqrt(np.maximum(1 - ((rim[:, 0] - centre[0]) / (np.ptp(rim[:, 0]) / 2)) ** 2, 0))
    arch[len(opening.upper) :] *= -1
    rings = [
        rim + np.column_stack([(rim[:, 0] - centre[0]) * (width - 1), arch * height, 0 * arch - depth])
        for depth, width, height in (_MOUTH_RINGS if material == MOUTH else _SOCKET_RINGS)
    ]
    # It begins with a copy of the rim, which is then joined to it.
    grid = np.array([rim, *rings, np.broadcast_to(rings[-1].mean(axis=0) - (0, 0, 4), rim.shape)])
    numbers = np.arange(grid.size // 3).reshape(grid.shape[:2]) + len(solid.points) - len(rim)
    numbers[0], numbers[-1] = opening.loop, numbers[-1, 0]
    numbers = np.c_[numbers, numbers[:, 0]]
    triangles = numbers.ravel()[sheets(np.zeros((*numbers.shape, 3)))[1]]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    return _with(solid, grid.reshape(-1, 3)[len(rim) : 1 - len(rim)], triangles, material)


def has_loose_teeth(solid: Solid, pieces: Pieces, lips: Opening) -> bool:
    is_within = (np.abs(pieces.middle - _front(solid, lips) + (0, 0, 30)) < (30, 20, 30)).all(axis=1)
    return bool((is_within & (np.abs(pieces.size[:, 0] - 45) < 42)).any())


def has_joined_teeth(solid: Solid, pieces: Pieces, lips: Opening) -> bool:
    """Whether the skin itself has a wall that faces forward, just behind the lips."""
    a, b, c = solid.points[solid.triangles[pieces.of[solid.triangles[:, 0]] == pieces.of[lips.upper[0]]].T]
    areas = np.cross(b - a, c - a) / 2
    is_behind = (np.abs((a + b + c) / 3 - _front(solid, lips) + (0, 0, 14)) < (12, 7, 10)).all(axis=1)
    return bool(areas[is_behind & (unit(areas)[:, 2] > 0.7), 2].sum() > 60)


def _front(solid: Solid, lips: Opening) -> Array:
    rim = solid.points[lips.loop]
    return np.r_[rim[:, :2].mean(axis=0), rim[:, 2].max()]


def with_teeth(solid: Solid, lips: Opening, is_in_thin_lips: bool) -> Solid:
    rim = solid.points[lips.loop]
    middle, half = (rim[:, 0].min() + rim[:, 0].max()) / 2, np.ptp(rim[:, 0]) / 2
    edges = np.r_[-_TOOTH_EDGES[:0:-1], _TOOTH_EDGES]
    across = edges[:-1, None] + np.diff(edges)[:, None] * (0.0, 0.1, 0.5, 0.9)
    across, notch = np.r_[across.ravel(), edges[-1]], np.r_[np.tile((0.5, 0.1, 0.0, 0.1), len(across)), 0.5]
    x = middle + half * across
    bite = np.mean(lips.edge_at(solid.points, np.array(middle))) - 1.5 + 1.5 * across**2
    # The arch stays behind the lips everywhere, also when a smile draws them back.
    arch = 15 * across**2
    front = (np.minimum(*lips.edge_at(solid.points, x, 2)) + arch).min() - (6.0 if is_in_thin_lips else 9.0) - arch
    for rise, behind in ((1, 0.0), (-1, 1.5)):  # the upper row bites over the lower
        rows = [(rise * notch, 0.6), (rise * 1.2, 0.0), (rise * 5.0, 0.0), (rise * 8.5, 0.8)][::-rise]
        points, triangles = sheets(
            np.array([np.column_stack([x, bite + y + behind, front - behind - back - notch]) for y, back in rows])
        )
        solid = _with(solid, points, triangles + len(solid.points), TEETH)
    return solid


def eyeball_behind(solid: Solid, lids: Opening) -> tuple[Array, float]:
    """The centre and the radius of a ball that fills the opening, and just stays behind its edges."""
    rim = solid.points[lids.loop]
    centre, radius = (rim.min(axis=0) + rim.max(axis=0)) / 2, 0.6 * np.ptp(rim[:, 0])
    centre[1] += 0.1 * np.ptp(rim[:, 1])
    room = (radius + _LID_GAP_MM) ** 2 - ((rim - centre)[:, :2] ** 2).sum(axis=1)
    return np.r_[centre[:2], (rim[:, 2] - np.sqrt(room.clip(0))).min()], float(radius)


def with_eyeball(solid: Solid, centre: Array, radius: float) -> Solid:
    """A blank one, which is given its iris as any other is."""
    polar, around = np.meshgrid(np.linspace(0.01, 2.2, 9), np.linspace(0, 2 * np.pi, 13), indexing="ij")
    ball, triangles = sheets(
        np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], -1)
    )
    return _with(solid, centre + radius * ball, triangles + len(solid.points), EYEBALL)


def _with(solid: Solid, points: Array, triangles: Array, material: int) -> Solid:
    # What is added turns with the head, as the face's nearest vertex does.
    nearest = np.linalg.norm(solid.points - points.mean(axis=0), axis=1).argmin()
    return replace(
        solid,
        points=np.r_[solid.points, points],
        weights=sparse.vstack([solid.weights, solid.weights[[nearest] * len(points)]], format="csr"),
        triangles=np.r_[solid.triangles, triangles],
        uvs=np.r_[solid.uvs, np.zeros((len(triangles), 3, 2), np.float32)],
        tints=np.r_[solid.tints, np.full((len(triangles), 3, 3), np.nan, np.float32)],
        material_of=np.r_[solid.material_of, np.full(len(triangles), len(solid.materials) + material)],
    )
