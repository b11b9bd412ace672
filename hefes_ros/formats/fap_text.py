"""The text of an ASCII .fap: a header, then per frame a line of 68 flags and a line of the flagged values."""

import io
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import MEGABYTE, read_bytes
from hefes_ros.base.numbers import parse_number
from hefes_ros.facs.channels import Floats, Mask
from hefes_ros.facs.mpeg4 import FAPS
from hefes_ros.formats.frames import check_file_size
from hefes_ros.formats.table import MAX_TITLE_LINES

MAX_BYTES = 256 * MEGABYTE
MAX_FRAMES = 500_000
_MAX_LINE = 10_000
_MAX_VALUE = 1e9
# A frame's row holds the 68 FAPs, then the fields of FAPs 1 and 2, then the value of a 69th flag.
VISEME, EXPRESSION, _SPARE = slice(68, 72), slice(72, 78), 78
_FLAGS = re.compile(r"[01](?:\s+[01]){59}")


@dataclass(frozen=True)
class FapText:
    rate: float  # as the header has it
    numbers: Floats  # each frame's own
    rows: Floats  # [frames, 79]; what is not flagged is 0
    stated: Mask  # [68]: flagged in some frame
    lines: np.ndarray


def recognises(head: bytes) -> bool:
    lines = head.decode(json.detect_encoding(head), errors="replace").split("\n", MAX_TITLE_LINES)
    return any(_FLAGS.match(line.strip()) for text in lines[:MAX_TITLE_LINES] for line in text.split("\r", 3))


def read(path: Path, notes: list[str]) -> FapText:
    lines = _lines(path)
    header = (0, "")
    for line, flags in lines:
        if _FLAGS.match(flags) or line > MAX_TITLE_LINES:
            break
        header = line, flags
    else:
        raise FileError(path, "has no frames; each is a line of 68 flags, then a line of values")
    rate, promised = _header(path, *header)
    rows, places = np.zeros((min(promised, 1024) + 1, _SPARE + 1)), []
    numbers: list[float] = []
    stated = np.zeros(len(FAPS) + 1, dtype=bool)
    try:
        while flags:
            flagged = _flagged(flags)
            line, text = next(lines, (line, ""))
            if not text:
                notes.append(f"line {line} begins a frame that is cut short, and was left out")
                break
            cells, stated[flagged] = text.split(), True
            columns = _columns(flags, len(cells) - 1)
            if len(numbers) == len(rows):
                rows = np.concatenate([rows, np.zeros_like(rows)])
            values = _numbers(cells)
            rows[len(numbers), columns] = values[1:]
            numbers.append(values[0])
            places.append(line)
            if len(numbers) > MAX_FRAMES:
                raise HefesError(f"passes the limit of {MAX_FRAMES:,} frames")
            line, flags = next(lines, (line, ""))
    except HefesError as error:
        raise error if isinstance(error, FileError) else FileError(path, str(error), f"line {line}") from None
    if not numbers:
        raise FileError(path, "has no whole frame")
    if len(numbers) != promised:
        notes.append(f"its header promises {promised:,} frames, and it has {len(numbers):,}")
    return FapText(rate, np.array(numbers), rows[: len(numbers)], stated[: len(FAPS)], np.array(places))


def write(path: Path, rate: float, faps: Floats, stated: Mask) -> None:
    """Whole numbers, with the same flags on every frame, since players disagree on what a dropped flag means."""
    flags = " ".join("01"[flag] for flag in stated.tolist())
    frame = flags + "\n" + " ".join(["%d"] * (1 + np.count_nonzero(stated))) + "\n"
    table = np.column_stack([np.arange(len(faps)), np.rint(faps[:, stated])]).astype(np.int32)
    with path.open("w", newline="\n") as file:
        file.write(f"2.1 hefes {rate:g} {len(faps)}\n")
        file.writelines(frame % tuple(row.tolist()) for row in table)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that say something, with their numbers."""
    check_file_size(path, MAX_BYTES)
    content = read_bytes(path, MAX_BYTES)
    file = io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content), errors="replace")
    for line, text in enumerate(iter(lambda: file.readline(_MAX_LINE), ""), start=1):
        if len(text) == _MAX_LINE or line > 8 * MAX_FRAMES:
            cause = f"passes the limit of {_MAX_LINE:,} characters a line, or {8 * MAX_FRAMES:,} lines"
            raise FileError(path, cause, f"line {line}")
        if (text := text.strip("\x1a").strip()) and not text.startswith("#"):
            yield line, text


def _header(path: Path, line: int, text: str) -> tuple[float, int]:
    """The name in it may hold spaces, so the rate and the count are taken from the right."""
    try:
        rate, count = map(parse_number, text.split()[1:][-2:])
    except (HefesError, ValueError):
        cause = f"expected a header such as '2.1 name 25 100' (version, name, rate, frames), not {quoted(text)}"
        raise FileError(path, cause, f"line {line or 1}") from None
    if count > MAX_FRAMES:
        raise FileError(path, f"passes the limit of {MAX_FRAMES:,} frames", f"line {line}")
    return rate, max(int(count), 0)


@lru_cache(maxsize=1024)
def _flagged(flags: str) -> np.ndarray:
    """Greta writes one flag too many."""
    words = flags.split()
    if len(words) not in (len(FAPS), len(FAPS) + 1) or not set(words) <= {"0", "1"}:
        raise HefesError(f"expected a line of {len(FAPS)} flags, each 0 or 1; it has {len(words)} fields")
    return np.flatnonzero(np.array(words) == "1")


@lru_cache(maxsize=1024)
def _columns(flags: str, count: int) -> np.ndarray:
    """Where in a row the values go. FAPs 1 and 2 take four and six numbers, or else one each."""
    plain = np.where(_flagged(flags) == len(FAPS), _SPARE, _flagged(flags))
    fields = [np.r_[part] for index, part in enumerate((VISEME, EXPRESSION)) if index in plain]
    whole = np.concatenate([*fields, plain[plain > 1]])
    for columns in (whole, whole[whole != _SPARE], plain, plain[plain != _SPARE]):
        if len(columns) == count:
            return columns
    raise HefesError(f"has {count} values after its frame number, where its flags call for {len(whole)}")


def _numbers(cells: list[str]) -> list[float]:
    try:
        values = list(map(float, cells))
        if math.hypot(*values) < _MAX_VALUE:
            return values
    except ValueError:
        pass
    values = list(map(parse_number, cells))
    if (largest := max(values, key=abs)) and abs(largest) > _MAX_VALUE:
        raise HefesError(f"{largest:g} is far past any FAP or frame number")
    return values
