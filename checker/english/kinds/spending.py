"""Questions of what a move is paid for with."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import Asked, Possibly
from ...ask.verdict import NO, OPEN
from ..meaning import (
    ANY,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Frame,
    Measure,
    Pronoun,
    Quantity,
    Several,
    UnclearError,
    parts,
    spread,
)
from ..scenes.calls import Extras
from ..scenes.mechanics import spent
from ..scenes.telling import Teller
from . import outcomes
from .printed import compared

_PLENTY = 10


def spends(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether the move, in some way of making it, is paid for out of that number."""
    amount, purpose = {
        "spend": clause.objects,
        "pay_for": clause.objects[::-1],
    }.get(clause.verb, (clause.subject, clause.first))
    if isinstance(amount, Quantity) and amount == Quantity(amount.measure, amount.of):
        amount = Amount(ANY, amount.measure)
    if not isinstance(amount, Amount) or amount.measure.kind != "player":
        raise UnclearError
    if aimed := _aimed(teller, amount, purpose):
        return teller.ask(aimed, extras)
    if amount.count not in (ANY, Count(1)):
        raise UnclearError
    name = _stocked(teller, amount, 1 if amount.count == Count(1) else _PLENTY, extras)
    _make(teller, purpose)
    return Possibly(f"drop in {name} > 0")


def _aimed(teller: Teller, amount: Amount, target: Any) -> Clause | None:
    """To spend a pool on a card is the action that aims so much of it there."""
    if not isinstance(target, Cards | Pronoun) or amount.count != ANY:
        return None
    actions = teller.scene.survey.aimed_actions()
    frames = tuple(
        Frame("action", each.name, "me", (each.parameters[0].name,))
        for each in actions
        if spent(each.parameters[-1]) == amount.measure.name
    )
    return Clause("", (target,), frames, ME, frozenset({"can"})) if frames else None


def consumes(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does raiding cost coins", "how many does it use"."""
    scene, amount = teller.scene, clause.first
    priced = {"cost", "price"} & set(scene.game.columns)
    named = isinstance(clause.subject, Cards | Several) and all(
        getattr(each, "name", "") for each in spread([clause.subject])
    )
    if named and len(priced) == 1 and amount.measure.name in ("", *scene.survey.prices()):
        cost = Amount(amount.count, Measure("column", priced.pop()))
        if amount.count == HOW_MANY and len(scene.survey.prices()) == 1:
            return teller.ask(Clause("have", (cost,), subject=clause.subject), extras)
    if not isinstance(clause.subject, Clause | Deed | Cards):
        raise UnclearError
    if (
        isinstance(clause.subject, Cards)
        and priced
        and not amount.measure.name
        and amount.count != ANY
    ):
        raise UnclearError  # that is what is printed on it
    if isinstance(clause.subject, Cards) and clause.subject.name:
        raise UnclearError
    if not amount.measure.name:
        said = [e.measure.name for e in parts(tuple(extras.left)) if isinstance(e, Amount)]
        said += [measure.name for _, measure in teller.stated] + [
            name.partition(".")[2] for name in scene.facts if "." in name
        ]
        price = scene.pick("price", "reading", list(dict.fromkeys(said)) or scene.survey.prices())
        amount = replace(amount, measure=replace(amount.measure, name=price))
        scene.doubted += (0,) * (len(scene.picks["price"].labels) > 1)  # another is what it costs
    if amount.measure.kind != "player":
        raise UnclearError
    name = _stocked(teller, amount, _PLENTY, extras)
    teller.modest = True
    _make(teller, clause.subject)
    if scene.survey.shifting(amount.measure.name, "+") and amount.count != ANY:
        scene.checks += [
            (f"not (happens {e.name})", len(scene.steps))
            for e in scene.survey.shifting(amount.measure.name, "+")
        ]
    return compared(f"drop in {name}", ANY if amount.count == Count(1) else amount.count)


def is_free(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Is it free", or "do I have to pay for it"."""
    what = clause.subject if clause.verb == "free" else clause.first
    price = Amount(ANY, Measure("player", ""))
    found = consumes(teller, Clause("consume", (price,), subject=what), extras)
    teller.scene.doubted += OPEN
    return outcomes.negation(found) if clause.verb == "free" else found


def splits(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """To split a pool between two is to be able to spend it on one, after some on the other."""
    amount, *targets = spread(clause.objects)
    if len(targets) == 1 and getattr(targets[0], "count", None) == Count(2):
        targets = [
            replace(targets[0], count=None, article=each, plural=False) for each in ("a", "another")
        ]
    if len(targets) != 2 or amount.measure.name not in teller.scene.survey.pools:
        raise UnclearError
    frames = tuple(
        Frame("action", each.name, "me", (each.parameters[0].name,))
        for each in teller.scene.survey.actions
        if len(each.parameters) == 2 and spent(each.parameters[1]) == amount.measure.name
    )
    first, second = (Clause("", (each,), frames, ME) for each in targets)
    teller.scene.presumed[f"{teller.cast.me}.{amount.measure.name}"] = _PLENTY
    extras.left.append(Extra("if", (replace(first, extras=(Extra("number", Count(1)),)),)))
    teller.scene.doubted += (NO,)
    return teller.ask(replace(second, marks=clause.marks), extras)


def _stocked(teller: Teller, amount: Amount, usual: int, extras: Extras) -> str:
    scene, seat = teller.scene, teller.cast.me
    name = f"{seat}.{amount.measure.name}"
    teller.conditions(extras, seat)
    variable = scene.survey.variable(amount.measure.name, "player")
    scene.facts.setdefault(name, variable.array.initial[0] or min(usual, variable.type.high))
    return name


def _make(teller: Teller, what: Any) -> None:
    if isinstance(what, Deed):
        teller.do(teller.binder.deed(what, teller.cast.me))
    else:
        teller.tell(what if isinstance(what, Clause) else Clause("use", (what,)))
    if not teller.calls or teller.calls[-1].signature.kind != "action":
        raise UnclearError


def affords(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether each card can be had, by an action that pays for it."""
    survey = teller.scene.survey
    frames = tuple(
        Frame("action", each.name, "me", (each.parameters[0].name,))
        for each in survey.actions
        if survey.prices(each) and [p.type.form for p in each.parameters] == ["card"]
        if survey.field not in each.parameters[0].zones
    )
    return teller.ask(replace(clause, verb="", frames=frames), extras)
