"""A quicker way from a query string to its endpoint."""

from collections.abc import Callable, Coroutine
from typing import Any, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError


class QueryRoute(APIRoute):
    """An endpoint whose one argument is `given`, a model of the query, is called directly.

    That spares each request FastAPI's general solver of dependencies, and a refusal can list the parameters.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        if not (model := get_type_hints(self.endpoint).get("given")):
            return super().get_route_handler()
        repeatable = [
            name for name, field in model.model_fields.items() if get_origin(field.annotation) is list
        ]

        async def handle(request: Request) -> Response:
            query = request.query_params
            try:
                given = model.model_validate({**query, **{name: query.getlist(name) for name in repeatable}})
            except ValidationError as error:
                known = sorted(model.model_fields)
                faults = [
                    {**fault, "loc": ("query", *fault["loc"]), "known": known} for fault in error.errors()
                ]
                raise RequestValidationError(faults) from None
            response: Response = await self.endpoint(given)
            return response

        return handle
