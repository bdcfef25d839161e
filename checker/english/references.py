"""Which player and which card each mention is. Every way to take a pronoun is a reading."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from ...grammar.model import Game
from ..ask.homes import homes
from .meaning import (
    ASKED,
    HARM,
    IN_PLAY,
    ME,
    OPPONENT,
    Card,
    Clause,
    Place,
    Player,
    Query,
    Thing,
    Trait,
)
from .phrases import PERHAPS, SOMEONE, SUBJECT, THEY, Mention
from .roles import actor_of, fits, implied_owner, is_card, other_than, parameters, side_of
from .unfolding import Reading, Senseless

_MOST_READINGS = 64
_MOST_CARDS = 120


def resolved(game: Game, reading: Reading) -> Iterator[Reading]:
    for query in _with_players(game, reading.query):
        for cards in _identities(game, query):
            try:
                found = _settled(game, mapped(query, lambda card, cards=cards: cards[card.number]))  # type: ignore[misc]
            except Senseless:
                continue
            added = len(found.cards) - len(set(cards.values()))
            for each in _with_either_owner(found):
                yield replace(reading, query=each, borrowed=reading.borrowed + added)


def _with_either_owner(query: Query) -> list[Query]:
    """A card to which something could be done may be anybody's, if nothing tells whose it is."""
    asked, told = query.clause, {card for each in query.told for card in each.cards}
    is_open = (
        asked
        and asked.kind in ("event", "term")
        and (query.form in ("can", "needed") or (query.form, asked.kind) == ("whether", "term"))
    )
    loose = [c for c in asked.cards if not c.owner and c not in told] if asked and is_open else []
    if not loose:
        return [query]
    return [
        mapped(query, lambda c, owner=owner: replace(c, owner=owner) if c in loose else c)  # type: ignore[misc]
        for owner in (OPPONENT, ME)
    ]


def mapped(
    query: Query,
    card: Callable[[Card], Card] = lambda card: card,
    player: Callable[[Player], Player] = lambda player: player,
) -> Query:
    def thing(old: Thing) -> Thing:
        if isinstance(old, Card | Place) and old.owner:
            old = replace(old, owner=player(old.owner))
        if isinstance(old, tuple):
            return tuple(each for each in map(thing, old) if isinstance(each, Card))
        return (
            card(old) if isinstance(old, Card) else player(old) if isinstance(old, Player) else old
        )

    def clause(old: Clause) -> Clause:
        return replace(old, arguments=tuple((slot, thing(each)) for slot, each in old.arguments))

    asked = query.clause and clause(query.clause)
    return replace(query, clause=asked, told=tuple(map(clause, query.told)))


def _with_players(game: Game, query: Query) -> Iterator[Query]:
    """ "A player" is I where there is no other I, and otherwise whoever the clause allows."""
    said: dict[Player, None] = {}
    mapped(query, player=lambda player: said.setdefault(player) or player)
    subject = query.clause and (query.clause["me"] or query.clause["p"])
    if SUBJECT in said:
        doer = subject if isinstance(subject, Player) and subject != SUBJECT else ME
        yield from _with_players(game, mapped(query, player=lambda p: doer if p == SUBJECT else p))
        return
    someone = [OPPONENT, ME]
    for clause in query.clauses:
        for slot in (slot for slot, thing in clause.arguments if thing == SOMEONE):
            theirs = side_of(game, clause, slot) == "theirs"
            if theirs or (ME in said and clause.kind != "action"):
                someone = [OPPONENT]
            elif ME not in said and someone != [OPPONENT]:
                someone = [ME]
    others = [each for each in said if each not in (ME, THEY)] or [OPPONENT]
    for anyone, they in product(someone if SOMEONE in said else [ME], others):
        meant = {SOMEONE: anyone, THEY: anyone if they == SOMEONE else they}
        yield mapped(query, player=lambda player, meant=meant: meant.get(player, player))  # type: ignore[misc]


def _identities(game: Game, query: Query) -> list[dict[int, Card]]:
    places: dict[int, tuple[Mention, Clause, str]] = {}
    for clause in sorted(query.clauses, key=lambda each: each.kind not in ("action", "has")):
        for slot, thing in clause.arguments:
            for card in thing if isinstance(thing, tuple) else (thing,):
                if isinstance(card, Mention):
                    places.setdefault(card.number, (card, clause, slot))
    # "Another hero, after my hero dies" is not that hero.
    later = {card.number for card in query.clause.cards if query.told} if query.clause else set()
    later -= {card.number for each in query.told for card in each.cards}
    ways: list[dict[int, Card]] = [{}]
    for number in sorted(places):
        mention, clause, slot = places[number]
        barred = later if mention.owner and not mention.name and number not in later else set()
        ways = [
            {**way, number: card}
            for way in ways
            for card in _cards(
                game, {n: way[n] for n in way if n not in barred}, mention, clause, slot
            )
        ]
        if len(ways) > _MOST_READINGS:
            raise Senseless
    return ways


def _cards(
    game: Game, known: Mapping[int, Card], mention: Mention, clause: Clause, slot: str
) -> Sequence[Card]:
    """The earlier cards that it could be, or else a new one."""
    beside = {known.get(card.number) for card in clause.cards}
    so_far = mapped(Query("can", clause), lambda card: known.get(card.number, card)).clause
    assert so_far is not None
    implied = implied_owner(game, so_far, slot)
    is_firm = clause["me"] is not None or clause.kind == "has"
    owner = mention.owner or (implied if is_firm else None)
    earlier = [
        card
        for card in dict.fromkeys(known.values())
        if card not in beside and card.count == mention.count == 1
    ]
    if mention.like and mention.article == "the":
        return [card for card in earlier if card.owner == mention.owner]
    if mention.like and (before := [card for card in known.values() if card.count]):
        last, owner = before[-1], mention.owner or implied
        new = Card(last.name, last.traits, owner, count=mention.count, number=mention.number)
        return list(dict.fromkeys([new, replace(new, name="" if new.count == 1 else new.name)]))
    if mention.like and mention.count > 1:
        return []
    if mention.article == "he":
        return [card for card in earlier if card.name and clause.kind in ("event", "variable")]
    if mention.article == "they":
        return [card for card in earlier if not card.name and card.owner in (None, ME)]
    if mention.article == "it":
        return [card for card in earlier if not implied or card.owner in (None, implied)] or earlier
    same = [
        card
        for card in earlier
        if _could_be(game, card, mention)
        and (owner is None or card.owner in (None, owner))
        and not (card.owner and side_of(game, clause, slot) == "common")
    ]
    if same and mention.article == "the":
        return same
    if mention.name and not fits(game, mention.name, mention):
        return []
    traits = frozenset() if mention.name else mention.traits
    owner = mention.owner or implied
    zone = mention.zone
    if zone.startswith(PERHAPS):
        zone = zone.removeprefix(PERHAPS)
        sort = (each.name for each in game.cards if fits(game, each.name, mention))
        zone *= zone == IN_PLAY or any(zone in homes(game, name) for name in sort)
    return [Card(mention.name, traits, owner, zone, mention.count, mention.number)]


def _could_be(game: Game, card: Card, mention: Mention) -> bool:
    if mention.zone and card.zone not in ("", mention.zone):
        return False
    if card.name:
        return fits(game, card.name, mention)
    return not mention.name and mention.traits <= card.traits


def _settled(game: Game, query: Query) -> Query:
    """One form for all the ways to say the same: see `numbered` too."""
    for clause in query.clauses:
        least = 0 if clause.kind == "has" else 1
        if not all(least <= card.count <= _MOST_CARDS for card in clause.cards):
            raise Senseless
    cards = {card.number: card for card in query.cards}
    for clause in reversed(query.clauses):
        for slot, thing in clause.arguments:
            if isinstance(thing, Card) and not thing.owner and not thing.zone:
                whose = implied_owner(game, clause, slot) or cards[thing.number].owner
                cards[thing.number] = replace(thing, owner=whose)
    told: list[Clause] = []
    moved: set[int] = set()
    for clause in query.told:
        card = clause["c"] if clause.kind in ("has", "in", "is", "column") else None
        if clause.kind == "has" and card is None:
            card = cards[-len(cards) - 1] = Card(count=0, number=-len(cards) - 1)
        if isinstance(card, Card) and card.number not in moved:
            cards[card.number], kept = _told_of(game, cards[card.number], clause)
            told += kept
            continue
        told.append(_completed(game, clause, cards))
        moved |= {card.number for card in clause.cards if clause.is_deed}
    spoken_of = {card.number for each in (*told, query.clause) if each for card in each.cards}
    lost = (_with_owner(game, cards[c.number]) for c in query.cards if c.number not in spoken_of)
    told[:0] = (Clause("has").having(c=card, p=card.owner or ME) for card in lost)
    asked = query.clause
    if asked and asked.kind in ("term", "gain", "loss", "start", "lasts"):
        asked = _completed(game, asked, cards)
    if asked and asked.kind == "event" and query.form in ("whether", "must"):
        # "Does he discard a card" is of any card, and not of each.
        known = {card.number for each in told for card in each.cards}
        for slot, card in asked.arguments:
            is_bare = isinstance(card, Card) and not (card.name or card.traits or card.zone)
            if is_bare and isinstance(card, Card) and card.number not in known:
                is_anyones = card.owner in (None, implied_owner(game, asked, slot))
                asked = asked.having(**{slot: None}) if is_anyones else asked
    if asked and asked.kind in ("count", "room", "dealt") and isinstance(card := asked["c"], Card):
        place = (
            asked["place"] if isinstance(asked["place"], Place) else Place(asked.name or card.zone)
        )
        assert isinstance(place, Place)
        holder = asked["p"] if isinstance(asked["p"], Player) else None
        assert holder is None or isinstance(holder, Player)
        owner = place.owner or holder or card.owner
        zone = place.zone or IN_PLAY * (asked.kind == "room")
        cards[card.number] = replace(card, zone=zone, owner=owner)
        asked = replace(asked, name="").having(p=None, place=None, me=None)
    query = replace(query, clause=asked and replace(asked, past=False), told=tuple(told))
    query = mapped(query, lambda card: _with_owner(game, cards[card.number]))
    asked, told = query.clause, [_with_actor(game, each) for each in query.told]
    return numbered(replace(query, clause=asked and _with_actor(game, asked), told=tuple(told)))


def _with_actor(game: Game, clause: Clause) -> Clause:
    clause = clause.having(**{HARM: None})
    if clause.kind == "action":
        return clause.having(me=actor_of(game, clause))
    return clause.having(me=None) if clause["me"] == ME else clause


def _told_of(game: Game, card: Card, clause: Clause) -> tuple[Card, list[Clause]]:
    """Where a card is, and what is printed on one that has no name, become part of the card."""
    traits, value, place = clause["traits"], clause["value"], clause["place"]
    if clause.kind in ("is", "column"):
        if card.name or value is ASKED:
            return card, [clause]
        said = traits if isinstance(traits, frozenset) else {Trait(clause.name, value)}  # type: ignore[arg-type]
        if clause.denied and len(said) > 1:
            raise Senseless
        more = {replace(each, lacking=each.lacking != clause.denied) for each in said}
        return replace(card, traits=card.traits | more), []
    if clause.denied and (clause.kind == "in" or card.count != 1):
        raise Senseless
    zone = place.zone if isinstance(place, Place) else clause.name or card.zone
    holder = place.owner if isinstance(place, Place) else clause["p"]
    if card.zone not in ("", zone) or (holder and card.owner not in (None, holder)):
        raise Senseless
    if (zone and zone not in (*game.zones, card.zone)) or not (zone or holder or card.owner):
        raise Senseless
    owner = holder if isinstance(holder, Player) else card.owner
    card = replace(card, zone=zone, owner=owner, count=0 if clause.denied else card.count)
    return card, [Clause("has").having(c=card, p=_with_owner(game, card).owner)]


def _with_owner(game: Game, card: Card) -> Card:
    """ "In the hand" is in mine, and a zone of the game is nobody's."""
    if card.zone in game.zones and game.zones[card.zone].holder.form == "game":
        return replace(card, owner=None)
    return replace(card, owner=card.owner or ME) if card.zone else card


def _completed(game: Game, clause: Clause, cards: dict[int, Card]) -> Clause:
    """A card that is left out of something that is told, or of a term, is any card."""
    if clause.denied and clause.is_deed:
        return clause
    if clause.kind in ("gain", "loss", "start") and clause["p"] is None:
        return clause.having(p=ME)
    on_cards = {each.name for each in game.variables if each.holder.form == "card"}
    if clause.kind == "lasts" and clause.name in on_cards and clause["c"] is None:
        number = -len(cards) - 1
        cards[number] = Card(owner=ME, number=number)
        return clause.having(c=cards[number])
    for each in parameters(game, clause):
        if clause[each.name] is not None:
            continue
        if is_card(each):
            number, owner = -len(cards) - 1, implied_owner(game, clause, each.name)
            cards[number] = Card(owner=owner, number=number)
            clause = clause.having(**{each.name: cards[number]})
        elif each.type.form == "player" and clause.kind != "action":
            actor, is_done_to = actor_of(game, clause), clause.is_deed and clause["me"]
            clause = clause.having(**{each.name: other_than(actor) if is_done_to else actor})
        elif clause.kind != "action" or each.type.form == "cards":
            raise Senseless
    return clause


def numbered(query: Query) -> Query:
    numbers = {card: n for n, card in enumerate(query.cards, 1)}
    return mapped(query, lambda card: replace(card, number=numbers[card]))
