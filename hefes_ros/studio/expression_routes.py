"""What the pad and the expression editors ask of the server."""

import asyncio
from functools import lru_cache

import numpy as np
from aiohttp import web

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.expression import AffectPoint, Expression, resolve
from hefes_ros.morphing.space import EmotionalSpace
from hefes_ros.robot.calibration import Calibration
from hefes_ros.studio.asked import Asked
from hefes_ros.studio.face import Face
from hefes_ros.studio.reports import Reports

_SURFACE_SIZE = 41
_NOTICEABLE = 0.03  # of a servo's travel


class ExpressionRoutes:
    def __init__(self, face: Face, reports: Reports, calibration: Calibration | None) -> None:
        self._face, self._reports, self._calibration = face, reports, calibration
        self._channels = reports.channels
        self._grid = lru_cache(maxsize=8)(self._grid_of)
        self._gridded: object = None

    def add_to(self, app: web.Application) -> None:
        for name in ("surface", "resolve", "to_servos", "from_servos", "save", "delete"):
            app.router.add_post(f"/api/expressions/{name}", getattr(self, f"_{name}"))

    async def _surface(self, request: web.Request) -> web.Response:
        """One channel over the plane, as [valence][arousal]."""
        asked, seen = await Asked.by(request), self._face.seen
        column = self._channels.spelling(asked.text("channel")).indices[0]
        if self._gridded is not seen.expressions:
            self._gridded = seen.expressions
            self._grid.cache_clear()
        dominance = asked.number("dominance", -1, 1) if asked.has("dominance") else None
        grid = await asyncio.to_thread(self._grid, seen.method, dominance)
        return web.json_response({"grid": grid[:, :, column].round(3).tolist()})

    def _grid_of(self, method: str, dominance: float | None) -> Floats:
        space = EmotionalSpace(self._face.seen.expressions.values(), self._channels, method)
        return space.grid(_SURFACE_SIZE, dominance)

    async def _resolve(self, request: web.Request) -> web.Response:
        pose, _ = resolve((await Asked.by(request)).text("text"), self._face.seen.expressions, self._channels)
        return web.json_response({"pose": self._reports.named(self._channels.clamp(pose))})

    async def _to_servos(self, request: web.Request) -> web.Response:
        pose = self._channels.pose((await Asked.by(request)).values("pose"))
        return web.json_response({"positions": self._robot().positions(pose)})

    async def _from_servos(self, request: web.Request) -> web.Response:
        """Also tells where each servo would go for that pose, if noticeably elsewhere."""
        asked, robot = await Asked.by(request), self._robot()
        given = asked.values("positions")
        positions = [float(np.clip(given.get(s.name, s.neutral), s.lowest, s.highest)) for s in robot.servos]
        pose = await asyncio.to_thread(self._reports.shown_by, list(positions), asked.values("likely"))
        reached = robot.positions(self._channels.pose(pose))
        misses = {
            servo.name: reached[servo.name]
            for servo, position in zip(robot.servos, positions, strict=True)
            if abs(reached[servo.name] - position) > _NOTICEABLE * (servo.highest - servo.lowest)
        }
        return web.json_response({"pose": pose, "misses": misses})

    async def _save(self, request: web.Request) -> web.Response:
        asked, seen = await Asked.by(request), self._face.seen
        pose = {name: value for name, value in self._channels.claims(asked.values("pose")).items() if value}
        expression = Expression(
            asked.text("name"),
            {name: value for name, value in pose.items() if name in STANDARD.index},
            AffectPoint(*asked.point("affect")) if asked.has("affect") else None,
            {name: value for name, value in pose.items() if name not in STANDARD.index},
            asked.text("description"),
        )
        if expression.name in seen.expressions and not asked.flag("overwrite"):
            is_builtin = expression.name in seen.builtin
            fate = "is built in. Yours would hide it until you delete yours" if is_builtin else "exists already"
            return web.json_response({"question": f"“{expression.name}” {fate}."})
        await asyncio.wrap_future(self._face.save_expression(expression, asked.flag("overwrite")))
        return web.json_response({"name": expression.name})

    async def _delete(self, request: web.Request) -> web.Response:
        await asyncio.wrap_future(self._face.delete_expression((await Asked.by(request)).text("name")))
        return web.json_response({})

    def _robot(self) -> Calibration:
        if self._calibration is None:
            raise HefesError("the studio has no calibration, so it knows no servos")
        return self._calibration
