"""A resolved timeline."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from hefes_ros.animation.request import Request
from hefes_ros.behavior.body import Body
from hefes_ros.behavior.speech.sound import Sound
from hefes_ros.behavior.speech.style import servo_lead_s
from hefes_ros.facs.channels import STANDARD, ChannelSet
from hefes_ros.facs.expression import Expression
from hefes_ros.robot.calibration import Calibration

MAX_DURATION_S = 86_400.0


@dataclass(frozen=True)
class Stage:
    """The face for which a timeline is resolved."""

    expressions: Mapping[str, Expression]
    channels: ChannelSet = STANDARD
    body: Body = field(default_factory=Body)
    speech_lead_s: float = 0.0

    @classmethod
    def of(cls, expressions: Mapping[str, Expression], calibration: Calibration | None) -> "Stage":
        if calibration is None:
            return cls(expressions)
        return cls(expressions, calibration.channels, Body.of(calibration), servo_lead_s(calibration))


def start_of(request: Request) -> float:
    return request.start or 0.0


def release_time(request: Request) -> float:
    """A timeline's requests all have a finite hold, and no decay."""
    return start_of(request) + max([request.attack, *request.times[-1:]]) + request.hold


def end_of(request: Request) -> float:
    return release_time(request) + request.release


class Timeline:
    """Its requests name their channels and need no library. Their priority is the number of their track, from 0."""

    def __init__(
        self,
        requests: Iterable[Request],
        channels: ChannelSet,
        duration: float,
        sounds: Iterable[tuple[float, Sound]] = (),
        notes: Iterable[str] = (),
        clip_ends: Mapping[tuple[int, int], float] | None = None,
    ) -> None:
        self.requests = sorted(requests, key=start_of)
        self.channels, self.duration = channels, duration
        self.sounds = sorted(sounds, key=lambda entry: entry[0])
        self.notes = tuple(notes)
        self.clip_ends = clip_ends or {}  # by track and place in the file; meaningless for an open clip
