from __future__ import annotations

from enum import StrEnum
from typing import Annotated

import typer

from ...grammar.errors import error
from ..api.edges import EdgeList, edges
from ..api.load import Rules
from ..edge_text import (
    INCOMPLETE,
    as_markdown,
    as_rulings,
    cut_short,
    show_edge,
    show_matrix,
    tallies,
)
from ..run import Run
from ..terminal import Terminal
from ..text import counted
from ._game import GameArgument

_IN_FULL = 15


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    RULINGS = "rulings"


def command(
    run: Run,
    game: GameArgument,
    between: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Two rules, cards, keywords or values, as cost=5."),
    ] = None,
    card: Annotated[
        str | None, typer.Option("--with", metavar="CARD", help="All that one card touches.")
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", help="markdown is a FAQ, and rulings are tests.")
    ] = Format.TEXT,
    every: Annotated[bool, typer.Option("--all", help="Show every edge case in full.")] = False,
) -> int:
    """Find the odd situations in which rules meet."""
    if run.json and form is not Format.TEXT:
        raise error("usage", "`--json` and `--format` ask for two formats", fix="keep one of them")
    rules = run.load(game)
    result = edges(rules, between=between or (), card=card, effort=run.effort)
    if run.json:
        run.print_json(result.to_json())
    elif form is Format.TEXT:
        _show(run.out, rules, result, len(result.edges) if every or between else _IN_FULL)
    else:
        run.clear_progress()
        print((as_markdown if form is Format.MARKDOWN else as_rulings)(rules, result))
    return 0 if result.complete else INCOMPLETE


def _show(out: Terminal, rules: Rules, result: EdgeList, in_full: int) -> None:
    if result.stopped:
        out.line((cut_short(result.stopped), "warn"))
    doubtful = sum(edge.verdict == "open" for edge in result.edges)
    found = counted(len(result.edges), "edge case") + f", {doubtful} open" * bool(doubtful)
    out.line(
        (f"{rules.title}: {found}", "title"), f", in {counted(result.sampled, 'move')} of play"
    )
    out.line()
    for number, edge in enumerate(result.edges[:in_full], 1):
        show_edge(out, rules, number, edge, play=True)
    if rest := result.edges[in_full:]:
        out.line(("More, which --all shows in full:", "title"))
        for number, edge in enumerate(rest, in_full + 1):
            mark = (" (open)" * (edge.verdict == "open"), "warn")
            out.line(f"{number}. {edge.title}", mark, (f" {edge.id}", "faint"), hang=4)
        out.line()
    show_matrix(out, result)
    for combo in result.combos:
        label = ("Endless combo", "bad") if combo.endless else ("Loop", "title")
        out.line(label, (f" ({combo.id})", "faint"), f": {combo.summary}", hang=2)
        if combo.endless:
            out.play([(move, ()) for move, _ in combo._moves])
    if win := result.earliest_win:
        if not any(combo.endless for combo in result.combos):
            out.line("No endless combo was found.")
        out.line(("Earliest win", "title"), f": {win.summary}", hang=2)
        if in_full >= len(result.edges) or len(win._moves) <= _IN_FULL:
            out.play([(move, ()) for move, _ in win._moves])
    for line in tallies(result):
        out.line(line, hang=2)
