"""`rulelawyer new`"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ..api.new import NewGame, new
from ..run import Run
from ..terminal import Terminal
from ..text import counted

_WORDINGS_SHOWN = 15


def command(
    run: Run,
    name: Annotated[Path, typer.Argument(metavar="NAME", help="The folder to make.")],
    rulebook: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="RULEBOOK", help="Your rulebook: text, Markdown, PDF or DOCX."
        ),
    ] = None,
    cards: Annotated[
        Path | None,
        typer.Option("--cards", metavar="SHEET", help="Your cards: CSV, TSV, XLSX, XLS or ODS."),
    ] = None,
) -> int:
    """Start a game of your own. Nothing is ever overwritten."""
    made = new(name, rulebook=rulebook or run.source, cards=cards)
    if run.json:
        run.print_json(made.to_json())
        return 0
    out = run.out
    out.line(("Made ", "good"), ", ".join(map(str, made.files)), hang=2)
    if made.passages:
        out.line(f"\n{counted(made.passages, 'passage')}, each with a todo rule.")
    if made.columns:
        _show_sheet(out, made)
    out.line("\nNext: ", (f"rulelawyer check {shlex.quote(str(made.path))}", "name"))
    return 0


def _show_sheet(out: Terminal, made: NewGame) -> None:
    out.line(f"\n{counted(made.cards, 'card')}. The columns are guesses, so look them over:")
    headers = [" ".join(column.header.split()) for column in made.columns]
    for header, column in zip(headers, made.columns, strict=True):
        read = ": ".join(filter(None, (column.name, column.type)))
        odd = f"  (todo: {', '.join(column.not_numbers)})" if column.not_numbers else ""
        shown = (read, "name") if read else ("not read", "faint")
        out.line(header.ljust(max(map(len, headers)) + 2), shown, (odd, "warn"), indent=2, hang=2)
    for doubt in made.doubts:
        out.line(("todo", "warn"), f": {doubt}", indent=2, hang=2)
    if made.wordings:
        out.line(f"\n{counted(len(made.wordings), 'wording')} that no phrase matches yet:")
    for wording in made.wordings[:_WORDINGS_SHOWN]:
        out.line((f"{wording.count:>3}  ", "faint"), wording.text, indent=2, hang=5)
    if (more := len(made.wordings) - _WORDINGS_SHOWN) > 0:
        out.line((f"and {more} more, in {made.files[0]}", "faint"), indent=7)
