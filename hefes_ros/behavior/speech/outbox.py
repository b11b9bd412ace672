"""Holds a source's requests until shortly before they are due, so that a long speech does not flood the arbiter."""

from collections import deque

from hefes_ros.animation.request import Request
from hefes_ros.behavior.speech.requests import cut_off, speech_requests
from hefes_ros.behavior.speech.style import Style
from hefes_ros.facs.recording import Recording

SENT_AHEAD_S = 1.0


class Outbox:
    def __init__(self, source: str) -> None:
        self._source = source
        self._waiting: deque[Request] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, lips: Recording, start: float, style: Style) -> None:
        self._waiting += speech_requests(lips, start, self._source, lead_s=style.lead_s, intensity=style.intensity)

    def cut_off(self) -> None:
        self._waiting = deque([cut_off(self._source)])

    def due(self, now: float) -> list[Request]:
        """Of those that should have begun already, only the last is still of use."""
        due: list[Request] = []
        while self._waiting and ((start := self._waiting[0].start) is None or start <= now + SENT_AHEAD_S):
            if start is not None and start <= now and due and due[-1].start is not None:
                due.pop()
            due.append(self._waiting.popleft())
        return due
