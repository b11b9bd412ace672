"""What the readers of recordings share: their options, and the steps from a tracker's rows to a Recording."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import MEGABYTE
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats
from hefes_ros.facs.expression import Expression, find_expression
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.table import HEAD_BYTES

MAX_DURATION_S = 86_400.0
_SAME_TIME_S = 2e-6
_LOST_AFTER_S = 0.25


@dataclass(frozen=True)
class Reading:
    """How to read one file, and what the user should be told about it."""

    path: Path
    expressions: Mapping[str, Expression] | None = None
    channels: ChannelSet = STANDARD
    fps: float | None = None
    face: int | None = None
    full_scale: float | None = None
    emotions: bool = False
    notes: list[str] = field(default_factory=list)
    markers: Path | None = None
    neutral: str | None = None

    def __post_init__(self) -> None:
        for option, value in (("--fps", self.fps), ("--full-scale", self.full_scale)):
            if value is not None and not 0.01 <= value <= 10_000:
                raise HefesError(f"{option} {value:g} is outside 0.01..10000")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def expression_pose(self, name: str) -> Floats:
        """For a file that names an emotion and leaves its look to us."""
        try:
            return find_expression(name, self._library).claim(self.channels)[0]
        except HefesError as error:
            raise FileError(self.path, f"needs an expression that the library lacks: {error}") from None

    @cached_property
    def _library(self) -> Mapping[str, Expression]:
        from hefes_ros.synthesis.library import Library

        return Library().expressions if self.expressions is None else self.expressions

    def one_face(self, faces: Floats) -> np.ndarray:
        """Which rows belong to the chosen face, given each row's face. NaN is nobody's."""
        numbers, counts = np.unique(faces[~np.isnan(faces)], return_counts=True)
        if self.face in numbers.tolist():
            return faces == self.face
        if self.face is None and len(numbers) <= 1:
            return ~np.isnan(faces)
        listed = ", ".join(f"{number:g} ({count} frames)" for number, count in zip(numbers[:12], counts, strict=False))
        if self.face is None:
            raise FileError(self.path, f"holds {len(numbers)} faces: {listed}; choose one with --face")
        raise FileError(self.path, f"has no face {self.face}; it has: {listed or 'none'}")

    def recording(self, times: Floats, poses: "Poses", places: np.ndarray, unit: str = "line") -> Recording:
        """Checks the times and clamps the values. `places` numbers each row for a message."""
        if len(unknown := np.flatnonzero(np.isnan(times))):
            raise FileError(self.path, "has no time", f"{unit} {places[unknown[0]]}")
        if len(stalls := np.flatnonzero(np.diff(times) < _SAME_TIME_S)):
            row = stalls[0] + 1
            cause = f"time must rise, but {times[row]:g} s follows {times[row - 1]:g} s"
            raise FileError(self.path, cause, f"{unit} {places[row]}")
        if times[0] < 0.0 or times[-1] > MAX_DURATION_S:
            raise FileError(self.path, f"its times must lie within 0..{MAX_DURATION_S:g} s")
        columns = [self.channels.index[name] for name in poses.names]
        lowest, highest = self.channels.lowest[columns], self.channels.highest[columns]
        beyond = ((poses.values < lowest - 1e-6) | (poses.values > highest + 1e-6)).any(axis=0)
        if beyond.any():
            self.note(f"clamped to their ranges: {', '.join(np.array(poses.names)[beyond])}")
        if np.isnan(poses.values).all():
            self.note("no frame holds a face")
        return Recording(poses.names, times, np.clip(poses.values, lowest, highest), tuple(self.notes))

    def tracked(self, times: Floats, poses: "Poses", places: np.ndarray, unit: str = "line") -> Recording:
        """The same for a tracker, whose clock starts anywhere, may stall, and runs on while it writes no rows."""
        is_new = np.append(True, ~(np.abs(np.diff(times)) < _SAME_TIME_S))
        if not is_new.all():
            self.note(f"{np.count_nonzero(~is_new)} frames repeat the time of the one before, and were left out")
            times, poses, places = times[is_new], Poses(poses.names, poses.values[is_new]), places[is_new]
        return _with_gaps(self.recording(np.round(times - times[0], 9), poses, places, unit))


@dataclass(frozen=True)
class Poses:
    names: tuple[str, ...]
    values: Floats  # [rows, names]; NaN is a gap

    @classmethod
    def through(cls, values: Floats, matrix: Floats, channels: ChannelSet) -> "Poses":
        """`values @ matrix` on the channels that it reaches. A gap spreads only to the channels that it feeds."""
        columns = np.flatnonzero(matrix.any(axis=0))
        gaps = np.isnan(values)
        rows = np.flatnonzero(gaps.any(axis=1))
        mapped = (np.where(gaps, 0.0, values) if len(rows) else values) @ matrix[:, columns]
        if len(rows):
            mapped[rows] = np.where(gaps[rows] @ np.abs(matrix[:, columns]) > 0.0, math.nan, mapped[rows])
        return cls(tuple(channels.names[column] for column in columns), mapped)

    @classmethod
    def named(cls, names: Sequence[str], values: Floats, channels: ChannelSet) -> "Poses":
        return cls.through(values, channels.layout(names).matrix, channels)

    def pose(self, row: int, channels: ChannelSet) -> Floats:
        """One value per channel, NaN where nothing is known."""
        pose = np.full(len(channels), math.nan)
        pose[[channels.index[name] for name in self.names]] = self.values[row]
        return pose


def read_head(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise FileError(path, "is not an ordinary file")
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error


def check_file_size(path: Path, most_bytes: int) -> None:
    """Before any of it is read."""
    if path.stat().st_size > most_bytes:
        raise FileError(path, f"is larger than the limit of {most_bytes / MEGABYTE:g} MB")


def frames_of_one_face(times: Floats, poses: Poses, chosen: np.ndarray) -> tuple[np.ndarray, Poses]:
    """Of rows that share a time, keeps the chosen face's. A time without that face becomes a gap."""
    frame = np.cumsum(np.append(False, np.diff(times) != 0))
    kept = np.flatnonzero(np.append(True, np.diff(frame) > 0))
    if len(kept) == len(times) and chosen.all():
        return kept, poses
    kept[frame[chosen]] = np.flatnonzero(chosen)
    return kept, Poses(poses.names, np.where(chosen[kept, None], poses.values[kept], math.nan))


def _with_gaps(recording: Recording) -> Recording:
    """Marks where a steady tracker wrote nothing, so that no curve is drawn across the hole."""
    steps = np.diff(recording.times)
    if len(steps) < 10 or (usual := float(np.median(steps))) > _LOST_AFTER_S / 2:
        return recording
    if not len(holes := np.flatnonzero(steps > max(_LOST_AFTER_S, 4 * usual))):
        return recording
    times = np.insert(recording.times, holes + 1, recording.times[holes] + usual)
    return Recording(recording.names, times, np.insert(recording.values, holes + 1, math.nan, axis=0), recording.notes)
