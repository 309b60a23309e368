"""Who may use the server."""

from hmac import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from gistree.server.settings import TOKEN_VARIABLE, is_loopback


class Guard:
    """With a token, work needs it. Without, a request must come from this machine and from no other site.

    Any web page can make its visitor's browser post to a loopback port, and can read the reply by pointing
    its own name at 127.0.0.1. `Origin` gives away the first, and `Host` the second.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, method: str, headers: Headers) -> Response | None:
        if self._token is not None:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            known = scheme.lower() == "bearer" and compare_digest(
                given.strip().encode(), self._token.encode()
            )
            if known or method in ("GET", "HEAD"):  # These give only the pages, the schema and the health.
                return None
            message = "this server needs its token, in the header 'Authorization: Bearer TOKEN'"
            return JSONResponse({"error": message}, 401, {"WWW-Authenticate": "Bearer"})
        host = headers.get("host", "")
        if not _names_this_machine(host):
            message = (
                f"the Host header must be localhost or 127.0.0.1, unless the server has a {TOKEN_VARIABLE}"
            )
            return JSONResponse({"error": message}, 403)
        if "origin" in headers and headers["origin"].partition("://")[2] != host:
            return JSONResponse({"error": "requests from other web pages are refused"}, 403)
        return None


def _names_this_machine(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
