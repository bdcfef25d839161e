"""Questions of where a card goes, and of what is still there later."""

from __future__ import annotations

from typing import Any

from ...ask.question import Asked, Value
from ...ask.verdict import DEPENDS, NO, OPEN, YES
from ..meaning import (
    ANY,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Place,
    Pronoun,
    Quantity,
    Trait,
    UnclearError,
)
from ..parsing.words import spaced
from ..scenes.calls import Extras
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from ..scenes.traits import condition
from .collections import counting
from .holding import pile_for
from .outcomes import afterwards
from .printed import compared

_A_FEW = 3


def _copies(figure: Figure, zone: str) -> str:
    return f"(count c in {zone} where c is {figure.kind})"


def goes(teller: Teller, subject: Any, place: Place, extras: Extras) -> Asked:
    scene, cast = teller.scene, teller.cast
    if place.top:
        raise UnclearError
    if subject == Pronoun("both") or getattr(subject, "count", None) == HOW_MANY:
        afterwards(teller, extras, cast.me)
        cards = Cards(count=Count(2)) if isinstance(subject, Pronoun) else subject
        return compared(f"change in {counting(cards, cast.zone(place)[0])}", cards.count)
    figure = cast.figure(subject)
    afterwards(teller, extras, figure)
    if place.zone == "nowhere":
        zones = [z.name for z in scene.game.zones.values() if z.holder.form in ("game", "player")]
        copies = " + ".join(_copies(figure, zone) for zone in zones if zone != "decklist")
        return Value(f"change in ({copies}) < 0")
    if place.zone == "own":
        place = Place(pile_for(teller, place, [Cards(figure.name)]))
    if not place.zone:
        zones = [z.name for z in scene.game.zones.values() if z.holder.form in ("game", "player")]
        zone, holder = scene.pick("where", "way", zones), ""
        wording = (*scene.game.zones[zone].reads, spaced(zone))[0]
        scene.convert, scene.doubted = lambda reply: wording if reply == YES else reply, (NO,)
    else:
        zone, holder = cast.zone(place)
    return Value(f"change in {_copies(figure, f'{holder}.{zone}'.lstrip('.'))} > 0")


def discards(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether, or how many, cards leave the hand or the field for the discard pile."""
    scene, cast, cards = teller.scene, teller.cast, clause.first or Cards(article="a")
    piles = [
        z for z in scene.game.zones.values() if any("discard" in t for t in (z.name, *z.reads))
    ]
    piles = piles or [
        scene.game.zones[m]
        for s, m in scene.game.synonyms
        if "discard" in s and m in scene.game.zones
    ]
    if len(piles) != 1 or clause.mode == "can" or cast.seat(clause.subject or ME) != cast.me:
        raise UnclearError
    if cards.name or cards.clauses or (cards.traits and not cards.count) or cards.owner:
        if clause.mode == "must" and not scene.steps and not extras.left:
            extras.left.append(Extra("turn_end"))
        return goes(teller, cards, Place(piles[0].name), extras)
    if not cards.traits and any("discard" in " ".join(each.reads) for each in scene.survey.events):
        raise UnclearError  # the game has its own word for it, which other losses are not
    teller.conditions(extras, cast.me)
    if not scene.steps and not extras.has("turn_end", "phase") and scene.figures:
        extras.left.append(Extra("turn_end"))
    if extras.has("turn_end") and scene.steps and teller.turn == cast.me:
        scene.steps.append("counting starts")
    afterwards(teller, extras, cast.me)
    pile = f"{cast.me}.{piles[0].name}" if piles[0].holder.form == "player" else piles[0].name
    scene.doubted += (0,) * bool(cards.traits)  # the rest may be what was meant
    return compared(f"change in {counting(cards, pile)}", cards.count or ANY)


def stays(teller: Teller, subject: Any, what: Any, extras: Extras, keeper: str = "") -> Asked:
    """Whether a number, a card or a card's state is still there later; by default, next turn."""
    scene, cast = teller.scene, teller.cast
    if isinstance(subject, Amount) and subject.count.value:
        count, subject = subject.count.value, Quantity(subject.measure)
    else:
        count = 0
    if isinstance(subject, Quantity):
        if subject.extreme or what is not None:
            raise UnclearError
        test, holder = _number_stays(teller, subject, count, extras, keeper)
    else:
        holder = figure = cast.figure(subject, keeper)
        if any(Extra("where", Place(figure.zone, owner)) in extras.left for owner in (None, ME)):
            extras.take("where")
        if isinstance(what, Place):
            figure.last_use = cast.zone(what)
        teller.conditions(extras, figure)
        zone = what.zone if isinstance(what, Place) else figure.zone or scene.survey.field
        zone = zone or (scene.resting(figure) if scene.survey.scattered else "")
        figure = teller.in_its_place(figure)
        teller.set_going()
        if scene.dealt and keeper in scene.survey.automata and what is None:
            kept = _copies(figure, f"{keeper}.{scene.survey.field}")
            return Value(
                f"{kept if figure.top else counting(Cards(), f'{keeper}.{scene.survey.field}')} > 0"
            )
        if not zone or figure.top:
            raise UnclearError
        own = scene.game.zones[zone].holder.form == "player"
        test = _copies(figure, f"{figure.side or cast.me}.{zone}" if own else zone) + " > 0"
        if isinstance(what, Trait):
            if not scene.steps:
                cast.describe(figure, what)
            test += f" and {condition([what], '', figure.value)}"
    scene.doubted += (DEPENDS,) * (scene.survey.scattered and bool(scene.survey.dice()))
    timed = extras.has("turn_end", "next_turn", "phase") or not scene.steps
    if timed and (not extras.left or extras.left == [Extra("next_turn")]):
        labels = ["when this turn ends", "when one's own turn comes again"]
        again = isinstance(subject, Quantity) and subject.measure.kind == "player"
        extras.left = [
            Extra(
                "next_turn",
                scene.pick("lasting", "reading", [None, holder][: 1 + again], labels[: 1 + again]),
            )
        ]
    afterwards(teller, extras, holder)
    return Value(test)


def _number_stays(
    teller: Teller, what: Quantity, count: int, extras: Extras, keeper: str
) -> tuple[str, Any]:
    scene, cast, measure = teller.scene, teller.cast, what.measure
    if measure.kind == "state":
        on = what.of or extras.take_one(("on",), Cards, Pronoun)
        if on is None:
            teller.conditions(extras)
            on = Pronoun("it") if any(not each.filler for each in scene.figures) else None
            covered = [
                f
                for c in teller.calls
                if c.signature in scene.survey.covering()
                for f in c.figures()[1:]
            ]
            used = [figure for call in teller.calls for figure in call.figures()]
            on = covered[0] if covered else on or (used[0] if len(used) == 1 else Cards())
            if on in used and on.state.get(measure.name) == 1 and not count:
                return _wiped(teller, on, measure.name)
        figure = cast.figure(on)
        teller.conditions(extras, figure)
        hostile = scene.survey.field and not any(
            c.signature in scene.survey.covering() for c in teller.calls
        )
        figure.owner = figure.side or cast.opponent() * bool(hostile)
        hurt = any(figure in call.figures() and call.parameters("number") for call in teller.calls)
        value = 1 if hurt else figure.state.setdefault(measure.name, count or 1)
        scene.checks += [(f"{figure.value}.{measure.name} > 0", len(scene.steps))] * hurt
        return f"{teller.in_its_place(figure).value}.{measure.name} >= {value}", cast.me
    if measure.kind != "player":
        raise UnclearError
    seat = cast.seat(what.of) if what.of else keeper or cast.me
    teller.conditions(extras, seat)
    if not scene.steps:
        if seat in scene.survey.automata:
            raise UnclearError(f"say what happens on {seat}'s turn")
        teller.stage(teller.turn or seat)
    name = f"{seat}.{measure.name}"
    if not scene.steps and scene.survey.dice() and len(scene.survey.phases) > 1:
        scene.facts.setdefault("phase", scene.survey.last_open_phase)  # past the turn's roll
    high = scene.survey.variable(measure.name, "player").type.high
    value = scene.facts.setdefault(name, count or min(high, 10 if scene.steps else _A_FEW))
    tests = [f"{name} > 0", f"{name} >= {value}"][: 1 if what.spare else 2]
    return scene.pick(
        "kept", "reading", tests, ["some of it is left", "all of it is left"][: len(tests)]
    ), seat


def _wiped(teller: Teller, figure: Figure, state: str) -> tuple[str, Any]:
    """To remove some of it is not to remove it all, so both are asked of a card that has two."""
    scene = teller.scene
    figure.state[state], scene.doubted = 2, OPEN
    figure.traits += [Trait("column", scene.survey.toughness(), Count(3, ">="))] * (not figure.name)
    least = scene.pick("kept", "reading", [1, 2], ["all of it goes", "some of it goes"])
    return f"{figure.value}.{state} >= {least}", teller.cast.me


def wears_down(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """How much of a card's own number comes off it in a turn."""
    amount = clause.subject
    if not isinstance(amount, Amount) or amount.measure.kind != "state":
        raise UnclearError
    figure = teller.cast.figure(clause.first)
    figure.state.setdefault(amount.measure.name, _A_FEW)
    if not extras.take("each_turn", "turn_end"):
        raise UnclearError
    teller.end_turn()
    return compared(f"drop in {figure.value}.{amount.measure.name}", amount.count)
