"""A small head to start from: a jaw, eyes, lids, brows, lip corners and a neck."""

from collections.abc import Iterable
from typing import Any

from hefes_ros.facs.channels import STANDARD
from hefes_ros.robot.calibration_text import Draft, plain
from hefes_ros.robot.drivers import MICROSECONDS, Driver, Unit
from hefes_ros.robot.parts import LID_CLOSURES

_CURVES = {
    "jaw": {"AU26": "max", "AU27": "max", "AU25": "20% max"},
    "lids": {"AU43": "max", "AU5": "min", "AU7": "25% max"},
    "eye_pan": {"eye_yaw": "max"},
    "eye_tilt": {"eye_pitch": "max"},
    "brow_left": {"AU1L": "60% max", "AU2L": "40% max", "AU4L": "min"},
    "brow_right": {"AU1R": "60% max", "AU2R": "40% max", "AU4R": "min"},
    "lip_corner_left": {"AU12L": "max", "AU15L": "min"},
    "lip_corner_right": {"AU12R": "max", "AU15R": "min"},
    "neck_turn": {"head_yaw": "max"},
    "neck_nod": {"head_pitch": "max"},
}
_NOTES = [
    "Delete the servos that your head lacks, and set each `output`. The limits are narrow on purpose: find the real "
    "ones with `hefes calibrate jog`.",
    "`AU26: max` takes a servo to its `max` at full intensity. If it turns the wrong way, swap its min and max.",
]


def pace_for(channels: Iterable[str], unit: Unit) -> dict[str, Any]:
    """Limits for a servo that these channels drive: a lid must blink, and a neck carries the whole head."""
    names = [STANDARD.names[STANDARD.spelling(name).indices[0]] for name in channels if STANDARD.knows(name)]
    if LID_CLOSURES.intersection(names):
        return {"speed": plain(4 * unit.speed), "acceleration": plain(10 * unit.acceleration)}
    if any(name.startswith("head_") for name in names):
        return {"speed": plain(unit.speed / 3), "acceleration": plain(unit.acceleration / 10)}
    return {}


def small_head(driver: Driver) -> Draft:
    least, most = driver.positions
    middle = 1500 if driver.unit is MICROSECONDS else round((least + most) / 2)
    reach = driver.unit.speed / 30
    first_output = 1 if driver.outputs[1] > 250 and not driver.is_ros else driver.outputs[0]  # bus IDs start at 1
    servos = {
        name: {"output": output, "min": plain(middle - reach), "max": plain(middle + reach), "neutral": middle}
        | pace_for(curves, driver.unit)
        | {"curves": curves}
        for output, (name, curves) in enumerate(_CURVES.items(), first_output)
    }
    return Draft({"boards": {"head": {"driver": driver.name}}, "servos": servos}, list(_NOTES))
