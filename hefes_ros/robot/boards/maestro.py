"""Pololu Maestro, alone or chained. Set Target is the one form that the Micro and the Minis both take."""

from collections.abc import Sequence

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading, named_bits, seven_bits
from hefes_ros.robot.parts import Board, Line

_SET_TARGET, _GET_POSITION, _GET_ERRORS = 0x84, 0x90, 0xA1
_ERRORS = {
    0: "signal error (a wrong baud rate?)",
    1: "overrun",
    2: "receive buffer full",
    3: "CRC error (does `crc` match the board?)",
    4: "protocol error (is another program writing to the port?)",
    5: "serial timeout",
    6: "script stack error",
    7: "script call stack error",
    8: "script program counter error",
}


def _crc7_of_byte(value: int) -> int:
    for _ in range(8):
        value = (value ^ 0x91 if value & 1 else value) >> 1
    return value


_CRC7 = [_crc7_of_byte(value) for value in range(256)]


def with_crc7(packet: bytes) -> bytes:
    crc = 0
    for byte in packet:
        crc = _CRC7[crc ^ byte]
    return packet + bytes((crc,))


class Maestro(Protocol):
    silence_hint = (
        "use its Command port (the one ending in -if00), and in Maestro Control Center set the serial mode to "
        "USB Dual Port or USB Chained: in the factory mode it ignores USB. Check `device` and `crc` too"
    )
    step = 0.25
    output_tolerance = 0.3

    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self._prefixes = [_head(servo.board, _SET_TARGET) + bytes((servo.output,)) for servo in self.servos]
        self._crcs = [servo.board.crc for servo in self.servos]

    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        packets = [(self._prefixes[index] + seven_bits(counts[index]), self._crcs[index]) for index in moved]
        return b"".join([with_crc7(packet) if crc else packet for packet, crc in packets])

    def release(self, indices: Sequence[int]) -> bytes:
        return self.frame(indices, [0] * len(self.servos))

    def check(self, index: int) -> Query:
        board = self.servos[index].board
        packets = (_head(board, _GET_POSITION) + bytes((self.outputs[index],)), _head(board, _GET_ERRORS))
        return Query(b"".join(map(with_crc7, packets) if board.crc else packets), 4, _parse_status)


def _head(board: Board, command: int) -> bytes:
    return bytes((command,) if board.device is None else (0xAA, board.device, command & 0x7F))


def _parse_status(reply: bytes) -> Reading | None:
    quarters, errors = int.from_bytes(reply[:2], "little"), int.from_bytes(reply[2:], "little")
    if len(reply) != 4 or errors >> len(_ERRORS) or quarters >> 14:
        return None
    is_on = quarters >= 1024  # a channel set to Input reads up to 1023
    fault = f"the board reports: {named_bits(errors, _ERRORS)}" if errors else ""
    return Reading(quarters / 4 if is_on else None, is_on, fault)
