"""Expressions as YAML: one to a file, or a list of them under `expressions`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hefes_ros.base.yaml_file import Field, read_yaml, to_yaml
from hefes_ros.facs.channels import fold
from hefes_ros.facs.expression import AffectPoint, Expression, check_action_unit
from hefes_ros.facs.notation import parse_notation

VERSION = 1
_OPTIONAL_KEYS = ("name", "description", "valence", "arousal", "dominance", "robot_channels")


def read(path: Path) -> Expression:
    return _expression(read_yaml(path), path.stem)


def read_collection(path: Path) -> list[Expression]:
    fields = read_yaml(path).fields(required=("version", "expressions"))
    return [_expression(entry, name) for name, entry in fields["expressions"].entries().items()]


def dumps(expression: Expression) -> str:
    content: dict[str, Any] = {"version": VERSION, "name": expression.name}
    if expression.description:
        content["description"] = expression.description
    if expression.affect is not None:
        content |= _plain(expression.affect._asdict())
    content["action_units"] = _plain(_pairs_joined(expression.action_units))
    if expression.robot_channels:
        content["robot_channels"] = _plain(expression.robot_channels)
    return to_yaml(content)


def _expression(entry: Field, default_name: str) -> Expression:
    fields = entry.versioned_fields(VERSION, required=("action_units",), optional=_OPTIONAL_KEYS)
    axes = {axis: fields[axis].number(-1, 1) for axis in AffectPoint._fields if axis in fields}
    if axes and not {"valence", "arousal"} <= axes.keys():
        raise entry.error("give both valence and arousal, or no coordinates at all")
    own = fields["robot_channels"].entries() if "robot_channels" in fields else {}
    with entry.blamed():
        return Expression(
            name=fields["name"].text() if "name" in fields else default_name,
            action_units=_action_units(fields["action_units"]),
            affect=AffectPoint(**axes) if axes else None,
            robot_channels={name: value.number() for name, value in own.items()},
            description=fields["description"].text() if "description" in fields else "",
        )


def _action_units(given: Field) -> dict[str, float]:
    if not (given.is_mapping or given.is_empty):
        with given.blamed():
            return parse_notation(given.text())
    values: dict[str, float] = {}
    spellings: dict[str, str] = {}
    for name, value in given.entries().items():
        if spellings.setdefault(fold(name), name) != name:
            raise value.error("is given twice")
        values[name] = value.number()
        with value.blamed():
            check_action_unit(name, values[name])
    return values


def _pairs_joined(values: Mapping[str, float]) -> dict[str, float]:
    """AU12L and AU12R of one value are easier to read as AU12."""
    joined = {}
    for name, value in values.items():
        pair = name.removesuffix("L").removesuffix("R")
        is_even = pair not in (name, "AU30") and values.get(pair + "L") == values.get(pair + "R") == value
        joined[pair if is_even else name] = value
    return joined


def _plain(values: Mapping[str, float]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items()}
