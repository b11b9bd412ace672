"""How a long job reports, and how it is stopped."""

import threading
from collections.abc import Callable


class Stopped(Exception):
    """The job was asked to stop, and has cleaned up."""


class Progress:
    def __init__(self, say: Callable[[str], object] = lambda _: None, stop: threading.Event | None = None) -> None:
        self._say, self._stop = say, stop or threading.Event()
        self._last_line = ""

    def report(self, work: str, share: float = 0.0) -> None:
        """Says a line at the start and at each quarter. Raises Stopped when it is time to stop."""
        self.pause(0.0)
        quarters = min(int(4 * share), 4)
        line = f"{work}: {25 * quarters}%" if quarters else f"{work}..."
        if line != self._last_line:
            self._last_line = line
            self._say(line)

    def tell(self, line: str) -> None:
        self._say(line)

    def pause(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Stopped
