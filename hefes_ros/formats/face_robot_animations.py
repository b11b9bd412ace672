"""An animation of the FACE android's controller: motions that each take some motors straight to a position."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hefes_ros.base.xml_file import Element, read_xml
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.face_robot_channels import MotorChannels
from hefes_ros.formats.face_robot_files import Motor, read_pulses

MAX_BYTES = 16 << 20
MAX_DURATION_S = 600.0
MAX_MOVES = 5000
_FOR_EVER = -1
_FRAME_S = 0.02


class _Move(NamedTuple):
    start: float
    end: float
    pulses_us: dict[Motor, int]


def read_animation(path: Path, motors: Sequence[Motor], channels: MotorChannels) -> Recording:
    """It starts from neutral. One that repeats for ever is read once."""
    root = read_xml(path, MAX_BYTES)
    if not root.is_a("FACEAnimation"):
        raise root.error("expected <FACEAnimation>")
    once = [_move(motion, motors) for motion in root.child("FACEMotionsList").all("FACEMotion")]
    if not any(move.pulses_us for move in once):
        raise root.error("it moves no wired motor")
    repeats = round(element.number()) if (element := root.find("RepeatTimes")) else 1
    period = max(move.end for move in once) + _seconds(root, "RepeatFrequency")  # a pause, despite its name
    if max(repeats, 1) * period > MAX_DURATION_S or max(repeats, 1) * len(once) > MAX_MOVES:
        raise root.error(f"it passes the limit of {MAX_DURATION_S:g} s or {MAX_MOVES} motions")
    starts = np.arange(max(repeats, 1)) * period
    moves = sorted((_Move(m.start + at, m.end + at, m.pulses_us) for at in starts for m in once), key=lambda m: m.start)

    corners = [time for move in moves for time in (move.start, move.end)]
    times = np.unique(np.round([*np.arange(0, max(corners), _FRAME_S), *corners], 4))
    pulses = {m.name: np.interp(times, *_course(m, moves)) for m in motors if any(m in move.pulses_us for move in once)}
    frames = [channels.values_for(dict(zip(pulses, row, strict=True))) for row in zip(*pulses.values(), strict=True)]
    names = tuple(dict.fromkeys(name for frame in frames for name in frame))
    values = np.array([[frame.get(name, 0.0) for name in names] for frame in frames])
    notes = ("On the robot it repeats for ever: play it with --loop.",) if repeats == _FOR_EVER else ()
    return Recording(names, times, values, notes)


def _move(motion: Element, motors: Sequence[Motor]) -> _Move:
    start = _seconds(motion, "DelayTime")
    return _Move(start, start + max(_seconds(motion, "Duration"), _FRAME_S), read_pulses(motion, motors))


def _seconds(parent: Element, tag: str) -> float:
    element = parent.find(tag)
    if element and not 0 <= element.number() <= MAX_DURATION_S * 1000:
        raise element.error(f"{element.number():g} ms is outside 0..{MAX_DURATION_S * 1000:g}")
    return element.number() / 1000 if element else 0.0


def _course(motor: Motor, moves: list[_Move]) -> tuple[list[float], list[float]]:
    """The corners of its pulse over time. A motion takes the motor from wherever an earlier one has got it to."""
    times, pulses = [0.0], [float(motor.neutral_us)]
    for move in moves:
        if motor in move.pulses_us:
            present = float(np.interp(move.start, times[-2:], pulses[-2:]))
            while times and times[-1] >= move.start:
                del times[-1], pulses[-1]
            times += [move.start, move.end]
            pulses += [present, move.pulses_us[motor]]
    return times, pulses
