"""Where the cards of a question lie. One whose place is unsaid goes where a rule can put it."""

from __future__ import annotations

import functools

from ...grammar.model import Game
from ..ask import expressions as e
from ..ask import questions as q
from ..ask.asking import answer
from ..ask.homes import homes
from ..ask.verdict import NO
from ..positions import facts as f
from .doings import sources
from .meaning import IN_PLAY, Card, Clause, Query
from .roles import fits, parameters

DESCRIPTIONS = (
    "count",
    "copies",
    "dealt",
    "group",
    "room",
)  # their cards are sorts of card, and lie nowhere

_NOT_IN_PLAY = ("hand", "discard", "decklist")
_NEEDS_A_PLACE = ("has", "variable", "in", "goes", "stays", "lasts", "best")


def zone_of(game: Game, query: Query, card: Card, name: str) -> str | None:
    """Empty if the card needs no place, and None if no rule puts it where it would have to be."""
    if card.zone and card.zone != IN_PLAY:
        return card.zone
    if card.zone:
        return in_play(game, name)
    clauses = [each for each in query.clauses if card in each.cards and each.kind != "alone"]
    deed = next((each for each in clauses if each.is_deed and not each.denied), None)
    if deed and (zones := _taken_from(game, deed, card)):
        return next((zone for zone in zones if zone in homes(game, name)), None)
    if clauses[0].kind == "best":
        return _taken_from(game, Clause("action", clauses[0].name.split()[1]), card)[0]
    groups = (thing for each in clauses if each.kind == "term" for _, thing in each.arguments)
    if "hand" in game.zones and any(isinstance(each, tuple) and card in each for each in groups):
        return "hand"
    is_had = any(each.kind == "has" for each in clauses)
    if is_had and not card.name and not card.traits and "hand" in game.zones and not clauses[1:]:
        return "hand"
    if (
        deed in query.told
        and deed
        and deed.kind == "event"
        and clauses == [deed]
        and not card.owner
    ):
        return ""
    if deed and deed.kind == "event" and not is_had and (source := _source(game, deed, card, name)):
        return source
    if deed or any(each.kind in _NEEDS_A_PLACE for each in clauses):
        in_hand = is_had and not clauses[1:] and "hand" in homes(game, name)
        zone = in_play(game, name)
        return "hand" if in_hand and not (zone and _stays(game, name, zone)) else zone
    used = [zone for zone in homes(game, name) if zone in _used_in(game, clauses[0], card)]
    return (in_play(game, name) or "") if used[1:] else "".join(used)


@functools.lru_cache(maxsize=1024)
def _stays(game: Game, name: str, zone: str) -> bool:
    """Nobody is said to have a card that lies in a pile only until the turn ends."""
    if game.zones[zone].form == "field":
        return True
    seat = game.seats[0]
    there = q.Value(e.Binary("in", f.CardRef(name), e.Attribute(e.Name(seat), zone)))
    asked = q.Question(there, (f.Holds(seat, zone, (f.CardRef(name),)),), (q.RestOf("turn"),))
    return answer(game, asked, quick=True, plain=True).answer != NO


def _source(game: Game, event: Clause, card: Card, name: str) -> str:
    """The pile from which the rules take a card for the event, if they never take it from play."""
    slots = [event[each.name] for each in parameters(game, event)]
    zones = sources(game, event.name, slots.index(card)) if card in slots else set()
    zones &= set(homes(game, name))
    if in_play(game, name) in zones or any(game.zones[each].shuffled for each in zones):
        return ""
    return "hand" if "hand" in zones else "".join(zones) * (len(zones) == 1)


def _used_in(game: Game, clause: Clause, card: Card) -> frozenset[str]:
    """Where the rules have a card when they ask a term about it; nowhere, if it may be anywhere."""
    names = game.tree.definitions[clause.name].parameters if clause.kind == "term" else ()
    for name in (each for each in names if clause[each.name] == card):
        zones = game.tree.effects.zones(name)
        return zones if len(zones) < len(game.zones) else frozenset()
    return frozenset()


def _taken_from(game: Game, deed: Clause, card: Card) -> tuple[str, ...]:
    for each in parameters(game, deed) if deed.kind == "action" else ():
        thing = deed[each.name]
        if thing == card or (
            each.type.form == "cards" and (thing is None or isinstance(thing, tuple))
        ):
            return each.zones
    return ()


def in_play(game: Game, name: str) -> str | None:
    """The one zone in which the card can lie face up, before its owner if it has one."""
    zones = [game.zones[each] for each in homes(game, name)]
    fields = [zone for zone in zones if zone.form == "field"]
    piles = [
        zone
        for zone in zones
        if zone.holder.form == "player" and not zone.shuffled and zone.name not in _NOT_IN_PLAY
    ]
    has_fields = any(z.form == "field" and z.holder.form == "player" for z in game.zones.values())
    piles = [zone for zone in piles if zone.name == "play"] or piles
    found = fields or ([] if has_fields else piles)
    return found[0].name if len(found) == 1 else None


def candidates(game: Game, query: Query, card: Card) -> list[str]:
    """The cards that a description ranges over, the plainest first."""
    fitting = [each.name for each in game.cards if not each.todo and fits(game, each.name, card)]
    placed = [(name, zone_of(game, query, card, name)) for name in fitting]
    possible = [name for name, zone in placed if zone == "" or zone in homes(game, name)]
    stated = fitting if card.zone in game.zones else []
    return sorted(possible or stated, key=lambda name: oddness(game, name))


def oddness(game: Game, name: str) -> tuple[int, bool]:
    """How many keywords and flags it has, and whether it has an ability or a rule of its own."""
    values = next(each.values for each in game.cards if each.name == name)
    forms = {column: each.type.form for column, each in game.columns.items()}
    marks = sum(len(v) if isinstance(v, tuple) else v is True for v in values.values())
    spelt = name.replace(" ", "_")
    has_ability = any(values.get(column) for column, form in forms.items() if form == "ability")
    is_named = any(spelt in rule.mentions for rule in game.rules.values())
    return marks + is_named, has_ability
