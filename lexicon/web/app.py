"""The routes, behind their guards."""

from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from lexicon.api.service import Service
from lexicon.web import datamuse, guards, page, routes
from lexicon.web.access import Access
from lexicon.web.lanes import Lanes
from lexicon.web.responses import PROBLEMS, REFUSED, refuse


def create_app(service: Service, access: Access) -> ASGIApp:
    api = FastAPI(
        title="Lexicon",
        summary="Find a word from its meaning, and the vector that a gloss means.",
        version=version("lexicon-db"),
        responses=PROBLEMS,
        exception_handlers=dict.fromkeys(REFUSED, refuse),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        docs_url=None,  # both viewers load scripts from elsewhere
        redoc_url=None,
    )
    lanes, files = Lanes(), page.routes()
    api.include_router(routes.router(service, lanes))
    api.include_router(datamuse.router(service, lanes))
    api.router.routes.extend(files)

    app = guards.small_requests_only(api)
    if access.token:
        _describe_token(api)
        # The page's files hold no data, and the page is what asks for the token.
        app = guards.token_holders_only(app, access, {"/health", *(file.path for file in files)})
    if access.origins:
        app = CORSMiddleware(app, list(access.origins), ["GET", "POST"], ["Authorization"])
    return guards.known_hosts_only(app, access)


def _describe_token(api: FastAPI) -> None:
    description = api.openapi()
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}]
    description["paths"]["/health"]["get"]["security"] = []
