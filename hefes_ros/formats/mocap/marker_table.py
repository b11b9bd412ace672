"""Markers in text: TRC, and CSV with a column per coordinate, headed `chin_x` or with the names in a row above."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.numbers import LEAST_NUMBER, parse_number
from hefes_ros.facs.channels import Floats, fold
from hefes_ros.formats.frames import Reading
from hefes_ros.formats.mocap.markers import MAX_FRAMES, MAX_POSITIONS, Take, check_count, checked_take
from hefes_ros.formats.table import Parser, Rows, Table, any_number, number, possible_tables, seconds

_LEAST_MARKERS = 3
_AXIS = re.compile(r"([xyz])\d*")
_NAME_AND_AXIS = re.compile(r"(.+?)[\s_.:-]*([xyz])\s*(?:[(\[]\w{1,12}[)\]])?", re.IGNORECASE)
_TIME = re.compile(r"(?:time(?:stamp)?s?|t|seconds)[(\[]?(s|sec|seconds|ms|)[)\]]?")
_FRAME = re.compile(r"frames?(?:#|no\.?|number|index)?")
_NUMBER = re.compile(r"[+-]?[.,]?\d")
_LEAST_RATE = 2.0
_MOST_SKIPPED_FRAMES = 20_000  # beyond one for each row
_RATE_KEYS = ("datarate", "exportframerate", "frequency", "trajectories")  # TRC, Motive, Qualisys, Vicon

Marker = tuple[str, tuple[int, ...]]  # its name and its three columns


@dataclass(frozen=True)
class MarkerTable:
    path: Path
    _table: Table  # its names are made here, from the rows of the header
    _markers: Sequence[Marker]
    _above: Sequence[Sequence[str]]  # the rows above the header that are not empty

    def names(self) -> Sequence[str]:
        return [name for name, _ in self._markers]

    def take(self, chosen: Sequence[int], reading: Reading) -> Take:
        check_count(self.path, self._stated("numframes") or 0, len(chosen))
        keys = [self._table.keys[column] for index in chosen for column in self._markers[index][1]]
        time_key, frame_key = (next(filter(kind.fullmatch, self._table.keys), "") for kind in (_TIME, _FRAME))
        parsers: dict[str, Parser] = dict.fromkeys(keys, any_number)  # a huge one marks a lost marker
        parsers |= {key: parser for key, parser in ((frame_key, number), (time_key, seconds)) if key}
        rows = self._table.read(parsers, reading.notes, True, min(MAX_FRAMES, MAX_POSITIONS // len(chosen)))
        rate, frames = self._clock(rows, time_key, frame_key, reading)
        check_count(self.path, frames[-1] + 1, len(chosen))
        self._check_skips(rows, frames)
        positions = np.full((int(frames[-1]) + 1, len(keys)), np.nan, np.float32)
        for column, key in enumerate(keys):
            positions[frames.astype(int), column] = rows.columns.pop(key).clip(-1e30, 1e30)
        return checked_take(self.path, rate, positions.reshape(len(positions), -1, 3))

    def _clock(self, rows: Rows, time_key: str, frame_key: str, reading: Reading) -> tuple[float, Floats]:
        """The rate, and each row's frame from 0. Written times are rounded, so frame numbers come first."""
        rate = next((each for each in map(self._stated, _RATE_KEYS) if each and abs(each) > LEAST_NUMBER), None)
        frames = np.arange(len(rows), dtype=float)
        if frame_key:
            frames = np.rint(self._rising(rows, frame_key) - rows[frame_key][0])
        if time_key and len(rows) > 1 and not reading.fps:
            times = self._rising(rows, time_key, may_stall=bool(frame_key)) / (
                1000 if time_key.rstrip(")]").endswith("ms") else 1
            )
            if not frame_key:
                steps = np.diff(times)
                usual = steps[steps < 1.6 * np.median(steps)].mean()
                frames = np.append(0, np.cumsum(np.maximum(np.rint(steps / usual), 1)))
            if (span := times[-1] - times[0]) > 0:
                measured = frames[-1] / span
                # A span that is off by the rounding of one time still means the stated, or a whole, rate.
                near = (each for each in (rate, round(measured)) if each and abs(frames[-1] / each - span) < 0.006)
                if (rate := next(near, measured)) < _LEAST_RATE:
                    cause = f"its frames are {1 / rate:g} s apart; head milliseconds `time_ms`, or give --fps"
                    raise FileError(self.path, cause)
        if not (rate := reading.fps or rate or (len(rows) == 1)):
            raise FileError(self.path, "has no `time` column and states no rate; give it with --fps")
        return float(rate), frames

    def _check_skips(self, rows: Rows, frames: Floats) -> None:
        """Skipped frames become gaps, so one slip in a frame's number could make hours of them."""
        if frames[-1] + 1 > 2 * len(rows) + _MOST_SKIPPED_FRAMES:
            row = np.diff(frames).argmax() + 1
            cause = f"skips {frames[row] - frames[row - 1] - 1:,.0f} frames, in a take of {len(rows):,} rows"
            raise FileError(self.path, f"{cause}; mend its frame or time, or split the take", f"line {rows.lines[row]}")

    def _rising(self, rows: Rows, key: str, may_stall: bool = False) -> Floats:
        steps = np.diff(rows[key], prepend=-np.inf)
        if len(wrong := np.flatnonzero(~(steps >= 0 if may_stall else steps > 0))):
            name = self._table.names[self._table.keys.index(key)]
            raise FileError(self.path, f"its {name} is missing, or does not rise", f"line {rows.lines[wrong[0]]}")
        return rows[key]

    def _stated(self, key: str) -> float | None:
        """The number beside that word or, as in a TRC, under it."""
        filled = [[cell for cell in row if cell] for row in self._above]
        for row, below in itertools.pairwise([*filled, []]):
            if key in (words := list(map(fold, row))):
                at = words.index(key)
                return _number(row[at + 1 : at + 2]) or _number(below[at : at + 1])
        return None


def recognised(path: Path, head: bytes) -> MarkerTable | None:
    tables = possible_tables(path, head)
    for table in tables:
        above = _rows_above(table)
        naming = [row for row in reversed(above) if len(_under_names(table, row)) >= _LEAST_MARKERS]
        names_row = next((row for row in naming if "name" in map(fold, row[:2])), naming[0] if naming else [])
        markers = _under_names(table, names_row) or _by_own_names(table)
        if len(markers) >= _LEAST_MARKERS:
            return MarkerTable(path, _renamed(table, tables, markers, names_row), markers, above)
        if sum(key in ("x", "y", "z") for key in table.keys) >= 3 * _LEAST_MARKERS:
            cause = "has columns of markers, but not as X, Y, Z with each marker's name above its X"
            raise FileError(path, cause, f"line {len(table.title) + 1}")
    return None


def _rows_above(table: Table) -> list[list[str]]:
    lines = (line[: csv.field_size_limit() - 1] for line in table.title if not line.startswith("#"))
    rows = (next(csv.reader([line], delimiter=table.separator, skipinitialspace=True), []) for line in lines)
    return [[cell.strip() for cell in row] for row in rows if any(map(str.strip, row))]


def _under_names(table: Table, names: Sequence[str]) -> list[Marker]:
    """X, Y and Z, with the name above the X. A fourth column, W, makes them a rotation."""
    axes = "".join(axis[1] if (axis := _AXIS.fullmatch(key)) else "w" if key == "w" else " " for key in table.keys)
    starts = [triple.start() for triple in re.finditer("xyz(?!w)", axes)]
    return [(names[start], (start, start + 1, start + 2)) for start in starts if start < len(names) and names[start]]


def _by_own_names(table: Table) -> list[Marker]:
    found: dict[str, tuple[str, dict[str, int]]] = {}
    for column, text in enumerate(table.names):
        if len(text) < 200 and (parts := _NAME_AND_AXIS.fullmatch(text)):
            if (axes := found.setdefault(parts[1].casefold(), (parts[1], {}))[1]).get(parts[2].lower()) is not None:
                raise FileError(table.path, f"has the column {quoted(parts[0])} twice")
            axes[parts[2].lower()] = column
    markers = [(name, tuple(axes[axis] for axis in "xyz")) for name, axes in found.values() if len(axes) == 3]
    if len(markers) >= _LEAST_MARKERS and (flat := [name for name, axes in found.values() if len(axes) == 2]):
        raise FileError(table.path, f"lacks one of the x, y and z columns of {quoted(flat[0])}")
    return markers


def _renamed(table: Table, later: Iterator[Table], markers: Sequence[Marker], names_row: Sequence[str]) -> Table:
    """The header ends after any row of units, and is as wide as the first row of numbers."""
    first = markers[0][1][0]
    is_stacked = bool(_AXIS.fullmatch(table.keys[first]))
    names = [own or (names_row[at] if is_stacked and at < first else "") for at, own in enumerate(table.names)]
    for name, columns in markers if is_stacked else ():
        for column, axis in zip(columns, "XYZ", strict=True):
            names[column] = f"{name} {axis} ({column + 1})"
    for row in later:
        if any(_NUMBER.match(cell) for cell in row.names):
            named = max(at for at, name in enumerate(names) if name) + 1
            names = (names + [""] * len(row.names))[: max(named, len(row.names))]
            break
        table = replace(table, title=row.title)
    return replace(table, names=tuple(names))


def _number(cells: Sequence[str]) -> float | None:
    try:
        return parse_number(cells[0]) if cells else None
    except HefesError:
        return None
