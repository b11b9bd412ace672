"""An Arduino running StandardFirmata."""

import math
import re
from collections.abc import Sequence
from functools import partial

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading, seven_bits

_SERVO_MODE, _OUTPUT_MODE = 4, 1
UNO_SERVOS = 12
_NO_ROOM = b"\xf0\x71" + b"".join(map(seven_bits, b"Max servos attached"))


class Firmata(Protocol):
    silence_hint = "check that it runs StandardFirmata, whose baud rate is 57600"
    boot_s = 4.0  # opening the port resets most Arduinos
    output_tolerance = 0.5

    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        return b"".join([_write(self.outputs[index], counts[index]) for index in moved])

    def engage(self, indices: Sequence[int], counts: Sequence[int]) -> bytes:
        # Attaching starts a pin at 1500 us, so its width follows at once.
        return b"".join(self._attach(index) + self.frame([index], counts) for index in indices)

    def release(self, indices: Sequence[int]) -> bytes:
        return b"".join(bytes((0xF4, self.outputs[index], _OUTPUT_MODE)) for index in indices)

    def check(self, index: int) -> Query:
        pin = self.outputs[index]
        return Query(bytes((0xF0, 0x6D, pin, 0xF7)), 7, partial(_parse_pin_state, pin))

    def _attach(self, index: int) -> bytes:
        """The Servo library keeps each limit as a signed byte of 4 us steps from 544 and 2400, so far ones overflow."""
        servo = self.servos[index]
        lowest, highest = min(4 * math.floor(servo.lowest / 4), 1048), max(4 * math.ceil(servo.highest / 4), 1896)
        return bytes((0xF0, 0x70, servo.output)) + seven_bits(lowest) + seven_bits(highest) + b"\xf7"


def _write(pin: int, width: int) -> bytes:
    if pin < 16:
        return bytes((0xE0 | pin,)) + seven_bits(width)
    return bytes((0xF0, 0x6F, pin)) + seven_bits(width) + b"\xf7"


def _parse_pin_state(pin: int, reply: bytes) -> Reading | None:
    for found in re.finditer(rb"\xf0\x6e([\x00-\x7f]{1,5})\xf7", reply):
        answered, *rest = found[1]
        if answered != pin:
            continue
        if not rest:
            return Reading(fault=f"the board has no pin {pin}", is_usable=False)
        if _NO_ROOM in reply:  # the pin's state still says that it is a servo
            return Reading(fault="the firmware has no room for another servo; reset the board", is_usable=False)
        width = sum(byte << 7 * place for place, byte in enumerate(rest[1:]))
        is_on = rest[0] == _SERVO_MODE and width >= 544
        return Reading(float(width) if is_on else None, is_on)
    return None
