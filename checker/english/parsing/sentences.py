"""The grammar of whole questions and statements."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.english.meaning import (
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Extra,
    Measure,
    Place,
    Query,
    Seat,
)
from rulelawyer.checker.english.parsing.chart import Grammar
from rulelawyer.checker.english.parsing.clauses import extended
from rulelawyer.checker.english.parsing.nouns import EXTREMES


def add_questions(grammar: Grammar) -> None:
    add = grammar.add
    add("asking", "<clause>", lambda clause: Query("clause", clause))
    add("asking", "why|how_come <clause>", lambda clause: Query("why", clause))
    add("asking", "how many|much <measure> to <infinitive>", _needed_for)
    chance = "what is the|my? chance|odds|probability|likelihood"
    add("asking", f"{chance} of <gerund>", lambda clause: Query("chance", clause))
    add("asking", f"{chance} to <infinitive>", lambda clause: Query("chance", clause))
    add("asking", f"{chance} that|of? <statement>", lambda cs: Query("chance", cs[0]))
    add("asking", f"{chance} of a|an? <outcome>", lambda clause: Query("chance", clause))
    for asked in (f"{chance} of", "how likely is"):
        add("asking", f"{asked} <deed>", lambda d: Query("chance", Clause("happen", subject=d)), 2)
    add("asking", "how likely is it that? <statement>", lambda cs: Query("chance", cs[0]))
    add("asking", "how likely is <subject> to <infinitive>", _likely)
    add("asking", "how likely is a|an? <outcome>", lambda clause: Query("chance", clause))
    add("asking", "what will|would? happen", Query("happens"))
    add("asking", "what will|would? happen to <kept>", lambda thing: Query("happens", thing))
    add("asking", "what if <statements>", lambda cs: Query("happens", None, (Extra("if", cs),)))
    add("asking", "what can|may <thing> do", lambda thing: Query("moves", thing))
    add("asking", "what is <owner> legal|possible? moves|options", lambda o: Query("moves", o))
    add("asking", "what|which moves|actions can|do <seat> make|take|have", _moves)
    add("asking", "what|which moves|actions is legal|possible|allowed", Query("moves", ME))
    for pattern in (
        "what do <topic> do|mean|say",
        "how do <topic> work",
        "explain|describe|define|tell_me_about|what_overrides <topic>",
        "what is the rule|effect|text|ability for|of|on|about <topic>",
    ):
        add("asking", pattern, lambda name: Query("explain", name))
    add("asking", "what is <topic>", lambda name: Query("explain", name), 3)
    add("topic", "a|an|the? rule|keyword? <named> rule|keyword|card|ability?", lambda name: name)
    for extreme, said in EXTREMES:
        counted = f"what is the {said} possible? number_of|amount_of?"
        add("asking", f"{counted} <nominal> <located>", _limit(extreme), 1)
        add("asking", f"{counted} <nominal> in|per <deed>", _limit(extreme), 1)
        add("asking", f"what is the {said} <place> can be", lambda p, e=extreme: _limit(e)(None, p))
        add("asking", f"what is the {said} <zone> size", _size(extreme), 1)
        add("asking", f"what is the {said} possible? <clause>", _utmost(extreme), 1)
    for extreme, said in EXTREMES:
        bound = f"what is the {said} <quantity> can be|go|get"
        add("asking", bound, lambda q, e=extreme: _what_is(replace(q, extreme=e)))
        bound = f"how {'high' if extreme == 'most' else 'low'} can <quantity> be|go|get"
        add("asking", bound, lambda q, e=extreme: _what_is(replace(q, extreme=e)))
        add("asking", f"what is the {said} <seat> can <measure>", _best(extreme), 1)
    add("asking", "how big|large can <place> be", lambda place: _limit("most")(None, place))
    add("asking", "how small can <place> be", lambda place: _limit("least")(None, place))
    add("asking", "what do|will <quantity> go_to|become|end_up_at|drop_to|go_up_to", _what_is)
    add("asking", "how many|much <measure> is that", _that)
    add("asking", "how big|large is <place>", lambda place: Query("clause", _holds(place)))
    add("asking", "what is the size of <place>", lambda place: Query("clause", _holds(place)), 1)
    add("asking", "what is <place> size", lambda place: Query("clause", _holds(place)), 1)
    add(
        "asking",
        "<asking> <extra>",
        lambda q, e: None if q.kind == "explain" else extended(q, e),
        1,
    )
    add("premise", "<extra> ,|then|,_then?", lambda extra: extra)
    add("premise", "<statements> ,|so|,_so", lambda clauses: Extra("if", clauses))
    add("question", "so|please|ok? <premise>* <asking> please|,_please|,_right?", _premised)
    add("situation", "suppose|assume|say? <statements>", lambda clauses: Extra("if", clauses))
    add("situation", "<manner>", lambda extra: extra if extra.kind == "setting" else None)


def _premised(premises: tuple[Extra, ...], query: Query) -> Query:
    return replace(query, extras=(*premises, *query.extras))


def _needed_for(measure: Any, clause: Clause) -> Query:
    need = Clause("need", (Amount(HOW_MANY, measure),), (), ME, extras=(Extra("purpose", clause),))
    return Query("clause", need)


def _likely(subject: Any, clause: Clause) -> Query:
    return Query("chance", replace(clause, subject=subject))


def _moves(seat: Seat) -> Query:
    return Query("moves", seat)


def _holds(holder: Any, cards: Cards | None = None, *marks: str) -> Clause:
    counted = replace(cards or Cards(), count=HOW_MANY)
    return Clause("have", (counted,), subject=holder, marks=frozenset(marks))


def _limit(extreme: str) -> Any:
    modal = "can" if extreme == "most" else "must"
    return lambda cards, holder: Query("clause", _holds(holder, cards, modal))


def _size(extreme: str) -> Any:
    return lambda zone: _limit(extreme)(None, Place(zone))


def _that(measure: Measure) -> Query:
    return Query("clause", Clause("yield", (Amount(HOW_MANY, measure),)))


def _what_is(quantity: Any) -> Query:
    return Query("clause", Clause("be", (HOW_MANY,), subject=quantity))


def _best(extreme: str) -> Any:
    def query(seat: Any, measure: Measure) -> Query:
        gain = Clause("gain", (Amount(HOW_MANY, measure),), (), seat, frozenset({"can"}))
        return Query("clause", extended(gain, Extra("extreme", extreme)))

    return query


def _utmost(extreme: str) -> Any:
    """The lattice offers "the most coins I can get" as "the most I can get HOW-MANY coins"."""
    return lambda clause: Query("clause", extended(clause, Extra("extreme", extreme)))
