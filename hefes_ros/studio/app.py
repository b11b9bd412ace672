"""The studio as a web application."""

import asyncio

from aiohttp import web

from hefes_ros.base.files import data_folder
from hefes_ros.robot.calibration import Calibration
from hefes_ros.studio.expression_routes import ExpressionRoutes
from hefes_ros.studio.face import Face
from hefes_ros.studio.hands import Hands
from hefes_ros.studio.head_stream import HeadStream
from hefes_ros.studio.live import Live
from hefes_ros.studio.mesh_folder import MeshFolder
from hefes_ros.studio.reports import Reports
from hefes_ros.studio.rig_routes import RigRoutes
from hefes_ros.studio.shelf import Shelf
from hefes_ros.studio.timeline_routes import TimelineRoutes
from hefes_ros.studio.web import STATIC, add_page, new_app
from hefes_ros.timeline.reading import MAX_BYTES


def studio_app(face: Face, calibration: Calibration | None, name: str, head: HeadStream) -> web.Application:
    """`name` tells this face from others."""
    reports = Reports(face.seen, calibration, name)
    live = Live(face, reports, Hands(face, reports.channels, calibration))

    async def estop(_: web.Request) -> web.Response:
        stopping = asyncio.wrap_future(face.estop())
        live.let_go_of_all()  # also when no robot answers
        return web.json_response({"message": await stopping})

    async def reset_estop(_: web.Request) -> web.Response:
        return web.json_response({"message": await asyncio.wrap_future(face.reset_estop())})

    app = new_app(MAX_BYTES)
    add_page(app, "/", STATIC / "studio/index.html")
    add_page(app, "/face", STATIC / "studio/face.html")
    app.router.add_get("/live", live.serve)
    app.router.add_post("/api/estop", estop)
    app.router.add_post("/api/estop_reset", reset_estop)
    head.add_to(app)
    ExpressionRoutes(face, reports, calibration).add_to(app)
    TimelineRoutes(face.seen, live.transport, Shelf(data_folder() / "timelines"), calibration).add_to(app)
    RigRoutes(MeshFolder(data_folder() / "heads")).add_to(app)
    return app
