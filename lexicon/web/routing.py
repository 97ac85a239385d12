"""A quicker way from a query string to its endpoint."""

import json
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError

from lexicon.errors import InputError


class QueryRoute(APIRoute):
    """An endpoint whose one argument is `given`, a model of the query, is called directly.

    That spares each request FastAPI's general solver of dependencies, and a refusal can list the parameters.
    On every route, only a parameter that is declared as a list may be repeated.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model, general = get_type_hints(self.endpoint).get("given"), super().get_route_handler()
        fields = model.model_fields if model else {}
        repeatable = [name for name, field in fields.items() if get_origin(field.annotation) is list]

        async def handle(request: Request) -> Response:
            query = request.query_params
            _refuse_repeats("parameter", (name for name, _ in query.multi_items() if name not in repeatable))
            if request.method == "POST":
                _refuse_repeats("field", _field_names(await request.body()))
            if not model:
                return await general(request)
            try:
                given = model.model_validate({**query, **{name: query.getlist(name) for name in repeatable}})
            except ValidationError as error:
                known = sorted(fields)
                faults = [
                    {**fault, "loc": ("query", *fault["loc"]), "known": known} for fault in error.errors()
                ]
                raise RequestValidationError(faults) from None
            response: Response = await self.endpoint(given)
            return response

        return handle


def _refuse_repeats(noun: str, names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"The {noun} `{name:.80}` is given more than once, but it takes one value.")


def _field_names(body: bytes) -> list[str]:
    """Of a JSON object. Any other body is left for the route to refuse."""
    try:
        pairs = json.loads(body, object_pairs_hook=tuple)
    except (ValueError, RecursionError):
        return []
    return [name for name, _ in pairs] if isinstance(pairs, tuple) else []
