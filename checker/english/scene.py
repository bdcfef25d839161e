"""The seats and cards that a question speaks of, and its clauses as formal expressions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from ...grammar.model import Game
from ..ask import expressions as e
from ..positions import facts as f
from ..positions.described import options_for
from .doings import aim_of, alters_amount, fee, marks_of
from .meaning import (
    ALLY,
    IN_PLAY,
    ME,
    OPPONENT,
    SEAT,
    Card,
    Clause,
    Place,
    Player,
    Query,
    Thing,
    Trait,
)
from .names import Names
from .placing import DESCRIPTIONS, in_play, zone_of
from .roles import actor_of, fits, other_than, parameters, side_of
from .unfolding import Senseless

_EACH = e.Name("c")


class Undecided(Exception):
    """The sentence has this meaning, and no formal question is sure to answer it."""


@dataclass(frozen=True, slots=True)
class Table:
    """What is the same for every reading of a sentence."""

    game: Game
    given: tuple[f.Fact, ...]  # in the notation of positions, beside the sentence
    is_exact: bool  # nothing is left out of those
    me: str
    opponent: str
    ally: str  # empty if every other player is an opponent


class Scene:
    """One query with a name for each of its cards."""

    def __init__(self, table: Table, query: Query, names: Mapping[int, str]) -> None:
        self.game, self.query, self._table, self._names = table.game, query, table, names
        self._seats = self._seating()
        for slot, thing in (pair for clause in query.clauses for pair in clause.arguments):
            if slot.startswith(SEAT) and self.seat(thing) != slot.removeprefix(SEAT):
                raise Senseless
        self.zones = {card: self._zone(card) for card in self._individuals()}

    def _seating(self) -> dict[Player, str]:
        seats = {ME: self._table.me, OPPONENT: self._table.opponent, ALLY: self._table.ally}
        for clause in (each for each in self.query.told if each.kind == "seat"):
            who, place = clause["p"], clause["value"]
            if not isinstance(who, Player) or who not in seats or not isinstance(place, int):
                raise Undecided
            seat, was = self.seat(Player(place)), seats[who]
            seats = {p: seat if p == who else was if s == seat else s for p, s in seats.items()}
        return seats

    def seat(self, player: Thing | None) -> str:
        if not isinstance(player, Player):
            return self._seats[ME]
        if isinstance(player.who, int):
            told = (
                x["value"] for x in self.query.told if (x.kind, x.name) == ("setting", "players")
            )
            count, game = next(told, None), self.game
            if isinstance(count, int) and count in getattr(
                game.settings.get("players"), "choices", ()
            ):
                game = game.rulebook.compile(options_for(game, [f.Option("set", "players", count)]))
            if player.who > game.players:
                raise Undecided
            return game.seats[player.who - 1]
        if not (seat := self._seats.get(player, player.who)):
            raise Senseless
        return seat

    def _individuals(self) -> list[Card]:
        sorts = {c for each in self.query.clauses if each.kind in DESCRIPTIONS for c in each.cards}
        if any(
            sorts.intersection(x.cards) for x in self.query.clauses if x.kind not in DESCRIPTIONS
        ):
            raise Senseless  # what is counted is described by what is printed on it, and no more
        return [card for card in self.query.cards if card.count and card not in sorts]

    def name(self, card: Card) -> str:
        return card.name or self._names[card.number]

    def _is_given(self, card: Card) -> bool:
        holdings = (each for each in self._table.given if isinstance(each, f.Holds))
        return any(ref.name == self.name(card) for each in holdings for ref in each.cards)

    def _zone(self, card: Card) -> str:
        if self._table.is_exact or (self._is_given(card) and not card.zone):
            return ""
        zone = zone_of(self.game, self.query, card, self.name(card))
        asked = self.query.clause
        # That a card cannot be bought or attacked is an answer. Of one that cannot act where it
        # lies, "can it hit" asks something else.
        acts = asked and asked.kind == "action" and card.owner == asked["me"]
        if zone is None and (card.zone or acts or not asked or card not in asked.cards):
            raise Senseless
        return zone or ""

    def holder(self, zone: str, owner: Player | None) -> str:
        form = self.game.zones[zone].holder.form
        if form not in ("game", "player"):
            raise Undecided
        return self.seat(owner) if form == "player" else ""

    def ref(self, card: Card) -> f.CardRef:
        zone = self.zones.get(card)
        if zone:
            return f.CardRef(self.name(card), self.holder(zone, card.owner))
        is_owned = card.owner and not self.is_nobodys(card)
        return f.CardRef(self.name(card), self.seat(card.owner) if is_owned else "")

    def is_nobodys(self, card: Card) -> bool:
        """It lies nowhere, and a term is asked of what is printed on it."""
        is_printed = all(x.kind == "term" for x in self.query.clauses if card in x.cards)
        return is_printed and not self.zones.get(card) and not self._is_given(card)

    def action(self, clause: Clause) -> f.Action:
        arguments = []
        for each in parameters(self.game, clause):
            said = self._argument(clause[each.name])
            # An earlier move may have put a player's card where it is nobody's.
            is_common = side_of(self.game, clause, each.name) == "common"
            is_moved = is_common and isinstance(said, f.CardRef) and said.owner
            arguments.append(replace(said, owner="") if is_moved else said)  # type: ignore[type-var]
        while arguments and arguments[-1] is None:
            arguments.pop()
        actor = self.seat(clause["me"]) if clause.kind == "action" else ""
        return f.Action(clause.name, tuple(arguments), actor, event=clause.kind == "event")

    def move(self, clause: Clause) -> f.WrittenMove:
        chosen = clause["chosen_card"] or clause["chosen_player"]
        used = next((each for each in clause.cards if each != chosen), None)
        if chosen and used and not (aim := aim_of(self.game, clause.name, self.name(used))).picks:
            if not aim.at_opponent or chosen != other_than(actor_of(self.game, clause)):
                raise Senseless  # or a card that is drawn would pass for the target
            chosen = None
        picks = (f.Pick((self._argument(chosen),)),) if chosen else ()
        return f.WrittenMove((self.action(clause),), picks)

    def _argument(self, thing: Thing | None) -> f.Argument:
        match thing:
            case Player():
                return self.seat(thing)
            case Card():
                return self.ref(thing)
            case tuple():
                return tuple(replace(self.ref(c), owner="", count=c.count) for c in thing)
        return thing if isinstance(thing, int | str) else None

    def _expression(self, thing: Thing | None) -> e.Expr:
        match argument := self._argument(thing):
            case int():
                return e.Number(argument)
            case str():
                return e.Name(argument)
            case tuple() if isinstance(thing, tuple) and (zone := self.zones[thing[0]]):
                if sum(each == zone for each in self.zones.values()) > len(thing):
                    raise Undecided  # the zone stands for the group, and holds more than it
                return e.Attribute(e.Name(self.holder(zone, None)), zone)
            case tuple():
                raise Undecided
            case f.CardRef():
                return argument
        raise Senseless

    def condition(self, clause: Clause) -> e.Expr:
        """That the clause holds, once the moves are made."""
        number, value = self.quantity(clause), clause[gap_of(self.game, clause)]
        found = number
        if clause.kind == "has" and isinstance(card := clause["c"], Card):
            found = e.Binary(">=" if card.count == 1 else "=", number, e.Number(card.count))
        elif clause.kind in ("gain", "loss", "goes", "in", "stays", "dealt") and value is None:
            found = e.Binary(">", number, e.Number(0))
        elif value is not None:
            found = e.Binary("=", number, self._expression(value))
        return e.Not(found) if clause.denied else found

    def quantity(self, clause: Clause) -> e.Expr:
        """What the clause speaks of: a number if it has a slot for one, and else mostly a flag."""
        card, name, place = clause["c"], clause.name, clause["place"]
        match clause.kind:
            case "action" | "event":
                gap = gap_of(self.game, clause)
                action = replace(self.action(clause.having(**{gap: None})), event=False, actor="")
                if clause[gap] is None:
                    return e.Happens(action)
                stated = {each.name for each in self.query.told if each.kind == "variable"}
                if clause.kind == "event" and alters_amount(self.game, name, gap, stated):
                    harmed, marks = list(clause.cards), marks_of(self.game, name)
                    if len(harmed) != 1 or not marks:
                        raise Undecided
                    return e.Change(e.Attribute(self.ref(harmed[0]), marks))
                return e.Times(action) if gap == "times" else e.Total(gap, action)
            case "term":
                given = tuple(
                    self._expression(clause[p.name]) for p in parameters(self.game, clause)
                )
                return e.Call(name, given) if given else e.Name(name)
            case "variable" | "start" if name:
                owner = card or clause["p"]
                return e.Attribute(self._expression(owner), name) if owner else e.Name(name)
            case "start":
                return self.count(Card(), Place("hand", Player(self.seat(clause["p"]))))
            case "gain" | "loss":
                variable = e.Attribute(e.Name(self.seat(clause["p"])), name)
                change = e.Change(variable, drop=clause.kind == "loss")
                paid = self._fees(clause) if clause.kind == "gain" else 0
                return e.Binary("+", change, e.Number(paid)) if paid else change
            case "pays":
                seat, every = (
                    e.Name(self.seat(clause["p"])),
                    Names(self.game).variables("player", "number"),
                )
                # What each turn allows anew, such as one action, is no payment.
                numbers = [x for x in every if not (x.lasts and x.array.initial[0])] or every
                numbers = [x for x in every if x.name == name] or numbers
                drops = (e.Change(e.Attribute(seat, x.name), drop=True) for x in numbers)
                return any_of([e.Binary(">", each, e.Number(0)) for each in drops])
            case "dealt" if isinstance(card, Card):
                own = (x for x, zone in self.game.zones.items() if zone.holder.form == "player")
                zones = [card.zone] if card.zone else [x for x in own if x != "decklist"]
                if not zones or not (card.name or card.traits or card.zone):
                    raise Senseless
                counts = (self.count(card, Place(each, card.owner)) for each in zones)
                return reduce(lambda left, right: e.Binary("+", left, right), counts)
            case "loses":
                seat = e.Name(self.seat(clause["p"]))
                winner = e.Quantified("some", "p", e.Name("seats"), e.Attribute(e.Name("p"), "won"))
                beaten = all_of([e.Not(e.Attribute(seat, "won")), winner])
                return any_of([e.Attribute(seat, "out"), beaten])
            case "column":
                each = (self._printed(c, name) for c in clause.cards for _ in range(c.count))
                return reduce(lambda left, right: e.Binary("+", left, right), each)
            case "discards":
                return e.Change(
                    self.count(Card(), Place("discard", Player(self.seat(clause["p"]))))
                )
            case "alike":
                cells = [self._printed(each, name) for each in clause.cards]
                same = (e.Binary("=", cells[0], each) for each in cells[1:])
                return all_of([e.Binary("!=", cells[0], e.Name("none")), *same])
            case "exceeds":
                one = Clause("column", name)
                return e.Binary(">", *(self.quantity(one.having(c=each)) for each in clause.cards))
            case "is" if isinstance(card, Card) and isinstance(
                traits := clause["traits"], frozenset
            ):
                return all_of([self._has(f.CardRef(self.name(card)), each) for each in traits])
            case "copies" if isinstance(card, Card):
                return self.count(card, e.Name("box"))
            case "count" | "has" if isinstance(card, Card):
                zone = self.zones.get(card) or self._zone_of_sort(card)
                sort = Card(self.name(card)) if card.count == 1 and clause.kind == "has" else card
                return self.count(sort, Place(zone, card.owner))
            case "in" | "goes" | "stays" if isinstance(card, Card):
                place = place if isinstance(place, Place) else Place(self.zones[card])
                there = self.count(
                    Card(self.name(card)), Place(place.zone, place.owner or card.owner)
                )
                return there if clause.kind == "stays" else e.Change(there)
        raise Senseless

    def _fees(self, gain: Clause) -> int:
        """The change in a number is what is gained, less what the moves themselves cost."""
        moves = (x for x in self.query.told if x.kind == "action" and x["me"] == gain["p"])
        fees = [fee(self.game, each.name, gain.name) for each in moves]
        if None in fees:
            raise Senseless
        return sum(filter(None, fees))

    def _zone_of_sort(self, card: Card) -> str:
        if card.zone and card.zone != IN_PLAY:
            return card.zone
        if not (card.zone or card.traits or card.name) and "hand" in self.game.zones:
            return "hand"
        fitting = (each.name for each in self.game.cards if fits(self.game, each.name, card))
        zones = {in_play(self.game, name) for name in fitting} - {None}
        if len(zones) != 1:
            raise Undecided
        return str(zones.pop())

    def _printed(self, card: Card, column: str) -> e.Expr:
        return e.Attribute(f.CardRef(self.name(card)), column)

    def count(self, sort: Card, among: Place | e.Expr) -> e.Expr:
        if isinstance(among, Place):
            if among.zone not in self.game.zones:
                raise Senseless
            owner = self.holder(among.zone, among.owner)
            among = e.Attribute(e.Name(owner), among.zone) if owner else e.Name(among.zone)
        tests = [self._has(_EACH, each) for each in sorted(sort.traits, key=str)]
        tests += [e.Binary("is", _EACH, f.CardRef(sort.name))] * bool(sort.name)
        return e.Quantified("count", _EACH.name, among, all_of(tests) if tests else None)

    def _has(self, card: e.Expr, trait: Trait) -> e.Expr:
        form, column = self.game.columns[trait.column].type.form, e.Attribute(card, trait.column)
        found: e.Expr = column
        if form == "ability":
            found = e.Binary("has", card, e.Name(trait.column))
        elif form == "set":
            found = e.Binary("has", card, e.Name(str(trait.value)))
        elif form != "flag":
            found = e.Binary("=", column, self._expression(trait.value))
        return e.Not(found) if trait.lacking else found


def gap_of(game: Game, clause: Clause) -> str:
    """The slot that holds the clause's amount."""
    if not clause.is_deed:
        return "value"
    numbers = [each.name for each in parameters(game, clause) if each.type.form == "number"]
    return "times" if clause["times"] is not None or not numbers else numbers[0]


def all_of(tests: Sequence[e.Expr]) -> e.Expr:
    return reduce(lambda left, right: e.Binary("and", left, right), tests)


def any_of(tests: Sequence[e.Expr]) -> e.Expr:
    return reduce(lambda left, right: e.Binary("or", left, right), tests)
