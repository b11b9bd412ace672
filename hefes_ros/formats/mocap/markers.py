"""What every kind of marker file gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import MEGABYTE
from hefes_ros.formats.frames import Reading

MAX_BYTES = 1024 * MEGABYTE
MAX_POSITIONS = 25_000_000  # frames times the markers that are used
MAX_FRAMES = 2_000_000


@dataclass(frozen=True)
class Take:
    rate: float
    positions: np.ndarray  # [frames, markers, 3] at that steady rate, in the file's units; NaN where unseen


class MarkerFile(Protocol):
    @property
    def path(self) -> Path: ...

    def names(self) -> Sequence[str]: ...

    def take(self, chosen: Sequence[int], reading: Reading) -> Take:
        """Of the markers at these places among the names."""


def check_count(path: Path, frames: float, markers: int) -> None:
    if frames > MAX_FRAMES or frames * markers > MAX_POSITIONS:
        cause = f"{frames:,.0f} frames of {markers} markers pass the limit of {MAX_FRAMES:,} frames"
        raise FileError(path, f"{cause} or {MAX_POSITIONS:,} positions")


def checked_take(path: Path, rate: float, positions: np.ndarray) -> Take:
    """Many systems put a marker that they lost at the origin, or at a huge number."""
    if not 0.01 <= rate <= 10_000:
        raise FileError(path, f"has {rate:g} frames a second; give the rate with --fps")
    with np.errstate(invalid="ignore"):  # a binary file may hold signalling NaNs
        positions[~positions.any(axis=2) | ~(np.abs(positions) < 999_999).all(axis=2)] = np.nan
    return Take(rate, positions)
