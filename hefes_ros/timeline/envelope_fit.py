"""Fits one request, with its pose and its attack, decay, sustain, hold and release, to a recorded movement."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hefes_ros.animation.motion import MAX_PHASE_S
from hefes_ros.animation.request import Request
from hefes_ros.base.errors import HefesError
from hefes_ros.base.pchip import pchip_curve
from hefes_ros.facs.channels import ChannelSet, Floats
from hefes_ros.facs.recording import Recording
from hefes_ros.timeline.movements import LEAST_CHANGE, resting

_LEAST_FRAMES, _MOST_FRAMES = 8, 4000
_SPARSE_S, _DENSE_RATE = 0.11, 50
_SHORTEST_S = 1e-3
_LEAST_SHARE = 0.1  # of the largest channel's change
_WORTH_A_DECAY = 0.8  # the share of the squared error that it may leave
_LEAST_DECAY = 0.05
_STILL_HELD = 0.7


@dataclass(frozen=True)
class EnvelopeFit:
    request: Request  # it starts at the movement's time in the recording; a hold of -1 means that no release was seen
    rests: Floats  # per channel of the request, what lay below it
    times: Floats
    recorded: Floats  # [times, the request's channels]
    fitted: Floats

    @property
    def error(self) -> float:
        """The root mean square."""
        return float(np.sqrt(np.mean((self.fitted - self.recorded) ** 2)))

    @property
    def explained(self) -> float:
        """The share of the recorded variance."""
        return max(1.0 - self.error**2 / float(self.recorded.var(axis=0).mean()), 0.0)


def fit_envelope(
    recording: Recording, names: Sequence[str], start: float, end: float, channels: ChannelSet
) -> EnvelopeFit:
    """Of the named channels, the request gets those that take part in the movement between these times."""
    times, values, names = _frames(recording, names, start, end)
    rests = resting(recording.values[:, [recording.names.index(name) for name in names]])
    phases = _best_phases(times, values, rests)
    below, peaks = _levels(phases, times, values, rests)
    change = np.abs(peaks - below) * (np.abs(peaks) >= LEAST_CHANGE)  # what only lets go belongs to another movement
    if change.max() < LEAST_CHANGE:
        raise HefesError(f"no channel comes and goes by {LEAST_CHANGE:g} or more between {start:g} and {end:g} s")
    kept = np.flatnonzero(change >= max(LEAST_CHANGE, _LEAST_SHARE * change.max()))
    names, values, rests = [names[column] for column in kept], values[:, kept], rests[kept]
    phases = np.round(_best_phases(times, values, rests), 2)
    columns = [channels.index[name] for name in names]
    rests, peaks = _levels(phases, times, values, rests).clip(channels.lowest[columns], channels.highest[columns])
    peaks = np.round(peaks, 2)
    if _weights(phases, times[-1:])[0, 0] < 1.0 - _STILL_HELD:
        phases[4:] = np.inf, Request().release
    begin, attack, decay, sustain, hold, release = phases.tolist()
    request = Request(
        names=names, values=list(map(float, peaks)), start=begin, attack=attack, decay=decay, sustain=sustain
    )
    request.hold, request.release = hold if hold < np.inf else -1.0, release
    return EnvelopeFit(request, rests, times, values, _weights(phases, times) @ np.array([rests, peaks]))


def _frames(recording: Recording, names: Sequence[str], start: float, end: float) -> tuple[Floats, Floats, list[str]]:
    """Without gaps. Keyframes are first drawn out into the curve on which they play."""
    within = (recording.times >= start) & (recording.times <= end)
    values = recording.values[within][:, [recording.names.index(name) for name in names]]
    known = np.count_nonzero(~np.isnan(values), axis=0)
    columns = np.flatnonzero(known >= 0.8 * known.max())
    rows = ~np.isnan(values[:, columns]).any(axis=1)
    times, values = recording.times[within][rows], values[rows][:, columns]
    if len(times) > 1 and np.median(np.diff(times)) > _SPARSE_S:
        dense = np.linspace(times[0], times[-1], min(round(np.ptp(times) * _DENSE_RATE) + 1, _MOST_FRAMES))
        times, values = dense, pchip_curve(times, values, dense)
    if len(times) < _LEAST_FRAMES:
        raise HefesError(f"a fit needs {_LEAST_FRAMES} frames, and there are {len(times)} from {start:g} to {end:g} s")
    step = len(times) // _MOST_FRAMES + 1
    return times[::step], values[::step], [names[column] for column in columns.tolist()]


def _weights(phases: Floats, times: Floats) -> Floats:
    """[times, 2]: how much shows of what lies below a request, and of its pose. This is the arbiter's curve."""
    begin, attack, decay, sustain, hold, release = phases
    starts = begin + np.array([0.0, attack, attack + decay + hold])
    shares = np.clip((times[:, None] - starts) / np.maximum([attack, decay, release], 1e-9), 0.0, 1.0)
    risen, decayed, released = (shares * shares * (3 - 2 * shares)).T
    weight = risen - released
    return np.column_stack([1.0 - weight, weight * (1.0 - (1.0 - sustain) * decayed)])


def _levels(phases: Floats, times: Floats, values: Floats, rests: Floats) -> Floats:
    """The rests and the peaks that suit these phases. `rests` count as one more frame, for a stretch that has none."""
    weights = np.vstack([_weights(phases, times), (1.0, 0.0)])
    return np.linalg.solve(weights.T @ weights + 1e-9 * np.eye(2), weights.T @ np.vstack([values, rests]))


def _best_phases(times: Floats, values: Floats, rests: Floats) -> Floats:
    """Start, attack, decay, sustain, hold and release. There is a decay only if it fits clearly better."""
    from scipy.optimize import least_squares

    span = min(float(np.ptp(times)), MAX_PHASE_S)
    lowest = np.array([times[0], _SHORTEST_S, 0.0, 0.0, 0.0, _SHORTEST_S])
    highest = np.array([times[-1], span, span, 1.0, np.ptp(times), span])
    # The movement has one shape in time, so a few mixtures of the channels say all there is to fit.
    mixtures = np.linalg.svd(values - rests, full_matrices=False)[2][:2].T
    values, rests = values @ mixtures, rests @ mixtures

    def refined(guess: Floats, free: list[int]) -> tuple[float, Floats]:
        phases = guess.clip(lowest, highest)

        def misses(chosen: Floats) -> Floats:
            phases[free] = chosen
            return (_weights(phases, times) @ _levels(phases, times, values, rests) - values).ravel()

        found = least_squares(misses, phases[free], bounds=(lowest[free], highest[free]), max_nfev=60)
        phases[free] = found.x
        return found.cost, phases

    level = np.abs(values[:, 0] - rests[0])
    top, guesses = times[level.argmax()], []
    for share in (0.2, 0.5):
        first, last = times[level >= share * level.max()][[0, -1]]
        for ramp in (np.array([0.1, 0.4]) * max(last - first, 0.1)).tolist():
            guesses.append(np.array([first - ramp / 2, ramp, 0.0, 1.0, last - first - ramp, ramp]))
    cost, plain = min((refined(guess, [0, 1, 4, 5]) for guess in guesses), key=lambda fit: fit[0])
    begin, attack, _, _, hold, release = plain
    left = hold + release / 2
    guesses = [
        np.array([begin, rise, share * left, sustain, (0.8 - share) * left, release * (1 - sustain / 2) / 1.5])
        for rise in (attack, top - begin)
        for share, sustain in ((0.15, 0.7), (0.5, 0.7), (0.3, 0.4))
    ]
    first, last = times[level >= 0.15 * level.max()][[0, -1]]
    guesses.append(np.array([first, top - first, (last - top) / 4, 0.4, (last - top) / 2, (last - top) / 3]))
    decayed_cost, decayed = min((refined(guess, list(range(6))) for guess in guesses), key=lambda fit: fit[0])
    return decayed if decayed_cost < _WORTH_A_DECAY * cost and decayed[3] < 1.0 - _LEAST_DECAY else plain
