"""Tidies fields and stacks after a move, so that equal positions are equal."""

from __future__ import annotations

from ...grammar.core import Position, Rows


class Slots:
    """One field or stack, of all its holders."""

    def __init__(self, rows: Rows) -> None:
        self._runs = [_SlotRun(rows, holder) for holder in range(rows.holders)]
        self._spans: list[slice] = []
        for start, size in sorted((array.offset, array.size) for array, _ in rows.columns):
            joins = self._spans and self._spans[-1].stop == start
            self._spans.append(slice(self._spans.pop().start if joins else start, start + size))

    def differ(self, one: Position, other: Position) -> bool:
        return any(one[span] != other[span] for span in self._spans)

    def tidy(self, cells: list[int], before: Position | None = None) -> None:
        for run in self._runs:
            run.tidy(cells, before)


class _SlotRun:
    """The slots of one holder's field or stack."""

    def __init__(self, rows: Rows, holder: int) -> None:
        self._size, self._ordered = rows.size, rows.ordered
        self._slices: list[slice] = []
        empty = []
        for array, width in rows.columns:
            first = array.offset + holder * rows.size * width
            for cell in range(width):
                self._slices.append(slice(first + cell, first + rows.size * width, width))
                empty.append(array.initial[cell])
        self._empty = tuple(empty)

    def tidy(self, cells: list[int], before: Position | None = None) -> None:
        """`before` is a tidy position; where nothing differs from it there is nothing to do."""
        columns = [tuple(cells[part]) for part in self._slices]
        if before is not None and columns == [before[part] for part in self._slices]:
            return
        slots = [slot for slot in zip(*columns, strict=True) if slot[0]]
        if not self._ordered:
            slots.sort(reverse=True)
        slots += [self._empty] * (self._size - len(slots))
        for part, column in zip(self._slices, zip(*slots, strict=True), strict=True):
            cells[part] = column
