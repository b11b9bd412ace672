"""A ROS parameter file, in a form that the command line's values can be laid over.

ROS lets a file's section for one node win over a general override, so a pipeline merges the two itself.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from hefes_ros.base.yaml_file import Field, read_yaml

_PARAMETERS_KEY = "ros__parameters"


def read_parameters(path: Path, namespace: str, nodes: list[str]) -> dict[str, dict[str, Any]]:
    """What the file gives each node under that namespace. A section without a namespace applies under any."""
    values: dict[str, dict[str, Any]] = {node: {} for node in nodes}
    for pattern, section in _sections(read_yaml(path), ""):
        given = {name: _value(field) for name, field in section.entries().items()}
        for node in nodes:
            if pattern.strip("/") == node or re.fullmatch(_as_regex(pattern), f"{namespace.rstrip('/')}/{node}"):
                values[node] |= given
    return values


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
