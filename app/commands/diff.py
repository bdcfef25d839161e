from __future__ import annotations

from typing import Annotated

import typer

from ..api.diff import diff
from ..api.load import game_of
from ..edge_text import INCOMPLETE, cut_short
from ..run import Run
from ..text import counted


def command(
    run: Run,
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="A shipped id, a .rules file or a folder.")
    ],
    new: Annotated[
        str, typer.Argument(metavar="NEW", help="Likewise; --errata is for this one alone.")
    ],
) -> int:
    """Show where two versions of the rules play differently."""
    before, after = run.load(old, errata=False), run.load(new)
    result = diff(before, after, effort=run.effort)
    status = 0 if result.complete else INCOMPLETE
    if run.json:
        run.print_json(result.to_json())
        return status
    out = run.out
    if result.stopped:
        out.line((cut_short(result.stopped), "warn"))
    if result.changes:
        out.line((f"{counted(len(result.changes), 'change')} in play", "title"))
    elif result.same:
        out.line(("Proved the same.", "good"), f" {result.basis}")
    else:
        out.line(
            ("No difference was found, but they are not proved the same.", "warn"),
            f" {result.basis}",
        )
    for number, change in enumerate(result.changes, 1):
        out.line()
        names = ", ".join(change.cards + change.rules) or "first values or limits"
        out.line((f"{number}. {names}", "title"), (f" ({change.evidence})", "faint"))
        said = {"Given": change.position, "When": change.move, "Old": change.old, "New": change.new}
        for label, text in said.items():
            out.line((f"{label}: ", "name"), text, indent=3, hang=2)
        for name in change.rules:
            dropped = name not in game_of(after).rules
            out.rule(before if dropped else after, name, indent=3, note="dropped" * dropped)
    if result.unexplained:
        out.line()
        out.line(
            "Changed, but not seen to make a difference: ", ", ".join(result.unexplained), hang=2
        )
    return status
