"""Results and errors as JSON."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from lexicon import errors
from lexicon.api.plain import to_json

_log = logging.getLogger("lexicon.web")
_SOON = {"retry-after": "2"}


@dataclass(frozen=True)
class Problem:
    """The cause and, where there is one, the remedy."""

    error: str


PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request cannot be answered as it stands."},
    503: {"model": Problem, "description": "The database is down, or the server is overloaded."},
}


def answer(result: object, details: bool = False) -> Response:
    return Response(to_json(result, details), media_type="application/json")


def problem(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    printable = message.encode(errors="backslashreplace").decode()  # JSON can carry a lone surrogate in
    return Response(to_json(Problem(printable)), status, headers, "application/json")


async def refuse(request: Request, error: Exception) -> Response:
    message = str(error)
    match error:
        case RequestValidationError():
            return problem(400, " ".join(dict.fromkeys(map(_complaint, error.errors()[:5]))))
        case HTTPException():
            return problem(
                error.status_code, f"{error.detail}. /openapi.json describes the API.", error.headers
            )
        case errors.InputError():
            return problem(400, message)
        case errors.NotFoundError():
            return problem(404, message)
        case errors.NotFittedError() | errors.EncoderError():
            return problem(409, message)
        case TimeoutError():
            return problem(503, "The database or the server is too busy to answer. Try again.", _SOON)
        case errors.UnavailableError():
            _report(str(error))  # it names hosts and users, which are for the operator's eyes
            return problem(
                503, "The database cannot be reached. The server will answer when it is back.", _SOON
            )
    _report(str(error))
    return problem(503, f"The database refused: {message}", _SOON)


REFUSED = (RequestValidationError, HTTPException, errors.Error, TimeoutError)


def _report(cause: str) -> None:
    """An outage is a line a minute in the log, not one for each request."""
    _report_once(cause, time.monotonic() // 60)


@lru_cache(maxsize=16)
def _report_once(cause: str, minute: float) -> None:
    _log.warning(cause)


def _complaint(error: Mapping[str, Any]) -> str:
    place, *path = error["loc"]
    if error["type"] == "json_invalid" or not path:
        return "The body must be a JSON object, sent with Content-Type: application/json."
    subject = f"The {'field' if place == 'body' else 'parameter'} `{path[0]:.80}`"
    if error["type"] == "extra_forbidden":
        known = f" These are: {', '.join(error['known'])}." if "known" in error else ""
        return f"{subject} is not supported.{known}"
    if error["type"] == "missing":
        return f"{subject} is missing."
    reason = error["msg"].removeprefix("Value error, ")
    return f"{subject} is refused: {reason[0].lower()}{reason[1:]}."
