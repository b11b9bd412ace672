"""A serial port. pyserial opens it; its own reads and writes can wait or spin, so those go to the descriptor."""

import fcntl
import os
import termios
from concurrent.futures import Future
from contextlib import suppress

import serial

from hefes_ros.robot.port import PortError, in_background, opening_error

_FAILURES = (OSError, termios.error)


class SerialPort:
    def __init__(self, path: str, baud: int) -> None:
        self._path, self._baud = path, baud
        self._opening: Future[serial.Serial] | None = None
        self._closing: Future[None] | None = None
        self._serial = serial.Serial()
        self._descriptor = -1
        self._unwritten = b""

    def open(self) -> bool:
        if self._closing and not self._closing.done():
            return False
        self._opening = self._opening or in_background(self._open)
        if not self._opening.done():
            return False
        opened, self._opening = self._opening, None
        try:
            self._serial = opened.result()
        except (*_FAILURES, ValueError) as error:
            raise opening_error(self._path, error, "dialout") from None
        self._descriptor = self._serial.fileno()
        return True

    def is_clear(self) -> bool:
        if self._unwritten:  # half a command must be finished, or the board would join it to the next
            self.write(b"")
        try:
            return not (self._unwritten or self._serial.out_waiting)
        except _FAILURES as error:
            raise self._lost(error) from None

    def write(self, data: bytes) -> None:
        data = self._unwritten + data
        try:
            self._unwritten = data[os.write(self._descriptor, data) :]
        except BlockingIOError:
            self._unwritten = data
        except OSError as error:
            raise self._lost(error) from None

    def read(self) -> bytes:
        try:
            return os.read(self._descriptor, 4096)
        except BlockingIOError:
            return b""
        except OSError as error:
            raise self._lost(error) from None

    def close(self) -> None:
        if self._opening:
            self._opening.add_done_callback(lambda late: None if late.exception() else _close(late.result()))
        if self._serial.is_open:
            old, is_blocked = self._serial, bool(self._unwritten)
            with suppress(OSError):
                fcntl.flock(self._descriptor, fcntl.LOCK_UN)  # now, since closing may take its time
            self._closing = in_background(lambda: _close(old, is_blocked))
        self._opening, self._serial, self._descriptor, self._unwritten = None, serial.Serial(), -1, b""

    def _open(self) -> serial.Serial:
        opened = serial.Serial(self._path, self._baud, timeout=0, exclusive=True)
        with suppress(ValueError):  # FTDI adapters otherwise hold each reply for 16 ms; many others lack the setting
            opened.set_low_latency_mode(True)
        return opened

    def _lost(self, error: Exception) -> PortError:
        return PortError(f"{self._path} was lost ({error.args[-1]}): it was unplugged, or its supply dipped")


def _close(port: serial.Serial, is_blocked: bool = False) -> None:
    with suppress(*_FAILURES):
        if is_blocked or port.out_waiting:  # closing would wait half a minute for these bytes, and send them stale
            port.reset_output_buffer()
    with suppress(*_FAILURES):
        port.close()
