"""Questions that leave part of a move open: which card, how many of them, how far."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import Asked, Can, Extreme
from ...ask.verdict import NO, YES
from ..meaning import (
    HOW_MANY,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Frame,
    Seat,
    UnclearError,
)
from ..scenes.calls import Call, Extras
from ..scenes.telling import Teller
from . import events, permission


def is_open(thing: Any) -> bool:
    if isinstance(thing, Cards):
        return thing.article == "which" or thing.count == HOW_MANY
    return thing in (Seat("who"), "?")


def choices(teller: Teller, frame: Frame, clause: Clause, hole: Any, extras: Extras) -> Asked:
    """ "Which cards can I play", and "how many"."""
    counted = isinstance(hole, Cards) and hole.count == HOW_MANY
    filled, told = None, teller.scene.figures or extras.has("if", "with")
    if counted and hole.article == "another" and not teller.calls and told:
        raise UnclearError  # what is had already may not be what the move counts
    if counted:
        rung = teller.scene.pick("rung", "rung", range(permission.RUNGS))
        filled = replace(hole, count=Count(rung + 1))
        extras.take("each_turn")
    elif isinstance(hole, Cards) and hole != Cards(article="which", plural=hole.plural):
        raise UnclearError
    objects = tuple(filled if each is hole else each for each in clause.objects)
    subject = filled if clause.subject is hole else clause.subject
    call = teller.binder.bind(frame, replace(clause, subject=subject, objects=objects), extras)
    return (permission.may if counted else permission.which)(teller, call, extras)


def which_one(teller: Teller, frame: Frame, clause: Clause, hole: Cards, extras: Extras) -> Asked:
    """Of the cards that the question names, the one that it is sure to happen to."""
    scene = teller.scene
    teller.conditions(extras)
    named = [each for each in scene.figures if each.name and not each.top]
    figure = scene.pick("which", "reading", named, [each.name for each in named])
    for trait in hole.traits:
        teller.cast.describe(figure, trait)
    objects = tuple(figure if each is hole else each for each in clause.objects)
    subject = figure if clause.subject is hole else clause.subject
    call = teller.binder.bind(frame, replace(clause, subject=subject, objects=objects), extras)
    found = events.event(teller, call, extras, False)
    scene.convert, scene.doubted = lambda reply: figure.name if reply == YES else reply, (NO,)
    return found


def farthest(teller: Teller, call: Call, parameter: str, extras: Extras) -> Asked:
    del call.arguments[parameter]
    told = [
        c
        for e in extras.left
        if e.kind == "if"
        for c in e.value
        if c.frames and "not" not in c.marks
    ]
    if Extra("with", (Deed(call.name),)) in extras.left:
        extras.take_one(("with", "on"), Deed)
    if told:  # "how far can I go when I run" is about running
        frames = teller.binder.frames(told[0], "action")
        signature = teller.binder.signature(frames[0]) if frames else call.signature
        if (
            len(told) > 1
            or told[0].extras
            or any(told[0].objects)
            or told[0].marks
            or signature.parameters[:1] == ()
            or signature.parameters[0].name != parameter
        ):
            raise UnclearError
        extras.left = [each for each in extras.left if each != Extra("if", (told[0],))]
        call = Call(signature, call.actor)
    teller.scene.doubted += (0, NO)
    direction = extras.take("extreme")
    found = permission.may(teller, call, extras)
    if not isinstance(found, Can) or (direction and direction.value != "most"):
        raise UnclearError
    pools = [name for name in teller.scene.facts if name.startswith(f"{call.actor}.")]
    if ".. me." in call.signature.parameters[-1].domain.replace("..me", ".. me") and not pools:
        raise UnclearError
    return Extreme("most", parameter, "move", found.move)
