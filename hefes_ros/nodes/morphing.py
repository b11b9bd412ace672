"""Turns points of the emotional space, from a topic or a joystick, into motion requests."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rclpy.node import Node
from sensor_msgs.msg import Joy

from hefes_ros import msg, srv
from hefes_ros.animation.motion import check_scalars
from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import setting
from hefes_ros.facs.expression import Expression
from hefes_ros.morphing.joystick import JoystickSettings
from hefes_ros.morphing.mood import Mood
from hefes_ros.morphing.profile import Profile, read_profile
from hefes_ros.morphing.space import METHODS, EmotionalSpace
from hefes_ros.ros import qos
from hefes_ros.ros.commands import take_commands
from hefes_ros.ros.conversions import float32s, request_from_message
from hefes_ros.ros.events import EventPublisher
from hefes_ros.ros.library import FaceParameters, follow_library
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.sender import HoldingSender

DEFAULT_SOURCE = "affect"
JOYSTICK = Request("joystick", priority=Priority.MOOD, attack=0.1, hold=0.5, release=0.5)


@dataclass(frozen=True)
class Parameters(JoystickSettings, FaceParameters):
    method: str = setting("radial", "The interpolation. `pchip` is the paper's.", choices=tuple(METHODS), live=True)
    profile: str = setting(
        "", "An expressive profile: `cheerful`, `irritable`, `reserved` or a file. Empty: none.", live=True
    )


class MorphingNode(Node):
    def __init__(self) -> None:
        super().__init__("morphing")
        self._settings = declare(self, Parameters, self._on_settings)
        self._channels = self._settings.channels()
        self._mood = Mood()
        self._profile: Profile | None = None
        self._joystick_steers = False
        self._live_sources: set[str] = set()
        self._sender = HoldingSender(self)
        self._events = EventPublisher(self)
        follow_library(self, self._settings, self._on_library)
        if self._settings.profile:
            self._on_settings(self._settings)
        self.create_subscription(msg.Arbitration, "arbitration", self._on_arbitration, qos.LATCHED)
        take_commands(self, msg.Affect, "affect", self._on_affect)
        self.create_subscription(Joy, "joy", self._on_joy, qos.STREAM_IN)
        self.create_service(srv.Morph, "morph", self._on_morph)

    def _on_settings(self, settings: Parameters) -> None:
        self._profile = read_profile(settings.profile, self._expressions) if settings.profile else None
        self._settings = settings
        self._on_library(self._expressions)

    def _on_library(self, expressions: Mapping[str, Expression]) -> None:
        """Points that are being shown follow the new space."""
        self._expressions = expressions
        self._mood.configure(EmotionalSpace(expressions.values(), self._channels, self._settings.method), self._profile)
        for held in self._sender.held.unfinished():
            # A point that is held for a while keeps its end, and a course under a profile runs out as planned.
            if held.hold < 0.0:
                self._show(request_from_message(held, None), unless=held)
            elif not (self._profile or len(held.times)):
                self._show(request_from_message(held, self._sender.clock.seconds(held.start)), unless=held)

    def _on_arbitration(self, message: msg.Arbitration) -> None:
        for source in self._live_sources.difference(message.sources):
            self._mood.forget(source)
        self._live_sources = set(message.sources)

    def _on_affect(self, affect: msg.Affect) -> None:
        envelope = {"attack": affect.attack, "hold": affect.hold, "release": affect.release}
        source = affect.source or DEFAULT_SOURCE
        self._show(Request(source, id=affect.id, priority=affect.priority, affect=_point(affect), **envelope))

    def _on_joy(self, joy: Joy) -> None:
        with self._events.refusing(JOYSTICK.source):
            point = self._settings.point(joy.axes, joy.buttons)
            if point:
                self._show(replace(JOYSTICK, affect=point))
            elif self._joystick_steers:
                self._sender.hold([replace(JOYSTICK, mode=Mode.CANCEL)])
            self._joystick_steers = bool(point)

    def _show(self, request: Request, unless: msg.MotionRequest | None = None) -> None:
        with self._events.refusing(request.source, request.id):
            now = self._sender.clock.now()
            check_scalars(request, now)  # a refused point must not take the place of the one that is held
            targets = self._mood.request(request.affect, request.source, now)
            if unless is None or float32s(targets.values) != unless.values:
                self._sender.hold([replace(request, names=targets.names, values=targets.values, times=targets.times)])

    def _on_morph(self, call: srv.Morph.Request, _: srv.Morph.Response) -> srv.Morph.Response:
        try:
            targets = self._mood.request(_point(call), call.source, self._sender.clock.now())
        except HefesError as error:
            return srv.Morph.Response(message=str(error))
        values, times = float32s(targets.values), float32s(targets.times)
        return srv.Morph.Response(success=True, names=targets.names, values=values, times=times)


def _point(message: msg.Affect | srv.Morph.Request) -> tuple[float, ...]:
    return (message.valence, message.arousal, message.dominance)[: 3 if message.use_dominance else 2]


create = MorphingNode
