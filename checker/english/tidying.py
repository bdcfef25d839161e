"""Rewrites of a parsed question that keep its sense, and leave fewer shapes to be handled."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .meaning import (
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Pronoun,
    Query,
    Seat,
    Trait,
    What,
    parts,
    rewritten,
)
from .scenes.survey import Survey
from .scenes.traits import fits

_OCCASIONS = ("turn_end", "phase", "first_turn", "start")


def tidied(survey: Survey, query: Query) -> Query:
    query = replace(query, extras=_hoisted(query.extras))
    if isinstance(query.about, Clause):
        about = replace(query.about, extras=_hoisted(query.about.extras))
        query = replace(query, about=_as_count(survey, _equipped(survey, about), query))
    tidy: Query = rewritten(query, _as_traits)
    return _with_settings_first(tidy)


def _with_settings_first(query: Query) -> Query:
    """A "co-op player" is a player, in co-op."""
    seats = [e for e in parts(query) if isinstance(e, Seat) and e.clauses]
    seats = [each for each in seats if each.clauses[0].verb == "when"]
    plain: Query = rewritten(query, lambda e: replace(e, clauses=()) if e in seats else e)
    return replace(plain, extras=(*(s.clauses[0].extras[0] for s in seats), *plain.extras))


def _as_traits(part: Any) -> Any:
    """ "A ship that costs 3" is "a 3 cost ship"."""
    for clause in part.clauses if isinstance(part, Cards) else ():
        kind = clause.first if clause.verb == "be" and clause.subject == Pronoun("who") else None
        bare = isinstance(kind, Cards) and kind == Cards(traits=kind.traits[:1], article="a")
        if kind and bare and clause.marks <= {"not"} and not clause.extras:
            said = (replace(t, negated=t.negated != bool(clause.marks)) for t in kind.traits)
            others = tuple(each for each in part.clauses if each is not clause)
            part = replace(part, traits=(*part.traits, *said), clauses=others)
        plain = clause.verb == "have" and not clause.marks and not clause.extras
        printed = (
            isinstance(e, Amount) and e.measure.kind == "column" and e.count.value is not None
            for e in clause.objects
        )
        if plain and clause.subject == Pronoun("who") and all(printed):
            traits = tuple(
                Trait("column", each.measure.name, each.count) for each in clause.objects
            )
            others = tuple(each for each in part.clauses if each is not clause)
            part = replace(part, traits=part.traits + traits, clauses=others)
    return part


def _equipped(survey: Survey, clause: Clause) -> Clause:
    """In "an attack with a sword deals ...", the sword is had, and is not in the attack."""
    subject = clause.subject
    if not (
        isinstance(subject, Clause) and subject.verb == "have" and isinstance(subject.subject, Deed)
    ):
        return clause
    if subject.subject.name in (each.name for each in survey.group_actions()):
        return clause
    return replace(
        clause, subject=subject.subject, extras=(Extra("with", subject.objects), *clause.extras)
    )


def expected(query: Query) -> str:
    """Whether the answer has to be a number, or a yes or no. Empty where it may be anything."""
    said = list(parts(query))
    if query.kind != "clause":
        return ""
    if query.about.marks & {"far", "ways"} or any(
        isinstance(each, Count) and each.value is None for each in said
    ):
        return "number"
    asking = (Seat("who"), "?")
    if any(
        isinstance(e, What) or e in asking or getattr(e, "article", "") == "which" for e in said
    ):
        return ""
    return "flag" if "asked" in query.about.marks and not _asks_where(said) else ""


def _asks_where(said: list[Any]) -> bool:
    return any(getattr(each, "zone", None) == "" for each in said)


def _hoisted(extras: tuple[Extra, ...]) -> tuple[Extra, ...]:
    """A condition that only says when it is, such as "it's my first turn", is the question's."""
    found: list[Extra] = []
    for extra in extras:
        told, own = [], []
        for clause in extra.value if extra.kind == "if" else ():
            times = [e for e in clause.extras if e.kind in _OCCASIONS or clause.verb == "when"]
            own += times
            if clause.verb != "when":
                told.append(
                    replace(clause, extras=tuple(e for e in clause.extras if e not in times))
                )
        found += [Extra("if", tuple(told))] * bool(told) + own if extra.kind == "if" else [extra]
    return tuple(e for n, e in enumerate(found) if e.kind not in _OCCASIONS or e not in found[:n])


def _as_count(survey: Survey, clause: Clause, query: Query) -> Clause:
    """To buy a third card is to buy three, unless it is about how many one has in the field."""
    cards = clause.first
    earlier = [c for c in cards.clauses if c.verb == "already"] if isinstance(cards, Cards) else []
    if not earlier or not clause.frames:
        return clause
    timed = any(each.kind in ("this_turn", "each_turn") for each in clause.extras + query.extras)
    played = {each.name for each in survey.actions_on(survey.hand)}
    alike = (c for c in survey.cards if all(fits(survey, trait, c) for trait in cards.traits))
    lasting = survey.field and any(survey.lasts(card) for card in alike)
    if not timed and lasting and played & {frame.name for frame in clause.frames}:
        return clause
    if any(each.kind == "if" for each in clause.extras + query.extras):
        return (
            replace(clause, objects=(replace(cards, clauses=()), *clause.objects[1:]))
            if _counted(query, earlier[0].first.count)
            else clause
        )
    count = Count(earlier[0].first.count.value + 1)
    return replace(
        clause, objects=(replace(cards, count=count, clauses=(), article=""), *clause.objects[1:])
    )


def _counted(query: Query, count: Count) -> bool:
    """Whether the conditions already tell of that many."""
    extras = query.extras + query.about.extras
    return any(isinstance(each, Cards) and each.count == count for each in parts(extras))
