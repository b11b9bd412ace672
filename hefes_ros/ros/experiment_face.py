"""Holds the whole face for an experiment, and tells whenever that fails."""

import math
import time
import uuid
from collections.abc import Callable, Sequence

import numpy as np
from rclpy.node import Node

from hefes_ros import msg
from hefes_ros.animation.request import Mode, Request
from hefes_ros.base.errors import quoted
from hefes_ros.facs.channels import Floats
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import NANOSECONDS, from_stamp, request_to_message

# Above EXPERIMENT, since an ADD request shows through all that lies below it.
_PRIORITY = 255
_SMOOTHING_S = 0.035
_REPEAT_S = 0.2
# It outlasts a stall of this process but not its death, and a CANCEL has had no effect by the time of the next repeat.
_HOLD_S = _RELEASE_S = 5.0


class FaceHold:
    """One stream over every channel. It names no expression, so nothing on the graph gives the answer away."""

    def __init__(
        self,
        node: Node,
        names: Sequence[str],
        on_fault: Callable[[str], object],
        on_held: Callable[[float, Sequence[float]], object],
    ) -> None:
        """`on_held` gets each time at which the face was held, and the feeling that others asked for beneath it."""
        self._names, self._on_fault, self._on_held = names, on_fault, on_held
        self._source, self._run_id = _new_source(), ""
        self._pose, self._sent_at = np.zeros(len(names)), -math.inf
        self._requests = node.create_publisher(msg.MotionRequest, "request", qos.COMMANDS)
        node.create_subscription(msg.Arbitration, "arbitration", self._on_arbitration, qos.LATCHED)

    def show(self, pose: Floats) -> None:
        if time.monotonic() >= self._sent_at + _REPEAT_S or not np.array_equal(pose, self._pose):
            self._pose, self._sent_at = pose, time.monotonic()
            self._send(_SMOOTHING_S, _HOLD_S, _RELEASE_S)

    def close(self) -> None:
        self._pose = np.zeros(len(self._names))
        self._send(0.5, 0.0, 0.5)

    def _send(self, attack: float, hold: float, release: float) -> None:
        request = Request(self._source, names=self._names, values=self._pose, priority=_PRIORITY)
        request.attack, request.hold, request.release = attack, hold, release
        self._requests.publish(request_to_message(request))

    def _on_arbitration(self, message: msg.Arbitration) -> None:
        has_restarted, self._run_id = self._run_id not in ("", message.run_id), message.run_id
        if has_restarted:
            self._on_fault("animation was restarted")
            self._sent_at = -math.inf
        elif self._source not in message.sources:
            self._on_fault("the experiment does not have the face")
        elif message.sources[-1] != self._source:
            self._on_fault(f"{quoted(message.sources[-1])} took the face")
            # Among equal priorities the newest source is on top.
            old, self._source = self._source, _new_source()
            self._send(_SMOOTHING_S, _HOLD_S, _RELEASE_S)
            self._requests.publish(request_to_message(Request(old, mode=Mode.CANCEL)))
        else:
            self._on_fault("")
            self._on_held(from_stamp(message.header.stamp) / NANOSECONDS, message.affect)


def _new_source() -> str:
    return f"experiment/{uuid.uuid4().hex[:8]}"
