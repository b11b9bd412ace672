"""Writes long tables of numbers. A cell is a row of four-byte words padded with zeros, dropped on the way out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hefes_ros.facs.channels import Floats

_BLOCK_ROWS = 2048  # stays in the processor's cache
_THOUSAND = range(1000)
_WHOLES = np.array([f"{sign}{number}" for sign in ("", "-") for number in _THOUSAND], "S4").view(np.uint32)
_LAST_DECIMALS = np.array([f"{number:03}".rstrip("0") for number in _THOUSAND], "S4").view(np.uint32)
# The first thousand serve where no further decimals follow.
_FIRST_DECIMALS = np.array(
    [f".{number:03}".rstrip("0").rstrip(".") for number in _THOUSAND] + [f".{number:03}" for number in _THOUSAND], "S4"
).view(np.uint32)


def write_table(path: Path, header: Sequence[str], blocks: Iterator[Sequence[np.ndarray]]) -> None:
    """Each block is a list of columns, from `number_cells` or `text_cells`, whose last byte is free for a comma."""
    with path.open("wb") as file:
        file.write(f"{','.join(header)}\n".encode())
        for columns in blocks:
            lines = np.hstack(columns)
            last_bytes = lines.view(np.uint8)[:, 3::4]
            last_bytes[:, np.cumsum([column.shape[1] for column in columns]) - 1] = ord(",")
            last_bytes[:, -1] = ord("\n")
            file.write(lines.tobytes().translate(None, b"\0"))


def write_numbers(path: Path, header: Sequence[str], columns: Sequence[Floats]) -> None:
    write_table(path, header, ([number_cells(each[rows]) for each in columns] for rows in row_blocks(len(columns[0]))))


def row_blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, count, _BLOCK_ROWS))


def text_cells(texts: Sequence[str] | np.ndarray) -> np.ndarray:
    """Of ASCII that needs no quotes."""
    cells = np.asarray(texts, dtype="S")
    return cells.astype(f"S{cells.itemsize // 4 * 4 + 4}").view(np.uint32).reshape(len(texts), -1)


def number_cells(column: Floats) -> np.ndarray:
    """To six decimals, without trailing zeros. NaN is an empty cell."""
    is_gap = ~np.isfinite(column)
    millionths = np.rint(np.where(is_gap, 0.0, column) * 1e6).astype(np.int64)
    magnitudes, is_negative = np.abs(millionths), millionths < 0
    thousandths = magnitudes // 1000
    wholes, last = thousandths // 1000, magnitudes - thousandths * 1000
    if wholes.max() < len(_THOUSAND):
        before_point = [_WHOLES[wholes + 1000 * is_negative]]
    else:
        before_point = [is_negative * np.uint32(ord("-")), text_cells(wholes.astype(f"S{len(str(wholes.max()))}"))]
    first = thousandths - wholes * 1000
    cells = np.column_stack([*before_point, _FIRST_DECIMALS[first + 1000 * (last > 0)], _LAST_DECIMALS[last]])
    cells[is_gap] = 0
    return cells
