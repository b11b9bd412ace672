"""Who may talk to a server: pages that it served itself, and on any address but loopback only with the token."""

import hashlib
import hmac
import re
import secrets
import socket

from aiohttp import web
from aiohttp.typedefs import Handler

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


class Guard:
    def __init__(self, host: str, token: str = "") -> None:
        """Off loopback, an empty token is replaced by a random one."""
        self.token = token or ("" if host in LOOPBACK else secrets.token_urlsafe(16))
        self._names = {*LOOPBACK, host.lower()}
        if host not in LOOPBACK:
            machine = socket.gethostname().lower()
            self._names |= {machine, f"{machine}.local"}

    def protect(self, app: web.Application) -> None:
        @web.middleware
        async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._check(request)
            return await handler(request)

        async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(_HEADERS)
            response.headers.setdefault("Cache-Control", "no-store")

        app.middlewares.insert(0, check)
        app.on_response_prepare.append(add_headers)

    def _check(self, request: web.Request) -> None:
        address, port = ((request.transport and request.transport.get_extra_info("sockname")) or ("", 0))[:2]
        host = request.headers.get("Host", "").lower()
        # The port is left free, since a tunnel may change it. It is the name that DNS rebinding cannot fake.
        parts = _HOST.fullmatch(host)
        if not parts or (parts["v6"] or parts["name"]) not in {*self._names, address}:
            raise web.HTTPForbidden(text="Refused: the Host header does not name this server.")
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise web.HTTPForbidden(text="Refused: the request comes from a page of another origin.")
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link:
            raise web.HTTPForbidden(text="Refused: the request comes from a page of another origin.")
        if self.token:
            self._check_token(request, cookie=f"hefes-{port}")

    def _check_token(self, request: web.Request, cookie: str) -> None:
        expected = _digest(self.token)
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if hmac.compare_digest(_digest(request.query.get("token", "")), expected):
            if request.method != "GET" or "Upgrade" in request.headers:
                return
            # Trade it for a cookie, so that it stays out of the address bar and of screenshots.
            rest = request.rel_url.with_query([pair for pair in request.query.items() if pair[0] != "token"])
            redirect = web.HTTPSeeOther("/" + str(rest).lstrip("/\\"))
            redirect.set_cookie(cookie, expected, httponly=True, samesite="Lax")
            raise redirect
        has_cookie = hmac.compare_digest(_digest(request.cookies.get(cookie, "")), _digest(expected))
        if not has_cookie and not hmac.compare_digest(_digest(bearer), expected):
            raise web.HTTPForbidden(text="This page needs its token. Open the whole address that was printed at start.")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
