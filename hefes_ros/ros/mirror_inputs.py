"""The mirror's inputs that are not topics: a growing log and Live Link Face. Their timer runs only while one is set."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rclpy.node import Node

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import typed_path
from hefes_ros.base.settings import Settings, setting
from hefes_ros.behavior.mirror.mirror import Sighting
from hefes_ros.facs.channels import ChannelSet
from hefes_ros.facs.expression import Expression
from hefes_ros.formats.frames import Reading
from hefes_ros.formats.livelink_udp import PORT, Receiver
from hefes_ros.ros.conversions import NANOSECONDS

if TYPE_CHECKING:
    from hefes_ros.formats.growing_log import GrowingLog


@dataclass(frozen=True)
class InputParameters(Settings):
    log: str = setting("", "An OpenFace CSV or a FaceReader log to follow as it grows.", live=True)
    face: int = setting(-1, "OpenFace's `face_id` to follow; -1 is the first one seen.", between=(-1, 1e6), live=True)
    emotions: bool = setting(False, "Use FaceReader's emotions even where it logs action units.", live=True)
    full_scale: float = setting(
        0.0, "Full intensity in OpenFace's log, `blendshapes` and ROS4HRI; 0 is the usual.", between=(0, 1e4), live=True
    )
    livelink: bool = setting(False, "Whether to listen for Live Link Face.", live=True)
    livelink_address: str = setting(
        "127.0.0.1", "This machine's address to listen on. Whoever can reach it can move the face.", live=True
    )
    livelink_port: int = setting(PORT, "The UDP port; 0 takes a free one.", between=(0, 65535), live=True)
    livelink_subject: str = setting("", "The subject name to follow; empty is the first one seen.", live=True)
    rate: float = setting(60.0, "How often a second the log and Live Link are read.", between=(1, 120), live=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0.0 < self.full_scale < 0.01:
            raise HefesError("full_scale: must be 0, or at least 0.01")


class PolledInputs:
    def __init__(
        self, node: Node, channels: ChannelSet, see: Callable[[Sighting], None], warn: Callable[[str], None]
    ) -> None:
        self._node, self._channels, self._see, self._warn = node, channels, see, warn
        self._receiver: Receiver | None = None
        self._endpoint: tuple[str, int] | None = None
        self._log: GrowingLog | None = None
        self._log_path: Path | None = None
        self._timer = node.create_timer(1.0, self._poll)
        self._timer.cancel()

    def configure(self, settings: InputParameters, enabled: bool, expressions: Mapping[str, Expression]) -> None:
        """A refusal leaves the inputs as they were."""
        path = _log_path(settings.log) if enabled and settings.log else None
        self._listen((settings.livelink_address, settings.livelink_port) if enabled and settings.livelink else None)
        if self._receiver:
            self._receiver.subject = settings.livelink_subject
        if path:
            from hefes_ros.formats.growing_log import GrowingLog

            face, top = settings.face if settings.face >= 0 else None, settings.full_scale or None
            reading = Reading(path, expressions, self._channels, None, face, top, settings.emotions)
            if self._log and path == self._log_path:
                self._log.use(reading)
            else:
                self._log = GrowingLog(reading, self._warn)
                self._log.poll(0.0)  # notes what is old
                self._node.get_logger().info(f"following {path}")
        else:
            self._log = None
        self._log_path = path
        self._timer.timer_period_ns = round(NANOSECONDS / settings.rate)
        if self._log or self._receiver:
            self._timer.reset()
        else:
            self._timer.cancel()

    def close(self) -> None:
        self._listen(None)

    def _listen(self, endpoint: tuple[str, int] | None) -> None:
        if endpoint == self._endpoint:
            return
        before = self._endpoint
        if self._receiver:
            self._receiver.close()  # first, since the old address and the new may overlap
        self._receiver = self._endpoint = None
        if endpoint:
            try:
                self._receiver, self._endpoint = Receiver(*endpoint, self._channels, self._warn), endpoint
            except HefesError:
                self._listen(before)
                raise
            where = f"{self._receiver.address}, UDP port {self._receiver.port}"
            self._node.get_logger().info(f"listening for Live Link Face on {where}")

    def _poll(self) -> None:
        sightings = self._receiver.poll() if self._receiver else []
        if self._log:
            sightings += self._log.poll(time.monotonic())
        for sighting in sightings:
            self._see(sighting)


def _log_path(text: str) -> Path:
    try:
        path = typed_path(text)
        if path.exists() and not path.is_file():
            raise HefesError(f"log: {path} is not an ordinary file")
    except OSError as error:
        raise HefesError(f"log: {error}") from None
    return path
