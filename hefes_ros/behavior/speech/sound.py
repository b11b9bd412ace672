"""Mono audio."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hefes_ros.base.errors import HefesError

LOWEST_RATE, HIGHEST_RATE = 8000, 192_000
MAX_CHANNELS = 32


@dataclass(frozen=True, eq=False)
class Sound:
    samples: NDArray[np.int16]
    rate: int  # samples per second

    def __post_init__(self) -> None:
        if not LOWEST_RATE <= self.rate <= HIGHEST_RATE:
            raise HefesError(f"the sample rate of {self.rate} Hz is outside {LOWEST_RATE}..{HIGHEST_RATE}")

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate


def mixed_down(interleaved: NDArray[np.int16], rate: int, channels: int) -> Sound:
    if not 1 <= channels <= MAX_CHANNELS or len(interleaved) % channels:
        raise HefesError(f"{len(interleaved)} samples cannot be {channels} channels (1..{MAX_CHANNELS})")
    if channels > 1:
        interleaved = (interleaved.reshape(-1, channels).sum(axis=1, dtype=np.int32) // channels).astype(np.int16)
    return Sound(interleaved, rate)
