"""What is known of a game's cards and its plain position, in part by trying them."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property

from ....grammar.errors import RulesError
from ....grammar.model import Card, Cell, Game, Parameter, Signature, Zone
from ....grammar.syntax import Node
from ...ask.answering import answer
from ...ask.question import Extreme, Question, Value
from ...ask.verdict import NO, YES
from ...positions import Notation
from ...positions.names import Names
from ...positions.table import Table
from ..meaning import PRINTED, Cards, Measure, Trait, UnclearError
from .mechanics import Mechanics
from .traits import fits

# A condition of the rules, and the name that it calls the card by.
Test = tuple[Node, str]

_MOST_TRIED = 8


@functools.lru_cache(maxsize=16)
def survey_of(game: Game) -> Survey:
    return Survey(game)


class Survey(Mechanics):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._opposed: dict[tuple[str, str], bool] = {}
        self._groups: dict[str, list[str]] = {}
        self._lasting: dict[object, bool] = {}
        self._nodes = {
            each.node.parts[0].text: each.node
            for each in game.rulebook.declarations
            if each.node.kind in ("action", "term")
        }

    def fitting(self, traits: Sequence[Trait]) -> list[Card]:
        return [card for card in self.cards if all(fits(self, each, card) for each in traits)]

    def distinct(self, traits: Sequence[Trait]) -> list[Card]:
        """One such card for each way in which they differ, but for their numbers and texts."""
        sorts = [
            c.name for c in self.game.columns.values() if c.type.form not in ("number", "ability")
        ]
        return list({tuple(map(c.values.get, sorts)): c for c in self.fitting(traits)}.values())

    def sorts_of(self, cards: Cards) -> Trait:
        """Their value in the column that tells most kinds of card apart."""
        enums = [each for each in self.game.columns.values() if each.type.form == "enum"]
        column = max(enums, key=lambda each: len(each.type.values), default=None)
        alike = [card for card in self.fitting(cards.traits) if cards.name in ("", card.name)]
        values = {card.values.get(column.name) for card in alike} if column else set()
        if column is None or len(values) != 1:
            raise UnclearError
        return Trait("column", column.name, str(values.pop()))

    def worth(self) -> Measure:
        """The column that is meant when cards are added up."""
        numbers = [c for c in self.game.columns.values() if c.type.form == "number"]
        named = [c.name for c in numbers if {c.name, *c.reads} & {"points", "value", "worth"}]
        if len(named) != 1:
            raise UnclearError
        return Measure("column", named[0])

    def faces(self, term: str) -> list[int]:
        """The lowest and highest faces of the die that the term holds of."""
        found = [
            answer(
                self.game,
                Question(Value(f"{end} f for f in {low}..{high} where {term}(f)")),
                quick=True,
            ).answer
            for low, high in self.dice()[:1]
            for end in ("lowest", "highest")
        ]
        return sorted({each for each in found if isinstance(each, int) and each})

    def lasts(self, card: Card) -> bool:
        """Whether cards of its sort stay in the field when played, as far as trying one shows."""
        sort = card.values.get(self.sort)
        if sort not in self._lasting:
            self._lasting[sort] = True
            alike = [each for each in self.cards if each.values.get(self.sort) == sort]
            plays = [each for each in self.actions_on(self.hand) if len(each.parameters) == 1]
            for each, action in itertools.product(alike[:_MOST_TRIED], plays):
                if self.only_moves(action):
                    continue
                name = Names(self.game).card(each.kind)
                there = Value(f"change in (count c in {self.field}) > 0")
                with contextlib.suppress(RulesError):
                    question = Question(there, after=(f"{action.name}({name})",))
                    self._lasting[sort] = answer(self.game, question, quick=True).answer != NO
                    break
        return self._lasting[sort]

    @property
    def scattered(self) -> bool:
        """Whether a player's cards lie in piles that no name or form explains."""
        return not self.field and self.hand != "hand" and bool(self.piles)

    @cached_property
    def _haunts(self) -> dict[Cell, set[str]]:
        from .haunts import haunts

        return haunts(self.game, self.sort)

    def is_seen_in(self, card: Card, zone: str) -> bool:
        return zone in self._haunts[card.values.get(self.sort)]

    def home(self, traits: Sequence[Trait], name: str) -> str:
        """The one pile of a player's, or else the one field, that such cards are seen in."""
        cards = [c for c in self.fitting([t for t in traits if t.kind in PRINTED])]
        cards = [card for card in cards if name in ("", card.name)]
        fields = [each.name for each in self.game.zones.values() if each.form == "field"]
        for zones in (self.piles, fields):
            if seen := [z for z in zones if any(self.is_seen_in(card, z) for card in cards)]:
                if len(seen) == 1:
                    return seen[0]
                break
        raise UnclearError("say where the cards are")

    def some_group(self, action: Signature) -> list[str]:
        """The names of cards that make a legal group for the action, as the solver finds them."""
        if action.name not in self._groups:
            group = next(each.name for each in action.parameters if each.type.form == "cards")
            question = Question(Extreme("most", f"min(1, count c in {group})", "any", action.name))
            moves = answer(self.game, question).moves
            notation = Notation(self.game)
            listed = notation.read_move(moves[-1][0]).forms[0].arguments[group] if moves else ()
            refs = listed if isinstance(listed, tuple) else ()
            self._groups[action.name] = [self.game.cards[ref.kind - 1].name for ref in refs]
        return self._groups[action.name]

    def named_for(self, action: str) -> Trait | None:
        """The kind of card in a name such as `drop_anchor`."""
        tail = action.partition("_")[2]
        values = self.game.columns[self.sort].type.values if self.sort else ()
        return Trait("column", self.sort, tail) if tail in values else None

    @cached_property
    def _plain(self) -> tuple[Table, tuple[int, ...]]:
        return Table(Names(self.game)), tuple(Notation(self.game).plain())

    @property
    def plain_phase(self) -> str:
        phase = self.game.variable("phase")
        return phase.type.values[self._plain[1][phase.array.offset]]

    def plain_number(self, seat: str, name: str) -> int:
        offset = self.game.variable(name, "player").array.offset
        return self._plain[1][offset + self.game.seats.index(seat)]

    @cached_property
    def shared(self) -> set[str]:
        """The cards that start in a pile of the game's, and not of a player's."""
        zones = (each for each in self.game.zones.values() if each.holder.form == "game")
        return {card.name for zone in zones for card in self.lying(zone)}

    def may_lie(self, card: Card, zone: str) -> bool:
        """False where play is not known ever to put such a card there."""
        if zone not in self.game.zones:
            return True
        if self.scattered:
            return self.is_seen_in(card, zone)
        if self.game.zones[zone].holder.form == "game":
            piles = (z for z in self.game.zones.values() if z.holder.form == "game")
            sources = [z for z in piles if z.shuffled or z.name == zone]
            names = {each.name for source in sources for each in self.lying(source)}
            return card.name in names or card.origin != "game" or not names
        return zone != self.field or not self.hand or self.lasts(card)

    def lying(self, zone: Zone, seat: str = "") -> list[Card]:
        """The cards that are there in the plain position."""
        table, cells = self._plain
        holder = self.game.seats.index(seat) if seat in self.game.seats else 0
        held = table.cards(cells, zone, holder if zone.holder.form == "player" else 0)
        return [self.game.cards[each.kind - 1] for each in held]

    def opposes(self, seat: str, other: str) -> bool:
        if len(self.game.seats) == 2:
            return True
        if (seat, other) not in self._opposed:
            question = Question(Value(f"opposes({seat}, {other})"))
            self._opposed[seat, other] = answer(self.game, question, quick=True).answer == YES
        return self._opposed[seat, other]

    def residents(self, seat: str) -> list[Card]:
        return self.lying(self.game.zones[self.field], seat) if self.field else []

    def tests(self, action: Signature, parameter: Parameter) -> list[Test]:
        node = self._nodes.get(action.name)
        needs = [each for each in node.walk() if each.kind == "needs"] if node else []
        conditions = [
            part for each in needs if each.parts[1] is None for part in each.parts[0].parts
        ]
        return [(each, parameter.name) for each in conditions]

    def holds(self, test: Test, card: Card) -> bool | None:
        """None where it turns on more than what is printed on the card."""
        node, name = test
        parts = node.parts
        if node.kind in ("conjunction", "disjunction"):
            sides, settles = [self.holds((p, name), card) for p in parts], node.kind[0] == "d"
            return settles if settles in sides else None if None in sides else not settles
        if node.kind == "negated":
            inner = self.holds((parts[0], name), card)
            return None if inner is None else not inner
        if node.kind == "tested" and parts[0].text == name:
            inner = self.printed(parts[1].parts[0].text, card)
            return None if inner is None else inner == (parts[1].kind == "is_so")
        if node.kind == "attribute" and parts[0].text == name:
            return self.printed(parts[1].text, card)
        if node.kind == "call" and [each.text for each in parts[1].parts if each] == [name]:
            return self.printed(parts[0].text, card)
        return None

    def printed(self, word: str, card: Card) -> bool | None:
        """Whether the card is `word`: a column, one of a column's values, or a term."""
        if word in self.game.columns:
            return bool(card.values.get(word))
        for column in self.game.columns.values():
            if column.type.form in ("enum", "set") and word in column.type.values:
                value = card.values.get(column.name)
                return word in (value if isinstance(value, tuple) else (value,))
        term, node = self.game.signatures.get(word), self._nodes.get(word)
        if term and node and len(term.parameters) == 1 and set(term.rules) <= {word}:
            for each in node.walk():
                if each.kind == "means":
                    return self.holds((each.parts[0], term.parameters[0].name), card)
        return None

    def marks(self, card: Card) -> Iterator[str]:
        """What sets it apart from a plain card: its flags and keywords."""
        for column in self.game.columns.values():
            value = card.values.get(column.name)
            if column.type.form == "flag" and value:
                yield column.name
            elif column.type.form == "set" and isinstance(value, tuple):
                yield from value
