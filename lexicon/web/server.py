"""Listening and serving."""

import errno
import gc
import ipaddress
import os
import socket
from collections.abc import Callable, Collection
from contextlib import suppress

import uvicorn

from lexicon.api.service import Service
from lexicon.errors import InputError, option
from lexicon.web.access import Access
from lexicon.web.app import create_app

_MOST_CONNECTIONS = 1_000
_MOST_HEAD_BYTES = 65_536


def reserve(host: str, port: int) -> socket.socket:
    """Take the address now, so that a port in use is reported before the preparation and not after it."""
    listener = None
    try:
        family, kind, protocol, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.socket(family, kind, protocol)
        if os.name == "posix":  # on Windows, this would take a port that is in use
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        if listener:
            listener.close()
        raise _unusable(host, port, error) from None
    return listener


def access_to(
    listener: socket.socket, host: str, hosts: Collection[str], origins: Collection[str], token: str | None
) -> Access:
    names = [name.lower() for name in [*hosts, *([] if ":" in host else [host])]]
    return Access(listener.getsockname()[0], names, [origin.lower().rstrip("/") for origin in origins], token)


def serve(service: Service, listener: socket.socket, access: Access, on_ready: Callable[[str], None]) -> None:
    """Answer requests until a signal ends the process. `on_ready` is given the URL."""
    config = uvicorn.Config(
        create_app(service, access),
        http="h11",  # httptools sets no bound on a head, and loses the body of a request that offers HTTP/2
        h11_max_incomplete_event_size=_MOST_HEAD_BYTES,
        ws="none",
        lifespan="off",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=5,
    )
    host, port = listener.getsockname()[:2]
    try:
        listener.listen()
    except OSError as error:
        raise _unusable(host, port, error) from None
    if (address := ipaddress.ip_address(host)).is_unspecified:
        host = "::1" if address.version == 6 else "127.0.0.1"
    gc.freeze()  # the models and modules last, so collections need not walk them
    on_ready(f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _unusable(host: str, port: int, error: Exception) -> InputError:
    if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
        return InputError(
            f"Port {port} cannot be used: {error.strerror}. Choose another with {option('port')}."
        )
    return InputError(
        f"The server cannot listen on {host!r}: {error}. Give {option('host')} an address of this machine."
    )
