"""A position with no move. Each move that the interpreter finds is ruled out in turn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..grammar.core import Entry, Role, Site
from .context import Context
from .formula import Formula
from .goals import Given, Goal
from .ladder import Posed
from .logic import Value
from .model import Model
from .replaying import Path, Replayer
from .results import Witness
from .run import Run
from .scales import Scale
from .witnesses import witness

_MOST_MOVES = 200


def pose_stuck(
    context: Context, replayer: Replayer, goal: Goal, given: Given | None, scale: Scale
) -> Posed[Witness]:
    game, terms, board = context.game, context.terms, context.board(scale, None, given)
    formula = Formula(context, context.run(None, board, scale), scale)
    runs: list[Run] = formula.runs
    bounds: set[Site] = set()

    def refused(entry: Entry, picks: Sequence[Any] = ()) -> Value:
        script = {
            p.site: p.option for p in picks if p.site.role is Role.ARGUMENT and not p.site.group
        }
        name = "offer", entry.name, *(site.id for site in script), *script.values()
        run = context.execute(entry, board.state, scale, name, offer=True, script=script)
        if not run.whole:
            return 1
        bounds.update(context.bounds.of_runs([run]))
        return terms.implies(run.enabled, terms.both(run.real, terms.negate(run.offered)))

    def confirm(model: Model) -> tuple[Witness | None, Value]:
        position = board.position(model)
        with replayer.printed(board.printed(model)):
            step = next(replayer.machine.successors(position), None)
            if step is not None:
                return None, refused(step.entry, step.picks)
            if not replayer.meets(goal, position, Path(position)):
                return None, 1
        return witness(board, None, model, Path(None), terms.all([flag, *offers()]), set()), 1

    def offers() -> list[Value]:
        return [refused(entry) for entry in game.program.entries if entry.kind != "setup"]

    over, phase = (board.read(game.variable(name).array)[0] for name in ("over", "phase"))
    flag = terms.all(
        [formula.of(goal), terms.negate(terms.truth(over)), terms.truth(phase), *offers()]
    )
    return Posed(board, flag, runs, confirm, context.legal_decks(board), _MOST_MOVES, bounds)
