"""Questions of what a move is paid for with."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked, Possibly
from rulelawyer.checker.english.kinds.printed import compared
from rulelawyer.checker.english.meaning import (
    ANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Frame,
    Pronoun,
    Quantity,
    UnclearError,
)
from rulelawyer.checker.english.scenes.calls import Extras
from rulelawyer.checker.english.scenes.survey import spent
from rulelawyer.checker.english.scenes.telling import Teller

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
    if not isinstance(clause.subject, Clause | Deed | Cards):
        raise UnclearError
    if isinstance(clause.subject, Cards) and priced and not amount.measure.name:
        raise UnclearError  # that is what is printed on it
    if isinstance(clause.subject, Cards) and clause.subject.name and priced:
        raise UnclearError
    if not amount.measure.name:
        price = scene.pick("price", "reading", scene.survey.prices())
        amount = replace(amount, measure=replace(amount.measure, name=price))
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
    )
    return teller.ask(replace(clause, verb="", frames=frames), extras)
