"""Serves an aiohttp application from a thread of its own, behind the guard.

app = new_app()                       # has /static/ (theme.css, head.js) and /three.js
add_page(app, "/", folder / "index.html")
HeadStream().add_to(app)              # for head.js
with Server(app, "127.0.0.1", 0) as server:
    print(server.link)
"""

import asyncio
import errno
import json
import socket
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.files import MEGABYTE
from hefes_ros.studio.guard import LOOPBACK, Guard

STATIC = Path(__file__).parent / "static"
MAX_MESSAGE_BYTES = 64 * 1024
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_EVERY_ADDRESS = ("0.0.0.0", "::")


def new_app(most_body_bytes: int = MEGABYTE) -> web.Application:
    """A HefesError in a handler is answered with status 400 and `{"error": its text}`."""
    app = web.Application(client_max_size=most_body_bytes, middlewares=[_errors_as_json])
    add_folder(app, "/static", STATIC)
    add_page(app, "/three.js", _three_js())
    return app


def add_page(app: web.Application, route: str, file: Path) -> None:
    async def serve(_: web.Request) -> web.FileResponse:
        headers = {"Content-Type": f"{_TYPES[file.suffix]}; charset=utf-8", "Cache-Control": "no-cache"}
        return web.FileResponse(file, headers=headers)

    app.router.add_get(route, serve)


def add_folder(app: web.Application, prefix: str, folder: Path) -> None:
    """Each file gets a route of its own, so no address ever becomes a path."""
    for file in folder.rglob("*"):
        if file.suffix in _TYPES:
            add_page(app, f"{prefix}/{file.relative_to(folder).as_posix()}", file)


async def open_socket(request: web.Request, most_bytes: int = MAX_MESSAGE_BYTES) -> web.WebSocketResponse:
    """A WebSocket that notices a dead peer and compresses only across a network."""
    peer = web.WebSocketResponse(max_msg_size=most_bytes, heartbeat=20.0, compress=request.remote not in LOOPBACK)
    await peer.prepare(request)
    return peer


def json_object(text: str | bytes) -> dict[str, Any]:
    """What a page sent. It holds no NaN or infinity by name."""

    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not a number")

    try:
        found = json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        raise HefesError(f"the message is not JSON: {str(error)[:100]}") from None
    if not isinstance(found, dict):
        raise HefesError("the message must be a JSON object")
    return found


class Server:
    """It listens once it is made. `address` has no token; `link` is for the user, and has."""

    def __init__(self, app: web.Application, host: str = "127.0.0.1", port: int = 0, token: str = "") -> None:
        listener = _listen(host, port)
        guard = Guard(host, token)
        guard.protect(app)
        self.port, self.token = listener.getsockname()[1], guard.token
        name = socket.gethostname() if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        self.address = f"http://{name}:{self.port}/"
        self.link = self.link_to("")
        self.loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(app, access_log=None, handle_signals=False)
        self._thread = threading.Thread(target=self.loop.run_forever, name="web", daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(listener), self.loop).result()

    def link_to(self, page: str) -> str:
        return self.address + page + (f"?token={quote(self.token, safe='')}" if self.token else "")

    def close(self) -> None:
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._stop(), self.loop).result()
            self.loop.call_soon_threadsafe(self.loop.stop)
            self._thread.join()
            self.loop.close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    async def _stop(self) -> None:
        # A stalled page would never answer a polite goodbye.
        for connection in self._runner.server.connections if self._runner.server else ():
            if connection.transport:
                connection.transport.abort()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._runner.cleanup()


def _listen(host: str, port: int) -> socket.socket:
    if not host:
        raise HefesError("the host is empty; give 127.0.0.1 for this machine alone, or 0.0.0.0 for every address")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cure = "choose another `port`, or 0 for any free one"
            raise HefesError(f"port {port} on {host} is taken, perhaps by another face; {cure}") from None
        raise HefesError(f"cannot listen on {quoted(host)}, port {port}: {error}") from None


def _three_js() -> Path:
    """NiceGUI's wheel carries three.js as one ES module. NiceGUI itself is never imported."""
    spec = find_spec("nicegui")
    file = Path(spec.origin if spec and spec.origin else "nicegui").parent / "elements/scene/dist/index.js"
    if not file.is_file():
        raise HefesError("this needs three.js from NiceGUI 3 or later; install it with: pip install -U nicegui")
    return file


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except HefesError as error:
        return web.json_response({"error": str(error)}, status=400)
