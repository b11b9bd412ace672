"""What the skin may not pass through: the other lip or lid, the eyeballs, the teeth and the tongue."""

from typing import TYPE_CHECKING

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.lids import LID_OVERLAP_MM
from hefes_ros.avatar.skin.kernels import Contacts, clearance

if TYPE_CHECKING:
    from hefes_ros.avatar.skin.anatomy import Anatomy

_LIP_REACH_MM = 9.0
_COLUMN_MM = 1.3
_LID_THICKNESS_MM = 0.8
_TOOTH_GAP_MM = 0.8
_EDGE_GAP_MM = 0.5  # the drawn lip cuts the corner between two vertices
_TOOTH_THICKNESS_MM = 7.0
_ARCH_DEPTH_MM = 42.0
_BEARINGS = np.linspace(-1, 1, 33)
_SECTIONS_MM = np.array([-36.0, -28, -21, -15, -10, -6, -3, 0])  # from the tongue's tip
_TONGUE_REACH_MM = 28.0
_TONGUE_PRESS_MM = 6.0
_LIP_HEIGHT_KEPT = 0.7  # when it is pressed on the tongue


def no_contacts() -> Contacts:
    vertices = np.zeros(0, np.uint32)
    return Contacts(
        pairs=np.zeros((0, 2), np.uint32),
        pair_play=np.zeros(0),
        rims=vertices,
        rim_starts=np.zeros(1, np.int64),
        rim_overlaps=np.zeros(0),
        lid_vertices=vertices,
        eyeballs=np.zeros((0, 4)),
        lip_vertices=vertices,
        lip_clearance=np.zeros((0, 2)),
        arches=np.zeros((2, 2, 2)),
        arch_axis=np.zeros(2),
        tongue_vertices=vertices,
        tongue_sides=np.zeros((0, 2), np.int64),
        tongue_clearance=np.zeros(0),
        tongue_sections=np.zeros((2, 6)),
        tongue_bed=np.zeros(2),
    )


def find_contacts(anatomy: "Anatomy", tongue: Array, tongue_path: Array) -> Contacts:
    """`tongue` holds points of its surface, and `tongue_path` their offsets for each mm that its tip comes forward."""
    contacts = _with_tongue(no_contacts(), anatomy, tongue, tongue_path)
    for added in (_with_lips, _with_rims, _with_eyeballs, _with_teeth):
        contacts = added(contacts, anatomy)
    return contacts


def _with_lips(contacts: Contacts, anatomy: "Anatomy") -> Contacts:
    """Every vertex of one lip against those of the other in its column, since a lip that rolls meets with any."""
    x, y, _ = anatomy.points.T
    corners = x[anatomy.margins["upper_lip"][[0, -1]]]
    is_lip = (anatomy.from_lips < _LIP_REACH_MM * anatomy.size) & (x > corners[0]) & (x < corners[1])
    upper, lower = np.flatnonzero(is_lip & (anatomy.lip_side < 0.3)), np.flatnonzero(is_lip & (anatomy.lip_side > 0.7))
    rows, columns = np.nonzero(np.abs(x[upper, None] - x[lower]) < _COLUMN_MM * anatomy.size)
    pairs = np.column_stack([upper[rows], lower[columns]])
    play = np.maximum(y[pairs[:, 0]] - y[pairs[:, 1]], 0.0)
    return contacts._replace(pairs=pairs.astype(np.uint32), pair_play=play)


def _with_rims(contacts: Contacts, anatomy: "Anatomy") -> Contacts:
    x, y, _ = anatomy.points.T
    rims, overlaps = [], []
    for opening, least in (("lip", 1e-3), ("lid_left", LID_OVERLAP_MM), ("lid_right", LID_OVERLAP_MM)):
        upper, lower = anatomy.margins[f"upper_{opening}"], anatomy.margins[f"lower_{opening}"]
        along = x[np.r_[upper, lower]]
        # A modeller seals the lips by letting them overlap a little. They may keep that much.
        sealed = (np.interp(along, x[lower], y[lower]) - np.interp(along, x[upper], y[upper])).max()
        rims += [upper, lower]
        overlaps.append(max(sealed, 0.0) + least)
    starts = np.cumsum([0, *map(len, rims)], dtype=np.int64)
    return contacts._replace(
        rims=np.concatenate(rims).astype(np.uint32), rim_starts=starts, rim_overlaps=np.array(overlaps)
    )


def _with_eyeballs(contacts: Contacts, anatomy: "Anatomy") -> Contacts:
    centres = anatomy.eye_centres[(anatomy.points[:, 0] < anatomy.eye_centres[:, 0].mean()).astype(int)]
    away = anatomy.points - centres
    distances = np.linalg.norm(away, axis=1)
    is_near = (distances > anatomy.eye_radius) & (distances < 1.8 * anatomy.eye_radius)
    vertices = np.flatnonzero(is_near & (away[:, 2] > 0.4 * distances))
    least = np.minimum(distances[vertices] - 1e-6, anatomy.eye_radius + _LID_THICKNESS_MM)
    return contacts._replace(
        lid_vertices=vertices.astype(np.uint32), eyeballs=np.column_stack([centres[vertices], least])
    )


def _with_teeth(contacts: Contacts, anatomy: "Anatomy") -> Contacts:
    if not all(len(row) for row in anatomy.teeth):
        return contacts
    axis = np.array([anatomy.teeth[0][:, 0].mean(), anatomy.teeth[0][:, 2].max() - _ARCH_DEPTH_MM * anatomy.size])
    if anatomy.teeth[1][:, 2].max() <= axis[1]:
        return contacts
    arches = np.array([_arch(row, axis, sign) for row, sign in zip(anatomy.teeth, (-1, 1), strict=True)])
    near = np.flatnonzero((anatomy.from_lips < 22 * anatomy.size) & (anatomy.points[:, 2] > axis[1]))
    around = anatomy.points[near] - (axis[0], 0, axis[1])
    clear = np.array([[clearance(arches, row, *point)[0] for row in (0, 1)] for point in around]).reshape(-1, 2)
    # The rest is the palate and the floor of the mouth.
    is_outside = (clear.min(axis=1) > -2.0) | (anatomy.from_lips[near] < 12 * anatomy.size)
    return contacts._replace(
        lip_vertices=near[is_outside].astype(np.uint32),
        lip_clearance=np.minimum(clear[is_outside] - 1e-6, _TOOTH_GAP_MM),
        arches=arches,
        arch_axis=axis,
    )


def _with_tongue(contacts: Contacts, anatomy: "Anatomy", tongue: Array, path: Array) -> Contacts:
    if not len(tongue):
        return contacts
    (x, y, z), sections = tongue.T, []
    middle = (x.min() + x.max()) / 2
    for ahead in z.max() + _SECTIONS_MM * anatomy.size:
        away = np.abs(z - ahead)
        is_near = away <= away.min() + 2.5 * anatomy.size
        top, bottom, width = y[is_near].max(), y[is_near].min(), np.abs(x[is_near] - middle).max()
        _, rise, run = path[away.argmin()]
        sections.append((ahead, (top + bottom) / 2, (top - bottom) / 2, width, run, rise))
    (x, y, _), lip = anatomy.points.T, anatomy.points[anatomy.margins["lower_lip"]]
    is_near, from_middle = anatomy.from_lips < _TONGUE_REACH_MM * anatomy.size, np.abs(anatomy.lip_side - 0.5)
    corners, lips = np.flatnonzero(is_near & (from_middle < 0.3)), np.flatnonzero(is_near & (from_middle > 0.2))
    signs = np.r_[np.sign(x[corners] - middle), np.sign(0.5 - anatomy.lip_side[lips])]
    heights = np.maximum(signs[len(corners) :] * (y - np.interp(x, *lip.T[:2]))[lips], 0.0)
    return contacts._replace(
        tongue_vertices=np.r_[corners, lips].astype(np.uint32),
        tongue_sides=np.column_stack([np.repeat((0, 1), (len(corners), len(lips))), signs]).astype(np.int64),
        tongue_clearance=np.r_[np.full(len(corners), _TOOTH_GAP_MM), _LIP_HEIGHT_KEPT * heights],
        tongue_sections=np.array(sections),
        tongue_bed=np.array([middle, np.interp(middle, *lip.T[:2]) - _TONGUE_PRESS_MM * anatomy.size]),
    )


def _arch(teeth: Array, axis: Array, towards_bite: int) -> Array:
    """The outermost radius and the biting edge, at each bearing."""
    across, ahead = (teeth[:, [0, 2]] - axis).T
    radii = np.hypot(across, ahead)
    is_near = (np.abs(across / radii - _BEARINGS[:, None]) < 0.07) & (ahead > 0)
    radius = np.where(is_near, radii, -np.inf).max(axis=1)
    is_near &= radii > radius[:, None] - _TOOTH_THICKNESS_MM
    edge, is_known = np.where(is_near, towards_bite * teeth[:, 1], -np.inf).max(axis=1), is_near.any(axis=1)
    radius, edge = (np.interp(_BEARINGS, _BEARINGS[is_known], values[is_known]) for values in (radius, edge))
    return np.column_stack([radius, towards_bite * (edge + _EDGE_GAP_MM)])
