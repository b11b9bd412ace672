"""Joints of a ROS stack. A frame, and the answer to any question, is every joint's angle as a native double."""

from array import array
from collections.abc import Sequence
from functools import partial

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading
from hefes_ros.robot.parts import Line

_MOST_LAG_RAD = 0.5  # a joint further than this from its command is not following it


class Joints(Protocol):
    step = 1e-6
    has_checksum = True

    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self.can_reply = self.needs_reply = bool(line.board.topic and line.board.feedback)
        self.silence_hint = (
            f"{line.board.feedback} must carry all of its joints; is the joint_state_broadcaster running? "
            "With `feedback: none` the joints start at neutral, unmeasured"
        )
        self._commanded = array("d", (servo.neutral for servo in self.servos))

    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        self._commanded = array("d", [count / 1e6 for count in counts])
        return self._commanded.tobytes()

    def release(self, indices: Sequence[int]) -> bytes:
        return b""  # a position controller has no such command

    def check(self, index: int) -> Query:
        return Query(b"", 1, partial(self._parse, index))

    def _parse(self, index: int, reply: bytes) -> Reading | None:
        if not reply:
            return None
        angle = array("d", reply)[index - len(self.servos)]
        return Reading(angle, abs(angle - self._commanded[index]) < _MOST_LAG_RAD)
