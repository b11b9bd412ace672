"""From the tracked person's pose to the robot's: their resting face, the sides, gains, ranges and regions."""

import math
import re
from collections.abc import Callable, Iterator

import numpy as np

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.base.numbers import parse_number
from hefes_ros.behavior.mirror.settings import MirrorSettings
from hefes_ros.behavior.mirror.sides import swapping
from hefes_ros.facs.channels import ChannelSet, Floats, fold

MAX_TEXT_LENGTH = 16_384
MAX_GAIN = 100.0
_LEAST_TRAVEL = 0.2  # a resting value near the top would otherwise turn noise into full movements


class Shaping:
    """Construction checks the settings. A pose has a value per channel, and NaN where nothing is known."""

    def __init__(self, settings: MirrorSettings, channels: ChannelSet) -> None:
        self._channels = channels
        self._regions = np.array([channel.region for channel in channels.channels])
        self._order, self._gains = swapping(channels, settings.flip, settings.swap_sideways)
        self._neutral = np.zeros(len(channels))
        self._lowest, self._highest = channels.lowest.copy(), channels.highest.copy()
        self._follows = np.zeros(len(channels), dtype=bool)
        steps: dict[str, Callable[[str], None]] = {
            "regions": self._choose,
            "neutral": self._set_neutral,
            "gains": self._set_gains,
            "ranges": self._set_ranges,
        }
        for name, step in steps.items():
            try:
                if len(text := getattr(settings, name)) > MAX_TEXT_LENGTH:
                    raise HefesError(f"passes the limit of {MAX_TEXT_LENGTH} characters")
                step(text)
            except HefesError as error:
                raise HefesError(f"{name}: {error}") from None
        is_one_way = channels.lowest == 0.0
        travel = 1.0 - self._neutral / np.where(is_one_way, channels.highest, math.inf)
        self._stretch = 1.0 / np.maximum(travel, _LEAST_TRAVEL)
        self._close, self._jaw = channels.index["AU8"], channels.index["AU26"]

    def apply(self, pose: Floats) -> Floats:
        own = np.maximum((pose - self._neutral) * self._stretch, np.where(self._channels.lowest, -math.inf, 0.0))
        shaped = np.where(self._follows, np.clip(own[self._order] * self._gains, self._lowest, self._highest), math.nan)
        if shaped[self._close] > shaped[self._jaw]:  # ARKit's mouthClose only corrects its jawOpen
            shaped[self._close] = shaped[self._jaw]
        return shaped

    def _columns(self, name: str) -> list[int]:
        if fold(name) == "all":
            return list(range(len(self._channels)))
        if fold(name) in self._regions or fold(name) == "robot":
            return np.flatnonzero(self._regions == fold(name)).tolist()
        if not self._channels.knows(name):
            known = ["all", *dict.fromkeys(self._regions.tolist()), *self._channels.names]
            raise HefesError(f"unknown region or channel {quoted(name)}; {suggestion(name, known)}")
        return list(self._channels.spelling(name).indices)

    def _choose(self, text: str) -> None:
        words = re.findall(r"[^\s,;+]+", re.sub(r"-\s+", "-", text))
        if not words:
            raise HefesError("names nothing; write `all`, or set `enabled` to false")
        self._follows[:] = words[0].startswith("-")
        for word in words:
            self._follows[self._columns(word.lstrip("-"))] = not word.startswith("-")

    def _entries(self, text: str, example: str) -> Iterator[tuple[list[int], str]]:
        """The wider ones first, so that a channel wins over its region."""
        entries = []
        for entry in re.split(r"[\s,;+]+(?=[^\W\d])", re.sub(r"\s*(=|:|\.\.)\s*", r"\1", text.strip(" \t\n,;"))):
            name, *value = re.split("[=:]", entry, maxsplit=1)
            if value:
                entries.append((self._columns(name), value[0]))
            elif entry:
                raise HefesError(f"{quoted(entry)} is not like {example}")
        yield from sorted(entries, key=lambda entry: -len(entry[0]))

    def _set_neutral(self, text: str) -> None:
        for columns, value in self._entries(text, "AU4=0.2"):
            self._neutral[columns] = parse_number(value)
        self._neutral = np.where(self._channels.lowest, self._neutral, self._channels.clamp(self._neutral))

    def _set_gains(self, text: str) -> None:
        gains = np.ones(len(self._channels))
        for columns, value in self._entries(text, "AU12=1.5"):
            gains[columns] = gain = parse_number(value)
            if abs(gain) > MAX_GAIN:
                raise HefesError(f"{gain:g} is outside {-MAX_GAIN:g}..{MAX_GAIN:g}")
        self._gains = self._gains * gains

    def _set_ranges(self, text: str) -> None:
        for columns, value in self._entries(text, "AU26=0..0.6"):
            if len(ends := [parse_number(end) for end in value.split("..")]) != 2 or ends[0] > ends[1]:
                raise HefesError(f"{quoted(value)} is not a range from low to high, such as 0..0.6")
            self._lowest[columns], self._highest[columns] = ends
        self._lowest, self._highest = self._channels.clamp(self._lowest), self._channels.clamp(self._highest)
