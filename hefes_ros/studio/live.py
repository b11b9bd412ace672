"""The WebSocket `/live`: the face's state to each page, and the page's hands to the face.

A page gets the next state only when it has answered the last with `{"do": "next"}`, and then only the parts that have
changed. So a stalled page has at most one message waiting, and its answers show that it lives.
"""

import asyncio
import time
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.studio.asked import Asked
from hefes_ros.studio.face import Face
from hefes_ros.studio.hands import Hands
from hefes_ros.studio.reports import SILENCE_S, Reports
from hefes_ros.studio.transport import Transport
from hefes_ros.studio.web import open_socket

MAX_PAGES = 32
_PERIOD_S = 0.02
_SLOW_PERIOD_S = 0.08  # for tables and meters
_KEEP_ALIVE_S = 0.4
_WATCH_S = 0.1


class Page:
    def __init__(self, name: str, is_bare: bool) -> None:
        self.name, self.is_bare = name, is_bare
        self.wants_robot = False
        self.heard_at = time.monotonic()
        self.is_ready = asyncio.Event()
        self.problem: dict[str, Any] | None = None

    def complain(self, text: str) -> None:
        self.problem = {"text": text, "at": time.monotonic()}


class Live:
    def __init__(self, face: Face, reports: Reports, hands: Hands) -> None:
        self._face, self._reports, self._hands = face, reports, hands
        self.transport = Transport(face, self._tell_all)
        self._pages: set[Page] = set()
        self._keeper: asyncio.Task[None] | None = None

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._pages) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"The limit of {MAX_PAGES} open pages is reached.")
        peer, page = await open_socket(request), Page(request.query.get("page", ""), "bare" in request.query)
        self._pages.add(page)
        if self._keeper is None:
            self._keeper = asyncio.create_task(self._keep_watch())
        telling = asyncio.create_task(self._tell(peer, page))
        try:
            async for message in peer:
                page.heard_at = time.monotonic()
                try:
                    self._obey(page, Asked(message.data if message.type is WSMsgType.TEXT else ""))
                except HefesError as error:
                    page.complain(str(error))
        finally:
            telling.cancel()
            self._pages.remove(page)
            self._hands.let_go(page)
        return peer

    def let_go_of_all(self) -> None:
        self._hands.let_go()
        self.transport.stop()

    def _obey(self, page: Page, asked: Asked) -> None:
        now, deed = time.monotonic(), asked.text("do")
        if deed == "next":
            page.is_ready.set()
        elif deed == "pad":
            self._hands.feel(page, asked.point("point"), now)
        elif deed == "pose":
            self._hands.pose(page, asked.values("values"), now)
        elif deed == "jog":
            self._hands.jog(page, asked.values("positions"), now)
        elif deed == "release":
            self._hands.let_go(page, [asked.text("what")])
        elif deed == "view":
            page.wants_robot = asked.flag("robot")
        else:
            raise HefesError(f"unknown command {quoted(deed)}")

    async def _tell(self, peer: web.WebSocketResponse, page: Page) -> None:
        told: dict[str, Any] = {}
        told_at = slow_at = float("-inf")
        with suppress(ConnectionError):
            while True:
                now = time.monotonic()
                state: dict[str, Any] = {"pose": self._reports.pose(now)}
                if not page.is_bare:
                    state |= {"transport": self._transport_for(page), "held": self._hands.held_by(page)}
                if not page.is_bare and now - slow_at >= _SLOW_PERIOD_S:
                    state, slow_at = state | self._slow_state(page, now), now
                if page.wants_robot:
                    positions = self._reports.servos(self._hands.jogged, now)["positions"]
                    state["robotPose"] = await asyncio.to_thread(self._reports.shown_by, positions, state["pose"] or {})
                changes = {key: value for key, value in state.items() if key not in told or told[key] != value}
                if changes or now - told_at >= _KEEP_ALIVE_S:
                    told, told_at = told | changes, now
                    page.is_ready.clear()
                    await peer.send_json(changes)
                    await page.is_ready.wait()
                await asyncio.sleep(max(now + _PERIOD_S - time.monotonic(), 0.002))

    def _slow_state(self, page: Page, now: float) -> dict[str, Any]:
        reports = self._reports
        return {
            "setup": reports.setup,
            "library": reports.library(),
            "method": self._face.seen.method,
            "standing": reports.standing(),
            "robot": reports.robot(now),
            "servos": reports.servos(self._hands.jogged, now),
            "problem": page.problem,
        }

    def _transport_for(self, page: Page) -> dict[str, Any]:
        return self.transport.describe() | {"mine": self.transport.page == page.name}

    async def _keep_watch(self) -> None:
        """Runs while a page is open."""
        self._face.watch(True)
        was_estopped = None
        while self._pages:
            now = time.monotonic()
            for page in self._pages:
                if now - page.heard_at > SILENCE_S:
                    self._hands.let_go(page)
            self._hands.renew(now)
            is_estopped = self._face.seen.is_estopped
            if is_estopped and was_estopped is False:  # or the robot would leap back to it all on the reset
                self.let_go_of_all()
            was_estopped = is_estopped
            self._end_orphaned_playing(now)
            await asyncio.sleep(_WATCH_S)
        self._face.watch(False)
        self._keeper = None
        self._end_orphaned_playing(time.monotonic())

    def _end_orphaned_playing(self, now: float) -> None:
        """A pause needs its page alive, and a loop needs it open. Anything else plays to its end."""
        owners = [page for page in self._pages if page.name == self.transport.page]
        is_tended = any(not self.transport.is_paused or now - page.heard_at <= SILENCE_S for page in owners)
        if not (is_tended or self.transport.ends_by_itself):
            self.transport.stop()

    def _tell_all(self, text: str) -> None:
        for page in self._pages:
            page.complain(text)
