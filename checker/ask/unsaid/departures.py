"""The facts by which a position departs from the plain one. Each can be made and tested."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ....grammar.core import Array, Expr, Position
from ....grammar.lowering import build as b
from ....grammar.model import Variable, Zone
from ...positions.facts import Equals, Holds
from ...positions.table import DECKLIST, Held, Place, kinds_in
from ...positions.text import Unreadable
from ..deciding.lumping import named_by
from ..homes import homes_of
from ..situating.runtime import Runtime
from ..situating.scene import Scene

_MOST_VALUES = 32  # of an enum, all of which are tried


class Span(NamedTuple):
    """`value` is the one that is tried. With `outside`, it is any value but the plain one.

    `among` holds the values of an enum that do as well.
    """

    variable: Variable
    value: int
    low: int
    high: int
    outside: bool = False
    among: tuple[int, ...] = ()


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


@functools.lru_cache(maxsize=32)
def _named_by_any(runtime: Runtime) -> set[int]:
    return named_by(runtime, runtime.game.rules)


def alike_kinds(
    scene: Scene, kinds: Iterable[int], reads: set[Array] | None, apart: Collection[int]
) -> list[tuple[int, ...]]:
    """Those that have the same in each column that is read, or in all, and that no rule names."""
    game, alike = scene.game, dict[object, list[int]]()
    columns = [name for name, each in game.columns.items() if reads is None or each.array in reads]
    named = {*_named_by_any(scene.runtime), *apart}
    for card in (game.cards[kind - 1] for kind in sorted(kinds)):
        if not card.todo and card.origin != "blank":
            traits = tuple(card.values.get(name) for name in columns)
            alike.setdefault(card.kind if card.kind in named else traits, []).append(card.kind)
    return [tuple(each) for each in alike.values()]


class Departures:
    """The first `staying` cards of each field keep their slots. `named` cards are never lost."""

    def __init__(
        self, scene: Scene, start: Position, staying: Mapping[Place, int], named: Collection[int]
    ) -> None:
        self._scene, self.start, self._staying, self._named = scene, start, staying, named
        self._notation = scene.runtime.notation
        self._table, self._names = self._notation.table, self._notation.names

    def candidates(self, zone: Zone) -> list[int]:
        """The cards that might be there unsaid."""
        cards = (self._scene.game.cards[kind - 1] for kind in homes_of(self._scene.game)[zone.name])
        return sorted(card.kind for card in cards if not card.todo)

    def at_home(self, reads: set[Array]) -> Expr:
        """That each card in those zones is there at the start, or could be put there by a rule."""
        tests: list[Expr] = []
        for zone, holder in self._places(reads):
            able = {*self.candidates(zone), *kinds_in(self._table.cards(self.start, zone, holder))}
            cells = [b.load(zone.array, holder * zone.size + n) for n in range(zone.size)]
            if len(able) == len(self._scene.game.cards):
                continue
            if zone.form == "pile":
                tests += (b.eq(cell, 0) for kind, cell in enumerate(cells, 1) if kind not in able)
            else:
                tests += (b.among(cell, sorted({0, *able})) for cell in cells)
        return b.and_(*tests)

    def singles(
        self, reads: set[Array], free: Collection[int], every_column: bool
    ) -> Iterator[Departure]:
        """Each change to one `free` cell that `reads` holds. A number goes to its bounds."""
        table, start = self._table, self.start
        values, loose = list(table.variables()), list[tuple[Place, Held]]()
        for place in (place for place in self._places(reads) if place[0].form == "field"):
            cards, first = table.cards(start, *place), place[1] * place[0].size
            for n, card in enumerate(cards):
                if n >= self._staying[place]:
                    loose.append((place, card))
                elif card not in cards[:n]:
                    values += [(variable, first + n) for variable in table.state[place[0]]]
        for variable, index in values:
            if variable.array in reads and (cell := variable.array.offset + index) in free:
                yield from (Valued(index, s) for s in _others(variable, index, start[cell]))
        for place, card in dict.fromkeys(loose):
            yield Fewer(place, card.kind, 1)
            for variable in (each for each in table.state[place[0]] if each.array in reads):
                for span in _others(variable, 0, variable.array.initial[0]):
                    yield More(place, (card.kind,), 1, (span,), instead=True)
        for zone, holder in self._places(reads):
            last = zone.array.offset + (holder + 1) * zone.size - 1
            if not zone.shuffled and last in free:
                held = kinds_in(table.cards(start, zone, holder))
                beyond = self._scene.runtime.beyond_the_box
                kinds = [kind for kind in self.candidates(zone) if not beyond(kind, held[kind] + 1)]
                alike = alike_kinds(
                    self._scene, kinds, None if every_column else reads, self._named
                )
                yield from (More((zone, holder), each) for each in alike)

    def losses(self, reads: set[Array], every_copy: bool = False) -> Iterator[Departure]:
        for place in (place for place in self._places(reads) if not place[0].shuffled):
            held = Counter(card.kind for card in self._table.cards(self.start, *place))
            for kind, count in held.items():
                if kind not in self._named:
                    yield Fewer(place, kind, count if every_copy else 1)

    def _places(self, reads: set[Array]) -> list[Place]:
        return [p for p in self._table.places if p[0].array in reads and p[0].name != DECKLIST]

    def example(self, fact: Departure) -> Equals | Holds:
        """As a fact that could be stated."""
        table, refs, names = self._table, self._notation.refs, self._names
        if isinstance(fact, Valued):
            variable, value = (
                fact.span.variable,
                names.decode(fact.span.variable.type, fact.span.value),
            )
            if variable.holder.form != "card":
                return Equals(names.holder(variable.holder, fact.index), variable.name, value)
            zone = self._scene.game.zones[variable.holder.name]
            card = refs.written(Held(self.start[zone.array.offset + fact.index]))
            return Equals(replace(card, owner=table.owner(zone, fact.index)), variable.name, value)
        (zone, holder), cells = fact.place, list(self.start)
        self._make(cells, fact)
        cards = refs.listed(table.cards(cells, zone, holder), zone.form == "stack")
        return Holds(names.holder(zone.holder, holder), zone.name, cards, only=zone.form == "field")

    def had(self, fact: More) -> int:
        """How many such cards there are at the start."""
        return self._counted(fact)[1]

    def of(self, position: Position) -> Iterator[Departure]:
        """The cards that stay must be in the slots that they have at the start."""
        table = self._table
        values = list(table.variables())
        for (zone, holder), count in self._staying.items():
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
        staying = self._staying.get(place, 0)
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
        staying = self._staying[fact.place] if marked else 0
        fitting = (
            b.and_(
                b.among(b.load(zone.array, slot), fact.kinds),
                *(_within(span, slot, None) for span in fact.state),
                *(_holds(stack, slot, card) for stack, cards in fact.stacks for card in cards),
            )
            for slot in range(first + staying, first + zone.size)
        )
        return b.total(fitting), before


def _exactly(variable: Variable, value: int) -> Span:
    return Span(variable, value, value, value)


def _others(variable: Variable, index: int, now: int) -> list[Span]:
    low, high = variable.array.low[index], variable.array.high[index]
    # At its highest a number may leave no room for what the moves add.
    values = (
        dict.fromkeys((low, high, (now + high) // 2))
        if variable.type.form == "number"
        else range(low, high + 1)
    )
    before_setup = 0 if variable.name == "phase" else now
    return [_exactly(variable, n) for n in values if n not in (now, before_setup)][:_MOST_VALUES]


def _within(span: Span, index: int, start: Position | None) -> Expr:
    array = span.variable.array
    if span.outside:
        return b.ne(
            b.load(array, index), start[array.offset + index] if start else array.initial[0]
        )
    if span.among:
        return b.among(b.load(array, index), span.among)
    return b.within(b.load(array, index), span.low, span.high)


def _holds(stack: Zone, slot: int, card: Held) -> Expr:
    own = range(slot * stack.size, (slot + 1) * stack.size)
    return b.or_(*(b.eq(b.load(stack.array, n), card.kind) for n in own))


def _without(held: list[Held], kind: int, count: int) -> list[Held]:
    """The last go, since those that stay come first."""
    going = [n for n, card in enumerate(held) if card.kind == kind][::-1][:count]
    return [card for n, card in enumerate(held) if n not in going]
