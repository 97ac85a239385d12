"""The commands that serve people, programs and assistants."""

import click

from lexicon.cli.options import db_option, json_option, open_database
from lexicon.cli.output import note, show


@click.command()
@click.option("-d", "--dictionary", metavar="NAME", help="The dictionary for requests that name none.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port; 0 takes any free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Any but loopback needs --token.",
)
@click.option(
    "--token", envvar="LEXICON_TOKEN", help="A secret that every request must carry. [default: LEXICON_TOKEN]"
)
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="Another host name to answer to. May be repeated."
)
@click.option(
    "--allow-origin",
    metavar="URL",
    multiple=True,
    help="A site whose pages may call the API. May be repeated.",
)
@click.option("--fit/--no-fit", default=True, help="Build missing models before serving. [default: fit]")
@json_option
@db_option
def serve(
    dictionary: str | None,
    port: int,
    host: str,
    token: str | None,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    fit: bool,
) -> None:
    """Serve the dictionaries, read-only: a page for people, and JSON for programs.

    It prints its address when it is ready.

    \b
    Examples:
      lexicon serve
      lexicon serve -d wordnet --port 8080 --allow-origin https://example.org
      LEXICON_TOKEN=$(cat token.txt) lexicon serve --host 0.0.0.0
    """
    from lexicon.api.service import Service
    from lexicon.web import server

    def announce(url: str) -> None:
        show({"url": url}, url)
        note(
            "Ready. Open that address in a browser; /openapi.json describes the API. Ctrl-C stops the server."
        )

    with server.reserve(host, port) as listener:
        access = server.access_to(listener, host, allow_host, allow_origin, token)
        service = Service(open_database(), dictionary)
        service.prepare(fit, note)
        server.serve(service, listener, access, announce)


@click.command()
@click.option("-d", "--dictionary", metavar="NAME", help="The dictionary for calls that name none.")
@click.option("--fit/--no-fit", default=True, help="Build a missing model at its first use. [default: fit]")
@json_option
@db_option
def mcp(dictionary: str | None, fit: bool) -> None:
    """Give an assistant read-only tools, by the Model Context Protocol on standard input and output.

    The assistant's own program starts it. The tools are search, lookup, annotate, similar and dictionaries.

    \b
    Examples:
      lexicon mcp
      lexicon mcp -d terms --no-fit
    """
    from lexicon.api.service import Service
    from lexicon.assistant import create_server

    create_server(Service(open_database(), dictionary, builds=fit)).run()


COMMANDS: list[click.Command] = [serve, mcp]
