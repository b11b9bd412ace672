"""A motion request and what becomes of it. The fields and numbers are those of the ROS messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from hefes_ros.facs.channels import Floats

Numbers = Sequence[float] | Floats

ANONYMOUS = "anonymous"
EVERY_SOURCE = "*"


class Mode(IntEnum):
    OVERRIDE = 0
    ADD = 1
    BLEND = 2
    CANCEL = 3


class Priority(IntEnum):
    IDLE = 16
    MOOD = 64
    NORMAL = 128
    GAZE = 144
    SPEECH = 160
    BLINK = 176
    EXPERIMENT = 192


@dataclass(slots=True)
class Request:
    source: str = ""
    expression: str = ""
    names: Sequence[str] = ()
    values: Numbers = ()  # with times, one row after another
    times: Numbers = ()
    priority: int = Priority.NORMAL
    mode: int = Mode.OVERRIDE
    intensity: float = 1.0
    start: float | None = None  # seconds on the arbiter's clock; None is now
    attack: float = 0.3
    decay: float = 0.0
    sustain: float = 1.0
    hold: float = -1.0
    release: float = 0.3
    id: int = 0
    affect: Sequence[float] = ()  # the feeling that it shows; a library expression brings its own


class EventKind(IntEnum):
    ACCEPTED = 0
    CLAMPED = 1
    REFUSED = 2
    COVERED = 3
    UNCOVERED = 4
    FINISHED = 5


class Event(NamedTuple):
    kind: EventKind
    source: str
    id: int
    detail: str = ""
