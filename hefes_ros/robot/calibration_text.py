"""Writes calibrations, one servo to a line."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import wrap
from typing import Any

import numpy as np
import yaml

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import replacing
from hefes_ros.facs.channels import STANDARD_CHANNELS
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import EXTREME_TIME_S, VERSION, read_calibration
from hefes_ros.robot.parts import Board, Curve, Servo


@dataclass
class Draft:
    """A calibration as the plain content of its file, with what its owner should know."""

    content: dict[str, Any]
    notes: list[str] = field(default_factory=list)

    def text(self) -> str:
        lines = [f"# {line}" for note in self.notes for line in wrap(" ".join(_printable(note).split()), 118)]
        lines.append(f"version: {VERSION}")
        for key, section in self.content.items():
            if isinstance(section, Mapping) and section:
                lines += ["", f"{key}:", *(f"  {_inline({name: entry})[1:-1]}" for name, entry in section.items())]
            elif isinstance(section, list) and section:
                lines += ["", f"{key}:", *(f"  - {_inline(entry)}" for entry in section)]
            elif section:
                lines.append(_inline({key: section})[1:-1])
        return "\n".join(lines) + "\n"

    def write(self, path: Path) -> Calibration:
        """Nothing is written that would not be read back."""
        with replacing(path) as scratch:
            scratch.write_text(self.text(), encoding="utf-8")
            try:
                return read_calibration(scratch)
            except FileError as error:
                raise FileError(path, f"was not written: {str(error).removeprefix(str(scratch))[2:]}") from None


def draft_of(calibration: Calibration) -> Draft:
    own = calibration.channels.channels[len(STANDARD_CHANNELS) :]
    content = {
        "name": calibration.name,
        "boards": {board.name: _board(board) for board in calibration.boards},
        "channels": {
            channel.name: {"range": [plain(channel.lowest), plain(channel.highest)], "facial": channel.facial}
            | ({"description": channel.description} if channel.description else {})
            for channel in own
        },
        "servos": {servo.name: _servo(servo) for servo in calibration.servos},
        "opposing": [{"servos": [pair.first, pair.second], "limit": pair.limit} for pair in calibration.opposing],
        "joint_names": calibration.joint_names,
    }
    return Draft(content)


def plain(number: float) -> float | int | str:
    if math.isinf(number):
        return "unlimited"
    rounded = round(float(number), 6)
    return int(rounded) if rounded.is_integer() else rounded


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _inline(content: Any) -> str:
    return yaml.safe_dump(content, default_flow_style=True, sort_keys=False, allow_unicode=True, width=1e9).strip()


def _board(board: Board) -> dict[str, Any]:
    options = {
        "port": board.port or None,
        "baud": board.baud,
        "device": board.device,
        "crc": board.crc,
        "address": hex(board.address),
        "clock": plain(board.clock_hz),
        "topic": board.topic,
        "feedback": board.feedback or "none",
    }
    return {"driver": board.driver.name} | {
        key: options[key] for key in board.driver.options if options[key] is not None
    }


def _servo(servo: Servo) -> dict[str, Any]:
    place = {"board": servo.board.name, "output": servo.output}
    span = {"min": plain(servo.lowest), "max": plain(servo.highest), "neutral": plain(servo.neutral)}
    given_and_usual: dict[str, tuple[Any, Any]] = {
        "single_board_output": (servo.single_board_output, None),
        "speed": (servo.speed, servo.unit.speed),
        "acceleration": (servo.acceleration, servo.unit.acceleration),
        "dead_band": (servo.dead_band, servo.unit.dead_band),
        "extreme_time": (servo.extreme_time_s, math.inf if servo.is_lid else EXTREME_TIME_S),
        "release_after": (servo.release_after_s, math.inf),
        "sides": (servo.sides, "mean"),
        "lid": (servo.is_lid, any(curve.closes_lid for curve in servo.curves)),
    }
    rest = {
        key: plain(value) if isinstance(value, float) else value
        for key, (value, usual) in given_and_usual.items()
        if value != usual
    }
    return place | span | rest | {"curves": _curves(servo.curves)}


def _curves(curves: Sequence[Curve]) -> dict[str, Any]:
    """Curves of one channel, such as those of AU51 and AU52, become their sum."""
    written = {}
    for channels in dict.fromkeys(curve.channels for curve in curves):
        parts = [curve for curve in curves if curve.channels == channels]
        values = sorted({value for curve in parts for value in curve.values if value})
        offsets = sum((np.interp(values, curve.values, curve.offsets) for curve in parts), np.zeros(len(values)))
        name = channels[0] if len(channels) == 1 else channels[0].removesuffix("L").removesuffix("_top")
        if values:
            written[name] = {plain(value): plain(offset) for value, offset in zip(values, offsets, strict=True)}
    return written
