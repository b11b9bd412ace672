"""One chip on a Linux I2C bus. The kernel blocks for each transfer, so they run in the background."""

import fcntl
import io
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from hefes_ros.robot.port import PortError, in_background, opening_error

_I2C_SLAVE = 0x0703
PAUSE = b"\0\0"  # a transfer of nothing: a millisecond for the chip's oscillator


class Chip(Protocol):
    """As /dev/i2c-N behaves: each call is one transfer."""

    def write(self, data: bytes, /) -> object: ...

    def read(self, size: int, /) -> bytes | None: ...

    def close(self) -> None: ...


def transfer(written: bytes, read_size: int = 0) -> bytes:
    """Frames a write, and the read that follows it, so that they can travel as plain bytes."""
    return bytes((len(written), read_size)) + written


def run_transfers(chip: Chip, data: bytes, pause: Callable[[float], None] = time.sleep) -> bytes:
    replies = b""
    while data:
        written, read_size, data = data[2 : 2 + data[0]], data[1], data[2 + data[0] :]
        if written:
            chip.write(written)
        else:
            pause(0.001)
        if read_size:
            replies += chip.read(read_size) or b""
    return replies


def open_chip(path: str, address: int) -> Chip:
    bus = io.FileIO(path, "r+")
    try:
        fcntl.ioctl(bus, _I2C_SLAVE, address)
        fcntl.lockf(bus, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, address)  # one byte, since other chips share the bus
    except OSError:
        bus.close()
        raise
    return bus


class I2cPort:
    def __init__(self, path: str, address: int, opener: Callable[[str, int], Chip] = open_chip) -> None:
        self._path, self._address, self._opener = path, address, opener
        self._chip: Chip | None = None
        self._running: Future[bytes] | None = None
        self._replies = b""

    def open(self) -> bool:
        try:
            self._chip = self._opener(self._path, self._address)
        except OSError as error:
            raise opening_error(self._path, error, "i2c") from None
        return True

    def is_clear(self) -> bool:
        if self._running and self._running.done():
            finished, self._running = self._running, None
            try:
                self._replies += finished.result()
            except OSError as error:
                cause = f"no chip answers at 0x{self._address:02x} ({error.strerror}); check its power and wiring"
                raise PortError(f"{self._path}: {cause}") from None
        return self._running is None

    def write(self, data: bytes) -> None:
        chip = self._chip
        assert chip is not None and self._running is None, "a link writes only to a port that is open and clear"
        self._running = in_background(lambda: run_transfers(chip, data))

    def read(self) -> bytes:
        self.is_clear()
        replies, self._replies = self._replies, b""
        return replies

    def close(self) -> None:
        chip, running = self._chip, self._running
        self._chip, self._running, self._replies = None, None, b""
        if chip and running:
            running.add_done_callback(lambda _: chip.close())
        elif chip:
            chip.close()
