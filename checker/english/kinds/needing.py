"""Questions of what something takes: how much is needed, and whether a thing is needed at all."""

from __future__ import annotations

import re
from dataclasses import replace

from ...ask.question import (
    Asked,
    Can,
    Explain,
    Needed,
    Possibly,
    Value,
)
from ...ask.verdict import NO, YES
from ..meaning import (
    ANY,
    HOW_MANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Frame,
    Measure,
    Pronoun,
    Seat,
    Several,
    Sorts,
    UnclearError,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from . import permission

_MOST_TAKEN = 21


def need(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "How many coins do I need to ...", "do I need a ... to ...", "is 3 enough to ..."."""
    scene, cast = teller.scene, teller.cast
    things = clause.objects if clause.verb == "need" else (clause.subject,)
    needer = clause.subject if clause.verb == "need" and clause.subject != Pronoun("it") else None
    purpose = extras.take("purpose")
    if clause.marks & {"can", "must"}:
        raise UnclearError
    if (
        clause.verb == "enough"
        and scene.survey.group_actions()
        and not isinstance(things[0], Amount)
    ):
        raise UnclearError  # other cards would be supplied
    if isinstance(things[0], Sorts):
        return _sorts_needed(teller, clause, things[0], purpose, extras)
    if isinstance(things[0], Clause) and things[0].frames:
        extras.left += [Extra("for", (needer,))] * isinstance(needer, Deed)
        return _is_a_need(teller, things[0].frames[0].name, purpose, extras)
    if isinstance(things[0], Amount) and things[0].measure.kind == "setting":
        if purpose and purpose.value.verb != "join":
            raise UnclearError
        return teller.ask(Clause("join", subject=things[0], marks=frozenset({"must"})), extras)
    if (
        purpose is None
        and isinstance(things[0], Amount)
        and (goods := extras.take_one(("for",), Cards, Several))
    ):
        actions = [
            a
            for a in scene.survey.actions
            if things[0].measure.name in scene.survey.prices(a)
            and [p.type.form for p in a.parameters] == ["card"]
            and scene.survey.field not in a.parameters[0].zones
        ]
        frames = tuple(Frame("action", a.name, "me", (a.parameters[0].name,)) for a in actions)
        purpose = Extra("purpose", Clause("", (goods,), frames))
    if purpose is None and (deed := extras.take_one(("for",), Deed)):
        signature = scene.game.signatures[deed.name]
        if deed != Deed(deed.name) or signature.kind != "action":
            raise UnclearError
        purpose = Extra("purpose", Clause("", (), (Frame("action", deed.name, "me", ()),)))
    if purpose is None:
        if clause.verb == "enough":
            raise UnclearError
        return teller.ask(Clause("have", things, (), needer, frozenset({"must"})), extras)
    extras.take("together")
    goal: Clause = purpose.value
    extras.left += goal.extras
    first = things[0]
    active = any(frame.subject == "me" for frame in goal.frames)
    if isinstance(needer, Cards) and isinstance(first, Amount) and not goal.objects and active:
        # "What does this card cost to play": the card is the object.
        cards = [
            (f, p)
            for f in goal.frames
            for p in teller.binder.signature(f).parameters[:1]
            if p.type.form == "card"
        ]
        frames = tuple(replace(f, objects=(p.name,)) for f, p in cards if f.subject == "me")
        goal, needer = replace(goal, objects=(needer,), frames=frames), None
    passive = isinstance(needer, Cards) and not goal.objects and goal.frames
    goal = replace(goal, subject=goal.subject or needer, marks=goal.marks | {"can"})
    needer = None if passive else needer
    if isinstance(first, Amount) and not first.measure.name:
        paid = [
            n
            for f in teller.binder.frames(goal, "action")
            for n in scene.survey.prices(teller.binder.signature(f))
        ]
        price = scene.pick("price", "reading", list(dict.fromkeys(paid)) or scene.survey.prices())
        things = (first := replace(first, measure=Measure("player", price)),)
    if (
        isinstance(first, Amount)
        and first.count == HOW_MANY
        and first.measure.kind in ("unit", "state")
    ):
        return _to_finish(teller, first, goal, extras)
    if len(things) == 1 and isinstance(first, Amount) and first.count == HOW_MANY:
        found = teller.ask(goal, extras)
        if first.measure.kind != "player" or not isinstance(found, Can | Possibly):
            raise UnclearError
        scene.doubted = ()
        seat = cast.seat(needer) if cast.is_seat(needer) and needer else cast.me
        return Needed("least", f"{seat}.{first.measure.name}", found)
    if clause.verb == "enough":
        extras.left.append(Extra("with", things))
        return teller.ask(goal, extras)
    if isinstance(first, Amount) and first.count != ANY and first.count.value and len(things) == 1:
        things, kind = (replace(first, count=Count(first.count.value - 1)),), "with"
    else:
        kind = "without"
    if scene.pick("need", "also", ["with", "without"]) == "with":
        extras.left.append(Extra("with", (first,) if isinstance(first, Amount) else things))
        scene.doubted += (NO,)
        return teller.ask(goal, extras)
    extras.left.append(Extra(kind, things))
    found = teller.ask(goal, extras)
    if scene.convert:
        raise UnclearError
    scene.convert = permission.opposite
    return found


def _to_finish(teller: Teller, amount: Amount, goal: Clause, extras: Extras) -> Asked:
    """The least that, taken in one go, gets rid of the card."""
    scene = teller.scene
    if not isinstance(goal.first, Cards) or not (
        goal.verb == "kill" or teller.binder.frames(goal, "event")
    ):
        raise UnclearError
    figure = teller.cast.figure(goal.first, teller.cast.opponent())
    teller.conditions(extras, figure)
    number = scene.pick("amount", "else", range(1, _MOST_TAKEN))
    teller.suffer(figure, replace(amount, count=Count(number)))
    scene.convert, scene.doubted = lambda reply: number if reply == YES else reply, (NO,)
    return Value(f"drop in (count c in {scene.survey.field} where c is {figure.kind}) > 0")


def _is_a_need(teller: Teller, term: str, purpose: Extra | None, extras: Extras) -> Asked:
    """Whether the action lists that term among its needs."""
    deed = extras.take_one(("for",), Deed)
    names = [f.name for f in purpose.value.frames if f.kind == "action"] if purpose else []
    names += [deed.name] if deed and deed == Deed(deed.name) else []
    if len(set(names)) != 1 or (
        purpose
        and (purpose.value.extras or any(isinstance(e, Cards) for e in purpose.value.objects))
    ):
        raise UnclearError
    if not re.search(rf"^ +needs (.*, )?{term}(,|$)", teller.scene.survey.source(names[0]), re.M):
        raise UnclearError
    teller.scene.convert = lambda _: YES
    return Explain(names[0])


def _sorts_needed(
    teller: Teller, clause: Clause, sorts: Sorts, purpose: Extra | None, extras: Extras
) -> Asked:
    """ "How many colours does it take to get the bonus", "are three enough"."""
    scene = teller.scene
    prize = extras.take_one(("for",), Amount)
    goal = purpose.value if purpose else Clause("gain", (prize,)) if prize else None
    if goal is None:
        raise UnclearError
    seat = clause.subject if clause.verb == "need" else Seat((*scene.survey.automata, "me")[0])
    number = 0
    if sorts.count == HOW_MANY:
        number = scene.pick(
            "sorts", "else", range(1, len(scene.game.columns[sorts.column].type.values) + 1)
        )
        sorts = replace(sorts, count=Count(number))
    elif clause.verb != "enough":
        raise UnclearError
    teller.have(teller.cast.seat(seat), sorts, False)
    found = teller.ask(replace(goal, subject=seat), extras)
    if number:
        scene.doubted += (NO,)
        scene.then(lambda reply: number if reply == YES else reply)
    return found
