"""What a question tells, as the facts and moves of a formal one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from ...grammar.model import Game
from ..ask import expressions as e
from ..ask import questions as q
from ..positions import facts as f
from .meaning import (
    ALLY,
    ASKED,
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
from .placing import DESCRIPTIONS, in_play, zone_of
from .roles import actor_of, alters_amount, currencies, fits, parameters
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


class Stage:
    """One query with a name for each of its cards. `extra` cards are there to be acted with."""

    def __init__(
        self, table: Table, query: Query, names: Mapping[int, str], extra: Sequence[f.Holds] = ()
    ) -> None:
        self.game, self.query, self._table, self._names = table.game, query, table, names
        self._seats = self._seating()
        self.facts: list[f.Fact] = []
        self.after: list[q.After] = []
        self.checks: list[e.Expr] = []  # what is told, and must be so once the moves are made
        self.absences: list[e.Expr] = []  # and what must be so before them
        for slot, thing in (pair for clause in query.clauses for pair in clause.arguments):
            if slot.startswith(SEAT) and self.seat(thing) != slot.removeprefix(SEAT):
                raise Senseless
        self.zones = {card: self._zone(card) for card in self._individuals()}
        self._turn, self._from_setup = "", False
        for number, clause in enumerate(query.told):
            self._tell(clause, query.told[:number])
        self.facts += [*self._holdings(), *extra, *self._funds()]
        if query.clause and (query.clause.kind == "action" or query.clause["me"]):
            self._act(query.clause)

    def question(self, asked: q.Asked, *more: q.After, from_setup: bool = False) -> q.Question:
        from_setup |= self._from_setup
        facts = sorted([*self._table.given, *self.facts], key=lambda x: not isinstance(x, f.Option))
        plain = q.Question(asked, tuple(facts), (*self.after, *more))
        if self._table.is_exact:
            return (
                q.Question(asked, (), start="setup")
                if from_setup
                else replace(plain, start="exactly")
            )
        return replace(plain, start="setup") if from_setup else plain

    def is_given(self, clause: Clause) -> bool:
        """Whether the position beside the sentence says what the clause asks."""
        names = (getattr(each, "name", getattr(each, "zone", "")) for each in self._table.given)
        asked = (
            clause.name if clause.kind == "variable" else next(clause.cards, Card()).zone or "hand"
        )
        return clause.kind in ("variable", "count") and (self._table.is_exact or asked in names)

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
            if player.who > self.game.players:
                raise Undecided
            return self.game.seats[player.who - 1]
        if not (seat := self._seats.get(player, player.who)):
            raise Senseless
        return seat

    def _individuals(self) -> list[Card]:
        sorts = {c for each in self.query.clauses if each.kind in DESCRIPTIONS for c in each.cards}
        return [card for card in self.query.cards if card.count and card not in sorts]

    def name(self, card: Card) -> str:
        return card.name or self._names[card.number]

    def _zone(self, card: Card) -> str:
        holdings = (each for each in self._table.given if isinstance(each, f.Holds))
        is_given = any(ref.name == self.name(card) for each in holdings for ref in each.cards)
        if self._table.is_exact or (is_given and not card.zone):
            return ""
        zone = zone_of(self.game, self.query, card, self.name(card))
        if zone is None and (card.zone or card not in getattr(self.query.clause, "cards", ())):
            raise Senseless
        return zone or ""

    def holder(self, zone: str, owner: Player | None) -> str:
        form = self.game.zones[zone].holder.form
        if form not in ("game", "player"):
            raise Undecided
        return self.seat(owner) if form == "player" else ""

    def ref(self, card: Card) -> f.CardRef:
        zone = self.zones.get(card)
        owner = self.holder(zone, card.owner) if zone else self.seat(card.owner) * bool(card.owner)
        return f.CardRef(self.name(card), owner)

    def _holdings(self) -> list[f.Holds]:
        lying: dict[tuple[str, str], list[Card]] = defaultdict(list)
        for card, zone in self.zones.items():
            lying[self.holder(zone, card.owner), zone].extend([card]) if zone else None
        holdings = []
        for (owner, zone), cards in lying.items():
            for counted in (card for card in cards if card.count > 1):
                if any(fits(self.game, self.name(c), counted) for c in cards if c != counted):
                    raise Undecided  # is it one of those, or one more?
            refs = (f.CardRef(self.name(c), state=self._state(c), count=c.count) for c in cards)
            holdings.append(f.Holds(owner, zone, tuple(refs)))
        return holdings

    def _funds(self) -> list[f.Equals]:
        """Enough for all of several purchases, where nothing is said of what pays for them."""
        deeds = [each for each in self.query.clauses if each.kind == "action"]
        paid = Counter(
            (self.seat(d["me"]), name) for d in deeds for name in currencies(self.game, d.name)
        )
        said = {each.name for each in self.query.clauses if each.kind != "action"}
        said |= {each.name for each in self._table.given if isinstance(each, f.Equals)}
        return [
            f.Equals(seat, name, self.game.variable(name, "player").type.high)
            for (seat, name), times in paid.items()
            if times > 1 and name not in said and not self._table.is_exact
        ]

    def _state(self, card: Card) -> tuple[tuple[str, f.Scalar], ...]:
        told = (each for each in self.query.told if each.kind == "variable" and each["c"] == card)
        return tuple((each.name, _stated(each)) for each in told)

    def _tell(self, clause: Clause, earlier: Sequence[Clause]) -> None:
        card, value = clause["c"], clause["value"]
        is_late = bool(self.after) or any(each.is_deed and each.past for each in self.query.told)
        match clause.kind:
            case "action" | "event" if not clause.denied:
                self._act(clause)
                self.after.append(self.move(clause))
            case "action" | "event":
                self.checks.append(self.condition(clause))
            case "roll" if isinstance(value, int) and isinstance(self.after[-1], f.WrittenMove):
                last = self.after[-1]
                self.after[-1] = replace(last, picks=(*last.picks, f.Pick((value,), "chance")))
            case "setting" if isinstance(value, int | str):
                self.facts.append(f.Option("set", clause.name, value))
            case "seat" if not self.query.clause or self.query.clause.kind != "action":
                pass
            case "turn" if not self.after:
                self._take_turn(self.seat(clause["p"]))
            case "phase" if not self.after:
                self.facts.append(f.Equals("", "phase", clause.name))
            case "through":
                phase = e.Binary("=", e.Name("phase"), e.Name(clause.name))
                self.facts += [f.Equals("", "phase", clause.name)] * (not self.after)
                self.after += [*[q.Until(phase)] * bool(self.after), q.RestOf("phase")]
            case "first turn" if not self.after and not self.zones and self.query.form != "can":
                self._from_setup = True
                self.after += [q.CountingStarts(), self.next_turn(self.seat(ME))[1]]
            case "first turn":
                raise Undecided
            case "turn ends":
                self.after.append(q.RestOf("turn"))
            case "next turn":
                later = self.query.clauses[len(earlier) + 1 :]
                actor = next((actor_of(self.game, each) for each in later if each.is_deed), ME)
                self._turn = self.seat(actor)
                self.after += self.next_turn(self._turn)
            case "variable":
                is_timed = any(each.kind in ("next turn", "turn ends") for each in self.query.told)
                if is_timed and value is None and not clause.denied:
                    raise Undecided  # how long a state lasts turns on when it began
                if isinstance(card, Card) and not self.zones[card]:
                    raise Undecided
                if card is None:
                    owner = self.seat(clause["p"]) if clause["p"] else ""
                    self.facts.append(f.Equals(owner, clause.name, _stated(clause)))
                self.checks += [self.condition(clause)] * is_late
            case "has" if isinstance(card, Card):
                is_used = any(card in each.cards for each in self.query.clauses if each.is_deed)
                if not card.count and not card.traits and not card.name:
                    zone = self._zone_of_sort(card)
                    self.facts.append(f.Holds(self.holder(zone, card.owner), zone, (), only=True))
                if is_late and not is_used:
                    self.checks.append(self.condition(clause))
                elif not card.count or self._table.is_exact:
                    self.absences.append(self.condition(clause))
            case "term" | "is" | "column" | "in" if value is not ASKED:
                self.checks.append(self.condition(clause))
            case _:
                raise Senseless

    def _take_turn(self, seat: str) -> None:
        if seat != self.game.seats[0] and not self._table.is_exact:
            self.facts.append(f.Equals("", "turn", seat))
        self._turn = seat

    def _act(self, clause: Clause) -> None:
        """The first to act has the turn. For another to act, the sentence must say when."""
        seat = self.seat(actor_of(self.game, clause))
        is_told = any(each.kind in ("turn", "turn ends") for each in self.query.told)
        is_response = clause.kind == "action" and self.game.signatures[clause.name].response
        if clause.kind == "event" and clause["me"] is None and actor_of(self.game, clause) == ME:
            return
        if is_response and not self.after:
            raise Undecided
        if not self._turn and not self.after:
            self._take_turn(seat)
        elif seat != (self._turn or self.game.seats[0]) and not is_told and not is_response:
            raise Undecided

    def next_turn(self, seat: str) -> list[q.After]:
        """Up to the first time in it that the player may act."""
        phases = (s for s in self.game.signatures.values() if s.kind == "phase" and not s.automatic)
        tests = [e.Binary("=", e.Name("phase"), e.Name(each.name)) for each in phases]
        theirs = e.Binary("=", e.Name("turn"), e.Name(seat))
        return [q.RestOf("turn"), q.Until(all_of([theirs, any_of(tests)]) if tests else theirs)]

    def action(self, clause: Clause) -> f.Action:
        arguments = [self._argument(clause[each.name]) for each in parameters(self.game, clause)]
        while arguments and arguments[-1] is None:
            arguments.pop()
        actor = self.seat(clause["me"]) if clause.kind == "action" else ""
        return f.Action(clause.name, tuple(arguments), actor, event=clause.kind == "event")

    def move(self, clause: Clause) -> f.WrittenMove:
        chosen = clause["chosen_card"] or clause["chosen_player"]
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
            case None:
                raise Senseless
        return argument

    def condition(self, clause: Clause) -> e.Expr:
        """That the clause holds, once the moves are made."""
        number, value = self.quantity(clause), clause[gap_of(self.game, clause)]
        found = number
        if clause.kind == "has" and isinstance(card := clause["c"], Card):
            found = e.Binary(">=" if card.count == 1 else "=", number, e.Number(card.count))
        elif clause.kind in ("gain", "loss", "goes", "in", "stays") and value is None:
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
                if clause.kind == "event" and alters_amount(self.game, name, gap):
                    raise Undecided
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
                return e.Change(variable, drop=clause.kind == "loss")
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
                return e.Binary(">", *(self._printed(each, name) for each in clause.cards))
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


def _stated(clause: Clause) -> f.Scalar:
    value = clause["value"]
    if value is None:
        return not clause.denied
    if clause.denied or not isinstance(value, int | str):
        raise Senseless
    return value


def all_of(tests: Sequence[e.Expr]) -> e.Expr:
    return reduce(lambda left, right: e.Binary("and", left, right), tests)


def any_of(tests: Sequence[e.Expr]) -> e.Expr:
    return reduce(lambda left, right: e.Binary("or", left, right), tests)
