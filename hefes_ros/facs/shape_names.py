"""Tells from their names which of a head's shapes show each channel: ARKit, FACS, Vive and visemes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from hefes_ros.base.files import builtin_file
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD, fold

# A *motion* is a channel in one direction: its index, plus the number of channels for the negative direction.
Shown = dict[tuple[str, str], float]  # (shape, the half of it that is used: L, R or nothing): weight

_SIDE_WORDS = {"L": ("left", "l"), "R": ("right", "r")}
_OWNER = re.compile(r"^.*[.:|](?!(?:l|r|left|right|\d+)$)", re.IGNORECASE)  # a mesh's or a deformer's name
_VISEME = re.compile(r"^(?:aa_vi_\d+|v)_", re.IGNORECASE)
_SET = re.compile(r"^(?:ak|sr|hb)_(?:\d+_)?|^t_(?=.*_h$)|_h$", re.IGNORECASE)
_ACTION_UNIT = re.compile(r"(?:facs[\W_]*)?(l|r|left|right)?[\W_]*au[\W_]*(\d{1,3})(?!\d)(.*)", re.IGNORECASE)
_PARTS = {"l": "l", "left": "l", "r": "r", "right": "r", "top": "top", "t": "top", "bottom": "bottom", "b": "bottom"}
_FIRST_DIRECTION = 51  # from here on, "left" is part of the action's name


def shape_key(name: str) -> str:
    """The same for every way of writing a name: `blendShape1.AU_02_L_OuterBrowRaiser` and `au2_left` give `au2l`."""
    name = _SET.sub("", _VISEME.sub("viseme_", _OWNER.sub("", name.strip()[-200:])))
    if unit := _ACTION_UNIT.fullmatch(name):
        words = [unit[1] or "", *re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", unit[3])]
        parts = [_PARTS[word.lower()] for word in words if word.lower() in _PARTS]
        is_direction = int(unit[2]) >= _FIRST_DIRECTION and len(words) > 2
        return f"au{int(unit[2])}" + (parts[0] if parts and not is_direction else "")
    return fold(name.replace(".", ""))


def is_known_shape(name: str) -> bool:
    """Whether it is a name of any vocabulary."""
    key = shape_key(name)
    return key in _tables()[2] or bool(re.match(r"au\d", key))


def motions_of(channel: str) -> list[tuple[int, float]]:
    """The motions that a channel's name stands for, each with the weight per unit of its channel."""
    spelling = STANDARD.spelling(channel)
    return [(index + len(STANDARD) * (spelling.gain < 0), 1 / abs(spelling.gain)) for index in spelling.indices]


def side_of_motion(motion: int) -> str:
    """AU30's letter is the way that the jaw goes, and no side of the face."""
    name = STANDARD.names[motion % len(STANDARD)]
    return name[-1] if name[-1] in _SIDE_WORDS and not name.startswith("AU30") else ""


@dataclass(frozen=True)
class Choice:
    shown: dict[int, Shown]  # by motion
    approximated: frozenset[int]
    unrecognised: tuple[str, ...]


def choose_shapes(names: Iterable[str], given: dict[int, Shown] | None = None) -> Choice:
    """Each motion takes its shapes from one vocabulary. `given` are the user's own choices, which stand."""
    names, (exact, nearest, _, gains) = list(names), _tables()
    by_key = {shape_key(name): name for name in reversed(names)}
    shown = dict(given or {})
    for motion, recipes in exact.items():
        if motion not in shown and (found := _first(recipes, motion, by_key, {})):
            shown[motion] = {use: w * gains.get(_OWNER.sub("", use[0]), 1.0) for use, w in found.items()}
    own = set(shown)
    for motion, recipes in [*nearest.items()] * 2:  # one may lean on another that comes later
        if motion not in shown and (found := _first(recipes, motion, by_key, shown)):
            shown[motion] = found
    used = {shape for shapes in shown.values() for shape, _ in shapes}
    strangers = [name for name in names if name not in used and not is_known_shape(name)]
    return Choice({m: s for m, s in shown.items() if s}, frozenset(shown.keys() - own), tuple(strangers))


def _spellings(pattern: str, side: str) -> Iterator[str]:
    if not side:
        yield fold(pattern.replace("*", ""))
    for word in _SIDE_WORDS.get(side, ()):
        yield fold(pattern.replace("*", word))
        if pattern.endswith("*"):
            yield fold(word + pattern[:-1])


def _find(pattern: str, side: str, by_key: dict[str, str]) -> list[tuple[str, str]]:
    left, right, whole = (next(filter(None, map(by_key.get, _spellings(pattern, s))), "") for s in ("L", "R", ""))
    if "*" not in pattern:
        return [(whole, "")] if whole else []
    if own := {"L": left, "R": right}.get(side):
        return [(own, "")]
    return [(whole, side)] if whole else [(name, "") for name in (left, right) if name and not side]


def _first(recipes: list[dict[str, float]], motion: int, by_key: dict[str, str], others: dict[int, Shown]) -> Shown:
    """The first recipe that the head has all of. In one, a channel's name may stand for what `others` show it by."""
    side = side_of_motion(motion)
    for recipe in recipes:
        parts = []
        for pattern, weight in recipe.items():
            if others and STANDARD.knows(pattern):
                lent = [others.get(m, {}) for m, _ in motions_of(pattern) if not side or side_of_motion(m) == side]
                parts.append({use: weight * gain for shapes in lent for use, gain in shapes.items()})
            else:
                parts.append(dict.fromkeys(_find(pattern, side, by_key), weight))
        if all(parts):
            return {use: weight for part in parts for use, weight in part.items()}
    return {}


Recipes = dict[int, list[dict[str, float]]]


def _read_recipes(section: Field, recipes: Recipes) -> Recipes:
    for channel, entries in section.entries().items():
        for motion, per_unit in motions_of(channel):
            for entry in entries.elements():
                weights = {k: v.number() for k, v in entry.entries().items()} if entry.is_mapping else {entry.text(): 1}
                recipes.setdefault(motion, []).append({key: weight * per_unit for key, weight in weights.items()})
    return recipes


def _nearest_in_arkit() -> Recipes:
    """ARKit's stand-ins for the action units that it lacks, as channels, so that they serve any vocabulary."""
    detour = arkit.from_channels_matrix() @ arkit.to_channels_matrix()
    return {
        int(index): [{STANDARD.names[other]: detour[index, other] for other in np.flatnonzero(detour[index])}]
        for index in np.flatnonzero(STANDARD.facial & (detour.diagonal() == 0) & (detour.min(axis=1) >= 0))
    }


@cache
def _tables() -> tuple[Recipes, Recipes, frozenset[str], dict[str, float]]:
    file = read_yaml(builtin_file("rigs/vocabularies.yaml")).versioned_fields(
        1, ("channels", "nearest", "gains", "spare")
    )
    exact, nearest = _read_recipes(file["channels"], {}), _read_recipes(file["nearest"], _nearest_in_arkit())
    patterns = {pattern for recipes in (*exact.values(), *nearest.values()) for recipe in recipes for pattern in recipe}
    patterns |= {entry.text() for entry in file["spare"].elements()}
    known = frozenset(key for p in patterns for side in ("L", "R", "") for key in _spellings(p, side))
    return exact, nearest, known, {name: gain.number() for name, gain in file["gains"].entries().items()}
