"""Runs an emulated board on a pseudo-terminal, with the faults that a real one can have."""

import os
import random
import select
import termios
import threading
import time
import tty
from collections import deque
from contextlib import suppress
from pathlib import Path

from hefes_ros.robot.emulators.device import LOG_LENGTH, SerialBoard, SerialLine

_KNOWN_RATES = {getattr(termios, name): int(name[1:]) for name in dir(termios) if name[0] == "B" and name[1:].isdigit()}
_IDLE_S = 0.1


class PtyBoard:
    """`port` is a link that survives `unplug` and `plug`, as a name under /dev/serial/by-id does.

    Times are those of time.monotonic. Hold `lock` to read the board or to change it.
    """

    def __init__(self, board: SerialBoard, baud: int, port: Path) -> None:
        self.board, self.port = board, port
        self.lock = threading.RLock()
        self.received: deque[tuple[float, bytes]] = deque(maxlen=LOG_LENGTH)  # as the host wrote them
        self.is_stalled = False  # takes no input, which then piles up in the pty
        self.is_mute = False
        self.is_garbling = False
        self._line = SerialLine(board, baud)
        self._noise = random.Random(0)
        self._running: tuple[threading.Thread, threading.Event] | None = None
        self.plug()

    def plug(self) -> None:
        if self._running is None:
            master, slave = os.openpty()  # the slave stays open here, or the master would fail between hosts
            tty.setraw(slave)
            os.set_blocking(master, False)
            self.port.symlink_to(os.ttyname(slave))
            stop = threading.Event()
            self._running = threading.Thread(target=self._serve, args=(master, slave, stop), daemon=True), stop
            self._running[0].start()

    def unplug(self) -> None:
        if self._running:
            (thread, stop), self._running = self._running, None
            self.port.unlink(missing_ok=True)
            stop.set()
            thread.join()
            with self.lock:
                self._line.cut(time.monotonic())

    def reset(self) -> None:
        with self.lock:
            self._line.cut(now := time.monotonic())
            self.board.reset(now)

    def _serve(self, master: int, slave: int, stop: threading.Event) -> None:
        try:
            while not stop.is_set():
                with self.lock:
                    replies, event = self._line.read(time.monotonic()), self._line.next_event()
                if replies and not self.is_mute:
                    with suppress(BlockingIOError):
                        os.write(master, self._noise.randbytes(len(replies)) if self.is_garbling else replies)
                wait_s = _IDLE_S if event is None else min(max(event - time.monotonic(), 0.0), _IDLE_S)
                if select.select([] if self.is_stalled else [master], [], [], wait_s)[0] and not self.is_stalled:
                    self._take(master)
        finally:
            os.close(master)
            os.close(slave)

    def _take(self, master: int) -> None:
        with suppress(BlockingIOError), self.lock:
            data, now = os.read(master, 4096), time.monotonic()
            self.received.append((now, data))
            if _KNOWN_RATES.get(termios.tcgetattr(master)[5], self._line.baud) == self._line.baud:
                self._line.write(data, now)
            else:
                self.board.complaints.append("the host's baud rate is not the board's")
