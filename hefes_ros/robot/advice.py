"""What a valid calibration's owner may still want to know."""

import math

from hefes_ros.robot.boards.choice import wire_shortfall
from hefes_ros.robot.boards.firmata import UNO_SERVOS
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.parts import Servo

_BLINK_S = 0.1
_CLIPPED = 0.02  # of a servo's travel


def unshown_channels(calibration: Calibration) -> list[str]:
    """Those that move no servo, with a pair as one name."""
    shown = {name for s in calibration.servos for curve in s.curves if any(curve.offsets) for name in curve.channels}
    missing = [name for name in calibration.channels.names if name not in shown]
    pairs = {name[:-1] for name in missing if name[:2] == "AU" and name[-1] == "L" and name[:-1] + "R" in missing}
    return list(dict.fromkeys(name[:-1] if name[:-1] in pairs and name[-1] in "LR" else name for name in missing))


def advice(calibration: Calibration, rate_hz: float) -> list[str]:
    notes = [f"board {line.name}: {text}" for line in calibration.lines if (text := wire_shortfall(line, rate_hz))]
    notes += [
        f"board {line.name}: StandardFirmata on an Uno or a Nano is reliable with up to {UNO_SERVOS - 1} servos"
        for line in calibration.lines
        if line.board.driver.name == "firmata" and len(line.servos) >= UNO_SERVOS
    ]
    return notes + [f"servo {servo.name}: {text}" for servo in calibration.servos for text in _servo_advice(servo)]


def _servo_advice(servo: Servo) -> list[str]:
    notes = [] if servo.curves else ["it has no curves, so it stays at neutral"]
    margin = _CLIPPED * (servo.highest - servo.lowest)
    for curve in servo.curves:
        name = "/".join(curve.channels)
        ends = servo.neutral + min(curve.offsets), servo.neutral + max(curve.offsets)
        if not any(curve.offsets):
            notes.append(f"{name} does not move it; is its neutral at the end that the curve leads to?")
        elif (ends[0] < servo.lowest - margin or ends[1] > servo.highest + margin) and curve.values[0] == 0:
            notes.append(f"{name} asks for more than its limits allow, and is cut short")
        if curve.closes_lid and servo.is_lid and (time_s := _travel_time_s(servo, abs(curve.offsets[-1]))) > _BLINK_S:
            notes.append(f"its limits let it shut in {time_s * 1000:.0f} ms, and a blink allows about 100")
    if servo.board.driver.name == "firmata" and not servo.lowest <= 1500 <= servo.highest:
        notes.append("Firmata starts a pin at 1500 us, which is outside its limits; one such pulse may get out")
    return notes


def _travel_time_s(servo: Servo, distance: float) -> float:
    peak = min(servo.speed, math.sqrt(distance * servo.acceleration)) if distance else math.inf
    return distance / peak + peak / servo.acceleration if math.isfinite(peak) else 0.0
