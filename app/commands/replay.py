from __future__ import annotations

from typing import Annotated

import typer

from ..api.replay import replay
from ..run import Run
from ..text import counted
from ._game import GameArgument


def command(
    run: Run,
    game: GameArgument,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A play, one move a line; - is standard input.")
    ],
) -> int:
    """Run a play from setup. Exits 1 if a move is not legal."""
    name = "<stdin>" if file == "-" else file
    result = replay(run.load(game), run.read(file), file=name, effort=run.effort)
    if run.json:
        run.print_json(result.to_json())
        return int(not result.legal)
    out = run.out
    out.play(result._moves, indent=0)
    if result.legal:
        origin = "setup" if result.from_setup else "the position given"
        out.line(("Legal", "good"), f": {counted(result.moves, 'move')} from {origin}.")
    else:
        out.line((f"Line {result.line}", "bad"), f": {result.reason}", hang=2)
    out.line(("Position: ", "title"), result.position, hang=2)
    if result.findings:
        out.line(("Findings met: ", "title"), ", ".join(result.findings), hang=2)
    return int(not result.legal)
