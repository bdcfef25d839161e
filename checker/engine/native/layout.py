"""Which bit of a key means what.

A key says how a position differs from the first start. A bit of a cell gets a place in the key only
when the search first sees it change, so a key is as short as the positions really met allow, and
older keys stay true because their new bit is 0.
"""

from __future__ import annotations

from collections.abc import Iterator

from ....grammar.core import Position
from .memory import Ints, Words

_WORD = 2**64 - 1


class KeyLayout:
    def __init__(self, origin: Position, low: list[int], context_cells: set[int]) -> None:
        self.origin = origin
        self.places = Ints(64 * len(origin))
        self.bit_cells = Words(64 * len(origin))
        self.bit_values = Words(64 * len(origin))
        self.used = Words(2 * len(origin))
        self.context_mask = Words(2 * len(origin))
        self._low = low
        self._context_cells = context_cells
        self._bits = 0

    @property
    def width(self) -> int:
        """In words. Wide keys get room to spare, since widening copies them all."""
        words = max(1, -(-self._bits // 64))
        step = 1 << max(0, words.bit_length() - 3)
        return -(-words // step) * step

    def admit(self, cell: int, bits: int) -> None:
        for bit in _ones(bits):
            if not self.places[64 * cell + bit]:
                place, self._bits = self._bits, self._bits + 1
                self.places[64 * cell + bit] = place + 1
                self.bit_cells[place], self.bit_values[place] = cell, _signed(1 << bit)
                self.used[place // 64] |= _signed(1 << place % 64)
                if cell in self._context_cells:
                    self.context_mask[place // 64] |= _signed(1 << place % 64)

    def pack(self, position: Position) -> int:
        """The key as one number, admitting whatever bits it needs."""
        key = 0
        for cell, (first, value) in enumerate(zip(self.origin, position, strict=True)):
            if first != value:
                changed = (first - self._low[cell]) ^ (value - self._low[cell])
                self.admit(cell, changed)
                key += sum(1 << self.places[64 * cell + bit] - 1 for bit in _ones(changed))
        return key

    def words(self, key: int) -> list[int]:
        return [_signed(key >> 64 * word & _WORD) for word in range(self.width)]

    def unpack(self, words: memoryview) -> Position:
        cells = list(self.origin)
        for number, word in enumerate(words):
            for bit in _ones(word):
                cell, value = self.bit_cells[64 * number + bit], self.bit_values[64 * number + bit]
                cells[cell] = ((cells[cell] - self._low[cell]) ^ value) + self._low[cell]
        return tuple(cells)


def _ones(word: int) -> Iterator[int]:
    word &= _WORD
    while word:
        yield (word & -word).bit_length() - 1
        word &= word - 1


def _signed(word: int) -> int:
    return word - 2**64 if word >= 2**63 else word
