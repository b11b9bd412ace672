"""What Dynamixel and Feetech servos have in common: a table of registers each, and one bus."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Literal

from hefes_ros.robot.emulators.device import SerialBoard


class ServoBus(SerialBoard):
    """`shafts` gives each ID's position. With torque on, a shaft is taken to reach its goal at once."""

    torque: int
    goal: int
    position: int
    fault: int
    position_size: int
    address_size: int
    order: Literal["little", "big"] = "little"

    def __init__(self, shafts: Mapping[int, float]) -> None:
        super().__init__()
        self.tables = {servo_id: bytearray(256) for servo_id in shafts}
        self.unplugged: set[int] = set()
        for servo_id, position in shafts.items():
            self.set_up(servo_id)
            self.push(servo_id, position)

    @abstractmethod
    def set_up(self, servo_id: int) -> None:
        """Fills in the stored settings."""

    @abstractmethod
    def status(self, servo_id: int, data: bytes = b"", error: int = 0) -> bytes: ...

    def refusal(self, servo_id: int, address: int, data: bytes) -> int:
        """The error with which a write is refused, if it is."""
        return 0

    def number(self, servo_id: int, address: int, size: int) -> int:
        return int.from_bytes(self.tables[servo_id][address : address + size], self.order, signed=size == 4)

    def push(self, servo_id: int, position: float) -> None:
        """Turns a shaft by hand."""
        size = self.position_size
        self.tables[servo_id][self.position : self.position + size] = round(position).to_bytes(
            size, self.order, signed=True
        )

    def trip(self, servo_id: int, fault_bits: int, time: float) -> None:
        """A hardware fault, which switches the torque off."""
        self.tables[servo_id][self.fault], self.tables[servo_id][self.torque] = fault_bits, 0
        self.put(time, servo_id, None)

    def restart(self, servo_id: int, time: float) -> None:
        """The goal is left at 0: a driver that switches the torque on without a new one makes the servo snap."""
        self.tables[servo_id][self.torque : self.position] = bytes(self.position - self.torque)
        self.trip(servo_id, 0, time)

    def reset(self, time: float) -> None:
        for servo_id in self.tables:
            self.restart(servo_id, time)

    def run(self, addressee: int, instruction: int, parameters: bytes, time: float) -> bytes:
        present = [servo_id for servo_id in self.tables if servo_id not in self.unplugged]
        width = self.address_size
        address, size = (int.from_bytes(parameters[at : at + width], "little") for at in (0, width))
        rest = parameters[2 * width :]
        if instruction == 0x83:
            for start in range(0, len(rest), size + 1):
                if rest[start] in present:
                    self._write(rest[start], address, rest[start + 1 : start + 1 + size], time)
            return b""
        if instruction == 0x82:
            return b"".join(self._read(servo_id, address, size) for servo_id in rest if servo_id in present)
        replies = []
        for servo_id in (servo_id for servo_id in present if addressee in (servo_id, 0xFE)):
            if instruction == 0x02:
                replies.append(self._read(servo_id, address, size))
            elif instruction == 0x03:
                replies.append(self.status(servo_id, error=self._write(servo_id, address, parameters[width:], time)))
            else:
                replies.append(self.run_other(servo_id, instruction, time))
        return b"".join(replies) if addressee != 0xFE or instruction == 0x01 else b""

    def run_other(self, servo_id: int, instruction: int, time: float) -> bytes:
        return self.status(servo_id)

    def _read(self, servo_id: int, address: int, size: int) -> bytes:
        return self.status(servo_id, bytes(self.tables[servo_id][address : address + size]))

    def _write(self, servo_id: int, address: int, data: bytes, time: float) -> int:
        table, written = self.tables[servo_id], range(address, address + len(data))
        if error := 7 if written.stop > len(table) else self.refusal(servo_id, address, data):
            self.complaints.append(f"ID {servo_id} refused a write to {address} with error {error}")
            return error
        table[address : written.stop] = data
        if table[self.torque] == 1 and (self.torque in written or self.goal in written):
            goal = self.number(servo_id, self.goal, self.position_size)
            self.push(servo_id, min(goal, 32767))
            self.put(time, servo_id, float(goal))
        elif self.torque in written:
            self.put(time, servo_id, None)
        return 0
