"""What is known of a page in a browser: whether it is there and in view, and how its clock stands to ours."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

from hefes_ros.base.errors import HefesError
from hefes_ros.experiment.delivery import Moment

SILENCE_S = 5.0
_PINGS_KEPT = 40
_CLOCK_SLACK_S = 0.02  # some browsers round their clock to a frame


class Page:
    def __init__(self, role: str) -> None:
        self.role = role
        self.is_open = self.is_visible = False
        self.head_problem = "it is loading"
        self.answered_ping_of = -math.inf  # it was alive after this time
        self._heard_at = -math.inf
        self._offsets: deque[tuple[float, float]] = deque(maxlen=_PINGS_KEPT)  # each after its largest error

    def take_pong(self, sent: float, page_ms: float, received: float) -> None:
        """The page read its clock between the two times, so their middle is wrong by half the round trip at most."""
        error, offset = (received - sent) / 2, (sent + received) / 2 - page_ms / 1000
        best_error, best_offset = min(self._offsets, default=(math.inf, 0.0))
        if error < 0 or abs(offset - best_offset) > error + best_error + _CLOCK_SLACK_S:
            self.forget_clock()  # one of the two has jumped, as a tablet's does in its sleep
        else:
            self._offsets.append((error, offset))
            self.answered_ping_of, self._heard_at = sent, received

    def forget_clock(self) -> None:
        self._offsets.clear()

    @property
    def clock_error(self) -> float | None:
        return min(self._offsets)[0] if self._offsets else None

    def moment(self, page_ms: float) -> Moment:
        if not self._offsets:
            raise HefesError("the page's clock has not been measured yet")
        error, offset = min(self._offsets)
        return Moment(page_ms / 1000 + offset, error)

    def problem(self, now: float) -> str:
        if not self.is_open:
            return f"the {self.role}'s page is not open"
        if now - self._heard_at > SILENCE_S:
            return f"the {self.role}'s page does not answer"
        if not self._offsets:
            return f"the clock of the {self.role}'s page has jumped"
        return "" if self.is_visible else f"the {self.role}'s page is hidden"


def number_in(message: Mapping[str, Any], key: str) -> float:
    value = message.get(key)
    if not isinstance(value, int | float) or isinstance(value, bool) or not abs(value) < 1e15:
        raise HefesError(f"'{key}' must be a finite number")
    return float(value)
