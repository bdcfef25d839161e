"""Questions of how things stand afterwards: what a card is, where it goes, what lasts, who wins."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked, Possibly, Value
from rulelawyer.checker.ask.verdict import NO, YES
from rulelawyer.checker.english.meaning import (
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Place,
    Quantity,
    Trait,
    UnclearError,
)
from rulelawyer.checker.english.parsing.words import spaced
from rulelawyer.checker.english.scenes.calls import Extras
from rulelawyer.checker.english.scenes.samples import condition
from rulelawyer.checker.english.scenes.scene import Figure
from rulelawyer.checker.english.scenes.telling import Teller
from rulelawyer.checker.english.scenes.timing import its_own_phase, window

_A_FEW = 3


def afterwards(teller: Teller, extras: Extras, holder: Any, needs_moves: bool = True) -> None:
    teller.by_play = needs_moves
    teller.conditions(extras, holder)
    if teller.rolled is not None:
        teller.throw()
    seat = holder.side if isinstance(holder, Figure) else holder
    if teller.in_phase and not extras.left:
        teller.end_turn()
    window(teller, extras, seat or teller.cast.me)
    if needs_moves and not (teller.scene.steps or teller.scene.given or its_own_phase(teller)):
        raise UnclearError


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
    printed = all(trait.kind in ("column", "member", "filled") for trait in traits)
    afterwards(teller, extras, figure, any(trait.kind == "state" for trait in traits))
    if printed:
        if scene.steps or len(scene.figures) > 1 or not (traits or name):
            raise UnclearError
        if not figure.name:  # "does a token count as a creature" is for the rules to say
            scene.doubted = (NO,)
        figure.last_use = ("box", "")
        return Value(condition(traits, name, figure.kind))
    if scene.steps:
        scene.checks.append((f"{figure.value} in {scene.survey.field}", len(scene.steps)))
    return Value(condition(traits, name, figure.value))


def _copies(figure: Figure, zone: str) -> str:
    return f"(count c in {zone} where c is {figure.kind})"


def goes(teller: Teller, subject: Any, place: Place, extras: Extras) -> Asked:
    scene, cast = teller.scene, teller.cast
    figure = cast.figure(subject)
    if place.top:
        raise UnclearError
    afterwards(teller, extras, figure)
    if place.zone == "nowhere":
        zones = [z.name for z in scene.game.zones.values() if z.holder.form in ("game", "player")]
        copies = " + ".join(_copies(figure, zone) for zone in zones if zone != "decklist")
        return Value(f"change in ({copies}) < 0")
    if not place.zone:
        zones = [z.name for z in scene.game.zones.values() if z.holder.form in ("game", "player")]
        zone, holder = scene.pick("where", "way", zones), ""
        wording = (*scene.game.zones[zone].reads, spaced(zone))[0]
        scene.convert, scene.doubted = lambda reply: wording if reply == YES else reply, (NO,)
    else:
        zone, holder = cast.zone(place)
    return Value(f"change in {_copies(figure, f'{holder}.{zone}'.lstrip('.'))} > 0")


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
        if isinstance(what, Place):
            figure.last_use = cast.zone(what)
        teller.conditions(extras, figure)
        zone = what.zone if isinstance(what, Place) else figure.zone or scene.survey.field
        if not zone or figure.top:
            raise UnclearError
        own = scene.game.zones[zone].holder.form == "player"
        test = _copies(figure, f"{figure.side or cast.me}.{zone}" if own else zone) + " > 0"
        if isinstance(what, Trait):
            if not scene.steps:
                cast.describe(figure, what)
            test += f" and {condition([what], '', figure.value)}"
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
        on = what.of or extras.take_one(("on",), Cards) or Cards()
        figure = cast.figure(on)
        figure.owner = figure.owner or cast.opponent()
        teller.conditions(extras, figure)
        value = figure.state.setdefault(measure.name, count or 1)
        return f"{figure.value}.{measure.name} >= {value}", cast.me
    if measure.kind != "player":
        raise UnclearError
    seat = cast.seat(what.of) if what.of else keeper or cast.me
    teller.conditions(extras, seat)
    name = f"{seat}.{measure.name}"
    high = scene.survey.variable(measure.name, "player").type.high
    value = scene.facts.setdefault(name, count or min(high, 10 if scene.steps else _A_FEW))
    tests = [f"{name} > 0", f"{name} >= {value}"][: 1 if what.spare else 2]
    return scene.pick(
        "kept", "reading", tests, ["some of it is left", "all of it is left"][: len(tests)]
    ), seat


def ends(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Winning, losing, surviving, and the end of the game."""
    cast, scene = teller.cast, teller.scene
    if clause.verb == "over":
        afterwards(teller, extras, cast.me)
        scene.doubted = (NO,) if not teller.calls else ()
        return Value("over")
    if clause.subject is not None and not cast.is_seat(clause.subject):
        if clause.verb != "survive":
            raise UnclearError
        return stays(teller, clause.subject, None, _needing_moves(extras))
    seat = cast.seat(clause.subject) if clause.subject else cast.me
    afterwards(teller, extras, seat)
    flags = [v.name for v in scene.game.variables if v.holder.form == "player" and v.name == "dead"]
    out = " or ".join(f"{seat}.{name}" for name in ("out", *flags))
    lost = f"{seat}.out or (over and not {seat}.won)"
    return Value({"win": f"{seat}.won", "lose": lost, "survive": f"not ({out})"}[clause.verb])


def _needing_moves(extras: Extras) -> Extras:
    if not extras.has("if"):
        raise UnclearError
    return extras


def reaches(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether a number can pass a bound: by any one event that raises it, from just below."""
    scene, cast = teller.scene, teller.cast
    bound, subject = clause.objects[0], clause.subject
    if isinstance(subject, Quantity) and isinstance(bound, Count):
        bound, subject = Amount(bound, subject.measure), subject.of
    if not isinstance(bound, Amount) or bound.measure.kind != "player" or extras.left:
        raise UnclearError
    count, seat = bound.count, cast.seat(subject) if subject else cast.me
    if count.value is None or count.value < 1 or count.compare == "<=":
        raise UnclearError
    name = bound.measure.name
    events = scene.survey.shifting(name, "+")
    event = scene.pick("rise", "way", events, [each.name for each in events])
    scene.state(f"{seat}.{name}", count.value - 1)
    scene.steps.append(f"event {event.name}({seat}, 1)")
    return Possibly(f"{seat}.{name} >= {count.value}")


def exceeds(teller: Teller, subject: Any, sign: str, column: str, other: Any) -> Asked:
    one, two = (teller.cast.figure(each, fresh=True) for each in (subject, other))
    one.last_use = two.last_use = ("box", "")
    return Value(f"{one.kind}.{column} {sign} {two.kind}.{column}")


def makes(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does this card protect that one": whether it is protected, with this on its side."""
    cast, scene = teller.cast, teller.scene
    thing, trait = clause.objects
    form = scene.game.signatures[trait.name].parameters[0].type.form
    cause = cast.figure(clause.subject)
    if cast.is_seat(thing) != (form == "player"):
        raise UnclearError
    if form == "player":
        side = subject = cast.seat(thing, cause.side)
    else:
        figure = cast.figure(thing, fresh=True)
        side, subject = figure.side or cause.side or cast.me, figure.value
        figure.owner = side
    cause.owner = cause.owner or side
    afterwards(teller, extras, side, needs_moves=False)
    return Value(f"{trait.name}({subject})")


def negation(asked: Asked) -> Asked:
    if not isinstance(asked, Value):
        raise UnclearError
    return replace(asked, expression=f"not ({asked.expression})")
