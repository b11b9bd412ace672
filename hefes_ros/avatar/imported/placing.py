"""Puts a model's units and axes right. Files are often wrong about both, so its shapes tell where the face is."""

import re
from dataclasses import dataclass

import numpy as np

from hefes_ros.avatar.geometry import Array, unit
from hefes_ros.avatar.imported.mapping import AXES, MILLIMETRES_PER, HeadMapping, nearest_unit
from hefes_ros.avatar.imported.model import Model
from hefes_ros.avatar.imported.solid import Solid
from hefes_ros.base.errors import HefesError

MOUTH_CHANNELS = ("AU12", "AU18", "AU24", "AU15", "AU20", "AU22", "AU26")
_BROW_CHANNELS = ("AU4", "AU1", "AU2")
_EYES_TO_MOUTH_MM, _BROWS_TO_EYES_MM, _WIDTH_MM, _EYES_TO_CROWN_MM = 70.0, 22.0, 160.0, 115.0
_HUMAN_SIZES = (0.7, 1.25)  # of those above; a head outside them is scaled to fit the picture


@dataclass(frozen=True)
class Placing:
    matrix: Array
    shift: Array  # then in millimetres, from about between the eyes
    description: str


def place(solid: Solid, model: Model, mapping: HeadMapping) -> Placing:
    lids, mouth = solid.centre_of("AU43"), solid.centre_of(*MOUTH_CHANNELS)
    lids = _region(solid, "(upper|lower).?eyelid") if lids is None else lids
    mouth = _region(solid, "vermill?ion") if mouth is None else mouth
    upper = lids if lids is not None else solid.centre_of(*_BROW_CHANNELS)
    activity = sum(np.asarray(abs(shape).sum(axis=1)).ravel() for shape in solid.shapes)
    if not np.any(activity):
        raise HefesError("its shapes move nothing")
    moving = solid.points[activity > 0.05 * np.max(activity)]
    face = next(centre for centre in (mouth, upper, moving.mean(axis=0)) if centre is not None)
    rising = -solid.motion("AU26", "AU43").sum(axis=0) if upper is None or mouth is None else upper - mouth
    up = mapping.up if mapping.up is not None else _axis(rising, np.array(model.up), mapping.forward)
    # The skull lies behind the face. Below the face may be shoulders, so only what is level with it or above counts.
    heights = solid.points @ up
    skull = solid.points[heights >= min(face @ up, np.median(moving @ up))]
    ahead = face - (skull.min(axis=0) + skull.max(axis=0)) / 2
    ahead -= up * (ahead @ up)
    ahead *= np.linalg.norm(ahead) > 0.1 * np.ptp(skull, axis=0).max()
    forward = mapping.forward if mapping.forward is not None else _axis(ahead, np.array(model.forward), up)
    turn = np.array([np.cross(up, forward), up, forward])

    across = skull @ turn[0]
    if upper is not None and mouth is not None and rising @ up > 0.15 * np.ptp(across):
        ideal = (_EYES_TO_MOUTH_MM + _BROWS_TO_EYES_MM * (lids is None)) / (rising @ up)
    elif np.ptp(across) > 1e-9:
        ideal = _WIDTH_MM / np.ptp(across)
    else:
        raise HefesError("its face has no width")
    name = mapping.unit or nearest_unit(ideal)
    scale = MILLIMETRES_PER[name]
    if not mapping.unit and not _HUMAN_SIZES[0] < scale / ideal < _HUMAN_SIZES[1]:
        scale, name = ideal, f"{ideal:.3g} mm"

    if upper is not None:
        height = upper @ up * scale - _BROWS_TO_EYES_MM * (lids is None)
    else:
        height = min(face @ up * scale + _EYES_TO_MOUTH_MM, heights.max() * scale - _EYES_TO_CROWN_MM / 2)
    depth = face @ forward * scale - (12.0 if face is upper else 18.0)
    middle = (across.min() + across.max()) / 2 * scale
    description = f"unit {name}, up {_name(up)}, forward {_name(forward)}"
    return Placing(turn * scale, -np.array([middle, height, depth]), description)


def _region(solid: Solid, pattern: str) -> Array | None:
    """The middle of the parts of this name. A head in H-Anim's regions may have a single shape, which tells little."""
    named = [n for n, material in enumerate(solid.materials) if re.search(pattern, material.name, re.IGNORECASE)]
    corners = solid.triangles[np.isin(solid.material_of, named)]
    return solid.points[corners].mean(axis=(0, 1)) if len(corners) else None


def _axis(evidence: Array, stated: Array, square_to: Array | None) -> Array:
    """The axis nearest to the evidence. What the file states has the benefit of the doubt."""
    axes = [
        axis for axis in (*np.eye(3)[[2, 1, 0]], *-np.eye(3)[[1, 2, 0]]) if square_to is None or not axis @ square_to
    ]
    if square_to is not None and square_to[2] > 0 and not evidence.any():
        stated = AXES["-y"]  # how programs with z up have a figure face
    return max(axes, key=lambda axis: axis @ unit(evidence) + 0.3 * (axis @ stated))


def _name(axis: Array) -> str:
    return next(name for name, known in AXES.items() if known @ axis > 0)
