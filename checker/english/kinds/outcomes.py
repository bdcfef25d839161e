"""Questions of how things stand afterwards: what a card is, where it goes, what lasts, who wins."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked, Possibly, Value
from rulelawyer.checker.ask.verdict import NO, OPEN, YES
from rulelawyer.checker.english.kinds.collections import counting
from rulelawyer.checker.english.kinds.printed import compared
from rulelawyer.checker.english.meaning import (
    ANY,
    HOW_MANY,
    ME,
    PRINTED,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Trait,
    UnclearError,
)
from rulelawyer.checker.english.parsing.words import spaced
from rulelawyer.checker.english.scenes.calls import Extras
from rulelawyer.checker.english.scenes.scene import Figure
from rulelawyer.checker.english.scenes.telling import Teller
from rulelawyer.checker.english.scenes.timing import window
from rulelawyer.checker.english.scenes.traits import condition

_A_FEW = 3


def afterwards(teller: Teller, extras: Extras, holder: Any, needs_moves: bool = True) -> None:
    teller.by_play = needs_moves
    teller.conditions(extras, holder)
    teller.set_going() if needs_moves else None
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
    soon = extras.take("at_once") or scene.pick("soon", "reading", [1, 0], ["at once", "in time"])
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
        zone = zone or scene.default_zone * ("home" in scene.picks)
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
            on = covered[0] if covered else on or Cards()
        figure = cast.figure(on)
        teller.conditions(extras, figure)
        figure.owner = figure.side or cast.opponent()
        hurt = any(figure in call.figures() and call.parameters("number") for call in teller.calls)
        value = 1 if hurt else figure.state.setdefault(measure.name, count or 1)
        scene.checks += [(f"{figure.value}.{measure.name} > 0", len(scene.steps))] * hurt
        return f"{teller.in_its_place(figure).value}.{measure.name} >= {value}", cast.me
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
        scene.doubted += (NO,) * (not teller.calls and not scene.emptied)
        return Value("over")
    if clause.subject is not None and not cast.is_seat(clause.subject):
        if clause.verb != "survive":
            raise UnclearError
        if isinstance(clause.first, Cards):  # "survive an attack from ..."
            killing = Clause("kill", (clause.subject,), subject=clause.first)
            return negation(teller.ask(killing, extras))
        return stays(teller, clause.subject, None, _needing_moves(extras))
    seat = cast.seat(clause.subject) if clause.subject else cast.me
    afterwards(teller, extras, seat)
    extras.take("at_once")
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
    if isinstance(bound, Count):
        bound = Amount(bound, scene.survey.vital())
    if (
        isinstance(bound, Amount)
        and bound.count == HOW_MANY
        and Extra("extreme", "most") in extras.left
    ):
        extras.take("extreme")
    if not isinstance(bound, Amount) or bound.measure.kind != "player" or extras.left:
        raise UnclearError
    count, seat = bound.count, cast.seat(subject) if subject else cast.me
    name = bound.measure.name
    if count.value is None:
        return ceiling(teller, name, count)
    if count.value < 1 or count.compare == "<=":
        raise UnclearError
    events = scene.survey.shifting(name, "+")
    event = scene.pick("rise", "way", events, [each.name for each in events])
    scene.state(f"{seat}.{name}", count.value - 1)
    scene.steps.append(f"event {event.name}({seat}, 1)")
    return Possibly(f"{seat}.{name} >= {count.value}")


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


def ceiling(teller: Teller, name: str, count: Any) -> Asked:
    """The top of a number's range is its limit only if a rule stops it there, and not the model."""
    scene, seat = teller.scene, teller.cast.me
    events = scene.survey.shifting(name, "+")
    event = scene.pick("rise", "reading", events, [each.name for each in events])
    scene.state(f"{seat}.{name}", scene.survey.variable(name, "player").type.high)
    scene.steps.append(f"event {event.name}({seat}, 1)")
    scene.doubted = OPEN
    return compared(f"{seat}.{name}", count)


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
    afterwards(teller, extras, cast.me)
    pile = f"{cast.me}.{piles[0].name}" if piles[0].holder.form == "player" else piles[0].name
    scene.doubted += (0,) * bool(cards.traits)  # the rest may be what was meant
    return compared(f"change in {counting(cards, pile)}", cards.count or ANY)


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
    cause.owner = cause.owner or (cast.me if thing == Seat("teammate") else side)
    afterwards(teller, extras, side, needs_moves=False)
    return Value(f"{trait.name}({subject})")


def ends_turn(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does doing that end my turn"."""
    if not isinstance(clause.subject, Clause):
        raise UnclearError
    teller.tell(clause.subject)
    teller.conditions(extras, teller.cast.me)
    if teller.in_phase or not teller.calls:
        raise UnclearError
    return Value(f"happens turn_ends({teller.cast.me})")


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
