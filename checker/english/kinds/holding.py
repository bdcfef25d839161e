"""Questions of what a zone holds, may hold or must hold."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ....grammar.model import Zone
from ...ask.question import Asked, Can, Value
from ...ask.verdict import NO
from ..meaning import (
    ANY,
    HOW_MANY,
    Cards,
    Clause,
    Count,
    Extra,
    Mode,
    Place,
    Seat,
    Trait,
    UnclearError,
)
from ..parsing.lexicon import lexicon_of
from ..parsing.thesaurus import gist
from ..parsing.words import spaced, stems
from ..scenes.calls import Call, Extras
from ..scenes.telling import Teller
from ..scenes.timing import window
from . import decks, permission, printed
from .collections import counting, listed, numbering
from .limits import limit_term


def holds(
    teller: Teller, holder: Any, things: tuple[Any, ...], mode: Mode, extras: Extras
) -> Asked:
    """`holder` is a place, a seat, or None."""
    cards = listed(things)
    inner = [each.place for each in cards if each.place]
    if where := extras.take("where"):
        inner.append(where.value)
    if extras.take("box"):
        inner.append(Place("box"))
    extras.take("together")
    if mode == "can" and Extra("extreme", "least") in extras.left:
        mode = "must"  # the fewest that it can have
    if Extra("extreme", {"can": "most", "must": "least"}.get(mode)) in extras.left:
        extras.take("extreme")
    seat = holder if isinstance(holder, Seat) or teller.cast.is_seat(holder) else None
    inner += [holder] * (holder is not None and seat is None)
    if len(set(inner)) > 1 or any(each.owner for each in cards if seat or inner):
        raise UnclearError
    cards = [replace(each, place=None) for each in cards]
    container = inner[0] if inner else None
    if container is not None and not isinstance(container, Place):
        raise UnclearError
    if mode == "is":
        return _count(teller, seat, container, cards, extras)
    return _limit(teller, seat, container, cards, mode, extras)


def _count(
    teller: Teller, seat: Any, place: Place | None, cards: list[Cards], extras: Extras
) -> Asked:
    scene, survey, cast = teller.scene, teller.scene.survey, teller.cast
    owner = cast.seat(seat) if seat else ""
    start = extras.take("start") is not None or bool(place and place.at_start)
    if place and place.zone in ("own", "each") and not place.full:
        place = Place(pile_for(teller, place, cards))
    if (
        place
        and place.full
        and place.zone in scene.game.zones
        and scene.game.zones[place.zone].shuffled
    ):
        place = replace(place, full=False)
    if len(cards) == 1 and cards[0].article == "different" and not seat and not start:
        whole = place is None or place.zone == "box" or scene.game.zones[place.zone].shuffled
        if whole and cards[0].count:
            return printed.different(teller, cards[0], cards[0].count)
    if any(each.article == "different" or (each.copies and not each.name) for each in cards):
        raise UnclearError
    dealt_from = scene.game.zones.get(place.zone) if place and seat and start else None
    if dealt_from and dealt_from.shuffled and dealt_from.holder.form == "game":
        cards = [replace(each, traits=each.traits + _shared(teller, dealt_from)) for each in cards]
        place = None
    if place and place.zone != "box":
        zone, owner = cast.zone(place, owner or cast.me)
        zones = [f"{owner}.{zone}".lstrip(".")]
        cast.seats_named.append(owner)
    elif not owner:
        zone, zones = "box", ["box"]
    elif cards[0].traits or cards[0].name:
        usual = (
            survey.home(cards[0].traits, cards[0].name) if survey.scattered and not start else ""
        )
        own = [each.name for each in survey.own_zones] if start else [usual or scene.default_zone]
        zone, zones = "", [f"{owner}.{each}" for each in own]
    else:
        zone, zones = survey.hand, [f"{owner}.{survey.hand}"]
    teller.conditions(extras)
    dealt = lexicon_of(scene.game).bags.get(gist(stems("opening hand")), "")
    whole = zone == survey.hand and [replace(c, plural=False) for c in cards] == [
        Cards(count=HOW_MANY)
    ]
    if (
        start
        and whole
        and dealt
        and scene.game.signatures[dealt].parameters
        and not scene.figures
        and not scene.steps
    ):
        cast.any_player_may_ask()  # play itself starts with the first turn's draw already made
        return Value(f"{dealt}({owner})")
    if not scene.steps and not scene.figures and extras.take("first_turn"):
        teller.open_play(owner or cast.me)
        cast.any_player_may_ask()
    window(teller, extras, owner or cast.me, mine=True)
    left = extras.take("left") is not None
    if zone == "box":
        if survey.game.deck_rules or scene.steps or scene.figures:
            raise UnclearError("the cards that there are depend on each player's deck")
        names = {c.name for c in survey.fitting(cards[0].traits) if cards[0].name in ("", c.name)}
        dealt_out = {c.name for z in survey.own_zones for c in survey.lying(z, cast.me)}
        if names & dealt_out and ("players" in scene.settings or survey.shared):
            raise UnclearError("each player has cards of their own")
    elif not (scene.steps or scene.figures or scene.given):
        shuffled = zone in scene.game.zones and scene.game.zones[zone].shuffled
        if scene.game.deck_rules and zone in (survey.deck, "decklist"):
            raise UnclearError("decks are built by the players: ask what one can or must hold")
        if not start and zone in ("", survey.field):
            raise UnclearError
        shuffled &= not left
        if shuffled and start and not owner:
            shuffled = scene.pick(
                "dealt", "reading", [True, False], ["before the deal", "after it"]
            )
        scene.from_setup = not shuffled
        scene.assumed += [f"{zone} is whole, as before the deal"] * shuffled
        cast.any_player_may_ask()
    elif start:
        raise UnclearError
    elif (
        cards[0].count
        and zone != survey.field
        and zone
        and survey.is_dealt(zone)
        and not scene.given
        and not scene.from_setup
    ):
        stated = any(each.had and scene.resting(each) == zone for each in scene.figures)
        if not stated and not any(zone in "".join(each) for each in scene.emptied):
            raise UnclearError(f"say what was in {spaced(zone)} before")
    if len(cards) == 1 and cards[0].count == HOW_MANY:
        return Value(counting(cards[0], *zones)[1:-1])
    return Value(" and ".join(numbering(each, *zones) for each in cards))


def pile_for(teller: Teller, place: Place, cards: list[Cards]) -> str:
    """ "The pile" is the one that such cards lie in, and "each deck" any that the game has."""
    survey = teller.scene.survey
    zones = [zone for zone in survey.game.zones.values() if zone.holder.form == "game"]
    if place.zone == "each":
        names = [zone.name for zone in zones if zone.shuffled]
    else:
        names = [
            z.name for z in zones if any(card.name == cards[0].name for card in survey.lying(z))
        ]
    return teller.scene.pick("pile", "reading", names)


def _shared(teller: Teller, zone: Zone) -> tuple[Trait, ...]:
    """What tells the cards of that pile from all others."""
    survey = teller.scene.survey
    inside = {card.name for card in survey.lying(zone)}
    for column in survey.game.columns.values():
        for value in column.type.values if column.type.form == "enum" else ():
            if inside == {c.name for c in survey.cards if c.values.get(column.name) == value}:
                return (Trait("column", column.name, value),)
    raise UnclearError


def _limit(
    teller: Teller, seat: Any, place: Place | None, cards: list[Cards], mode: Mode, extras: Extras
) -> Asked:
    scene, survey, cast = teller.scene, teller.scene.survey, teller.cast
    owner = cast.seat(seat) if seat else cast.me
    if owner in survey.automata or (extras.total and "players" in scene.settings):
        raise UnclearError
    if place is None:
        zones = [survey.deck] * bool(scene.game.deck_rules) + [survey.field]
        if survey.scattered:
            zones = [survey.home(cards[0].traits, cards[0].name)]
        elif not (cards[0].traits or cards[0].name or cards[0].copies) or not survey.field:
            zones = [survey.hand]
        elif cards[0].copies or len(cards) > 1:
            zones = zones[:1] if cards[0].copies else zones[-1:]
        elif limit_term(survey, cards[0], survey.field, mode):
            zones = [survey.field]
        place = Place(scene.pick("zone", "reading", zones, [f"in the {each}" for each in zones]))
    if place.zone not in scene.game.zones:
        raise UnclearError
    zone, owner = cast.zone(place, owner)
    if scene.game.deck_rules and zone in (survey.deck, "decklist"):
        whole = Clause("have", tuple(cards), subject=Place(zone), marks=frozenset({mode}))
        found = decks.about_a_deck(teller, whole, extras)
        assert found is not None
        return found
    count, term = cards[0].count or ANY, limit_term(survey, cards[0], zone, mode)
    others = [f for f in scene.figures if f.name or f.traits or f.zone != zone]  # may lift a limit
    if (count == HOW_MANY and cards[0].article == "another") or (term and others):
        raise UnclearError
    if term and not cards[0].traits and _is_for_each_sort(teller, term):
        if extras.total:
            raise UnclearError("the limit is for each kind of card")
        scene.doubted += (NO,)
    at_end = extras.take("turn_end")
    if term and len(cards) == 1 and not extras.left and (count == HOW_MANY or at_end):
        term += f"({owner})" * bool(scene.game.signatures[term].parameters)
        return Value(term if count == HOW_MANY else f"{term} >= {count.value}")
    if (
        zone == survey.hand
        and mode == "can"
        and all(each.count and each.count.value for each in cards)
    ):
        for each in cards:  # what can be kept past the end of a turn can be held
            teller.cast.figure(replace(each, place=Place(zone)), owner, fresh=True)
        teller.end_turn()
        scene.doubted += () if at_end else (NO,)
        scene.checks += [
            (f"not (happens {e.name}({owner}))", 1) for e in survey.events if e.name == "draw"
        ]
        return Value(f"drop in (count c in {owner}.{zone}) = 0")
    if zone != survey.field or mode != "can" or at_end:
        raise UnclearError
    if term and len(cards) == 1 and count.value and count.value > 1 and not extras.left:
        return Value(f"{term} >= {count.value}")
    return _one_more(teller, owner, cards, extras)


def _is_for_each_sort(teller: Teller, term: str) -> bool:
    game = teller.scene.game
    sources = (rule.source for rule in game.rules.values() if term in rule.mentions)
    return any(re.search(rf"for each \w+ in {enum}\b", s) for s in sources for enum in game.enums)


def _one_more(teller: Teller, owner: str, cards: list[Cards], extras: Extras) -> Asked:
    """To have three in the field is to play one with two there already."""
    scene, survey = teller.scene, teller.scene.survey
    *others, last = cards
    count = last.count or Count(2 if last.plural else 1)
    if count == HOW_MANY:
        count = Count(scene.pick("rung", "rung", range(permission.RUNGS)) + 1)
    if not count.value or count.compare == "<=" or any((c.count or ANY).value != 1 for c in others):
        raise UnclearError
    field = Place(survey.field)
    for each in [*others, *[replace(last, count=Count(count.value - 1))] * (count.value > 1)]:
        teller.cast.figure(replace(each, place=field), owner, fresh=True)
    figure = teller.cast.figure(replace(last, count=None), owner, fresh=True)
    actions = [a for a in survey.actions_on(survey.hand) if len(a.parameters) == 1]
    action = scene.pick("use", "way", actions, [each.name for each in actions])
    call = Call(action, owner, {action.parameters[0].name: figure})
    teller.binder.place(call, first=False)
    teller.conditions(extras, owner)
    teller.stage(owner)
    if scene.pick("try", "also", ["allowed", "kept"]) == "allowed":
        return Can(call.move())
    teller.do(call)  # playing it may push another out, or it may not stay
    zone = f"{owner}.{survey.field}"
    wanted = [*others, replace(last, count=count)]
    if count.value == 1 and not others:
        return Value("yes")
    return Value(" and ".join(numbering(each, zone, exactly=False) for each in wanted))
