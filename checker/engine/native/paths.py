"""Runs every path through one entry from one position. Compiled: see `subset`.

Paths are enumerated as the interpreter does it, by running again with the last open choice changed.
"""

from __future__ import annotations

from ..state_graph import HAS_CUT, HAS_MOVE
from .board import tidy, undo
from .memory import Words
from .records import (
    ABANDONED,
    DONE,
    FRUITLESS,
    FULL,
    MIX,
    MOST_OPTIONS,
    REMIX,
    SIGHTING_WORDS,
    TIRED,
    TOO_DEEP,
    WANTS_BITS,
    Machine,
)
from .subset import call, clear, lowest_bit


def _stir(state: int, value: int) -> int:
    state = (state ^ value) * MIX
    return (state ^ state >> 32) * REMIX + 1


def mark(m: Machine, site: int) -> None:
    m.path_hash = _stir(m.path_hash, site)
    m.taken &= 1 - m.barred[site]
    if m.stamps[site] != m.serial:
        m.stamps[site] = m.serial
        m.passed[m.passed_count] = site
        m.passed_count += 1


def cut(m: Machine, site: int) -> None:
    m.halted = 1
    if m.following:
        m.outcome |= HAS_CUT
        mark(m, site)
    else:
        m.path_hash = _stir(m.path_hash, site)


def replay(m: Machine, site: int) -> int:
    """The option to take at the next choice, or -1 if it is new and must `offer` and `decide`."""
    depth = m.depth
    if depth == m.known:
        return -1
    option = m.options[m.cursors[depth]]
    m.depth = depth + 1
    m.path_hash = _stir(m.path_hash, (option + 1) << 32 | site)
    return option


def offer(m: Machine, option: int) -> None:
    m.options[m.top] = option
    m.top = min(m.top + 1, MOST_OPTIONS)


def decide(m: Machine, site: int) -> int:
    """The first option offered, or -1 if there was none, which abandons the path."""
    first = m.ends[m.known]
    if m.top == first:
        m.halted = 1
        return -1
    m.cursors[m.known] = first
    m.known += 1
    m.ends[m.known] = m.top
    return replay(m, site)


def _advance(m: Machine) -> int:
    while m.known:
        last = m.known - 1
        m.cursors[last] += 1
        if m.cursors[last] < m.top:
            return 1
        m.known = last
        m.top = m.ends[last]
    return 0


def unpack(m: Machine, key: Words) -> None:
    """Neighbours in the queue are much alike, so only the bits that differ are visited."""
    base = m.base
    for word in range(m.width):
        changed = key[word] ^ m.loaded[word]
        m.loaded[word] = key[word]
        while changed:
            bit = word * 64 + lowest_bit(changed)
            changed &= changed - 1
            cell = m.bit_cells[bit]
            low = m.low[cell]
            value = ((base[cell] - low) ^ m.bit_values[bit]) + low
            base[cell] = value
            m.cells[cell] = value


def _pack(m: Machine, key: Words) -> int:
    """Changes `key` as the path changed the cells. Returns whether it lacks a bit to do so."""
    changes = 1
    for n in range(m.logged):
        cell = m.log[n]
        if cell >= m.size:
            continue
        m.seen[cell] = 1  # which bits change depends on what the cell held
        old = m.base[cell]
        new = m.cells[cell]
        if old == new:
            continue
        changes += _stir(_stir(cell * REMIX, old), new)
        changed = (old - m.low[cell]) ^ (new - m.low[cell])
        while changed and m.taken:
            place = m.places[cell * 64 + lowest_bit(changed)] - 1
            if place < 0:
                m.wanted_cell = cell
                m.wanted_bits = changed
                return 1
            key[place >> 6] ^= 1 << (place & 63)
            changed &= changed - 1
    m.path_hash = _stir(m.path_hash, changes)
    return 0


def _begin(m: Machine, entry: int, key: Words) -> None:
    unpack(m, key)
    clear(m.seen, m.size)
    m.following = entry >= m.probes
    m.outcome = 0
    m.fruitless = 0
    m.way = entry
    m.serial += 1
    m.passed_count = 0
    m.known = 0
    m.top = 0


def _report(m: Machine, entry: int) -> None:
    for n in range(m.passed_count):
        if not m.sated[m.passed[n]]:
            sighting = m.sightings.at(m.sighted * SIGHTING_WORDS)
            sighting[0] = m.passed[n]
            sighting[1] = entry
            sighting[2] = m.next
            sighting[3] = m.way
            m.sighted += 1


def follow(m: Machine, entry: int, key: Words) -> int:
    """Adds the entry's moves to the batch. Unless it returns DONE, it can be called to go on."""
    if not m.resuming:
        _begin(m, entry, key)
    m.resuming = 1
    while True:
        if m.filled >= m.room or m.sighted >= m.sighting_room:
            return FULL
        if not m.fuel:
            return TIRED
        m.fuel -= 1
        m.halted = m.abandoned
        m.taken = m.following
        m.depth = 0
        m.path_hash = 0
        call(m.run, m, m.cells, entry)
        if m.abandoned:
            return ABANDONED
        lacking = 0
        if not m.halted:
            move = m.batch.at(m.filled * (m.width + 1))
            for word in range(m.width):
                move[word] = key[word]
            move[m.width] = m.next
            tidy(m)
            lacking = _pack(m, move)
            if m.taken and not lacking:
                m.filled += 1
                m.outcome |= HAS_MOVE
            elif m.following and not m.taken:
                m.outcome |= HAS_CUT
        undo(m)
        if lacking:
            return WANTS_BITS
        if m.top == MOST_OPTIONS:
            return TOO_DEEP
        m.fruitless += m.halted | 1 - m.taken
        if m.fruitless > m.most_fruitless:
            return FRUITLESS
        m.way = _stir(m.way * MIX, m.path_hash)
        if not _advance(m):
            _report(m, entry)
            m.resuming = 0
            return DONE
