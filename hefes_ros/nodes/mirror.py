"""Makes the face follow a tracked one. Until a parameter names another input, it only listens to its topics."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass

from rclpy.node import Node
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from hefes_ros import msg
from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.behavior.mirror.mirror import Mirror, Sighting
from hefes_ros.behavior.mirror.settings import MirrorSettings
from hefes_ros.behavior.mirror.shaping import Shaping
from hefes_ros.facs.expression import Expression
from hefes_ros.formats.blendshapes import named_pose
from hefes_ros.ros import qos, ros4hri
from hefes_ros.ros.library import FaceParameters, follow_library
from hefes_ros.ros.mirror_inputs import InputParameters, PolledInputs
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.sender import Sender

_SHORTEST_INTERVAL_S = 0.007  # a faster sender's other frames are dropped
_WARNING_INTERVAL_S = 1.0
_REPEAT_WARNING_S = 60.0


@dataclass(frozen=True)
class Parameters(FaceParameters, ros4hri.HriParameters, InputParameters, MirrorSettings):
    pass


class MirrorNode(Node):
    def __init__(self) -> None:
        super().__init__("mirror")
        self._settings = declare(self, Parameters, self._on_settings)
        self._channels = self._settings.channels()
        self._mirror = Mirror(self._settings, self._channels)
        self._shown_at = -math.inf
        self._warning, self._warned_at = "", -math.inf
        self._sender = Sender(self)
        self._inputs = PolledInputs(self, self._channels, self._see, self._warn)
        self._hri = None
        if ros4hri.is_installed():
            self._hri = ros4hri.Ros4Hri(self, self._channels, self._see, self._warn)
        follow_library(self, self._settings, self._on_library)
        self.create_subscription(msg.ActionUnits, "blendshapes", self._on_blendshapes, qos.STREAM_IN)
        self.create_service(Trigger, "~/calibrate", self._on_calibrate)

    def close(self) -> None:
        self._inputs.close()

    def _on_library(self, expressions: Mapping[str, Expression]) -> None:
        self._expressions = expressions
        if self._hri:
            self._hri.set_library(expressions)
        self._on_settings(self._settings)

    def _on_settings(self, settings: Parameters) -> None:
        Shaping(settings, self._channels)  # refuses a faulty text before any input has changed
        self._inputs.configure(settings, settings.enabled, self._expressions)
        if self._hri:
            self._hri.configure(settings, settings.enabled, settings.full_scale or 1.0)
        self._sender.send(self._mirror.configure(settings))
        self._settings = settings

    def _on_blendshapes(self, message: msg.ActionUnits) -> None:
        try:
            pose, unused = named_pose(message.names, message.values, self._channels, self._settings.full_scale)
        except HefesError as error:
            self._warn(f"ignoring a message on blendshapes: {error}")
            return
        if unused:
            self._warn(f"blendshapes has names without a channel: {', '.join(map(quoted, unused[:12]))}")
        self._see(Sighting(f"face {quoted(message.header.frame_id)} on blendshapes", pose))

    def _on_calibrate(self, _: Trigger.Request, answer: Trigger.Response) -> Trigger.Response:
        try:
            answer.message = self._mirror.resting_face(self._sender.clock.now())
        except HefesError as error:
            answer.message = str(error)
            return answer
        (result,) = self.set_parameters([Parameter("neutral", value=answer.message)])
        answer.success, answer.message = result.successful, result.reason or answer.message
        return answer

    def _see(self, sighting: Sighting) -> None:
        now, before = self._sender.clock.now(), self._mirror.who
        if now - self._shown_at < _SHORTEST_INTERVAL_S:
            return
        if requests := self._mirror.see(sighting, now):
            self._shown_at = now
            self._sender.send(requests)
        if self._mirror.who != before:
            self.get_logger().info(f"mirroring {self._mirror.who}")
        if still := self._mirror.take_still_channels():
            self.get_logger().info(f"in a minute the tracker has not moved {', '.join(still)}; `gains` may help")

    def _warn(self, text: str) -> None:
        if time.monotonic() - self._warned_at >= (_REPEAT_WARNING_S if text == self._warning else _WARNING_INTERVAL_S):
            self._warning, self._warned_at = text, time.monotonic()
            self.get_logger().warning(text)


create = MirrorNode
