"""`rulelawyer check`"""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

import typer

from ...grammar.errors import error
from ..api.check import accept, as_ruling, check
from ..api.load import Rules
from ..api.result import FORMAT
from ..run import INCOMPLETE, Run
from ._findings import show_check
from ._game import GameArgument


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    MARKDOWN = "markdown"


def command(
    run: Run,
    game: GameArgument,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the findings.")
    ] = Format.TEXT,
    full: Annotated[
        bool, typer.Option("--full", help="Show every move, and all that was ruled out.")
    ] = False,
    assumptions: Annotated[
        bool,
        typer.Option(
            "--assumptions", help="Also list what the file decides and its text does not."
        ),
    ] = False,
    ruling: Annotated[
        str | None, typer.Option("--ruling", metavar="ID", help="Print this finding as a ruling.")
    ] = None,
    accepting: Annotated[
        str | None, typer.Option("--accept", metavar="ID", help="Record this finding as intended.")
    ] = None,
    why: Annotated[
        str | None, typer.Option("--why", metavar="TEXT", help="The reason, for --accept.")
    ] = None,
    watching: Annotated[bool, typer.Option("--watch", help="Check again after each save.")] = False,
) -> int:
    """Find where the rules contradict each other or say nothing.

    Exits 1 if a finding is reached by a play, or proved, and 4 if it was cut short with none.
    """
    if (accepting is None) != (why is None) or (why is not None and not why.strip()):
        fix = 'write `--accept ID --why "the reason"`'
        raise error("usage", "`--accept` and `--why` go together", fix=fix)
    if (accepting is not None) + (ruling is not None) + watching > 1:
        message = "`--accept`, `--ruling` and `--watch` cannot be combined"
        raise error("usage", message, fix="keep one of them")
    if run.json and form in (Format.SARIF, Format.MARKDOWN):
        raise error("usage", f"`--json` and `--format {form}` disagree", fix="keep one of them")
    run.json = run.json or form is Format.JSON
    if accepting is not None and why is not None:
        return _accept(run, run.load(game), accepting, why)
    if ruling is not None:
        return _ruling(run, run.load(game), ruling)
    if watching:
        from ..watch import watch

        return watch(run, game, lambda rules: _report(run, rules, form, full, assumptions))
    return _report(run, run.load(game), form, full, assumptions)


def _report(run: Run, rules: Rules, form: Format, full: bool, assumptions: bool) -> int:
    result = check(rules, assumptions=assumptions, effort=run.effort)
    if run.json:
        run.print_json(result.to_json())
    elif form is Format.SARIF:
        from ._sarif import sarif

        run.print_json(sarif(rules, result))
    elif form is Format.MARKDOWN:
        from ._letter import letter

        text = letter(rules, result, run.effort)
        run.clear_progress()
        print(text)
    else:
        show_check(run.out, rules, result, full)
    if result.stopped == "interrupt":
        raise KeyboardInterrupt
    return 1 if result.failed else INCOMPLETE if result.stopped else 0


def _accept(run: Run, rules: Rules, name: str, why: str) -> int:
    finding = check(rules, assumptions=name.startswith("as"), effort=run.effort).finding(name)
    path = accept(rules, finding, why)
    if run.json:
        run.print_json({"format": FORMAT, "accepted": finding.id, "file": str(path)})
    else:
        run.out.line("Accepted ", (finding.id, "name"), f" in {path}, until its rules change.")
    return 0


def _ruling(run: Run, rules: Rules, name: str) -> int:
    text = as_ruling(rules, check(rules, effort=run.effort).finding(name))
    if run.json:
        run.print_json({"format": FORMAT, "ruling": text})
    else:
        run.clear_progress()
        print(text)
    return 0
