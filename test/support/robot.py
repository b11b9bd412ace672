"""Calibrations for tests, and a judge of what emulated boards were told."""

import tempfile
from pathlib import Path

import numpy as np
import yaml

from hefes_ros.base.files import config_file
from hefes_ros.robot import drivers
from hefes_ros.robot.boards.choice import protocol_for
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.parts import Line

EXAMPLE = config_file("robots/example.yaml")
DRIVERS = [name for name, driver in drivers.DRIVERS.items() if not driver.is_ros]
OPEN = {"speed": "unlimited", "acceleration": "unlimited", "dead_band": 0}


def write_calibration(path, content):
    path.write_text(yaml.safe_dump({"version": 1, **content}, sort_keys=False))
    return path


def calibration_of(content):
    with tempfile.TemporaryDirectory() as folder:
        return read_calibration(write_calibration(Path(folder, "head.yaml"), content))


def small_head(driver="ssc32", board=None, jaw=None, **sections):
    """Its numbers are valid as microseconds and as counts alike."""
    servos = {
        "jaw": {"output": 2, "min": 600, "max": 1000, "neutral": 620, "curves": {"AU26": 340}, **(jaw or {})},
        "smile": {"output": 3, "min": 1000, "max": 600, "neutral": 980, "curves": {"AU12": -300}},
        "frown": {"output": 4, "min": 600, "max": 1000, "neutral": 700, "curves": {"AU15": 270}},
        "neck": {"output": 9, "min": 600, "max": 1000, "neutral": 800, "speed": 300, "curves": {"head_yaw": 150}},
    }
    return {"boards": {"main": {"driver": driver, **(board or {})}}, "servos": servos, **sections}


def example(opened=False):
    content = yaml.safe_load(EXAMPLE.read_text())
    if opened:
        for servo in content["servos"].values():
            servo.update(OPEN)
    return content


def resolution(servo):
    return protocol_for(Line((servo.board,), (servo,), slice(1))).step


def range_violations(servo, track):
    outside = [entry for entry in track if entry[1] is not None and not servo.lowest <= entry[1] <= servo.highest]
    return [f"{servo.name} is at {position} at {time:.3f} s" for time, position in outside]


def speed_violations(servo, track, jitter_s, speed=None):
    """Over every span of time, however long or short. A servo that is off is taken to stay where it was."""
    times, positions = np.array([entry for entry in track if entry[1] is not None]).reshape(-1, 2).T
    speed = speed or servo.speed
    found = []
    for sign in (1, -1):
        lead = sign * positions - speed * times
        excess = lead - np.minimum.accumulate(lead) - speed * jitter_s - resolution(servo)
        found += [f"{servo.name} is {excess[i]:.1f} too far at {times[i]:.3f} s" for i in np.flatnonzero(excess > 1e-6)]
    return found


def snap_violations(servo, track):
    """After a pause, however long, a servo goes on from where it was, give or take a frame that was lost."""
    times, positions = np.array([entry for entry in track if entry[1] is not None]).reshape(-1, 2).T
    is_snap = (np.diff(times) > 0.15) & (abs(np.diff(positions)) > servo.speed * 0.06 + resolution(servo))
    return [f"{servo.name} snaps at {time:.3f} s" for time in times[1:][is_snap]]


def acceleration_violations(servo, track, jitter_s, excused=()):
    """Between commands about 20, 40 and 80 ms apart. `excused` lists spans in which frames were cut off."""
    times, positions = np.array([entry for entry in track if entry[1] is not None]).reshape(-1, 2).T
    is_excused = np.zeros(len(times), dtype=bool)
    for start, end in excused:
        is_excused[np.searchsorted(times, start) : np.searchsorted(times, end)] = True
    excuses = np.cumsum(is_excused)
    found = []
    for span_s in (0.015, 0.035, 0.075):
        middle = np.arange(len(times))
        first, last = np.searchsorted(times, times - span_s) - 1, np.searchsorted(times, times + span_s)
        usable = (first >= 0) & (last < len(times))
        first, middle, last = first[usable], middle[usable], last[usable]
        before_s, after_s = times[middle] - times[first], times[last] - times[middle]
        before, after = (
            (positions[middle] - positions[first]) / before_s,
            (positions[last] - positions[middle]) / after_s,
        )
        blur = (resolution(servo) + np.maximum(abs(before), abs(after)) * jitter_s) * (1 / before_s + 1 / after_s)
        excess = abs(after - before) - blur - servo.acceleration * (before_s + after_s) / 2
        is_judged = (excuses[last] == excuses[first]) & ~is_excused[first]
        found += [f"{servo.name} jerks at {times[i]:.3f} s" for i in middle[(excess > 1e-6) & is_judged]]
    return found


def violations(calibration, history, jitter_s=0.004, excused=()):
    found = []
    for name, track in history.items():
        servo = calibration.servo(name)
        found += range_violations(servo, track)
        if np.isfinite(servo.speed):
            found += speed_violations(servo, track, jitter_s) + snap_violations(servo, track)
        if np.isfinite(servo.acceleration):
            found += acceleration_violations(servo, track, jitter_s, excused)
    return found
