"""Swaps left and right: of the whole face, or of the two sideways pairs that trackers disagree on."""

import re

import numpy as np

from hefes_ros.facs.channels import ChannelSet, Floats

_MOUTH, _JAW = ("mouth_left", "mouth_right"), ("AU30L", "AU30R")
SIDEWAYS = {"none": (), "mouth": _MOUTH, "jaw": _JAW, "both": _MOUTH + _JAW}
_OTHER = {"L": "R", "R": "L", "left": "right", "right": "left"}


def other_side(name: str) -> str:
    """`AU12R` for `AU12L`, and `ear_right` for `ear_left`."""
    return re.sub(r"(?<=[\d_])[LR]$|(?<![a-z])(left|right)(?![a-z])", lambda side: _OTHER[side[0]], name)


def swapping(channels: ChannelSet, flip: bool, sideways: str) -> tuple[np.ndarray, Floats]:
    """`pose[order] * signs` is the swapped pose."""
    order = [
        channels.index.get(other_side(name), index) if flip != (name in SIDEWAYS[sideways]) else index
        for index, name in enumerate(channels.names)
    ]
    signs = [-1.0 if flip and name in ("head_yaw", "head_roll", "eye_yaw") else 1.0 for name in channels.names]
    return np.array(order), np.array(signs)
