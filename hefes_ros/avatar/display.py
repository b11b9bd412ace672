"""Draws the newest pose on a thread of its own, for a window and for a stream, and only while somebody looks."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Protocol

import numpy as np

from hefes_ros.avatar.follower import Follower
from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.avatar.progress import Progress, Stopped
from hefes_ros.avatar.view import has_screen
from hefes_ros.avatar.window import Window
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, Floats

if TYPE_CHECKING:
    from hefes_ros.avatar.head import Head
    from hefes_ros.avatar.moving_skin import MovingSkin
    from hefes_ros.avatar.renderer import Renderer

MAX_NAMES = 512
REPEAT_PERIOD_S = 0.2  # a still face is sent again, for those who subscribe late or lose a frame
_RETRY_PERIOD_S = 20.0


class Audience(Protocol):
    def is_watching(self) -> bool: ...
    def send(self, frame: np.ndarray) -> None: ...
    def inform(self, text: str) -> None: ...
    def warn(self, text: str) -> None: ...


def read_pose(names: Sequence[str], values: Sequence[float]) -> Floats:
    """Channels that the avatar lacks are ignored, and those left out are at rest."""
    if len(names) != len(values):
        raise HefesError(f"it has {len(names)} names but {len(values)} values")
    if len(names) > MAX_NAMES:
        raise HefesError(f"it passes the limit of {MAX_NAMES} names")
    matrix = STANDARD.layout(names, ignore_unknown=True).matrix
    used = np.where(matrix.any(axis=1), values, 0.0)
    if not np.isfinite(used).all():
        raise HefesError(f"{names[int(np.isfinite(used).argmin())][:64]} is not a finite number")
    return STANDARD.clamp(used @ matrix)


class Display:
    def __init__(
        self,
        audience: Audience,
        size: tuple[int, int],
        rate: float,
        window: bool,
        advice: str,
        load_head: Callable[[Progress], "Head"],
        skin: str = "blendshape",
    ) -> None:
        """`advice` tells how to see the face without a window. `load_head` is called once somebody looks."""
        self._load_head, self._skin = load_head, skin
        self._audience, self._size, self._period_s = audience, size, 1 / rate
        self._wants_window, self._advice = window, advice
        self._window: Window | None = None
        self._follower = Follower()
        self._changed, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="avatar")
        self._thread.start()

    def show(self, pose: Floats) -> None:
        if self._follower.hear(pose, time.monotonic()):
            self._changed.set()

    def close(self) -> None:
        self._stop.set()
        self._changed.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            require_avatar()
        except HefesError as error:
            self._audience.warn(f"No avatar: {error}")
            return
        with suppress(Stopped), ExitStack() as cleanup:
            cleanup.callback(lambda: self._window and self._window.close())
            if self._wants_window and has_screen():
                self._window = Window(*self._size)
            elif self._wants_window:
                self._audience.inform(f"No screen, so no window. {self._advice}")
            head, renderer = self._first_renderer()
            self._draw_until_stopped(cleanup.enter_context(renderer), self._moving_skin(head))

    def _first_renderer(self) -> tuple["Head", "Renderer"]:
        """Waits until one is needed. What is missing may be supplied meanwhile, so it keeps trying."""
        progress, problem = Progress(self._audience.inform, self._stop), ""
        while True:
            self._wait_for(lambda: self._has_window() or self._audience.is_watching())
            from hefes_ros.avatar.renderer import Renderer

            try:
                head = self._load_head(progress)
                return head, Renderer(head, *self._size)
            except HefesError as error:
                if str(error) != problem:
                    self._audience.warn(f"No avatar: {error}")
                progress, problem = Progress(stop=self._stop), str(error)
            progress.pause(_RETRY_PERIOD_S)

    def _moving_skin(self, head: "Head") -> "MovingSkin":
        from hefes_ros.avatar.moving_skin import MovingSkin

        try:
            return MovingSkin(head, self._skin)
        except HefesError as error:
            self._audience.warn(f"No {self._skin} skin, so blendshapes move the face: {error}")
            return MovingSkin(head)

    def _draw_until_stopped(self, renderer: "Renderer", skin: "MovingSkin") -> None:
        drawn, drawn_s, due_s = None, 0.0, 0.0
        while True:
            self._wait_for(lambda: self._has_window() or self._audience.is_watching())
            due_s = max(due_s + self._period_s, time.monotonic() + self._period_s / 2)
            self._changed.clear()
            if (pose := self._follower.pose(time.monotonic())) is not drawn or not skin.is_at_rest:
                now_s = time.monotonic()
                # Time spent at rest must not count, or the skin would be past its follow-through at once.
                offsets = skin.step(pose, self._period_s if skin.is_at_rest else now_s - drawn_s)
                frame, drawn, drawn_s = renderer.render(pose, offsets), pose, now_s
                if self._window:
                    self._window.show(frame)
            if self._audience.is_watching():
                self._audience.send(frame)
            is_still = skin.is_at_rest and pose is self._follower.heard
            if not self._stop.wait(max(due_s - time.monotonic(), 0.0)) and is_still:
                self._changed.wait(REPEAT_PERIOD_S)

    def _wait_for(self, condition: Callable[[], bool]) -> None:
        while not self._stop.is_set():
            if condition():
                return
            self._stop.wait(REPEAT_PERIOD_S)
        raise Stopped

    def _has_window(self) -> bool:
        if self._window and self._window.has_ended:
            cause, self._window = self._window.close(), None
            self._audience.inform(f"No window: {cause}. {self._advice}")
        return self._window is not None and self._window.is_open
