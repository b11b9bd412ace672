"""A spreadsheet of examples for fitting: in each row, servo positions and the action units that they produced."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, quoted
from hefes_ros.base.files import MEGABYTE
from hefes_ros.base.table_file import Row, read_table
from hefes_ros.facs.channels import fold
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.fit import Examples

MAX_EXAMPLES = 20_000


def read_examples(path: Path, calibration: Calibration) -> tuple[Examples, list[str]]:
    """Also returns the columns that name neither a servo nor a channel. An empty cell is a servo or channel at rest."""
    channels = calibration.channels
    by_folded = {fold(name): name for name in calibration.index}

    def servo_of(heading: str) -> str | None:
        return heading if heading in calibration.index else by_folded.get(fold(heading))

    def is_header(cells: Sequence[str]) -> bool:
        return any(map(servo_of, cells)) and any(channels.knows(cell) and not servo_of(cell) for cell in cells)

    header, rows = read_table(path, is_header, "the calibration's servos and some channels", 16 * MEGABYTE)
    if not 3 <= len(rows) <= MAX_EXAMPLES:
        raise FileError(path, f"has {len(rows)} examples, and a fit takes 3 to {MAX_EXAMPLES:,}")
    examples, unread = Examples({}, {}), []
    for column, heading in enumerate(header.cells):
        # A servo may be named after its channel; then the first such column is the servo's.
        if (name := servo_of(heading)) and name not in examples.positions:
            servo = calibration.servo(name)
            examples.positions[name] = _numbers(rows, column, servo.neutral, servo.lowest, servo.highest)
        elif channels.knows(heading) and not (spelling := channels.spelling(heading)).is_direction:
            names = tuple(channels.names[index] for index in spelling.indices)
            if any(set(names) & set(known) for known in examples.values):
                raise header.error("repeats a channel of an earlier column", column)
            channel = channels.channels[spelling.indices[0]]
            examples.values[names] = _numbers(rows, column, 0.0, channel.lowest, channel.highest)
        elif name:
            raise header.error(f"the servo {quoted(name)} has two columns")
        elif heading:
            unread.append(heading)
    return examples, unread


def _numbers(rows: list[Row], column: int, rest: float, lowest: float, highest: float) -> np.ndarray:
    numbers = np.array([row.number(column) if row.cells[column] else rest for row in rows])
    for place in np.flatnonzero((numbers < lowest) | (numbers > highest)):
        raise rows[place].error(f"{numbers[place]:g} is outside {lowest:g}..{highest:g}", column)
    return numbers
