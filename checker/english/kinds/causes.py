"""Questions of what a card does to play: what it brings about, allows or prevents."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import (
    Asked,
    Can,
    Possibly,
)
from ...ask.verdict import NO
from ..meaning import (
    ANY,
    ME,
    Amount,
    Cards,
    Clause,
    Deed,
    Extra,
    Frame,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    UnclearError,
    spread,
)
from ..parsing.words import stems
from ..scenes.calls import Extras
from ..scenes.causation import causation_of
from ..scenes.telling import Teller
from . import (
    endings,
    lasting,
    outcomes,
    permission,
)


def caused(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does it make me ...", "does this keyword let a card ..."."""
    subject, (whom, deed) = clause.subject, clause.objects
    deed = replace(deed, subject=whom, marks=deed.marks | clause.marks)
    extras.left += deed.extras
    if not isinstance(whom, Cards):
        return by_means_of(teller, subject, deed, extras)
    keywords = subject.traits if isinstance(subject, Cards) else ()
    if (
        not keywords
        or subject != Cards(traits=keywords)
        or any(t.kind != "member" for t in keywords)
    ):
        raise UnclearError
    able = replace(deed, subject=replace(whom, traits=whom.traits + keywords))
    return teller.ask(replace(able, marks=deed.marks | {"can"}), extras)


def enables(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does this card turn on that one's ability": whether it can be used, with this beside it."""
    if isinstance(clause.subject, Cards | Several) and clause.first.first == Pronoun("both"):
        figures = teller.cast.figures(clause.subject, teller.cast.me)  # "each other's"
        if sum(each.count for each in figures) != 2:
            raise UnclearError
        if len(figures) == 1:
            figures[0].count = 1
            teller.scene.add(twin=figures[0], owner=teller.cast.me, zone=teller.scene.survey.field)
        one = teller.scene.pick("each", "also", figures)
        return teller.ask(replace(clause.first, objects=(one,), marks=frozenset({"can"})), extras)
    if isinstance(clause.subject, Clause) and clause.first.frames:  # "does having that out ..."
        extras.left.append(Extra("if", (replace(clause.subject, subject=ME),)))
        return teller.ask(replace(clause.first, marks=frozenset({"can"})), extras)
    if not isinstance(clause.subject, Cards) or not clause.first.frames:
        raise UnclearError
    extras.left.append(
        Extra("with", (replace(clause.subject, place=Place(teller.scene.survey.field)),))
    )
    return teller.ask(replace(clause.first, marks=frozenset({"can"})), extras)


def kills(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether a seat or card is gone, after the subject has done what it does."""
    cast, subject, victim = teller.cast, clause.subject, clause.first
    if isinstance(subject, Cards) and not cast.is_seat(victim):
        figure = cast.figure(victim)
        teller.conditions(extras, figure)
        teller.use_on(cast.figure(subject, fresh=True), figure)
        return outcomes.negation(lasting.stays(teller, figure, None, extras))
    if subject == ME and clause.mode == "can" and cast.is_seat(victim):
        teller.conditions(extras, cast.me)
        extras.take("this_turn")
        teller.stage(cast.me)
        teller.scene.doubted += (NO,) * (not teller.scene.facts)
        return Possibly(f"{cast.seat(victim)}.out", this_turn=True)
    if isinstance(subject, Clause):
        teller.tell(subject)
    elif isinstance(subject, Deed) and cast.is_seat(victim):
        extras.left.insert(0, Extra("on", (subject,)))
    elif subject not in (None, Pronoun("it")) or not cast.is_seat(victim):
        raise UnclearError
    return outcomes.negation(endings.ends(teller, Clause("survive", subject=victim), extras))


def by_means_of(teller: Teller, means: Any, clause: Clause, extras: Extras) -> Asked:
    """A card or an amount as the subject of what a player does: "does it draw a card"."""
    binder, scene = teller.binder, teller.scene
    card = next((c for c in scene.survey.cards if c.name == getattr(means, "name", "")), None)
    effects = causation_of(scene.game).of_card(card) if card else set()
    if own := tuple(f for f in clause.frames if f.name in effects and f.kind == "event"):
        clause = replace(clause, frames=own)  # it is the card's own text that is meant
    raised = tuple(frame for frame in clause.frames if frame.kind == "event")
    if card and raised and "can" in clause.marks and isinstance(clause.first, Cards):
        clause = replace(clause, frames=raised)  # a card does not take an action on another
    kinds = [kind for kind in ("action", "event") if binder.frames(clause, kind)]
    if not kinds or "must" in clause.marks:
        raise UnclearError
    if isinstance(means, Amount) and means.measure.kind == "state" and len(clause.objects) == 1:
        figure = teller.cast.figure(clause.objects[0])
        teller.suffer(figure, means)
        clause = replace(clause, objects=(figure,), marks=clause.marks - {"can"})
        return teller.ask(replace(clause, frames=tuple(binder.frames(clause, "event"))), extras)
    if isinstance(means, Cards | Pronoun) and not clause.objects and kinds == ["event"]:
        done_to = [(f, binder.signature(f).parameters) for f in binder.frames(clause, "event")]
        frames = tuple(
            replace(f, subject=ps[0].name) for f, ps in done_to if ps and ps[0].type.form == "card"
        )
        if frames:  # "does it reset", for "is it reset"
            return teller.ask(replace(clause, subject=means, frames=frames), extras)
    if (
        isinstance(means, Quantity)
        and means.spare
        and means.measure.kind == "player"
        and scene.survey.automata
    ):
        seat = scene.survey.automata[0]  # "does its leftover strength hit me"
        if means.of and teller.cast.seat(means.of) != seat:
            raise UnclearError
        return teller.ask(replace(clause, subject=Seat(seat), marks=clause.marks - {"can"}), extras)
    payable = scene.survey.pools and isinstance(clause.first, Cards) and clause.first.name
    if (
        payable
        and isinstance(means, Cards | Several)
        and not effects & {f.name for f in clause.frames}
    ):
        if not all(getattr(each, "name", "") for each in spread([means])):
            raise UnclearError
        scene.doubted += (NO,) * bool(scene.survey.automata)  # they may be cards that it turns up
        extras.left.insert(0, Extra("with", (means,)))  # what they give may be spent on it
        clause = replace(clause, marks=clause.marks | {"can"})
    elif isinstance(means, Deed) and not means.count and kinds == ["event"]:
        extras.left.insert(0, Extra("on", (means,)))
    elif (
        isinstance(means, Cards)
        and kinds[0] == "event"
        and ("can" in clause.marks or extras.has("in"))
    ):
        extras.left.insert(0, Extra("using", (means,)))
        clause = replace(clause, marks=clause.marks | {"can"})
    elif isinstance(means, Clause) and means.frames and ("event" in kinds or "can" in clause.marks):
        extras.left.insert(0, Extra("if", (means,)))
        scene.doubted += (NO,) * ("can" in clause.marks and not means.objects)
    elif isinstance(means, Amount) or (
        isinstance(means, Cards) and (kinds[0] == "action" or "can" in clause.marks)
    ):
        if (
            isinstance(means, Cards)
            and kinds[0] == "action"
            and not (
                clause.objects
                and all(f.name.startswith("use") for f in binder.frames(clause, "action"))
                and not any(name in f.name for name in effects for f in clause.frames)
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
    doer = all(
        frame.subject == "me" or frame.subject[:1] == "=" for frame in binder.frames(clause, *kinds)
    )
    if clause.subject == ME and doer and scene.survey.dealing() and _is_theirs(teller, means):
        clause = replace(clause, subject=scene.survey.automata[0])
    return teller.ask(clause, extras)


def _is_theirs(teller: Teller, means: Any) -> bool:
    """Whether it is something that the seat which plays by itself does."""
    automata = teller.scene.survey.automata
    if isinstance(means, Clause):
        return any(frame.subject.lstrip("=") in automata for frame in means.frames)
    if isinstance(means, Cards):
        return not means.name and not means.owner and all(t.kind == "column" for t in means.traits)
    return isinstance(means, Deed) and teller.scene.survey.is_automatic(means.name)


def by_effect(teller: Teller, tool: Cards, extras: Extras) -> Asked:
    """ "Can I use a burn effect on that card" is whether such a card can burn it."""
    if purpose := extras.take("purpose"):
        extras.left.insert(0, Extra("using", (tool,)))
        return teller.ask(replace(purpose.value, subject=ME, marks=frozenset({"can"})), extras)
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
