"""What every request passes before it is routed, and what every response carries."""

import asyncio
from collections.abc import Collection

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lexicon.web.access import Access
from lexicon.web.responses import problem

MOST_BODY_BYTES = 1_000_000
MOST_QUERY_BYTES = 60_000
_BODY_SECONDS = 30
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"private, no-cache"),
]
_TOO_LARGE = f"The body is over the limit of {MOST_BODY_BYTES:,} bytes. Send it in several requests."


def known_hosts_only(app: ASGIApp, access: Access) -> ASGIApp:
    """The outermost guard, so it also adds the headers that every response needs."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        answer = app
        if not access.knows_host(_header(scope, b"host").decode("latin-1")):
            answer = problem(
                400, "The server does not answer to this Host. Start it as `lexicon serve --allow-host NAME`."
            )
        await answer(scope, receive, send_with_headers)

    return guarded


def token_holders_only(app: ASGIApp, access: Access, public_paths: Collection[str]) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["path"] not in public_paths and not access.accepts(_header(scope, b"authorization")):
            message = "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`."
            answer = problem(401, message, {"www-authenticate": "Bearer"})
        await answer(scope, receive, send)

    return guarded


def small_requests_only(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if len(scope["query_string"]) > MOST_QUERY_BYTES:
            answer = problem(414, f"The query is over the limit of {MOST_QUERY_BYTES:,} bytes. Shorten it.")
        elif int(_header(scope, b"content-length") or 0) > MOST_BODY_BYTES:
            answer = problem(413, _TOO_LARGE)
        elif scope["method"] == "POST":
            answer = with_body
        await answer(scope, receive, send)

    async def with_body(scope: Scope, receive: Receive, send: Send) -> None:
        """A chunked body does not say how long it is."""
        body = bytearray()
        message: Message = {"more_body": True}
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                while message.get("more_body") and len(body) <= MOST_BODY_BYTES:
                    message = await receive()
                    body += message.get("body", b"")
        except TimeoutError:
            return await problem(408, f"The body took over {_BODY_SECONDS} s to arrive.")(
                scope, receive, send
            )
        unread: list[Message] = [{**message, "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await (app if len(body) <= MOST_BODY_BYTES else problem(413, _TOO_LARGE))(scope, replay, send)

    return guarded


def _header(scope: Scope, name: bytes) -> bytes:
    return next((value for key, value in scope["headers"] if key == name), b"")
