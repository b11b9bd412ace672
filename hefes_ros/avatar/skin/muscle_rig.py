"""The file that says which muscles a face has, and which of them each channel contracts."""

from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.skin.choice import DEFAULT_RIG
from hefes_ros.avatar.skin.muscles import KINDS, Muscle
from hefes_ros.avatar.skin.solver import Material
from hefes_ros.base.errors import quoted, suggestion
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs.channels import STANDARD, Floats

MAX_MUSCLES = 500
_LANDMARKS = ("inner_eye", "outer_eye", "mouth_corner", "upper_lip", "nose_tip", "chin")
_REGIONS = ("skin", "upper_lip", "lower_lip", "off_lids")
_RANGES = {
    "zone": (1, 500),
    "reach": (2, 50),
    "squeeze": (-3, 3),
    "upper": (-1.5, 1.5),
    "lower": (-1.5, 1.5),
    "opens": (-45, 45),
    "swings": (-45, 45),
    "frequency": (1, 30),
    "damping": (0.1, 2),
    "spread": (0, 50),
    "slack": (0, 2),
    "stiffening": (0, 20),
    "depth": (0, 50),
}
_ANY = (-500, 500)


@dataclass(frozen=True)
class MuscleRig:
    material: Material
    landmarks: dict[str, Array]
    hinge: Array
    muscles: dict[str, Muscle]
    gains: Array  # (2 x channels, muscles, sides): each channel's positive direction, then each one's negative
    leaders: Array  # per muscle, the one whose contraction it may not pass: itself, if there is none

    def drive(self, pose: Floats) -> Array:
        """What the channels ask of each muscle, left and right in turn, before any limit."""
        return np.maximum(np.concatenate([pose, -pose]), 0.0) @ self.gains.reshape(len(self.gains), -1)

    def contractions(self, pose: Floats) -> Array:
        """(muscles, sides), each 0..1."""
        contractions = np.minimum(self.drive(pose), 1.0).reshape(-1, 2)
        return np.minimum(contractions, contractions[self.leaders])


def read_muscle_rig(path: Path = DEFAULT_RIG) -> MuscleRig:
    file = read_yaml(path).versioned_fields(1, ("landmarks", "hinge", "channels", "muscles"), ("skin", "limits"))
    muscles = read_muscles(file["muscles"])
    names = list(muscles)
    leaders = np.arange(len(names))
    for name, leader in file["limits"].entries().items() if "limits" in file else ():
        leaders[_find(name, names, leader)] = _find(leader.text(), names, leader)
    return MuscleRig(
        _filled(Material, file["skin"]) if "skin" in file else Material(),
        _landmarks(file["landmarks"]),
        _vector(file["hinge"]),
        muscles,
        _gains(file["channels"], names),
        leaders,
    )


def read_muscles(section: Field) -> dict[str, Muscle]:
    if not 0 < len(entries := section.entries()) <= MAX_MUSCLES:
        raise section.error(f"expected 1 to {MAX_MUSCLES} muscles")
    return {name: _muscle(entry) for name, entry in entries.items()}


def _landmarks(section: Field) -> dict[str, Array]:
    places = {name: _vector(place) for name, place in section.fields(_LANDMARKS).items()}
    if (np.diff([places[name][1] for name in ("inner_eye", "nose_tip", "upper_lip", "chin")]) > -1).any():
        raise section.error("expected the eyes, the nose, the lip and the chin in this order from the top down")
    return places


def _gains(channels: Field, names: list[str]) -> Array:
    gains = np.zeros((2 * len(STANDARD), len(names), 2))
    for channel, entry in channels.entries().items():
        with entry.blamed():
            spelling = STANDARD.spelling(channel)
        for written, contraction in entry.entries().items():
            name, _, side = written.partition(":")
            if side.upper() not in ("", "L", "R"):
                raise contraction.error(f"the side after a muscle's name is L or R, not {quoted(side)}")
            for index in spelling.indices:
                sides = side.upper() or STANDARD.names[index][-1]
                row = gains[index + len(STANDARD) * (spelling.gain < 0), _find(name, names, contraction)]
                row[{"L": 0, "R": 1}.get(sides, slice(2))] = contraction.number(0, 1) / abs(spelling.gain)
    return gains


def _find(name: str, names: list[str], place: Field) -> int:
    folded = [known.casefold() for known in names]
    if name.casefold() not in folded:
        raise place.error(f"unknown muscle {quoted(name)}; {suggestion(name, names)}")
    return names.index(name) if name in names else folded.index(name.casefold())


def _muscle(entry: Field) -> Muscle:
    kinds = entry.fields((), KINDS)
    if len(kinds) != 1:
        raise entry.error(f"expected one of {', '.join(KINDS)}, with its settings")
    ((kind, settings),) = kinds.items()
    return _filled(KINDS[kind], settings)


def _filled(kind: Any, entry: Field) -> Any:
    """A dataclass, from a mapping with its fields' names."""
    types = {field.name: field.type for field in fields(kind)}
    values: dict[str, Any] = {}
    for name, given in entry.fields([field.name for field in fields(kind) if field.default is MISSING], types).items():
        if types[name] is str:
            values[name] = given.choice(_REGIONS)
        else:
            limits = _RANGES.get(name, _ANY)
            values[name] = given.number(*limits) if types[name] is float else _vector(given, limits)
    return kind(**values)


def _vector(entry: Field, limits: tuple[float, float] = _ANY) -> Array:
    if len(elements := entry.elements()) != 3:
        raise entry.error("expected three numbers: [x, y, z]")
    return np.array([element.number(*limits) for element in elements])
