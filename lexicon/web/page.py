"""The page's files. They are read once, at the start, so no request opens a file."""

import hashlib
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import Request, Response
from starlette.routing import Route

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def routes() -> list[Route]:
    files = (file for file in Path(__file__).with_name("static").iterdir() if file.suffix in _TYPES)
    return [Route("/" if file.stem == "index" else f"/static/{file.name}", _endpoint(file)) for file in files]


def _endpoint(file: Path) -> Callable[[Request], Awaitable[Response]]:
    content = file.read_bytes()
    headers = {"etag": f'"{hashlib.sha256(content).hexdigest()[:16]}"'}

    async def endpoint(request: Request) -> Response:
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=_TYPES[file.suffix])

    return endpoint
