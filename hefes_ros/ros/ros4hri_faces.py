"""What ROS4HRI's `Expression` and `FacialActionUnits` mean for a face. This needs neither hri_msgs nor rclpy."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.behavior.mirror.mirror import Sighting
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats
from hefes_ros.facs.expression import Expression, main_name, resolve
from hefes_ros.morphing.space import EmotionalSpace

# Each serves unless the library has an expression of that name, so the ones that are built in matter only without it.
FACES = {
    "neutral": "0",
    "angry": "4+5B+7+23+24C",
    "sad": "1+4C+15+17C",
    "happy": "6+12+25D",
    "surprised": "1D+2+5+25B+26C",
    "disgusted": "7C+9+10D+15C+17C",
    "scared": "1+2B+4C+5+20+25C",
    "pleading": "1+2A+4B+5C+15B+17D+18B",
    "vulnerable": "1D+4A+5A+15A+20A+25A",
    "despaired": "1+4+6D+7C+15+17B+20C+25C+26B+43B",
    "guilty": "1D+4B+15C+17B+24B+43A+54A+64C",
    "disappointed": "1B+4B+15C+17C+24B+43A",
    "embarrassed": "1B+6B+12B+14B+24C+43A+52A+54A+64C",
    "horrified": "1+2C+4D+5+10B+20+21D+25+26D",
    "skeptical": "L1B+L2+R4D+R7C+R14C+24B",
    "annoyed": "4D+7B+L14B+15B+24B+43A",
    "furious": "4+5D+7D+9C+10D+16D+21C+23C+25D+38",
    "suspicious": "4C+L2B+7D+15A+24B+43A+61C",
    "rejected": "1D+4C+15D+17D+43B+54B+64B",
    "bored": "14B+15A+43B",
    "tired": "2A+25A+43C",
    "asleep": "25A+43+54A",
    "confused": "L2C+R4D+L4A+7B+17B",
    "amazed": "1D+2+5D+12B+25D+26C",
    "excited": "1C+2D+5C+6B+12+25D+26B",
}

AU_COUNT = 99
_LID_CODES = [43, 45]
_OTHER_SPELLINGS = {41: {"AU43": 0.4}, 42: {"AU43": 0.7}, 44: {"AU7": 1.0}, 46: {"AU43L": 1.0}, 33: {"AU34": 0.6}}


class ExpressionFaces:
    def __init__(self, expressions: Mapping[str, Expression], channels: ChannelSet = STANDARD) -> None:
        self._expressions, self._channels = expressions, channels

    def pose(self, name: str, valence: float = 0.0, arousal: float = 0.0) -> Floats:
        """NaN on the channels that it leaves alone. The point serves when the name is empty or `neutral`."""
        plain = name.strip().casefold()
        if not plain or (plain == "neutral" and (valence or arousal)):
            pose, claimed = self._space.pose(valence, arousal, None), self._channels.facial
        elif main_name(plain) in self._expressions or plain in FACES:
            text = plain if main_name(plain) in self._expressions else f"0+{FACES[plain]}"
            pose, claimed = resolve(text, self._expressions, self._channels)
        else:
            raise HefesError(f"unknown expression {quoted(name)}; {suggestion(name, [*FACES, *self._expressions])}")
        return np.where(claimed, pose, math.nan)

    @cached_property
    def _space(self) -> EmotionalSpace:
        return EmotionalSpace(self._expressions.values(), self._channels)


class ActionUnitFaces:
    def __init__(self, channels: ChannelSet = STANDARD) -> None:
        self._facial = channels.facial
        self._matrix = np.zeros((AU_COUNT, len(channels)))
        for code in range(AU_COUNT):
            self._matrix[code] = channels.pose(_OTHER_SPELLINGS.get(code, {f"AU{code}": 1.0}), ignore_unknown=True)

    def sighting(self, who: str, intensity: Sequence[float], confidence: Sequence[float], top: float = 1.0) -> Sighting:
        """Both lists go by FACS code. Where any confidence is given, a unit with none and at 0 was not measured."""
        if len(intensity) != AU_COUNT or len(confidence) not in (0, AU_COUNT):
            raise HefesError(f"FacialActionUnits must have {AU_COUNT} intensities, not {len(intensity)}")
        given = np.asarray(intensity, dtype=float)
        is_sure = np.asarray(confidence) > 0.0 if len(confidence) else np.zeros(AU_COUNT, dtype=bool)
        measured = np.isfinite(given) & (is_sure | (given > 0.0))
        parts = np.where(measured, np.clip(given / top, 0.0, 1.0), 0.0)[:, None] * self._matrix
        pose = parts.max(axis=0) + parts.min(axis=0)  # spellings of one channel do not add up; directions do
        claimed = self._matrix[measured].any(axis=0)
        if not is_sure.any():
            claimed |= self._facial & self._matrix[np.isfinite(given)].any(axis=0)
        return Sighting(who, np.where(claimed, pose, math.nan), bool(measured[_LID_CODES].any()))
