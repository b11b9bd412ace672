"""The kinds of muscle. Each is written for the face's left, and gives its load on the skin at full contraction.

A load is a *travel*: how far it would move each vertex if the skin around did not hold that vertex back.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from hefes_ros.avatar.geometry import MIRROR, Array, ramp
from hefes_ros.avatar.lids import LID_OVERLAP_MM
from hefes_ros.avatar.skin.anatomy import SIDES, Anatomy

_MIDLINE_MM = 9.0
_CORNER_DROP = 0.3


@dataclass(frozen=True)
class Linear:
    """Draws the skin around its insertion towards its attachment."""

    attachment: Array
    insertion: Array
    zone: Array  # the radii of its influence
    pull: float
    on: str = "skin"

    def field(self, places: Array) -> Array:
        towards = self.attachment - places
        # Skin that is nearer the attachment than the insertion is has less muscle to shorten.
        length = np.maximum(np.linalg.norm(towards, axis=1), np.linalg.norm(self.attachment - self.insertion) + 1e-6)
        return towards * (self.pull * _influence(places, self.insertion, self.zone) / length)[:, None]


@dataclass(frozen=True)
class Sphincter:
    """A ring that tightens about its centre. What it squeezes has to go somewhere, so it also pouts and rolls."""

    centre: Array
    zone: Array
    squeeze: Array  # the share of its distance that the skin comes in, along each axis
    pout: float = 0.0  # forwards
    roll: float = 0.0  # degrees about the x axis; + turns the front down
    on: str = "skin"

    def field(self, places: Array) -> Array:
        out = places - self.centre
        rolled = np.radians(self.roll) * np.column_stack([np.zeros(len(out)), -out[:, 2], out[:, 1]])
        influence = _influence(places, self.centre, self.zone)
        if self.centre[0] == 0:  # a ring about the midline is two halves, one a side
            influence = influence * ramp(-_MIDLINE_MM, _MIDLINE_MM, places[:, 0])
        return (rolled - out * self.squeeze + (0, 0, self.pout)) * influence[:, None]


@dataclass(frozen=True)
class Swelling:
    """Pushes the skin away from a source under it: air in the mouth, or the belly of a muscle."""

    source: Array
    centre: Array
    zone: Array
    push: float
    on: str = "skin"

    def field(self, places: Array) -> Array:
        return Linear(self.source, self.centre, self.zone, -self.push).field(places)


@dataclass(frozen=True)
class Lid:
    """Turns the lids over the eyeball, each by a share of the eye's opening; + is towards the other lid."""

    upper: float = 0.0
    lower: float = 0.0
    reach: float = 10.0  # how far from the margin the lid's skin goes along


@dataclass(frozen=True)
class Jaw:
    """Moves the jaw, and the tongue in it. The two sides' effects are averaged."""

    opens: float = 0.0  # degrees about the hinge
    swings: float = 0.0  # degrees to the left
    shifts: float = 0.0  # to the left
    lifts: float = 0.0
    thrusts: float = 0.0
    tongue: float = 0.0  # how far its tip comes forward

    def joint(self, side: int, size: float) -> Array:
        """As kernels.place_jaw takes it, and then the tongue."""
        left = 1 - 2 * side
        slides = np.array([left * self.shifts, self.lifts, self.thrusts, self.tongue]) * size
        return np.r_[np.radians([self.opens, left * self.swings]), slides] / 2


Muscle = Linear | Sphincter | Swelling | Lid | Jaw
KINDS: dict[str, type[Muscle]] = {kind.__name__.lower(): kind for kind in (Linear, Sphincter, Swelling, Lid, Jaw)}


def travel(muscle: Muscle, anatomy: Anatomy, side: int) -> Array:
    """Of the left (0) or the right (1) muscle."""
    if isinstance(muscle, Jaw):
        return np.zeros_like(anatomy.points)
    if isinstance(muscle, Lid):
        return _lid_travel(muscle, anatomy, side)
    mirror = MIRROR if side else np.ones(3)
    return muscle.field(anatomy.places * mirror) * (anatomy.regions[muscle.on] * anatomy.size)[:, None] * mirror


def _influence(places: Array, centre: Array, zone: Array) -> Array:
    out = (places - centre) / zone
    inside = np.maximum(1 - np.einsum("ik,ik->i", out, out), 0.0)
    return inside * inside * inside


def _lid_travel(lid: Lid, anatomy: Anatomy, side: int) -> Array:
    points, near = anatomy.points - anatomy.eye_centres[side], anatomy.from_lids[:, side] < lid.reach
    upper, lower = (points[anatomy.margins[f"{half}_lid_{SIDES[side]}"]] for half in ("upper", "lower"))
    is_upper, turn = ramp(0.35, 0.65, anatomy.upper_lid[near]), np.zeros(len(points))
    for margin, which, share in ((upper, 0, is_upper), (lower, 1, 1 - is_upper)):
        radius = np.hypot(margin[:, 1], margin[:, 2])
        heights = margin[:, 1], margin[:, 1] + _lid_rises(lid, upper, lower, margin[:, 0])[which]
        start, end = (np.arcsin(np.clip(height / radius, -0.95, 0.95)) for height in heights)
        # The skin of a lid turns as the part of its margin that is nearest does.
        nearness = (cdist(points[near] * (1, 0.5, 0.5), margin * (1, 0.5, 0.5), "sqeuclidean") + 1e-3) ** -1.5
        turn[near] += share * (nearness @ (end - start)) / nearness.sum(axis=1)
    _, y, z = points.T
    turn *= ramp(lid.reach, 1.0, anatomy.from_lids[:, side]) * (z > 0)
    cos, sin = np.cos(turn) - 1, np.sin(turn)
    return np.column_stack([np.zeros(len(y)), y * cos + z * sin, z * cos - y * sin])


def _lid_rises(lid: Lid, upper: Array, lower: Array, x: Array) -> tuple[Array, Array]:
    """How far the upper and the lower margin rise at each x."""
    top, bottom = np.interp(x, *upper.T[:2]), np.interp(x, *lower.T[:2])
    along, chord = np.interp(x, upper[[0, -1], 0], (0.0, 1.0)), np.interp(x, *upper[[0, -1]].T[:2])
    arc, depth = 4 * along * (1 - along), (np.interp(lower[:, 0], *upper[[0, -1]].T[:2]) - lower[:, 1]).max()
    # Shut lids meet along an even, shallow arc: a falling lid takes the corners down, and the lower lid's ends up.
    sunk, falling = _CORNER_DROP * depth * (1 - arc), max(lid.upper, 0.0)
    seam = np.clip(chord - arc * depth, bottom, np.maximum(top, bottom))
    opening = np.maximum(top - seam, 0.0)
    opening += LID_OVERLAP_MM * ramp(0, 2, opening)
    return -lid.upper * opening - falling * sunk, lid.lower * opening + falling * (seam - bottom - sunk)
