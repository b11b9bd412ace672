"""The looks that the default head can take, by ancestry, age and sex."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from hefes_ros.base.files import builtin_file
from hefes_ros.base.yaml_file import Field, read_yaml

IDENTITY_FILE = builtin_file("rigs/identities.yaml")
DEFAULT = "default"
STYLES = ("bob", "bun", "bunches", "swept", "fringe", "cropped", "curls", "puffs")
Colour = tuple[float, ...]  # sRGB


@dataclass(frozen=True)
class Identity:
    """The defaults are the default head's. So is what is None, which it paints in several shades."""

    name: str = DEFAULT
    ancestry: str = "mixed"
    sex: str = "female"
    age: str = "young"  # child, young or old
    targets: Mapping[str, float] = field(default_factory=dict)
    skin: Colour = (0.93, 0.755, 0.65)
    lips: Colour = (0.80, 0.46, 0.45)
    shirt: Colour = (0.17, 0.33, 0.45)
    iris: Colour | None = None
    brows: Colour | None = None
    hair: Colour | None = None
    style: str = "bob"
    brow_width: float = 1.0
    lashes: float = 1.0  # their length, and the darkness of their line
    lip_colour: float = 1.0
    stubble: float = 0.0
    lines: float = 0.0  # how far the creases of the brow, the eyes and the smile show at rest


@cache
def read_identities() -> dict[str, Identity]:
    file = read_yaml(IDENTITY_FILE).versioned_fields(1, ("everyone", "ancestries", "people", "own"))
    identities, own = {DEFAULT: Identity()}, file["own"].entries()
    for ancestry, of_ancestry in file["ancestries"].entries().items():
        for person, of_person in file["people"].entries().items():
            name = f"{ancestry}-{person}"
            layers = [file["everyone"], of_ancestry, of_person, *([own[name]] if name in own else [])]
            identities[name] = _layered(name, ancestry, layers)
    return identities


def _layered(name: str, ancestry: str, layers: list[Field]) -> Identity:
    values: dict[str, Any] = {}
    targets: dict[str, float] = {}
    for layer in layers:
        for key, entry in layer.fields(optional=["source", *(known.name for known in fields(Identity))]).items():
            if key == "targets":
                for target, weight in entry.entries().items():
                    targets[target] = targets.get(target, 0.0) + weight.number()
            elif entry.is_list:
                values[key] = tuple(part.number(0, 1) for part in entry.elements())
            elif key == "style":
                values[key] = entry.choice(STYLES)
            else:
                values[key] = entry.text() if key in ("source", "sex", "age") else entry.number(0)
    targets[f"macrodetails/{values.pop('source')}-{values['sex']}-{values['age']}"] = 1.0
    return Identity(name, ancestry, targets=targets, **values)
