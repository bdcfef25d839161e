"""`rulelawyer serve`"""

from __future__ import annotations

import socket
from typing import Annotated

import typer

from ...grammar.errors import error
from ..api.load import for_sharing, game_of
from ..api.result import FORMAT
from ..run import Run
from ._game import GameArgument, PlayersOption


def command(
    run: Run,
    game: GameArgument,
    players: PlayersOption = False,
    host: Annotated[
        str, typer.Option("--host", metavar="H", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
) -> int:
    """Put the report on a web server, with a box for questions. It follows each save."""
    try:
        import uvicorn

        from ..serve.server import Site
    except ModuleNotFoundError as missing:
        message = f"`serve` needs the `serve` extra, for {missing.name}"
        raise error("extra", message, fix='run `pip install ".[serve]"` in a clone') from None
    from ..serve.work import Edition
    from ..watch import folders_of

    rules = for_sharing(run.load(game))
    edition = Edition(game, run.errata, game_of(rules).options, run.source, players)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as failure:
        message = f"cannot listen on {host}, port {port}: {failure.strerror or failure}"
        raise error("serve", message, fix="choose another `--port` or `--host`") from None
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    if run.json:
        run.print_json({"format": FORMAT, "url": url})
    else:
        print(f"Serving {rules.title} at {url} until Ctrl-C.", flush=True)
    site = Site(edition, folders_of(rules), run.effort)
    config = uvicorn.Config(site.application(host), log_level="warning", ws="none")
    uvicorn.Server(config).run([listener])
    return 0
