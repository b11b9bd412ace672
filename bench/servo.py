"""The cost of one frame for 32 servos, and the safety layer under 100,000 random requests with faults."""

import math
import os
from array import array
from collections.abc import Callable
from itertools import cycle, pairwise

import numpy as np
from support.boards import Rig
from support.robot import EXAMPLE, calibration_of, example
from support.robot_faults import FaultRun

from bench.report import Figure, medians_us
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.head import Head
from hefes_ros.robot.port import NoPort

REQUESTS = int(os.environ.get("HEFES_FAULT_REQUESTS", 100_000))
_SEEDS = 10
_STEP_S = 0.025  # just over a full frame's time on the wire


def measure() -> list[Figure]:
    return [*frame_cost(), *lag_at_9600_baud(), *fault_run()]


def frame_cost() -> list[Figure]:
    calibration = read_calibration(EXAMPLE)
    channels, rng = calibration.channels, np.random.default_rng(0)
    names = list(channels.names)
    frames = [array("f", rng.uniform(channels.lowest, channels.highest) * 0.7) for _ in range(97)]
    ours, plain = medians_us(_ours(calibration, names, frames), _plain_python(calibration, names, frames), rounds=60)
    return [Figure("Map, limit and encode a 32-servo frame", ours, "us", "plain Python", plain, "60 us")]


def _ours(calibration: Calibration, names: list[str], frames: list[array]) -> Callable[[], object]:
    """From a message's values to the bytes, by the very calls that the node makes, with every limit on."""
    head, now = Head(calibration, lambda _: NoPort()), 0.0
    head.activate()
    while not head.links[0].is_driven.all():
        now = head.step(now)
    upcoming, link = cycle(frames), head.links[0]

    def work() -> bytes:
        nonlocal now
        now += _STEP_S
        head.command(names, next(upcoming), now)
        return link.next_frame(now)

    assert np.mean([work().count(b"#") for _ in frames]) > 30, "nearly every servo must move in every frame"
    return work


def _plain_python(calibration: Calibration, names: list[str], frames: list[array]) -> Callable[[], object]:
    """A loop over the servos, with curves and with range, speed and acceleration limits, but none of the others."""
    upcoming = cycle(frames)
    states = [[servo.neutral, 0.0] for servo in calibration.servos]

    def work() -> bytes:
        pose, moves = dict(zip(names, next(upcoming), strict=True)), []
        for servo, state in zip(calibration.servos, states, strict=True):
            target = servo.neutral
            for curve in servo.curves:
                value = sum(pose[name] for name in curve.channels) / len(curve.channels)
                for (start, first), (end, last) in pairwise(zip(curve.values, curve.offsets, strict=True)):
                    if start <= value <= end:
                        target += first + (last - first) * (value - start) / (end - start)
                        break
            error, change = min(max(target, servo.lowest), servo.highest) - state[0], servo.acceleration * _STEP_S
            speed = min(servo.speed, math.sqrt(2 * servo.acceleration * abs(error)), abs(error) / _STEP_S)
            state[1] = min(max(math.copysign(speed, error), state[1] - change), state[1] + change)
            state[0] += state[1] * _STEP_S
            moves.append(f"#{servo.output}P{round(state[0])}")
        return ("".join(moves) + "\r").encode()

    return work


def lag_at_9600_baud() -> list[Figure]:
    """All 32 servos change at 50 Hz for ten simulated seconds."""
    content = example(opened=True)
    content["boards"]["head"]["baud"] = 9600
    rig, rng = Rig(calibration_of(content)).run(2.0), np.random.default_rng(0)
    channels, backlogs_s = rig.calibration.channels, []
    for _ in range(500):
        rig.send(channels.names, rng.uniform(channels.lowest, channels.highest).tolist())
        backlogs_s.append(rig.cable.wire.busy_until - rig.now)
        rig.run(0.02)
    frame_ms = max(len(data) for _, data in rig.cable.writes) / 960 * 1000
    return [
        Figure("Most data waiting at 9600 baud, simulated", max(backlogs_s) * 1000, "ms", "one frame", frame_ms, "1")
    ]


def fault_run() -> list[Figure]:
    outcomes = [FaultRun(seed).run(REQUESTS // _SEEDS) for seed in range(_SEEDS)]
    found = [violation for outcome in outcomes for violation in outcome.violations]
    requests, commands = sum(o.requests for o in outcomes), sum(o.commands for o in outcomes)
    faults = sum(outcome.faults.total() for outcome in outcomes)
    work = f"Violations at the emulators: {requests:,} requests, {faults:,} faults, {commands:,} servo commands"
    return [Figure(work + "".join(f"; {text}" for text in found[:3]), len(found), "", goal="0")]
