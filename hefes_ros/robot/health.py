"""What is known of a line's board and servos, and how to put it to a person."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from hefes_ros.robot.boards.protocol import Protocol, Reading
from hefes_ros.robot.parts import Line

_FAULT_SHOWN_S = 5.0  # some faults are reported once only


class Level(IntEnum):
    """As in REP-107."""

    OK = 0
    WARN = 1
    ERROR = 2


class Status(NamedTuple):
    level: Level
    message: str


CONNECTING = Status(Level.WARN, "connecting")
CONNECTED = Status(Level.OK, "connected")


class Health:
    def __init__(self, line: Line, protocol: Protocol) -> None:
        self._line, self._protocol = line, protocol
        self.port_error = ""
        self.is_open = False
        self.restarts = 0  # times that outputs were found off or moved, and were started again
        self.has_answered = np.zeros(len(line.servos), dtype=bool)  # ever
        self.is_silent = np.zeros(len(line.servos), dtype=bool)  # when last asked
        self._is_garbled = self._is_heard = False
        self._mates = [
            [index] if protocol.is_bus else [i for i, other in enumerate(line.servos) if other.board == servo.board]
            for index, servo in enumerate(line.servos)
        ]
        self._faults: dict[int, tuple[Status, float]] = {}

    def note_answer(self, index: int, reading: Reading, now: float) -> None:
        if self.is_silent[index]:
            self.is_silent[self.with_board(index)] = False
        self.port_error, self._is_heard = "", True
        if reading.fault:
            level = Level.ERROR if self._protocol.is_bus or not reading.is_usable else Level.WARN
            self.note_fault(index, Status(level, reading.fault), now)
        elif index in self._faults and now > self._faults[index][1]:
            del self._faults[index]

    def note_silence(self, index: int, heard_noise: bool) -> None:
        self.is_silent[self.with_board(index)] = True
        self._is_garbled = heard_noise
        self.port_error = ""

    def note_fault(self, index: int, fault: Status, now: float) -> None:
        self._faults[index] = fault, now + _FAULT_SHOWN_S

    def with_board(self, index: int) -> list[int]:
        """The servos that answer, and fall silent, together with this one."""
        return self._mates[index]

    def status(self) -> Status:
        if self.port_error:
            return Status(Level.ERROR, f"{self.port_error}. It will be tried again")
        if self.is_silent.any():
            return self._silence()
        if not (self.is_open and (self._is_heard or not self._protocol.can_reply)):
            return CONNECTING
        if self._faults:
            level = max(fault.level for fault, _ in self._faults.values())
            return Status(level, f"connected, with faults on {self._names(sorted(self._faults))}")
        return CONNECTED

    def servo_faults(self) -> dict[str, Status]:
        faults = {index: fault for index, (fault, _) in self._faults.items()}
        if self._protocol.is_bus and not self.port_error and not self.is_silent.all():
            for index in np.flatnonzero(self.is_silent).tolist():
                faults[index] = Status(Level.ERROR, f"ID {self._protocol.outputs[index]} does not answer")
        return {self._line.servos[index].name: fault for index, fault in sorted(faults.items())}

    def _silence(self) -> Status:
        silent = np.flatnonzero(self.is_silent).tolist()
        if self.is_silent.all():
            what = "no answer"
        elif self._protocol.is_bus:
            what = f"no answer from {self._names(silent)}"
        else:
            what = f"no answer from {', '.join(dict.fromkeys(self._line.servos[i].board.name for i in silent))}"
        hint = self._protocol.silence_hint
        if self._is_garbled:
            twins = "two servos with one ID, " if self._protocol.is_bus else ""
            hint = f"the replies are garbled, as with {twins}a wrong baud rate, or another program on the port"
        if self._protocol.needs_reply or self.has_answered[silent].any():
            return Status(Level.ERROR, f"{what}, so those servos are left as they are until it comes: {hint}")
        return Status(Level.WARN, f"{what}, so pulses are sent unconfirmed. If nothing moves: {hint}")

    def _names(self, indices: list[int]) -> str:
        return ", ".join(self._line.servos[index].name for index in indices)
