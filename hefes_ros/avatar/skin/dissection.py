"""Tells a head's skin from its teeth and tongue."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.avatar.skin.anatomy import SIDES, Anatomy
from hefes_ros.base.errors import HefesError

_MARGINS = [f"{half}_{part}" for half in ("upper", "lower") for part in ("lip", *(f"lid_{side}" for side in SIDES))]


@dataclass(frozen=True)
class Dissection:
    anatomy: Anatomy
    # Vertices of the cage
    skin: Array
    jaw: Array  # all that moves rigidly with it, the tongue too
    tongue: Array


def dissect(head: Head, rig_landmarks: Mapping[str, Array]) -> Dissection:
    if any(len(head.margins.get(name, ())) < 3 for name in _MARGINS):
        raise HefesError("the physical skin cannot find this head's lips and lids; use the skin 'blendshape' for it")
    skin, points = np.unique(head.quads), head.points.astype(float) * 1e3
    mouth = head.binding[head.span(Tissue.MOUTH)]
    jaw = np.setdiff1d(mouth.indices, skin)
    # The lower teeth hang on a few vertices of the cage, and the tongue on many.
    bound = abs(mouth[:, jaw])
    _, pieces = connected_components(bound.T @ bound, directed=False)
    is_tongue = pieces == np.bincount(pieces).argmax()
    rows = (mouth.getnnz(axis=1) == 0, bound[:, ~is_tongue].getnnz(axis=1) > 0)
    eye_centres = head.eye_centres.astype(float) * 1e3
    anatomy = Anatomy(
        head.cage[skin].astype(float) * 1e3,
        np.searchsorted(skin, head.quads),
        {name: np.searchsorted(skin, head.margins[name]) for name in _MARGINS},
        eye_centres,
        float(np.median(np.linalg.norm(points[head.span(Tissue.LEFT_EYE)] - eye_centres[0], axis=1))),
        (points[head.span(Tissue.MOUTH)][rows[0]], points[head.span(Tissue.MOUTH)][rows[1]]),
        rig_landmarks,
    )
    return Dissection(anatomy, skin, jaw, jaw[is_tongue])
