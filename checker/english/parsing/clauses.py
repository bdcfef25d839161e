"""The grammar of clauses: a subject, auxiliaries and a verb, in any of their forms."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Place,
    Pronoun,
    Several,
)
from .chart import Grammar
from .nouns import solely
from .words import Word


def finished(clause: Clause, subject: Any, *runs: tuple[tuple[str, ...], ...]) -> Clause | None:
    """The clause with its subject, if the auxiliaries fit the form of its verb."""
    said = [mark for run in runs for marks in run for mark in marks if mark]
    for adjective, modal in (("able", "can"), ("forced", "must")):
        if adjective in said:
            if "be" not in said:
                return None
            said.remove("be")
            said[said.index(adjective)] = modal
    marks = set(said)
    if said.count("not") > 1 or {"can", "must"} <= marks or not clause.needs <= marks:
        return None
    spare = marks - clause.needs
    if "be" in spare and clause.form != "ing":
        return None
    if "have" in spare and clause.form != "ed" and "be" not in marks:
        return None
    if clause.form == "ed" and not clause.needs and spare & {"do", "can", "must"}:
        return None
    if "have" in marks or (clause.form == "ed" and "be" not in marks):
        spare.add("past")
    if "only" in marks and (clause.verb != "have" or marks & {"can", "must", "not"}):
        return None
    if "only" in marks:
        clause = replace(clause, objects=tuple(map(solely, clause.objects)))
    if "also" in spare and "can" not in marks and clause.frames:
        clause = extended(clause, Extra("total"))
    if "together" in spare:
        clause = extended(clause, Extra("together"))
    kept = (spare - {"do", "be", "have", "only", "also", "together"}) | clause.marks
    kept |= spare & {"also"} if clause.verb == "have" and "can" not in marks else set()
    kept |= {"said_can"} if "can" in clause.needs else set()
    return replace(clause, subject=subject, marks=frozenset(kept), needs=frozenset(), form="")


def inverted(clause: Clause | None, before: tuple[tuple[str, ...], ...]) -> Clause | None:
    if clause is None or all(marks[0] in ("", "just", "also", "together") for marks in before):
        return clause
    return replace(clause, marks=clause.marks | {"asked"})


def with_subject(before: Any, subject: Any, after: Any, verbal: Clause) -> Clause | None:
    return inverted(finished(verbal, subject, before, after), before)


def extended(clause: Any, *extras: Extra) -> Any:
    return replace(clause, extras=(*clause.extras, *extras))


def add_clauses(grammar: Grammar) -> None:
    add = grammar.add
    for category in ("thing", "quantity", "place", "deed", "amount"):
        add("subject", f"<{category}>", lambda subject: subject)
    add("thing", "a|an <number> card? <zone>", _sized)
    add("thing", "a|an|the <zone> of|with <possessions>", _filled)
    add("thing", "a|an|the <deed_noun> of|with? <possessions>", _filled_deed, 1)
    add("subject", "<count> <setting_name>", Amount)
    add("subject", "<sorts>", lambda sorts: sorts)
    add("subject", "that", lambda: Pronoun("it"), 2)
    add("subject", "<deed> that|which <mark>* <verbal>", lambda d, m, v: finished(v, d, m), 1)
    add("thing", "the <zone>", Place, 2)
    add("clause", "<mark>* <subject> <mark>* <verbal>", with_subject)
    add("clause", "<mark>* <thing> <mark>* both <mark>* <verbal>", _both)
    add("clause", "<mark>* there <mark>* <possessions>", _there)
    add("clause", "<possessions> <mark>* there", lambda t, marks: _there(marks, (), t))
    add("clause", "<possessions> exist", lambda things: Clause("exist", things))
    add("clause", "<mark>* it <mark>* <owner> turn", _whose_turn)
    add("clause", "<mark>* the? game <mark>* @end|over|finish", _game_ends, 1)
    legal = "legal|possible|ok|okay|allowed|permitted|fine"
    add("doable", "to <infinitive>", lambda clause: _permitted(ME, clause))
    add("doable", "for <subject> to <infinitive>", _permitted)
    add("clause", f"is it {legal} <doable>", lambda clause: clause)
    add("clause", f"is it ever {legal} <doable>", _ever)
    add("clause", "is there ever? a|any way <doable>", _ever)
    add("clause", f"is <gerund> {legal}", lambda clause: _permitted(ME, clause))
    add("clause", "<clause> <extra>", extended)
    add("clause", "<clause> and|and_then|then|and_also|and_still <infinitive>", _and_then)
    add("infinitive", "<mark>* <verbal>", lambda m, v: None if v.form and not m else _bare(v, m))
    add("infinitive", "<infinitive> <manner>", extended)
    add("infinitive", "go_back_to|carry_on <gerund>", lambda clause: clause)
    add("verbal", "go_back_to|carry_on|keep|continue <verbal>", _going_on)
    add("verbal", "@put <thing> in|into|onto|on play|the_field|the_table", _put_out, 1)
    add("gerund", "<verbal>", lambda verbal: _bare(verbal, ()) if verbal.form == "ing" else None)
    add("gerund", "=being|getting|having <mark>* <verbal>", _passive_gerund)
    add("gerund", "<gerund> <manner>", extended)
    add(
        "gerund",
        "not <gerund>",
        lambda c: None if "not" in c.marks else replace(c, marks=c.marks | {"not"}),
    )
    who = Pronoun("who")
    add("clause", "is rolling|getting a|an? <numeral> a|an <outcome>", _rolling)
    add("relative", "who|that|which <mark>* <verbal>", lambda m, v: finished(v, who, m))
    add("relative", "that|which|whom? <seat> <mark>* <verbal>", _object_relative)
    add("relative", "just|already? <done>", lambda clause: clause, 1)
    add("relative", "<relative> <manner>", extended)
    add("done", "newly|freshly|just? <framed>", _participle)


def _both(before: Any, subject: Any, one: Any, other: Any, verbal: Clause) -> Clause | None:
    """ "A and B are both in play"."""
    pair = isinstance(subject, Several) and len(subject.things) == 2
    return with_subject(before, subject, one + other, verbal) if pair else None


def _rolling(number: int, outcome: Clause) -> Clause:
    return replace(outcome, marks=frozenset({"asked"}), extras=(Extra("number", Count(number)),))


def _ever(clause: Clause) -> Clause:
    return replace(clause, marks=clause.marks | {"ever"})


def _going_on(verbal: Clause) -> Clause | None:
    return replace(verbal, form="") if verbal.form == "ing" and verbal.frames else None


def _put_out(word: Word, thing: Any) -> Clause:
    return Clause("play", (thing,), form=word.form)


def _bare(verbal: Clause, marks: Any) -> Clause | None:
    return finished(verbal, None, marks)


def _passive_gerund(marks: Any, verbal: Clause) -> Clause | None:
    return finished(verbal, None, marks, (("be",),)) if verbal.needs else None


def _participle(verbal: Clause) -> Clause | None:
    if verbal.form != "ed" or verbal.needs != {"be"} or not verbal.frames:
        return None
    if all(frame.kind in ("term", "variable") for frame in verbal.frames):
        return None
    return finished(verbal, Pronoun("who"), (("be", "past"),))


def _object_relative(seat: Any, marks: Any, verbal: Clause) -> Clause | None:
    """In "a card that I bought", the card is the object that the verb lacks."""
    clause = finished(verbal, seat, marks)
    if clause is None or not clause.frames or "can" in clause.marks:
        return None
    return replace(clause, marks=clause.marks | {"gap"})


def _and_then(first: Clause, second: Clause) -> Clause | None:
    """To be able to do two things is to be able to do the second after the first."""
    if not {"can", "asked"} <= first.marks or "not" in first.marks or not second.frames:
        return None
    shares = not first.objects and any(isinstance(each, Cards) for each in second.objects)
    earlier = provided(replace(first, marks=frozenset({"shares"} if shares else ())))
    return replace(
        second,
        subject=first.subject,
        marks=first.marks | second.marks,
        extras=(Extra("after", earlier.value), *second.extras),
    )


def _sized(count: Count, zone: str) -> Clause:
    return _filled(zone, (Cards(count=count),))


def _filled(zone: str, things: tuple[Any, ...]) -> Clause:
    return Clause("have", things, subject=Place(zone))


def _filled_deed(deed: Any, things: tuple[Any, ...]) -> Clause:
    return Clause("have", things, subject=deed)


def _there(before: Any, after: Any, things: tuple[Any, ...]) -> Clause | None:
    return with_subject(before, None, after, Clause("exist", things, needs=frozenset({"be"})))


def _whose_turn(before: Any, after: Any, owner: Any) -> Clause | None:
    return with_subject(before, owner, after, Clause("turn", needs=frozenset({"be"})))


def _game_ends(before: Any, after: Any, word: Word) -> Clause | None:
    needs = frozenset({"be"} if word.text == "over" else ())
    return with_subject(before, None, after, Clause("over", needs=needs))


def _permitted(subject: Any, clause: Clause) -> Clause:
    return replace(clause, subject=subject, marks=clause.marks | {"can", "asked"})


def provided(clause: Clause) -> Extra:
    return Extra("if", (clause,))
