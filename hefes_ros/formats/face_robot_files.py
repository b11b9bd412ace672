"""The XML files of the FACE android's controller. Despite their names they hold motor positions, not action units."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hefes_ros.base.xml_file import Element, read_xml
from hefes_ros.facs.expression import AffectPoint

_LEAVE_ALONE = -1
_UNNAMED = {16: "LipLowerCenter"}  # the robot's own Config.xml lacks this name


@dataclass(frozen=True)
class Motor:
    """A wired motor. `min_us` is the pulse at position 0, and may be the larger."""

    channel: int
    name: str
    min_us: int
    max_us: int
    rest: float
    board_serial: str
    board_port: int

    def pulse_us(self, position: float) -> int:
        """As the robot's controller computes it, but never past a limit."""
        return int(self.min_us + (self.max_us - self.min_us) * min(max(position, 0.0), 1.0))

    @property
    def neutral_us(self) -> int:
        return self.pulse_us(self.rest)


@dataclass(frozen=True)
class FaceMotion:
    affect: AffectPoint | None
    positions: dict[int, float]  # by channel, 0..1, for the motors that it sets


def read_config(path: Path) -> list[Motor]:
    root = read_xml(path)
    motors: dict[str, Motor] = {}
    for channel, entry in _motors_by_channel(root).items():
        serial = entry.find("SerialSC")
        if serial is None or not serial.text:
            continue
        written = entry.find("Name")
        name = (written.text if written else "") or _UNNAMED.get(channel, f"Motor{channel}")
        if name in motors:
            raise entry.error(f"two motors are named {name[:60]!r}")
        limits = [_whole(entry.child(tag), 500, 2500) for tag in ("MinValue", "MaxValue")]
        if not 0 <= (rest := _position(entry).number()) <= 1:
            raise _position(entry).error(f"the neutral position {rest:g} is outside 0..1")
        motors[name] = Motor(
            channel, name, limits[0], limits[1], rest, serial.text, _whole(entry.child("PortSC"), 0, 23)
        )
    if not motors:
        raise root.error("no motor has a board (<SerialSC>); is this the robot's Config.xml?")
    return list(motors.values())


def read_motion(motion: Element) -> FaceMotion:
    positions = {}
    for channel, entry in _motors_by_channel(motion).items():
        if (position := _position(entry).number()) != _LEAVE_ALONE:
            positions[channel] = position
    place = motion.find("ECSCoord")
    if place is None:
        return FaceMotion(None, positions)
    dominance = place.find("Dominance")
    axes = place.child("Pleasure").number(), place.child("Arousal").number(), dominance.number() if dominance else 0.0
    return FaceMotion(AffectPoint(*axes), positions)


def read_pulses(motion: Element, motors: Sequence[Motor]) -> dict[Motor, int]:
    """An animation's motion counts positions between limits of its own. The pulses are then kept within the motor's."""
    entries, pulses = _motors_by_channel(motion), {}
    for motor in motors:
        if (entry := entries.get(motor.channel)) and (position := _position(entry).number()) != _LEAVE_ALONE:
            first, last = entry.child("MinValue").number(), entry.child("MaxValue").number()
            lowest, highest = sorted((motor.min_us, motor.max_us))
            pulses[motor] = int(min(max(first + (last - first) * position, lowest), highest))
    return pulses


def _motors_by_channel(motion: Element) -> dict[int, Element]:
    if not motion.is_a("FACEMotion"):
        raise motion.error("expected <FACEMotion>")
    entries: dict[int, Element] = {}
    for entry in motion.child("ServoMotorsList").all("ServoMotor"):
        if entries.setdefault(channel := _whole(entry.child("Channel"), 0, 127), entry) is not entry:
            raise entry.error(f"channel {channel} is given twice")
    return entries


def _position(entry: Element) -> Element:
    return entry.find("PulseWidthNormalized") or entry.child("PulseWidth")


def _whole(element: Element, lowest: int, highest: int) -> int:
    if not (value := element.number()).is_integer() or not lowest <= value <= highest:
        raise element.error(f"{value:g} is not a whole number within {lowest}..{highest}")
    return int(value)
