"""The cells of a position as a move changes them. Compiled: see `subset`.

A log of the cells written makes tidying and undoing cost only as much as the move did.
"""

from __future__ import annotations

from .memory import Words
from .records import Board
from .subset import inline


def _store(m: Board, cell: int, value: int) -> None:
    logged = m.logged
    m.log[logged] = cell
    m.logged = logged + 1 - m.dirty[cell]
    m.dirty[cell] = 1
    m.cells[cell] = value


def store(m: Board, cell: int, value: int) -> None:
    _store(m, cell, value)


def store_within(m: Board, cell: int, value: int) -> int:
    """Whether the value is past the cell's bounds, which cuts the path."""
    if value < m.low[cell] or value > m.high[cell]:
        return 1
    _store(m, cell, value)
    return 0


@inline
def tidy(m: Board) -> None:
    touched = 0
    for n in range(m.logged):
        cell = m.log[n]
        if cell < m.size and m.cells[cell] != m.base[cell]:
            for each in range(m.first_run[cell], m.first_run[cell + 1]):
                m.untidy[m.cell_runs[each]] = 1
                touched = 1
    if touched:
        for number in range(m.run_count):
            if m.untidy[number]:
                m.untidy[number] = 0
                tidy_run(m, m.runs.at(number * 4))


def tidy_run(m: Board, run: Words) -> None:
    empty = m.run_cells.at(run[0])
    columns = run[2]
    cells = m.cells
    for number in range(run[1]):
        slot = empty.at((number + 1) * columns)
        for column in range(columns):
            m.seen[slot[column]] = 1
        if not cells[slot[0]]:
            for column in range(columns):
                if cells[slot[column]] != empty[column]:
                    _store(m, slot[column], empty[column])
            continue
        for _ in range(number):  # an insertion sort
            earlier = slot.at(-columns)
            if cells[earlier[0]] and (run[3] or not _greater(cells, slot, earlier, columns)):
                break
            for column in range(columns):
                value = cells[slot[column]]
                _store(m, slot[column], cells[earlier[column]])
                _store(m, earlier[column], value)
            slot = earlier


def _greater(cells: Words, slot: Words, other: Words, columns: int) -> int:
    for column in range(columns):
        if cells[slot[column]] != cells[other[column]]:
            return cells[slot[column]] > cells[other[column]]
    return 0


@inline
def undo(m: Board) -> None:
    for n in range(m.logged):
        cell = m.log[n]
        m.cells[cell] = m.base[cell]
        m.dirty[cell] = 0
    m.logged = 0


@inline
def commit(m: Board) -> None:
    """Makes the move for good."""
    for n in range(m.logged):
        cell = m.log[n]
        if cell < m.size:
            m.base[cell] = m.cells[cell]
    undo(m)
