"""Gives each direction of each FACE motor a channel, so that any set of pulses has action units that bring it back."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hefes_ros.facs.channels import STANDARD, fold
from hefes_ros.formats.face_robot_files import Motor

# The action unit that takes a motor towards its MinValue, and the one towards its MaxValue. The robot's files hold no
# such map: it is read off the motors' names and off which way its seven expressions move them.
_ACTION_UNITS = {
    "jaw": (None, "AU26"),
    "frownleft": (None, "AU15L"),
    "frownright": (None, "AU15R"),
    "smileleft": ("AU12L", None),
    "smileright": (None, "AU12R"),
    "browinnerleft": ("AU1L", "AU4L"),
    "browinnerright": ("AU4R", "AU1R"),
    "browouterleft": ("AU2L", None),
    "browouterright": (None, "AU2R"),
    "squintleft": (None, "AU6L"),
    "squintright": ("AU6R", None),
    "sneerleft": ("AU9L", None),
    "sneerright": (None, "AU9R"),
    "lipupperleft": ("AU10L", None),
    "lipupperright": (None, "AU10R"),
    "liplowercenter": (None, "AU17"),
    "eyelidsupper": (None, "AU5"),
    "eyelidslower": (None, "AU7"),
}
# For expressions from elsewhere; an import never sets these. The robot's own expressions nearly all take the left of
# the lower lip to its limit, which on another face would be a grimace.
_ALSO = {
    "jaw": {"AU27": "max", "AU25": "15% max"},
    "liplowerleft": {"AU16L": "min"},
    "liplowerright": {"AU16R": "50% max"},
}
_SHUT_AT = {"eyelidsupper": "min", "eyelidslower": "max"}
# The angle, and the end that its positive side leads to. The first four are as in the controller's source.
_ANGLES = {
    "turn": ("head_yaw", "max"),
    "uppernod": ("head_pitch", "min"),
    "eyeturnleft": ("eye_yaw", "min"),
    "eyeturnright": ("eye_yaw", "min"),
    "eyesupdown": ("eye_pitch", "min"),
    "tilt": ("head_roll", "max"),
}


def _reach_us(motor: Motor, end: str) -> int:
    return (motor.min_us if end == "min" else motor.max_us) - motor.neutral_us


class MotorChannels:
    def __init__(self, motors: Sequence[Motor]) -> None:
        self._motors = motors
        self.own: dict[str, dict[str, Any]] = {}  # as a calibration declares them
        self.curves: dict[str, dict[str, Any]] = {}  # by motor, as a calibration writes them
        self._directions: dict[tuple[str, str], str] = {}
        self._trims: dict[str, str] = {}
        self._kinds: dict[str, str] = {}
        for motor in motors:
            kind = "" if fold(motor.name) in self._kinds.values() else fold(motor.name)
            self.curves[motor.name] = self._angle_curves(motor, kind) if kind in _ANGLES else self._curves(motor, kind)
            self._kinds[motor.name] = kind

    def values_for(self, pulses_us: Mapping[str, float]) -> dict[str, float]:
        """The channel values that put the named motors at these pulses."""
        offsets = {motor: pulses_us[motor.name] - motor.neutral_us for motor in self._motors if motor.name in pulses_us}
        closure = self._closure(offsets)
        values = {"AU43": closure} if closure else {}
        for motor in self._motors:
            kind = self._kinds[motor.name]
            offset = offsets.get(motor, 0.0)
            if kind in _ANGLES:
                values |= self._angle_values(motor, offset, values) if motor in offsets else {}
                continue
            if kind in _SHUT_AT:  # the closure fades a lid's other channels out, so they must make up for it
                offset = (offset - closure * _reach_us(motor, _SHUT_AT[kind])) / (1 - closure) if closure < 1 else 0.0
            for end in ("min", "max"):
                if (share := offset / (_reach_us(motor, end) or float("inf"))) > 1e-6:
                    values[self._directions[motor.name, end]] = min(share, 1.0)
        return {name: round(value, 6) for name, value in values.items()}

    def _closure(self, offsets: Mapping[Motor, float]) -> float:
        """The most AU43 at which both lids can still be where they were. Their own channels do the rest."""
        closures = []
        for motor in self._motors:
            if (kind := self._kinds[motor.name]) in _SHUT_AT and (shut := _reach_us(motor, _SHUT_AT[kind])):
                wide = 0 if kind == "eyelidsupper" else _reach_us(motor, "min")
                closures.append((kind, (offsets.get(motor, 0.0) - wide) / (shut - wide)))
        return max(0.0, min(closure for _, closure in closures)) if "eyelidsupper" in dict(closures) else 0.0

    def _curves(self, motor: Motor, kind: str) -> dict[str, Any]:
        curves = {"AU43": _SHUT_AT[kind]} if kind in _SHUT_AT else {}
        for end, action_unit in zip(("min", "max"), _ACTION_UNITS.get(kind, (None, None)), strict=True):
            if _reach_us(motor, end):
                name = action_unit or self._declare(motor, f"to_{end}", {})
                curves[name], self._directions[motor.name, end] = end, name
        return curves | _ALSO.get(kind, {})

    def _angle_curves(self, motor: Motor, kind: str) -> dict[str, Any]:
        angle, end = _ANGLES[kind]
        curves: dict[str, Any] = {angle: end}
        if any(angle in others for others in self.curves.values()):  # the second eye may be set apart from the first
            self._trims[motor.name] = self._declare(motor, "trim", {"range": [-1, 1]})
            curves[self._trims[motor.name]] = motor.max_us - motor.min_us
        return curves

    def _angle_values(self, motor: Motor, offset: float, earlier: Mapping[str, float]) -> dict[str, float]:
        angle, end = _ANGLES[self._kinds[motor.name]]
        reach_rad = STANDARD.channels[STANDARD.index[angle]].highest
        ahead, behind = _reach_us(motor, end), _reach_us(motor, "min" if end == "max" else "max")
        if angle not in earlier:
            return {angle: reach_rad * (offset / ahead if offset * ahead > 0 else -offset / behind if offset else 0.0)}
        left_over = offset - abs(earlier[angle]) / reach_rad * (ahead if earlier[angle] > 0 else behind)
        return {self._trims[motor.name]: left_over / (motor.max_us - motor.min_us)} if abs(left_over) > 0.01 else {}

    def _declare(self, motor: Motor, suffix: str, settings: dict[str, Any]) -> str:
        name = f"{motor.name}_{suffix}"
        if not re.fullmatch(r"[A-Za-z]\w{1,62}", name) or fold(name) in map(fold, self.own):
            name = f"motor_{motor.channel}_channel_{suffix}"
        self.own[name] = settings
        return name
