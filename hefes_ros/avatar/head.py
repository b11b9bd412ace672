"""A head, and where its vertices are in a pose. Metres; x to the face's left, y up, z forward, from between the eyes.

Shapes move a coarse *cage*. The drawn *surface* (smooth skin, brows, lashes, teeth) follows the cage through one sparse
matrix, so another model of the skin has only the cage to move.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy import sparse

from hefes_ros.avatar.blendshapes import Blendshapes
from hefes_ros.avatar.geometry import Array, rotation
from hefes_ros.avatar.rig import Rig
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, Floats

Pose = Floats | Mapping[str, float]
_GAZE = [STANDARD.index["eye_yaw"], STANDARD.index["eye_pitch"]]
_NECK = [STANDARD.index["head_yaw"], STANDARD.index["head_pitch"], STANDARD.index["head_roll"]]


class Tissue(IntEnum):
    """The surface's vertices are in this order."""

    SKIN = 0
    HAIR = 1
    MOUTH = 2
    LEFT_EYE = 3
    RIGHT_EYE = 4
    LEFT_GLINT = 5
    RIGHT_GLINT = 6


def as_pose(pose: Pose) -> Floats:
    """Values by name, or one per channel, as a pose within the standard channels' ranges."""
    values = STANDARD.pose(pose) if isinstance(pose, Mapping) else np.asarray(pose, dtype=float)
    if values.ndim != 1 or len(values) < len(STANDARD) or not np.isfinite(values).all():
        raise HefesError(f"a pose is a finite number for each of the {len(STANDARD)} channels")
    return STANDARD.clamp(values[: len(STANDARD)])


@dataclass(frozen=True, eq=False)
class Head:
    rig: Rig
    # Per vertex of the cage
    cage: Array
    quads: Array
    shapes: sparse.csc_matrix  # (3 x vertices, shapes)
    shape_light: sparse.csc_matrix  # (2 x vertices, shapes): how each changes `light`
    lids: Array  # (vertices, 2): the share of its movement that the left and the right lid's closure takes over
    margins: Mapping[str, Array]  # the vertices along each lid and lip, from the face's right to its left
    # Per vertex of the surface
    points: Array
    triangles: Array
    binding: sparse.csr_matrix  # (surface, cage)
    tissue: Array
    normals: Array
    colours: Array  # linear RGB
    gloss: Array
    light: Array  # (vertices, 2): the share of the sky, and of the key light, that reaches it
    creases: sparse.csc_matrix  # (4 x vertices, creases): the change of its normal, and its darkening
    crease_gains: Array  # (channels, creases)
    turning: Array  # the share of the head's turn that it follows
    # Joints
    eye_centres: Array  # left, right
    neck: Array
    # In place of `margins`, on a user's head: those of them that were found, as vertices of the surface
    openings: Mapping[str, Array] = field(default_factory=dict)
    marks: Mapping[str, Array] = field(default_factory=dict)  # landmarks whose vertices are known, and not sought
    # On a head rigged from its feature points: (points, 2, 3), each on this head and on the default one
    counterparts: Array = field(default_factory=lambda: np.zeros((0, 2, 3)))

    @property
    def edges(self) -> Mapping[str, Array]:
        """The surface's vertices along each lid and lip that the head is known to have."""
        return self.margins or self.openings

    def cage_offsets(self, pose: Pose) -> Array:
        """Evaluates the blendshapes: how far each vertex of the cage is from rest."""
        return self._movement.at(as_pose(pose))

    def light_offsets(self, pose: Pose) -> Array:
        return self._lighting.at(as_pose(pose))

    def vertices(self, pose: Pose, offsets: Array | None = None) -> Array:
        """The drawn surface, with gaze and head pose. `offsets` of the cage take the place of the blendshapes'."""
        pose = as_pose(pose)
        points = self.points + self.binding @ (self.cage_offsets(pose) if offsets is None else offsets)
        self.turn_eyes(points, pose)
        self.turn_head(points, pose)
        return points

    def landmarks(self, pose: Pose, offsets: Array | None = None) -> dict[str, Array]:
        """Named points. Left and right are the face's own."""
        points = self.vertices(pose, offsets)
        return {name: points[index] for name, index in self._landmarks.items()}

    def span(self, tissue: Tissue) -> slice:
        return self._spans[tissue]

    def turn_eyes(self, vectors: Array, pose: Floats, are_points: bool = True) -> None:
        """In place, on the surface's points or normals."""
        turn = rotation(*pose[_GAZE])
        for tissue, centre in zip((Tissue.LEFT_EYE, Tissue.RIGHT_EYE), self.eye_centres * are_points, strict=True):
            vectors[self.span(tissue)] = (vectors[self.span(tissue)] - centre) @ turn.T + centre

    def turn_head(self, vectors: Array, pose: Floats, are_points: bool = True) -> None:
        """In place, on the surface's points or normals."""
        if not pose[_NECK].any():
            return
        change = rotation(*pose[_NECK]).T - np.eye(3, dtype=np.float32)
        pivot = self.neck * are_points
        # A glint goes with its eye, but keeps facing the light.
        glints = (Tissue.LEFT_GLINT, Tissue.RIGHT_GLINT)
        for tissue, centre in zip(glints, self.eye_centres, strict=True):
            vectors[self.span(tissue)] += (centre - pivot) @ change * are_points
        vectors += self._turning * (vectors @ change - pivot @ change)

    @cached_property
    def _movement(self) -> Blendshapes:
        return Blendshapes(self.rig, self.shapes, self.lids)

    @cached_property
    def _lighting(self) -> Blendshapes:
        return Blendshapes(self.rig, self.shape_light, self.lids)

    @cached_property
    def _turning(self) -> Array:
        return np.repeat((self.turning * (self.tissue < Tissue.LEFT_GLINT))[:, None], 3, axis=1)

    @cached_property
    def _spans(self) -> list[slice]:
        return [slice(*np.searchsorted(self.tissue, [tissue, tissue + 1])) for tissue in Tissue]

    @cached_property
    def _landmarks(self) -> dict[str, int]:
        """Where there are margins, the surface begins with the cage's own vertices, so their numbers serve for both."""
        x = (self.cage if self.margins else self.points)[:, 0]
        named = {name: row[np.abs(x[row] - x[row[[0, -1]]].mean()).argmin()] for name, row in self.edges.items()}
        if "upper_lip" in self.edges:
            named["mouth_corner_right"], named["mouth_corner_left"] = self.edges["upper_lip"][[0, -1]]
        skin = self.points[: len(self.cage) if self.margins else self.span(Tissue.SKIN).stop or None]
        named |= self.marks or find_marks(1e3 * skin)
        for name, span in (("pupil_left", self.span(Tissue.LEFT_EYE)), ("pupil_right", self.span(Tissue.RIGHT_EYE))):
            if span.stop > span.start:
                named[name] = span.start + self.points[span, 2].argmax()
        return named


def find_marks(skin_mm: Array) -> dict[str, Array]:
    """The vertices nearest to where the default head has its nose, chin and so on."""
    return {
        name + suffix: np.asarray(np.linalg.norm(skin_mm * (mirror, 1, 1) - near, axis=1).argmin())
        for name, near in _NEAR_MM.items()
        for suffix, mirror in ((("_left", 1), ("_right", -1)) if near[0] else (("", 1),))
    }


_NEAR_MM = {
    "nose_tip": (0, -28, 55),
    "chin": (0, -95, 25),
    "inner_brow": (14, 18, 28),
    "outer_brow": (42, 19, 18),
    "cheek": (38, -28, 17),
    "nostril": (16, -35, 27),
    "shoulder": (140, -165, -100),
}
