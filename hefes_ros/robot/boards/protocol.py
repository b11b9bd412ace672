"""What a link needs from a protocol. Servos are numbered by their place on the line."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hefes_ros.robot.parts import Line


class Reading(NamedTuple):
    position: float | None = None  # in the servo's unit
    is_on: bool | None = None
    fault: str = ""
    is_usable: bool = True


class Query(NamedTuple):
    data: bytes
    reply_size: int
    parse: Callable[[bytes], Reading | None]  # None until the bytes hold a whole, sound reply


class Protocol(ABC):
    silence_hint = ""  # the likely causes when the board does not answer
    step = 1.0  # the servo's unit per count on the wire
    bits_per_byte = 10
    frame_overhead = 0
    boot_s = 0.0  # how long the board may stay silent after its port is opened
    preamble = b""  # clears whatever an earlier program left half sent
    can_reply = True
    needs_reply = False  # whether it is unsafe to drive a board that has never answered
    is_bus = False  # each servo answers, and fails, by itself
    has_checksum = False
    output_tolerance: float | None = None  # set if a reading is the board's output, not the shaft's position

    def __init__(self, line: Line) -> None:
        self.servos = line.servos
        self.outputs = [servo.output for servo in line.servos]
        self.byte_s = self.bits_per_byte / line.board.baud if line.board.baud else 0.0

    @abstractmethod
    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        """New goals for the `moved` servos. `counts` has an entry for every servo."""

    @abstractmethod
    def release(self, indices: Sequence[int]) -> bytes:
        """Lets servos go limp."""

    @abstractmethod
    def check(self, index: int) -> Query:
        """A short question, which follows every frame."""

    def survey(self, index: int) -> list[Query]:
        """What to ask before a servo is switched on."""
        return [self.check(index)]

    def engage(self, indices: Sequence[int], counts: Sequence[int]) -> bytes:
        """Switches servos on where they are."""
        return self.frame(indices, counts)

    def cap_speeds(self, speeds: dict[int, float]) -> bytes:
        """Sets the servos' own speed limits, if they have any."""
        return b""

    def reboot(self, index: int) -> bytes:
        return b""

    def frame_sizes(self) -> list[int]:
        """The bytes that each servo adds to a frame."""
        counts = [math.floor(servo.highest / self.step) for servo in self.servos]
        return [len(self.frame([index], counts)) - self.frame_overhead for index in range(len(counts))]

    def frames_per_second(self) -> float:
        """With every servo moving, and a question and its answer after each frame."""
        if not self.byte_s:
            return math.inf
        query = self.check(len(self.servos) - 1)
        return 1.0 / (
            self.byte_s * (self.frame_overhead + sum(self.frame_sizes()) + len(query.data) + query.reply_size)
        )


def named_bits(value: int, names: dict[int, str]) -> str:
    return ", ".join(names.get(bit, f"bit {bit}") for bit in range(16) if value >> bit & 1)


def seven_bits(value: int) -> bytes:
    return bytes((value & 0x7F, value >> 7))
