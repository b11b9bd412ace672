"""NXP PCA9685 on I2C. Its bytes are transfers, as i2c_port.py frames them."""

from collections.abc import Sequence
from itertools import groupby

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading
from hefes_ros.robot.i2c_port import PAUSE, transfer
from hefes_ros.robot.parts import Line

_MODE1, _FIRST_CHANNEL, _ALL_OFF_HIGH, _PRESCALE = 0x00, 0x06, 0xFD, 0xFE
_SLEEP, _AUTO_INCREMENT, _FULL_OFF = 0x10, 0x20, 0x10
_PULSE_RATE_HZ = 50


class Pca9685(Protocol):
    silence_hint = "check its power, its wiring and its `address` (i2cdetect lists what is on the bus)"
    bits_per_byte = 9
    needs_reply = True

    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self._prescale = round(line.board.clock_hz / (4096 * _PULSE_RATE_HZ)) - 1
        self.step = (self._prescale + 1) / line.board.clock_hz * 1e6
        self.output_tolerance = self.step * 0.6
        self._is_set_up = False

    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        by_output = sorted((self.outputs[index], counts[index]) for index in moved)
        blocks = []
        for _, numbered in groupby(enumerate(by_output), key=lambda entry: entry[1][0] - entry[0]):
            run = [pair for _, pair in numbered]
            ticks = b"".join([b"\0\0" + count.to_bytes(2, "little") for _, count in run])
            blocks.append(transfer(bytes((_FIRST_CHANNEL + 4 * run[0][0],)) + ticks))
        return b"".join(blocks)

    def frame_sizes(self) -> list[int]:
        return [4 if output - 1 in self.outputs else 7 for output in self.outputs]

    def engage(self, indices: Sequence[int], counts: Sequence[int]) -> bytes:
        if self._is_set_up:
            return self.frame(indices, counts)
        # Outputs go off first, since a new prescaler would stretch whatever another program left running.
        writes = ((_ALL_OFF_HIGH, _FULL_OFF), (_MODE1, _SLEEP), (_PRESCALE, self._prescale), (_MODE1, _AUTO_INCREMENT))
        return b"".join(transfer(bytes(write)) for write in writes) + PAUSE + self.frame(indices, counts)

    def release(self, indices: Sequence[int]) -> bytes:
        return b"".join(transfer(bytes((_FIRST_CHANNEL + 4 * self.outputs[index] + 3, _FULL_OFF))) for index in indices)

    def check(self, index: int) -> Query:
        reads = ((_MODE1, 1), (_PRESCALE, 1), (_FIRST_CHANNEL + 4 * self.outputs[index], 4))
        return Query(b"".join(transfer(bytes((register,)), size) for register, size in reads), 6, self._parse)

    def _parse(self, reply: bytes) -> Reading | None:
        if len(reply) != 6:
            return None
        self._is_set_up = reply[0] & (_SLEEP | _AUTO_INCREMENT) == _AUTO_INCREMENT and reply[1] == self._prescale
        rise, fall = int.from_bytes(reply[2:4], "little"), int.from_bytes(reply[4:], "little")
        if not self._is_set_up or rise == fall or (rise | fall) >> 12:
            return Reading(is_on=False)
        return Reading((fall - rise) % 4096 * self.step, True)
