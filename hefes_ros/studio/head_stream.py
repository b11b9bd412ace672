"""Gives static/head.js its model, and for each pose that it asks for the shaded vertices.

The rig, the skin and the lighting thus run once, in Python, and the page only fills triangles. A page asks for a frame
when it has drawn the last one, so a slow page or network gets fewer frames and never old ones.

On the WebSocket `/head`, the server sends `{"status"}` while it loads, then `{"model"}` and the triangles as uint32.
It answers each `{"names", "values"}` with int16 positions and then uint8 sRGB colours, both as wrapping differences
from the frame before, which compress well. A last byte tells whether the skin is still moving, so that the same pose
should be asked for again. `{"error"}` stands in for any answer that cannot be given.

A page that can light the head itself opens `/head?look`. If the model has a look, `{"model"}` then tells of it and
`Look.fixed` follows the triangles. In a frame, `Look.shade`'s six values stand in for each colour, and
`Look.settings` comes before the last byte.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from aiohttp import WSMsgType, web

from hefes_ros.avatar.display import read_pose
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.view import BACKGROUND
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import Floats
from hefes_ros.studio.asked import is_number
from hefes_ros.studio.web import json_object, open_socket

if TYPE_CHECKING:
    from hefes_ros.avatar.head import Head
    from hefes_ros.avatar.moving_skin import MovingSkin
    from hefes_ros.studio.head_look import Look

_STEPS = 32767
_FIRST_STEP_S = 1 / 30


Frame = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Model:
    points: np.ndarray  # at rest, in metres
    triangles: np.ndarray
    shade: Callable[[Floats, np.ndarray | None], Frame]  # points and sRGB colours in 0..1, for a pose and cage offsets
    new_skin: Callable[[], "MovingSkin"] | None = None  # for a skin with a state, of which each page needs its own
    look: Callable[[], "Look"] | None = None  # made when a page first asks for it


def model_of(head: "Head", skin: str = "blendshape") -> Model:
    """Raises a HefesError if the head cannot have that skin."""
    from hefes_ros.avatar.moving_skin import MovingSkin
    from hefes_ros.avatar.shading import Shader

    MovingSkin(head, skin)
    new_skin = None if skin == "blendshape" else partial(MovingSkin, head, skin)
    return Model(head.points, head.triangles, Shader(head).shade, new_skin)


def load_model(progress: Progress, name: str = "", skin: str = "blendshape") -> Model:
    from hefes_ros.avatar.identities import read_identities
    from hefes_ros.formats.heads import identity_named, load_head
    from hefes_ros.studio.head_look import Look

    head, identity = load_head(name, progress), read_identities().get(identity_named(name))
    return replace(model_of(head, skin), look=cache(partial(Look, head, identity, skin)))


class HeadStream:
    """Loads nothing until a page asks. One may serve several servers."""

    def __init__(self, load: Callable[[Progress], Model] = load_model) -> None:
        self._load = load
        self._model: Model | None = None
        self._status, self._problem = "Loading the head...", ""
        self._loader: threading.Thread | None = None
        self._shading, self._baking = threading.Lock(), threading.Lock()
        # Pages that show the same pose share the work.
        self._frame = lru_cache(maxsize=4)(lambda look, pose: self._shade(look, np.frombuffer(pose)))

    def add_to(self, app: web.Application) -> None:
        app.router.add_get("/head", self.serve)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        peer = await open_socket(request)
        with suppress(ConnectionError):
            if model := await self._wait_for_model(peer):
                look = await asyncio.to_thread(self._look_of, model) if "look" in request.query else None
                await self._stream(peer, model, look)
        return peer

    async def _wait_for_model(self, peer: web.WebSocketResponse) -> Model | None:
        if self._model is None and not (self._loader and self._loader.is_alive()):
            self._loader = threading.Thread(target=self._load_model, name="head", daemon=True)
            self._loader.start()
        told = ""
        while self._loader and self._loader.is_alive():
            if told != self._status:
                await peer.send_json({"status": (told := self._status)})
            await asyncio.sleep(0.05)
        if self._model is None:
            await peer.send_json({"error": f"No head: {self._problem}"})
        return self._model

    def _load_model(self) -> None:
        try:
            model = self._load(Progress(lambda line: setattr(self, "_status", line)))
        except HefesError as error:
            self._problem = str(error)
        else:
            self._reach_m = 2 * float(np.abs(model.points).max())
            self._model = model

    def _look_of(self, model: Model) -> "Look | None":
        with self._baking:
            return model.look() if model.look else None

    async def _stream(self, peer: web.WebSocketResponse, model: Model, look: "Look | None") -> None:
        try:
            skin = await asyncio.to_thread(model.new_skin) if model.new_skin else None
        except HefesError as error:  # the user's muscle rig is read again for each page
            await peer.send_json({"error": f"No head: {error}"})
            return
        top_m = float(model.points[:, 1].max())
        facts = {"vertices": len(model.points), "reach": self._reach_m, "top": top_m, "background": BACKGROUND}
        counts = {"triangles": len(model.triangles), "look": look.facts if look else None}
        await peer.send_json({"model": facts | counts})
        await peer.send_bytes(model.triangles.astype("<u4").tobytes() + (look.fixed if look else b""))
        last: Frame = np.zeros(1, "<i2"), np.zeros(1, np.uint8)
        last_at = time.monotonic()
        async for message in peer:
            try:
                pose = _pose_in(message.data if message.type is WSMsgType.TEXT else "")
            except HefesError as error:
                await peer.send_json({"error": f"The pose cannot be shown: {error}"})
                continue
            elapsed_s, last_at = time.monotonic() - last_at, time.monotonic()
            if skin:  # time spent at rest must not count, or the skin would be past its follow-through at once
                step_s = min(elapsed_s, _FIRST_STEP_S) if skin.is_at_rest else elapsed_s
                offsets = await asyncio.to_thread(skin.step, pose, step_s)
                frame = await asyncio.to_thread(self._shade, look, pose, offsets)
            else:
                frame = await asyncio.to_thread(self._frame, look, pose.tobytes())
            changes = [(new - old).tobytes() for new, old in zip(frame, last, strict=True)]
            settings = look.settings(pose) if look else b""
            await peer.send_bytes(b"".join([*changes, settings, bytes([bool(skin and not skin.is_at_rest)])]))
            last = frame

    def _shade(self, look: "Look | None", pose: Floats, offsets: np.ndarray | None = None) -> Frame:
        assert self._model
        with self._shading:
            points, colours = (look or self._model).shade(pose, offsets)
        positions = np.rint(points * np.float32(_STEPS / self._reach_m)).astype("<i2", order="C")
        return positions, (colours * np.float32(255) + np.float32(0.5)).astype(np.uint8, order="C")


def _pose_in(text: str) -> Floats:
    message = json_object(text)
    names, values = message.get("names"), message.get("values")
    if not (isinstance(names, list) and all(type(name) is str for name in names)):
        raise HefesError("`names` must be a list of texts")
    if not (isinstance(values, list) and all(map(is_number, values))):
        raise HefesError("`values` must be a list of finite numbers")
    return read_pose(names, values)
