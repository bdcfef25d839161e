"""The set of positions met: open addressing, with each probe fetched well ahead. Compiled."""

from __future__ import annotations

from rulelawyer.checker.native.memory import Words
from rulelawyer.checker.native.records import LOOK_AHEAD, MIX, REMIX, Table
from rulelawyer.checker.native.subset import prefetch

_SLOT = 2**32 - 1


def _hash(table: Table, key: Words) -> int:
    state = 0
    for word in range(table.width):
        state = (state ^ key[word]) * MIX
        state ^= state >> 32
    return state * REMIX >> 32


def _same(table: Table, key: Words, other: Words) -> int:
    differing = 0
    for word in range(table.width):
        differing |= key[word] ^ other[word]
    return differing == 0


def insert(table: Table, batch: Words, first: int, end: int) -> int:
    """Returns where in the batch it stopped, which is early if a position would pass `stop_at`."""
    slots = table.slots
    keys = table.keys
    bits = table.bits
    mask = (1 << bits) - 1
    count = table.count
    for n in range(first, end):
        prefetch(
            slots.at(_hash(table, batch.at((n + LOOK_AHEAD) * (table.width + 1))) >> 32 - bits)
        )
        move = batch.at(n * (table.width + 1))
        hashed = _hash(table, move)
        slot = hashed >> 32 - bits
        tag = hashed << bits & _SLOT
        while True:
            held = slots[slot]
            if not held:
                if count >= table.stop_at:
                    table.count = count
                    table.moves += n - first
                    return n
                number = count
                count += 1
                slots[slot] = tag | count
                table.parents[number] = move[table.width]
                for word in range(table.width):
                    keys[number * table.width + word] = move[word]
                break
            number = (held ^ tag) - 1
            if number < mask and _same(table, move, keys.at(number * table.width)):
                break
            slot = slot + 1 & mask
        if table.keeps_edges:
            table.targets[table.moves + n - first] = number
            table.degrees[move[table.width]] += 1
    table.count = count
    table.moves += end - first
    return end


def index(table: Table, first: int, end: int) -> None:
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
