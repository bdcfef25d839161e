"""The set of positions met: open addressing, with each probe fetched well ahead. Compiled."""

from __future__ import annotations

from .memory import Words
from .records import LOOK_AHEAD, MIX, RECENT_BITS, REMIX, PositionSet
from .subset import prefetch

_SLOT = 2**32 - 1
_KEY_AHEAD = LOOK_AHEAD // 2
_LIKELY_SLOTS = 3


def _hash(table: PositionSet, key: Words) -> int:
    state = 0
    for word in range(table.width):
        state = (state ^ key[word]) * MIX
        state ^= state >> 32
    return state * REMIX >> 32


def _same(table: PositionSet, key: Words, other: Words) -> int:
    differing = 0
    for word in range(table.width):
        differing |= key[word] ^ other[word]
    return differing == 0


def sift(table: PositionSet, batch: Words, end: int) -> None:
    """Most repeats come soon after the first, and a small table can drop them without a branch."""
    count = 0
    for n in range(end):
        move = batch.at(n * (table.width + 1))
        hashed = _hash(table, move)
        recent = table.recent.at((hashed >> 32 - RECENT_BITS) * table.width)
        table.fresh[count] = hashed << 32 | n
        count += 1 - _same(table, move, recent) | table.keeps_edges
        for word in range(table.width):
            recent[word] = move[word]
    table.fresh_count = count
    table.cursor = 0


def _send_for(table: PositionSet, fresh: Words) -> None:
    """Fetches the slot of a move far ahead, and the key that a nearer one will be compared with."""
    prefetch(table.slots.at(fresh[LOOK_AHEAD] >> 64 - table.bits))
    hashed = fresh[_KEY_AHEAD] >> 32
    likely = table.slots.at(hashed >> 32 - table.bits)
    number = _SLOT
    for n in range(_LIKELY_SLOTS):
        number = min(number, (likely[n] ^ hashed << table.bits) - 1 & _SLOT)
    prefetch(table.keys.at(number * (number < table.count) * table.width))


def insert(table: PositionSet, batch: Words) -> int:
    """Stores the sifted moves. Returns the place of one that would pass `stop_at`, or else -1."""
    slots = table.slots
    keys = table.keys
    bits = table.bits
    mask = (1 << bits) - 1
    for cursor in range(table.cursor, table.fresh_count):
        _send_for(table, table.fresh.at(cursor))
        place = table.fresh[cursor] & _SLOT
        hashed = table.fresh[cursor] >> 32
        move = batch.at(place * (table.width + 1))
        slot = hashed >> 32 - bits
        tag = hashed << bits & _SLOT
        while True:
            held = slots[slot]
            if not held:
                number = table.count
                if number >= table.stop_at:
                    table.cursor = cursor
                    return place
                table.count = number + 1
                slots[slot] = tag | number + 1
                table.parents[number] = move[table.width]
                for word in range(table.width):
                    keys[number * table.width + word] = move[word]
                break
            number = (held ^ tag) - 1
            if number < mask and _same(table, move, keys.at(number * table.width)):
                break
            slot = slot + 1 & mask
        if table.keeps_edges:
            table.targets[table.moves + place] = number
            table.degrees[move[table.width]] += 1
    return -1


def index(table: PositionSet, first: int, end: int) -> None:
    """Enters stored positions in fresh slots."""
    slots = table.slots
    bits = table.bits
    for number in range(first, end):
        ahead = table.keys.at((number + LOOK_AHEAD) * table.width)
        prefetch(slots.at(_hash(table, ahead) >> 32 - bits))
        hashed = _hash(table, table.keys.at(number * table.width))
        slot = hashed >> 32 - bits
        while slots[slot]:
            slot = slot + 1 & (1 << bits) - 1
        slots[slot] = hashed << bits | number + 1
