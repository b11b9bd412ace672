"""What the timeline editor asks of the server. All that may take a while runs off the server's loop."""

import asyncio
import threading
from dataclasses import replace
from typing import cast, get_args

from aiohttp import web

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.robot.calibration import Calibration
from hefes_ros.studio import charts
from hefes_ros.studio.asked import Asked
from hefes_ros.studio.documents import text_of
from hefes_ros.studio.face import Seen, Steering
from hefes_ros.studio.shelf import Shelf, WouldOverwrite
from hefes_ros.studio.transport import Transport
from hefes_ros.timeline.playback import FASTEST, SLOWEST
from hefes_ros.timeline.timeline import MAX_DURATION_S, Stage, Timeline


class TimelineRoutes:
    def __init__(self, seen: Seen, transport: Transport, shelf: Shelf, calibration: Calibration | None) -> None:
        self._seen, self._transport, self._shelf, self._calibration = seen, transport, shelf, calibration
        self._stage = Stage.of({}, calibration)
        self._resolving = threading.Lock()
        self._last: tuple[object, str, Timeline] | None = None  # charts, keys and playing ask for the same one

    def add_to(self, app: web.Application) -> None:
        for name in ("list", "open", "save", "chart", "keys", "play", "steer", "stop"):
            app.router.add_post(f"/api/timelines/{name}", getattr(self, f"_{name}"))

    async def _list(self, _: web.Request) -> web.Response:
        shelf = self._shelf
        listing = {"folder": str(shelf.folder), "own": list(shelf.files()), "examples": list(shelf.files(True))}
        return web.json_response(listing)

    async def _open(self, request: web.Request) -> web.Response:
        asked = await Asked.by(request)
        document, revision = await asyncio.to_thread(self._shelf.open, asked.text("name"), asked.flag("example"))
        return web.json_response({"document": document, "revision": revision})

    async def _save(self, request: web.Request) -> web.Response:
        asked = await Asked.by(request)
        arguments = asked.text("name"), asked.fields.get("document"), asked.text("revision")
        try:
            name, revision = await asyncio.to_thread(self._shelf.save, *arguments)
        except WouldOverwrite as doubt:
            return web.json_response({"question": str(doubt), "revision": doubt.revision})
        return web.json_response({"name": name, "revision": revision})

    async def _chart(self, request: web.Request) -> web.Response:
        asked = await Asked.by(request)
        window = asked.number("start", 0), asked.number("end", 0)
        _, timeline = await asyncio.to_thread(self._resolved, asked)
        return web.json_response(await asyncio.to_thread(charts.chart, timeline, self._calibration, *window))

    async def _keys(self, request: web.Request) -> web.Response:
        asked = await Asked.by(request)
        _, timeline = await asyncio.to_thread(self._resolved, asked)
        return web.json_response({"keys": await asyncio.to_thread(charts.keys_of, timeline, asked.text("channel"))})

    async def _play(self, request: web.Request) -> web.Response:
        asked, transport = await Asked.by(request), self._transport
        speed, page, stops = asked.number("speed", SLOWEST, FASTEST), asked.text("page"), transport.stops
        position = asked.number("position", 0, MAX_DURATION_S) if asked.has("position") else None
        text, timeline = await asyncio.to_thread(self._resolved, asked)
        if stops == transport.stops and (position is not None or transport.page == page):
            transport.page = page
            await transport.load(text, timeline.duration, speed, asked.flag("loop"), position, asked.flag("paused"))
        return web.json_response(transport.describe())

    async def _steer(self, request: web.Request) -> web.Response:
        asked = await Asked.by(request)
        if (command := asked.text("command")) not in get_args(Steering):
            raise HefesError(f"unknown command {quoted(command)}")
        await self._transport.steer(cast(Steering, command), asked.number("value", 0) if asked.has("value") else 0.0)
        return web.json_response(self._transport.describe())

    async def _stop(self, _: web.Request) -> web.Response:
        self._transport.stop()
        return web.json_response(self._transport.describe())

    def _resolved(self, asked: Asked) -> tuple[str, Timeline]:
        with self._resolving:
            document, expressions = asked.fields.get("document"), self._seen.expressions
            if self._last is None or self._last[0] != (document, expressions):
                text = text_of(document, self._shelf.folder, is_for_playing=True)
                timeline = charts.resolve(text, replace(self._stage, expressions=expressions))
                self._last = (document, expressions), text, timeline
            return self._last[1:]
