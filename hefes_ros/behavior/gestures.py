"""Nods, shakes and tilts. They add to wherever the head points, and the eyes keep their target."""

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.base.errors import HefesError, quoted, suggestion

SOURCE = "behavior/gesture"
SLOWEST, FASTEST = 0.05, 4.0

# The head's channel, the eyes' channel that makes up for it, seconds from one turning point to the next, and those.
_GESTURES = {
    "nod": ("head_pitch", "eye_pitch", 0.24, (0.17, -0.02, 0.12)),
    "shake": ("head_yaw", "eye_yaw", 0.28, (0.17, -0.19, 0.14, -0.08)),
    "tilt": ("head_roll", "", 0.5, (0.17, 0.17)),
}
NAMES = tuple(_GESTURES)
_SYNONYMS = {"yes": "nod", "no": "shake"}
_LARGEST_STROKE_RAD = 0.36


def gesture_request(name: str, speed: float = 1.0, neck_turn_s: float = 0.0) -> Request:
    """`neck_turn_s` is the time that the neck needs for a radian; a slow one gets a slower gesture, not a smaller."""
    folded = name.strip().lower()
    if (gesture := _GESTURES.get(_SYNONYMS.get(folded, folded))) is None:
        raise HefesError(f"unknown gesture {quoted(name)}; {suggestion(name, NAMES)}")
    if not SLOWEST <= speed <= FASTEST:
        raise HefesError(f"a gesture's speed {speed:g} is outside {SLOWEST:g}..{FASTEST:g}")
    head, eyes, stroke_s, turns = gesture
    stroke_s = max(stroke_s / speed, _LARGEST_STROKE_RAD * neck_turn_s)
    angles = (0.0, 0.0, *turns, 0.0, 0.0)  # doubled at the ends, to start and stop level
    times = [0.0, *(0.02 + index * stroke_s for index in range(len(turns) + 2)), 0.04 + (len(turns) + 1) * stroke_s]
    names, signs = ([head, eyes], (1.0, -1.0)) if eyes else ([head], (1.0,))
    values = [sign * angle for angle in angles for sign in signs]
    request = Request(SOURCE, names=names, values=values, times=times, priority=Priority.GAZE + 1, mode=Mode.ADD)
    request.attack, request.hold, request.release = stroke_s, 0.0, 0.2
    return request
