"""A page with nothing but a head, without ROS."""

from contextlib import contextmanager
from functools import partial

from aiohttp import web

from hefes_ros.studio.head_stream import HeadStream, load_model
from hefes_ros.studio.web import Server, new_app
from support.browser import picture_of

_START = """async () => {
  const { Head } = await import("/static/head.js");
  const element = document.body.appendChild(document.createElement("div"));
  Object.assign(element.style, { position: "fixed", inset: 0 });
  window.head = new Head(element, { quiet: true });
  await head.ready;
}"""


@contextmanager
def serving(name="", skin="blendshape", stream=None):
    """Yields the page's address."""

    async def blank(_):
        return web.Response(
            text='<!doctype html><link rel="stylesheet" href="/static/theme.css">', content_type="text/html"
        )

    app = new_app()
    app.router.add_get("/", blank)
    (stream or HeadStream(partial(load_model, name=name, skin=skin))).add_to(app)
    with Server(app, "127.0.0.1", 0) as server:
        yield server.address


def camera(page):
    """Puts a head on the page, and returns a function from a pose to its picture."""
    page.evaluate(_START)

    def picture(pose):
        assert page.evaluate("(pose) => head.show(pose)", dict(pose))
        return picture_of(page.locator("canvas"))

    return picture
