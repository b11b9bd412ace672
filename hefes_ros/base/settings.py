"""A setting is declared once, as a dataclass field. ROS parameters, their checks and the reference derive from it."""

from collections.abc import Sequence
from dataclasses import Field, dataclass, field, fields
from typing import Any, TypeVar

from hefes_ros.base.errors import HefesError, quoted, suggestion

T = TypeVar("T")


def setting(
    default: T,
    description: str,
    *,
    between: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
    live: bool = False,
) -> T:
    """`live` settings may change while the node runs; the others are read-only."""
    metadata = {"description": description, "between": between, "choices": choices, "live": live}
    return field(default=default, metadata=metadata)


def check_setting(declared: Field, value: Any) -> None:
    between, choices = declared.metadata["between"], declared.metadata["choices"]
    if between and not between[0] <= value <= between[1]:
        raise HefesError(f"{declared.name}: {value:g} is outside {between[0]:g}..{between[1]:g}")
    if choices and value not in choices:
        raise HefesError(f"{declared.name}: unknown value {quoted(value)}; {suggestion(value, choices)}")


@dataclass(frozen=True)
class Settings:
    def __post_init__(self) -> None:
        for declared in fields(self):
            check_setting(declared, getattr(self, declared.name))
