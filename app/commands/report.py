"""`rulelawyer report`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..api.report import report
from ..api.result import FORMAT
from ..run import Run
from ..saving import check_output, write_output
from ._game import GameArgument


def command(
    run: Run,
    game: GameArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The page; by default, ID.html."),
    ] = None,
) -> int:
    """Write everything about a game as one HTML page that works offline."""
    rules = run.load(game)
    path = output or Path(f"{rules.id}.html")
    check_output(path, _is_a_report)
    write_output(path, report(rules, effort=run.effort), _is_a_report)
    if run.json:
        run.print_json({"format": FORMAT, "path": str(path)})
    else:
        run.out.line(("Wrote ", "good"), str(path))
    return 0


def _is_a_report(start: bytes) -> bool:
    return b'<meta name="generator" content="rulelawyer">' in start
