"""What a page asks for, checked field by field."""

from pathlib import Path
from typing import Any

from aiohttp import web

from hefes_ros.base.errors import HefesError
from hefes_ros.studio.web import json_object

MAX_NAMES = 512
_LARGEST = 1e9


class Asked:
    def __init__(self, text: str | bytes) -> None:
        self.fields = json_object(text)

    @classmethod
    async def by(cls, request: web.Request) -> "Asked":
        return cls(await request.read())

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def flag(self, key: str) -> bool:
        return self.fields.get(key) is True

    def text(self, key: str) -> str:
        if not is_text(value := self.fields.get(key)):
            raise HefesError(f"`{key}` must be a text")
        return str(value)

    def number(self, key: str, lowest: float = -_LARGEST, highest: float = _LARGEST) -> float:
        return _number(self.fields.get(key), key, lowest, highest)

    def point(self, key: str) -> tuple[float, ...]:
        if not isinstance(axes := self.fields.get(key), list) or len(axes) not in (2, 3):
            raise HefesError(f"`{key}` must be valence, arousal and perhaps dominance")
        return tuple(_number(axis, key, -1.0, 1.0) for axis in axes)

    def values(self, key: str) -> dict[str, float]:
        if not isinstance(named := self.fields.get(key), dict) or len(named) > MAX_NAMES:
            raise HefesError(f"`{key}` must have a number for each of at most {MAX_NAMES} names")
        return {name: _number(value, key, -_LARGEST, _LARGEST) for name, value in named.items()}


def is_text(value: Any) -> bool:
    """JSON can carry half a surrogate pair, which neither a file nor a message can."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def is_inside(folder: Path, path: Path) -> bool:
    """After links and `..` are followed."""
    try:
        return path.resolve().is_relative_to(folder.resolve())
    except (OSError, RuntimeError, ValueError):
        return False


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= _LARGEST


def _number(value: Any, key: str, lowest: float, highest: float) -> float:
    if not (is_number(value) and lowest <= value <= highest):
        raise HefesError(f"`{key}` takes numbers within {lowest:g}..{highest:g}")
    return float(value)
