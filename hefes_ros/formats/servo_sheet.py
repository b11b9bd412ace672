"""A spreadsheet of servos, one to a row, as the start of a calibration."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.numbers import parse_number
from hefes_ros.base.table_file import Row, read_table
from hefes_ros.facs.channels import STANDARD
from hefes_ros.robot.calibration import ServoError, check_servo
from hefes_ros.robot.calibration_file import MAX_SERVOS
from hefes_ros.robot.calibration_text import Draft, plain
from hefes_ros.robot.drivers import MICROSECONDS, Driver
from hefes_ros.robot.parts import Board, Servo
from hefes_ros.robot.template import pace_for

_HEADINGS = {
    "name": "name|servo|servoname|joint|jointname|motor|motorname|part",
    "output": "output|(servo)?(pin|channel|id)(number|no)?|ch|port",
    "min": "min|minimum|low|lower",
    "max": "max|maximum|high|upper",
    "neutral": "neutral|rest|home|center|centre|default",
    "board": "board|bus",
    "drives": "drives|au|aus|actionunits?",
    "unit": "units?",
}
_REQUIRED = ("name", "output", "min", "max", "neutral")
_POSITIONS = ("min", "max", "neutral")
_DEGREES, _PULSE = r"degrees?|degs?|°|angle", r"us|μs|usec|microseconds?|pulse(?:width)?|pwm"


@dataclass(frozen=True)
class DegreeScale:
    """By default that of Arduino's Servo library."""

    first_us: float = 544.0
    last_us: float = 2400.0
    sweep: float = 180.0


def read_servo_sheet(path: Path, driver: Driver, scale: DegreeScale | None = None) -> Draft:
    scale = scale or DegreeScale()
    header, rows = read_table(path, _is_header, "a servo's name, output, min, max and neutral")
    columns = _columns(header)
    if not 0 < len(rows) <= MAX_SERVOS:
        raise FileError(path, f"has {len(rows)} servos, and a head has 1 to {MAX_SERVOS}")
    servos: dict[str, dict[str, Any]] = {}
    users: dict[tuple[str, int], str] = {}
    any_in_degrees = False
    for row in rows:
        name = " ".join(row.cells[columns["name"][0]].split())
        if not name or name in servos:
            raise row.error(f"{quoted(name)} is given twice" if name else "the servo has no name")
        board = row.cells[columns["board"][0]] if "board" in columns else "head"
        if not board:
            raise row.error("is empty", columns["board"][0])
        positions, in_degrees = _positions(row, columns, driver, scale)
        any_in_degrees |= in_degrees
        output = _output(row, columns["output"][0])
        if (other := users.setdefault((board, output), name)) != name:
            raise row.error(f"output {output} is already used by {quoted(other)}")
        ends = sorted((positions["min"], positions["max"]))
        try:
            check_servo(Servo(name, Board(board, driver), output, ends[0], ends[1], positions["neutral"], 1.0, 1.0))
        except ServoError as error:
            raise row.error(str(error)) from None
        servos[name] = {"board": board, "output": output, **{key: plain(value) for key, value in positions.items()}}
        curves = _curves(row, columns["drives"][0]) if "drives" in columns else {}
        servos[name] |= pace_for(curves, driver.unit) | {"curves": curves}
    notes = []
    if any_in_degrees:
        notes.append(
            f"Degrees were converted with 0 at {scale.first_us:g} us and {scale.sweep:g} at {scale.last_us:g} us."
        )
    if unread := [text for place, text in enumerate(header.cells) if text and place not in dict(columns.values())]:
        notes.append(f"These columns were not read: {', '.join(unread)}.")
    return Draft(
        {"boards": {servo["board"]: {"driver": driver.name} for servo in servos.values()}, "servos": servos}, notes
    )


def _meaning(heading: str) -> tuple[str, str] | None:
    """The column's key, and the unit that its heading names."""
    compact = re.sub(r"[^\w°]|_", "", heading.casefold())
    for key, pattern in _HEADINGS.items():
        if re.fullmatch(pattern, compact):
            return key, ""
    for key in _POSITIONS:
        words = f"(?:{_DEGREES}|{_PULSE}|position|pos|limit|value|counts?|in)*"
        if found := re.fullmatch(f"({words})(?:{_HEADINGS[key]})({words})", compact[:60]):
            return key, _unit_in(found[1] + " " + found[2])
    return None


def _unit_in(text: str) -> str:
    return "degrees" if re.search(_DEGREES, text) else "us" if re.search(_PULSE, text) else ""


def _is_header(cells: Sequence[str]) -> bool:
    return {"min", "max"} <= {meaning[0] for meaning in map(_meaning, cells) if meaning}


def _columns(header: Row) -> dict[str, tuple[int, str]]:
    columns: dict[str, tuple[int, str]] = {}
    for place, heading in enumerate(header.cells):
        if meaning := _meaning(heading):
            if meaning[0] in columns:
                first = header.cells[columns[meaning[0]][0]]
                raise header.error(f"{quoted(first)} and {quoted(heading)} both give the {meaning[0]}; keep one")
            columns[meaning[0]] = place, meaning[1]
    if missing := [key for key in _REQUIRED if key not in columns]:
        raise header.error(f"there is no column '{missing[0]}'")
    return columns


def _output(row: Row, column: int) -> int:
    if not (output := row.number(column)).is_integer():
        raise row.error(f"{output:g} is not a whole number", column)
    return int(output)


def _positions(
    row: Row, columns: dict[str, tuple[int, str]], driver: Driver, scale: DegreeScale
) -> tuple[dict[str, float], bool]:
    row_unit = _unit_in(row.cells[columns["unit"][0]].casefold()) if "unit" in columns else ""
    read = {key: _number_and_unit(row, columns[key][0], row_unit or columns[key][1]) for key in _POSITIONS}
    # No pulse is as short as 360 us, so a row of such numbers can only be degrees.
    assumed = "degrees" if driver.unit is MICROSECONDS and all(abs(v) <= 360 for v, _ in read.values()) else ""
    if assumed and all(abs(value) < 3.2 and not unit for value, unit in read.values()):
        raise row.error("these could be milliseconds, radians or thousands; write microseconds in full, as in 1500")
    positions = {}
    for key, (value, unit) in read.items():
        column = columns[key][0]
        if unit and driver.unit is not MICROSECONDS:
            raise row.error(f"is in {unit}, but {driver.name} takes {driver.unit.name}", column)
        if (unit or assumed) == "degrees":
            if not 0 <= value <= scale.sweep:
                raise row.error(
                    f"{value:g} degrees is outside 0..{scale.sweep:g}; --degrees gives another scale", column
                )
            value = round(scale.first_us + (scale.last_us - scale.first_us) * value / scale.sweep)
        positions[key] = value
    return positions, any((unit or assumed) == "degrees" for _, unit in read.values())


def _number_and_unit(row: Row, column: int, unit: str) -> tuple[float, str]:
    if written := re.fullmatch(rf"(.*\d)\s*({_DEGREES}|{_PULSE})", row.cells[column].casefold()):
        try:
            return parse_number(written[1]), _unit_in(written[2])
        except HefesError as error:
            raise row.error(str(error), column) from None
    return row.number(column), unit


def _curves(row: Row, column: int) -> dict[str, str]:
    """`AU1L -AU4L`: the first takes the servo to its max, and the second to its min."""
    curves = {}
    for word in re.findall(r"[^\s,;+/]+", row.cells[column].replace("\N{MINUS SIGN}", "-")):
        try:
            spelling = STANDARD.spelling(name := word.removeprefix("-"))
        except HefesError as error:
            raise row.error(str(error), column) from None
        is_single = len(spelling.indices) == 1 and not spelling.is_direction
        curves[STANDARD.names[spelling.indices[0]] if is_single else name.upper()] = "min" if word[0] == "-" else "max"
    return curves
