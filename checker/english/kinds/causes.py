"""Questions of what a card does to play: what it brings about, prevents, or makes one do first."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import (
    Asked,
    Can,
)
from rulelawyer.checker.ask.verdict import NO
from rulelawyer.checker.english.kinds import (
    permission,
)
from rulelawyer.checker.english.meaning import (
    ANY,
    ME,
    Amount,
    Cards,
    Clause,
    Extra,
    Frame,
    Pronoun,
    Several,
    UnclearError,
)
from rulelawyer.checker.english.parsing.words import stems
from rulelawyer.checker.english.scenes.calls import Extras
from rulelawyer.checker.english.scenes.telling import Teller


def must_first(teller: Teller, first: Clause, then: Clause, extras: Extras) -> Asked:
    """One thing must come first if, while its card is there, the other cannot be done."""
    scene, binder = teller.scene, teller.binder
    call = binder.bind(binder.choose(first, ("action", "event")), first, Extras(()))
    if len(call.figures()) != 1 or scene.convert:
        raise UnclearError
    figure = call.figures()[0]
    figure.owner = figure.owner or teller.cast.opponent()
    extras.left += then.extras
    found = teller.ask(
        replace(then, subject=then.subject or ME, marks=then.marks | {"can"}), extras
    )
    if not isinstance(found, Can) or not any(
        p.domain.startswith("opponent")
        for a in scene.survey.actions
        if a.name in found.move
        for p in a.parameters
    ):
        raise UnclearError
    scene.convert = permission.opposite
    return found


def by_means_of(teller: Teller, means: Any, clause: Clause, extras: Extras) -> Asked:
    """A card or an amount as the subject of what a player does: "does it draw a card"."""
    binder, scene = teller.binder, teller.scene
    kinds = [kind for kind in ("action", "event") if binder.frames(clause, kind)]
    if not kinds or "must" in clause.marks:
        raise UnclearError
    if isinstance(means, Amount) and means.measure.kind == "state" and len(clause.objects) == 1:
        figure = teller.cast.figure(clause.objects[0])
        teller.tell(Clause("suffer", (means,), subject=figure))
        clause = replace(clause, objects=(figure,), marks=clause.marks - {"can"})
        return teller.ask(replace(clause, frames=tuple(binder.frames(clause, "event"))), extras)
    if isinstance(means, Cards | Pronoun) and not clause.objects and kinds == ["event"]:
        done_to = [(f, binder.signature(f).parameters) for f in binder.frames(clause, "event")]
        frames = tuple(
            replace(f, subject=ps[0].name) for f, ps in done_to if ps and ps[0].type.form == "card"
        )
        if frames:  # "does it reset", for "is it reset"
            return teller.ask(replace(clause, subject=means, frames=frames), extras)
    if isinstance(means, Cards) and "can" in clause.marks and kinds[0] == "event":
        extras.left.insert(0, Extra("using", (means,)))
    elif isinstance(means, Clause) and means.frames:
        extras.left.insert(0, Extra("if", (means,)))
    elif isinstance(means, Amount) or (
        isinstance(means, Cards) and (kinds[0] == "action" or "can" in clause.marks)
    ):
        if (
            isinstance(means, Cards)
            and kinds[0] == "action"
            and not (
                clause.objects
                and all(f.name.startswith("use") for f in binder.frames(clause, "action"))
            )
        ):
            raise UnclearError
        if isinstance(means, Amount) and means.count == ANY:
            raise UnclearError
        extras.left.insert(0, Extra("with", (means,)))
        clause = replace(clause, marks=clause.marks | {"can"})
    elif isinstance(means, Cards | Several) and not scene.steps:
        extras.left.insert(0, Extra("from", (means,)))
        scene.doubted += () if getattr(means, "name", True) else (NO,)
    else:
        raise UnclearError
    return teller.ask(clause, extras)


def by_effect(teller: Teller, tool: Cards, extras: Extras) -> Asked:
    """ "Can I use a burn effect on that card" is whether such a card can burn it."""
    target = extras.take_one(("on", "against"), Cards)
    events = [e for e in teller.scene.survey.events if stems(e.name) == (tool.traits[0].name,)]
    if target is None or len(events) != 1 or not events[0].parameters:
        raise UnclearError
    frame = Frame("event", events[0].name, "me", (events[0].parameters[0].name,))
    extras.left.insert(0, Extra("using", (tool,)))
    return teller.ask(Clause("", (target,), (frame,), ME, frozenset({"can"})), extras)


def prevents(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """The card is on the other side from whoever it may stop."""
    scene, cast = teller.scene, teller.cast
    who, deed = clause.objects
    cause = cast.figure(clause.subject)
    if not cast.is_seat(who):
        raise UnclearError
    actor = cast.seat(who)
    cause.owner = cause.owner or cast.opponent(actor)
    extras.left += deed.extras
    found = teller.ask(replace(deed, subject=actor, marks=deed.marks | {"can"}), extras)
    if not isinstance(found, Can) or scene.convert:
        raise UnclearError
    scene.convert = permission.opposite
    return found
