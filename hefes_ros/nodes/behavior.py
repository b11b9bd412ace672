"""Blinks, glances, small movements, gestures and looking at things."""

from dataclasses import dataclass

from geometry_msgs.msg import PointStamped
from rclpy.node import Node
from std_msgs.msg import String

from hefes_ros import msg
from hefes_ros.base.files import typed_path
from hefes_ros.base.settings import setting
from hefes_ros.behavior import gestures
from hefes_ros.behavior.body import Body
from hefes_ros.behavior.idle import IdleBehavior, IdleSettings
from hefes_ros.behavior.look_at import LookAt
from hefes_ros.behavior.manner import BehavioralSpace
from hefes_ros.ros import qos
from hefes_ros.ros.commands import take_commands
from hefes_ros.ros.events import EventPublisher
from hefes_ros.ros.frames import FaceFrame
from hefes_ros.ros.library import calibration_if_named
from hefes_ros.ros.parameters import declare
from hefes_ros.ros.sender import Sender

_PLANNING_PERIOD_S = 0.2
_PLANNING_AHEAD_S = 0.5


@dataclass(frozen=True)
class Parameters(IdleSettings):
    seed: int = setting(
        -1, "The same seed gives the same behaviour; -1 is a new one for each run.", between=(-1, 2**53)
    )
    anchors: str = setting("", "A copy of `config/behavior.yaml`. Empty: that file itself.", live=True)
    calibration: str = setting("", "A calibration file, read for how fast and far the lids, eyes and neck move.")
    frame: str = setting(
        "",
        "The tf frame of the head at rest: between the eyes, x ahead, z up. Empty: `face`.",
    )


class BehaviorNode(Node):
    def __init__(self) -> None:
        super().__init__("behavior")
        self._settings = settings = declare(self, Parameters, self._on_settings)
        calibration = calibration_if_named(settings.calibration)
        self._body = Body.of(calibration) if calibration else Body()
        self._idle = IdleBehavior(_space(settings), self._body, settings.seed if settings.seed >= 0 else None)
        self._look = LookAt(self._body)
        self._frame = FaceFrame(self, settings.frame or "face")
        if settings.frame:
            self._frame.listen()
        self._sender = Sender(self)
        self._events = EventPublisher(self)
        self.create_subscription(msg.Arbitration, "arbitration", self._on_arbitration, qos.LATCHED)
        self.create_subscription(PointStamped, "look_at", self._on_look_at, qos.STREAM_IN)
        take_commands(self, String, "gesture", self._on_gesture)
        self.create_timer(_PLANNING_PERIOD_S, self._on_tick)

    def _on_settings(self, settings: Parameters) -> None:
        if settings.anchors or self._settings.anchors:
            self._idle.space = _space(settings)
        if self._settings.enabled and not settings.enabled:
            self._sender.send(self._look.let_go(self._sender.clock.now()))
        self._settings = settings

    def _on_arbitration(self, message: msg.Arbitration) -> None:
        self._idle.observe(message.affect, message.sources)

    def _on_tick(self) -> None:
        now = self._sender.clock.now()
        self._sender.send(self._idle.plan(now, now + _PLANNING_AHEAD_S, self._settings))

    def _on_look_at(self, message: PointStamped) -> None:
        if self._settings.enabled:
            with self._events.refusing("look_at"):
                point = self._frame.locate(message)
                self._sender.send(
                    self._look.look(point, self._sender.clock.now(), self._settings, self._idle.manner.head_speed)
                )

    def _on_gesture(self, message: String) -> None:
        if self._settings.enabled:
            with self._events.refusing(gestures.SOURCE):
                self._sender.send(
                    [gestures.gesture_request(message.data, self._idle.manner.head_speed, self._body.neck_turn_s)]
                )


def _space(settings: Parameters) -> BehavioralSpace:
    return BehavioralSpace(typed_path(settings.anchors) if settings.anchors else None)


create = BehaviorNode
