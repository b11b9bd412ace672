"""Cuts a recording into movements: the stretches in which the face leaves its rest and comes back."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hefes_ros.facs.channels import Floats
from hefes_ros.facs.recording import Recording

LEAST_CHANGE = 0.05
_SMOOTHING_S = 0.1
_AT_REST = 0.15  # of a movement's peak
_VALLEY = 0.3  # of the lower of two peaks, for them to be two movements
_FAINTEST = 0.1  # of the highest peak
_MARGIN_S = 1.0


@dataclass(frozen=True)
class Movement:
    start: float  # both ends take in some of the rest around it
    end: float
    peak: float
    size: float  # its change, summed over time


def resting(values: Floats) -> Floats:
    """Per column. An action unit rests near its lowest. An angle, which can go both ways, rests where it mostly is."""
    low, middle = np.nanpercentile(values, (2, 50), axis=0)
    return np.where(low < 0.0, middle, low)


def find_movements(recording: Recording, names: Sequence[str]) -> list[Movement]:
    """In order of time. The named channels must each have some value."""
    from scipy.ndimage import uniform_filter1d

    times, values = recording.times, recording.values[:, [recording.names.index(name) for name in names]]
    if len(times) < 2:
        return []
    width = max(round(_SMOOTHING_S / float(np.median(np.diff(times)))), 1)
    change = np.abs(uniform_filter1d(np.nan_to_num(values - resting(values)), min(width, len(times)), axis=0))
    is_known = ~np.isnan(values).all(axis=1)
    activity = np.interp(times, times[is_known], np.linalg.norm(change[is_known], axis=1))
    activity -= np.percentile(activity, 2)  # what noise adds
    peaks = _peaks(activity)
    valleys = [left + int(activity[left:right].argmin()) for left, right in itertools.pairwise(peaks)]
    summed, movements = np.r_[0.0, np.cumsum(activity * np.gradient(times))], []
    for peak, (left, right) in zip(peaks, itertools.pairwise([0, *valleys, len(times) - 1]), strict=False):
        first, last = left + np.flatnonzero(activity[left : right + 1] > _AT_REST * activity[peak])[[0, -1]]
        margin = _MARGIN_S + (times[last] - times[first]) / 4
        start = max(times[left], min(times[first] - margin, times[max(first - 1, 0)]))
        end = min(times[right], max(times[last] + margin, times[min(last + 1, right)]))
        movements.append(Movement(float(start), float(end), float(times[peak]), summed[last + 1] - summed[first]))
    return movements


def _peaks(activity: Floats) -> list[int]:
    """Those with a deep valley between each and the next."""
    from scipy.signal import find_peaks

    found, measures = find_peaks(np.pad(activity, 1), prominence=max(LEAST_CHANGE, _FAINTEST * activity.max()))
    peaks: list[int] = []
    for peak in (found - 1)[measures["prominences"] > (1 - _VALLEY) * activity[found - 1]].tolist():
        if not peaks or activity[peaks[-1] : peak].min() < _VALLEY * activity[peak]:  # equal peaks both stand out
            peaks.append(peak)
    return peaks
