"""Timed visemes to curves, with coarticulation.

Each viseme pulls a channel towards its own value, as hard as it cares about that channel, and the pull reaches into
its neighbours' time. So the "k" of "coo" is already round. The contacts of p, b, m, f and v are laid over the result,
since blending must never weaken them.
"""

import numpy as np

from hefes_ros.behavior.speech.cues import Cues
from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.facs.recording import Recording
from hefes_ros.facs.visemes import CLOSED, LIP_TO_TEETH, POSES, REST, SPEECH_CHANNELS, VISEMES

FRAME_RATE = 100
SHORTEST_CONTACT_S = 0.04  # a frame of a 25 Hz display falls within it
_APPROACH_FRAMES = 5

_SHAPING = np.array([name.startswith(("AU18", "AU20", "AU22")) for name in SPEECH_CHANNELS])
_OPENING_REACH, _SHAPING_REACH = 6, 11  # frames; rounding and spreading are the slower
# How much a viseme cares about the opening, and about the lips' rounding or spreading.
_DOMINANCE = {
    "sil": (0.4, 0.3), "PP": (0.5, 0.1), "FF": (1.0, 0.2), "TH": (1.2, 0.2), "DD": (0.8, 0.1), "kk": (0.3, 0.1),
    "CH": (1.5, 1.0), "SS": (1.5, 0.3), "nn": (0.6, 0.1), "RR": (0.7, 0.6), "aa": (1.2, 0.7), "E": (1.0, 0.5),
    "ih": (0.8, 0.7), "oh": (1.0, 1.3), "ou": (1.2, 1.8),
}  # fmt: skip


def articulate(cues: Cues) -> Recording:
    """The lip and jaw channels from 0 until the mouth is at rest again. In a pause all of them are 0."""
    sounding_until = max((stop for viseme, _, stop in cues.spans() if viseme != REST), default=-1.0)
    count = max(round(cues.end * FRAME_RATE), round(sounding_until * FRAME_RATE) + _SHAPING_REACH + 1) + 1
    times = np.arange(count) / FRAME_RATE
    rest = VISEMES.index(REST)
    numbers = np.array([rest, *map(VISEMES.index, cues.visemes), rest])
    heard = numbers[np.searchsorted([*cues.times, cues.end], times + 0.5 / FRAME_RATE)]
    dominance = np.array([_DOMINANCE[viseme] for viseme in VISEMES])
    values = np.zeros((count, len(SPEECH_CHANNELS)))
    for kind, (columns, reach) in enumerate([(~_SHAPING, _OPENING_REACH), (_SHAPING, _SHAPING_REACH)]):
        pull = dominance[heard, kind]
        total = _spread(pull, reach)
        for column in np.flatnonzero(columns):
            values[:, column] = _spread(pull * POSES[heard, column], reach) / total
    for viseme, shortest_s in ((LIP_TO_TEETH, SHORTEST_CONTACT_S / 2), (CLOSED, SHORTEST_CONTACT_S)):
        lay_over(values, viseme, _approach(_contacts(cues, viseme, shortest_s, count)))
    return Recording(SPEECH_CHANNELS, times, values)


def lay_over(values: Floats, viseme: str, share: Floats) -> None:
    """In place: moves each row towards the viseme by its share."""
    values *= (1.0 - share)[:, None]
    pose = POSES[VISEMES.index(viseme)]
    for column in np.flatnonzero(pose):
        values[:, column] += share * pose[column]


def _spread(signal: Floats, reach: int) -> Floats:
    return np.convolve(signal, np.hanning(2 * reach + 1))[reach:-reach]


def _contacts(cues: Cues, wanted: str, shortest_s: float, count: int) -> Mask:
    """Contact covers the middle of the sound and ends before it does, since a "p" is heard as the lips part."""
    touching = np.zeros(count, dtype=bool)
    for viseme, start, stop in cues.spans():
        if viseme == wanted:
            parting = stop - min(0.25 * (stop - start), 0.03)
            last = round(max(parting, SHORTEST_CONTACT_S) * FRAME_RATE)
            first = min(round((start + 0.01) * FRAME_RATE), last - round(shortest_s * FRAME_RATE))
            touching[max(first, 0) : last + 1] = True
    return touching


def _approach(touching: Mask) -> Floats:
    share = touching.astype(float)
    for distance in range(1, _APPROACH_FRAMES):
        near = touching * (0.5 + 0.5 * np.cos(np.pi * distance / _APPROACH_FRAMES))
        np.maximum(share[distance:], near[:-distance], out=share[distance:])
        np.maximum(share[:-distance], near[distance:], out=share[:-distance])
    return share
