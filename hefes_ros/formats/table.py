"""Chosen columns of a long, wide table, as numbers. Only those cells are ever parsed, a block of rows at a time."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import MEGABYTE
from hefes_ros.base.numbers import LEAST_NUMBER, MAX_NUMBER, parse_number
from hefes_ros.facs.channels import Floats, fold

MAX_ROWS = 2_000_000
MAX_COLUMNS = 10_000
MAX_LINE_BYTES = MEGABYTE
MAX_TITLE_LINES = 50
HEAD_BYTES = 256 * 1024  # the header lies within these

_BLOCK_BYTES = MEGABYTE  # stays in the processor's cache
_REUSED_BYTES = 31 * MEGABYTE
_WIDEST_PLAIN_CELL = 48
_RUN = 64
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "-nan", "nan(ind)", "-nan(ind)", "null", "none"}
_COMMENT = re.compile(r"#(?!#+$|N/A|[A-Z/0]+[!?])")  # but not what a spreadsheet shows for an error

Parser = Callable[[str], float]


def number(text: str, largest: float = MAX_NUMBER) -> float:
    """NaN for a cell that says that nothing is known."""
    if text.casefold() in _MISSING:
        return math.nan
    return parse_number(text[:-1], largest) / 100 if text.endswith("%") else parse_number(text, largest)


def any_number(text: str) -> float:
    return number(text, math.inf)


def seconds(text: str) -> float:
    """Of `83.5`, `01:23.5` or `00:01:23.500`."""
    if ":" not in text:
        return number(text)
    if not (clock := re.fullmatch(r"(?:(\d{1,3}):)?(\d{1,4}):(\d\d?(?:[.,]\d+)?)", text)):
        raise HefesError(f"{quoted(text)} is not a time")
    return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))


@dataclass(frozen=True)
class Rows:
    columns: dict[str, Floats]  # by folded name
    lines: np.ndarray  # where each row stands in the file

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, key: str) -> Floats:
        return self.columns[key]

    def __contains__(self, key: str) -> bool:
        return key in self.columns

    def stacked(self, keys: Sequence[str]) -> Floats:
        return np.array([self.columns[key] for key in keys]).reshape(len(keys), len(self)).T

    def only(self, chosen: np.ndarray) -> "Rows":
        return Rows({key: column[chosen] for key, column in self.columns.items()}, self.lines[chosen])


@dataclass(frozen=True)
class Table:
    """A file and its header. Columns go by their folded names, so letter case and spaces make no difference."""

    path: Path
    names: tuple[str, ...]
    separator: str
    title: tuple[str, ...]  # the lines above the header
    encoding: str

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(fold(name) for name in self.names)

    def has(self, *keys: str) -> bool:
        return all(key in self.keys for key in keys)

    def read(
        self, parsers: Mapping[str, Parser], notes: list[str], short_rows: bool = False, most_rows: int = 0
    ) -> Rows:
        """Those of the columns that it has. With `short_rows`, cells that a row lacks at its end count as empty."""
        # Once glibc has seen a buffer this large freed, it reuses smaller ones rather than have each paged in anew.
        np.empty(_REUSED_BYTES, np.uint8)
        parts, count, line = [], 0, len(self.title) + 2
        for block in self._blocks():
            if not block.endswith(b"\n"):
                if not short_rows and block.strip() and block.count(self.separator.encode()) < self._width - 1:
                    notes.append(f"line {line} is cut short, and was left out")
                    break
                block += b"\n"
            rows, line = self.parse(block, line, parsers, short_rows)
            parts.append(rows)
            if (count := count + len(rows)) > (most_rows or MAX_ROWS):
                raise FileError(self.path, f"passes the limit of {most_rows or MAX_ROWS:,} rows")
        if not count:
            raise FileError(self.path, "has a header but no rows")
        # Each column's pieces are let go as it is joined, so that the table is never held twice.
        columns = {key: np.concatenate([part.columns.pop(key) for part in parts]) for key in list(parts[0].columns)}
        return Rows(columns, np.concatenate([part.lines for part in parts]))

    def parse(self, block: bytes, line: int, parsers: Mapping[str, Parser], short_rows: bool) -> tuple[Rows, int]:
        """Whole lines of UTF-8 that begin at `line`. Also returns the number of the next line."""
        keys = [key for key in parsers if key in self._positions]
        if twice := [key for key in keys if key in self._repeated]:
            raise FileError(self.path, f"has the column {quoted(self.names[self._positions[twice[0]]])} twice")
        positions = np.array([self._positions[key] for key in keys], dtype=int)
        cells: Any = self._cut_plain(block, positions)
        if cells is None:
            cells, lines = self._cut_any(block, line, positions.tolist(), short_rows)
            next_line = line + block.count(b"\n")
        else:
            next_line = line + cells.shape[1]
            lines = np.arange(line, next_line)
        values = [self._numbers(each, key, parsers[key], lines) for key, each in zip(keys, cells, strict=True)]
        for column in values:
            column[np.abs(column) < LEAST_NUMBER] = 0.0
        rows = Rows(dict(zip(keys, values, strict=True)), lines)
        is_empty = np.asarray(np.isnan(values).all(axis=0))
        return rows.only(~is_empty) if is_empty.any() else rows, next_line

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {key: position for position, key in enumerate(self.keys)}

    @cached_property
    def _repeated(self) -> set[str]:
        return {key for position, key in enumerate(self.keys) if self._positions[key] != position}

    @cached_property
    def _width(self) -> int:
        """Without the nameless columns that a spreadsheet leaves at the end."""
        return max(position for position, name in enumerate(self.names) if name) + 1

    def _blocks(self) -> Iterator[bytes]:
        """Whole lines, but for the last block if the file stops in mid-line."""
        try:
            with self.path.open(encoding=self.encoding, errors="replace") as file:
                for _ in range(len(self.title) + 1):
                    file.readline(HEAD_BYTES)
                while text := file.read(_BLOCK_BYTES):
                    rest = file.readline(MAX_LINE_BYTES)
                    if len(rest) == MAX_LINE_BYTES:
                        raise FileError(self.path, f"has a line past the limit of {MAX_LINE_BYTES:,} characters")
                    block = (text + rest).encode()
                    end = block.rfind(b"\n") + 1
                    yield from filter(None, (block[:end], block[end:]))
        except OSError as error:
            raise FileError(self.path, f"cannot be read: {error.strerror}") from error

    def _cut_plain(self, block: bytes, positions: np.ndarray) -> np.ndarray | None:
        """The cells as [columns, rows], if every line has every column and nothing is quoted."""
        if b'"' in block or b"#" in block:
            return None
        characters = np.frombuffer(b"".join((b"\n", block, bytes(_RUN + (-len(block) - 1) % _RUN))), np.uint8)
        is_end = characters == ord("\n")
        rows, width = np.count_nonzero(is_end) - 1, len(self.names)
        is_end |= characters == ord(self.separator)
        wanted = np.unique(np.r_[0, positions, positions + 1, width])
        ends = _nth_true(is_end, np.arange(rows)[:, None] * width + wanted)
        if ends is None or (characters[ends[:, [0, -1]]] != ord("\n")).any():
            return None
        before = wanted.searchsorted(positions)
        starts = ends.T[before] + 1
        lengths = ends.T[before + 1] - starts
        if (widest := int(lengths.max(initial=1))) > _WIDEST_PLAIN_CELL:
            return None
        text = f"S{widest}"
        from_each_byte = np.ndarray(len(characters) - widest, text, characters, strides=(1,))
        cells = np.ascontiguousarray(from_each_byte[starts])
        keep = np.tri(widest + 1, widest, -1, dtype=np.uint8).view(text)[:, 0].take(lengths)
        return (cells.view(np.uint8) * keep.view(np.uint8)).view(text)

    def _cut_any(
        self, block: bytes, line: int, positions: list[int], short_rows: bool
    ) -> tuple[list[Sequence[str]], np.ndarray]:
        reader = csv.reader(
            io.StringIO(block.decode(errors="replace")), delimiter=self.separator, skipinitialspace=True
        )
        rows, lines, width = [], [], self._width
        try:
            for cells in reader:
                if not any(map(str.strip, cells)) or _COMMENT.match(cells[0]):
                    continue
                if any(map(str.strip, cells[len(self.names) :])) or (len(cells) < width and not short_rows):
                    raise csv.Error(f"has {len(cells)} cells where the header has {width}")
                rows.append([cells[position] if position < len(cells) else "" for position in positions])
                lines.append(line + reader.line_num - 1)
        except csv.Error as error:
            raise FileError(self.path, str(error), f"line {line + reader.line_num - 1}") from None
        return list(zip(*rows, strict=True)) or [()] * len(positions), np.array(lines, dtype=int)

    def _numbers(self, cells: Any, key: str, parser: Parser, lines: np.ndarray) -> Floats:
        texts = cells.tolist() if isinstance(cells, np.ndarray) else cells
        if parser in (number, any_number, seconds):
            try:  # one empty cell must not send a whole column the slow way
                filled = texts if all(texts) else [text or "nan" for text in texts]
                values = np.fromiter(map(float, filled), float, len(texts))
                if not (np.abs(values) > MAX_NUMBER).any():
                    return values
            except ValueError:
                pass
        parsed = dict.fromkeys(texts, math.nan)
        for cell in parsed:
            text = (cell.decode(errors="replace") if isinstance(cell, bytes) else cell).strip()
            try:
                parsed[cell] = parser(text if self.separator == "," else text.replace(",", "."))
            except HefesError as error:
                place = f"line {lines[texts.index(cell)]}, column {quoted(self.names[self._positions[key]])}"
                raise FileError(self.path, str(error), place) from None
        return np.fromiter(map(parsed.get, texts), float, len(texts))


def _nth_true(flags: np.ndarray, ordinals: np.ndarray) -> np.ndarray | None:
    """`np.flatnonzero(flags)[ordinals]`, from only the runs that hold one. None if there are too few flags."""
    runs = flags.reshape(-1, _RUN)
    bytewise = np.einsum("ij->i", runs.view(np.uint64))
    counts = (bytewise * np.uint64(0x0101010101010101) >> np.uint64(56)).astype(int)  # the sum of the eight bytes
    holders = counts.cumsum().searchsorted(ordinals, "right")
    if holders.max() == len(runs):
        return None
    is_needed = np.zeros(len(runs), dtype=bool)
    is_needed[holders] = True
    passed_over = (counts * ~is_needed).cumsum()
    return holders * _RUN + np.flatnonzero(runs[is_needed])[ordinals - passed_over[holders]] % _RUN


def possible_tables(path: Path, head: bytes) -> Iterator[Table]:
    """The file, with each of its first lines in turn taken as the header."""
    encoding = json.detect_encoding(head)
    lines = re.split(r"\r\n?|\n", head.decode(encoding, errors="replace").replace("\0", " "), maxsplit=MAX_TITLE_LINES)
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        separator = max(",;\t|", key=line.count)
        if 0 < line.count(separator) < MAX_COLUMNS and not line.startswith("#"):
            try:
                names = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error:
                continue
            yield Table(path, tuple(name.strip() for name in names), separator, tuple(lines[:index]), encoding)
