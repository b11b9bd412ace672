"""ARKit's 52 face shapes, to and from our channels. Every function takes one frame, or a recording with a row a frame.

A capture comes back unchanged, except that the eight `eyeLook` shapes keep only the net direction of both eyes.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats, fold

GAZE_RAD_PER_WEIGHT = 0.6

# In the column order of Live Link Face's CSV.
NAMES = tuple(
    re.findall(
        r"\w+",
        """eyeBlinkLeft eyeLookDownLeft eyeLookInLeft eyeLookOutLeft eyeLookUpLeft eyeSquintLeft eyeWideLeft
        eyeBlinkRight eyeLookDownRight eyeLookInRight eyeLookOutRight eyeLookUpRight eyeSquintRight eyeWideRight
        jawForward jawRight jawLeft jawOpen mouthClose mouthFunnel mouthPucker mouthRight mouthLeft
        mouthSmileLeft mouthSmileRight mouthFrownLeft mouthFrownRight mouthDimpleLeft mouthDimpleRight
        mouthStretchLeft mouthStretchRight mouthRollLower mouthRollUpper mouthShrugLower mouthShrugUpper
        mouthPressLeft mouthPressRight mouthLowerDownLeft mouthLowerDownRight mouthUpperUpLeft mouthUpperUpRight
        browDownLeft browDownRight browInnerUp browOuterUpLeft browOuterUpRight
        cheekPuff cheekSquintLeft cheekSquintRight noseSneerLeft noseSneerRight tongueOut""",
    )
)

_SIDES = {"Left": "L", "Right": "R"}
_PAIRED = {
    "browOuterUp": "AU2",
    "browDown": "AU4",
    "eyeWide": "AU5",
    "cheekSquint": "AU6",
    "eyeSquint": "AU7",
    "noseSneer": "AU9",
    "mouthUpperUp": "AU10",
    "mouthSmile": "AU12",
    "mouthDimple": "AU14",
    "mouthFrown": "AU15",
    "mouthLowerDown": "AU16",
    "mouthStretch": "AU20",
    "mouthPress": "AU24",
    "jaw": "AU30",
    "eyeBlink": "AU43",
}
_EXACT = {
    **{shape + side: unit + letter for shape, unit in _PAIRED.items() for side, letter in _SIDES.items()},
    "browInnerUp": "AU1",
    "mouthClose": "AU8",
    "mouthShrugLower": "AU17",
    "mouthPucker": "AU18",
    "tongueOut": "AU19",
    "mouthFunnel": "AU22",
    "jawOpen": "AU26",
    "mouthRollUpper": "AU28_top",
    "mouthRollLower": "AU28_bottom",
    "jawForward": "AU29",
    "cheekPuff": "AU34",
    "mouthLeft": "mouth_left",
    "mouthRight": "mouth_right",
    "mouthShrugUpper": "upper_lip_shrug",
}
_GAZE = {
    "eyeLookOutLeft": ("eye_yaw", 1),
    "eyeLookInRight": ("eye_yaw", 1),
    "eyeLookInLeft": ("eye_yaw", -1),
    "eyeLookOutRight": ("eye_yaw", -1),
    **{f"eyeLookDown{side}": ("eye_pitch", 1) for side in _SIDES},
    **{f"eyeLookUp{side}": ("eye_pitch", -1) for side in _SIDES},
}


def _both(shape: str, weight: float) -> dict[str, float]:
    return {shape + side: weight for side in _SIDES}


# Channels that ARKit lacks. A capture never sets them, so they do not disturb its way back.
_NEAREST = {
    **{f"AU11{letter}": {f"mouthUpperUp{side}": 0.3, f"cheekSquint{side}": 0.3} for side, letter in _SIDES.items()},
    **{f"AU13{letter}": {f"mouthSmile{side}": 0.5, f"cheekSquint{side}": 0.3} for side, letter in _SIDES.items()},
    "AU21": _both("mouthStretch", 0.2) | _both("mouthFrown", 0.2),
    "AU23": _both("mouthPress", 0.5) | {"mouthRollLower": 0.2, "mouthRollUpper": 0.2},
    "AU25": _both("mouthLowerDown", 0.3) | _both("mouthUpperUp", 0.15),
    "AU27": {"jawOpen": 1.0},
    "AU31": _both("mouthPress", 0.2),
    "AU35": {"mouthPucker": 0.3},
    "AU38": _both("noseSneer", 0.15),
    "AU39": _both("noseSneer", -0.15),
}

_SPELLINGS = {fold(name): name for name in NAMES} | {
    fold(name.removesuffix(side) + letter): name
    for name in NAMES
    for side, letter in _SIDES.items()
    if name.endswith(side)
}
_PREFIX = re.compile(r"^.*[.:|](?=[^.:|]{6})|(?:(?<=[.:|])|^)ak_\d+_", re.IGNORECASE)  # a mesh's or a deformer's name


def shape_name(spelling: str) -> str | None:
    """Apple's name for `EyeBlinkLeft`, `eye_blink_left`, `eyeBlink_L`, `blendShape1.AK_09_EyeBlinkLeft`; else None."""
    return _SPELLINGS.get(fold(_PREFIX.sub("", spelling.strip()[-200:]).replace(".", "")))


def to_channels_matrix(
    names: Sequence[str] = NAMES, channels: ChannelSet = STANDARD, ignore_unknown: bool = False
) -> Floats:
    """`weights @ matrix` is a pose. Of two names for one shape, the later counts."""
    rows = {_known(name, ignore_unknown): row for row, name in enumerate(names)}
    matrix = np.zeros((len(names), len(channels)))
    for shape, row in rows.items():
        if shape in _GAZE:
            channel, sign = _GAZE[shape]
            eyes_given = sum(_GAZE.get(other or "") == (channel, sign) for other in rows)
            matrix[row, channels.index[channel]] = sign * GAZE_RAD_PER_WEIGHT / eyes_given
        elif shape:
            matrix[row] = channels.pose({_EXACT[shape]: 1.0})
    return matrix


def from_channels_matrix(names: Sequence[str] = NAMES, channels: ChannelSet = STANDARD) -> Floats:
    """`poses @ matrix`, clipped to 0..1, gives the weights; the clip picks one shape of each `eyeLook` pair."""
    matrix = np.zeros((len(channels), len(NAMES)))
    for shape, channel in _EXACT.items():
        rows = channels.spelling(channel).indices
        matrix[rows, NAMES.index(shape)] = 1 / len(rows)
    for shape, (channel, sign) in _GAZE.items():
        matrix[channels.index[channel], NAMES.index(shape)] = sign / GAZE_RAD_PER_WEIGHT
    for channel, shapes in _NEAREST.items():
        for shape, weight in shapes.items():
            matrix[channels.index[channel], NAMES.index(shape)] = weight
    return matrix[:, [NAMES.index(_known(name)) for name in names]]


def to_channels(
    weights: ArrayLike, names: Sequence[str] = NAMES, channels: ChannelSet = STANDARD, ignore_unknown: bool = False
) -> Floats:
    """Poses, not clamped, from one weight per name."""
    return np.asarray(weights, dtype=float) @ to_channels_matrix(names, channels, ignore_unknown)


def from_channels(poses: ArrayLike, names: Sequence[str] = NAMES, channels: ChannelSet = STANDARD) -> Floats:
    """One weight per name. Head pose has no shape and is left out."""
    return np.clip(np.asarray(poses, dtype=float) @ from_channels_matrix(names, channels), 0.0, 1.0)


def _known(spelling: str, ignore_unknown: bool = False) -> str | None:
    if (name := shape_name(spelling)) is None and not ignore_unknown:
        raise HefesError(f"unknown ARKit shape {quoted(spelling)}; {suggestion(spelling, NAMES)}")
    return name
