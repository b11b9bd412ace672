"""A port, as a link sees it: no call ever waits."""

import errno
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

from hefes_ros.base.errors import HefesError

T = TypeVar("T")


class PortError(HefesError):
    """The port is of no use until it has been closed and opened again."""


class Port(Protocol):
    def open(self) -> bool:
        """Called again and again until it says that the port is open."""

    def is_clear(self) -> bool:
        """Whether all that was written has left this machine, as far as can be told."""

    def write(self, data: bytes) -> None: ...

    def read(self) -> bytes: ...

    def close(self) -> None: ...


class NoPort:
    """For joints that are only published."""

    def open(self) -> bool:
        return True

    def is_clear(self) -> bool:
        return True

    def write(self, data: bytes) -> None:
        pass

    def read(self) -> bytes:
        return b""

    def close(self) -> None:
        pass


def in_background(work: Callable[[], T]) -> "Future[T]":
    """An executor would join its thread at exit, and a dead device can hold one for ever."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def opening_error(path: str, error: Exception, group: str) -> PortError:
    causes = {
        errno.ENOENT: "does not exist: is it plugged in? `hefes doctor` lists the ports",
        errno.EACCES: f"may not be opened by this user: run `sudo usermod -aG {group} $USER` and log in again",
        errno.EAGAIN: "is taken by another program, such as a second servo_display",
        errno.EBUSY: "is taken by another program, such as ModemManager or a serial monitor",
    }
    return PortError(f"{path} {causes.get(getattr(error, 'errno', None) or 0, f'cannot be opened: {error}')}")
