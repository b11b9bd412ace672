"""The channels of a face, and their spellings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hefes_ros.base.errors import HefesError, quoted, suggestion

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Channel:
    name: str
    description: str = ""
    region: str = "robot"  # brows, lids, cheeks, nose, mouth, neck, head, eyes; a calibration's own are "robot"
    lowest: float = 0.0
    highest: float = 1.0
    facial: bool = True  # claimed by every library expression and affect point


def _pair(number: int, description: str, region: str) -> tuple[Channel, Channel]:
    return (
        Channel(f"AU{number}L", f"{description}, left", region),
        Channel(f"AU{number}R", f"{description}, right", region),
    )


def _angle(name: str, description: str, region: str, reach_rad: float) -> Channel:
    return Channel(name, description, region, -reach_rad, reach_rad, facial=False)


STANDARD_CHANNELS = (
    *_pair(1, "inner brow raiser", "brows"),
    *_pair(2, "outer brow raiser", "brows"),
    *_pair(4, "brow lowerer", "brows"),
    *_pair(5, "upper lid raiser", "lids"),
    *_pair(6, "cheek raiser", "cheeks"),
    *_pair(7, "lid tightener", "lids"),
    Channel("AU8", "lips toward each other", "mouth"),
    *_pair(9, "nose wrinkler", "nose"),
    *_pair(10, "upper lip raiser", "mouth"),
    *_pair(11, "nasolabial furrow deepener", "cheeks"),
    *_pair(12, "lip corner puller", "mouth"),
    *_pair(13, "sharp lip puller", "mouth"),
    *_pair(14, "dimpler", "mouth"),
    *_pair(15, "lip corner depressor", "mouth"),
    *_pair(16, "lower lip depressor", "mouth"),
    Channel("AU17", "chin raiser", "mouth"),
    Channel("AU18", "lip pucker", "mouth"),
    Channel("AU19", "tongue show", "mouth"),
    *_pair(20, "lip stretcher", "mouth"),
    Channel("AU21", "neck tightener", "neck"),
    Channel("AU22", "lip funneler", "mouth"),
    Channel("AU23", "lip tightener", "mouth"),
    *_pair(24, "lip presser", "mouth"),
    Channel("AU25", "lips part", "mouth"),
    Channel("AU26", "jaw drop", "mouth"),
    Channel("AU27", "mouth stretch", "mouth"),
    Channel("AU28_top", "lip suck, top lip", "mouth"),
    Channel("AU28_bottom", "lip suck, bottom lip", "mouth"),
    Channel("AU29", "jaw thrust", "mouth"),
    *_pair(30, "jaw sideways", "mouth"),
    Channel("AU31", "jaw clencher", "mouth"),
    Channel("AU34", "cheek puff", "cheeks"),
    Channel("AU35", "cheek suck", "cheeks"),
    Channel("AU38", "nostril dilator", "nose"),
    Channel("AU39", "nostril compressor", "nose"),
    *_pair(43, "lid closure", "lids"),
    # ARKit shapes that FACS has no code for
    Channel("mouth_left", "both lips to the left", "mouth"),
    Channel("mouth_right", "both lips to the right", "mouth"),
    Channel("upper_lip_shrug", "top lip pushed up", "mouth"),
    _angle("head_yaw", "head turn, + to the face's left", "head", 1.2),
    _angle("head_pitch", "head nod, + down", "head", 0.7),
    _angle("head_roll", "head tilt, + towards the right shoulder", "head", 0.6),
    _angle("eye_yaw", "gaze relative to the head, + to the face's left", "eyes", 0.6),
    _angle("eye_pitch", "gaze relative to the head, + down", "eyes", 0.6),
)

# FACS codes of a direction; an intensity of 1 is the channel's whole reach.
_DIRECTIONS = {
    "au51": ("head_yaw", 1),
    "au52": ("head_yaw", -1),
    "au53": ("head_pitch", -1),
    "au54": ("head_pitch", 1),
    "au55": ("head_roll", -1),
    "au56": ("head_roll", 1),
    "au61": ("eye_yaw", 1),
    "au62": ("eye_yaw", -1),
    "au63": ("eye_pitch", -1),
    "au64": ("eye_pitch", 1),
}
MAX_NAME_LENGTH = 64
_SEPARATORS, _LEADING_ZEROS = re.compile(r"[\s_-]+"), re.compile(r"^au0+(?=\d)")


def fold(name: str) -> str:
    """Drops what makes no difference to a name: letter case, spaces, `_`, `-` and leading zeros."""
    return _LEADING_ZEROS.sub("au", _SEPARATORS.sub("", name.casefold()))


@dataclass(frozen=True)
class Spelling:
    """What one name means: `value * gain` on each of these channels."""

    indices: tuple[int, ...]
    gain: float = 1.0
    is_direction: bool = False


@dataclass(frozen=True)
class Layout:
    """Where a list of names goes: `values @ matrix` has a column for every channel."""

    matrix: Floats
    claimed: Mask


class ChannelSet:
    """The standard channels and a robot's own, in a fixed order. A pose is one value per channel."""

    def __init__(self, extra: Iterable[Channel] = ()) -> None:
        self.channels = STANDARD_CHANNELS + tuple(extra)
        self.names = tuple(channel.name for channel in self.channels)
        self.index = {name: index for index, name in enumerate(self.names)}
        self.lowest = np.array([channel.lowest for channel in self.channels])
        self.highest = np.array([channel.highest for channel in self.channels])
        self.facial = np.array([channel.facial for channel in self.channels])
        self._spellings = _standard_spellings()
        for index in range(len(STANDARD_CHANNELS), len(self.channels)):
            self._add_own(self.channels[index], index)
        self._cached_layout = lru_cache(maxsize=128)(self._layout)

    def __len__(self) -> int:
        return len(self.names)

    def knows(self, name: str) -> bool:
        return fold(name) in self._spellings

    def spelling(self, name: str) -> Spelling:
        folded = fold(name[: 4 * MAX_NAME_LENGTH])
        if folded == "au30":
            raise HefesError("AU30 (jaw sideways) needs a side: AU30L or AU30R")
        if folded not in self._spellings:
            both_sides = [known[:-1] for known in self.names if re.fullmatch(r"AU\d+L", known)]
            raise HefesError(f"unknown channel {quoted(name)}; {suggestion(name, [*both_sides, *self.names])}")
        return self._spellings[folded]

    def layout(self, names: Sequence[str], ignore_unknown: bool = False) -> Layout:
        """A sided name wins over its pair and a later name over an earlier one; opposite directions add up."""
        return self._cached_layout(tuple(names), ignore_unknown)

    def pose(self, values: Mapping[str, float], ignore_unknown: bool = False) -> Floats:
        """Named values as a pose, not clamped."""
        return np.array(list(values.values()), dtype=float) @ self.layout(list(values), ignore_unknown).matrix

    def claims(self, values: Mapping[str, float]) -> dict[str, float]:
        """The same values under the channels' own names, explicit zeros included."""
        pose, claimed = self.pose(values), self.layout(list(values)).claimed
        return {self.names[index]: float(pose[index]) for index in np.flatnonzero(claimed)}

    def clamp(self, pose: Floats) -> Floats:
        return np.minimum(np.maximum(pose, self.lowest), self.highest)

    def _layout(self, names: tuple[str, ...], ignore_unknown: bool) -> Layout:
        matrix = np.zeros((len(names), len(self)))
        rows = [(row, self.spelling(name)) for row, name in enumerate(names) if not ignore_unknown or self.knows(name)]
        for row, spelling in sorted(rows, key=lambda entry: (entry[1].is_direction, -len(entry[1].indices))):
            if not spelling.is_direction:
                matrix[:, spelling.indices] = 0.0
            matrix[row, spelling.indices] = spelling.gain
        matrix.setflags(write=False)
        return Layout(matrix, np.count_nonzero(matrix, axis=0) > 0)

    def _add_own(self, channel: Channel, index: int) -> None:
        name = quoted(channel.name)
        if not re.fullmatch(r"[^\W\d_]\w*", channel.name) or len(channel.name) > MAX_NAME_LENGTH:
            raise HefesError(f"channel name {name} must be a letter, then up to 63 letters, digits or underscores")
        if self.knows(channel.name) or re.fullmatch(r"(au)?[lrtbus]?(au)?\d+[lr]?[a-e]?", fold(channel.name)):
            raise HefesError(f"channel name {name} is taken by another channel or by FACS notation")
        if not channel.lowest <= 0.0 <= channel.highest or channel.lowest == channel.highest:
            raise HefesError(f"the range of channel {name} must include 0, its rest, and not be empty")
        self._spellings[fold(channel.name)] = Spelling((index,))


def _standard_spellings() -> dict[str, Spelling]:
    index = {fold(channel.name): position for position, channel in enumerate(STANDARD_CHANNELS)}
    spellings = {name: Spelling((position,)) for name, position in index.items()}
    for name in index:
        if re.fullmatch(r"au\d+l", name) and name != "au30l":
            spellings[name[:-1]] = Spelling((index[name], index[name[:-1] + "r"]))
    spellings["au28"] = Spelling((index["au28top"], index["au28bottom"]))
    for blink in ("au45", "au46"):
        spellings |= {blink + side: spellings["au43" + side] for side in ("", "l", "r")}
    for code, (name, sign) in _DIRECTIONS.items():
        position = index[fold(name)]
        spellings[code] = Spelling((position,), sign * STANDARD_CHANNELS[position].highest, is_direction=True)
    return spellings


STANDARD = ChannelSet()
