"""Who may ask: where the server listens, under which names, for which origins and with what token."""

import base64
import hmac
import ipaddress
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from lexicon.errors import InputError, option

_NAME = r"[a-z0-9_.-]+|\[[0-9a-f:.]+\]"
_HOST = re.compile(rf"({_NAME})(?::\d*)?", re.ASCII)
_ORIGIN = re.compile(rf"\*|[a-z][a-z0-9+.-]*://({_NAME})(:\d+)?", re.ASCII)


@dataclass(frozen=True)
class Access:
    """`address` is the IP address listened on, and `hosts` are names for it beside `localhost`."""

    address: str
    hosts: Collection[str] = ()
    origins: Collection[str] = ()
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not self.token and not self.is_loopback:
            raise InputError(
                f"Other machines can reach {self.address}, so the server needs a token. Set LEXICON_TOKEN to"
                f" a long random text, such as `openssl rand -hex 24` prints, or leave out {option('host')}."
            )
        if self.token and not re.fullmatch("[!-~]+", self.token):
            raise InputError(
                "A token travels in a header, so it must be ASCII without spaces. Choose another."
            )
        for host in self.hosts:
            if not re.fullmatch(_NAME, host):
                raise InputError(
                    f"{option('allow_host')} takes a name without a port, such as words.example.org:"
                    f" {host!r}."
                )
        for origin in self.origins:
            if not _ORIGIN.fullmatch(origin):
                raise InputError(
                    f"{option('allow_origin')} takes an origin without a path, such as https://example.org:"
                    f" {origin!r}."
                )

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.address).is_loopback

    def knows_host(self, header: str) -> bool:
        """A stranger's name that resolves to this machine would let the stranger's page read the answers."""
        if not (match := _HOST.fullmatch(header.lower())):
            return False
        if match[1] == "localhost" or match[1] in self.hosts:
            return True
        try:
            return ipaddress.ip_address(match[1].strip("[]")).is_loopback or not self.is_loopback
        except ValueError:
            return False

    def accepts(self, authorization: bytes) -> bool:
        """The token as a bearer's, or as a password, which a client without headers can put in its URL."""
        if not self.token:
            return True
        scheme, _, given = authorization.partition(b" ")
        if scheme.lower() == b"basic":
            try:
                given = base64.b64decode(given).partition(b":")[2]
            except ValueError:
                return False
        return scheme.lower() in (b"basic", b"bearer") and hmac.compare_digest(
            given.strip(), self.token.encode()
        )
