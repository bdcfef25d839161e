"""What the server's worker processes do. Each keeps the edition of the game that it last used."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...grammar.errors import RulesError
from ...grammar.model import Options
from ..api.ask import ask, completions
from ..api.effort import Effort
from ..api.load import Rules, for_sharing, loaded
from ..report.page import fill, render
from ..text import cite_list

_RULES_SHOWN = 3
_WORDS_OFFERED = 40


@dataclass(frozen=True, slots=True)
class Edition:
    """A game as its files stood at one save."""

    game: str
    errata: bool
    options: Options
    source: Path | None
    players: bool
    name: str = ""


@lru_cache(maxsize=1)
def rules_of(edition: Edition) -> Rules:
    return for_sharing(loaded(edition.game, edition.errata, edition.options, edition.source))


def page(edition: Edition, effort: Effort, analysed: bool) -> str:
    """Until it is `analysed`, a designer gets the players' page, which is made in a moment."""
    name = f"{edition.name}{'-analysed' * analysed}"
    try:
        return render(rules_of(edition), effort, players=not analysed, live=name).html
    except RulesError as bad:
        lines = ["The rules are being edited."] if edition.players else map(str, bad.problems)
        return notice("the rules do not load", list(lines), name)


def notice(heading: str, lines: list[str], name: str) -> str:
    data = {"edition": name}
    return fill(
        "notice.html",
        title="rulelawyer",
        conditions="",
        heading=heading,
        lines=lines,
        live=name,
        data=data,
    )


def answer(edition: Edition, question: str, seconds: float) -> dict[str, Any]:
    try:
        rules = rules_of(edition)
    except RulesError:
        return {"error": "The rules do not load just now."}
    try:
        reply = ask(rules, question, effort=Effort(seconds=seconds))
    except RulesError as bad:
        problem = bad.problems[0]
        return {"error": "; ".join(filter(None, [problem.message, problem.fix]))}
    shown = [(each.text, each.cites) for each in reply.because if each.decisive and each.text]
    shown += [
        (each.text, each.cites)
        for each in reply.passages
        if not (edition.players and each.kind == "finding")
    ]
    return {
        "answer": reply.to_json()["answer"],
        "summary": reply.headline,
        "rules": [(text, cite_list(cites)) for text, cites in shown[:_RULES_SHOWN]],
        "suggestions": reply.suggestions,
    }


def complete(edition: Edition, typed: str) -> dict[str, Any]:
    """Whole lines, since that is what a browser's list of suggestions matches."""
    try:
        words = completions(rules_of(edition), typed)
    except RulesError:
        words = []
    finished = typed[: typed.rfind(" ") + 1]
    return {"completions": [f"{finished}{word} " for word in words[:_WORDS_OFFERED]]}
