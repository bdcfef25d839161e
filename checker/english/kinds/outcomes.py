"""Questions of how things stand afterwards: what a card is, where it goes, what lasts, who wins."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import Asked, Value
from ...ask.verdict import NO, OPEN
from ..meaning import (
    ANY,
    PRINTED,
    Cards,
    Clause,
    Deed,
    Extra,
    Seat,
    Trait,
    UnclearError,
)
from ..parsing.words import spaced, stems
from ..scenes.calls import Extras
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from ..scenes.timing import window
from ..scenes.traits import condition


def afterwards(teller: Teller, extras: Extras, holder: Any, needs_moves: bool = True) -> None:
    teller.by_play = needs_moves
    teller.conditions(extras, holder)
    if needs_moves:
        teller.set_going()
    teller.take_roll(extras)
    if teller.scene.emptied and needs_moves and not teller.scene.steps:
        _play_on(teller, extras)
    seat = holder.side if isinstance(holder, Figure) else holder
    if teller.in_phase and not extras.left:
        teller.end_turn()
    if teller.turn == "the next" and extras.left == [Extra("next_turn")]:
        extras.take("next_turn")
    window(teller, extras, seat or teller.cast.me)
    if needs_moves and not (teller.scene.steps or teller.scene.given or teller.own_phase()):
        raise UnclearError


def _play_on(teller: Teller, extras: Extras) -> None:
    """What comes of an empty pile may come at once, or when it is next drawn from."""
    scene = teller.scene
    soon = extras.take("at_once") or scene.pick("soon", "every", [1, 0], ["at once", "in time"])
    teller.stage(teller.turn or teller.cast.me)
    if soon:
        scene.steps.append("the phase")
    else:
        teller.next_turn(teller.cast.me)
        teller.end_turn()
    scene.doubted += OPEN


def is_so(teller: Teller, subject: Any, what: Any, extras: Extras) -> Asked:
    """Whether a seat or card has a trait, or is of a kind."""
    cast, scene = teller.cast, teller.scene
    if isinstance(what, Cards):
        if what != Cards(what.name, what.traits, article=what.article, plural=what.plural):
            raise UnclearError
        traits, name = what.traits, what.name
    else:
        traits, name = (what,), ""
    if cast.is_seat(subject):
        seat = cast.seat(subject)
        if name or len(traits) != 1 or traits[0].kind not in ("player", "term"):
            raise UnclearError
        if (
            traits[0].kind == "term"
            and scene.game.signatures[traits[0].name].parameters[0].type.form != "player"
        ):
            raise UnclearError
        afterwards(teller, extras, seat, traits[0].kind == "player")
        return Value(f"{seat} is {'not ' * traits[0].negated}{traits[0].name}")
    figure = cast.figure(subject)
    printed = all(trait.kind in PRINTED for trait in traits)
    numbers = [
        t for t in traits if t.kind == "filled" and scene.game.columns[t.name].type.form == "number"
    ]
    traits = tuple(Trait("column", t.name, ANY, t.negated) if t in numbers else t for t in traits)
    afterwards(teller, extras, figure, any(trait.kind == "state" for trait in traits))
    if printed:
        if scene.steps or len(scene.figures) > 1 or not (traits or name):
            raise UnclearError
        if not figure.name:  # "does a token count as a creature" is for the rules to say
            scene.doubted += (NO,)
        figure.last_use = ("box", "")
        return Value(condition(traits, name, figure.kind))
    if scene.steps:
        scene.checks.append((f"{figure.value} in {scene.survey.field}", len(scene.steps)))
    return Value(condition(traits, name, figure.value))


def makes(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does this card protect that one": whether it is protected, with this on its side."""
    cast, scene = teller.cast, teller.scene
    thing, trait = clause.objects
    form = scene.game.signatures[trait.name].parameters[0].type.form
    if any(stems(spaced(e.name)) == stems(spaced(trait.name)) for e in scene.survey.events):
        raise UnclearError  # it is about bringing that on, and not about lying beside it
    cause = cast.figure(clause.subject)
    if cast.is_seat(thing) != (form == "player"):
        raise UnclearError
    if form == "player":
        side = subject = cast.seat(thing, cause.side)
    else:
        figure = cast.figure(thing, fresh=True)
        side, subject = figure.side or cause.side or cast.me, figure.value
        figure.owner = side
    cause.owner = cause.owner or (cast.me if thing == Seat("teammate") else side)
    threat = extras.take_one(("from", "against"), Deed)
    if threat and trait.name not in scene.game.rules[threat.name].mentions:
        raise UnclearError  # the term is not what stops that
    afterwards(teller, extras, side, needs_moves=False)
    return Value(f"{trait.name}({subject})")


def renders(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does that knock me out": whether the seat is so afterwards."""
    if not isinstance(clause.subject, Clause):
        raise UnclearError
    teller.tell(clause.subject)
    return is_so(teller, clause.first, clause.objects[1], extras)


def negation(asked: Asked) -> Asked:
    if not isinstance(asked, Value):
        raise UnclearError
    return replace(asked, expression=f"not ({asked.expression})")
