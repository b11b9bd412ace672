"""Pololu Maestros on one line, in a USB mode. Any error switches a board's outputs off, as from the factory."""

from collections.abc import Hashable, Mapping

from hefes_ros.robot.emulators.device import SerialBoard
from hefes_ros.robot.parts import Line

_DATA_SIZES = {0x84: 3, 0x87: 3, 0x89: 3, 0x90: 1, 0x93: 0, 0xA1: 0, 0xA2: 0}
_CRC_ERROR, _PROTOCOL_ERROR = 1 << 3, 1 << 4


def crc7(data: bytes) -> int:
    """Long division of the message, least significant bit first, by x^7 + x^3 + 1."""
    remainder = int.from_bytes(data, "little")
    for _ in range(8 * len(data)):
        remainder = (remainder ^ 0b10010001 * (remainder & 1)) >> 1
    return remainder


class EmulatedMaestro(SerialBoard):
    """`devices` says of each device number whether it has CRC on. On a chain, an output is (device, channel)."""

    def __init__(self, devices: Mapping[int, bool] | None = None, limits_us: tuple[float, float] = (64, 4080)) -> None:
        super().__init__()
        self._devices = dict(devices or {12: False})
        self.limits_us = limits_us
        self.errors = dict.fromkeys(self._devices, 0)
        self.speeds: dict[Hashable, int] = {}  # stored, not acted on

    def message_size(self, received: bytearray) -> int:
        is_addressed = received[0] == 0xAA
        start = 3 if is_addressed else 1
        if len(received) < start:
            return 0
        command = received[start - 1] | 0x80 if is_addressed else received[0]
        if command == 0x9F:
            data_size = 2 + 2 * (received[start] if len(received) > start else 0)
        elif (data_size := _DATA_SIZES.get(command, -1)) < 0:
            return start
        has_crc = self._devices.get(received[1], False) if is_addressed else any(self._devices.values())
        size = start + data_size + has_crc
        for place in range(1, min(size, len(received))):
            if received[place] & 0x80:  # a new command cuts this one short
                return place
        return size if len(received) >= size else 0

    def obey(self, message: bytes, time: float) -> bytes:
        is_addressed = message[0] == 0xAA and len(message) >= 3
        reply = b""
        for device, has_crc in self._devices.items():
            if is_addressed and message[1] != device:
                continue
            body = bytes((message[2] | 0x80,)) + message[3:] if is_addressed else message
            if has_crc and crc7(message):
                self._fail(device, _CRC_ERROR, time)
            else:
                reply += self._run(device, body[0], body[1 : len(body) - has_crc], time)
        return reply

    def _run(self, device: int, command: int, data: bytes, time: float) -> bytes:
        expected = 2 + 2 * data[0] if command == 0x9F and data else _DATA_SIZES.get(command)
        channels = range(data[1], data[1] + data[0]) if command == 0x9F and len(data) > 1 else data[:1]
        if len(data) != expected or any(channel > 23 for channel in channels):
            self._fail(device, _PROTOCOL_ERROR, time)
        elif command in (0x84, 0x9F):
            targets = data[1:] if command == 0x84 else data[2:]
            for channel, low, high in zip(channels, targets[::2], targets[1::2], strict=True):
                width = (low + 128 * high) / 4
                limited = min(max(width, self.limits_us[0]), self.limits_us[1])
                self.put(time, self._output(device, channel), limited if width else None)
        elif command == 0x87:
            self.speeds[self._output(device, data[0])] = data[1] + 128 * data[2]
        elif command == 0x90:
            return round(4 * self.outputs.get(self._output(device, data[0]), 0)).to_bytes(2, "little")
        elif command == 0x93:
            return b"\0"
        elif command == 0xA1:
            errors, self.errors[device] = self.errors[device], 0
            return errors.to_bytes(2, "little")
        elif command == 0xA2:
            self._switch_off(device, time)
        return b""

    def _output(self, device: int, channel: int) -> Hashable:
        return (device, channel) if len(self._devices) > 1 else channel

    def _fail(self, device: int, error: int, time: float) -> None:
        self.errors[device] |= error
        self.complaints.append("CRC error" if error == _CRC_ERROR else "protocol error")
        self._switch_off(device, time)

    def _switch_off(self, device: int, time: float) -> None:
        for channel in range(24):
            if (output := self._output(device, channel)) in self.outputs:
                self.put(time, output, None)


def emulate(line: Line) -> EmulatedMaestro:
    return EmulatedMaestro({12 if board.device is None else board.device: board.crc for board in line.boards})
