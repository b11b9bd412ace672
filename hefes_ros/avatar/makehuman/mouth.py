"""Teeth, gums and tongue."""

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import MIRROR, Array, blend, ramp, sheets, subdivide, triangulate, vertex_normals
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.makehuman.cage import Cage
from hefes_ros.avatar.makehuman.parts import Part

# From the middle outwards: each tooth's width, and how far its corners are rounded off
_UPPER = ((8.2, 0.6), (6.3, 1.0), (7.2, 1.9), (6.6, 1.6), (6.6, 1.4), (9.5, 1.0), (9.0, 1.0))
_LOWER = ((5.2, 0.4), (5.6, 0.5), (6.4, 1.3), (6.8, 1.3), (6.8, 1.2), (10.0, 0.9), (9.5, 0.9))
_CROWN_MM = 10.5
_BEHIND_LIP_MM = (6.2, 8.6)  # the upper and the lower row
_ROOM_MM = 0.95  # between the arch and the inside of a lip
_WIDTHS = np.linspace(1.0, 0.8, 9)
_SETBACK_PER_WIDTH_MM = 12.0  # a twelfth less width shows about as much as 1 mm more depth
_GUM = (0.80, 0.42, 0.44)


def build_mouth(cage: Cage) -> list[Part]:
    lips = cage.points[cage.margins["upper_lip"]]
    _, y, z = lips[np.abs(lips[:, 0]).argmin()]
    parts = [_tongue(cage)]
    width, setback = _fitted(cage, y, z)
    for teeth, below, behind, towards_root in zip((_UPPER, _LOWER), (2.2, 1.6), _BEHIND_LIP_MM, (1, -1), strict=True):
        for grids, colours, gloss in _row(np.array(teeth), towards_root):
            left, triangles = sheets(grids * (width, 1, 1) + (0, y - below, z - behind - setback))
            normals = vertex_normals(left, triangles) * -towards_root
            points = np.concatenate([left, left * MIRROR])
            parts.append(
                Part(
                    Tissue.MOUTH,
                    points,
                    np.concatenate([triangles, triangles + len(left)]),
                    np.concatenate([normals, normals * MIRROR]),
                    np.tile(np.broadcast_to(colours, grids.shape).reshape(-1, 3), (2, 1)),
                    gloss,
                    _with_jaw(cage, points) if towards_root < 0 else None,
                    light=1.0,
                )
            )
    return parts


def _fitted(cage: Cage, lip_y: float, lip_z: float) -> tuple[float, float]:
    """The arches' width, and how much further back they stand, so that they clear the lips of a small mouth."""
    skin = np.unique(cage.quads)
    from_lip = cKDTree(cage.reference[cage.margins["upper_lip"]]).query(cage.reference[skin])[0]
    x, y, z = cage.points[skin[from_lip < 10]].T
    fronts = lip_z - np.where(y > lip_y - 2.5, *_BEHIND_LIP_MM) + _arch_z(x / _WIDTHS[:, None])
    setbacks = (fronts + _ROOM_MM - z).max(axis=1).clip(0)
    best = (setbacks - _SETBACK_PER_WIDTH_MM * _WIDTHS).argmin()
    return _WIDTHS[best], setbacks[best]


def _arch_z(x: Array) -> Array:
    return -0.016 * x**2 - 3.2e-5 * x**4


def _on_arch(along: Array, height: Array, out: Array) -> Array:
    """The point that is `along` the dental arch from its middle, and `out` from it."""
    x = np.linspace(0, 30, 300)
    z = _arch_z(x)
    arc, slope = np.r_[0, np.cumsum(np.hypot(np.diff(x), np.diff(z)))], np.arctan(-np.gradient(z, x))
    x, z, slope = (np.interp(along, arc, values) for values in (x, z, slope))
    return np.stack(np.broadcast_arrays(x + out * np.sin(slope), height, z + out * np.cos(slope)), axis=-1)


def _row(teeth: Array, towards_root: int) -> list[tuple[Array, Array, float]]:
    """The left half of a row of teeth, and its gum, as grids."""
    widths, rounding = teeth.T[:, :, None, None]
    across = np.array([-1.0, -0.86, -0.5, 0.0, 0.5, 0.86, 1.0])
    along = np.cumsum(widths, axis=0) - widths / 2 * (1 - across)
    rise = np.array([0.12, 0.0, 0.07, 0.45, 0.8, 1.0])[:, None]  # from behind the biting edge, up the front
    edge = rounding * across**4 * (1 - rise) + 0.07 * along * (towards_root > 0)
    out = 0.7 * np.sqrt(1 - across**2) - 0.6 * rise**2 - (rise == 0.12) * (1.5 + 0.12 * along) - (rise == 0) * 0.4
    crowns = _on_arch(along + 0 * rise, towards_root * (_CROWN_MM * rise + edge), out)
    enamel = blend((1.0, 0.98, 0.94), (0.96, 0.90, 0.78), ramp(0.3, 1.2, rise + 0 * across))
    enamel = enamel * (1 - 0.2 * across[:, None] ** 8)
    scallop = (_CROWN_MM - 0.7 - 1.8 * np.abs(across) ** 2.5 + 0 * along).ravel()
    heights = np.stack([scallop, scallop + 1.2, np.full_like(scallop, 12.5), np.full_like(scallop, 17.0)])
    gum = _on_arch(along.ravel(), towards_root * heights, np.array([[0.1], [0.4], [0.0], [-3.0]]))
    return [(crowns, enamel, 0.12), (gum, np.array(_GUM), 0.08)]


def _with_jaw(cage: Cage, points: Array) -> sparse.csr_matrix:
    """Each point as an affine mix of the jaw's vertices."""
    anchors = np.column_stack([cage.points[cage.jaw], np.ones(len(cage.jaw))])
    shares = np.column_stack([points, np.ones(len(points))]) @ np.linalg.pinv(anchors)
    return sparse.csr_matrix(shares) @ sparse.identity(len(cage.points), format="csr")[cage.jaw]


def _tongue(cage: Cage) -> Part:
    binding, quads = subdivide(cage.tongue_quads, len(cage.points))
    used = np.unique(quads)
    binding, quads = binding[used], np.searchsorted(used, quads)
    points = binding @ cage.points
    colours = blend((0.70, 0.32, 0.35), (0.82, 0.43, 0.45), ramp(0, 5, np.abs(points[:, 0])))
    return Part(Tissue.MOUTH, points, triangulate(quads), vertex_normals(points, quads), colours, 0.06, binding, 1.0)
