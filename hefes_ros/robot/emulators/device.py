"""What every emulated board has: outputs, a log of them, and a wire that takes time."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

LOG_LENGTH = 200_000


class Command(NamedTuple):
    time: float  # when its last byte had crossed the wire
    output: Hashable
    position: float | None  # microseconds or counts; None is off


class Board:
    def __init__(self) -> None:
        self.outputs: dict[Hashable, float] = {}  # those that are on
        self.log: deque[Command] = deque(maxlen=LOG_LENGTH)
        self.complaints: deque[str] = deque(maxlen=1000)  # input that broke the protocol

    def put(self, time: float, output: Hashable, position: float | None) -> None:
        if position is None:
            self.outputs.pop(output, None)
        else:
            self.outputs[output] = position
        self.log.append(Command(time, output, position))

    def reset(self, time: float) -> None:
        """A dip in the supply."""
        for output in list(self.outputs):
            self.put(time, output, None)


class SerialBoard(Board, ABC):
    reply_delay_s = 0.0001

    @abstractmethod
    def message_size(self, received: bytearray) -> int:
        """How many of these bytes make the first message, or 0 if it is not all there."""

    @abstractmethod
    def obey(self, message: bytes, time: float) -> bytes:
        """Returns the reply."""


class SerialLine:
    """Both directions of an 8N1 line, on the caller's clock."""

    def __init__(self, board: SerialBoard, baud: int) -> None:
        self.board, self.baud = board, baud
        self._byte_s = 10 / baud
        self._received = bytearray()
        self._sending: deque[tuple[float, bytes]] = deque()
        self.busy_until = self._reply_busy_until = 0.0
        self._messages: deque[tuple[float, bytes]] = deque()

    def write(self, data: bytes, now: float) -> None:
        self.busy_until = max(self.busy_until, now) + len(data) * self._byte_s
        self._received += data
        while self._received and (size := self.board.message_size(self._received)):
            message = bytes(self._received[:size])
            del self._received[:size]
            self._messages.append((self.busy_until - len(self._received) * self._byte_s, message))
        del self._received[:-4096]

    def advance(self, now: float) -> None:
        while self._messages and self._messages[0][0] <= now:
            time, message = self._messages.popleft()
            if reply := self.board.obey(message, time):
                start = max(self._reply_busy_until, time + self.board.reply_delay_s)
                self._reply_busy_until = start + len(reply) * self._byte_s
                self._sending.append((self._reply_busy_until, reply))

    def read(self, now: float) -> bytes:
        self.advance(now)
        replies = b""
        while self._sending and self._sending[0][0] <= now:
            replies += self._sending.popleft()[1]
        return replies

    def next_event(self) -> float | None:
        """When the last message now on the wire will have arrived, or else the next reply."""
        return self._messages[-1][0] if self._messages else self._sending[0][0] if self._sending else None

    def cut(self, now: float) -> None:
        """Loses whatever is still on its way."""
        self.advance(now)
        self._received.clear()
        self._messages.clear()
        self._sending.clear()
        self.busy_until = self._reply_busy_until = now
