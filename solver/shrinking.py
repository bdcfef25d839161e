"""Making a witness plain: the first readings, the fewest and simplest cards, the usual values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ..grammar.core import Array, Space
from . import sets
from .classes import plainest_first
from .logic import Term, Value
from .model import Model
from .search import Search
from .work import Spent, Undecided

Cell = tuple[Value, int]  # and its plain value


def shrink(search: Search, model: Model) -> Model:
    shrinker = _Shrinker(search, model)
    with suppress(Undecided, Spent):
        shrinker.run()
    return shrinker.model


class _Shrinker:
    """Each step fixes what it has gained for good, so the most important come first."""

    def __init__(self, search: Search, model: Model) -> None:
        self.model, self._search = model, search
        self._board, self._terms = search.board, search.board.terms
        self._game = search.board.game
        self._kinds = plainest_first(self._game)
        self._done: set[Term] = set()

    def run(self) -> None:
        # Mending a broken invariant brings in variables that were not there before.
        while new := {v for v in self.model.chosen if v in self._board.plain} - self._done:
            self._done |= new
            offsets = {self._board.offsets[v] for v in new if v in self._board.offsets}
            slots = list(self._slots(offsets))
            groups = [group for group in self._groups(offsets, new, slots) if group]
            for cell, plain in self._settle(groups):
                if (cell, plain) in slots:
                    self._simplify(cell)
                else:
                    self._lessen(cell, plain)

    def _cells(self, offsets: set[int], array: Array, indexes: Sequence[int]) -> list[Cell]:
        chosen = [array.offset + n for n in indexes if array.offset + n in offsets]
        return [(self._board.cells[offset], self._board.base[offset]) for offset in chosen]

    def _slots(self, offsets: set[int]) -> Iterator[Cell]:
        """The last slot of every holder first, since no field should be fuller than it need be."""
        for rows in self._game.program.rows:
            kinds = rows.columns[0][0]
            for slot in reversed(range(rows.size)):
                yield from self._cells(offsets, kinds, range(slot, kinds.size, rows.size))

    def _groups(self, offsets: set[int], new: set[Term], slots: list[Cell]) -> Iterator[list[Cell]]:
        game, cells = self._game, partial(self._cells, offsets)
        readings = [ambiguity.array for ambiguity in game.ambiguities.values()]
        piles = [zone for zone in game.zones.values() if zone.form == "pile"]
        yield [cell for array in readings for cell in cells(array, [0])]
        yield slots
        for zone in sorted(piles, key=lambda zone: zone.name == "decklist"):
            for first in range(0, zone.array.size, zone.size):
                yield cells(zone.array, [first + kind - 1 for kind in reversed(self._kinds)])
        met = {*readings, *(zone.array for zone in game.zones.values())}
        for array in game.program.arrays:
            if array.space is Space.POSITION and array not in met:
                yield cells(array, range(array.size))
        for table in self._board.tables.values():
            yield [(v, self._board.plain[v]) for v in table if isinstance(v, Term) and v in new]

    def _try(self, flag: Value) -> bool:
        if not self.model.value(flag):
            model = self._search.solve(flag) if flag != 0 else None
            if model is None:
                return False
            self.model = model
        self._search.add(flag)
        return True

    def _settle(self, groups: list[list[Cell]], failed: bool = False) -> list[Cell]:
        """Makes as many cells plain as it can, by halves, and returns the others."""
        terms = self._terms
        if not groups:
            return []
        plain = [terms.all([terms.equal(*cell) for cell in group]) for group in groups]
        if not failed and self._try(terms.all(plain)):
            return []
        if len(groups) == 1:
            return (
                groups[0] if len(groups[0]) == 1 else self._settle([[c] for c in groups[0]], True)
            )
        odd = self._settle(groups[: len(groups) // 2])
        return odd + self._settle(groups[len(groups) // 2 :], failed=not odd)

    def _lessen(self, cell: Value, plain: int) -> None:
        def near(distance: int) -> Value:
            return self._terms.between(cell, plain - distance, plain + distance)

        self._bisect(near, lambda: abs(self.model.value(cell) - plain))

    def _simplify(self, cell: Value) -> None:
        def among(count: int) -> Value:
            return self._terms.within(cell, sets.of([0, *self._kinds[:count]]))

        self._bisect(among, lambda: [0, *self._kinds].index(self.model.value(cell)))

    def _bisect(self, within: Callable[[int], Value], now: Callable[[], int]) -> None:
        """The least measure is often 1, so the steps start small."""
        least = 1
        while least < now():
            middle = min(2 * least - 1, (least + now()) // 2)
            if not self._try(within(middle)):
                least = middle + 1
        self._search.add(within(now()))
