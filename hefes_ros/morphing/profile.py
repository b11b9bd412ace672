"""Expressive profiles, after MARC: each emotion has its own attack rate, decay rate and response."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.base.files import config_file, typed_path
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.expression import Expression, find_expression
from hefes_ros.morphing.space import EmotionalSpace

VERSION = 1
_KEYFRAME_S = 0.1
_MOST_KEYFRAMES = 40
_CURVE_STEPS = np.linspace(0.0, 1.0, 257)


@dataclass(frozen=True)
class Reaction:
    attack: float = 2.0  # shares per second
    decay: float = 2.0
    response: tuple[float, ...] = (1 / 3, 1 / 3, 2 / 3, 2 / 3)  # x1, y1, x2, y2; this one is a straight line

    def response_table(self) -> Floats:
        """The share shown for each of `_CURVE_STEPS`."""
        t, (x1, y1, x2, y2) = _CURVE_STEPS, self.response
        first, second = 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t)
        return np.interp(t, first * x1 + second * x2 + t**3, first * y1 + second * y2 + t**3)


@dataclass(frozen=True)
class Profile:
    default: Reaction
    emotions: Mapping[str, Reaction]


def read_profile(name_or_path: str, expressions: Mapping[str, Expression] | None = None) -> Profile:
    """A shipped profile by name, or a file. A file's emotions must be among `expressions`, if those are given."""
    path = typed_path(name_or_path)
    if not path.suffix:
        shipped = {file.stem: file for file in sorted(config_file("profiles").glob("*.yaml"))}
        if name_or_path.lower() not in shipped:
            raise HefesError(f"unknown profile {quoted(name_or_path)}; {suggestion(name_or_path, shipped)}")
        path, expressions = shipped[name_or_path.lower()], None
    fields = read_yaml(path).versioned_fields(VERSION, optional=("default", "emotions"))
    default = _reaction(fields["default"], Reaction()) if "default" in fields else Reaction()
    emotions = {}
    for name, entry in (fields["emotions"].entries() if "emotions" in fields else {}).items():
        with entry.blamed():
            emotions[find_expression(name, expressions).name if expressions else name] = _reaction(entry, default)
    return Profile(default, emotions)


def _reaction(entry: Field, base: Reaction) -> Reaction:
    fields = entry.fields(optional=("attack", "decay", "response"))
    rates = [fields[key].number(0.01, 100) if key in fields else getattr(base, key) for key in ("attack", "decay")]
    response = (
        tuple(each.number(0, 1) for each in fields["response"].elements()) if "response" in fields else base.response
    )
    if len(response) != 4:
        raise fields["response"].error("takes four numbers: x1, y1, x2, y2")
    return Reaction(rates[0], rates[1], response)


class Temperament:
    """A profile applied to the anchors of one space."""

    def __init__(self, profile: Profile, space: EmotionalSpace) -> None:
        self.space = space
        self.names = [anchor.name for anchor in space.anchors]
        reactions = [profile.emotions.get(name, profile.default) for name in self.names]
        self._attacks = np.array([reaction.attack for reaction in reactions])
        self._decays = np.array([reaction.decay for reaction in reactions])
        tables = {reaction: reaction.response_table() for reaction in set(reactions)}
        self._responses = [tables[reaction] for reaction in reactions]

    def course(self, present: Mapping[str, float], point: tuple[float, float, float | None]) -> "Course":
        """From the present activation of each emotion to the point's."""
        shares = zip(self.space.shares(*point), self._responses, strict=True)
        goals = np.array([np.interp(share, _CURVE_STEPS, response) for share, response in shares])
        starts = np.array([present.get(name, 0.0) for name in self.names])
        return Course(self, starts, goals, np.where(goals > starts, self._attacks, self._decays))


@dataclass(frozen=True)
class Course:
    """Each emotion's activation moves to its goal at its own steady rate."""

    temperament: Temperament
    starts: Floats
    goals: Floats
    rates: Floats

    def activations(self, elapsed_s: float) -> dict[str, float]:
        return dict(zip(self.temperament.names, self._at(np.array([elapsed_s]))[0].tolist(), strict=True))

    def keyframes(self) -> tuple[Floats, Floats]:
        """Times, and a pose for each. The last two are alike, so that the curve ends level."""
        duration = float(np.max(np.abs(self.goals - self.starts) / self.rates, initial=0.0))
        steps = math.ceil(duration / _KEYFRAME_S) + 2
        times: Floats = np.arange(min(steps, _MOST_KEYFRAMES), dtype=float) * _KEYFRAME_S
        if steps > _MOST_KEYFRAMES:  # what is still moving by then is slow
            times = np.append(times[:-1], np.linspace(times[-1], duration + _KEYFRAME_S, _MOST_KEYFRAMES))
        space = self.temperament.space
        return times, space.channels.clamp(self._at(times) @ space.poses)

    def _at(self, times: Floats) -> Floats:
        reach = times[:, None] * self.rates
        return self.starts + np.clip(self.goals - self.starts, -reach, reach)
