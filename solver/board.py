"""Every position that a move may start from, as one symbolic position."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence, Set

from ..grammar.core import Array, Position, Rows, Space
from ..grammar.model import Game, Zone
from .bounds import Bounds
from .classes import sample_kinds
from .goals import Given
from .logic import Term, Value
from .memory import Cells, Contents, Opaque, State, Uninterpreted
from .model import Model
from .results import Tables
from .terms import Terms
from .tidying import slots_in_order

_FEW_CELLS = 4
_BOXED = 2  # with no more slots than this, a deck list is the box and perhaps some blank cards


class Board:
    """With `slots`, each field has at most that many cards more than in the position `base`.
    The piles `few` hold only some sample kinds. With `first_seat`, it is that seat's turn.

    `musts` are conditions that every position meets. They are asserted only when z3 breaks one.
    """

    def __init__(
        self,
        terms: Terms,
        game: Game,
        bounds: Bounds,
        slots: int | None,
        given: Given | None,
        few: Set[str],
        first_seat: bool,
    ) -> None:
        self.terms, self.game, self.slots, self._bounds = terms, game, slots, bounds
        self.base = given.position if given else game.program.blank()
        self.whole = True  # it leaves out no position
        self.plain: dict[Term, int] = {}
        self.offsets: dict[Term, int] = {}
        self.musts: list[Value] = []
        self.cells: list[Value] = list(self.base)
        self.tables: dict[Array, list[Value]] = {}
        for array in game.program.arrays:
            if array.space is Space.POSITION:
                self._free(array, given)
            elif array.space is Space.TABLE and array.low != array.high:
                cells = range(array.size)
                self.tables[array] = [self._variable(array, n, array.initial[n]) for n in cells]
        if first_seat:
            self._fix(game.variable("turn").array.offset)
        if game.deck_rules and slots is not None and slots <= _BOXED:
            zone = game.zones["decklist"]
            for n in range(zone.array.size):
                if game.cards[n % zone.size].origin == "game":
                    self._fix(zone.array.offset + n)
        samples = sample_kinds(game) if few else ()
        for zone in (game.zones[name] for name in few):
            for n in range(zone.array.size):
                if n % zone.size + 1 not in samples:
                    self._fix(zone.array.offset + n)
        self._limit_waiting(slots)
        for rows in reversed(game.program.rows):
            self._pack(rows, slots)
        for zone in game.zones.values():
            if zone.top:
                self._remember(zone, zone.top, slots)
        self._state: State = {}
        # Slots keep their places in a given position, so that it can be compared with the answer.
        self.sorted = [] if given else list(self._sorted())

    def _variable(self, array: Array, n: int, plain: int) -> Value:
        name = array.space, array.offset + n
        variable = self.terms.variable(name, *self._bounds.ends(array, n))
        if isinstance(variable, Term):
            self.plain[variable] = plain
        return variable

    def _free(self, array: Array, given: Given | None) -> None:
        for n, offset in enumerate(range(array.offset, array.offset + array.size)):
            if given is None or offset in given.free:
                self.cells[offset] = variable = self._variable(array, n, self.base[offset])
                if isinstance(variable, Term):
                    self.offsets[variable] = offset

    def _fix(self, offset: int) -> None:
        self.whole = self.whole and isinstance(self.cells[offset], int)
        self.cells[offset] = self.base[offset]

    def _only_if(self, condition: Value, offset: int, empty: int) -> None:
        cell = self.cells[offset]
        if isinstance(cell, Term):
            self.cells[offset] = self.terms.ite(condition, cell, empty)
        elif cell != empty:
            self.musts.append(condition)

    def _close_up(self, kinds: range, most: int | None) -> Iterator[Value]:
        """Puts the empty cells of a run last, and yields whether each is in use."""
        used = sum(self.base[offset] != 0 for offset in kinds)
        before: Value = 1
        for n, offset in enumerate(kinds):
            if most is not None and n >= used + most:
                self._fix(offset)
            self._only_if(before, offset, 0)
            before = self.terms.truth(self.cells[offset])
            yield before

    def _pack(self, rows: Rows, slots: int | None) -> None:
        most = slots and (max(1, slots // 2) if rows.ordered else slots)
        for holder in range(rows.holders):
            first = rows.columns[0][0].offset + holder * rows.size
            for n, used in enumerate(self._close_up(range(first, first + rows.size), most)):
                for array, width in rows.columns[1:]:
                    start = (holder * rows.size + n) * width
                    for cell in range(start, start + width):
                        self._only_if(used, array.offset + cell, array.initial[cell])

    def _remember(self, zone: Zone, top: Array, slots: int | None) -> None:
        terms, depth = self.terms, top.size // zone.holder.count
        for holder in range(zone.holder.count):
            run = range(top.offset + holder * depth, top.offset + (holder + 1) * depth)
            counts = [0, *self.read(zone.array)[holder * zone.size : (holder + 1) * zone.size]]
            for n, used in enumerate(self._close_up(run, slots and slots // 4)):
                kind = self.cells[run[n]]
                same = terms.total(terms.equal(kind, self.cells[at]) for at in run[: n + 1])
                enough = terms.at_most(same, terms.select(kind, counts.__getitem__))
                self.musts.append(terms.implies(used, enough))

    def _limit_waiting(self, slots: int | None) -> None:
        waiting = self.game.waiting
        if waiting is None:
            return
        run = range(waiting.action.offset, waiting.action.offset + waiting.depth)
        for n, used in enumerate(self._close_up(run, slots and max(1, slots // 2))):
            owned = [(array, n) for array in (waiting.actor, waiting.answers)]
            for cell in range(n * waiting.width, (n + 1) * waiting.width):
                owned += [(array, cell) for array in (waiting.value, waiting.zone, waiting.holder)]
                for tags in waiting.tags.values():
                    step = waiting.depth * waiting.width
                    owned += [(tags, at) for at in range(cell, tags.size, step)]
            for array, cell in owned:
                self._only_if(used, array.offset + cell, array.initial[cell])

    def _sorted(self) -> Iterator[Value]:
        for rows in self.game.program.rows:
            for holder in range(0 if rows.ordered else rows.holders):
                yield from slots_in_order(self.terms, self.state, rows, holder)

    def read(self, array: Array) -> list[Value]:
        return self.cells[array.offset : array.offset + array.size]

    @property
    def state(self) -> State:
        """Compiling a question may have added scratch arrays since it was last asked for."""
        if len(self._state) != len(self.game.program.arrays):
            self._state = {
                array: self._state.get(array) or self._contents(array)
                for array in self.game.program.arrays
            }
        return self._state

    def _contents(self, array: Array) -> Contents:
        cells: Sequence[Value] = self.tables.get(array, array.initial)
        if array.space is Space.POSITION:
            cells = self.read(array)
        pile = any(zone.array is array and zone.form == "pile" for zone in self.game.zones.values())
        return Cells(self.terms, array.size, cells.__getitem__, pile)

    def position(self, model: Model) -> Position:
        """The interpreter knows only the real bounds, so a lifted amount is brought within them."""
        cells = [model.value(cell) for cell in self.cells]
        for array in self._bounds.lifted:
            for n, at in enumerate(range(array.offset, array.offset + array.size)):
                cells[at] = min(max(array.low[n], cells[at]), array.high[n])
        return tuple(cells)

    def printed(self, model: Model) -> Tables:
        return tuple((array, (*map(model.value, cells),)) for array, cells in self.tables.items())


def unknown_contents(
    terms: Terms, game: Game, bounds: Bounds, array: Array, name: Hashable
) -> Contents:
    """What an array may hold in the middle of a move."""
    if any(zone.array is array and zone.form == "pile" for zone in game.zones.values()):
        return Opaque(terms, (name, array.offset), bounds.most(array))

    if array.size > _FEW_CELLS and array.space is not Space.TABLE:
        ends = [end for n in range(array.size) for end in bounds.ends(array, n)]
        if array is not game.me and len(set(ends)) <= 2:
            return Uninterpreted(terms, (name, array.space, array.offset), min(ends), max(ends))

    def cell(n: int) -> Value:
        ends = (0, len(game.seats) - 1) if array is game.me else bounds.ends(array, n)
        return terms.variable((name, array.space, array.offset + n), *ends)

    return Cells(terms, array.size, cell)
