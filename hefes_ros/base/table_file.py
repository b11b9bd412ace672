"""CSV as people and spreadsheets save it. Every error names the file, the line and the cause."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import MEGABYTE, read_bytes
from hefes_ros.base.numbers import parse_number

_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Row:
    file: Path
    line: int
    cells: Sequence[str]  # trimmed, and one for each column
    header: Sequence[str]

    def error(self, cause: str, column: int | None = None) -> FileError:
        place = "" if column is None else f", column {quoted(self.header[column])}"
        return FileError(self.file, cause, f"line {self.line}{place}")

    def number(self, column: int) -> float:
        try:
            return parse_number(self.cells[column])
        except HefesError as error:
            raise self.error(str(error) if self.cells[column] else "is empty", column) from None


def read_table(
    path: Path, is_header: Callable[[Sequence[str]], bool], expected: str, most_bytes: int = MEGABYTE
) -> tuple[Row, list[Row]]:
    """The header and the rows under it. The separator is the one that gives a header; `expected` describes that."""
    content = read_bytes(path, most_bytes)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FileError(path, "is not UTF-8 text; save it as CSV UTF-8", f"line {line}") from None
    problems = []
    for separator in _SEPARATORS:
        lines = _lines(path, text, separator)
        try:
            found = next((entry for entry in islice(lines, _MOST_ROWS_ABOVE_HEADER) if is_header(entry[1])), None)
        except FileError as error:
            problems.append(error)
            continue
        if found:
            header = Row(path, found[0], found[1], found[1])
            return header, [_row(header, line, cells) for line, cells in lines if cells != header.cells]
    raise problems[0] if len(problems) == len(_SEPARATORS) else FileError(path, f"has no header row with {expected}")


def _lines(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for written in reader:
            cells = [cell.strip() for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            is_comment = bool(cells) and cells[0].startswith("#" if len(cells) == 1 else "# ")
            if cells and not is_comment:
                yield reader.line_num, cells
    except csv.Error as error:
        raise FileError(path, f"is not valid CSV: {error}", f"line {reader.line_num}") from None


def _row(header: Row, line: int, cells: list[str]) -> Row:
    row = Row(header.file, line, cells + [""] * (len(header.cells) - len(cells)), header.cells)
    if len(cells) > len(header.cells):
        raise row.error(f"has {len(cells)} cells under {len(header.cells)} columns; is a comma not in quotes?")
    return row
