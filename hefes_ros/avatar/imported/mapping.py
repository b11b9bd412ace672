"""A user's mapping file, and the choice of a model's shapes for each channel."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.model import Model
from hefes_ros.avatar.rig import HALF, Rig
from hefes_ros.base.errors import quoted, suggestion
from hefes_ros.base.files import MEGABYTE
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.shape_names import Choice, Shown, choose_shapes, motions_of, shape_key, side_of_motion

VERSION = 1
MILLIMETRES_PER = {"m": 1000.0, "dm": 100.0, "in": 25.4, "cm": 10.0, "mm": 1.0}
AXES = {sign + axis: np.eye(3)[n] * float(sign + "1") for n, axis in enumerate("xyz") for sign in ("+", "-", "")}
MAX_BYTES = 4 * MEGABYTE
RIGGING_KEYS = ("topology", "points", "areas")
_MAX_GAIN = 10.0
_MAX_SHAPES_USED = 400


@dataclass(frozen=True)
class HeadMapping:
    """Whatever it leaves out is worked out from the model."""

    model: Path
    channels: Mapping[str, Field] = field(default_factory=dict)
    gains: Mapping[str, Field] = field(default_factory=dict)
    colours: Mapping[str, Field] = field(default_factory=dict)
    up: Array | None = None
    forward: Array | None = None
    unit: str = ""
    rigging: Mapping[str, Field] = field(default_factory=dict)  # the sections that rigging.picks reads


def read_mapping(path: Path) -> HeadMapping:
    tables = ("channels", "gains", "colours")
    optional = (*tables, "up", "forward", "unit", *RIGGING_KEYS)
    file = read_yaml(path, MAX_BYTES).versioned_fields(VERSION, ("version", "model"), optional)
    rigging = {key: file[key] for key in RIGGING_KEYS if key in file}
    for key in ("channels", "unit") if "points" in file else ():
        if key in file:
            raise file[key].error(f"a head with `points` takes its shapes and its size from them, so remove `{key}`")
    up, forward = (AXES[file[key].choice(AXES)] if key in file else None for key in ("up", "forward"))
    if up is not None and forward is not None and up @ forward:
        raise file["forward"].error("up and forward must be different axes")
    channels, gains, colours = (file[key].entries() if key in file else {} for key in tables)
    unit = file["unit"].choice(MILLIMETRES_PER) if "unit" in file else ""
    return HeadMapping(file["model"].path(), channels, gains, colours, up, forward, unit, rigging)


def nearest_unit(millimetres: float) -> str:
    return min(MILLIMETRES_PER, key=lambda name: abs(np.log(MILLIMETRES_PER[name] / millimetres)))


def read_colours(mapping: HeadMapping, model: Model) -> dict[str, Array | None]:
    """sRGB by material; None hides it."""
    known = {material.name.casefold(): material.name for mesh in model.meshes for material in mesh.materials}
    colours = {}
    for name, entry in mapping.colours.items():
        if name.casefold() not in known:
            raise entry.error(f"the model has no material {quoted(name)}; {suggestion(name, known.values())}")
        if not (colour := re.fullmatch(r"#?([0-9a-f]{6})|hidden", entry.text().strip().lower())):
            raise entry.error('expected hidden, or a colour in quotes such as "#e0b090"')
        colours[known[name.casefold()]] = np.array([*bytes.fromhex(colour[1])]) / 255 if colour[1] else None
    return colours


def gather_shapes(model: Model) -> dict[str, dict[int, str]]:
    """A shape may be spread over meshes, such as skin, lashes and teeth. For each, its name in each of its meshes."""
    gathered: dict[str, dict[int, str]] = {}
    first_names: dict[str, str] = {}
    for number, mesh in enumerate(model.meshes):
        for name in mesh.shapes:
            first = name if name in gathered else first_names.setdefault(shape_key(name), name)
            gathered.setdefault(name if number in gathered.get(first, ()) else first, {})[number] = name
    return gathered


def choose(names: list[str], mapping: HeadMapping, empty: Collection[str]) -> Choice:
    """`empty` shapes are used only if the mapping asks for them."""
    shape = _finder(names)
    given: dict[int, Shown] = {}
    entries = []
    for channel, entry in mapping.channels.items():
        with entry.blamed():
            entries.append((motions_of(channel), entry))
        if STANDARD.channels[STANDARD.spelling(channel).indices[0]].region == "head":
            raise entry.error("the head turns on its neck, and takes no shapes")
    for motions, entry in sorted(entries, key=lambda pair: -len(pair[0])):  # a sided name wins over its pair
        if entry.is_mapping or entry.is_empty:
            weights = {shape(name, gain): gain.number(-_MAX_GAIN, _MAX_GAIN) for name, gain in entry.entries().items()}
        else:
            weights = {shape(name.text(), name): 1.0 for name in (entry.elements() if entry.is_list else [entry])}
        for motion, per_unit in motions:
            half = side_of_motion(motion) if len(motions) == 2 else ""
            share = per_unit if half else per_unit / len(motions)
            given[motion] = {(name, half): weight * share for name, weight in weights.items()}
        if len({use for shapes in given.values() for use in shapes}) > _MAX_SHAPES_USED:
            raise entry.error(f"passes the limit of {_MAX_SHAPES_USED} shapes in use")
    return with_gains(choose_shapes([name for name in names if name not in empty], given), names, mapping)


def _finder(names: list[str]) -> Callable[[str, Field], str]:
    exact, by_key = set(names), {shape_key(name): name for name in reversed(names)}

    def shape(written: str, place: Field) -> str:
        if written not in exact and shape_key(written) not in by_key:
            raise place.error(f"the model has no shape {quoted(written)}; {suggestion(written, names)}")
        return written if written in exact else by_key[shape_key(written)]

    return shape


def with_gains(choice: Choice, names: list[str], mapping: HeadMapping) -> Choice:
    shape = _finder(names)
    gains = {shape(name, gain): gain.number(-_MAX_GAIN, _MAX_GAIN) for name, gain in mapping.gains.items()}
    scaled = {
        motion: {
            use: weight * gains.get(use[0], 1.0) for use, weight in shapes.items() if weight * gains.get(use[0], 1)
        }
        for motion, shapes in choice.shown.items()
    }
    return Choice({m: shapes for m, shapes in scaled.items() if shapes}, choice.approximated, choice.unrecognised)


def rig_of(choice: Choice) -> tuple[Rig, list[tuple[str, str]]]:
    """With the shape, and the half of it, behind each of the rig's."""
    uses = list(dict.fromkeys(use for shapes in choice.shown.values() for use in shapes))
    gains = np.array(
        [[choice.shown.get(motion, {}).get(use, 0.0) for use in uses] for motion in range(2 * len(STANDARD))]
    )
    # Channels that share a shape, as AU26 and AU27 do, never push it past what the strongest of them may alone.
    reach = np.concatenate([STANDARD.highest, -STANDARD.lowest])[:, None]
    ceilings = np.where((gains > 0).sum(axis=0) > 1, (gains * reach).max(axis=0), np.inf)
    leaders = np.arange(len(uses))
    if jaw := choice.shown.get(STANDARD.index["AU26"]):
        for use in choice.shown.get(STANDARD.index["AU8"], ()):
            if shape_key(use[0]) == "mouthclose":  # it only undoes an open jaw
                leaders[uses.index(use)] = uses.index(next(iter(jaw)))
    names = tuple(name + HALF + half if half else name for name, half in uses)
    return Rig(names, gains, ceilings, leaders), uses
