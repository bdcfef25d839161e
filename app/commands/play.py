"""`rulelawyer play`"""

from __future__ import annotations

import contextlib
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...checker.positions import Notation, read_play
from ...grammar.errors import RulesError
from ..api.load import Rules, game_of
from ..api.result import FORMAT
from ..play.dialogue import Dialogue
from ..play.session import Session
from ..run import Run
from ._game import GameArgument


def command(
    run: Run,
    game: GameArgument,
    load: Annotated[
        Path | None,
        typer.Option("--load", metavar="FILE", help="Go on from a saved play, or a finding's."),
    ] = None,
) -> int:
    """Play by hand, every seat with open cards. `--seed` changes the shuffles and the dice."""
    rules = run.load(game)
    if load is None:
        notation = Notation(game_of(rules))
        start = notation.interpreter.start(notation.start())
        session = Session(notation, start, (), run.effort.seed)
    else:
        play = read_play(game_of(rules), run.read(load), str(load))
        if play.illegal:
            raise RulesError(play.illegal)
        steps = [step for step in play.steps if step.position is not None]
        notation, session = (
            play.notation,
            Session(play.notation, play.start, steps, run.effort.seed),
        )
    Dialogue(run, rules, session, partial(_answer, run, rules)).play()
    if run.json:
        run.print_json(
            {
                "format": FORMAT,
                "over": session.over,
                "moves": len(session.steps),
                "position": notation.write_position(session.position),
                "play": notation.write_play(session.start, session.steps),
            }
        )
    return 0


def _answer(run: Run, rules: Rules, question: str, given: str) -> None:
    from ..api.ask import ask
    from ._answers import show

    answer = ask(rules, question, given=given, effort=run.effort)
    with contextlib.redirect_stdout(sys.stderr if run.json else sys.stdout):
        show(Run(), rules, answer)
