"""A ROS parameter file, in a form that the command line's values can be laid over.

ROS lets a file's section for one node win over a general override, so a pipeline merges the two itself.
"""

import dataclasses
import re
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.base.settings import check_setting
from hefes_ros.base.yaml_file import Field, read_yaml

_PARAMETERS_KEY = "ros__parameters"
_ROS_PARAMETERS = ("use_sim_time", "start_type_description_service")


def read_parameters(path: Path, namespace: str, nodes: list[str]) -> dict[str, dict[str, Any]]:
    """What the file gives each node under that namespace. A section without a namespace applies under any."""
    values: dict[str, dict[str, Any]] = {node: {} for node in nodes}
    for pattern, section in _sections(read_yaml(path), ""):
        matching = [
            node
            for node in nodes
            if pattern.strip("/") == node or re.fullmatch(_as_regex(pattern), f"{namespace.rstrip('/')}/{node}")
        ]
        for name, field in section.entries().items() if matching else ():
            # A wildcard may mean other nodes, or only some: `port` is text for the servos and a number for the studio.
            meant = [node for node in matching if pattern.endswith(node) or name in _declared(node)]
            for node in [node for node in meant if _takes_kind(node, name, _value(field))] or meant:
                with field.blamed():
                    values[node][name] = checked_value(node, name, _value(field))
    return values


def checked_value(node: str, name: str, value: Any) -> Any:
    """ROS ignores a misspelt parameter without a word, so a pipeline checks them before it starts anything."""
    from hefes_ros.ros.parameters import typed_value

    declared = _declared(node)
    if name not in declared:
        raise HefesError(f"{node} has no parameter {quoted(name)}; {suggestion(name, declared)}")
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise HefesError(f"{name}: a whole number in ROS has at most 64 bits")
    if field := declared[name]:
        check_setting(field, typed_value(field, value))
    return value


def default_value(node: str, name: str) -> Any:
    return getattr(import_module(f"hefes_ros.nodes.{node}").Parameters, name)


def _takes_kind(node: str, name: str, value: Any) -> bool:
    field = _declared(node).get(name)
    return field is None or isinstance(field.default, str) == isinstance(value, str)


def _declared(node: str) -> dict[str, dataclasses.Field | None]:
    own = dataclasses.fields(import_module(f"hefes_ros.nodes.{node}").Parameters)
    return {field.name: field for field in own} | dict.fromkeys(_ROS_PARAMETERS)


def _sections(field: Field, pattern: str) -> list[tuple[str, Field]]:
    if not field.is_mapping or pattern.count("/") > 8:
        raise field.error(f"parameters belong under a node's name and then '{_PARAMETERS_KEY}:'")
    sections = []
    for key, child in field.entries().items():
        sections += [(pattern, child)] if key == _PARAMETERS_KEY else _sections(child, f"{pattern}/{key.strip('/')}")
    return sections


def _as_regex(pattern: str) -> str:
    return "".join(
        {"**": "(/[^/]+)*", "*": "/[^/]+"}.get(part, "/" + re.escape(part)) for part in pattern.split("/")[1:]
    )


def _value(field: Field) -> Any:
    if field.is_empty:
        raise field.error("has no value")
    try:
        return yaml.constructor.SafeConstructor().construct_document(field.node)
    except (yaml.YAMLError, ValueError) as error:
        raise field.error(f"is not a parameter's value: {error}") from None
    except (LookupError, AttributeError):  # PyYAML's, for `!!bool maybe` and the like
        raise field.error("is not of the type that its !! tag says") from None
