"""Building a position: typed facts laid over a base."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from ...grammar.core import Position
from ...grammar.model import Game, Variable
from .facts import NONE, CardRef, Equals, Fact, Holds, Option, Scalar, Waits
from .names import Index, holder_key
from .refs import Ref, Refs
from .table import DECKLIST, Held, Place, Table, kinds_in, store
from .text import Unreadable
from .waiting import add_waiting


@dataclass(frozen=True, slots=True)
class Situation:
    """A position, and which parts of it the facts spoke of."""

    position: Position
    stated: frozenset[int]  # the offsets of the variables, and of all that the `zones` hold
    zones: frozenset[tuple[str, int]]
    readings: Mapping[str, str]
    closed: frozenset[tuple[str, int]] = frozenset()  # the zones that hold nothing more
    cards: tuple[Ref, ...] = ()  # those whose state is given


@dataclass(slots=True)
class _Listed:
    cards: list[Held] = field(default_factory=list)
    top: list[Held] = field(default_factory=list)
    whole: bool = False  # the base's cards go
    empty: Holds | None = None


class PositionBuilder:
    """Builds one position."""

    def __init__(self, table: Table, refs: Refs, base: Position) -> None:
        self._table, self._refs, self._names, self._base = table, refs, table.names, base
        self._cells = list(base)
        self._stated: dict[int, Fact] = {}
        self._readings: dict[str, str] = {}
        self._listed: dict[Place, _Listed] = {}
        self._cards: list[Ref] = []

    def build(self, facts: Iterable[Fact], tidy: Callable[[list[int]], Position]) -> Situation:
        about_cards: list[Equals | Waits] = []
        for fact in facts:
            match fact:
                case Option():
                    self._option(fact)
                case Holds():
                    self._list(fact)
                case Equals(str(owner), name, value):
                    whose = self._names.owner(owner)
                    variable = self._names.variables(*whose.holder).get(name)
                    self._state(self._set(variable, whose.number, value), fact)
                case Equals() | Waits():
                    about_cards.append(fact)
        for place, listed in self._listed.items():
            self._lay(place, listed)
        for fact in about_cards:
            if isinstance(fact, Waits):
                add_waiting(self._table, self._refs, self._cells, fact)
            else:
                self._set_on_card(fact)
        self._refuse_undone_state()
        stated = {*self._stated, *(c for place in self._listed for c in self._table.cells(*place))}
        zones = {(zone.name, holder): each.whole for (zone, holder), each in self._listed.items()}
        return Situation(
            tidy(self._cells),
            frozenset(stated),
            frozenset(zones),
            self._readings,
            frozenset(place for place, whole in zones.items() if whole),
            tuple(self._cards),
        )

    def _option(self, fact: Option) -> None:
        game = self._table.game
        if fact.form == "assume":
            self._state(set_reading(game, self._cells, fact.name, str(fact.value)), fact)
            self._readings[fact.name] = str(fact.value)
            return
        setting = game.settings.get(fact.name)
        in_force = setting and setting.value == fact.value
        if not (game.options.scope == fact.name if fact.form == "scope" else in_force):
            message = f"the game was not loaded with `{fact}`"
            raise Unreadable(message, str(fact), "use --set or --scope")

    def _state(self, cell: int, fact: Fact) -> None:
        if (earlier := self._stated.setdefault(cell, fact)) != fact:
            raise _contradiction(earlier, fact)

    def _set(self, variable: Variable, holder: int, value: Scalar) -> int:
        encoded = self._names.encode(variable.type, value)
        if value == NONE and encoded < variable.array.low[holder]:
            raise Unreadable(f"{variable.name} is never none", NONE, "give it a value")
        store(self._cells, variable.array, holder, encoded, variable.name)
        return variable.array.offset + holder

    def _set_on_card(self, fact: Equals) -> None:
        card = fact.owner
        assert isinstance(card, CardRef)
        cards = self._table.every_card(self._cells)
        for index in self._refs.fitting(self._refs.card(card), cards, self._cells):
            zone = self._table.zones[cards[index][1]]
            if self._table.state[zone]:
                variable = self._names.variables("card", zone.name).get(fact.name)
                self._set(variable, cards[index][2], fact.value)
                said = replace(card, state=((variable.name, fact.value),), nth=0)
                self._cards.append(self._refs.card(said))
                return
        raise Unreadable(f"`{card}` is in no field", str(card), "say where it is as well")

    def _refuse_undone_state(self) -> None:
        cards = self._table.every_card(self._cells) if self._cards else []
        for ref in self._cards:
            if not self._refs.fitting(ref, cards, self._cells):
                raise _contradiction(ref.text, "what else is said of that card")

    def _list(self, fact: Holds) -> None:
        zone, owner = self._names.zones.get(fact.zone), self._names.owner(fact.owner)
        if holder_key(zone.holder) != owner.holder:
            first = self._names.holder(zone.holder, 0)
            form = f"{first} has CARD in {zone.name}" if first else f"{zone.name} has CARD"
            form = f"CARD ({zone.name} CARD)" if zone.holder.form == "card" else form
            raise Unreadable(f"whose {zone.name} is meant?", zone.name, f"write `{form}`")
        if fact.on_top and zone.form == "field":
            raise Unreadable(f"{zone.name} has no top", "on top", f"write `in {zone.name}`")
        listed = self._listed.setdefault((zone, owner.number), _Listed())
        listed.whole |= fact.only or not fact.cards or not (zone.form == "field" or fact.on_top)
        listed.empty = listed.empty if fact.cards else fact
        for card in fact.cards:
            if card.owner not in ("", owner.name):
                raise _contradiction(fact, f"that the card is {card.owner}'s")
            (listed.top if fact.on_top else listed.cards).extend(self._refs.held(card, zone))
            if card.state and card.count:
                here = replace(card, owner=owner.name, zone=zone.name, count=1, nth=0)
                self._cards.append(self._refs.card(here))
        if listed.empty and listed.cards:
            raise _contradiction(listed.empty, f"that there are cards in {zone.name}")

    def _lay(self, place: Place, listed: _Listed) -> None:
        table, (zone, holder) = self._table, place
        before = table.cards(self._cells, zone, holder)
        kept = [] if listed.whole else list(before)
        if zone.form == "field":
            for card in listed.cards:
                if (ousted := self._ousted(card, kept)) is not None:
                    kept.remove(ousted)
        if zone.form == "pile":
            kept = list((Counter(kept) - Counter(listed.top)).elements())
        top = [card.kind for card in listed.top]
        cards = [*listed.top, *listed.cards, *kept]
        table.put(self._cells, zone, holder, cards, top if zone.form == "pile" else ())
        if zone.name != DECKLIST:
            self._withdraw(place, kinds_in(cards) - kinds_in(before))

    def _ousted(self, card: Held, kept: list[Held]) -> Held | None:
        """The setup's card that this one stands for: itself, or one of a type that no pile has."""
        game = self._table.game
        for other in kept:
            if other.kind == card.kind:
                return other
        column = next((c.name for c in game.columns.values() if c.type.form == "enum"), None)
        sort = [each.values.get(column or "") for each in game.cards]
        if not kept or sort[card.kind - 1] is None:
            return None
        for kind, zone, _ in self._table.every_card(self._base):
            if self._table.zones[zone].form == "pile" and sort[kind - 1] == sort[card.kind - 1]:
                return None
        return next((other for other in kept if sort[other.kind - 1] == sort[card.kind - 1]), None)

    def _withdraw(self, place: Place, kinds: Counter[int]) -> None:
        """Stated cards came from the owner's piles, or else the game's, where those have any."""
        piles = [
            (zone, holder)
            for zone, holder in self._table.places
            if zone.form == "pile" and zone.name != DECKLIST and (zone, holder) not in self._listed
        ]
        own = [p for p in piles if (p[0].holder, p[1]) == (place[0].holder, place[1])]
        for zone, holder in own + [p for p in piles if p[0].holder.form == "game"]:
            top = self._table.top(self._cells, zone, holder)
            for kind, count in kinds.items():
                cell = zone.array.offset + holder * zone.size + kind - 1
                taken = min(count, self._cells[cell] - top.count(kind))
                self._cells[cell] -= taken
                kinds[kind] -= taken


def set_reading(game: Game, cells: list[int], name: str, reading: str) -> int:
    """Returns the offset of its cell."""
    ambiguity = Index("ambiguity", game.ambiguities.items()).get(name)
    index = Index("reading", ((each, n) for n, each in enumerate(ambiguity.readings))).get(reading)
    if ambiguity.assumed not in (None, ambiguity.readings[index]):
        message = f"`{name}` is already settled as `{ambiguity.assumed}`"
        raise Unreadable(message, reading, "drop this reading, or what settles it")
    cells[ambiguity.array.offset] = index
    return ambiguity.array.offset


def _contradiction(one: object, other: object) -> Unreadable:
    other = other if isinstance(other, str) else f"`{other}`"
    return Unreadable(f"`{one}` contradicts {other}", "", "keep one of them", "contradiction")
