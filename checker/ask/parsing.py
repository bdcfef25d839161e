"""The formal syntax: from the text of a question or a ruling to a typed question."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...grammar.errors import NOWHERE, Location, did_you_mean, error
from ...grammar.model import Game, Line
from ..positions.described import declared, options_for, without_descriptions
from ..positions.facts import Action, CardRef, Described, Fact, Option, Pick, WrittenMove
from ..positions.names import Names
from ..positions.syntax import syntax
from ..positions.text import SEPARATOR, Lexeme, Run, Unreadable, located, scan, spelt, unquote
from . import expressions as e
from . import questions as q
from .decklist import read_deck_text
from .expression_parsing import ExpressionParser
from .expressions import Expr
from .situating.added import compiled

MAX_LENGTH = 20_000

_GRAMMAR = Path(__file__).with_name("question.lark")
_CLAUSES = ("set", "assume", "given", "after", "ask")
_STARTS = ("setup", "exactly")


def parse(game: Game, text: str, given: Iterable[str] = ()) -> q.Question:
    """`given ...; after ...; ask ...`, or just what is asked. Each of `given` is a position."""
    if len(text) > MAX_LENGTH:
        raise error("limit", f"a question is at most {MAX_LENGTH:,} characters long")
    lines = [Line("given", each.removeprefix("given "), NOWHERE) for each in given if each.strip()]
    return parse_lines(game, [*lines, Line("", text, NOWHERE)], NOWHERE)


def parse_lines(game: Game, lines: Sequence[Line], where: Location) -> q.Question:
    """A line with no word holds clauses of its own."""
    runs, known = [], list[Described | Option]()
    for line in lines:
        with located(line.where, "syntax"):
            runs.append(_clauses(line))
            known += declared(game, runs[-1])
    with located(where):
        own = replace(options_for(game, known), roomy=True)
    same_names = replace(own, assume=game.options.assume, roomy=game.options.roomy) == game.options
    parser = _QuestionParser(Names(game if same_names else compiled(game, own, "", where)))
    for line, run in zip(lines, runs, strict=True):
        with located(line.where, "syntax" if line.word in ("", "ask") else "notation"):
            parser.parse(without_descriptions(run), "clauses")
    if parser.asked is None:
        raise error("syntax", "nothing is asked", where, "end with `ask` and the question")
    in_place = (card for card in known if isinstance(card, Described) and card not in parser.given)
    facts = (*dict.fromkeys(in_place), *parser.given)
    written = spelt(each for run in runs for each in run).removeprefix("; ").removeprefix("ask ")
    return q.Question(parser.asked, facts, tuple(parser.after), parser.start, where, written)


def looks_formal(text: str) -> bool:
    """Whether it has marks that English does not, so that a formal error is the one to report."""
    marks = r"\w\(|\w\.\w|[=<>{\[_]|;\s*(ask|after|given) | for any | such that "
    leads = r"^\s*((given|ask|legal deck|explain|count moves|possibly) |what happens$)"
    return bool(re.search(f"{marks}|{leads}", text))


def _clauses(line: Line) -> Run:
    if line.word not in ("", *_CLAUSES):
        fix = did_you_mean(line.word, [*_CLAUSES, "expect"], f"use {', '.join(_CLAUSES)} or expect")
        raise Unreadable(f"no line starts with `{line.word}`", "", fix)
    if not (run := scan(line.text)):
        raise Unreadable(f"nothing follows `{line.word}`" if line.word else "nothing is asked")
    if not line.word and run[0].text in _CLAUSES and run[1:]:
        return SEPARATOR, run[0]._replace(spaced=True), *run[1:]
    return SEPARATOR, Lexeme("word", line.word or "ask"), run[0]._replace(spaced=True), *run[1:]


class _QuestionParser(ExpressionParser):
    """Gathers the clauses of all that it parses."""

    def __init__(self, names: Names) -> None:
        super().__init__(names, syntax(_GRAMMAR, starts=("clauses", "expression")))
        self.given: list[Fact] = []
        self.after: list[q.After] = []
        self.asked: q.Asked | None = None
        self.start: Any = "plain"

    def on_clauses(self, *clauses: list[Fact]) -> None:
        self.given += (fact for facts in clauses for fact in facts)

    def on_flagged(self, negated: Lexeme | None, flag: Any) -> list[Fact]:
        if str(flag) not in _STARTS or negated:
            return super().on_flagged(negated, flag)
        self.start = "setup" if self.start == "setup" else str(flag)
        return []

    def on_after(self, after: q.After) -> list[Fact]:
        self.after.append(after)
        return []

    def on_ask(self, asked: q.Asked) -> list[Fact]:
        if self.asked is not None:
            raise Unreadable("this asks a second question", "", "ask one at a time")
        self.asked = asked
        return []

    def on_the_phase(self) -> q.After:
        return q.RestOf("phase")

    def on_the_turn(self) -> q.After:
        return q.RestOf("turn")

    def on_counting_starts(self) -> q.After:
        return q.CountingStarts()

    def on_until(self, condition: Expr) -> q.After:
        return q.Until(condition)

    def on_value(self, expression: Expr) -> q.Asked:
        return q.Moves() if expression == e.Name("moves") else q.Value(expression)

    def on_can(self, move: WrittenMove) -> q.Asked:
        return q.Can(move)

    def on_why_not(self, move: WrittenMove) -> q.Asked:
        return q.Can(move, why_not=True)

    def on_must(self, move: WrittenMove) -> q.Asked:
        return q.Must(move)

    def on_what_happens(self) -> q.Asked:
        return q.WhatHappens()

    def on_moves(self, word: Lexeme, run: Run | None, *picks: list[Pick]) -> q.Asked:
        count = word.text.lower() != "moves"
        seat = self._names.seats.find(spelt(run or ()).removesuffix(":"))
        if seat is not None:
            return q.Moves(None, count, self._game.seats[seat])
        return q.Moves(self.on_move(run, *picks) if run else None, count)

    def on_possibly(self, condition: Expr, this_turn: Lexeme | None) -> q.Asked:
        return q.Possibly(condition, bool(this_turn))

    def on_ever(self, condition: Expr) -> q.Asked:
        return q.Ever(condition)

    def on_chance(self, condition: Expr) -> q.Asked:
        return q.Chance(condition)

    def on_explain(self, name: Run) -> q.Asked:
        return q.Explain(unquote(spelt(name)))

    def on_legal_deck(self, *runs: Run) -> q.Asked:
        deck = read_deck_text(self._game, "\n".join(map(spelt, runs)))
        names = {self._game.cards[kind - 1].name: count for kind, count in deck.copies.items()}
        return q.LegalDeck(tuple(CardRef(name, count=count) for name, count in names.items()))

    def on_extreme(self, direction: Any, expression: Expr, this_turn: Lexeme | None) -> q.Asked:
        return q.Extreme(direction.text, expression, "turn" if this_turn else "moves")

    def on_extreme_by(self, direction: Any, expression: Expr, move: WrittenMove) -> q.Asked:
        return q.Extreme(direction.text, expression, "move", move)

    def on_optimum(self, direction: Any, amount: Expr, over: Lexeme, where: Expr | None) -> q.Asked:
        if over.text.lower() == "legal deck":
            return q.Extreme(direction.text, amount, "deck", where=where)
        actions = [name for name, each in self._game.signatures.items() if each.kind == "action"]
        if over.text not in actions:
            fix = did_you_mean(over.text, actions, f"there are {', '.join(actions)}")
            raise Unreadable(f"there is no action called `{over.text}`", over.text, fix, "name")
        return q.Extreme(direction.text, amount, "any", WrittenMove((Action(over.text),)), where)

    def on_needed(self, direction: Any, number: Expr, asked: Any) -> q.Asked:
        match number:
            case e.Name(name):
                return q.Needed(direction.text, "", name, asked)
            case e.Attribute(e.Name(owner), name, ()):
                return q.Needed(direction.text, owner, name, asked)
        message = f"`{number}` is not a number that a position holds"
        raise Unreadable(message, "", "name one, as in `Ann.NUMBER`", "name")
