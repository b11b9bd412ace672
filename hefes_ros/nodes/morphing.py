"""Turns points of the emotional space into motion requests."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from rclpy.node import Node

from hefes_ros import msg, srv
from hefes_ros.animation.arbiter import MAX_SOURCES
from hefes_ros.animation.motion import MAX_SOURCE_LENGTH
from hefes_ros.animation.request import Event, EventKind
from hefes_ros.base.errors import HefesError
from hefes_ros.base.settings import setting
from hefes_ros.facs.channels import Floats
from hefes_ros.facs.expression import Expression
from hefes_ros.morphing.space import METHODS, EmotionalSpace
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import float32s
from hefes_ros.ros.events import EventPublisher
from hefes_ros.ros.held import HeldRequests
from hefes_ros.ros.library import FaceParameters, follow_library
from hefes_ros.ros.parameters import declare

DEFAULT_SOURCE = "affect"


@dataclass(frozen=True)
class Parameters(FaceParameters):
    method: str = setting("radial", "The interpolation. `pchip` is the paper's.", choices=tuple(METHODS), live=True)


class MorphingNode(Node):
    def __init__(self) -> None:
        super().__init__("morphing")
        settings = declare(self, Parameters, self._on_settings)
        self._method, self._channels = settings.method, settings.channels()
        self._facial = np.flatnonzero(self._channels.facial)
        self._facial_names = [self._channels.names[index] for index in self._facial]
        self._latest: dict[str, msg.Affect] = {}
        self._requests = self.create_publisher(msg.MotionRequest, "request", qos.COMMANDS)
        self._held = HeldRequests(self, self._requests.publish)
        self._events = EventPublisher(self)
        follow_library(self, settings, self._on_library)
        self.create_subscription(msg.Affect, "affect", self._on_affect, qos.COMMANDS)
        self.create_service(srv.Morph, "morph", self._on_morph)

    def _on_settings(self, settings: Parameters) -> None:
        self._method = settings.method
        self._on_library(self._expressions)

    def _on_library(self, expressions: Mapping[str, Expression]) -> None:
        """Points that are being shown follow the new space."""
        self._expressions = expressions
        self._space = EmotionalSpace(expressions.values(), self._channels, self._method)
        for source, affect in list(self._latest.items()):
            for request in self._held.unfinished(source):
                self._show(affect, request)

    def _on_affect(self, affect: msg.Affect) -> None:
        request = msg.MotionRequest(
            source=affect.source or DEFAULT_SOURCE,
            id=affect.id,
            priority=affect.priority,
            names=self._facial_names,
            attack=affect.attack,
            hold=affect.hold,
            release=affect.release,
        )
        self._show(affect, request)

    def _show(self, affect: msg.Affect, request: msg.MotionRequest) -> None:
        try:
            if not math.isfinite(affect.attack + affect.hold + affect.release):
                raise HefesError("attack, hold or release is not a finite number")
            values = float32s(self._pose(affect))
        except HefesError as error:
            self._events.publish([Event(EventKind.REFUSED, request.source[:MAX_SOURCE_LENGTH], request.id, str(error))])
            return
        if values != request.values:
            request.values = values
            self._requests.publish(request)
            self._held.remember(request)
            self._latest.pop(request.source, None)
            self._latest[request.source] = affect
            if len(self._latest) > MAX_SOURCES:
                del self._latest[next(iter(self._latest))]

    def _on_morph(self, call: srv.Morph.Request, answer: srv.Morph.Response) -> srv.Morph.Response:
        try:
            answer.values, answer.names, answer.success = float32s(self._pose(call)), self._facial_names, True
        except HefesError as error:
            answer.message = str(error)
        return answer

    def _pose(self, point: msg.Affect | srv.Morph.Request) -> Floats:
        dominance = point.dominance if point.use_dominance else None
        return self._space.pose(point.valence, point.arousal, dominance)[self._facial]


create = MorphingNode
