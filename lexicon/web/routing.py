"""A quicker way from a query string to its endpoint."""

from collections import Counter
from collections.abc import Callable, Coroutine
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
            for name, times in Counter(name for name, _ in query.multi_items()).items():
                if times > 1 and name not in repeatable:
                    raise InputError(
                        f"The parameter `{name:.80}` is given more than once, but it takes one value."
                    )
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
