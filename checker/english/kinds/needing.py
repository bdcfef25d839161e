"""Questions of what something takes: how much is needed, and whether a thing is needed at all."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import (
    Asked,
    Can,
    Needed,
    Possibly,
)
from rulelawyer.checker.ask.verdict import NO
from rulelawyer.checker.english.kinds import holding, permission
from rulelawyer.checker.english.meaning import (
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
    Several,
    UnclearError,
)
from rulelawyer.checker.english.scenes.calls import Extras
from rulelawyer.checker.english.scenes.telling import Teller


def need(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "How many coins do I need to ...", "do I need a ... to ...", "is 3 enough to ..."."""
    scene, cast = teller.scene, teller.cast
    things = clause.objects if clause.verb == "need" else (clause.subject,)
    needer = clause.subject if clause.verb == "need" and clause.subject != Pronoun("it") else None
    purpose = extras.take("purpose")
    if clause.marks & {"can", "must"}:
        raise UnclearError
    if isinstance(things[0], Amount) and things[0].measure.kind == "setting":
        if purpose and purpose.value.verb != "join":
            raise UnclearError
        return teller.ask(Clause("join", subject=things[0], marks=frozenset({"must"})), extras)
    if (
        purpose is None
        and isinstance(things[0], Amount)
        and (goods := extras.take_one(("for",), Cards))
    ):
        actions = [
            a
            for a in scene.survey.actions
            if things[0].measure.name in scene.survey.prices(a)
            and [p.type.form for p in a.parameters] == ["card"]
        ]
        frames = tuple(Frame("action", a.name, "me", (a.parameters[0].name,)) for a in actions)
        purpose = Extra("purpose", Clause("", (goods,), frames))
    if purpose is None and (deed := extras.take_one(("for",), Deed)):
        signature = scene.game.signatures[deed.name]
        if deed != Deed(deed.name) or signature.kind != "action":
            raise UnclearError
        purpose = Extra("purpose", Clause("", (), (Frame("action", deed.name, "me", ()),)))
    if purpose is None and isinstance(needer, Cards) and len(scene.survey.group_actions()) == 1:
        extras.left.append(Extra("with", (needer,)))
        return holding.in_group(
            teller, scene.survey.group_actions()[0], holding.listed(things), "must", extras
        )
    if purpose is None:
        if clause.verb == "enough":
            raise UnclearError
        return teller.ask(Clause("have", things, (), needer, frozenset({"must"})), extras)
    goal: Clause = purpose.value
    extras.left += goal.extras
    first = things[0]
    if isinstance(needer, Cards) and isinstance(first, Amount) and not goal.objects:
        # "What does this card cost to play": the card is the object.
        cards = [
            (f, p)
            for f in goal.frames
            for p in teller.binder.signature(f).parameters[:1]
            if p.type.form == "card"
        ]
        frames = tuple(replace(f, objects=(p.name,)) for f, p in cards if f.subject == "me")
        goal, needer = replace(goal, objects=(needer,), frames=frames), None
    goal = replace(goal, subject=goal.subject or needer, marks=goal.marks | {"can"})
    if isinstance(first, Amount) and not first.measure.name:
        paid = [
            n
            for f in teller.binder.frames(goal, "action")
            for n in scene.survey.prices(teller.binder.signature(f))
        ]
        price = scene.pick("price", "reading", list(dict.fromkeys(paid)) or scene.survey.prices())
        things = (first := replace(first, measure=Measure("player", price)),)
    grouped = [
        f
        for f in teller.binder.frames(goal, "action")
        if teller.binder.signature(f) in scene.survey.group_actions()
    ]
    if grouped:
        return _needed_in_group(teller, grouped[0], goal, things, extras)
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
        scene.doubted = (NO,)
        return teller.ask(goal, extras)
    extras.left.append(Extra(kind, things))
    found = teller.ask(goal, extras)
    if scene.convert:
        raise UnclearError
    scene.convert = permission.opposite
    return found


def _needed_in_group(
    teller: Teller, frame: Any, goal: Clause, things: tuple[Any, ...], extras: Extras
) -> Asked:
    signature = teller.binder.signature(frame)
    inside = tuple(each for each in goal.objects if isinstance(each, Cards | Several))
    if inside:
        extras.left.append(Extra("with", inside))
    if goal.subject is not None and not teller.cast.is_seat(goal.subject):
        raise UnclearError
    return holding.in_group(teller, signature, holding.listed(things), "must", extras)
