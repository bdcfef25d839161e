"""What a question tells, as the facts and moves of a formal one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..ask import expressions as e
from ..ask import questions as q
from ..ask.situating.flow import is_out_of_turn
from ..positions import facts as f
from .doings import allowances, currencies
from .meaning import (
    ASKED,
    ME,
    Card,
    Clause,
    Query,
)
from .roles import actor_of, fits, other_than
from .scene import Scene, Table, Undecided, all_of, any_of
from .unfolding import Senseless


class Stage(Scene):
    """`extra` facts are taken for granted, such as cards to act with."""

    def __init__(
        self, table: Table, query: Query, names: Mapping[int, str], extra: Sequence[f.Fact] = ()
    ) -> None:
        super().__init__(table, query, names)
        self.facts: list[f.Fact] = []
        self.after: list[q.After] = []
        self.checks: list[e.Expr] = []  # what is told, and must be so once the moves are made
        self.premises: list[q.Question] = []  # each needs a yes
        self.absences: list[e.Expr] = []  # and what must be so before them
        self.left: list[tuple[q.Needed, tuple[q.After, ...]]] = []  # amounts after those moves
        self.passes: list[tuple[q.Value, tuple[q.After, ...]]] = []  # so, after those moves
        self._turn, self._from_setup = "", False
        for number, clause in enumerate(query.told):
            self._tell(clause, query.told[:number])
        whole = {
            (each.owner, each.zone) for each in extra if isinstance(each, f.Holds) and each.only
        }
        self.facts += (each for each in self._holdings() if (each.owner, each.zone) not in whole)
        self.funds = self._funds()
        self.facts += [*extra, *self.funds]
        if query.clause and (query.clause.kind == "action" or query.clause["me"]):
            self._act(query.clause)
            self.checks += self._still_there(query.clause)

    def _still_there(self, asked: Clause) -> list[e.Expr]:
        """A card that time or the same move has taken away is not the one that is asked about."""
        is_timed = any(isinstance(each, q.RestOf) for each in self.after)
        earlier = [each for each in self.query.told if each.is_deed]
        moved = {card for each in earlier for card in each.cards}
        again = {card for each in earlier if each.name == asked.name for card in each.cards}
        return [
            self.condition(Clause("stays").having(c=card))
            for card in asked.cards
            if self.zones.get(card) and (card in again or (is_timed and card not in moved))
        ]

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

    def _holdings(self) -> list[f.Holds]:
        lying: dict[tuple[str, str], list[Card]] = defaultdict(list)
        for card, zone in self.zones.items():
            lying[self.holder(zone, card.owner), zone].extend([card]) if zone else None
        holdings = []
        for (owner, zone), cards in lying.items():
            if self._is_only_taken(zone, cards):
                continue
            for counted in (card for card in cards if card.count > 1):
                if any(fits(self.game, self.name(c), counted) for c in cards if c != counted):
                    raise Undecided  # is it one of those, or one more?
            refs = (f.CardRef(self.name(c), state=self._state(c), count=c.count) for c in cards)
            only = any(x.kind == "alone" and x["c"] in cards for x in self.query.told)
            if only and cards[1:]:
                raise Undecided  # another card that is spoken of may be that one, or beside it
            holdings.append(f.Holds(owner, zone, tuple(refs), only=only))
        return holdings

    def _is_only_taken(self, zone: str, cards: list[Card]) -> bool:
        """A pile that is stated holds nothing else. The move puts a lone card there by itself."""
        asked, (card, *others) = self.query.clause, cards
        if others or card.zone or self.game.zones[zone].form != "pile" or self.after:
            return False
        namesakes = [each for each in self.zones if self.name(each) == self.name(card)]
        is_told = any(card in each.cards for each in self.query.told) or namesakes[1:]
        return bool(asked and asked.kind == "action" and card.count == 1 and not is_told)

    def _funds(self) -> list[f.Equals]:
        """Enough for all of several purchases, where nothing is said of what pays for them."""
        deeds = [each for each in self.query.clauses if each.kind == "action"]
        paid = Counter(
            (self.seat(d["me"]), name) for d in deeds for name in currencies(self.game, d.name)
        )
        # No more than is needed, since a great deal of it may win the game.
        tree, cards = self.game.tree, self.game.cards
        read = {column for d in deeds for column in tree.effects(tree.definitions[d.name]).columns}
        prices = (card.values.get(column) for card in cards for column in read)
        dearest = max((each for each in prices if isinstance(each, int)), default=0)
        said = {each.name for each in self.query.clauses if each.kind != "action"}
        said |= {each.name for each in self._table.given if isinstance(each, f.Equals)}
        said |= allowances(self.game)
        return [
            f.Equals(seat, name, min(times * dearest, self.game.variable(name, "player").type.high))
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
            case "alone" if not self.after:
                pass
            case "turn" if not self.after:
                self._turn = self.seat(clause["p"])
                self.facts.append(f.Equals("", "turn", self._turn))
            case "phase" if not self.after:
                self.facts.append(f.Equals("", "phase", clause.name))
            case "through":
                phase = e.Binary("=", e.Name("phase"), e.Name(clause.name))
                self.facts += [f.Equals("", "phase", clause.name)] * (not self.after)
                self.after += [*[q.Until(phase)] * bool(self.after), q.RestOf("phase")]
            case "first turn" if not self.after and not self.zones and self.query.form != "can":
                self._from_setup = True
                self.after += [q.CountingStarts(), q.Until(self._may_act(self.seat(ME)))]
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
                owner = self.seat(clause["p"]) if clause["p"] else ""
                if card is None and self._is_left(clause, earlier):
                    left = q.Needed("least", owner, clause.name, q.Value(self.condition(clause)))
                    self.left.append((left, tuple(self.after)))
                    return
                if card is None:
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

    def _is_left(self, amount: Clause, earlier: Sequence[Clause]) -> bool:
        """In "I bought Spark and have 5 gold", that is what the moves have left."""
        tree, deeds = self.game.tree, [each for each in earlier if each.is_deed]
        is_first = not any(
            each.name == amount.name and each["p"] == amount["p"] for each in earlier
        )
        writes = tree.effects(*(tree.definitions[each.name] for each in deeds)).writes
        is_now = not amount.past and isinstance(amount["value"], int) and not amount.denied
        return is_first and is_now and amount.name in writes and all(each.past for each in deeds)

    def _take_turn(self, seat: str) -> None:
        if seat != self.game.seats[0] and not self._table.is_exact:
            self.facts.append(f.Equals("", "turn", seat))
        self._turn = seat

    def _act(self, clause: Clause) -> None:
        """The first to act has the turn. For another to act, the sentence must say when."""
        actor = actor_of(self.game, clause)
        is_defence = clause.kind == "action" and is_out_of_turn(self.game, clause.name)
        seat = self.seat(other_than(actor) if is_defence else actor)
        is_told = any(each.kind in ("turn", "turn ends") for each in self.query.told)
        is_response = clause.kind == "action" and self.game.signatures[clause.name].response
        if clause.kind == "event" and clause["me"] is None and actor_of(self.game, clause) == ME:
            return
        # A seat that is no player's may have turns that never come to a phase of actions.
        if clause.kind == "action" and seat not in self.game.seats[: self.game.players]:
            turns = (q.RestOf("turn"),) * self.game.seats.index(seat)
            self.premises.append(q.Question(q.Value(self._may_act(seat)), after=turns))
        if is_response and not self.after:
            raise Undecided
        if not self._turn and not self.after:
            self._take_turn(seat)
        elif seat != (self._turn or self.game.seats[0]) and not is_told and not is_response:
            if not self.after or clause.kind != "action":
                raise Undecided
            # Or the moves so far have passed the turn by themselves.
            theirs = q.Value(e.Binary("=", e.Name("turn"), e.Name(seat)))
            self.passes.append((theirs, tuple(self.after)))
            self._turn = seat

    def next_turn(self, seat: str) -> list[q.After]:
        return [q.RestOf("turn"), q.Until(self._may_act(seat))]

    def _may_act(self, seat: str) -> e.Expr:
        phases = (s for s in self.game.signatures.values() if s.kind == "phase" and not s.automatic)
        tests = [e.Binary("=", e.Name("phase"), e.Name(each.name)) for each in phases]
        theirs = e.Binary("=", e.Name("turn"), e.Name(seat))
        return all_of([theirs, any_of(tests)]) if tests else theirs


def _stated(clause: Clause) -> f.Scalar:
    value = clause["value"]
    if value is None:
        return not clause.denied
    if clause.denied or not isinstance(value, int | str):
        raise Senseless
    return value
