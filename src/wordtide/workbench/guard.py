"""Keeps out other users of the computer, and other sites in the user's browser."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Passes on only the requests whose path starts with the token, and that name this server as host and origin.

    The token is in the path and not in a cookie, which a browser would also send to every other local port.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._root = app, f"/{token}"
        self._hosts = {name + f":{port}" * (port != 80) for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answers a request, or refuses it."""

        async def with_headers(message: Message) -> None:
            for name, value in HEADERS.items() if message["type"] == "http.response.start" else ():
                MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif refusal := self._refusal(Headers(scope=scope), scope["path"]):
            await PlainTextResponse(refusal, 403)(scope, receive, with_headers)
        else:
            await self._app({**scope, "root_path": self._root}, receive, with_headers)

    def _refusal(self, headers: Headers, path: str) -> str:
        if (host := headers.get("host")) not in self._hosts:
            return "The workbench answers only at 127.0.0.1."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The workbench answers only its own page."
        if not compare_digest("/".join(path.split("/")[:2]).encode(errors="replace"), self._root.encode()):
            return "Open the whole address that `wordtide serve` printed. It is new each time the command starts."
        return ""
