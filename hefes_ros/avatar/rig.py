"""Which shapes of a head show which channel."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from hefes_ros.base.errors import quoted, suggestion
from hefes_ros.base.yaml_file import Field
from hefes_ros.facs.channels import STANDARD, Floats

HALF = ":"  # `browInnerUp:L` is the left half of a shape that spans the face
_SIDE_WORDS = {"L": ("Left", "left", "l"), "R": ("Right", "right", "r")}


@dataclass(frozen=True)
class Rig:
    shapes: tuple[str, ...]
    gains: Floats  # (2 x channels, shapes): each channel's positive direction, then each one's negative
    ceilings: Floats  # per shape
    leaders: np.ndarray  # per shape, the shape whose weight it may not pass: itself, if there is none

    def weights(self, pose: Floats) -> Floats:
        weights = np.minimum(np.maximum(np.concatenate([pose, -pose]), 0.0) @ self.gains, self.ceilings)
        return np.minimum(weights, weights[self.leaders])


def read_rig(channels: Field, limits: Field, known_shapes: Collection[str]) -> Rig:
    rows: dict[str, Floats] = {}
    for channel, entry in channels.entries().items():
        with entry.blamed():
            spelling = STANDARD.spelling(channel)
        for index in spelling.indices:
            side = side_of(index)
            for pattern, weight in entry.entries().items():
                for shape in matching(pattern, weight, known_shapes, side or "LR"):
                    is_split = "*" not in pattern and len(spelling.indices) == 2 and side
                    gains = rows.setdefault(shape + HALF + side if is_split else shape, np.zeros(2 * len(STANDARD)))
                    gains[index + len(STANDARD) * (spelling.gain < 0)] = weight.number() / abs(spelling.gain)
    shapes = tuple(rows)
    ceilings, leaders = np.full(len(shapes), np.inf), np.arange(len(shapes))
    for pattern, limit in limits.entries().items():
        for index in map(shapes.index, matching(pattern, limit, shapes)):
            if limit.text() in shapes:
                leaders[index] = shapes.index(limit.text())
            else:
                ceilings[index] = limit.number(0.0)
    return Rig(shapes, np.column_stack(list(rows.values())), ceilings, leaders)


def side_of(channel: int) -> str:
    """`L`, `R` or nothing."""
    last = STANDARD.names[channel][-1]
    return last if last in _SIDE_WORDS else ""


def matching(pattern: str, place: Field, known: Collection[str], sides: str = "LR") -> list[str]:
    """The known names that a pattern stands for, with each of the sides in place of its `*`."""
    names = dict.fromkeys(pattern.replace("*", word) for side in sides for word in _SIDE_WORDS[side])
    if found := [name for name in names if name in known]:
        return found
    raise place.error(f"unknown shape {quoted(pattern)}; {suggestion(pattern, known)}")
