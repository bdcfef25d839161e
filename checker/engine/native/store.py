"""The positions of a native search, in arrays that grow for as long as the budget has room."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ....grammar.core import Position
from ..state_graph import Request
from .layout import KeyLayout
from .memory import Buffer, Bytes, Ints, Words
from .records import LOOK_AHEAD, RECENT_BITS, PositionSet
from .stepper import loops

_Buffer = TypeVar("_Buffer", bound=Buffer)

_FIRST_CAPACITY = 2**13
_GROWTH = 16  # untouched memory is free, so the arrays are seldom copied
_MARGIN = 2**24  # bytes, for what batches and memos take between two looks at the budget
_MOST_BITS = 32
_SMALL_BITS = 24  # below this the slots grow fourfold


class PositionStore:
    """Raises MemoryError where the budget, or the machine, has no room to go on."""

    def __init__(self, request: Request, layout: KeyLayout, pause: Callable[[], None]) -> None:
        """`pause` waits until no other thread is using the arrays."""
        self._request, self._layout, self._pause = request, layout, pause
        keys = [layout.pack(start) for start in request.starts]
        self.table = table = PositionSet()
        table.width, table.count, table.keeps_edges = layout.width, len(keys), request.edges
        self._capacity = max(_FIRST_CAPACITY, 2 * len(keys))
        table.keys = Words((self._capacity + LOOK_AHEAD) * table.width)
        table.parents, table.degrees = Ints(self._capacity), Ints(self._capacity)
        table.targets, self.flags = Ints(self._capacity), Bytes(self._capacity)
        table.fresh = Words(0)
        for number, key in enumerate(keys):
            table.parents[number] = number
            for n, word in enumerate(layout.words(key)):
                table.keys[number * table.width + n] = word
        self._index(self._capacity.bit_length())
        self._afforded = 0

    def position(self, number: int) -> Position:
        if not 0 <= number < self.table.count:
            raise IndexError(number)
        width = self.table.width
        return self._layout.unpack(self.table.keys.view[number * width : (number + 1) * width])

    def insert(self, batch: Words, end: int) -> None:
        """Takes the batch's moves, or as many as the search's limits allow."""
        table, request = self.table, self._request
        end = max(0, min(end, request.most_moves - table.moves))
        if request.edges and table.moves + end > len(table.targets.view):
            self._need(4 * table.moves)
            table.targets = _grown(table.targets, table.moves, 4 * (table.moves + end))
        if end + LOOK_AHEAD > len(table.fresh.view):
            table.fresh = Words(2 * end + LOOK_AHEAD, dense=True)
        loops(table.width).sift(table.address, batch.address, end)
        place = 0
        try:
            while True:
                table.stop_at = min(request.limit, self._capacity, self._crowded(), self._afforded)
                place = loops(table.width).insert(table.address, batch.address)
                if place < 0 or table.count >= request.limit:
                    return
                self._make_room()
        finally:
            table.moves += end if place < 0 else place

    def widen(self) -> None:
        table, old, new = self.table, self.table.width, self._layout.width
        self._need(8 * new * table.count)
        keys = Words((self._capacity + LOOK_AHEAD) * new, dense=True)
        for word in range(old):
            keys.view[word : table.count * new : new] = table.keys.view[
                word : table.count * old : old
            ]
        table.keys, table.width, self._afforded = keys, new, 0
        self._index(table.bits)

    def finish(self) -> None:
        self.table.slots = Ints(0)

    def _crowded(self) -> int:
        return (3 << self.table.bits) // 4

    def _make_room(self) -> None:
        table, count = self.table, self.table.count
        each = 8 * table.width + 5 + 4 * table.keeps_edges
        if count >= self._crowded():
            bits = table.bits + (2 if table.bits < _SMALL_BITS else 1)
            if bits > _MOST_BITS:
                raise MemoryError
            self._need((4 << bits) - (4 << table.bits))
            self._index(bits)
        room = self._room()
        if count >= self._capacity:
            self._need(8 * table.width * count)
            self._pause()
            capacity = min(_GROWTH * count, count + room // each)
            table.keys = _grown(
                table.keys, count * table.width, (capacity + LOOK_AHEAD) * table.width
            )
            table.parents = _grown(table.parents, count, capacity)
            table.degrees = _grown(table.degrees, count if table.keeps_edges else 0, capacity)
            self.flags, self._capacity = _grown(self.flags, count, capacity), capacity
        if room < each * LOOK_AHEAD:
            raise MemoryError
        self._afforded = count + min(room, _MARGIN // 2) // each

    def _index(self, bits: int) -> None:
        table = self.table
        table.slots, table.bits = Ints((1 << bits) + LOOK_AHEAD, dense=True), bits
        table.recent = Words(table.width << RECENT_BITS)  # all 0, the key of the first start
        loops(table.width).index(table.address, 0, table.count)

    def _need(self, size: int) -> None:
        if size > self._room():
            raise MemoryError

    def _room(self) -> int:
        return max(0, self._request.budget.room() - _MARGIN)


def _grown(buffer: _Buffer, used: int, length: int) -> _Buffer:
    grown = type(buffer)(length, dense=True)
    grown.view[:used] = buffer.view[:used]
    return grown
