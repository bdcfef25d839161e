"""Sets up the part of a machine that every native use of a game has."""

from __future__ import annotations

from itertools import accumulate, chain

from ....grammar.core import Position, Program, Space
from ....grammar.model import Game
from .memory import Bytes, Words
from .records import Board


def set_up(m: Board, game: Game, position: Position, scratch: int) -> None:
    arrays = [array for array in game.program.arrays if array.space is Space.POSITION]
    m.size, m.seats = len(position), len(game.seats)
    m.turn_cell, m.over_cell = (game.variable(name).array.offset for name in ("turn", "over"))
    m.low = Words.of([bound for array in arrays for bound in array.low])
    m.high = Words.of([bound for array in arrays for bound in array.high])
    cells = m.size + scratch
    m.base = Words.of([*position, *[0] * scratch])
    m.cells = Words.of([*m.base.view, *[0] * (m.size // 8 + 1)])
    m.seen = m.cells.at(cells).as_bytes()
    m.dirty, m.log = Bytes(cells), Words(cells + 1)
    _list_slot_runs(m, game.program)


def _list_slot_runs(m: Board, program: Program) -> None:
    runs: list[int] = []
    run_cells: list[int] = []
    runs_of: list[list[int]] = [[] for _ in range(m.size)]
    for rows in program.rows:
        columns = [(array, width, n) for array, width in rows.columns for n in range(width)]
        for holder in range(rows.holders):
            slots = range(holder * rows.size, (holder + 1) * rows.size)
            cells = [a.offset + slot * width + n for slot in slots for a, width, n in columns]
            for cell in cells:
                runs_of[cell].append(len(runs) // 4)
            runs += len(run_cells), rows.size, len(columns), rows.ordered
            run_cells += [array.initial[n] for array, _, n in columns] + cells
    m.runs, m.run_count, m.run_cells = Words.of(runs), len(runs) // 4, Words.of(run_cells)
    m.first_run = Words.of(list(accumulate(map(len, runs_of), initial=0)))
    m.cell_runs = Words.of(list(chain.from_iterable(runs_of)))
    m.untidy = Bytes(m.run_count)
