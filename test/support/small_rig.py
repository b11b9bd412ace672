"""The small head on emulated boards in simulated time, and what tests ask of it."""

import pytest

from hefes_ros.robot.boards.choice import protocol_for
from hefes_ros.robot.report import findings
from support.boards import Rig
from support.robot import DRIVERS, calibration_of, resolution, small_head, speed_violations

NEUTRAL = {"jaw": 620, "smile": 980, "frown": 700, "neck": 800}
GENTLE = 400  # the small head's travel in a second
every_driver = pytest.mark.parametrize("driver", DRIVERS)
every_bus = pytest.mark.parametrize(
    "driver", [name for name in DRIVERS if protocol_for(calibration_of(small_head(name)).lines[0]).is_bus]
)


def started(driver="ssc32", content=None, **settings):
    return Rig(calibration_of(content or small_head(driver)), **settings).run(1.0)


def near(rig, expected):
    return pytest.approx(expected, abs=resolution(rig.calibration.servos[0]) / 2)


def is_gentle(rig, name, since):
    track = rig.history(since)[name]
    return len(track) > 5 and not speed_violations(rig.calibration.servo(name), track, 0.025, GENTLE)


def report(rig):
    return {finding.part: finding.status for finding in findings(rig.head)}


def two_boards(**sections):
    content = small_head(**sections) | {"boards": {"main": {"driver": "ssc32"}, "other": {"driver": "maestro"}}}
    for name, servo in content["servos"].items():
        servo["board"] = "other" if name == "frown" else "main"
    return content
