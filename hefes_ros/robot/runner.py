"""Runs a head in real time. Input is sent by the thread that brings it; this one carries motion on between inputs."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from hefes_ros.robot.head import Head
from hefes_ros.robot.i2c_port import I2cPort
from hefes_ros.robot.parts import Line
from hefes_ros.robot.port import Port
from hefes_ros.robot.serial_port import SerialPort


def hardware_port(line: Line) -> Port:
    board = line.board
    return I2cPort(board.port, board.address) if board.driver.is_i2c else SerialPort(board.port, board.baud)


class Runner:
    """`after_step` is called on the runner's thread, without the lock, at least ten times a second."""

    def __init__(
        self, head: Head, after_step: Callable[[], None] = lambda: None, on_failure: Callable[[], None] = lambda: None
    ) -> None:
        self.head, self._after_step, self._on_failure = head, after_step, on_failure
        self.lock = threading.Lock()
        self.failure: Exception | None = None
        self._alarm = threading.Event()
        self._wake_at, self._frames_seen = -math.inf, 0
        self._give_up_at: float | None = None
        self._has_finished = False
        self._thread = threading.Thread(target=self._run, name="servos", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def command(self, names: Sequence[str], values: Sequence[float]) -> None:
        with self.lock:
            if self.head.is_active and self.failure is None:
                self.head.command(names, values, now := time.monotonic())
                if self.head.step(now) < self._wake_at or self.head.frames != self._frames_seen:
                    self._alarm.set()

    @contextmanager
    def changing(self) -> Iterator[float]:
        """Gives the time, for one change to the head. The thread acts on it at once."""
        with self.lock:
            try:
                yield time.monotonic()
            finally:
                self._alarm.set()

    def finish(self) -> None:
        """Parks the head and then closes its ports, in the background."""
        with self.changing() as now:
            self.head.park()
            self._give_up_at = self._give_up_at or now + self.head.parking_time_s()

    def carry_on(self) -> bool:
        """Takes `finish` back, unless the ports are closing already. The head still parks."""
        with self.lock:
            self._give_up_at = None
            return not self._has_finished and self.failure is None

    def wait(self, timeout_s: float | None = None) -> bool:
        """Returns whether it has finished."""
        self._thread.join(timeout_s)
        return not self._thread.is_alive()

    def _run(self) -> None:
        try:
            while self._step():
                self._after_step()
                self._alarm.wait(self._wake_at - time.monotonic())
                self._alarm.clear()
        except Exception as error:
            self.failure = error
            self._on_failure()
        finally:
            with self.lock:
                self.head.close()
        self._after_step()

    def _step(self) -> bool:
        with self.lock:
            self._wake_at = self.head.step(now := time.monotonic())
            self._frames_seen = self.head.frames
            self._has_finished = self._give_up_at is not None and (now >= self._give_up_at or self.head.is_settled())
            return not self._has_finished
