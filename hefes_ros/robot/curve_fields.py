"""The ways to write a servo's curves in a calibration file."""

import math
import re
from collections.abc import Mapping

from hefes_ros.base.numbers import parse_number
from hefes_ros.base.yaml_file import Field
from hefes_ros.facs.channels import ChannelSet
from hefes_ros.robot.drivers import MICROSECONDS
from hefes_ros.robot.parts import Curve, Servo

MAX_CURVE_POINTS = 64
_IN_DEGREES = re.compile(r"(.+?)(?:°|deg|degrees)")
_SHARE_OF_END = re.compile(r"(?:(?P<percent>\d{1,3}(?:[.,]\d+)?)\s*%\s*(?:of\s+)?)?(?P<end>min|max)")


def read_curves(section: Field, servo: Servo, ends: Mapping[str, float], channels: ChannelSet) -> tuple[Curve, ...]:
    """`ends` holds `min` and `max` as they were written, which may be reversed."""
    curves: dict[tuple[tuple[int, ...], float], Curve] = {}
    for name, given in section.entries().items():
        with given.blamed():
            spelling = channels.spelling(name)
        if (spelling.indices, spelling.gain) in curves:
            raise given.error("this channel is given twice")
        channel = channels.channels[spelling.indices[0]]
        span = (0.0, 1.0) if spelling.is_direction else (channel.lowest, channel.highest)
        is_angle = channel.region in ("head", "eyes") and not spelling.is_direction
        points = (
            _points(given, servo, ends, span, is_angle) if given.is_mapping else _straight(given, servo, ends, span)
        )
        values, offsets = zip(*sorted((value * spelling.gain, offset) for value, offset in points.items()), strict=True)
        names = tuple(channels.names[index] for index in spelling.indices)
        curves[spelling.indices, spelling.gain] = Curve(names, values, offsets)
    if sum(curve.closes_lid for curve in curves.values()) > 1:
        raise section.error("a servo has one curve of lid closure; write AU43 if it serves both eyes")
    return tuple(curves.values())


def _straight(given: Field, servo: Servo, ends: Mapping[str, float], span: tuple[float, float]) -> dict[float, float]:
    if given.is_list:
        raise given.error("expected an offset, `max`, `60% min`, or points as in {0.5: 100, 1: 400}")
    lowest, highest = span
    if share := _SHARE_OF_END.fullmatch(given.text().strip().casefold()):
        opposite = {"min": ends["max"], "max": ends["min"]}
        below = _share(share, servo, opposite if highest else ends)
        return {lowest: below, highest: _share(share, servo, ends)} | {0.0: 0.0}
    slope = _offset(given, servo, ends, is_slope=span != (0.0, 1.0))
    return {lowest: slope * lowest, highest: slope * highest, 0.0: 0.0}


def _points(
    given: Field, servo: Servo, ends: Mapping[str, float], span: tuple[float, float], is_angle: bool
) -> dict[float, float]:
    entries = given.entries()
    if not 0 < len(entries) <= MAX_CURVE_POINTS:
        raise given.error(f"a curve has 1 to {MAX_CURVE_POINTS} points")
    points: dict[float, float] = {}
    for text, entry in entries.items():
        with entry.blamed():
            degrees = _IN_DEGREES.fullmatch(text.casefold()) if is_angle else None
            value = round(math.radians(parse_number(degrees[1])) if degrees else parse_number(text), 6)
        if is_angle and abs(value) > 3.2:  # a servo's reach may well pass the channel's range
            raise entry.error(f"{value:g} rad is over half a turn; write degrees as in `30 deg`")
        if not (is_angle or span[0] <= value <= span[1]):
            raise entry.error(f"{value:g} is outside the channel's range, {span[0]:g}..{span[1]:g}")
        if value in points:
            raise entry.error("this point is given twice")
        points[value] = _offset(entry, servo, ends)
    if points.setdefault(0.0, 0.0):
        raise given.error("the offset at 0 must be 0: at rest, a servo is at its neutral")
    return points


def _offset(given: Field, servo: Servo, ends: Mapping[str, float], is_slope: bool = False) -> float:
    if share := _SHARE_OF_END.fullmatch(given.text().strip().casefold()):
        return _share(share, servo, ends)
    least, most = servo.board.driver.positions
    widest = (most - least) * (10 if is_slope else 1)
    offset = given.number(-widest, widest)
    is_a_width = servo.unit is MICROSECONDS and servo.lowest <= offset <= servo.highest
    if is_a_width and not is_slope and offset > servo.highest - servo.lowest:
        meant = offset - servo.neutral
        raise given.error(f"{offset:g} looks like a pulse width; a curve gives offsets from neutral, here {meant:g}")
    return offset


def _share(written: re.Match[str], servo: Servo, ends: Mapping[str, float]) -> float:
    return float((written["percent"] or "100").replace(",", ".")) / 100 * (ends[written["end"]] - servo.neutral)
