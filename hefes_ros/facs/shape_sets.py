"""The three sets of shapes that lip sync and face trackers expect of a head, each as a mix of channels."""

import re
from dataclasses import dataclass
from functools import cache

from hefes_ros.base.files import builtin_file
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs import visemes
from hefes_ros.facs.channels import STANDARD

SETS = ("visemes", "facs", "vive")
_VOWELS = {"ih": "I", "oh": "O", "ou": "U"}
_SIDES = {"L": "Left", "R": "Right"}


@dataclass(frozen=True)
class Recipe:
    name: str
    channels: dict[str, float]
    copies: tuple[str, ...] = ()  # other names of the very same shape
    is_near: bool = False  # the channels only come near it
    lip: str = ""  # upper or lower, for only that lip's part
    half: str = ""  # L or R
    is_lids_only: bool = False
    tongue: tuple[float, ...] = ()  # mm that its tip goes to the left, up and forward, and that its edges rise
    otherwise: dict[str, float] | None = None  # comes near, on a head that lacks one of the channels


@cache
def shape_sets() -> dict[str, list[Recipe]]:
    file = read_yaml(builtin_file("rigs/shape_sets.yaml")).versioned_fields(1, SETS)
    copies = {name: [each.text() for each in entry.elements()] for name, entry in file["visemes"].entries().items()}
    spoken = [
        Recipe(f"viseme_{_VOWELS.get(name, name)}", mix, (f"viseme_{name}", name, *copies.get(name, ())))
        for name, mix in visemes.SHAPES.items()
    ]
    units = [name for name in STANDARD.names if name.startswith("AU")]
    whole = [re.sub(r"[LR]$|_.*", "", name) for name in units if not name.startswith("AU30")]
    facs = [Recipe(name, {name: 1.0}) for name in dict.fromkeys([*whole, *units])] + _read(file["facs"])
    facs.sort(key=lambda recipe: int(re.findall(r"\d+", recipe.name)[0]))
    return {"visemes": spoken, "facs": facs, "vive": _read(file["vive"])}


def _read(section: Field) -> list[Recipe]:
    recipes = []
    for pattern, entry in section.entries().items():
        given = entry.fields((), ("mix", "copy", "near", "lip", "half", "lids", "tongue", "otherwise"))
        is_unit = pattern.startswith("AU")
        for side in ("", "L", "R")[not is_unit :] if "*" in pattern else [""]:
            word = side if is_unit else _SIDES.get(side, "")
            mix, otherwise = (
                {name.replace("*", side): value.number() for name, value in given[key].entries().items()}
                if key in given
                else {}
                for key in ("mix", "otherwise")
            )
            copies, tongue = (given[key].elements() if key in given else [] for key in ("copy", "tongue"))
            recipes.append(
                Recipe(
                    pattern.replace("*", word),
                    mix,
                    tuple(each.text().replace("*", written) for each in copies for written in (side, word)),
                    "near" in given or bool(tongue),
                    given["lip"].text() if "lip" in given else "",
                    side * ("half" in given),
                    "lids" in given,
                    tuple(n.number() * (-1 if side == "R" and not axis else 1) for axis, n in enumerate(tongue)),
                    otherwise or None,
                )
            )
    return recipes
