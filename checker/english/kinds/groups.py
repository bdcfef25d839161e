"""Questions about an action that takes a group of cards, such as a run or a set."""

from __future__ import annotations

from typing import Any

from rulelawyer.checker.ask.question import (
    Asked,
)
from rulelawyer.checker.english.kinds import (
    holding,
    permission,
)
from rulelawyer.checker.english.meaning import (
    ANY,
    HOW_MANY,
    Clause,
    Deed,
    Extra,
    Several,
    UnclearError,
)
from rulelawyer.checker.english.scenes.calls import Call, Extras
from rulelawyer.checker.english.scenes.telling import Teller


def group(teller: Teller, frame: Any, clause: Clause, extras: Extras) -> Asked:
    """A list of three or more named cards is the whole group. Anything less is part of one."""
    signature = teller.binder.signature(frame)
    parts = [(clause.subject, frame.subject), *zip(clause.objects, frame.objects, strict=True)]
    name = next(each.name for each in signature.parameters if each.type.form == "cards")
    thing = next((value for value, role in parts if role == name), None)
    tally = next((value for value, role in parts if role == "#"), ANY)
    if "must" in clause.marks and thing is None and not extras.has("with"):
        extras.take("if_able")
        return permission.must(teller, teller.binder.bind(frame, clause, extras), extras)
    if "can" not in clause.marks:
        raise UnclearError
    if isinstance(thing, Clause):
        thing = Several(tuple(holding.listed(thing.objects)))
    if tally == HOW_MANY and not extras.has("each_turn"):
        return holding.groups_in(
            teller, Deed(signature.name, count=HOW_MANY), (thing,) * bool(thing), extras
        )
    if tally != ANY or extras.has("times"):
        if thing is not None:
            raise UnclearError
        call = teller.binder.bind(frame, clause, extras)
        call.actor = call.actor or teller.cast.me
        teller.aim(call)
        return permission.may(teller, call, extras)
    if thing is None and extras.has("from"):
        return holding.groups_in(teller, Deed(signature.name), (), extras)
    cards = holding.listed((thing,)) if thing else []
    if not cards and (given := extras.take_one(("with",), Several)) and len(given.things) > 2:
        return holding.groups_in(teller, Deed(signature.name), (given,), extras)
    elif not cards and given:
        cards = holding.listed((given,))
        extras.left.append(Extra("together"))
    extras.left = [each for each in extras.left if each != Extra("in", (Deed(signature.name),))]
    named = all(each.name for each in cards)
    whole = named and sum((each.count or ANY).value or 0 for each in cards) > 2
    if cards and not whole and named and not extras.has("with", "without", "together"):
        whole = teller.scene.pick("whole", "reading", [False, True], ["with others", "alone"])
    if whole or extras.has("alone"):
        call = Call(signature, teller.cast.me, {name: teller.cast.figures(Several(tuple(cards)))})
        return permission.may(teller, call, extras)
    return holding.in_group(teller, signature, cards, "can", extras)


def group_with(teller: Teller, deed: Deed, extras: Extras) -> Asked:
    actions = [each for each in teller.scene.survey.group_actions() if each.name == deed.name]
    listed = [each for extra in extras.left if extra.kind == "with" for each in extra.value]
    if not actions or deed != Deed(deed.name) or any(isinstance(each, Several) for each in listed):
        raise UnclearError
    return holding.in_group(teller, actions[0], [], "can", extras)


def whole(teller: Teller, filled: Clause, extras: Extras) -> Asked:
    """ "Is a deck of 45 cards legal", and the like of a group."""
    if isinstance(filled.subject, Deed) and not filled.subject.holding:
        cards = holding.listed(filled.objects)
        actions = [a for a in teller.scene.survey.group_actions() if a.name == filled.subject.name]
        if actions and len(cards) > 2 and all(each.name for each in cards):
            figures = teller.cast.figures(Several(tuple(cards)))
            call = Call(actions[0], teller.cast.me, {actions[0].parameters[0].name: figures})
            return permission.may(teller, call, extras)
    return holding.holds(teller, filled.subject, filled.objects, "can", extras)
