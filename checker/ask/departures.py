"""The facts by which a position departs from the plain one. Each can be made, tested and said."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...grammar.core import Expr, Position
from ...grammar.lowering import build as b
from ...grammar.model import Variable, Zone
from ..positions.table import Held, Place
from ..positions.text import Unreadable
from .changes import Changes, flag_said
from .scene import Scene
from .unsaid import Unsaid


class Span(NamedTuple):
    """`value` is the one that is tried. With `outside`, it is any value but the plain one."""

    variable: Variable
    value: int
    low: int
    high: int
    outside: bool = False


@dataclass(frozen=True, slots=True)
class Valued:
    """A variable, or the state of a card that stays."""

    index: int
    span: Span


@dataclass(frozen=True, slots=True)
class More:
    """More cards of any of the `kinds`. The first kind is the one that is tried."""

    place: Place
    kinds: tuple[int, ...]
    count: int = 1
    state: tuple[Span, ...] = ()
    stacks: tuple[tuple[Zone, tuple[Held, ...]], ...] = ()
    instead: bool = False  # of the same card in its plain state


@dataclass(frozen=True, slots=True)
class Fewer:
    place: Place
    kind: int
    count: int


@dataclass(frozen=True, slots=True)
class Just:
    """All that a place holds."""

    place: Place
    cards: tuple[Held, ...]


Departure = Valued | More | Fewer | Just


class Departures:
    def __init__(self, scene: Scene, unsaid: Unsaid) -> None:
        self._scene, self._unsaid, self.start = scene, unsaid, unsaid.start
        self._notation = scene.desk.notation
        self._table, self._names = self._notation.table, self._notation.names

    def of(self, position: Position) -> Iterator[Departure]:
        """The cards that stay must be in the slots that they have at the start."""
        table = self._table
        values = list(table.variables())
        for (zone, holder), count in self._unsaid.staying.items():
            for slot in range(holder * zone.size, holder * zone.size + count):
                values += [(variable, slot) for variable in table.state[zone]]
                for stack in table.stacks[zone]:
                    yield from self._in_place(position, (stack, slot))
        for variable, index in values:
            cell = variable.array.offset + index
            if position[cell] != self.start[cell]:
                yield Valued(index, _exactly(variable, position[cell]))
        for place in table.places:
            yield from self._in_place(position, place)

    def _in_place(self, position: Position, place: Place) -> Iterator[Departure]:
        staying = self._unsaid.staying.get(place, 0)
        before, after = (self._table.cards(at, *place)[staying:] for at in (self.start, position))
        if place[0].form == "stack":
            yield from [Just(place, tuple(after))] * (before != after)
            return
        gone = Counter(card.kind for card in (Counter(before) - Counter(after)).elements())
        for card, count in (Counter(after) - Counter(before)).items():
            state = tuple(_exactly(*each) for each in card.state)
            if place[0].form == "pile":
                yield More(place, (card.kind,), count)
            for _ in range(count if place[0].form == "field" else 0):
                yield More(place, (card.kind,), 1, state, card.stacks, gone[card.kind] > 0)
                gone[card.kind] -= 1
        yield from (Fewer(place, kind, count) for kind, count in gone.items() if count > 0)

    def made(self, facts: Sequence[Departure]) -> Position | None:
        """Not yet tidied. None if there is no room for them."""
        cells = list(self.start)
        try:
            for fact in sorted(
                facts, key=lambda each: (Valued, Just, Fewer, More).index(type(each))
            ):
                self._make(cells, fact)
        except Unreadable:
            return None
        return tuple(cells)

    def _make(self, cells: list[int], fact: Departure) -> None:
        if isinstance(fact, Valued):
            cells[fact.span.variable.array.offset + fact.index] = fact.span.value
            return
        held = self._table.cards(cells, *fact.place)
        if isinstance(fact, Just):
            held = list(fact.cards)
        elif isinstance(fact, Fewer):
            held = _without(held, fact.kind, fact.count)
        else:
            state = tuple((span.variable, span.value) for span in fact.state)
            held = _without(held, fact.kinds[0], fact.instead)
            held += [Held(fact.kinds[0], state, fact.stacks)] * fact.count
        self._table.put(cells, *fact.place, held)

    def test(self, fact: Departure) -> Expr:
        """True of no more positions than the fact's words are."""
        match fact:
            case Valued(index, span):
                return _within(span, index, self.start)
            case Just(place, cards):
                return self._holds_just(place, cards)
            case Fewer(place, kind, count):
                now, before = self._counted(More(place, (kind,)))
                return b.le(now, before - count)
            case More():
                now, before = self._counted(fact)
                return b.le(before + fact.count, now)

    def _holds_just(self, place: Place, cards: Sequence[Held]) -> Expr:
        (zone, holder), cells = place, list(self.start)
        self._table.put(cells, zone, holder, cards)
        own = range(holder * zone.size, (holder + 1) * zone.size)
        return b.and_(*(b.eq(b.load(zone.array, n), cells[zone.array.offset + n]) for n in own))

    def _counted(self, fact: More) -> tuple[Expr, int]:
        """How many such cards there are, and how many there were at the start."""
        zone, holder = fact.place
        first, held = holder * zone.size, self._table.cards(self.start, zone, holder)
        marked = fact.state or fact.stacks
        before = 0 if marked else sum(card.kind in fact.kinds for card in held)
        if zone.form == "pile":
            return b.total(b.load(zone.array, first + kind - 1) for kind in fact.kinds), before
        staying = self._unsaid.staying[fact.place] if marked else 0
        fitting = (
            b.and_(
                b.among(b.load(zone.array, slot), fact.kinds),
                *(_within(span, slot, None) for span in fact.state),
                *(_holds(stack, slot, card) for stack, cards in fact.stacks for card in cards),
            )
            for slot in range(first + staying, first + zone.size)
        )
        return b.total(fitting), before

    def said(self, fact: Departure) -> str:
        if isinstance(fact, Valued):
            variable = fact.span.variable
            if variable.holder.form != "card":
                return self._valued(
                    self._names.variable(variable, fact.index), fact.span, fact.index
                )
            card = self._card_at(variable.holder.name, fact.index)
            return self._valued(f"{card}.{variable.name}", fact.span, fact.index)
        zone, holder = fact.place
        where = self._names.place(zone, holder)
        if zone.holder.form == "card":
            where = f"{self._card_at(zone.holder.name, holder)}'s {zone.name}"
        if isinstance(fact, Just):
            cards = ", ".join(self._notation.refs.write_held(fact.cards, zone.form == "stack"))
            return f"{where} holds just {cards}" if cards else f"{where} is empty"
        if isinstance(fact, Fewer):
            name, had = (
                self._names.card(fact.kind),
                self._counted(More(fact.place, (fact.kind,)))[1],
            )
            if fact.count == had:
                return f"{where} has no {name}"
            return f"{where} has at most {had - fact.count} of {name}"
        return self._more(fact)

    def _more(self, fact: More) -> str:
        zone, holder = fact.place
        cards = Changes(self._scene, set(), (), self._unsaid.named - {*fact.kinds})
        what, had = cards.any_of(list(fact.kinds)), self._counted(fact)[1] > 0
        named = fact.kinds[0] in self._unsaid.named and (fact.state or fact.stacks)
        rest = [self._valued(f"it.{each.variable.name}", each, None) for each in fact.state]
        rest = [each.replace("it.", "its ", 1) for each in rest]
        for stack, held in fact.stacks:
            listed = " and ".join(dict.fromkeys(self._names.card(card.kind) for card in held))
            rest.append(f"its {stack.name} holds {listed}")
        if len(fact.kinds) == 1 and fact.count == 1:
            what = f"another {what}" if had or named else what
        elif len(fact.kinds) == 1:
            what = f"{fact.count}{' more' * had} of {what}"
        elif had or fact.count > 1:
            one = fact.count == 1
            rest += [f"{'it' if one else 'each'} is {what}"] * (what != "any card")
            what = "another card" if one else f"{fact.count}{' more' * had} cards"
        owner = self._names.holder(zone.holder, holder)
        told = f"{owner} has {what} in {zone.name}" if owner else f"{zone.name} has {what}"
        return ", and ".join([told, *rest])

    def _card_at(self, zone_name: str, slot: int) -> str:
        zone = self._scene.game.zones[zone_name]
        owner = self._table.owner(zone, slot)
        return f"{owner}'s " * bool(owner) + self._names.card(self.start[zone.array.offset + slot])

    def _valued(self, name: str, span: Span, index: int | None) -> str:
        variable, array = span.variable, span.variable.array
        if variable.type.form == "flag" and "." in name:
            return flag_said(name.rpartition(".")[0], variable, bool(span.value))
        plain = array.initial[0] if index is None else self.start[array.offset + index]
        if span.outside:
            return f"{name} is not {self._names.write(variable.type, plain)}"
        if span.low == span.high:
            return f"{name} is {self._names.write(variable.type, span.value)}"
        return f"{name} is {span.value} or {'more' if span.value == span.low else 'less'}"


def _exactly(variable: Variable, value: int) -> Span:
    return Span(variable, value, value, value)


def _within(span: Span, index: int, start: Position | None) -> Expr:
    array = span.variable.array
    if span.outside:
        return b.ne(
            b.load(array, index), start[array.offset + index] if start else array.initial[0]
        )
    return b.within(b.load(array, index), span.low, span.high)


def _holds(stack: Zone, slot: int, card: Held) -> Expr:
    own = range(slot * stack.size, (slot + 1) * stack.size)
    return b.or_(*(b.eq(b.load(stack.array, n), card.kind) for n in own))


def _without(held: list[Held], kind: int, count: int) -> list[Held]:
    """The last go, since those that stay come first."""
    going = [n for n, card in enumerate(held) if card.kind == kind][::-1][:count]
    return [card for n, card in enumerate(held) if n not in going]
