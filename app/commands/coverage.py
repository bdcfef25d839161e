"""`rulelawyer coverage`"""

from __future__ import annotations

import textwrap
from typing import Annotated

import typer

from ..api.coverage import Citation, Coverage, coverage, keep_record
from ..run import Run
from ..terminal import Terminal
from ..text import counted, line_ranges
from ._game import GameArgument

_MOVES_SHOWN = 5


def command(
    run: Run,
    game: GameArgument,
    update: Annotated[
        bool,
        typer.Option("--update", help="Write moved citations to the files, and accept the text."),
    ] = False,
) -> int:
    """Show which lines of the printed text are formalised, and follow edits to that text."""
    rules = run.load(game)
    result = coverage(rules, update=update)
    if not update and (started := keep_record(rules, result)):
        run.err.line((f"Recorded the text in {started}, to follow later edits.", "faint"))
    if run.json:
        run.print_json(result.to_json())
    else:
        _show_edits(run.out, result)
        _show_lines(run.out, result)
    return int(bool(result.missing or (result.changed and not update)))


def _show_lines(out: Terminal, result: Coverage) -> None:
    if result.missing:
        out.line(("Missing", "bad"))
        for number in result.missing:
            _quote(out, result, number, "  (todo)" if number in result.todo else "")
        out.line()
    total = len(result.formalised) + len(result.not_rules) + len(result.missing)
    out.line(
        f"{counted(total, 'line')}: {len(result.formalised)} formalised, ",
        f"{len(result.not_rules)} with no rule, ",
        (f"{len(result.missing)} missing", "bad" if result.missing else "good"),
        f" ({len(result.todo)} marked todo)." if result.todo else ".",
    )


def _show_edits(out: Terminal, result: Coverage) -> None:
    if result.other_text and not result.updated:
        out.line(("This is not the text that the citations were recorded against.", "warn"))
        out.line("They are taken as written. If it is the right text, run with --update.\n")
    if result.changed:
        out.line(("The text has changed under these rules", "warn"))
        for each in result.changed:
            fate = "reworded" if len(each.now) >= len(each.written) else "deleted"
            fate = "reworded or deleted" if each.now and fate == "deleted" else fate
            _entry(out, each, f"line {line_ranges(each.written)} was {fate}")
            for number in each.now:
                _quote(out, result, number, indent=4)
        out.line()
    if result.moved:
        out.line((f"{counted(len(result.moved), 'citation')} moved with the text", "title"))
        for each in result.moved[:_MOVES_SHOWN]:
            _entry(out, each, f"{line_ranges(each.written)} -> {line_ranges(each.now) or 'gone'}")
        if len(result.moved) > _MOVES_SHOWN:
            out.line((f"and {len(result.moved) - _MOVES_SHOWN} more", "faint"), indent=2)
        out.line()
    if result.unsure:
        out.line(("These are new since the text was recorded, and are taken as written", "warn"))
        for each in result.unsure:
            other = line_ranges(each.now) or "a deleted line"
            _entry(out, each, f"{line_ranges(each.written)}, or {other} if older than the edit")
        out.line()
    if result.stray:
        out.line(("These cite a blank line, or one past the end", "warn"))
        for each in result.stray:
            _entry(out, each, line_ranges(each.written))
        out.line()
    if result.updated:
        out.line("The citations and their record are up to date.")
        if any(each.file.lower().endswith(".xlsx") for each in result.moved):
            out.line("A workbook is never rewritten: its `line` column is for you to correct.")
    elif result.moved or result.changed:
        out.line("When the rules agree with the text, --update writes the new line numbers.")


def _entry(out: Terminal, each: Citation, what: str) -> None:
    place = f" ({each.file}:{each.line})"
    out.line((each.rule, "name"), (place, "faint"), f": {what}", indent=2, hang=2)


def _quote(out: Terminal, result: Coverage, number: int, note: str = "", indent: int = 2) -> None:
    line = " ".join(result._text[number - 1].split())
    shown = textwrap.shorten(line, 200, placeholder=" …") if " " in line[:200] else line[:200]
    out.line((f"{number}> ", "faint"), (shown, "quote"), (note, "faint"), indent=indent, hang=2)
