"""The grammar of questions that have no verb of their own: "how much for that?"."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Quantity,
    Query,
    Several,
)
from .chart import Grammar
from .clauses import extended


def add_fragments(grammar: Grammar) -> None:
    add = grammar.add
    add("wanted", "how many|much total? <measure>", lambda measure: Amount(HOW_MANY, measure))
    add(
        "wanted",
        "how many|much extra|bonus <measure>",
        lambda m: Amount(Count(None, extra=True), m),
    )
    add("asking", "<wanted> is_that|is_it|does_that_make|does_that_give?", _yield, 1)
    add("asking", "<wanted> for <seat>", _yield, 1)
    add(
        "asking", "<wanted> is <deed>", lambda a, deed: extended(_yield(a), Extra("on", (deed,))), 1
    )
    add("asking", "<wanted> is|for|from <thing>", _given_by, 2)
    add("asking", "<wanted> go|get through", _yield, 1)
    add("asking", "<wanted> is left|remaining to_spend?", lambda a: _has(ME, a, "left"), 1)
    add("asking", "<wanted> can <seat> spend", lambda a, seat: _has(seat, a))
    add("asking", "<wanted> do <seat> have to spend", lambda a, seat: _has(seat, a))
    add("asking", "how much of <owner> <amount> is left", _left_of)
    add("asking", "what do <seat> set <quantity> to|at", _set_to)
    counted = "legal|valid|possible? <deed_noun> in|from|with <thing>"
    add("asking", f"count|what_is? the? number of {counted}", _how_many)
    add("asking", f"count_the|how_many {counted}", _how_many)
    add("asking", "<cards>", _count_of, 2)
    add("asking", "total <measure>", lambda measure: _yield(Amount(HOW_MANY, measure)), 2)
    add("asking", "how many ways can <seat> <infinitive>", _ways)
    best = "<wanted> is|do the best|highest <deed_noun> from|in|with|of <thing> worth|get|score"
    add("asking", best, _best_of)
    add("asking", "how many phases|steps is there? in a|each|one|my turn", Query("tally", "phases"))
    add("asking", "how many phases|steps do a|each|one|my turn have", Query("tally", "phases"))
    add("asking", "how many decks is there", Query("tally", "decks"))
    add("asking", "what is <seat> on|at|down_to|left_with", _now)
    add("asking", "what do that put|leave <seat> on|at|with", _now)
    add("asking", "how many|much is left", Query("clause", Clause("now")))
    add("asking", "how many|much do <thing> have left?", _now)
    says = "do_it_say|is_printed|is_written|is_shown"
    add("asking", f"<wanted> {says} on <cards>", lambda amount, cards: _has(cards, amount))


def _yield(amount: Amount, seat: Any = None) -> Query:
    return Query("clause", Clause("yield", (amount,), subject=seat))


def _given_by(amount: Amount, thing: Any) -> Query | None:
    listed = isinstance(thing, Cards | Several)
    return Query("clause", Clause("give", (amount,), subject=thing)) if listed else None


def _has(holder: Any, amount: Amount, verb: str = "have") -> Query:
    if verb == "left":
        return Query("clause", Clause("left", subject=amount))
    return Query("clause", Clause("have", (amount,), subject=holder))


def _left_of(owner: Any, amount: Amount) -> Query:
    had = Extra("if", (Clause("have", (amount,), subject=owner),))
    return replace(_has(owner, Amount(HOW_MANY, amount.measure)), extras=(had,))


def _set_to(_: Any, quantity: Quantity) -> Query:
    return replace(what_is(quantity), extras=(Extra("start"),))


def _how_many(deed: Deed, thing: Any) -> Query:
    counted = replace(deed, count=HOW_MANY)
    return Query("clause", Clause("be", (Extra("in", (thing,)),), subject=counted))


def _count_of(cards: Cards) -> Query | None:
    asked = cards.count == HOW_MANY and cards.place and not cards.clauses
    return Query("clause", Clause("exist", (cards,))) if asked else None


def _best_of(amount: Amount, deed: Deed, things: Any) -> Query:
    said = (Extra("with", (things,)), Extra("for", (deed,)))
    return replace(what_is(Quantity(amount.measure, extreme="most")), extras=said)


def _ways(seat: Any, clause: Clause) -> Query:
    return Query("clause", replace(clause, subject=seat, marks=frozenset({"can", "ways"})))


def _now(holder: Any) -> Query:
    return Query("clause", Clause("now", subject=holder))


def what_is(quantity: Any) -> Query:
    return Query("clause", Clause("be", (HOW_MANY,), subject=quantity))
