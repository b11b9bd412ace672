"""A joystick's axes as a point of the emotional space."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import Settings, setting


def _axis(default: int, name: str) -> int:
    return setting(default, f"The axis of `joy` that steers {name}; -1 is none.", between=(-1, 63), live=True)


def _gain(default: float, name: str) -> float:
    return setting(default, f"The {name} at an axis value of 1; negative turns it round.", between=(-2, 2), live=True)


@dataclass(frozen=True)
class JoystickSettings(Settings):
    joy_enabled: bool = setting(True, "Whether `joy` steers the affect point.", live=True)
    joy_valence_axis: int = _axis(0, "valence")
    joy_arousal_axis: int = _axis(1, "arousal")
    joy_dominance_axis: int = _axis(-1, "dominance")
    joy_valence_gain: float = _gain(-1.0, "valence")  # ROS reports a stick pushed right as -1
    joy_arousal_gain: float = _gain(1.0, "arousal")
    joy_dominance_gain: float = _gain(1.0, "dominance")
    joy_dead_zone: float = setting(
        0.08, "Nearer to the centre, the stick lets the face go.", between=(0, 0.9), live=True
    )
    joy_button: int = setting(
        -1, "A button that must be held for the stick to steer; -1 is none.", between=(-1, 63), live=True
    )

    def point(self, axes: Sequence[float], buttons: Sequence[int]) -> list[float] | None:
        """None while the stick does not steer."""
        if not self.joy_enabled or (self.joy_button >= 0 and not any(buttons[self.joy_button : self.joy_button + 1])):
            return None
        chosen = [(self.joy_valence_axis, self.joy_valence_gain), (self.joy_arousal_axis, self.joy_arousal_gain)]
        if self.joy_dominance_axis >= 0:
            chosen.append((self.joy_dominance_axis, self.joy_dominance_gain))
        if (highest := max(index for index, _ in chosen)) >= len(axes):
            raise HefesError(f"the joystick has {len(axes)} axes, and so no axis {highest}")
        values = [axes[index] if index >= 0 else 0.0 for index, _ in chosen]
        if math.hypot(*values) <= self.joy_dead_zone:
            return None
        return [value * gain for value, (_, gain) in zip(values, chosen, strict=True)]
