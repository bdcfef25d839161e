"""`rulelawyer ask`"""

from __future__ import annotations

from typing import Annotated, Any

import typer

from ...grammar.errors import RulesError, error
from ...grammar.files import split_lines
from ..api.ask import ask
from ..api.load import Rules
from ..api.result import FORMAT, as_json, errors_json
from ..run import INCOMPLETE, Run
from ._answers import show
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
    if question and batch is not None:
        raise error("usage", "there is both a question and --batch", fix="give one of them")
    if run.json and not question and batch is None:
        raise error("usage", "--json needs a question, or --batch", fix="add one")
    rules, position = run.load(game, roomy=True), "; ".join(given or ()) or None
    if batch is not None:
        return _batch(run, rules, run.read(batch), position, prove, full)
    if not question:
        from ._prompt import prompt

        return prompt(run, rules, given or (), prove, full)
    answer = ask(rules, " ".join(question), given=position, prove=prove, effort=run.effort)
    if run.json:
        run.print_json(answer.to_json())
    else:
        show(run, rules, answer, full=full, proof=prove)
    return INCOMPLETE if answer.cut_short else 0


def _batch(run: Run, rules: Rules, text: str, given: str | None, prove: bool, full: bool) -> int:
    """A formal question that is malformed is bad input, but the rest are still answered."""
    lines = (line.strip() for line in split_lines(text))
    entries: list[dict[str, Any]] = []
    for question in (line for line in lines if line and not line.startswith("#")):
        if not run.json:
            run.out.line("\n" * bool(entries), (f"> {question}", "title"))
        try:
            answer = ask(rules, question, given=given, prove=prove, effort=run.effort)
        except RulesError as failure:
            entries.append(
                {"question": question, "errors": errors_json(failure.problems)["errors"]}
            )
            if not run.json:
                run.out.problems(failure.problems)
            continue
        entries.append({"question": question, **as_json(answer)})
        if not run.json:
            show(run, rules, answer, full=full, proof=prove)
    if run.json:
        run.print_json({"format": FORMAT, "answers": entries})
    if any("errors" in entry for entry in entries):
        return 2
    return INCOMPLETE if any(entry["cut_short"] for entry in entries) else 0
