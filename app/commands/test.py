"""`rulelawyer test`"""

from __future__ import annotations

from typing import Annotated

import typer

from ...checker.engine.budget import STOPS
from ..api.test import run_rulings
from ..run import Run
from ..text import cite_list, counted
from ._answers import spelt
from ._game import GameArgument


def command(
    run: Run,
    game: GameArgument,
    only: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Run just these rulings.")
    ] = None,
) -> int:
    """Run the game's rulings. Each must give its answer, and cite the lines that it names."""
    rules = run.load(game, roomy=True)
    result = run_rulings(rules, only=only or (), effort=run.effort)
    failed = not all(ruling.passed for ruling in result.rulings)
    status = 1 if failed else 4 if result.stopped else 0
    if run.json:
        run.print_json(result.to_json())
        return status
    for ruling in result.rulings:
        mark = ("ok   ", "good") if ruling.passed else ("FAIL ", "bad")
        cited = f" [{cite_list(ruling.cites)}]" if ruling.cites else ""
        run.out.line(
            mark, (ruling.id, "name"), f": {spelt(ruling.answer)}", (cited, "cite"), hang=5
        )
        if ruling.passed:
            continue
        run.out.line(f"expected {spelt(ruling.expected)}. {ruling.text}", indent=5, hang=2)
        if ruling.uncited:
            run.out.line(f"the answer does not cite {cite_list(ruling.uncited)}", indent=5)
        for text in (ruling.question, ruling.summary) if ruling.summary else (ruling.question,):
            run.out.line((text, "faint"), indent=5, hang=2)
        for each in [each for each in ruling.because if each.decisive][:4]:
            run.out.rule(rules, each.rule, indent=5, note=each.note)
    passed = sum(ruling.passed for ruling in result.rulings)
    if result.rulings:
        total = counted(len(result.rulings), "ruling")
        run.out.line((f"{passed} of {total} passed.", "good" if result.passed else "bad"))
    elif not result.stopped:
        run.out.line(f"{rules.title} has no rulings.")
    if result.stopped:
        run.out.line((f"The rest were not run: {STOPS[result.stopped]}.", "warn"))
    return status
