"""The sorts of card that a game's columns tell apart."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..grammar.core import Array
from ..grammar.model import Column, Game
from . import sets
from .logic import Value
from .memory import State
from .results import Tables
from .terms import Terms

_MOST_THRESHOLDS = 9
_SAMPLE_KINDS = 6


@dataclass(frozen=True, slots=True, eq=False)
class CardClass:
    """The cards whose cell `kind * stride + offset` of the table is in `values`; or all of them."""

    text: str
    table: Array | None = None
    values: int = 0
    stride: int = 1
    offset: int = 0
    is_type: bool = False


class Classes:
    """`all` has the widest first, and `bits` says by kind which of them a card is in."""

    def __init__(self, terms: Terms, game: Game) -> None:
        self._terms = terms
        self._kinds = range(1, len(game.cards) + 1)
        found: dict[object, CardClass] = {}
        blanks = any(card.origin == "blank" for card in game.cards)
        columns = sorted(game.columns.values(), key=lambda column: column.type.form != "enum")
        for sort in [CardClass("a card"), *(s for column in columns for s in _classes(column))]:
            members = self._members(sort, ())
            if members or blanks or sort.table is None:
                found.setdefault(sort if blanks else members, sort)
        self.all = sorted(found.values(), key=lambda sort: -len(self._members(sort, ())))
        self.types = [sort for sort in self.all if sort.is_type]
        self.bits: list[int] = []
        self._rows: dict[int, list[int]] = {}
        self._tables: Tables | None = None
        self.print(())

    def _members(self, sort: CardClass, tables: Tables) -> tuple[int, ...]:
        if sort.table is None:
            return tuple(self._kinds)
        cells = dict(tables).get(sort.table, sort.table.initial)[sort.offset :: sort.stride]
        return tuple(kind for kind in self._kinds if sets.has(sort.values, cells[kind]))

    def print(self, tables: Tables) -> bool:
        """Says what the blank cards are. Returns whether that is news."""
        if tables == self._tables:
            return False
        self._tables, self.bits = tables, [0] * (len(self._kinds) + 1)
        self._rows = {}
        for n, sort in enumerate(self.all):
            for kind in self._members(sort, tables):
                self.bits[kind] |= 1 << n
        return True

    def members(self, number: int) -> list[int]:
        """For each kind from 1, whether it is in that class."""
        if number not in self._rows:
            self._rows[number] = [bits >> number & 1 for bits in self.bits[1:]]
        return self._rows[number]

    def table(self, array: Array) -> tuple[int, ...]:
        return dict(self._tables or ()).get(array, array.initial)

    def has(self, sort: CardClass, state: State, kind: Value) -> Value:
        terms = self._terms
        if sort.table is None or kind == 0:
            return terms.truth(kind)
        cell = state[sort.table].load(terms.linear([(kind, sort.stride)], sort.offset))
        return terms.both(terms.truth(kind), terms.within(cell, sort.values))


def _classes(column: Column) -> Iterator[CardClass]:
    name, type, table = column.name, column.type, column.array
    every = sets.span(sets.LEAST, sets.MOST)
    if type.form == "enum":
        for n, value in enumerate(type.values):
            yield CardClass(f"a card that is {value}", table, sets.only(n), is_type=True)
            yield CardClass(f"a card that is not {value}", table, every & ~sets.only(n))
    elif type.form == "set":
        for n, value in enumerate(type.values):
            yield CardClass(f"a card with {value}", table, sets.YES, len(type.values), n)
            yield CardClass(f"a card without {value}", table, sets.NO, len(type.values), n)
    else:
        yield CardClass(f"a card with {name}", table, every & ~sets.NO)
        yield CardClass(f"a card without {name}", table, sets.NO)
    if type.form == "number":
        for most in range(max(1, type.low), min(type.high, _MOST_THRESHOLDS)):
            yield CardClass(f"a card with {name} up to {most}", table, sets.span(sets.LEAST, most))


def plainest_first(game: Game) -> list[int]:
    """The card kinds. One that says less, or has more copies, is easier to come by and to read."""

    def oddness(kind: int) -> tuple[object, ...]:
        card = game.cards[kind - 1]
        said = [len(v) if isinstance(v, tuple) else 1 for v in card.values.values() if v]
        return card.origin == "blank", card.todo, not card.copies, sum(said), -card.copies

    return sorted(range(1, len(game.cards) + 1), key=oddness)


def sample_kinds(game: Game) -> set[int]:
    """A few plain kinds, which between them show as many of the types and keywords as may be."""
    kinds, shown = set[int](), set[object]()
    for kind in plainest_first(game):
        marks: set[object] = {"any"}
        for name, cell in game.cards[kind - 1].values.items():
            if cell and game.columns[name].type.form in ("enum", "flag", "set"):
                marks |= {(name, each) for each in (cell if isinstance(cell, tuple) else [cell])}
        if len(kinds) < _SAMPLE_KINDS and (len(kinds) < 2 or marks - shown):
            kinds.add(kind)
            shown |= marks
    return kinds
