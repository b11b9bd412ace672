"""H-Anim's joints for a head: the root, the skull's base, and the seven of the face.

Displacers make the expressions. The jaw, lid and brow joints still hold their skin, for programs that only turn joints.
"""

from dataclasses import dataclass

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.formats.x3d.names import HINGES, LEFT_EYE, RIGHT_EYE, ROOT, SKULL

_ACROSS = np.array([1.0, 0.0, 0.0])
_BROW_PIVOT_M = np.array([0.0, 0.02, -0.05])  # from the eye's centre
_USUAL_JAW_PIVOT_M = np.array([0.0, -0.03, -0.06])


@dataclass(frozen=True)
class Joint:
    parent: str
    segment: str
    centre: Array
    weights: Array  # per vertex
    full_turn: float = 0.0  # radians about x at which it is most like its action units


def facial_joints(head: Head) -> dict[str, Joint]:
    """Parents come first. Each vertex's weights add up to 1."""
    turning, face = head.turning.clip(0, 1).astype(float), {}
    eyes = {LEFT_EYE: Tissue.LEFT_EYE, RIGHT_EYE: Tissue.RIGHT_EYE}
    for (name, tissue), centre in zip(eyes.items(), head.eye_centres, strict=True):
        face[name] = Joint(SKULL, name.removesuffix("_joint"), centre, turning * (head.tissue == tissue))
    left = turning - sum(joint.weights for joint in face.values())
    for name, channels in HINGES.items():
        motion = head.vertices(dict.fromkeys(channels, 1.0)) - head.points
        if name == "temporomandibular":
            segment, centre = "jaw", _jaw_pivot(head.points, motion)
        else:
            segment = name.removesuffix("_joint")
            centre = head.eye_centres[int(name.startswith("r_"))] + _BROW_PIVOT_M * ("brow" in name)
        shares, full_turn = _hinge(head.points - centre, motion)
        face[name] = Joint(SKULL, segment, centre, np.minimum(shares, left), full_turn)
        left = left - face[name].weights
    root, skull = Joint("", "sacrum", np.zeros(3), 1 - turning), Joint(ROOT, "skull", head.neck, left)
    return {ROOT: root, SKULL: skull} | face


def _most_moved(motion: Array) -> Array:
    travel = np.linalg.norm(motion, axis=1)
    return travel > 0.7 * travel.max()


def _jaw_pivot(points: Array, motion: Array) -> Array:
    """The axis about which the chin best turns as the jaw drops."""
    rows = _most_moved(motion)
    (_, y, z), (_, up, ahead) = points[rows].T, motion[rows].T
    ones = np.ones(len(y))
    system = np.concatenate([np.column_stack([-z, ones, 0 * y]), np.column_stack([y, 0 * y, -ones])])
    angle, *moments = np.linalg.lstsq(system, np.concatenate([up, ahead]), rcond=None)[0] if len(y) else np.zeros(3)
    pivot = np.array([0.0, moments[1], moments[0]]) / max(angle, 1e-9)
    return pivot if angle > 0.01 and np.linalg.norm(pivot - _USUAL_JAW_PIVOT_M) < 0.05 else _USUAL_JAW_PIVOT_M


def _hinge(arms: Array, motion: Array) -> tuple[Array, float]:
    """The share of the turn that each vertex takes, and the turn."""
    if not (rows := _most_moved(motion)).any():
        return np.zeros(len(arms)), 0.0
    sweep = np.cross(_ACROSS, arms)
    angles = (motion * sweep).sum(axis=1) / np.maximum((sweep**2).sum(axis=1), 1e-6)
    full_turn = float(np.percentile(np.abs(angles[rows]), 80) * np.sign(angles[rows].sum()))
    return ((angles / full_turn).clip(0, 1), full_turn) if full_turn else (np.zeros(len(arms)), 0.0)
