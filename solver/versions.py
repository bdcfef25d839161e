"""Matching the cells of two versions of a game, by their names."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..grammar.core import Array, Position, Space
from ..grammar.model import Game
from .board import Board
from .bounds import Bounds
from .logic import Value
from .memory import Cells, State
from .terms import Terms
from .work import Undecided

_MISSING = -2  # a named value that the other version does not have


@dataclass(frozen=True, slots=True)
class Link:
    """`renamed` gives the other version's number for each named value, where they differ."""

    mine: Array
    theirs: Array
    renamed: tuple[int, ...] = ()

    @property
    def ends(self) -> tuple[int, int]:
        """Of what a cell may hold on either side."""
        low = min(*self.mine.low, *self.theirs.low, *self.renamed)
        return low, max(*self.mine.high, *self.theirs.high)

    @property
    def is_narrower(self) -> bool:
        """Whether the other version has less room."""
        mine, theirs = self.mine, self.theirs
        lows, highs = (
            map(operator.lt, mine.low, theirs.low),
            map(operator.gt, mine.high, theirs.high),
        )
        return any(lows) or any(highs)

    def _theirs(self, value: int) -> int:
        return self.renamed[value] if 0 <= value < len(self.renamed) else value

    def carry(self, terms: Terms, value: Value) -> Value:
        return terms.select(value, self._theirs) if self.renamed else value

    def read(self, position: Position, side: int) -> Sequence[int]:
        """The cells of either side, in the other version's numbers."""
        array = (self.mine, self.theirs)[side]
        cells = position[array.offset : array.offset + array.size]
        return [*map(self._theirs, cells)] if self.renamed and not side else cells


def linked(mine: Game, theirs: Game) -> list[Link]:
    if [card.name for card in mine.cards] != [card.name for card in theirs.cards]:
        raise Undecided("the versions list different cards")
    if mine.options.blanks or theirs.options.blanks:
        raise Undecided("versions are compared on their printed cards")
    others, links = {key: rest for key, *rest in _named(theirs)}, []
    for key, array, values in _named(mine):
        if key in others:
            other, named = others[key]
            assert isinstance(other, Array) and isinstance(named, tuple)
            if other.size != array.size:
                raise Undecided(f"the versions give {array.name} different sizes")
            renamed = tuple(named.index(v) if v in named else _MISSING for v in values)
            links.append(Link(array, other, () if named == values else renamed))
    return links


def _named(game: Game) -> Iterator[tuple[object, Array, tuple[str, ...]]]:
    variables = {variable.array: variable for variable in game.variables}
    values = {ambiguity.array: ambiguity.readings for ambiguity in game.ambiguities.values()}
    if game.waiting:
        values[game.waiting.action] = "", *game.waiting.actions
    for array in game.program.arrays:
        if variable := variables.get(array):
            yield (
                (array.name, variable.holder.form, variable.holder.name),
                array,
                variable.type.values,
            )
        elif array.space is Space.POSITION:
            yield array.name, array, values.get(array, ())


def carried(
    board: Board, game: Game, bounds: Bounds, links: Sequence[Link], any_value: bool
) -> tuple[list[Value], State, Value]:
    """The board as cells and a state of the other version, and whether it fits there.

    Cells that only the other version has hold their first values, or `any_value`.
    """
    terms, cells, fits = board.terms, list[Value](game.program.blank()), list[Value]()
    sources = {link.theirs: link for link in links}
    state: State = {}
    for array in game.program.arrays:
        values: Sequence[Value] = array.initial
        link = sources.get(array)
        if array.space is Space.POSITION and array.low != array.high:
            if link:
                values = [link.carry(terms, cell) for cell in board.read(link.mine)]
                fits += (terms.between(v, *bounds.ends(array, n)) for n, v in enumerate(values))
            elif any_value:
                ends = enumerate(zip(array.low, array.high, strict=True))
                values = [terms.variable((array.name, array.offset + n), *end) for n, end in ends]
            cells[array.offset : array.offset + array.size] = values
        state[array] = Cells(terms, array.size, values.__getitem__)
        if link and array.space is Space.POSITION and list(values) == board.read(link.mine):
            state[array] = board.state[link.mine]
    return cells, state, terms.all(fits)
