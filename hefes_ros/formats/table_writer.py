"""Writes long tables of numbers. A cell is a row of bytes padded with zeros, which are dropped on the way out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hefes_ros.facs.channels import Floats

_BLOCK_ROWS = 8192
_THOUSAND = range(1000)
_WHOLES = np.array([str(number) for number in _THOUSAND], dtype="S")
_LAST_DECIMALS = np.array([f"{number:03}".rstrip("0") for number in _THOUSAND], dtype="S")
# The first thousand serve where no further decimals follow.
_FIRST_DECIMALS = np.array(
    [f".{number:03}".rstrip("0").rstrip(".") for number in _THOUSAND] + [f".{number:03}" for number in _THOUSAND], "S"
)


def write_table(path: Path, header: Sequence[str], blocks: Iterator[Sequence[np.ndarray]]) -> None:
    """Each block is a list of columns, from `number_cells` or `text_cells`."""
    with path.open("wb") as file:
        file.write(f"{','.join(header)}\n".encode())
        for columns in blocks:
            comma = np.full((len(columns[0]), 1), ord(","), dtype=np.uint8)
            lines = np.hstack([part for column in columns for part in (column, comma)])
            lines[:, -1] = ord("\n")
            file.write(lines.tobytes().translate(None, b"\0"))


def row_blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, count, _BLOCK_ROWS))


def text_cells(texts: Sequence[str] | np.ndarray) -> np.ndarray:
    """Of ASCII that needs no quotes."""
    return np.asarray(texts, dtype="S").view(np.uint8).reshape(len(texts), -1)


def number_cells(column: Floats) -> np.ndarray:
    """To six decimals, without trailing zeros. NaN is an empty cell."""
    is_gap = ~np.isfinite(column)
    millionths = np.rint(np.where(is_gap, 0.0, column) * 1e6).astype(np.int64)
    wholes, decimals = np.divmod(np.abs(millionths), 1_000_000)
    first, last = np.divmod(decimals, 1000)
    parts = (
        (millionths < 0).astype(np.uint8)[:, None] * np.uint8(ord("-")),
        text_cells(_WHOLES[wholes] if wholes.max() < len(_WHOLES) else wholes.astype("S")),
        text_cells(_FIRST_DECIMALS[first + 1000 * (last > 0)]),
        text_cells(_LAST_DECIMALS[last]),
    )
    cells = np.hstack(parts)
    cells[is_gap] = 0
    return cells
