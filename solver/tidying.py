"""Tidying a symbolic position, as the interpreter does after each move."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from ..grammar.core import Array, Program, Rows
from .logic import Value
from .memory import Cells, State
from .terms import Terms


def slots_in_order(terms: Terms, state: State, rows: Rows, holder: int) -> Iterator[Value]:
    for slot in range(holder * rows.size + 1, (holder + 1) * rows.size):
        if state[rows.columns[0][0]].load(slot) != 0:
            yield _not_less(terms, _cells(state, rows, slot - 1), _cells(state, rows, slot))


def tidied(terms: Terms, program: Program, state: State, fields: bool = True) -> State:
    """Nothing is sorted until a cell of it is read. Without `fields`, only stacks are tidied."""
    for rows in (rows for rows in program.rows if fields or rows.ordered):
        places = cache(partial(_places, terms, state, rows))
        state = state | {
            array: Cells(terms, array.size, partial(_cell, state, rows, places, array, width))
            for array, width in rows.columns
        }
    return state


def _cells(state: State, rows: Rows, slot: int) -> list[Value]:
    return [
        state[array].load(slot * width + n) for array, width in rows.columns for n in range(width)
    ]


def _not_less(terms: Terms, one: Sequence[Value], other: Sequence[Value]) -> Value:
    result: Value = 1
    for mine, theirs in zip(reversed(one), reversed(other), strict=True):
        result = terms.both(
            terms.at_most(theirs, mine), terms.either(terms.less(theirs, mine), result)
        )
    return result


def _places(terms: Terms, state: State, rows: Rows, holder: int) -> dict[int, Value]:
    """Where each slot that may hold a card goes, or -1 if it is empty."""
    kinds, run = state[rows.columns[0][0]], range(holder * rows.size, (holder + 1) * rows.size)
    used = {slot: terms.truth(kinds.load(slot)) for slot in run if kinds.load(slot) != 0}
    ahead: dict[int, list[Value]] = {slot: [] for slot in used}
    for one, other in ((one, other) for one in used for other in used if one < other):
        stays: Value = 1
        if not rows.ordered:
            stays = _not_less(terms, _cells(state, rows, one), _cells(state, rows, other))
        ahead[other].append(terms.both(used[one], stays))
        ahead[one].append(terms.both(used[other], terms.negate(stays)))
    return {slot: terms.ite(used[slot], terms.total(ahead[slot]), -1) for slot in used}


def _cell(
    state: State,
    rows: Rows,
    places: Callable[[int], dict[int, Value]],
    array: Array,
    width: int,
    index: int,
) -> Value:
    contents = state[array]
    slot, part = divmod(index, width)
    holder, place = divmod(slot, rows.size)
    value: Value = array.initial[index]
    for source, goes in places(holder).items():
        if (here := contents.terms.equal(goes, place)) != 0:
            value = contents.terms.ite(here, contents.load(source * width + part), value)
    return value
