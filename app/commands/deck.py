"""`rulelawyer deck`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..api.deck import deck
from ..run import Run
from ._answers import show_because, show_sides
from ._game import GameArgument

_VERDICTS = {"yes": ("Legal.", "good"), "no": ("Not legal.", "bad")}


def command(
    run: Run,
    game: GameArgument,
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A list as text, CSV or XLSX; - is standard input."),
    ],
) -> int:
    """Check a deck list against the game's rules for building decks."""
    rules = run.load(game)
    result = deck(rules, run.read(file) if file == "-" else Path(file), effort=run.effort)
    if run.json:
        run.print_json(result.to_json())
    else:
        verdict = _VERDICTS.get(result.answer, (f"{result.answer.capitalize()}.", "warn"))
        run.out.line(verdict, f" {result.summary}", hang=2)
        show_sides(run, result.sides)
        show_because(run, rules, result.because, result.cites)
        for note in result.notes:
            run.out.line(note, hang=2)
    return int(not result.legal)
