"""Finds the moment of a take at which the face is at rest.

Muscles only pull. Seen from the neutral face, every other moment is some sum of action units; seen from a smile, the
neutral face would need less than none of one. So the neutral face is the one from which the take fits best.
"""

import numpy as np

from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.formats.mocap.face_fit import FaceFit, MarkerSet

WINDOW_S = 0.2
_MOST_WINDOWS = 400
_CANDIDATES = 8  # of each kind
_JUDGES = 40
_MISFIT_MM, _BETWEEN_FACES_MM = 0.2, 2.0
_MOVEMENT = 0.02  # what decides between faces that fit alike, such as lids a little higher or lower
_START = 0.9  # a take usually begins at rest
_SAME_MM = 0.25


def find_neutral(positions: np.ndarray, seen: Mask, rate: float, markers: MarkerSet) -> tuple[Floats, float]:
    """The neutral face, and its time. `positions` are in the default head's axes, with their gaps bridged."""
    width = min(max(round(WINDOW_S * rate), 1), len(positions))
    starts = np.unique(
        np.linspace(0, len(positions) - width, min(2 * len(positions) // width, _MOST_WINDOWS), dtype=int)
    )
    covered = np.array([seen[start : start + width].mean() for start in starts])
    starts = starts[covered >= min(0.999 * covered.max(), np.median(covered))]
    faces = np.array([positions[start : start + width].mean(axis=0, dtype=float) for start in starts])
    fit, everywhere = FaceFit(markers, faces[0], np.ones(3)), np.ones(len(markers.places), dtype=bool)
    flat = faces.reshape(len(faces), -1)

    from_default = ((faces - markers.rest) * markers.on_face[:, None]).reshape(flat.shape)
    activity = fit.inverse(markers.on_face, _BETWEEN_FACES_MM).poses(from_default).sum(axis=1)
    varied = _most_varied(flat, _JUDGES)
    judges = flat[np.r_[varied, np.arange(0, len(flat), len(flat) // _JUDGES + 1)]]
    candidates = np.unique(np.r_[0, len(flat) - 1, np.argsort(activity)[:_CANDIDATES], varied[:_CANDIDATES]])
    inverse = fit.inverse(everywhere, _MISFIT_MM)
    scores = [
        (inverse.misfits(judges - flat[each]).mean() + _MOVEMENT * np.abs(judges - flat[each]).mean())
        * (_START if each == 0 else 1.0)
        for each in candidates
    ]
    best = candidates[np.argmin(scores)]
    alike = np.abs(flat - flat[best]).max(axis=1) < 2 * _SAME_MM
    return np.median(faces[alike], axis=0), (starts[best] + width / 2) / rate


def _most_varied(faces: Floats, count: int) -> np.ndarray:
    """Each next one is the furthest from those before."""
    chosen, distances = [0], np.full(len(faces), np.inf)
    for _ in range(min(count, len(faces)) - 1):
        distances = np.minimum(distances, np.linalg.norm(faces - faces[chosen[-1]], axis=1))
        chosen.append(int(distances.argmax()))
    return np.array(chosen)
