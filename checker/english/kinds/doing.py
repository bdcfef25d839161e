"""Which kind of question the general verbs of doing make: use, skip, wait."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import Asked
from ...ask.verdict import NO, OPEN, YES
from ..meaning import (
    ANY,
    HOW_MANY,
    ME,
    Cards,
    Clause,
    Deed,
    Extra,
    Frame,
    Place,
    Seat,
    UnclearError,
)
from ..scenes.calls import Call, Extras
from ..scenes.telling import Teller
from . import (
    keywords,
    permission,
)


def make(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Can I make two attacks"."""
    deed = clause.first
    if not isinstance(deed, Deed) or deed != Deed(deed.name, count=deed.count):
        raise UnclearError
    if teller.scene.game.signatures[deed.name].kind != "action":
        raise UnclearError
    teller.scene.doubted += (NO,)  # another action may go by the same word
    call = Call(
        teller.scene.game.signatures[deed.name],
        teller.cast.seat(clause.subject),
        tally=deed.count or ANY,
    )
    return permission.may(teller, call, extras)


def is_allotted(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    deed, signature = clause.first, teller.scene.game.signatures[clause.first.name]
    if deed != Deed(deed.name, count=HOW_MANY) or signature.kind != "action":
        raise UnclearError
    first = signature.parameters[0] if signature.parameters else None
    own = first.name if first and first.domain.startswith("me.") else "me"
    frame = Frame("action", deed.name, own if isinstance(clause.subject, Cards) else "me", ())
    extras.left.append(Extra("times", HOW_MANY))
    return teller.ask(Clause("", (), (frame,), clause.subject, frozenset({"can"})), extras)


def work(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Clause) and clause.subject.frames:
        return teller.ask(replace(clause.subject, marks=frozenset({"can"})), extras)
    return keywords.replaces(teller, clause, extras)


def use(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    scene, survey = teller.scene, teller.scene.survey
    if isinstance(clause.first, Clause) and clause.first.frames:
        return teller.ask(replace(clause.first, subject=clause.subject, marks=clause.marks), extras)
    if clause.verb == "used":
        clause = replace(clause, verb="use", subject=ME, objects=(clause.subject,))
    tools = [t for each in extras.left if each.kind == "with" for t in each.value]
    if not teller.cast.is_seat(clause.subject) or any(
        isinstance(t, Cards) and t.name for t in tools
    ):
        raise UnclearError
    actor = teller.cast.seat(clause.subject)
    if clause.mode == "is":
        scene.doubted += (YES, *OPEN)  # what cannot be done is not done
        if actor not in survey.automata:
            raise UnclearError
    figure = teller.cast.figure(_once_dealt(teller, clause.first, actor))
    zones = (survey.field, survey.hand) if clause.verb == "use" else (survey.hand,)
    zones = (survey.field,) if actor in survey.automata else zones
    actions = [a for zone in zones for a in survey.actions_on(zone) if not survey.only_moves(a)]
    actions = [each for each in actions if each.parameters[0].type.form == "card"]
    action = scene.pick("verb 0", "way", actions, [each.name for each in actions])
    scene.lacking.append(actor)
    return permission.may(teller, Call(action, actor, {action.parameters[0].name: figure}), extras)


def _once_dealt(teller: Teller, cards: Any, seat: str) -> Any:
    """ "The cards that he turns up" are those that then lie before him."""
    survey, told = teller.scene.survey, list(getattr(cards, "clauses", ()))
    dealt = len(told) == 1 and any(survey.dealer(frame.name) for frame in told[0].frames)
    if dealt and seat in survey.automata and cards.plural:
        return replace(cards, clauses=(), article="", place=Place(survey.field, Seat(seat)))
    return cards


def is_legal(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Are raids allowed"."""
    deed = clause.subject
    if not isinstance(deed, Deed) or deed != Deed(deed.name):
        raise UnclearError
    alike = [a for a in teller.scene.survey.actions if a.name.startswith(deed.name)]
    if not alike:
        raise UnclearError
    frames = tuple(Frame("action", each.name, "me", ()) for each in alike)
    return teller.ask(Clause("", (), frames, ME, frozenset({"can"})), extras)


def skip(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    deed = clause.first
    if isinstance(deed, Deed):
        if deed != Deed(deed.name) or teller.scene.game.signatures[deed.name].kind != "action":
            raise UnclearError
        deed = Clause(frames=(Frame("action", deed.name, "me", ()),))
    extras.left += deed.extras
    found = teller.ask(replace(deed, subject=clause.subject, marks=frozenset({"must"})), extras)
    if teller.scene.convert is not permission.opposite:
        raise UnclearError
    teller.scene.convert = None
    return found


def wait(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """To have to wait a turn is not to be able to at once."""
    extras.left += [*clause.first.extras, Extra("at_once")]
    found = teller.ask(
        replace(clause.first, subject=clause.subject, marks=frozenset({"can"})), extras
    )
    if teller.scene.convert:
        raise UnclearError
    teller.scene.convert = permission.opposite
    return found
