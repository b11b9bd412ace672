"""A PCA9685, seen as /dev/i2c-N shows it: each `write` and `read` is one transfer, and takes the bus's time."""

import errno
import os
import time
from collections.abc import Callable

from hefes_ros.robot.emulators.device import Board

_SLEEP, _AUTO_INCREMENT, _RESTART, _FULL = 0x10, 0x20, 0x80, 0x10


class EmulatedPca9685(Board):
    def __init__(
        self,
        clock_hz: float = 25e6,
        bus_hz: float = 100e3,
        now: Callable[[], float] = time.monotonic,
        wait: Callable[[float], None] = time.sleep,
    ) -> None:
        super().__init__()
        self._clock_hz, self._bus_hz, self._now, self._wait = clock_hz, bus_hz, now, wait
        self.is_plugged = True
        self.reset(0.0)

    def reset(self, time: float) -> None:
        super().reset(time)
        self.registers = bytearray(256)
        self.registers[0:2], self.registers[0xFE] = b"\x11\x04", 0x1E
        self.registers[9:70:4] = bytes((_FULL,)) * 16
        self._pointer = 0

    def write(self, data: bytes, /) -> int:
        self._transfer(len(data))
        self._pointer, touched = data[0], set[int]()
        for value in data[1:]:
            touched.update(self._store(self._pointer, value))
            self._move_pointer()
        for channel in sorted(touched):  # outputs change on the STOP
            if (width := self._width_us(channel)) is not None or channel in self.outputs:
                self.put(self._now(), channel, width)
        return len(data)

    def read(self, size: int, /) -> bytes:
        self._transfer(size)
        values = bytearray()
        for _ in range(size):
            values.append(self.registers[self._pointer])
            self._move_pointer()
        return bytes(values)

    def close(self) -> None:
        pass

    def _transfer(self, size: int) -> None:
        if not self.is_plugged:
            raise OSError(errno.EREMOTEIO, os.strerror(errno.EREMOTEIO))
        self._wait(9 * (1 + size) / self._bus_hz)

    def _move_pointer(self) -> None:
        if self.registers[0] & _AUTO_INCREMENT:
            self._pointer = 0 if self._pointer in (69, 255) else self._pointer + 1

    def _store(self, register: int, value: int) -> range:
        """Returns the channels that it bears on."""
        if register == 0xFE and not self.registers[0] & _SLEEP:
            self.complaints.append("the prescaler was written while awake")
        elif 0xFA <= register <= 0xFD:
            self.registers[6 + register - 0xFA : 70 : 4] = bytes((value,)) * 16
        else:
            self.registers[register] = {0: value & ~_RESTART, 0xFE: max(value, 3)}.get(register, value)
        channel = (register - 6) // 4
        return range(channel, channel + 1) if 0 <= channel < 16 else range(16)

    def _width_us(self, channel: int) -> float | None:
        on_low, on_high, off_low, off_high = self.registers[6 + 4 * channel : 10 + 4 * channel]
        if self.registers[0] & _SLEEP or off_high & _FULL:
            return None
        ticks = 4096 if on_high & _FULL else (off_low - on_low + 256 * (off_high - on_high)) % 4096
        return ticks * (self.registers[0xFE] + 1) / self._clock_hz * 1e6
