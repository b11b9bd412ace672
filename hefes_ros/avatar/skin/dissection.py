"""Tells a head's skin from its teeth, its tongue and the hair that rides on it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, incidence, ramp
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.avatar.skin.anatomy import SIDES, Anatomy
from hefes_ros.avatar.skin.margins import find_margins

_USUAL_EYE_RADIUS_MM = 12.0


@dataclass(frozen=True)
class Dissection:
    anatomy: Anatomy
    # Vertices of the cage
    skin: Array
    jaw: Array  # all that moves rigidly with it, the tongue too
    tongue: Array
    riders: Array  # lashes, brows, beards and the like
    riding: sparse.csr_matrix  # (riders, cage): the offsets that they follow


def dissect(head: Head, rig_landmarks: Mapping[str, Array]) -> Dissection:
    cage, surface = head.cage.astype(float) * 1e3, head.points.astype(float) * 1e3
    mouth = _bound_by(head, Tissue.MOUTH)
    # Where teeth and skin are of one piece, a vertex that is hemmed in by teeth is one of theirs.
    members = incidence(head.quads, len(cage))
    touching = members.T @ np.isin(head.quads, mouth).sum(axis=1)
    mouth = np.union1d(mouth, np.flatnonzero(touching > 0.4 * head.quads.shape[1] * members.getnnz(axis=0)))
    faces = head.quads[np.isin(head.quads, np.setdiff1d(_bound_by(head, Tissue.SKIN), mouth)).all(axis=1)]
    margins = find_margins(head, faces)
    pieces = _pieces(incidence(faces, len(cage)))
    skin = np.flatnonzero(np.isin(pieces, pieces[np.concatenate(list(margins.values()))]))
    jaw, tongue = _jaw_and_tongue(head, mouth)
    in_mouth, teeth_binding = surface[head.span(Tissue.MOUTH)], abs(head.binding[head.span(Tissue.MOUTH)])
    on_jaw, on_tongue = (teeth_binding @ np.isin(np.arange(len(cage)), part) > 0.5 for part in (jaw, tongue))
    eye_centres = head.eye_centres.astype(float) * 1e3
    eyeball = np.linalg.norm(surface[head.span(Tissue.LEFT_EYE)] - eye_centres[0], axis=1)
    anatomy = Anatomy(
        cage[skin],
        np.searchsorted(skin, faces[np.isin(faces[:, 0], skin)]),
        {name: np.searchsorted(skin, margin) for name, margin in margins.items()},
        eye_centres,
        float(np.median(eyeball)) if len(eyeball) else _USUAL_EYE_RADIUS_MM,
        (in_mouth[~on_jaw], in_mouth[on_jaw & ~on_tongue]),
        rig_landmarks,
        head.counterparts * 1e3,
    )
    flesh = np.union1d(skin, mouth)
    riders = np.setdiff1d(head.quads, np.r_[flesh, _bound_by(head, Tissue.LEFT_EYE), _bound_by(head, Tissue.RIGHT_EYE)])
    riders = np.intersect1d(riders, head.shapes.indices // 3)  # what no shape moves, such as a fringe, is the skull's
    return Dissection(anatomy, skin, jaw, tongue, riders, _riding(head, cage, riders, flesh, margins))


def _bound_by(head: Head, tissue: Tissue) -> Array:
    return np.unique(head.binding[head.span(tissue)].indices)


def _pieces(members: sparse.spmatrix) -> Array:
    """A label for each column, shared by those that rows join."""
    return connected_components(abs(members).T @ abs(members), directed=False)[1]


def _jaw_and_tongue(head: Head, mouth: Array) -> tuple[Array, Array]:
    if head.margins:
        # On our own heads the upper teeth are not in the cage. The lower hang on a few vertices, the tongue on many.
        pieces = _pieces(head.binding[head.span(Tissue.MOUTH)][:, mouth])
        return mouth, mouth[pieces == np.bincount(pieces).argmax()]
    # Nothing in a model says which teeth are the lower ones, except that its jaw moves them.
    jaw = mouth[np.linalg.norm(head.cage_offsets({"AU26": 1.0})[mouth], axis=1) > 1.5e-3]
    return jaw, jaw[head.cage_offsets({"AU19": 1.0})[jaw, 2] > 3e-3]


def _riding(head: Head, cage: Array, riders: Array, flesh: Array, margins: dict[str, Array]) -> sparse.csr_matrix:
    """Each follows the flesh nearest to it, less and less with distance. A lash follows the edge of its own lid."""
    distances, nearest = cKDTree(cage[flesh]).query(cage[riders], 3)
    carriers, shares = flesh[nearest], 1 / (distances + 0.1) ** 2
    shares *= (ramp(20, 8, distances[:, 0]) / shares.sum(axis=1))[:, None]
    pieces = _pieces(incidence(head.quads[np.isin(head.quads, riders).all(axis=1)], len(cage)))[riders]
    x, y, _ = cage[riders].T
    for side in SIDES:
        upper, lower = margins[f"upper_lid_{side}"], margins[f"lower_lid_{side}"]
        from_rim = cKDTree(cage[np.r_[upper, lower]]).query(cage[riders])[0]
        is_lash = np.isin(pieces, pieces[from_rim < 3]) & ~np.isin(pieces, pieces[from_rim > 18])
        top, bottom = (np.interp(x, *cage[margin, :2].T) for margin in (upper, lower))
        is_upper = y > bottom + (top - bottom) / 3
        for margin, is_own in ((upper, is_lash & is_upper), (lower, is_lash & ~is_upper)):
            place = np.interp(x[is_own], cage[margin, 0], np.arange(len(margin))).clip(0, len(margin) - 1.001)
            carriers[is_own] = margin[place.astype(int)[:, None] + (0, 1, 1)]
            shares[is_own] = np.column_stack([1 - place % 1, place % 1, 0 * place])
    starts = np.arange(0, shares.size + 1, 3)
    return sparse.csr_matrix((shares.ravel().astype(np.float32), carriers.ravel(), starts), (len(riders), len(cage)))
