"""Which kind of question the verbs of having and being make."""

from __future__ import annotations

from dataclasses import replace

from ...ask.question import Asked
from ...ask.verdict import NO
from ..meaning import (
    HOW_MANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Measure,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    Trait,
    UnclearError,
    What,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from . import (
    amounts,
    gains,
    holding,
    lasting,
    limits,
    outcomes,
    printed,
    seating,
    targets,
)


def have(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject, things, first, mode = clause.subject, clause.objects, clause.first, clause.mode
    if all(isinstance(each, Trait) for each in things) and mode == "is":
        return outcomes.is_so(teller, subject, Cards(traits=things), extras)
    if len(things) == 1 and isinstance(first, Amount):
        if first.measure.kind == "setting":
            return seating.players(teller, replace(clause, subject=first), extras)
        if mode == "must":
            raise UnclearError
        if mode == "can" and first.measure.kind == "player":
            return limits.reaches(teller, clause, extras)
        what = Quantity(first.measure, subject)
        return amounts.quantity(teller, what, first.count, extras, mode == "can")
    if isinstance(first, Place) and mode == "is" and not isinstance(first.owner, Seat):
        extras.left.append(Extra("start"))
        things = (Cards(place=Place(first.zone)),)
        if first.zone not in (teller.scene.survey.hand, teller.scene.survey.deck):
            teller.scene.doubted += (NO,)  # it may only be empty for now
    if "held" in clause.marks and not extras.has("where"):
        extras.left.append(Extra("where", Place(teller.scene.survey.hand)))
    return holding.holds(teller, subject, things, mode, extras)


def start(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject, first = clause.subject, clause.first
    extras.left.append(Extra("start"))
    if isinstance(first, Place) and isinstance(subject, Cards):
        return holding.holds(teller, first, (replace(subject, owner=None),), "is", extras)
    if isinstance(first, Count) and isinstance(subject, Quantity):
        return amounts.quantity(teller, subject, first, extras)
    return have(teller, clause, extras)


def are_dealt(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    return start(teller, replace(clause, subject=clause.first, objects=(clause.subject,)), extras)


def get(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    first_turn = not teller.scene.survey.phases[0].automatic and extras.take("first_turn")
    numbered = isinstance(getattr(clause.subject, "who", ""), int)
    if isinstance(clause.first, Place):
        return have(teller, clause, extras)
    if not (extras.take("start") or first_turn or numbered or "order" in teller.scene.picks):
        raise UnclearError
    return start(teller, clause, extras)


def put(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if (
        clause.marks & {"can", "said_can"}
        and extras.has("on")
        and not teller.scene.survey.covering()
    ):
        return targets.used_on(teller, clause, extras)
    if not extras.has("where", "in") and not getattr(clause.first, "place", None):
        raise UnclearError
    return have(teller, clause, extras)


def is_left(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Amount):
        return stands_at(teller, Clause("now", (clause.subject,)), extras)
    extras.left.append(Extra("left"))
    return holding.holds(teller, None, (clause.subject,), "is", extras)


def stands_at(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Of the number that the question gives, or the one that it names."""
    amount = clause.first
    if amount and (had := extras.take_one(("from",), Amount)):  # "how much is left from 9"
        if had.measure.name not in ("", amount.measure.name):
            raise UnclearError
        teller.have(teller.cast.me, Amount(had.count, amount.measure), False)
    teller.conditions(extras)
    stated = [each for each in teller.stated if amount is None or each[1] == amount.measure]
    if len(set(stated)) > 1 or not (stated or amount):
        raise UnclearError
    holder, measure = stated[0] if stated else (None, amount.measure)
    if on := extras.take_one(("on",), Cards, Pronoun):
        holder = on
    count = amount.count if amount else HOW_MANY
    return amounts.quantity(teller, Quantity(measure, clause.subject or holder), count, extras)


def be(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject, what, mode = clause.subject, clause.first, clause.mode
    if isinstance(what, Place) and isinstance(subject, Cards | Several):
        later = mode == "is" and extras.has("if", "turn_end", "next_turn")
        if later and isinstance(subject, Cards) and not subject.count:
            return lasting.stays(teller, subject, what, extras)
        return holding.holds(teller, what, (subject,), mode, extras)
    if isinstance(subject, Place) and isinstance(what, Cards):
        return holding.holds(teller, subject, (what,), mode, extras)
    if (
        isinstance(subject, Quantity)
        and subject == Quantity(subject.measure)
        and what == What()
        and subject.measure.kind == "unit"
    ):
        return gains.yields(teller, Clause("yield", (Amount(HOW_MANY, subject.measure),)), extras)
    if isinstance(subject, Quantity) and (isinstance(what, Count) or what == What()):
        if mode == "can" and isinstance(what, Count):
            return limits.reaches(teller, clause, extras)
        if mode == "is":
            return amounts.quantity(teller, subject, HOW_MANY if what == What() else what, extras)
    if (
        isinstance(subject, Several)
        and len(subject.things) == 2
        and getattr(what, "kind", "") == "like"
    ):
        sign = "!=" if what.negated else "="
        return printed.exceeds(teller, subject.things[0], sign, what.name, subject.things[1])
    if mode != "is":
        raise UnclearError
    if what == HOW_MANY and isinstance(subject, Deed):
        extras.left.insert(0, Extra("on", (subject,)))
        unit = teller.scene.pick("noun", "reading", teller.scene.survey.units_from(subject.name))
        return gains.yields(teller, Clause("yield", (Amount(what, Measure("unit", unit)),)), extras)
    if not isinstance(subject, Cards | Pronoun | Seat):
        raise UnclearError
    columns = teller.scene.game.columns
    if what == HOW_MANY and isinstance(subject, Cards):
        what = What(
            teller.scene.pick("price", "reading", [n for n in ("cost", "price") if n in columns])
        )
    if isinstance(what, What) and what.column in columns:
        return amounts.quantity(
            teller, Quantity(Measure("column", what.column), subject), None, extras
        )
    if isinstance(what, Trait | Cards):
        return outcomes.is_so(teller, subject, what, extras)
    raise UnclearError


def come_to(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    amount = clause.first
    if isinstance(clause.subject, Quantity) and not amount.measure.name:  # "what does it come to"
        return amounts.quantity(teller, clause.subject, amount.count, extras)
    if amount.measure.kind != "column":
        return have(teller, clause, extras)
    return printed.total(teller, clause.subject, amount.measure.name, amount.count, extras)


def belong(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if clause.mode == "is" or not getattr(clause.subject, "count", None):
        raise UnclearError
    return holding.holds(teller, clause.first, (clause.subject,), clause.mode, extras)


def fit(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    return holding.holds(teller, None, (clause.subject,), "can", extras)
