"""Lynxmotion SSC-32 and SSC-32U, in ASCII. Moves carry no time, since a first timed move is unsafe on these boards."""

from collections.abc import Sequence

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading
from hefes_ros.robot.parts import Line

_DIGITS = [b"%d" % width for width in range(2501)]


class Ssc32(Protocol):
    silence_hint = "check its logic power and the baud rate (an SSC-32U leaves the factory at 9600)"
    frame_overhead = 1
    preamble = b"\x1b"
    output_tolerance = 10.0

    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self._prefixes = [b"#%dP" % output for output in self.outputs]

    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        prefixes = self._prefixes
        return b"".join([prefixes[index] + _DIGITS[counts[index]] for index in moved]) + b"\r"

    def release(self, indices: Sequence[int]) -> bytes:
        return self.frame(indices, [0] * len(self.servos))

    def check(self, index: int) -> Query:
        return Query(b"QP%d\r" % self.outputs[index], 1, _parse_width)


def _parse_width(reply: bytes) -> Reading | None:
    if reply == b"\0":
        return Reading(is_on=False)
    return Reading(reply[0] * 10 + 5.0, True) if len(reply) == 1 and 50 <= reply[0] <= 250 else None
