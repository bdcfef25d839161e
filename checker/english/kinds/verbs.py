"""Which kind of question each general verb makes: have, be, start, keep, go, win."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...ask.question import Asked
from ..meaning import (
    ANY,
    HOW_MANY,
    Amount,
    Cards,
    Clause,
    Extra,
    Measure,
    Quantity,
    Several,
    UnclearError,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from . import (
    causes,
    chances,
    doing,
    effects,
    endings,
    gains,
    having,
    keywords,
    lasting,
    limits,
    needing,
    ordering,
    outcomes,
    printed,
    seating,
    spending,
    targets,
)

_Handler = Callable[[Teller, Clause, Extras], Asked]


def general(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Amount) and clause.subject.measure.kind == "setting":
        return seating.players(teller, clause, extras)
    handler, modes = _VERBS.get(clause.verb, (None, ""))
    if handler is None or clause.mode not in modes.split():
        raise UnclearError
    return handler(teller, clause, extras)


def _change(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if clause.verb == "grant":
        extras.left.append(Extra("taker", clause.first))
        clause = replace(clause, verb="give", objects=clause.objects[1:])
    if clause.verb == "suffer":
        if clause.first.measure.kind != "state":
            raise UnclearError
        clause = replace(clause, verb="drop")
    if clause.verb == "gain" and isinstance(clause.subject, Cards | Several):
        clause = replace(clause, verb="give")
    return gains.change(teller, clause, extras)


def _end_with(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """What is had afterwards. For a seat that spends it all by itself, that is what it gains."""
    spender = teller.cast.is_automaton(clause.subject)
    if spender and clause.first.measure.name in teller.scene.survey.pools:
        return _change(teller, replace(clause, verb="gain"), extras)
    return having.have(teller, clause, extras)


def _keep(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    first, cast = clause.first, teller.cast
    listed = first.things if isinstance(first, Several) else (first,)
    if (
        clause.verb == "keep"
        and clause.mode == "can"
        and all(getattr(e, "count", None) and isinstance(e, Cards) for e in listed)
    ):
        extras.left += [Extra("turn_end")] * (not extras.has("turn_end"))
        return having.have(teller, clause, extras)
    if not cast.is_seat(clause.subject):
        raise UnclearError
    if isinstance(first, Amount) and first.count == HOW_MANY and clause.verb == "keep":
        return having.stands_at(teller, replace(clause, verb="now"), extras)
    found = lasting.stays(teller, first, None, extras, cast.seat(clause.subject))
    return found if clause.verb == "keep" else outcomes.negation(found)


def _stay(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Amount) and clause.subject.count == HOW_MANY:
        if clause.verb != "stay":
            raise UnclearError
        return having.is_left(teller, clause, extras)
    if clause.first is None and (where := extras.take("where")):
        clause = replace(clause, objects=(where.value,))
    found = lasting.stays(teller, clause.subject, clause.first, extras)
    return found if clause.verb == "stay" else outcomes.negation(found)


def _later(extras: Extras) -> Extras:
    if not extras.has("next_turn", "turn_end"):
        raise UnclearError
    return extras


def _remove(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does doing that remove the damage" is whether it leaves when that is done."""
    if not isinstance(clause.subject, Clause):
        raise UnclearError
    extras.left.insert(0, Extra("if", (clause.subject,)))
    return _stay(teller, Clause("leave", subject=clause.first), extras)


def _heal(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject = clause.subject
    wounds = [v for v in teller.scene.survey.states() if v.name in ("damage", "wounds")]
    if isinstance(subject, Cards) and wounds:
        subject = Quantity(Measure("state", wounds[0].name), subject)
    if not isinstance(subject, Quantity):
        raise UnclearError
    return outcomes.negation(lasting.stays(teller, subject, None, extras))


def _withstand(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    extras.left.append(Extra("if", (Clause("suffer", clause.objects, subject=clause.subject),)))
    return endings.ends(teller, replace(clause, verb="survive"), extras)


def _hurt(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if not isinstance(clause.subject, Cards):
        raise UnclearError
    extras.left.append(Extra("to", clause.objects))
    hurting = Clause("give", (Amount(ANY, Measure("unit", "damage")),), subject=clause.subject)
    return gains.change(teller, hurting, extras)


def _fund(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    paying = teller.cast.is_seat(clause.subject) and clause.mode != "can"
    return (spending.is_free if paying else spending.spends)(teller, clause, extras)


def _pay(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    price = clause.first or Amount(ANY, Measure("player", ""))
    return needing.need(teller, Clause("need", (price,), subject=clause.subject), extras)


def _affect(teller: Teller, clause: Clause, _: Extras) -> Asked:
    factor = {"multiply": 0, "double": 2, "triple": 3}.get(clause.verb)
    return effects.affects(teller, clause.subject, clause.first, factor)


_ANY_MODE = "is can must"
_VERBS: dict[str, tuple[_Handler, str]] = {
    "add": (lambda t, c, e: effects.adds(t, c.subject, c.first, e), "is"),
    "affect": (_affect, "is can"),
    "allotted": (doing.is_allotted, "is"),
    "afford": (spending.affords, "can"),
    "be": (having.be, _ANY_MODE),
    "belong": (having.belong, _ANY_MODE),
    "block": (keywords.replaces, "is can"),
    "cause": (causes.caused, "is can"),
    "choose": (effects.chooses, "is can"),
    "come_off": (lasting.wears_down, "is"),
    "consume": (spending.consumes, "is"),
    "count": (doing.make, "can"),
    "dealt": (having.are_dealt, "is"),
    "discard": (lasting.discards, _ANY_MODE),
    "double": (_affect, "is can"),
    "triple": (_affect, "is can"),
    "drop": (_change, _ANY_MODE),
    "enable": (causes.enables, "is can"),
    "end_turn": (endings.ends_turn, "is can"),
    "end_with": (_end_with, "is"),
    "enough": (needing.need, "is"),
    "exceed": (lambda t, c, _: printed.exceeds(t, c.subject, *c.objects), "is"),
    "exist": (having.have, _ANY_MODE),
    "face": (chances.face, "is"),
    "first": (seating.goes_first, "is can"),
    "fit": (having.fit, "is can"),
    "follow": (seating.follows, "is"),
    "forfeit": (_keep, "is must"),
    "free": (spending.is_free, "is"),
    "fund": (_fund, _ANY_MODE),
    "gain": (_change, _ANY_MODE),
    "get": (having.get, "is"),
    "give": (_change, _ANY_MODE),
    "go": (lambda t, c, e: lasting.goes(t, c.subject, c.first, e), "is"),
    "grant": (_change, _ANY_MODE),
    "have": (having.have, _ANY_MODE),
    "heal": (_heal, "is"),
    "include": (having.put, _ANY_MODE),
    "join": (seating.players, _ANY_MODE),
    "keep": (_keep, _ANY_MODE),
    "hurt": (_hurt, "is can"),
    "kill": (causes.kills, "is can"),
    "leave": (_stay, "is"),
    "left": (having.is_left, "is"),
    "legal": (doing.is_legal, "is"),
    "lose": (endings.ends, "is"),
    "make": (outcomes.makes, "is can"),
    "multiply": (_affect, "is can"),
    "need": (needing.need, "is"),
    "needed": (needing.need, "is"),
    "now": (having.stands_at, "is"),
    "over": (endings.ends, "is"),
    "pay": (_pay, "is must"),
    "pay_for": (spending.spends, "can"),
    "play": (doing.use, "can"),
    "precede": (seating.goes_first, "is can"),
    "present": (lambda t, c, e: _stay(t, replace(c, verb="stay"), _later(e)), "is"),
    "prevent": (causes.prevents, "is"),
    "put": (having.put, _ANY_MODE),
    "reach": (limits.reaches, "can"),
    "remove": (_remove, "is"),
    "render": (outcomes.renders, "is"),
    "retaliate": (targets.strikes_back, "is can"),
    "skip": (doing.skip, "can"),
    "sooner": (lambda t, c, e: effects.sooner(t, c.subject, c.first, e), "is must"),
    "spare": (ordering.spares, "is"),
    "spend": (spending.spends, "can"),
    "spent": (spending.spends, "can"),
    "split": (spending.splits, "can"),
    "stack": (effects.stacks, "is can"),
    "start": (having.start, _ANY_MODE),
    "stay": (_stay, "is can"),
    "suffer": (_change, "is"),
    "survive": (endings.ends, "is can"),
    "turns": (seating.turns, "is"),
    "total": (having.come_to, "is"),
    "use": (doing.use, "is can"),
    "used": (doing.use, "can"),
    "wait": (doing.wait, "must"),
    "win": (endings.ends, "is"),
    "withstand": (_withstand, "is"),
    "work": (doing.work, "is can"),
    "yield": (gains.yields, "is"),
}
