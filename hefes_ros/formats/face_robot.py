"""A folder of the FACE android's controller, as a calibration, a library of expressions and animations."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.xml_file import read_xml
from hefes_ros.facs.channels import STANDARD, fold
from hefes_ros.facs.expression import Expression
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.face_robot_animations import MAX_BYTES, read_animation
from hefes_ros.formats.face_robot_channels import MotorChannels
from hefes_ros.formats.face_robot_files import Motor, read_config, read_motion
from hefes_ros.robot.calibration_text import Draft
from hefes_ros.robot.drivers import MICROSECONDS
from hefes_ros.robot.goals import EXTREME
from hefes_ros.robot.template import pace_for
from hefes_ros.synthesis.library import MAX_EXPRESSIONS

_OPPOSING = (("smileleft", "frownleft"), ("smileright", "frownright"))
_USUAL_OPPOSITION = 1.2
_NOTES = [
    "The FACE android, imported by `hefes import-face`. Each direction of each motor has a channel: an action unit "
    "where one fits, or else one declared below.",
    "Give each board its `port`: the name under /dev/serial/by-id that holds its serial number and ends in -if00. "
    "With `driver` and `port` as parameters, every motor goes on one board instead, at its single_board_output.",
    "The robot's files give no angles, so each angle's whole range spans its motor's. The directions of EyesUpDown "
    "and Tilt are assumed: check them with `hefes calibrate jog`.",
    "extreme_time is unlimited on the motors that the robot's own expressions hold at a limit.",
]


@dataclass(frozen=True)
class FaceImport:
    calibration: Draft
    expressions: list[Expression]
    animations: dict[str, Recording]
    warnings: list[str]


def import_face(folder: Path) -> FaceImport:
    configs = _entries(folder, r"config\.xml")
    if len(configs) != 1:
        raise FileError(folder, "must hold one Config.xml, beside the robot's Expressions folder")
    motors = read_config(configs[0])
    channels = MotorChannels(motors)
    expressions: dict[str, Expression] = {}
    poses, warnings = [], []
    for path in _files(folder, "expressions"):
        motion = read_motion(read_xml(path))
        moved = [motor for motor in motors if motor.channel in motion.positions]
        if outside := [motor.name for motor in moved if not 0 <= motion.positions[motor.channel] <= 1]:
            warnings.append(f"{path.name} takes {', '.join(outside)} past a limit, and is held at that limit")
        poses.append({motor.name: motor.pulse_us(motion.positions[motor.channel]) for motor in moved})
        name = _name(path)
        values = channels.values_for(poses[-1])
        if name.casefold() == "neutral":  # or it would take the gaze from whoever has it
            values = {channel: value for channel, value in values.items() if value}
        own = {channel: value for channel, value in values.items() if not STANDARD.knows(channel)}
        standard = {channel: value for channel, value in values.items() if channel not in own}
        try:
            expression = Expression(name, standard, motion.affect, own, "Imported from the FACE android.")
        except HefesError as error:
            raise FileError(path, str(error)) from None
        if expressions.setdefault(expression.name, expression) is not expression:
            raise FileError(path, f"would be named '{expression.name}', as another file is; rename one of them")
    animations: dict[str, Recording] = {}
    for path in _files(folder, "animations"):
        if read_xml(path, MAX_BYTES).is_a("FACEMotion"):  # the robot's own folder has a copy of its calibration here
            warnings.append(f"{path.name} is not an animation, and was left out")
            continue
        if not (name := _name(path).lower()) or name in animations:
            raise FileError(path, f"would be named '{name}', which is empty or another file's name too; rename it")
        animations[name] = read_animation(path, motors, channels)
    return FaceImport(_calibration(motors, channels, poses), list(expressions.values()), animations, warnings)


def _files(folder: Path, kind: str) -> list[Path]:
    paths = [path for inner in _entries(folder, kind) for path in _entries(inner, r"[^.].*\.xml")]
    if len(paths) > MAX_EXPRESSIONS:
        raise FileError(folder, f"passes the limit of {MAX_EXPRESSIONS} {kind}")
    return paths


def _name(path: Path) -> str:
    return re.sub(r"\W+", "_", re.sub(r"(?i)^au_", "", path.stem)).strip("_")


def _entries(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if re.fullmatch(pattern, path.name, re.IGNORECASE))
    except OSError as error:
        raise FileError(folder, f"cannot be read as a folder: {error.strerror}") from None


def _effort(motor: Motor, pose: dict[str, int]) -> float:
    offset = pose.get(motor.name, motor.neutral_us) - motor.neutral_us
    end = (max if offset > 0 else min)(motor.min_us, motor.max_us)
    return offset / (end - motor.neutral_us) if offset else 0.0


def _calibration(motors: list[Motor], channels: MotorChannels, poses: list[dict[str, int]]) -> Draft:
    """Its limits leave room for every one of the robot's own expressions."""
    servos: dict[str, dict[str, Any]] = {}
    for motor in motors:
        curves = channels.curves[motor.name]
        is_held_at_limit = any(_effort(motor, pose) > EXTREME for pose in poses) and "AU43" not in curves
        servos[motor.name] = {
            "board": f"maestro_{motor.board_serial}",
            "output": motor.board_port,
            "single_board_output": motor.channel,
            "min": motor.min_us,
            "max": motor.max_us,
            "neutral": motor.neutral_us,
            **pace_for(["head_pitch"] if fold(motor.name) == "lowernod" else curves, MICROSECONDS),
            **({"extreme_time": "unlimited"} if is_held_at_limit else {}),
            "curves": curves,
        }
    by_kind = {fold(motor.name): motor for motor in motors}
    opposing = []
    for pair in ([by_kind[kind] for kind in kinds] for kinds in _OPPOSING if set(kinds) <= by_kind.keys()):
        most = max((sum(_effort(motor, pose) for motor in pair) for pose in poses), default=0.0)
        limit = max(_USUAL_OPPOSITION, math.ceil(most * 20) / 20)
        opposing.append({"servos": [motor.name for motor in pair], "limit": limit})
    boards = {servo["board"]: {"driver": "maestro"} for servo in servos.values()}
    content = {"name": "FACE", "boards": boards, "channels": channels.own, "servos": servos, "opposing": opposing}
    return Draft(content, list(_NOTES))
