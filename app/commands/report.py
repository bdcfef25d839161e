"""`rulelawyer report`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..api.result import FORMAT
from ..run import INCOMPLETE, Run
from ..saving import check_output, write_output
from ._game import GameArgument, PlayersOption


def command(
    run: Run,
    game: GameArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The page; by default, ID.html."),
    ] = None,
    players: PlayersOption = False,
) -> int:
    """Write everything about a game as one HTML page that works offline."""
    from ..report.page import render

    rules = run.load(game)
    path = output or Path(f"{rules.id}.html")
    check_output(path, _is_a_report)
    page = render(rules, run.effort, players=players)
    write_output(path, page.html, _is_a_report)
    if run.json:
        run.print_json({"format": FORMAT, "path": str(path), "complete": not page.stopped})
    elif page.stopped:
        run.out.line(("Incomplete: ", "warn"), f"the work was cut short. Wrote {path}")
    else:
        run.out.line(("Wrote ", "good"), str(path))
    return INCOMPLETE if page.stopped and not page.failed else 0


def _is_a_report(start: bytes) -> bool:
    return b'<meta name="generator" content="rulelawyer">' in start
