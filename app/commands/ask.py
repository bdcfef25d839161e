"""`rulelawyer ask`"""

from __future__ import annotations

from typing import Annotated

import typer

from ..run import Run
from ._answers import answer_all
from ._game import GameArgument


def command(
    run: Run,
    game: GameArgument,
    question: Annotated[
        list[str] | None,
        typer.Argument(metavar="[QUESTION]", help="In English or the formal syntax."),
    ] = None,
    given: Annotated[
        list[str] | None, typer.Option("--given", metavar="POSITION", help="The situation.")
    ] = None,
    batch: Annotated[
        str | None,
        typer.Option("--batch", metavar="FILE", help="One question a line; - is standard input."),
    ] = None,
    prove: Annotated[
        bool,
        typer.Option("--prove", help="Work harder at whether facts left unsaid could change it."),
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Show every rule, assumption and exception.")
    ] = False,
) -> int:
    """Answer a rules question, with the rules that decide it. With none, open a prompt."""
    return answer_all(run, game, question or (), given or (), batch, prove, full)
