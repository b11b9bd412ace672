"""A server for each page. They share no origin, token or route, so the participant's has no way to the controls."""

import asyncio
import hmac
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Protocol

from aiohttp import WSMsgType, web

from hefes_ros.base.errors import HefesError
from hefes_ros.experiment.page import SILENCE_S
from hefes_ros.experiment.protocol import OPERATOR, PARTICIPANT
from hefes_ros.studio.experiment.head import ChosenHead
from hefes_ros.studio.web import Server, add_folder, add_page, json_object, new_app, open_socket

Message = Mapping[str, Any]

MAX_MESSAGES_A_SECOND = 2000
_MOST_MESSAGE_BYTES = 4096
_MOST_UNSENT = 2000
_PING_S = 0.1
_FOLDER = Path(__file__).parent


class Listener(Protocol):
    """It is called on the servers' threads."""

    def now(self) -> float: ...
    def opened(self, role: str) -> None: ...
    def closed(self, role: str) -> None: ...
    def heard(self, role: str, message: Message) -> None: ...


class Pages:
    def __init__(self, listener: Listener, tokens: Mapping[str, str], head: ChosenHead | None) -> None:
        self._tokens, self._head = tokens, head
        self._seats = {
            OPERATOR: _Seat(OPERATOR, listener, tokens["tab"]),
            PARTICIPANT: _Seat(PARTICIPANT, listener, ""),
        }
        self._servers = ExitStack()

    def serve(self, operator: tuple[str, int], participant: tuple[str, int]) -> dict[str, str]:
        """Returns each page's link."""
        links = {}
        for (role, seat), (host, port) in zip(self._seats.items(), (operator, participant), strict=True):
            app = new_app(_MOST_MESSAGE_BYTES)
            add_page(app, "/", _FOLDER / role / "index.html")
            add_folder(app, "/page", _FOLDER / role)
            add_folder(app, "/shared", _FOLDER / "shared")
            app.router.add_get("/link", seat.serve)
            if self._head and role == PARTICIPANT:
                self._head.stream.add_to(app)
            server = self._servers.enter_context(Server(app, host, port, self._tokens[role]))
            links[role] = server.link + (f"#{seat.key}" if seat.key else "")
        return links

    def send(self, role: str, message: Message) -> None:
        self._seats[role].send(message)

    def close(self) -> None:
        self._servers.close()


class _Seat:
    """It holds one page at a time, and a second cannot push the first out.

    Every tab of a browser has the token's cookie, the participant's too. Only the operator's own tab has the `key`.
    """

    def __init__(self, role: str, listener: Listener, key: str) -> None:
        self._role, self._listener, self.key = role, listener, key
        self._holder: tuple[asyncio.AbstractEventLoop, asyncio.Queue[Message], web.Request] | None = None
        self._heard_at = 0.0

    def send(self, message: Message) -> None:
        """From any thread. It never waits for the page."""
        if holder := self._holder:
            loop, outbox, request = holder
            act = outbox.put_nowait if outbox.qsize() < _MOST_UNSENT else lambda _: _drop(request)
            with suppress(RuntimeError):  # the server has closed
                loop.call_soon_threadsafe(act, message)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        peer = await open_socket(request, _MOST_MESSAGE_BYTES)
        with suppress(ConnectionError):
            if refusal := self._refusal(request):
                await peer.send_json({"type": "refused", "text": refusal})
                await peer.close()
            else:
                await self._hold(peer, request)
        return peer

    def _refusal(self, request: web.Request) -> str:
        if not hmac.compare_digest(request.query.get("key", "").encode(errors="replace"), self.key.encode()):
            return "Open the whole address that was printed at the start."
        if self._holder and time.monotonic() - self._heard_at < SILENCE_S:
            return "This page is open somewhere else. Close it there first."
        return ""

    async def _hold(self, peer: web.WebSocketResponse, request: web.Request) -> None:
        if self._holder:
            _drop(self._holder[2])
        outbox: asyncio.Queue[Message] = asyncio.Queue()
        holder = self._holder = asyncio.get_running_loop(), outbox, request
        self._heard_at = counted_from = time.monotonic()
        self._listener.opened(self._role)
        sender, count = asyncio.create_task(self._send_all(peer, outbox)), 0
        try:
            async for received in peer:
                self._heard_at, count = time.monotonic(), count + 1
                if self._heard_at > counted_from + 1.0:
                    counted_from, count = self._heard_at, 0
                if self._holder is not holder or received.type is not WSMsgType.TEXT or count > MAX_MESSAGES_A_SECOND:
                    break
                with suppress(HefesError):
                    self._listener.heard(self._role, json_object(received.data))
        finally:
            sender.cancel()
            if self._holder is holder:
                self._holder = None
                self._listener.closed(self._role)

    async def _send_all(self, peer: web.WebSocketResponse, outbox: "asyncio.Queue[Message]") -> None:
        async def ping() -> None:
            while True:
                await peer.send_json({"type": "ping", "sent": self._listener.now()})
                await asyncio.sleep(_PING_S)

        async def pass_on() -> None:
            while True:
                await peer.send_json(await outbox.get())

        await asyncio.gather(ping(), pass_on(), return_exceptions=True)


def _drop(request: web.Request) -> None:
    if request.transport:
        request.transport.abort()
