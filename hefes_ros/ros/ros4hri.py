"""The ROS4HRI topics of the mirror node, where hri_msgs is installed."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
from rclpy.node import Node

from hefes_ros.animation.request import Mode, Priority, Request
from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.settings import Settings, setting
from hefes_ros.behavior.mirror.mirror import Sighting
from hefes_ros.facs.channels import ChannelSet
from hefes_ros.facs.expression import Expression
from hefes_ros.ros import qos
from hefes_ros.ros.commands import take_commands
from hefes_ros.ros.events import EventPublisher
from hefes_ros.ros.ros4hri_faces import ActionUnitFaces, ExpressionFaces
from hefes_ros.ros.sender import HoldingSender

SOURCE = "hri/expression"
ANY_FACE = "any"
_FACES = "/humans/faces"
_FACS_PREFERRED_S = 1.0
_FACE_ID = re.compile(r"[A-Za-z_][A-Za-z0-9]{0,63}(_[A-Za-z0-9]{1,32}){0,4}")


@dataclass(frozen=True)
class HriParameters(Settings):
    hri_face: str = setting("", "The id of a ROS4HRI face to mirror, or `any` for the first one tracked.", live=True)
    hri_priority: int = setting(int(Priority.MOOD), "Priority of `hri/expression`.", between=(0, 255), live=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hri_face and not is_installed():
            raise HefesError("hri_face needs the ROS package hri_msgs, which is not installed")
        if self.hri_face and not _FACE_ID.fullmatch(self.hri_face):
            raise HefesError(f"hri_face: {quoted(self.hri_face)} cannot be part of a topic's name")


def is_installed() -> bool:
    return find_spec("hri_msgs") is not None


class Ros4Hri:
    """`hri/expression` is a command, held until the next. `hri/facs` and a tracked face's topics are mirrored."""

    def __init__(
        self,
        node: Node,
        channels: ChannelSet,
        see: Callable[[Sighting], None],
        warn: Callable[[str], None],
    ) -> None:
        from hri_msgs import msg

        self._types, self._node, self._channels = msg, node, channels
        self._see, self._warn = see, warn
        self._sender, self._events = HoldingSender(node), EventPublisher(node)
        self._units, self._faces = ActionUnitFaces(channels), ExpressionFaces({}, channels)
        self._settings, self._enabled, self._full_scale = HriParameters(), True, 1.0
        self._face, self._facs_at = "", -math.inf
        self._tracked: Any = None
        self._face_subscriptions: list[Any] = []
        take_commands(node, msg.Expression, "hri/expression", self._on_command)
        node.create_subscription(msg.FacialActionUnits, "hri/facs", lambda m: self._on_facs(m, ""), qos.STREAM_IN)

    def set_library(self, expressions: Mapping[str, Expression]) -> None:
        self._faces = ExpressionFaces(expressions, self._channels)

    def configure(self, settings: HriParameters, enabled: bool, full_scale: float) -> None:
        if self._enabled and not enabled:
            self._sender.hold([Request(SOURCE, mode=Mode.CANCEL)])
        self._settings, self._enabled, self._full_scale = settings, enabled, full_scale
        wanted = settings.hri_face if enabled else ""
        if wanted != ANY_FACE:
            if self._tracked:
                self._node.destroy_subscription(self._tracked)
            self._tracked = None
            self._follow(wanted)
        elif not self._tracked:
            topic = f"{_FACES}/tracked"
            self._tracked = self._node.create_subscription(self._types.IdsList, topic, self._on_ids, qos.STREAM_IN)

    def _on_command(self, message: Any) -> None:
        if not self._enabled:
            return
        with self._events.refusing(SOURCE):
            pose = self._faces.pose(message.expression, message.valence, message.arousal)
            columns = np.flatnonzero(~np.isnan(pose))
            names, priority = [self._channels.names[column] for column in columns], self._settings.hri_priority
            self._sender.hold([Request(SOURCE, names=names, values=pose[columns].tolist(), priority=priority)])

    def _on_ids(self, message: Any) -> None:
        if self._face not in message.ids:
            usable = [face for face in message.ids if _FACE_ID.fullmatch(face)]
            if message.ids and not usable:
                self._warn(f"the face id {quoted(message.ids[0])} cannot be part of a topic's name")
            self._follow(usable[0] if usable else "")

    def _follow(self, face: str) -> None:
        if face == self._face:
            return
        while self._face_subscriptions:
            self._node.destroy_subscription(self._face_subscriptions.pop())
        self._face, self._facs_at = face, -math.inf
        if face:
            subscribe, types, topics = self._node.create_subscription, self._types, f"{_FACES}/{face}"
            self._face_subscriptions = [
                subscribe(types.FacialActionUnits, f"{topics}/facs", lambda m: self._on_facs(m, face), qos.STREAM_IN),
                subscribe(types.Expression, f"{topics}/expression", lambda m: self._on_seen(m, face), qos.STREAM_IN),
            ]

    def _on_facs(self, message: Any, face: str) -> None:
        who = f"ROS4HRI face {quoted(face or message.header.frame_id)}"
        try:
            self._see(self._units.sighting(who, message.intensity, message.confidence, self._full_scale))
        except HefesError as error:
            self._warn(str(error))
            return
        if face:
            self._facs_at = self._sender.clock.now()

    def _on_seen(self, message: Any, face: str) -> None:
        """A recognised emotion says less than action units, so it serves only where those are not published."""
        if self._sender.clock.now() - self._facs_at < _FACS_PREFERRED_S:
            return
        try:
            pose = self._faces.pose(message.expression, message.valence, message.arousal)
            self._see(Sighting(f"ROS4HRI face {quoted(face)}", pose, blinks=False))
        except HefesError as error:
            self._warn(f"{_FACES}/{face}/expression: {error}")
