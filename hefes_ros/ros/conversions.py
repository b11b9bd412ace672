"""Plain objects to messages and back. Every number is cast here, since a wrong type can abort a publisher."""

from array import array
from collections.abc import Iterable, Sequence
from weakref import WeakValueDictionary

import numpy as np
from builtin_interfaces.msg import Time

from hefes_ros import msg
from hefes_ros.animation.request import Request
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.expression import AffectPoint, Expression

NANOSECONDS = 1_000_000_000
_Named = tuple[tuple[str, float], ...]
# Each save sends the whole library to every node, and checking it all again would hold frames up.
_in_use: WeakValueDictionary[object, Expression] = WeakValueDictionary()


def float32s(values: Floats | Sequence[float]) -> array:
    return array("f", np.asarray(values, dtype=np.float32).tobytes())


def to_stamp(nanoseconds: int) -> Time:
    return Time(sec=nanoseconds // NANOSECONDS, nanosec=nanoseconds % NANOSECONDS)


def from_stamp(stamp: Time) -> int:
    return stamp.sec * NANOSECONDS + stamp.nanosec


def request_from_message(message: msg.MotionRequest, start: float | None) -> Request:
    """`start` is the message's own, on the arbiter's clock."""
    return Request(
        source=message.source,
        expression=message.expression,
        names=message.names,
        values=message.values,
        times=message.times,
        priority=message.priority,
        mode=message.mode,
        intensity=message.intensity,
        start=start,
        attack=message.attack,
        decay=message.decay,
        sustain=message.sustain,
        hold=message.hold,
        release=message.release,
        id=message.id,
        affect=message.affect,
    )


def request_to_message(request: Request) -> msg.MotionRequest:
    """The request's `start` is in seconds of ROS time."""
    if not (0 <= request.priority <= 255 and 0 <= request.mode <= 255 and 0 <= request.id < 2**32):
        raise HefesError("priority and mode must lie in 0..255, and id in 0..4294967295")
    if request.start is not None and not -(2**31) < request.start < 2**31:
        raise HefesError(f"start {request.start} is not a ROS time in seconds")
    numbers = ("intensity", "attack", "decay", "sustain", "hold", "release")
    return msg.MotionRequest(
        source=str(request.source),
        id=int(request.id),
        priority=int(request.priority),
        mode=int(request.mode),
        expression=str(request.expression),
        names=[str(name) for name in request.names],
        values=float32s(request.values),
        times=float32s(request.times),
        affect=float32s(request.affect),
        start=to_stamp(round((request.start or 0.0) * NANOSECONDS)),
        **dict(zip(numbers, array("f", [getattr(request, name) for name in numbers]), strict=True)),
    )


def expression_to_message(expression: Expression, builtin: bool = False) -> msg.Expression:
    valence, arousal, dominance = map(float, expression.affect or (0, 0, 0))
    return msg.Expression(
        name=expression.name,
        description=expression.description,
        names=list(expression.action_units),
        values=array("d", expression.action_units.values()),
        robot_names=list(expression.robot_channels),
        robot_values=array("d", expression.robot_channels.values()),
        anchor=expression.affect is not None,
        valence=valence,
        arousal=arousal,
        dominance=dominance,
        builtin=builtin,
    )


def expression_from_message(message: msg.Expression) -> Expression:
    affect = AffectPoint(message.valence, message.arousal, message.dominance) if message.anchor else None
    units, robot = _by_name(message.names, message.values), _by_name(message.robot_names, message.robot_values)
    if (known := _in_use.get(key := (message.name, units, affect, robot, message.description))) is None:
        known = _in_use[key] = Expression(message.name, dict(units), affect, dict(robot), message.description)
    return known


def _by_name(names: Sequence[str], values: Sequence[float]) -> _Named:
    if len(names) != len(values):
        raise HefesError(f"unequal lengths: {len(values)} values for {len(names)} names")
    return (*zip(names, values, strict=True),)  # `tuple` would shrink a larger one, and Python hoards those once freed


def library_from_message(messages: Iterable[msg.Expression]) -> dict[str, Expression]:
    return {expression.name: expression for expression in map(expression_from_message, messages)}
