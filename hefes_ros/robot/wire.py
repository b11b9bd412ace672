"""Paced writes, and questions that wait for their answers without blocking.

Whatever waits is a generator, which yields the time at which it wants to go on. It may be resumed sooner.
"""

from collections.abc import Generator, Sequence
from typing import TypeVar

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading
from hefes_ros.robot.port import Port, PortError

T = TypeVar("T")
Waiting = Generator[float, None, T]

BLOCKED_S = 1.0  # a port that takes no data for this long is reopened
_CLOCK_MARGIN = 1.02  # a board's baud clock may run this much slower than it should
_LOOK_AGAIN_S = 0.001
_QUIET_S = 0.05
_MOST_KEPT_BYTES = 4096


class Wire:
    def __init__(self, port: Port, protocol: Protocol) -> None:
        self.port = port
        self.now = 0.0
        self.free_at = 0.0
        self.heard_noise = False  # whether the last unanswered question drew bytes that made no sense
        self._byte_s = protocol.byte_s
        self._replies_are_anonymous = not protocol.has_checksum
        self._owes_replies = False

    def sleep(self, seconds: float) -> Waiting[None]:
        until = self.now + seconds
        while self.now < until:
            yield until

    def wait_until_clear(self) -> Waiting[None]:
        """Returns when a write would go straight onto the wire. Nothing is written at any other time."""
        while self.now < self.free_at:
            yield self.free_at
        since = self.now
        while not self.port.is_clear():
            if self.now - since > BLOCKED_S:
                raise PortError("its port takes no data: the board or its adapter has hung, or flow control is on")
            yield self._next_look(since)

    def write(self, data: bytes) -> None:
        if data:
            self.port.write(data)
            self.free_at = self.now + len(data) * self._byte_s * _CLOCK_MARGIN

    def send(self, data: bytes) -> Waiting[None]:
        if data:
            yield from self.wait_until_clear()
            self.write(data)

    def ask(self, query: Query, timeouts_s: Sequence[float]) -> Waiting[Reading | None]:
        """One try for each timeout."""
        for timeout_s in timeouts_s:
            yield from self.wait_until_clear()
            self.port.read()
            self.write(query.data)
            if reading := (yield from self.answer(query, timeout_s)):
                return reading
        return None

    def answer(self, query: Query, timeout_s: float) -> Waiting[Reading | None]:
        """Waits for the answer to a question that has just been written."""
        due = max(self.now, self.free_at) + query.reply_size * self._byte_s
        if due > self.now:
            yield due + _LOOK_AGAIN_S / 2
        received = b""
        while (reading := query.parse(received := (received + self.port.read())[-_MOST_KEPT_BYTES:])) is None:
            if self.now >= due + timeout_s:
                self.heard_noise = bool(received.replace(query.data, b""))
                self._owes_replies = True
                return None
            yield min(self._next_look(due), due + timeout_s)
        if self._owes_replies and self._replies_are_anonymous:
            yield from self._wait_for_quiet()
        self._owes_replies = False
        return reading

    def _wait_for_quiet(self) -> Waiting[None]:
        """Late answers to earlier questions may follow, and would be taken for another servo's."""
        for _ in range(40):
            yield from self.sleep(_QUIET_S + 10 * self._byte_s)
            if not self.port.read():
                return

    def _next_look(self, since: float) -> float:
        return max(self.now, since) + _LOOK_AGAIN_S + max(0.0, self.now - since) / 4
