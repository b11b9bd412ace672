"""Checks a request whole, and turns it into what it asks of each channel."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from hefes_ros.animation.request import ANONYMOUS, EVERY_SOURCE, Mode, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.base.pchip import pchip_slopes, piece_coefficients
from hefes_ros.facs.channels import MAX_NAME_LENGTH, ChannelSet, Floats, Mask
from hefes_ros.facs.expression import Expression, main_name, resolve
from hefes_ros.facs.notation import MAX_LENGTH

MAX_SOURCE_LENGTH = 256
MAX_NAMES = 1024
MAX_VALUES = 1_000_000
MAX_PHASE_S = 3600.0
MAX_AHEAD_S = 86_400.0
_FLOAT32_ERROR = 1e-6
_CACHED_EXPRESSIONS = 1024


class Keyframes:
    """PCHIP curves on some of the channels."""

    def __init__(self, times: Floats, columns: np.ndarray, values: Floats) -> None:
        self.times, self.columns, self.values = times, columns, values
        self._slopes = pchip_slopes(times, values)

    def piece_at(self, time: float) -> tuple[float, float, Floats]:
        """Its end, its length, and its coefficients of 1, r, r², r³, where r is the share of it that is left."""
        after = int(self.times.searchsorted(time, side="right"))
        if 0 < after < len(self.times):
            width = float(self.times[after] - self.times[after - 1])
            return float(self.times[after]), width, piece_coefficients(self.values, self._slopes, after - 1, width)
        level = np.zeros((4, len(self.columns)))
        level[0] = self.values[-1 if after else 0]
        return (math.inf if after else float(self.times[0])), 0.0, level


@dataclass(slots=True, eq=False)
class Motion:
    """An accepted request, with its times on the arbiter's clock."""

    source: str
    id: int
    priority: int
    mode: int
    expression: str
    affect: tuple[float, ...]
    claimed: Mask
    peak: Floats  # the target of the channels without keyframes
    keyframes: Keyframes | None
    start: float
    attack: float
    decay: float
    sustain: float
    release_at: float
    release: float
    clamped: str  # what was out of range, if anything

    @property
    def size(self) -> int:
        return self.keyframes.values.size if self.keyframes else 0


class Planner:
    def __init__(self, channels: ChannelSet, expressions: Mapping[str, Expression]) -> None:
        self._channels = channels
        self._resolve = lru_cache(_CACHED_EXPRESSIONS)(partial(resolve, expressions=expressions, channels=channels))
        self._look_up = lru_cache(_CACHED_EXPRESSIONS)(lambda text: expressions.get(main_name(text)))
        span = channels.highest - channels.lowest
        self._limits = {
            Mode.OVERRIDE: (channels.lowest, channels.highest),
            Mode.BLEND: (channels.lowest, channels.highest),
            Mode.ADD: (-span, span),
        }

    def plan(self, request: Request, now: float) -> Motion:
        """Raises a HefesError with the reason for a refusal."""
        check_scalars(request, now)
        start = now if request.start is None else request.start
        clamped = [name for name in ("attack", "decay", "release") if getattr(request, name) < 0.0]
        attack, decay, release = max(request.attack, 0.0), max(request.decay, 0.0), max(request.release, 0.0)
        sustain = min(max(request.sustain, 0.0), 1.0)
        if sustain != request.sustain:
            clamped.append("sustain")
        claimed, peak, keyframes = self._targets(request, start, clamped)
        held_from = max(start + attack + decay, float(keyframes.times[-1]) if keyframes else start)
        return Motion(
            source=request.source or ANONYMOUS,
            id=request.id,
            priority=request.priority,
            mode=request.mode,
            expression=request.expression,
            affect=self._affect(request),
            claimed=claimed,
            peak=peak,
            keyframes=keyframes,
            start=start,
            attack=attack,
            decay=decay,
            sustain=sustain,
            release_at=held_from + request.hold if request.hold >= 0.0 else math.inf,
            release=release,
            clamped=f"clamped to their ranges: {', '.join(dict.fromkeys(clamped))}" if clamped else "",
        )

    def _affect(self, request: Request) -> tuple[float, ...]:
        point = request.affect
        if not len(point):
            if not request.expression or (known := self._look_up(request.expression)) is None:
                return ()
            point = known.affect or ()
        elif len(point) not in (2, 3) or not all(map(math.isfinite, point)):
            raise HefesError("affect takes two or three finite numbers: valence, arousal and perhaps dominance")
        return tuple([min(max(axis * request.intensity, -1.0), 1.0) for axis in point])

    def _targets(self, request: Request, start: float, clamped: list[str]) -> tuple[Mask, Floats, Keyframes | None]:
        has_expression = bool(request.expression.strip())
        if not (len(request.names) or len(request.values) or len(request.times)):
            if not has_expression:
                raise HefesError("it has neither an expression nor names, so it claims nothing")
            pose, claimed = self._resolve(request.expression)
            return claimed, self._in_range(pose, slice(None), request, clamped), None
        values = _checked_values(request)
        layout = self._channels.layout(request.names)
        claimed, peak, keyframes = layout.claimed, np.zeros(len(self._channels)), None
        if len(request.times):
            columns = np.flatnonzero(claimed)
            rows = self._in_range(values @ layout.matrix[:, columns], columns, request, clamped)
            keyframes = Keyframes(_checked_times(request, start, len(columns)), columns, rows)
        else:
            peak = values[0].dot(layout.matrix)
        if has_expression:
            pose, below = self._resolve(request.expression)
            claimed, peak = claimed | below, np.where(claimed, peak, pose)
        return claimed, self._in_range(peak, slice(None), request, clamped), keyframes

    def _in_range(self, values: Floats, columns: np.ndarray | slice, request: Request, clamped: list[str]) -> Floats:
        """Clamps, scales by the intensity and clamps again. Adds the names of clamped channels to `clamped`."""
        lowest, highest = self._limits[request.mode]  # type: ignore[index]
        lowest, highest = lowest[columns], highest[columns]
        for scale in (1.0,) if request.intensity == 1.0 else (1.0, request.intensity):
            wanted = values if scale == 1.0 else values * scale
            values = np.minimum(np.maximum(wanted, lowest), highest)
            if np.count_nonzero(values != wanted):
                is_beyond = np.atleast_2d(np.abs(values - wanted)).max(axis=0) > _FLOAT32_ERROR
                clamped.extend(np.array(self._channels.names)[columns][is_beyond])
        return values


def check_source(source: str) -> None:
    if len(source) > MAX_SOURCE_LENGTH:
        raise HefesError(f"its source passes the limit of {MAX_SOURCE_LENGTH} characters")


def check_scalars(request: Request, now: float) -> None:
    check_source(request.source)
    if request.source == EVERY_SOURCE:
        raise HefesError("the source '*' means all sources, and serves only to cancel")
    if request.mode not in (Mode.OVERRIDE, Mode.ADD, Mode.BLEND):
        raise HefesError(f"mode {request.mode} is none of OVERRIDE (0), ADD (1), BLEND (2) and CANCEL (3)")
    if not 0 <= request.priority <= 255:
        raise HefesError(f"priority {request.priority} is outside 0..255")
    if len(request.expression) > MAX_LENGTH or max(map(len, request.names), default=0) > 4 * MAX_NAME_LENGTH:
        raise HefesError(f"its expression passes the limit of {MAX_LENGTH} characters, or a name that of 256")
    for name in ("intensity", "attack", "decay", "sustain", "hold", "release"):
        if not math.isfinite(getattr(request, name)):
            raise HefesError(f"{name} is {getattr(request, name)}, not a finite number")
    if max(request.attack, request.decay, request.release) > MAX_PHASE_S:
        raise HefesError(f"its attack, decay or release passes the limit of {MAX_PHASE_S:g} s")
    if request.start is not None and not -math.inf < request.start - now <= MAX_AHEAD_S:
        raise HefesError(f"it starts over {MAX_AHEAD_S:g} s from now; do the sender and animation use the same clock?")


def _checked_values(request: Request) -> Floats:
    """As [rows, names]."""
    names, rows = len(request.names), max(len(request.times), 1)
    if names > MAX_NAMES or len(request.values) > MAX_VALUES:
        raise HefesError(f"it passes the limit of {MAX_NAMES} names or {MAX_VALUES:,} values")
    if len(request.values) != names * rows or not names:
        shape = f"{names} names" + (f" and {rows} times" if len(request.times) else "")
        raise HefesError(f"unequal lengths: {len(request.values)} values for {shape}")
    values = np.array(request.values, dtype=float).reshape(rows, names)
    if np.count_nonzero(np.isfinite(values)) != values.size:
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise HefesError(f"the value of {request.names[column][:60]} is {values[row, column]}, not a finite number")
    return values


def _checked_times(request: Request, start: float, channels: int) -> Floats:
    times = np.array(request.times, dtype=float)
    if len(times) * channels > 2 * MAX_VALUES:
        raise HefesError(f"it passes the limit of {MAX_VALUES:,} values")
    if not np.all((times >= 0.0) & (times <= MAX_AHEAD_S)):
        raise HefesError(f"times must be finite numbers within 0..{MAX_AHEAD_S:g} s")
    times += start
    if len(stalls := np.flatnonzero(np.diff(times) < 1e-9)):
        raise HefesError(f"times must rise, but times[{stalls[0] + 1}] is {request.times[stalls[0] + 1]:g}")
    return times
