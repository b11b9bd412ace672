"""A bus of Feetech STS or SCS servos."""

from collections.abc import Mapping

from hefes_ros.robot.emulators.bus import ServoBus
from hefes_ros.robot.parts import Line


class EmulatedFeetechs(ServoBus):
    torque, goal, position, fault = 40, 42, 56, 65
    position_size, address_size = 2, 1

    def __init__(self, shafts: Mapping[int, float], is_scs: bool = False) -> None:
        self.order = "big" if is_scs else "little"
        super().__init__(shafts)

    def set_up(self, servo_id: int) -> None:
        table = self.tables[servo_id]
        table[2], table[5], table[62], table[63] = self.order == "big", servo_id, 121, 30
        limits, table[18] = ((20, 1003), 8) if self.order == "big" else ((0, 4095), 12)
        table[9:13] = b"".join(limit.to_bytes(2, self.order) for limit in limits)

    def message_size(self, received: bytearray) -> int:
        if len(received) < 4:
            return 0
        if received[:2] != b"\xff\xff" or received[2] == 0xFF or received[3] < 2:
            return 1
        return received[3] + 4 if len(received) >= received[3] + 4 else 0

    def obey(self, message: bytes, time: float) -> bytes:
        if len(message) < 6 or message[-1] != 255 - sum(message[2:-1]) % 256:
            self.complaints.append("a stray byte, or a checksum error")
            return b""
        return self.run(message[2], message[4], message[5:-1], time)

    def status(self, servo_id: int, data: bytes = b"", error: int = 0) -> bytes:
        fields = [servo_id, len(data) + 2, self.tables[servo_id][self.fault], *data]
        return bytes([255, 255, *fields, 255 - sum(fields) % 256])


def emulate(line: Line) -> EmulatedFeetechs:
    shafts = {servo.output: servo.neutral for servo in line.servos}
    return EmulatedFeetechs(shafts, is_scs=line.board.driver.name == "feetech_scs")
