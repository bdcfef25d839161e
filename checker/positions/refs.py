"""Naming one value: a card by its name and, where needed, its owner, state and zone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...grammar.model import Variable, Zone
from ...grammar.types import Type
from .facts import NONE, Argument, CardRef, State, argument, quote
from .table import Held, Table
from .text import Unreadable

Value = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Ref:
    """A value as someone wrote it. A card's may fit several cards; any other has a `value`."""

    text: str
    value: Value | None = None
    kind: int = 0
    owner: int | None = None  # a seat
    zone: str | None = None
    holder: str = ""  # the owner's name, which may be an enum's value
    state: State = ()
    nth: int = 0  # from 1, among those that fit the rest


class Refs:
    def __init__(self, table: Table) -> None:
        self._table, self._names = table, table.names

    def bind(self, kind: Type, value: Argument) -> Ref:
        if kind.form == "cards" and isinstance(value, CardRef):  # it names a zone
            zone, owner = self._names.zones.get(value.name), self._names.owner(value.owner)
            return Ref(str(value), (zone.id, owner.number))
        if kind.form == "card" and isinstance(value, CardRef | str):
            return self.card(CardRef(value) if isinstance(value, str) else value)
        if kind.width > 1:
            raise Unreadable(f"`{argument(value)}` is not a {kind}", argument(value))
        cell = self._names.encode(kind, value)
        return Ref(argument(value), (cell,), kind=cell if kind.form == "kind" else 0)

    def card(self, card: CardRef) -> Ref:
        if card.name == NONE and not self._names.kind(NONE):
            return Ref(NONE)
        owner = self._names.owner(card.owner)
        seat = owner.number if owner.holder[0] == "player" else None
        zone = self._names.zones.get(card.zone).name if card.zone else None
        kind, text = self._kind(card), str(replace(card, count=1))
        return Ref(text, None, kind, seat, zone, owner.name, card.state, card.nth)

    def group(self, cards: Sequence[CardRef]) -> tuple[Ref, ...]:
        return tuple(ref for card in cards for ref in [self.card(card)] * card.count)

    def fitting(self, ref: Ref, values: Sequence[Value], cells: Sequence[int]) -> list[int]:
        """The indexes of the values that it may mean."""
        fit = [index for index, value in enumerate(values) if self._fits(ref, value, cells)]
        return fit[ref.nth - 1 : ref.nth] if ref.nth else fit

    def write(self, kind: Type, value: Value) -> str:
        if kind.form == "card":
            zone = self._table.zones.get(value[1])
            owner = self._table.owner(zone, value[2]) if zone and value[0] else ""
            return f"{owner}'s " * bool(owner) + self._names.card(value[0])
        if kind.form == "cards":
            zone = self._table.zones.get(value[0])
            return self._names.place(zone, value[1]) if zone else "the group"
        return self._names.write(kind, value[0])

    def label(self, values: Sequence[Value], index: int, cells: Sequence[int], me: str) -> CardRef:
        """The fewest words that tell one card from the rest. `me` is the owner who goes unsaid."""
        kind, zone_id, place = values[index]
        zone = self._table.zones.get(zone_id)
        card = self.written(Held(kind))
        if zone is None or not kind:
            return card
        owner = self._table.owner(zone, place)
        rivals = [other for other in values if other[0] == kind and other[1] in self._table.zones]
        owners = {
            other: self._table.owner(self._table.zones[other[1]], other[2]) for other in rivals
        }
        owned = owner and (len(set(owners.values())) > 1 or me not in (owner, "*"))
        card = replace(card, owner=owner if owned else "")
        rivals = [other for other in rivals if not owned or owners[other] == owner]
        if any(other[1] != zone_id for other in rivals):
            card = replace(card, zone=zone.name)
        places = [other[2] for other in rivals if other[1] == zone_id]
        if len(places) > 1 and zone.form != "pile":
            card = replace(card, state=self._differences(cells, zone, place, places))
        fit = self.fitting(self.card(card), values, cells)
        return replace(card, nth=fit.index(index) + 1) if len(fit) > 1 else card

    def held(self, card: CardRef, zone: Zone) -> list[Held]:
        """Its copies, as they lie in that zone."""
        stated = self._state(zone, card.state)
        own = dict(stated.state)
        changed = [v for v in self._table.state[zone] if v in own and own[v] != v.array.initial[0]]
        stacks = tuple((stack, cards) for stack, cards in stated.stacks if cards)
        state = tuple((each, own[each]) for each in changed)
        return [Held(self._kind(card), state, stacks)] * card.count

    def written(self, card: Held) -> CardRef:
        state = [(each.name, self._names.decode(each.type, value)) for each, value in card.state]
        stacks = [(stack.name, self.listed(cards, ordered=True)) for stack, cards in card.stacks]
        name = self._table.game.cards[card.kind - 1].name if card.kind else NONE
        return CardRef(name, state=(*state, *stacks))

    def listed(self, cards: Sequence[Held], ordered: bool = False) -> tuple[CardRef, ...]:
        runs = [(card, 1) for card in cards] if ordered else list(Counter(cards).items())
        return tuple(replace(self.written(card), count=count) for card, count in runs)

    def write_held(self, cards: Sequence[Held], ordered: bool = False) -> list[str]:
        return list(map(str, self.listed(cards, ordered)))

    def _kind(self, card: CardRef) -> int:
        if (kind := self._names.cards.find(quote(card.name))) is None:
            raise self._names.cards.missing(card.name)
        return kind

    def _state(self, zone: Zone, stated: State) -> Held:
        """Just what is stated, initial values included."""
        variables = self._names.variables("card", zone.name)
        stacks = {stack.name: stack for stack in self._table.stacks[zone]}
        state: dict[Variable, int] = {}
        stacked = {}
        for name, value in stated:
            if isinstance(value, tuple) and (stack := stacks.get(name)):
                stacked[stack] = tuple(each for card in value for each in self.held(card, stack))
            elif not variables.exact:
                fix = "leave out the brackets, or put the card in a zone where cards have state"
                raise Unreadable(f"a card in {zone.name} has no state", name, fix)
            else:
                variable = variables.get(name)
                cell = self._names.encode(variable.type, value)
                if state.setdefault(variable, cell) != cell:
                    message = f"the card has two values for `{name}`"
                    raise Unreadable(message, name, "keep one", "contradiction")
        return Held(0, tuple(state.items()), tuple(stacked.items()))

    def _fits(self, ref: Ref, value: Value, cells: Sequence[int]) -> bool:
        if ref.value is not None:
            return ref.value == value
        kind, zone_id, place = value
        zone = self._table.zones.get(zone_id)
        if kind != ref.kind or zone is None:
            return kind == ref.kind and not (ref.zone or ref.holder or ref.state)
        if ref.zone not in (None, zone.name) or ref.holder not in (
            "",
            self._table.owner(zone, place),
        ):
            return False
        try:
            stated = self._state(zone, ref.state)
        except Unreadable:
            return False
        return all(cells[each.array.offset + place] == n for each, n in stated.state) and all(
            tuple(self._table.cards(cells, stack, place)) == cards for stack, cards in stated.stacks
        )

    def _differences(
        self, cells: Sequence[int], zone: Zone, place: int, rivals: list[int]
    ) -> State:
        state, stacks = [], []
        own = dict(self._table.at(cells, zone, place).state)
        for variable in sorted(self._table.state[zone], key=lambda each: each not in own):
            value = cells[variable.array.offset + place]
            same = [other for other in rivals if cells[variable.array.offset + other] == value]
            if same != rivals:
                state.append((variable, value))
                rivals = same
        for stack in self._table.stacks[zone]:
            cards = self._table.cards(cells, stack, place)
            if any(self._table.cards(cells, stack, other) != cards for other in rivals):
                stacks.append((stack, tuple(cards)))
        return self.written(Held(0, tuple(state), tuple(stacks))).state
