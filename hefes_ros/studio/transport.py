"""Plays the editor's timeline on the player: play, pause, seek, and edits that take effect under way."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from hefes_ros.base.errors import HefesError
from hefes_ros.studio.face import PLAYING_SOURCES, Face, Goal, Steering

_LOAD_PATIENCE_S = 60.0
_END_PATIENCE_S = 2.0
_ROOM_TO_PAUSE_S = 0.5  # a goal begins by playing, and must not reach its end before it is paused


@dataclass(eq=False)
class _Playing:
    goal: Goal
    duration: float
    begun: "asyncio.Future[None]"
    ended: "asyncio.Future[str]"


class Transport:
    """Its methods run on the server's loop."""

    def __init__(self, face: Face, on_problem: Callable[[str], object]) -> None:
        self._face, self._on_problem = face, on_problem
        self._sources = cycle(PLAYING_SOURCES)
        self._playing: _Playing | None = None
        self._turn = asyncio.Lock()
        self._position, self._position_at = 0.0, 0.0
        self._speed = 1.0
        self.stops = 0  # counted, so that what was asked for before a stop does not begin after it
        self.is_paused = False
        self.page: object = None  # the one that began it

    @property
    def ends_by_itself(self) -> bool:
        return self._playing is None or not (self.is_paused or self._playing.goal.loop)

    def describe(self) -> dict[str, Any]:
        if self._playing is None:
            return {"state": "stopped"}
        return {"state": "paused" if self.is_paused else "playing", "position": round(self._now_at(), 3)}

    async def load(
        self, text: str, duration: float, speed: float, loop: bool, position: float | None, is_paused: bool
    ) -> None:
        """Without a position it is an edit, which takes over where and as the present goal is, if there is one."""
        stops = self.stops
        async with self._turn:
            old = self._playing
            if stops != self.stops or (position is None and old is None):
                return
            first = min(self._now_at() if position is None else position, max(duration - _ROOM_TO_PAUSE_S, 0.0))
            new = await self._begin(Goal(text, next(self._sources), first, speed, loop), duration)
            if stops != self.stops:
                await self._end(new)
                return
            if position is not None:
                self.is_paused = is_paused
            self._set_position(self._now_at() if position is None else position)
            self._playing, self._speed = new, speed
            new.ended.add_done_callback(lambda _: self._on_ended(new))
            with suppress(HefesError):  # it may have reached its end
                if self.is_paused:
                    await self._steer(new, "pause")
                if old or self.is_paused:
                    await self._steer(new, "seek", self._now_at())  # it was asked for where the old one was then
            if old:
                await self._end(old)

    async def steer(self, command: Steering, value: float) -> None:
        async with self._turn:
            if (playing := self._playing) is None:
                return
            await self._steer(playing, command, min(value, playing.duration) if command == "seek" else value)
            self._set_position(value if command == "seek" else self._now_at())
            self.is_paused = {"pause": True, "resume": False}.get(command, self.is_paused)
            self._speed = value if command == "speed" else self._speed

    def stop(self) -> None:
        self.stops += 1
        if playing := self._playing:
            self._playing = None
            self._face.stop_playing(playing.goal.source)

    async def _begin(self, goal: Goal, duration: float) -> _Playing:
        loop = asyncio.get_running_loop()

        def on_position(position: float) -> None:
            if not new.begun.done():
                new.begun.set_result(None)
            elif new is self._playing and not self._turn.locked() and not self.is_paused:
                self._set_position(position)

        def from_any_thread(position: float) -> None:
            with suppress(RuntimeError):  # the server has closed
                loop.call_soon_threadsafe(on_position, position)

        new = _Playing(
            goal, duration, loop.create_future(), asyncio.wrap_future(self._face.play(goal, from_any_thread))
        )
        new.ended.add_done_callback(lambda ended: ended.cancelled() or ended.exception())  # marks it as seen
        awaited: list[asyncio.Future[Any]] = [new.begun, new.ended]
        await asyncio.wait(awaited, timeout=_LOAD_PATIENCE_S, return_when=asyncio.FIRST_COMPLETED)
        if new.ended.done():
            new.ended.result()
        elif not new.begun.done():
            await self._end(new)
            raise HefesError(f"the player did not load the timeline within {_LOAD_PATIENCE_S:g} s")
        return new

    async def _end(self, playing: _Playing) -> None:
        self._face.stop_playing(playing.goal.source)
        await asyncio.wait([playing.ended], timeout=_END_PATIENCE_S)

    async def _steer(self, playing: _Playing, command: Steering, value: float = 0.0) -> None:
        await asyncio.wrap_future(self._face.steer(playing.goal.source, command, value))

    def _on_ended(self, playing: _Playing) -> None:
        if playing is self._playing:
            self._playing = None
            if not playing.ended.cancelled() and (error := playing.ended.exception()):
                self._on_problem(f"Playing ended: {error}")

    def _set_position(self, position: float) -> None:
        self._position, self._position_at = position, time.monotonic()

    def _now_at(self) -> float:
        position = self._position + (0.0 if self.is_paused else (time.monotonic() - self._position_at) * self._speed)
        if (playing := self._playing) is None:
            return position
        if playing.goal.loop and not self.is_paused and playing.duration:
            return position % playing.duration
        return min(position, playing.duration)
