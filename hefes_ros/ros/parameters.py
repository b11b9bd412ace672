"""Settings dataclasses as ROS parameters."""

from collections.abc import Callable
from dataclasses import Field, fields, replace
from typing import Any, TypeVar

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import Settings

S = TypeVar("S", bound=Settings)


def declare(node: Node, kind: type[S], on_change: Callable[[S], None] | None = None) -> S:
    """Declares a parameter per field and returns their values.

    `on_change` gets the new settings when a live one is set, and may refuse them with a HefesError.
    """
    declared = {field.name: field for field in fields(kind)}
    current = kind(**{name: _declare_one(node, field) for name, field in declared.items()})

    def on_set(parameters: list[Parameter]) -> SetParametersResult:
        nonlocal current
        try:
            changes = {p.name: typed_value(declared[p.name], p.value) for p in parameters if p.name in declared}
            if changes:
                changed = replace(current, **changes)
                if on_change:
                    on_change(changed)
                current = changed
        except HefesError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    node.add_on_set_parameters_callback(on_set)
    return current


def _declare_one(node: Node, field: Field) -> Any:
    between, choices = field.metadata["between"], field.metadata["choices"]
    descriptor = ParameterDescriptor(
        description=field.metadata["description"],
        additional_constraints=f"{between[0]:g}..{between[1]:g}" if between else ", ".join(filter(None, choices)),
        read_only=not field.metadata["live"],
        dynamic_typing=True,  # or `rate: 50` would be refused for not being `50.0`
    )
    return typed_value(field, node.declare_parameter(field.name, field.default, descriptor).value)


def typed_value(field: Field, value: Any) -> Any:
    expected = type(field.default)
    if expected is float and type(value) is int:
        return float(value)
    if type(value) is not expected:
        wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[expected]
        raise HefesError(f"{field.name}: expected {wanted}, not {value!r}")
    if field.metadata["choices"] and value not in field.metadata["choices"]:
        return str(value).strip().lower()
    return value
