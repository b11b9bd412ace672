"""The guard, on servers that these tests start. 127.0.0.2 stands for an address on a network."""

import http.client
from urllib.parse import urlsplit

import pytest
from aiohttp import web
from support.browser import until

from hefes_ros.base.errors import HefesError
from hefes_ros.studio.web import Server, new_app, open_socket

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def serve(deeds, host="127.0.0.1", token=""):
    async def page(_):
        return web.Response(text="<!doctype html><p>the controls", content_type="text/html")

    async def act(request):
        await request.read()
        deeds.append("act")
        return web.json_response({})

    async def socket(request):
        deeds.append("socket")
        return await open_socket(request)

    app = new_app(most_body_bytes=1000)
    app.add_routes([web.get("/", page), web.post("/act", act), web.get("/socket", socket)])
    return Server(app, host, 0, token)


def ask(server, path="/", method="GET", body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.address).netloc, timeout=40)
    try:
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        return connection.getresponse()
    finally:
        connection.close()


@pytest.fixture
def deeds():
    return []


@pytest.fixture
def server(deeds):
    with serve(deeds) as running:
        yield running


def test_loopback_needs_no_token_and_every_answer_forbids_framing_and_foreign_code(server):
    assert server.link == server.address == f"http://127.0.0.1:{server.port}/"
    for path, status in (("/", 200), ("/three.js", 200), ("/static/head.js", 200), ("/nothing", 404)):
        answer = ask(server, path)
        assert answer.status == status
        assert {"default-src 'self'", "frame-ancestors 'none'"} <= {
            part.strip() for part in answer.headers["Content-Security-Policy"].split(";")
        }
    assert ask(server, Host="localhost:9000", Origin="http://localhost:9000").status == 200  # through a tunnel
    assert ask(server, "/socket", Origin=server.address[:-1], **UPGRADE).status == 101


@pytest.mark.parametrize(
    "host", ["other.invalid", "127.0.0.1.other.invalid", "localhost.other.invalid:80", "a@127.0.0.1", "127.0.0.2", ""]
)
def test_a_foreign_host_is_refused(server, deeds, host):
    assert ask(server, "/act", "POST", Host=host, Origin=f"http://{host}").status == 403
    assert ask(server, "/socket", Host=host, **UPGRADE).status == 403
    assert ask(server, Host=host).status == 403
    assert not deeds


@pytest.mark.parametrize("origin", ["http://other.invalid", "null", "", "http://127.0.0.1:1", "http://127.0.0.1"])
def test_a_foreign_origin_is_refused(server, deeds, origin):
    assert ask(server, "/act", "POST", Origin=origin).status == 403
    assert ask(server, "/socket", Origin=origin, **UPGRADE).status == 403
    assert not deeds


def test_no_address_becomes_a_path_and_a_large_body_is_refused(server, deeds):
    for path in ("/static/../web.py", "/static/%2e%2e/web.py", "/static/", "/static/studio/../../guard.py"):
        assert ask(server, path).status == 404
    assert ask(server, "/act", "POST", b"x" * 2000).status == 413
    assert not deeds


@pytest.mark.parametrize("token", ["", "süßes Wort&=1"])
def test_another_address_always_needs_a_token(deeds, token):
    with serve(deeds, "127.0.0.2", token) as server:
        assert server.token == token or (not token and len(server.token) >= 20)
        for path in ("/", "/?token=", "/?token=wrong", "/?token=%ff", "/static/head.js"):
            assert ask(server, path).status == 403
        assert ask(server, "/act", "POST", Cookie=f"hefes-{server.port}=wrong", Authorization="Bearer ").status == 403
        assert ask(server, "/socket", **UPGRADE).status == 403
        assert not deeds
        entry = ask(server, "/?" + urlsplit(server.link).query)
        assert (entry.status, entry.headers["Location"]) == (303, "/")
        assert "HttpOnly" in entry.headers["Set-Cookie"]
        cookie = entry.headers["Set-Cookie"].split(";")[0]
        assert ask(server, "/act", "POST", Cookie=cookie).status == 200
        assert ask(server, "/act", "POST", Cookie=cookie, Origin="http://other.invalid").status == 403


def test_a_taken_port_is_named(server):
    with pytest.raises(HefesError, match=f"port {server.port} on 127.0.0.1 is taken"):
        Server(new_app(), "127.0.0.1", server.port)


def test_in_a_browser_the_link_gets_in_and_a_page_of_another_origin_can_do_nothing(deeds, browser):
    async def blank(_):
        return web.Response(text="<!doctype html>", content_type="text/html")

    other = web.Application()
    other.router.add_get("/", blank)
    with serve(deeds, "127.0.0.2") as server, Server(other, "127.0.0.2") as neighbour:
        page = browser.new_page(bypass_csp=True)  # so that it is the server that refuses, and not the page
        page.goto(server.address)
        assert "needs its token" in page.content()
        page.goto(server.link)
        assert (page.url, page.inner_text("p")) == (server.address, "the controls")
        page.goto(neighbour.link)
        page.evaluate(
            """async (address) => {
              await fetch(address + "act", {method: "POST", mode: "no-cors", credentials: "include"}).catch(() => {});
              await new Promise((end) => (new WebSocket(address.replace("http", "ws") + "socket").onclose = end));
              const frame = Object.assign(document.createElement("iframe"), {src: address});
              frame.onload = () => (window.isFramed = true);
              document.body.append(frame);
            }""",
            server.address,
        )
        until(page, "window.isFramed")
        assert "the controls" not in page.frames[1].content()
        page.close()
    assert not deeds
