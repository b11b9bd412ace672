"""What the rigging page asks of the server. The page holds the points and areas, and sends them with each question."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from aiohttp import web

from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.base.errors import HefesError
from hefes_ros.studio.asked import Asked
from hefes_ros.studio.mesh_folder import Meshes
from hefes_ros.studio.web import STATIC, add_page

if TYPE_CHECKING:
    from hefes_ros.studio.rig_bench import Bench

_MOST_OPEN = 3


class RigRoutes:
    def __init__(self, meshes: Meshes) -> None:
        self._meshes = meshes
        self._benches: dict[str, Bench] = {}
        self._working = threading.Lock()

    def add_to(self, app: web.Application) -> None:
        add_page(app, "/rig", STATIC / "rig/index.html")
        app.router.add_get("/rig/head/{key}", self._head)
        app.router.add_post("/api/rig/list", partial(self._answer, self._list))
        app.router.add_post("/api/rig/open", partial(self._answer, self._open))
        for name in ("surface", "propose", "area", "preview", "influence", "save"):
            app.router.add_post(f"/api/rig/{name}", partial(self._answer, partial(self._on_bench, name)))

    async def _answer(self, work: Callable[[Asked], Any], request: web.Request) -> web.Response:
        answer = await asyncio.to_thread(work, await Asked.by(request))
        if isinstance(answer, bytes):
            return web.Response(body=answer, content_type="application/octet-stream")
        return web.json_response(answer)

    def _list(self, _: Asked) -> dict[str, Any]:
        return {"folder": str(self._meshes.folder), "names": self._meshes.names()}

    def _open(self, asked: Asked) -> dict[str, Any]:
        with self._working:
            self._benches.pop(asked.text("name"), None)  # its files may have changed
            return self._bench(asked.text("name")).facts()

    def _on_bench(self, question: str, asked: Asked) -> Any:
        with self._working:
            bench = self._bench(asked.text("name"))
            if asked.text("topology") != bench.topology:
                raise HefesError("the mesh has changed since this page opened it; load the page again")
            return getattr(bench, question)(asked)

    def _bench(self, name: str) -> "Bench":
        require_avatar()
        from hefes_ros.studio.rig_bench import Bench

        bench = self._benches.get(name) or Bench(self._meshes.open(name))
        others = [pair for pair in self._benches.items() if pair[0] != name]
        self._benches = dict([*others[1 - _MOST_OPEN :], (name, bench)])
        return bench

    async def _head(self, request: web.Request) -> web.StreamResponse:
        for bench in list(self._benches.values()):  # another thread may drop one
            if preview := bench.previews.get(request.match_info["key"]):
                return await preview.stream.serve(request)
        raise web.HTTPNotFound(text="That preview is gone.")
