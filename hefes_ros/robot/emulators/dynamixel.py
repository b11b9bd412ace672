"""A bus of Dynamixel X servos, speaking Protocol 2.0."""

import re
from functools import lru_cache

from hefes_ros.robot.emulators.bus import ServoBus
from hefes_ros.robot.parts import Line

_HEADER = bytes.fromhex("fffffd00")
_MOST_BYTES = 2048


@lru_cache(maxsize=1024)
def crc16(data: bytes) -> int:
    """The remainder of the message, followed by 16 zeros, over x^16 + x^15 + x^2 + 1."""
    remainder = int.from_bytes(data, "big") << 16
    while (excess := remainder.bit_length() - 17) >= 0:
        remainder ^= 0x18005 << excess
    return remainder


class EmulatedDynamixels(ServoBus):
    reply_delay_s = 0.0005
    torque, fault, goal, position = 64, 70, 116, 132
    position_size, address_size = 4, 2

    def set_up(self, servo_id: int) -> None:
        table = self.tables[servo_id]
        table[0:2], table[6], table[7], table[11] = (1030).to_bytes(2, "little"), 38, servo_id, 3
        table[48:52] = (4095).to_bytes(4, "little")

    def message_size(self, received: bytearray) -> int:
        if len(received) < 7:
            return 0
        size = 7 + received[5] + 256 * received[6]
        if not received.startswith(_HEADER) or not 10 <= size <= _MOST_BYTES:
            return 1
        # Stuffing keeps a header out of every packet, so one that turns up ends a broken packet.
        return max(received.find(_HEADER, 1, size), 0) or (size if len(received) >= size else 0)

    def obey(self, message: bytes, time: float) -> bytes:
        if len(message) < 10 or crc16(message[:-2]) != int.from_bytes(message[-2:], "little"):
            self.complaints.append("a stray byte, or a CRC error")
            return b""
        body = re.sub(b"(?<=\xff\xff\xfd)\xfd", b"", message[7:-2])
        return self.run(message[4], body[0], body[1:], time)

    def status(self, servo_id: int, data: bytes = b"", error: int = 0) -> bytes:
        alert = 0x80 if self.tables[servo_id][self.fault] else 0
        body = re.sub(b"(?<=\xff\xff\xfd)", b"\xfd", bytes((0x55, error | alert)) + data)
        packet = _HEADER + bytes((servo_id,)) + (len(body) + 2).to_bytes(2, "little") + body
        return packet + crc16(packet).to_bytes(2, "little")

    def run_other(self, servo_id: int, instruction: int, time: float) -> bytes:
        table = self.tables[servo_id]
        if instruction == 0x01:
            return self.status(servo_id, bytes((table[0], table[1], table[6])))
        if instruction == 0x08:
            self.restart(servo_id, time)
        return self.status(servo_id, error=0 if instruction == 0x08 else 2)

    def refusal(self, servo_id: int, address: int, data: bytes) -> int:
        table = self.tables[servo_id]
        if address < 64 and table[self.torque]:
            return 7
        if address == self.torque and any(data[:1]) and table[self.fault]:
            return 1
        if address <= self.goal < address + len(data):
            goal = int.from_bytes(data[self.goal - address :][:4], "little", signed=True)
            if table[98] == 0xFF or not self.number(servo_id, 52, 4) <= goal <= self.number(servo_id, 48, 4):
                return 4
        return 0


def emulate(line: Line) -> EmulatedDynamixels:
    return EmulatedDynamixels({servo.output: servo.neutral for servo in line.servos})
