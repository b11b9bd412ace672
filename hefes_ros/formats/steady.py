"""Frames at a steady, whole rate, for the formats that know no other."""

import math

import numpy as np

from hefes_ros.base.errors import HefesError
from hefes_ros.base.pchip import pchip_curve
from hefes_ros.facs.channels import Floats

_USUAL_RATE, _FASTEST_RATE = 25, 1000
_SAME_FRAME = 0.02


def steady_values(times: Floats, values: Floats, most_frames: int, slowest: int = 10) -> tuple[int, Floats]:
    """The rate, and a row per frame from time 0. Rows that are steady already, at `slowest` or more, are kept."""
    rate = min(round(1.0 / float(np.median(np.diff(times)))), _FASTEST_RATE) if len(times) > 1 else _USUAL_RATE
    is_steady = rate >= slowest and np.abs(times * rate - np.arange(len(times))).max() < _SAME_FRAME
    rate = rate if is_steady or rate >= _USUAL_RATE - 1 else _USUAL_RATE
    count = math.ceil(times[-1] * rate - _SAME_FRAME) + 1
    if count > most_frames:
        raise HefesError(f"{count:,} frames at {rate} a second pass this format's limit of {most_frames:,}")
    if is_steady:
        return rate, values
    at = np.arange(count) / rate
    if len(times) == 1:
        steady = np.repeat(values, count, axis=0)
    else:  # a column at a time, which needs less memory
        steady = np.hstack([pchip_curve(times, column[:, None], at) for column in values.T])
    return rate, steady * (at >= times[0] - 0.5 / rate)[:, None]
