"""A named pose with a place in the emotional space."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.base.numbers import MAX_NUMBER
from hefes_ros.facs.channels import MAX_NAME_LENGTH, STANDARD, Channel, ChannelSet, Floats, Mask
from hefes_ros.facs.notation import is_notation, parse_notation

MAX_ROBOT_CHANNELS = 256
MAX_DESCRIPTION_LENGTH = 1000

_SYNONYMS = {
    "neutral": ("rest",),
    "happiness": ("happy", "joy"),
    "sadness": ("sad",),
    "anger": ("angry",),
    "fear": ("afraid", "fearful", "scared"),
    "surprise": ("surprised",),
    "disgust": ("disgusted",),
    "contempt": ("contemptuous",),
    "excited": ("excitement",),
    "calm": ("relaxed",),
    "bored": ("boredom",),
    "sleepy": ("sleepiness", "tired"),
    "proud": ("pride",),
    "ashamed": ("shame",),
}
_MAIN_NAMES = {synonym: name for name, synonyms in _SYNONYMS.items() for synonym in synonyms}


class AffectPoint(NamedTuple):
    valence: float
    arousal: float
    dominance: float = 0.0


def main_name(name: str) -> str:
    """The name under which a library keeps it: `Happy` is `happiness`, and `Shy smile` is `shy_smile`."""
    plain = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFC", name.strip().lower()))
    return _MAIN_NAMES.get(plain, plain)


@dataclass(frozen=True)
class Expression:
    """Construction checks every field, and puts the name and the action units in their main spelling."""

    name: str
    action_units: Mapping[str, float]
    affect: AffectPoint | None = None  # None: not an anchor of the emotional space
    robot_channels: Mapping[str, float] = field(default_factory=dict)  # ignored on faces that lack them
    description: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", checked_name(self.name))
        for name, value in self.action_units.items():
            check_action_unit(name, value)
        object.__setattr__(self, "action_units", STANDARD.claims(self.action_units))
        if len(self.robot_channels) > MAX_ROBOT_CHANNELS:
            raise HefesError(f"it passes the limit of {MAX_ROBOT_CHANNELS} robot channels")
        if self.robot_channels:
            ChannelSet(map(Channel, self.robot_channels))
        if not all(abs(value) <= MAX_NUMBER for value in self.robot_channels.values()):
            raise HefesError("a robot channel's value is not a finite number, or is absurdly large")
        for axis, value in zip(AffectPoint._fields, self.affect or (), strict=False):
            if not -1.0 <= value <= 1.0:
                raise HefesError(f"{axis} {value:g} is outside -1..1")
        if len(self.description) > MAX_DESCRIPTION_LENGTH:
            raise HefesError(f"the description passes the limit of {MAX_DESCRIPTION_LENGTH} characters")
        one_line = " ".join("".join(char if char.isprintable() else " " for char in self.description).split())
        object.__setattr__(self, "description", one_line)

    def claim(self, channels: ChannelSet) -> tuple[Floats, Mask]:
        """Its pose, and the channels it claims: all the facial ones, and any other that it sets."""
        pose = channels.pose(self.robot_channels, ignore_unknown=True)
        claimed = channels.layout(list(self.robot_channels), ignore_unknown=True).claimed | channels.facial
        columns = [channels.index[name] for name in self.action_units]  # in their main spelling, so no layout is needed
        pose[columns], claimed[columns] = list(self.action_units.values()), True
        return channels.clamp(pose), claimed


def checked_name(name: str) -> str:
    kept = main_name(name)
    if not re.fullmatch(r"[^\W\d_]\w*", kept) or len(kept) > MAX_NAME_LENGTH or len(kept.encode()) > 200:
        raise HefesError(f"the name {quoted(name)} must be a letter, then up to 63 letters, digits or underscores")
    if is_notation(kept):
        raise HefesError(f"the name {quoted(name)} would be read as FACS notation")
    return kept


def check_action_unit(name: str, value: float) -> None:
    spelling = STANDARD.spelling(name)
    channel = STANDARD.channels[spelling.indices[0]]
    lowest, highest = (0.0, 1.0) if spelling.is_direction else (channel.lowest, channel.highest)
    if not lowest - 1e-6 <= value <= highest + 1e-6:  # the margin admits a limit that has been through float32
        raise HefesError(f"{name} is {value:g}, outside {lowest:g}..{highest:g}")


def find_expression(name: str, expressions: Mapping[str, Expression]) -> Expression:
    if (found := expressions.get(main_name(name))) is None:
        synonyms = [synonym for synonym, main in _MAIN_NAMES.items() if main in expressions]
        raise HefesError(f"unknown expression {quoted(name)}; {suggestion(name, [*expressions, *synonyms])}")
    return found


def resolve(text: str, expressions: Mapping[str, Expression], channels: ChannelSet) -> tuple[Floats, Mask]:
    """The pose and the claimed channels of a library name or of FACS notation. Notation is not clamped."""
    if main_name(text) not in expressions and is_notation(text, channels):
        values = parse_notation(text, channels)
        return channels.pose(values), channels.layout(list(values)).claimed
    return find_expression(text, expressions).claim(channels)
