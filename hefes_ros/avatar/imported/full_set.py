"""Makes the shapes of the standard sets that a model lacks, from those that it has."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from hefes_ros.avatar.geometry import Array, ramp
from hefes_ros.avatar.imported.mapping import HeadMapping
from hefes_ros.avatar.imported.mixer import Mixer
from hefes_ros.avatar.imported.model import Model
from hefes_ros.avatar.imported.shapes import Shapes
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.shape_names import shape_key
from hefes_ros.facs.shape_sets import Recipe, shape_sets

_LEAST_SHARE, _LEAST_MM = 0.5, 0.05  # of a mix's channels, and of movement, for a shape to be worth its name
_LIDS_IN_EXPORTS = ("AU61", "AU62", "AU63", "AU64")  # `hefes head export` leaves the eyeballs to their joints


class Outcome(Enum):
    HAD = "had"
    MIXED = "mixed"
    APPROXIMATED = "approximated"
    MISSING = "could not make"


@dataclass(frozen=True)
class Made:
    group: str
    name: str
    outcome: Outcome
    sources: tuple[str, ...] = ()  # the model's shapes behind it; or, for a missing one, what it needs
    offsets: Array | None = None  # the model's, for a new shape


class FullSet:
    def __init__(self, model: Model, mapping: HeadMapping) -> None:
        self.mixer, self._shapes = Mixer(model, mapping), Shapes(model)
        self._by_key: dict[str, list[str]] = {}
        for name in self._shapes.names:
            if not (model.exported and name in _LIDS_IN_EXPORTS):
                self._by_key.setdefault(shape_key(name), []).append(name)
        # Where the user has mapped the channels, or the sides are the viewer's, a shape's name is not to be trusted.
        self._trusts_names = not (mapping.channels or mapping.gains or self.mixer.notes)

    def shapes(self, groups: Iterable[str]) -> Iterator[Made]:
        """One at a time, since each is as large as the model."""
        for group in groups:
            for recipe in shape_sets()[group]:
                yield self._make(group, recipe)

    def _make(self, group: str, recipe: Recipe) -> Made:
        is_rest = not (recipe.channels or recipe.tongue)
        copy = None
        for key in dict.fromkeys(map(shape_key, (recipe.name, *recipe.copies))):
            for name in self._by_key.get(key, ()):
                if (offsets := self._shapes.offsets(name)).any() or is_rest:
                    # ARKit's jawOpen reads like Jaw_Open, but a Vive program would not find it.
                    is_spelt = group != "vive" or recipe.name.casefold() in name.casefold()
                    if key == shape_key(recipe.name) and is_spelt:
                        return Made(group, recipe.name, Outcome.HAD, (name,))
                    copy = copy or Made(group, recipe.name, Outcome.MIXED, (name,), offsets)
        if copy and self._trusts_names:
            return copy
        if is_rest:
            return Made(group, recipe.name, Outcome.MIXED, (), np.zeros_like(self.mixer.points))
        made = self._bent_tongue(group, recipe) if recipe.tongue else self._mixed(group, recipe)
        return copy if copy and made.offsets is None else made

    def _mixed(self, group: str, recipe: Recipe) -> Made:
        mixer, pose, is_near = self.mixer, STANDARD.pose(recipe.channels), recipe.is_near
        if recipe.otherwise and self._lacking(pose):
            pose, is_near = STANDARD.pose(recipe.otherwise), True
        lacking, strengths = self._lacking(pose), np.abs(pose)
        needs = tuple(STANDARD.names[channel] for channel in lacking or np.flatnonzero(pose))
        if strengths[lacking].sum() >= _LEAST_SHARE * strengths.sum():
            return Made(group, recipe.name, Outcome.MISSING, needs)
        offsets, is_own = mixer.lids_in_gaze(pose) if recipe.is_lids_only else (mixer.mix(pose), True)
        if recipe.lip:
            lower = mixer.lower_lip(offsets)
            offsets *= lower if recipe.lip == "lower" else 1 - lower
        if recipe.half:
            offsets *= mixer.half(recipe.half)
        if np.abs(offsets).max() < _LEAST_MM:
            return Made(group, recipe.name, Outcome.MISSING, needs)
        is_near |= bool(lacking) or not is_own or not mixer.choice.approximated.isdisjoint(_motions(pose))
        outcome = Outcome.APPROXIMATED if is_near else Outcome.MIXED
        return Made(group, recipe.name, outcome, tuple(mixer.sources(pose)), mixer.to_model(offsets))

    def _lacking(self, pose: Floats) -> list[int]:
        return [motion % len(STANDARD) for motion in _motions(pose) if not self.mixer.shows(motion)]

    def _bent_tongue(self, group: str, recipe: Recipe) -> Made:
        if (rows := self.mixer.tongue) is None:
            return Made(group, recipe.name, Outcome.MISSING, ("a tongue that AU19 moves",))
        x, _, z = self.mixer.points[rows].T
        along = ((z - z.min()) / max(np.ptp(z), 1e-9))[:, None]
        outward = np.abs(x - (x.min() + x.max()) / 2)[:, None] / max(np.ptp(x) / 2, 1e-9)
        offsets = np.zeros_like(self.mixer.points)
        offsets[rows] = along ** np.array([3, 7, 1]) * recipe.tongue[:3]
        offsets[rows, 1:2] += recipe.tongue[3] * ramp(0.2, 0.8, along) * (outward**2 - 0.25)
        return Made(group, recipe.name, Outcome.APPROXIMATED, ("the tongue",), self.mixer.to_model(offsets))


def _motions(pose: Floats) -> list[int]:
    return np.flatnonzero(np.concatenate([pose, -pose]) > 0).tolist()
