"""Questions of chance: on a die, on the top card of a pile, or over the moves that are told of."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...ask.question import Asked, Chance, Value
from ...ask.verdict import NO, YES
from ..meaning import (
    ME,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Place,
    Seat,
    Several,
    UnclearError,
    parts,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from ..scenes.traits import condition
from . import events


def chance(teller: Teller, about: Clause, extras: Extras) -> Asked:
    scene, negated = teller.scene, "not" in about.marks
    if about.marks - {"not"}:
        raise UnclearError
    die = extras.take("die")
    if not extras.left and (test := face_test(teller, about)):
        low, high = scene.pick("die", "reading", scene.survey.dice())
        scene.convert = _out_of(high - low + 1)
        return Value(f"count face in {low}..{high} where {'not ' * negated}({test})")
    if any(
        isinstance(each, Place) and each.at_start for each in parts((about, tuple(extras.left)))
    ) and (dealt := _at_the_start(teller, about, extras)):
        return Chance(f"not ({dealt})" if negated else dealt)
    if (drawn := _drawn(teller, about)) and not die and not negated:
        return _of_top_card(teller, drawn, about, extras)
    about, teller.by_chance = _by_the_roll(teller, about, extras), True
    if not scene.steps and not extras.left:
        teller.throw()
    if about.subject is None and about.frames and about.frames[0].subject:
        about = (
            replace(about, subject=ME)
            if teller.binder.frames(replace(about, subject=ME), "event", "term", "variable")
            else about
        )
    if about.subject is None and about.verb in ("be", "survive", "win", "lose"):
        about = replace(about, subject=ME)
    if about.verb == "happen":
        found: Asked = events.event(teller, teller.binder.deed(about.subject, ""), extras, False)
    else:
        found = teller.ask(replace(about, marks=frozenset()), extras)
    if not isinstance(found, Value) or scene.convert or not (scene.steps or scene.from_setup):
        raise UnclearError
    scene.doubted += (0, 1)  # what is not left to chance was most likely not what was meant
    return Chance(f"not ({found.expression})" if negated else found.expression)


def _out_of(whole: int) -> Any:
    return lambda n: Fraction(n, whole) if isinstance(n, int) else n


def _by_the_roll(teller: Teller, about: Clause, extras: Extras) -> Clause:
    """ "That my roll gives me coins" is that I gain them when I make it."""
    if isinstance(about.subject, Deed) and about.verb in ("give", "grant", "gain"):
        extras.left.append(Extra("on", (about.subject,)))
        return replace(about, verb="gain", subject=ME, objects=about.objects[-1:])
    return about


def face_test(teller: Teller, clause: Clause) -> str:
    """A test of one face of a die, if that is all that the clause speaks of."""
    if isinstance(clause.subject, Seat) and (clause.subject.clauses or clause.subject.traits):
        return ""
    if clause.verb == "either":
        tests = [face_test(teller, each) for each in clause.objects]
        return " or ".join(tests) if all(tests) else ""
    if clause.verb == "pick" and clause.first.value is not None:
        return f"face {clause.first.compare} {clause.first.value}"
    for frame in clause.frames:
        forms = [each.type.form for each in teller.binder.signature(frame).parameters]
        if frame.kind == "term" and forms == ["number"] and not clause.objects:
            return f"{'not ' * frame.opposite}{frame.name}(face)"
    return ""


def _drawn(teller: Teller, clause: Clause) -> list[Cards]:
    """The kinds of card, any of which will do, if the clause is about drawing one."""
    takes = any(
        f.kind == "event" and (teller.scene.survey.dealer(f.name) or "draw" in f.name)
        for f in clause.frames
    )
    if len(clause.objects) != 1 or not (clause.verb == "draw" or takes):
        return []
    either = isinstance(clause.first, Several) and clause.first.either
    kinds = list(clause.first.things) if either else [clause.first]
    return kinds if all(isinstance(each, Cards) for each in kinds) else []


def _of_top_card(teller: Teller, kinds: list[Cards], clause: Clause, extras: Extras) -> Asked:
    """Out of a pile that is whole, as before the deal."""
    scene, survey = teller.scene, teller.scene.survey
    top = clause.subject if isinstance(clause.subject, Cards) else Cards()
    places = {each.place for each in (*kinds, top) if each.place}
    while where := extras.take("where"):
        places.add(where.value)
    extras.take("box")
    extras.take("first")
    if len(places) > 1 or scene.given or survey.game.deck_rules or scene.figures:
        raise UnclearError
    if any(each.count not in (None, Count(1)) or each.clauses or each.rank for each in kinds):
        raise UnclearError
    place = places.pop() if places else None
    wanted = {
        c.name for each in kinds for c in survey.fitting(each.traits) if each.name in ("", c.name)
    }
    piles = {
        z.name: survey.lying(z, teller.cast.me) for z in scene.game.zones.values() if z.shuffled
    }
    piles = {
        name: cards
        for name, cards in piles.items()
        if (
            name == place.zone
            if place and place.zone in piles
            else wanted & {c.name for c in cards}
        )
    }
    if place and place.zone not in piles and place.zone not in ("box", "own"):
        raise UnclearError
    name = scene.pick("pile", "reading", list(piles))
    cards = piles[name]
    if (place and place.size not in (None, len(cards))) or not {c.name for c in cards} <= {
        c.name for c in survey.fitting(top.traits)
    }:
        raise UnclearError
    zone = f"{teller.cast.me}.{name}" if scene.game.zones[name].holder.form == "player" else name
    test = " or ".join(f"({condition(each.traits, each.name)})" for each in kinds)
    scene.assumed.append(f"{name} is whole and shuffled, with {len(cards)} cards")
    scene.convert = _out_of(len(cards))
    return Value(f"count c in {zone} where {test}")


def _at_the_start(teller: Teller, about: Clause, extras: Extras) -> str:
    """That a card is in the opening hand."""
    said = list(parts((about, tuple(extras.left))))
    places = [each for each in said if isinstance(each, Place)]
    cards = [each for each in said if isinstance(each, Cards)]
    if len(places) != 1 or len(cards) != 1 or places[0].zone != teller.scene.survey.hand:
        return ""
    if about.verb not in ("be", "have", "get", "draw") and not _drawn(teller, about):
        raise UnclearError
    extras.take("where")
    extras.left.append(Extra("start"))
    if cards[0].owner not in (None, ME):
        raise UnclearError
    held = Clause("have", (replace(cards[0], place=None, owner=None),), subject=places[0])
    found = teller.ask(held, extras)
    if not isinstance(found, Value):
        raise UnclearError
    return found.expression


def face(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """The one face of a die for which something is so, or the lowest or highest."""
    scene, (extreme, inner) = teller.scene, clause.objects
    low, high = scene.pick("die", "reading", scene.survey.dice())
    extras.left += inner.extras
    extras.take("die")
    inner = replace(inner, extras=())
    if not extras.left and (test := face_test(teller, inner)):
        faces = f"face in {low}..{high} where {test}"
        scene.checks += [(f"(count {faces}) = 1", 0)] * (not extreme)
        return Value(f"{'highest' if extreme == 'most' else 'lowest'} face for {faces}")
    if not extreme:
        raise UnclearError
    order = range(low, high + 1) if extreme == "least" else range(high, low - 1, -1)
    number = scene.pick("face", "else", order)
    teller.rolled = number
    found = teller.ask(inner, extras)
    if not isinstance(found, Value) or scene.convert:
        raise UnclearError
    scene.convert, scene.doubted = lambda reply: number if reply == YES else reply, (NO,)
    return found
