"""Opening a URL. A user and password in it become basic authentication, for that site alone."""

from base64 import b64encode
from http.client import HTTPResponse
from urllib.parse import quote, unquote_to_bytes, urlsplit
from urllib.request import BaseHandler, Request, build_opener

from lexicon.errors import InputError
from lexicon.formats.files.streams import FAULTS
from lexicon.formats.registry import shown

TIMEOUT_SECONDS = 60


class _Login(BaseHandler):
    """Each request of a chain of redirects passes through this, and only those to the site get the login."""

    def __init__(self, url: str, login: str) -> None:
        self._site = urlsplit(url.lower())[:2]
        self._header = f"Basic {b64encode(unquote_to_bytes(login)).decode()}"

    def http_request(self, request: Request) -> Request:
        if urlsplit(request.full_url.lower())[:2] == self._site:
            request.add_unredirected_header("Authorization", self._header)
        return request

    https_request = http_request


def opened(url: str) -> HTTPResponse:
    try:
        parts = urlsplit(url)
        _ = parts.port  # it raises where a password's / or # has cut the address short
    except ValueError:  # whose text may quote the password
        cause = "this is not a valid address. In a password, write / as %2F, ? as %3F, # as %23 and [ as %5B"
        raise InputError(f"{shown(url)}: {cause}.") from None
    login, _, host = parts.netloc.rpartition("@")
    address = quote(parts._replace(netloc=host).geturl(), safe="%/:=&?~#+!$,;'@()*[]")
    handlers = [_Login(address, login if ":" in login else f"{login}:")] if login else []
    try:
        request = Request(address, headers={"User-Agent": "lexicon"})
        response: HTTPResponse = build_opener(*handlers).open(request, timeout=TIMEOUT_SECONDS)
    except (*FAULTS, ValueError) as error:
        is_denied = getattr(error, "code", None) in (401, 403)
        remedy = "Check the user and the password" if is_denied else "Check the address and the network"
        raise InputError(f"{shown(url)}: the download failed ({error}). {remedy}.") from None
    return response
