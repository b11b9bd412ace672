"""Reads a calibration from YAML. docs/calibration.md describes the format."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from hefes_ros.base.errors import quoted, suggestion
from hefes_ros.base.files import typed_path
from hefes_ros.base.yaml_file import Field, read_yaml
from hefes_ros.facs.channels import MAX_NAME_LENGTH, STANDARD, Channel, ChannelSet
from hefes_ros.facs.expression import MAX_ROBOT_CHANNELS
from hefes_ros.robot.calibration import Calibration, ServoError, check_servo
from hefes_ros.robot.curve_fields import read_curves
from hefes_ros.robot.drivers import DRIVERS
from hefes_ros.robot.parts import Board, Opposition, Servo

VERSION = 1
MAX_BOARDS = 32
MAX_SERVOS = 256
MAX_POINTS = 4096
EXTREME_TIME_S = 60.0

_IN_UNITS = ("speed", "acceleration", "dead_band")
_LIMITS = (*_IN_UNITS, "extreme_time", "release_after")
_SERVO_KEYS = ("board", "output", "single_board_output", "curves", "sides", "lid", *_LIMITS)
_SECTIONS = ("name", "defaults", "channels", "opposing", "joint_names")
_Fields = Mapping[str, Field]


def read_calibration(path: Path) -> Calibration:
    root = read_yaml(typed_path(path))
    top = root.versioned_fields(VERSION, required=("version", "boards", "servos"), optional=_SECTIONS)
    channels = _channels(top["channels"]) if "channels" in top else STANDARD
    boards = _boards(top)
    entries = _named(top["servos"], MAX_SERVOS, "servos")
    servos: dict[str, Servo] = {}
    points = 0
    try:
        for name, entry in entries.items():
            servos[name] = _servo(name, entry, boards, channels, servos)
            points += sum(len(curve.values) for curve in servos[name].curves)
            if points > MAX_POINTS:
                raise entry.error(f"the curves pass the limit of {MAX_POINTS} points in all")
        opposing = _opposing(top["opposing"], servos) if "opposing" in top else []
        joint_names = _joint_names(top["joint_names"], servos) if "joint_names" in top else {}
        title = top["name"].text() if "name" in top else root.file.stem
        return Calibration(servos.values(), channels, opposing, joint_names, title)
    except ServoError as error:
        raise entries[error.servo_name].error(error.cause) from None
    except Exception:
        with top["boards" if servos else "servos"].blamed():
            raise


def _named(section: Field, most: int, what: str) -> dict[str, Field]:
    entries = section.entries()
    if len(entries) > most:
        raise section.error(f"passes the limit of {most} {what}")
    for name, entry in entries.items():
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
            raise entry.error(f"a name must have 1 to {MAX_NAME_LENGTH} printable characters")
    return entries


def _channels(section: Field) -> ChannelSet:
    own: list[Channel] = []
    for name, entry in _named(section, MAX_ROBOT_CHANNELS, "channels").items():
        fields = entry.fields(optional=("range", "facial", "description"))
        ends = [end.number(-1000, 1000) for end in fields["range"].elements()] if "range" in fields else [0.0, 1.0]
        if len(ends) != 2:
            raise fields["range"].error("expected the two ends, as in [-1, 1]")
        description = fields["description"].text() if "description" in fields else ""
        facial = fields["facial"].flag() if "facial" in fields else True
        own.append(Channel(name, description, "robot", min(ends), max(ends), facial))
    with section.blamed():
        return ChannelSet(own)


def _boards(top: _Fields) -> dict[str, tuple[Board, _Fields]]:
    """Each board, with the defaults of its servos."""
    file_wide = top["defaults"].fields(optional=_LIMITS) if "defaults" in top else {}
    boards: dict[str, tuple[Board, _Fields]] = {}
    for name, entry in _named(top["boards"], MAX_BOARDS, "boards").items():
        every_option = {option: None for driver in DRIVERS.values() for option in driver.options}
        fields = entry.fields(required=("driver",), optional=("defaults", *every_option))
        own = fields.pop("defaults").fields(optional=_LIMITS) if "defaults" in fields else {}
        boards[name] = _board(name, fields), {**file_wide, **own}
    if not boards:
        raise top["boards"].error("there are no boards")
    units = sorted({board.driver.unit.name for board, _ in boards.values()})
    for key in _IN_UNITS:
        if len(units) > 1 and key in file_wide and not _is_unlimited(file_wide[key]):
            raise file_wide[key].error(f"the boards count in {' and '.join(units)}; give each its own `defaults`")
    return boards


def _board(name: str, fields: dict[str, Field]) -> Board:
    driver = DRIVERS[fields.pop("driver").choice(DRIVERS)]
    for key, value in fields.items():
        if key not in driver.options:
            raise value.error(f"{driver.name} has no such setting; it has: {', '.join(driver.options) or 'none'}")
    feedback = fields["feedback"].text().strip() if "feedback" in fields else Board.feedback
    return Board(
        name,
        driver,
        port=fields["port"].text().strip() if "port" in fields else "",
        baud=fields["baud"].integer(300, 12e6) if "baud" in fields else driver.baud,
        device=fields["device"].integer(0, 127) if "device" in fields else None,
        crc="crc" in fields and fields["crc"].flag(),
        address=_address(fields["address"]) if "address" in fields else Board.address,
        clock_hz=fields["clock"].number(20e6, 30e6) if "clock" in fields else Board.clock_hz,
        topic=fields["topic"].text().strip() if "topic" in fields else "",
        feedback="" if feedback.casefold() == "none" else feedback,
    )


def _address(given: Field) -> int:
    text = given.text().strip().casefold()
    address = int(text, 16) if re.fullmatch(r"0x[0-9a-f]{1,4}", text) else given.integer()
    if not 0x40 <= address <= 0x77 or address == 0x70:
        raise given.error("a PCA9685's address is 0x40 to 0x77, written with the 0x, and not the all-call 0x70")
    return address


def _servo(
    name: str,
    entry: Field,
    boards: Mapping[str, tuple[Board, _Fields]],
    channels: ChannelSet,
    earlier: dict[str, Servo],
) -> Servo:
    own = entry.fields(required=("min", "max", "neutral"), optional=_SERVO_KEYS)
    if "board" not in own and len(boards) > 1:
        raise entry.error(f"'board' is missing; the file has {', '.join(boards)}")
    board_name = own["board"].text().strip() if "board" in own else next(iter(boards))
    if board_name not in boards:
        raise own["board"].error(f"unknown board {quoted(board_name)}; {suggestion(board_name, boards)}")
    board, defaults = boards[board_name]
    if "output" not in own and not board.driver.is_ros:
        raise entry.error("'output' is missing")
    fields, unit = {**defaults, **own}, board.driver.unit
    ends = {end: fields[end].number() for end in ("min", "max")}
    place = sum(other.board is board for other in earlier.values())
    servo = Servo(
        name,
        board,
        output=fields["output"].integer() if "output" in fields else place,
        lowest=min(ends.values()),
        highest=max(ends.values()),
        neutral=fields["neutral"].number(),
        speed=_limit(fields, "speed", unit.speed, unit.speed / 1000),
        acceleration=_limit(fields, "acceleration", unit.acceleration, unit.acceleration / 10000),
        dead_band=fields["dead_band"].number(0) if "dead_band" in fields else unit.dead_band,
        release_after_s=_limit(fields, "release_after", math.inf, 0.5),
        sides=fields["sides"].choice(("mean", "max")) if "sides" in fields else "mean",
        single_board_output=fields["single_board_output"].integer() if "single_board_output" in fields else None,
    )
    check_servo(servo)  # before the curves, whose errors would only follow from a wrong limit
    curves = read_curves(fields["curves"], servo, ends, channels) if "curves" in fields else ()
    is_lid = any(curve.closes_lid for curve in curves) and ("lid" not in fields or fields["lid"].flag())
    # A shut eye must stay shut, so a lid has a time limit only if it is given one of its own.
    extreme_time_s = _limit(own if is_lid else fields, "extreme_time", math.inf if is_lid else EXTREME_TIME_S, 0.1)
    return replace(servo, curves=curves, is_lid=is_lid, extreme_time_s=extreme_time_s)


def _is_unlimited(given: Field) -> bool:
    return given.text().strip().casefold() in ("unlimited", "never", ".inf")


def _limit(fields: _Fields, key: str, default: float, least: float) -> float:
    if key not in fields:
        return default
    if _is_unlimited(fields[key]):
        return math.inf
    if (value := fields[key].number()) < least:
        raise fields[key].error(f"{value:g} is under the least, {least:g}; for no limit, write `unlimited`")
    return value


def _opposing(section: Field, servos: Mapping[str, Servo]) -> list[Opposition]:
    if len(section.elements()) > MAX_SERVOS:
        raise section.error(f"passes the limit of {MAX_SERVOS} pairs")
    pairs = []
    for entry in section.elements():
        fields = entry.fields(required=("servos",), optional=("limit",))
        names = [name.text().strip() for name in fields["servos"].elements()]
        if len(names) != 2 or names[0] == names[1]:
            raise entry.error("expected two servos, as in servos: [smile_left, frown_left]")
        for name in names:
            if name not in servos:
                raise entry.error(f"unknown servo {quoted(name)}; {suggestion(name, servos)}")
        pairs.append(Opposition(names[0], names[1], fields["limit"].number(0.1, 2) if "limit" in fields else 1.0))
    return pairs


def _joint_names(section: Field, servos: Mapping[str, Servo]) -> dict[str, str]:
    angles = [channel.name for channel in STANDARD.channels if not channel.facial]
    taken = {name for name, servo in servos.items() if servo.board.driver.is_ros}
    names = {}
    for channel, given in section.fields(optional=angles).items():
        names[channel] = given.text().strip()
        if names[channel] in taken:
            raise given.error(f"the joint {quoted(names[channel])} is named twice")
        taken.add(names[channel])
    return names
