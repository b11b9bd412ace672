"""What the studio needs of a running face. ros/studio_face.py provides it."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from hefes_ros.animation.request import Request
from hefes_ros.facs.expression import Expression

Steering = Literal["pause", "resume", "seek", "speed"]
# They move the face as one source, so the player can load an edit while the old goal plays on.
PLAYING_SOURCES = ("studio#1", "studio#2")


class Source(NamedTuple):
    name: str
    priority: int
    mode: int
    expression: str


class Standing(NamedTuple):
    owners: dict[str, str]  # by channel
    sources: Sequence[Source]  # lowest first
    affect: Sequence[float]


class Fault(NamedTuple):
    part: str
    level: int  # 1 is a warning, 2 an error
    message: str


@dataclass
class Seen:
    """The newest of all that the face reports. Another thread replaces its fields, each one whole.

    The fields that end in `_at` tell when that was last heard, on `time.monotonic`.
    """

    expressions: Mapping[str, Expression] = field(default_factory=dict)
    builtin: frozenset[str] = frozenset()
    method: str = "radial"  # by which morphing interpolates
    pose: tuple[Sequence[str], Sequence[float]] = ((), ())
    pose_at: float = float("-inf")
    standing: Standing = field(default_factory=lambda: Standing({}, (), ()))
    pulses: Mapping[str, float] = field(default_factory=dict)
    pulses_at: float = float("-inf")
    robot_state: str = ""  # in its lifecycle
    robot_at: float = float("-inf")
    is_estopped: bool | None = None
    faults: Sequence[Fault] = ()


class Goal(NamedTuple):
    timeline: str
    source: str
    position: float
    speed: float
    loop: bool


class Face(Protocol):
    """No method blocks, and any thread may call them. A future fails with a HefesError on a refusal or on silence."""

    seen: Seen

    def watch(self, is_watched: bool) -> None:
        """Only the library is kept up while nobody watches."""

    def send(self, request: Request) -> None: ...

    def feel(self, request: Request) -> None:
        """Sends the request's `affect` point through morphing."""

    def jog(self, positions: Mapping[str, float], hold_s: float) -> None: ...

    def estop(self) -> "Future[str]": ...

    def reset_estop(self) -> "Future[str]": ...

    def save_expression(self, expression: Expression, overwrite: bool) -> "Future[str]": ...

    def delete_expression(self, name: str) -> "Future[str]": ...

    def play(self, goal: Goal, on_position: Callable[[float], object]) -> "Future[str]":
        """`on_position` is called from when it has begun. The future ends with the goal."""

    def steer(self, source: str, command: Steering, value: float = 0.0) -> "Future[str]": ...

    def stop_playing(self, source: str) -> None: ...
