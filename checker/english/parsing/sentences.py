"""The grammar of whole questions and statements."""

from __future__ import annotations

import itertools
from dataclasses import replace
from typing import Any

from ..meaning import (
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Deed,
    Extra,
    Measure,
    Query,
    Seat,
)
from .chart import Grammar
from .clauses import extended, finished
from .fragments import add_fragments, what_is
from .numbers import EXTREMES


def add_questions(grammar: Grammar) -> None:
    add = grammar.add
    add("asking", "<clause>", lambda clause: Query("clause", clause))
    add("asking", "why|how_come <clause>", lambda clause: Query("why", clause))
    add("asking", "how many|much more? <measure> to <infinitive>", _needed_for)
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
        add("asking", f"what is the {said} possible? <clause>", _utmost(extreme), 1)
        add("asking", f"what is the {said} <quantity> <seat> can get|have|make", _mine(extreme), 1)
        add("asking", f"what is the {said} roll|number? <rolling>", _face(extreme), 1)
        add("asking", f"what is the {said} <deed_noun> <rolling>", _face_of(extreme), 1)
    for extreme, said in EXTREMES:
        bound = f"what is the {said} <quantity> can be|go|get"
        add("asking", bound, lambda q, e=extreme: what_is(replace(q, extreme=e)))
        bound = f"how {'high' if extreme == 'most' else 'low'} can <quantity> be|go|get"
        add("asking", bound, lambda q, e=extreme: what_is(replace(q, extreme=e)))
        add("asking", f"what is the {said} <seat> can <measure>", _best(extreme), 1)
    add("rolling", "that|which <mark>* <verbal> <manner>*", _faces_that)
    add("rolling", "<seat> can roll and|to <infinitive>", _faces_for)
    add("rolling", "that? <seat> can <infinitive>", _faces_for, 1)
    add("rolling", "needed? to <infinitive>", lambda clause: replace(clause, subject=ME))
    add("asking", "what|which roll|number|result is <outcomes>", _face(""))
    add("asking", "what|which roll|number|result <verbal>", _face(""), 1)
    must_roll = "what number? do <seat> have_to|need_to roll"
    add("asking", f"{must_roll} for|to_get <outcomes>", lambda _, clause: _face("")(clause))
    add(
        "asking", f"{must_roll} to <infinitive>", lambda *said: _face("least")(_faces_for(*said)), 1
    )
    add("asking", "what is the farthest|furthest <seat> can <infinitive>", _farthest)
    add_fragments(grammar)
    add("asking", "what do|will <quantity> go_to|become|end_up_at|drop_to|go_up_to", what_is)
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
    add("premise", "<statements> ,|so|,_so|,_but|,_and", lambda clauses: Extra("if", clauses))
    add("asking", "<thing> , is that|this <verbal>", _is_that)
    add("question", "so|please|ok|up_to? <premise>* <asking> please|,_please|,_right?", _premised)
    add("asking", "<thing> , a? legal|valid|ok <deed_noun>?", _is_legal)
    add(
        "asking",
        "what is the least|minimum <measure> that|needed_to|to <mark>* <verbal>",
        _least_for,
    )
    add("situation", "suppose|assume|say? <statements>", lambda clauses: Extra("if", clauses))
    add("situation", "<manner>", lambda extra: extra if extra.kind == "setting" else None)


def _premised(premises: tuple[Extra, ...], query: Query) -> Query | None:
    """A phrase that follows a statement with no comma between is part of that statement."""
    if any(each.kind == "run_on" for each in premises[:-1]):
        return None
    for one, then in itertools.pairwise(premises):
        if one.kind == "if" and one.value[-1].frames and then.kind == "listed":
            return None  # the list goes on from the statement
    told = (Extra("if", e.value) if e.kind in ("run_on", "listed") else e for e in premises)
    return replace(query, extras=(*told, *query.extras))


def _needed_for(measure: Any, clause: Clause) -> Query:
    need = Clause("need", (Amount(HOW_MANY, measure),), (), ME, extras=(Extra("purpose", clause),))
    return Query("clause", need)


def _faces_that(marks: Any, verbal: Clause, more: tuple[Extra, ...]) -> Clause | None:
    clause = finished(verbal, None, marks)
    return clause and extended(clause, *more)


def _faces_for(seat: Any, clause: Clause) -> Clause:
    return replace(clause, subject=seat)


def _face(extreme: str) -> Any:
    return lambda clause: Query("clause", Clause("face", (extreme, clause)))


def _face_of(extreme: str) -> Any:
    return lambda deed, clause: _face(extreme)(extended(clause, Extra("on", (deed,))))


def _farthest(seat: Any, clause: Clause) -> Query:
    return Query("clause", replace(clause, subject=seat, marks=frozenset({"can", "far"})))


def _mine(extreme: str) -> Any:
    return lambda quantity, _: what_is(replace(quantity, extreme=extreme))


def _is_legal(thing: Any, deed: Deed | None) -> Query:
    return Query("clause", Clause("count", (deed,) if deed else (), subject=thing))


def _least_for(measure: Measure, marks: Any, verbal: Clause) -> Query | None:
    clause = finished(replace(verbal, form=""), None, tuple(m for m in marks if m[0] != "can"))
    return _needed_for(measure, clause) if clause else None


def _is_that(thing: Any, verbal: Clause) -> Query | None:
    clause = finished(verbal, thing, (("be",),))
    return Query("clause", clause) if clause else None


def _moves(seat: Seat) -> Query:
    return Query("moves", seat)


def _holds(holder: Any, cards: Cards | None = None, *marks: str) -> Clause:
    counted = replace(cards or Cards(), count=HOW_MANY)
    return Clause("have", (counted,), subject=holder, marks=frozenset(marks))


def _limit(extreme: str) -> Any:
    modal = "can" if extreme == "most" else "must"
    return lambda cards, holder: Query("clause", _holds(holder, cards, modal))


def _best(extreme: str) -> Any:
    def query(seat: Any, measure: Measure) -> Query:
        gain = Clause("gain", (Amount(HOW_MANY, measure),), (), seat, frozenset({"can"}))
        return Query("clause", extended(gain, Extra("extreme", extreme)))

    return query


def _utmost(extreme: str) -> Any:
    """The lattice offers "the most coins I can get" as "the most I can get HOW-MANY coins"."""
    return lambda clause: Query("clause", extended(clause, Extra("extreme", extreme)))
