"""Visemes with the times at which they are heard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.visemes import REST, checked_alphabet, visemes_of

MAX_CUES = 500_000
MAX_LENGTH_S = 4 * 3600.0
_LAST_CUE_S = 0.12  # how long the last sound lasts, where the source does not say


@dataclass(frozen=True)
class Cues:
    """Each viseme lasts until the next begins. Make them with `timed`."""

    visemes: tuple[str, ...]
    times: tuple[float, ...]  # seconds from the start of the audio; they never fall
    end: float

    def spans(self) -> list[tuple[str, float, float]]:
        return list(zip(self.visemes, self.times, (*self.times[1:], self.end), strict=False))


def timed(
    alphabet: str,
    symbols: Sequence[str],
    times: Sequence[float],
    end: float | None = None,
    place: Callable[[int], str] = "symbol {}".format,
) -> Cues:
    """Cues from symbols of one of `facs.visemes.ALPHABETS` and their start times. `place` names an index in errors."""
    checked_alphabet(alphabet)
    if len(symbols) != len(times):
        raise HefesError(f"unequal lengths: {len(times)} times for {len(symbols)} symbols")
    if len(symbols) > MAX_CUES:
        raise HefesError(f"it passes the limit of {MAX_CUES:,} cues")
    sounds: list[tuple[tuple[str, ...], float]] = []
    latest = 0.0
    for index, (symbol, time) in enumerate(zip(symbols, times, strict=True)):
        try:
            if not 0.0 <= time <= MAX_LENGTH_S:
                raise HefesError(f"the time {time:g} s is outside 0..{MAX_LENGTH_S:g} s")
            if time < latest:
                raise HefesError(f"the time goes back from {latest:g} s to {time:g} s")
            latest = float(time)
            if glide := visemes_of(symbol, alphabet):
                sounds.append((glide, latest))
        except HefesError as error:
            raise HefesError(f"{place(index)}: {error}") from None
    if end is None:
        end = latest + (_LAST_CUE_S if sounds and sounds[-1][0] != (REST,) else 0.0)
    if not latest - 1e-3 <= end <= MAX_LENGTH_S + _LAST_CUE_S:
        raise HefesError(f"the end, {end:g} s, must lie between the last cue, {latest:g} s, and {MAX_LENGTH_S:g} s")
    end = max(float(end), latest)
    stops = [start for _, start in sounds[1:]] + [end]
    steps = [
        (viseme, start + (stop - start) * step / len(glide))
        for (glide, start), stop in zip(sounds, stops, strict=False)
        for step, viseme in enumerate(glide)
    ]
    return Cues(tuple(viseme for viseme, _ in steps), tuple(time for _, time in steps), end)
