"""Lists the moves from a stretch of positions, running the rules as seldom as it can. Compiled.

A move reads few of a position's cells, and does the same wherever those cells are the same. So each
group (an entry on one seat's turn) has a mask of the bits that it has ever read or written, and its
moves are remembered, as bits to flip, under the position's masked key. A mask may grow while older
memos stay true: a key that matches one under the wider mask matches it under the narrower too.

A context is the cells that decide which entries are enabled, and lists their groups.
"""

from __future__ import annotations

from ..state_graph import OVER
from .memory import Words
from .records import (
    CONTEXTS,
    DELTA_WORDS,
    DONE,
    KNOWN_DELTA_BITS,
    MIX,
    MOST_REMEMBERED,
    PLANNED,
    REMIX,
    Machine,
)
from .subset import call, lowest_bit, prefetch

# A memo is a word and then a masked key. The word holds, from the top: the group plus the epoch,
# where its deltas start, the position's flags, and how many deltas there are.
_TAG_SHIFT = 36
_START_SHIFT = 14
_FLAGS_SHIFT = 12
_LOW = 2**32 - 1
_COPIED_BLINDLY = 2  # cheaper than a branch on how many moves there are


def _masked_hash(m: Machine, key: Words, mask: Words, seed: int) -> int:
    state = seed * REMIX
    for word in range(m.width):
        state ^= key[word] & mask[word]
        state = (state ^ state >> 29) * MIX
    return state


def _matches(m: Machine, key: Words, mask: Words, stored: Words) -> int:
    differing = 0
    for word in range(m.width):
        differing |= key[word] & mask[word] ^ stored[word]
    return differing == 0


def _context(m: Machine, key: Words) -> Words:
    """1 + the number of groups, the position's flags, the masked key, and each group and entry."""
    slot = _masked_hash(m, key, m.context_mask, 0) >> 48
    while True:
        context = m.contexts.at((slot & CONTEXTS - 1) * (2 + m.width + m.entries))
        if not context[0]:
            learn_context(m, key, context)
            return context
        if _matches(m, key, m.context_mask, context.at(2)):
            return context
        slot += 1


def forget_contexts(m: Machine) -> None:
    for slot in range(CONTEXTS):
        m.contexts[slot * (2 + m.width + m.entries)] = 0
    m.context_count = 0


def learn_context(m: Machine, key: Words, context: Words) -> None:
    if m.context_count * 2 > CONTEXTS:
        forget_contexts(m)
    m.context_count += 1
    call(m.unpack, m, key)
    seat = max(0, min(m.seats - 1, m.base[m.turn_cell]))
    groups = context.at(2 + m.width)
    count = 0
    for entry in range(m.entries):
        if call(m.enabled, m, m.cells, entry):
            groups[count] = entry << 32 | entry * m.seats + seat
            count += 1
    context[0] = count + 1
    context[1] = (m.base[m.over_cell] != 0) * OVER
    for word in range(m.width):
        context[2 + word] = key[word] & m.context_mask[word]


def _slot(m: Machine, key: Words, group: int) -> int:
    return _masked_hash(m, key, m.masks.at(group * m.width), group) >> 64 - m.memo_bits


def _memo(m: Machine, key: Words, group: int, slot: int) -> Words:
    """The group's memo for this key, or else a free one. A stale `slot` only costs a miss."""
    mask = m.masks.at(group * m.width)
    while True:
        slot &= (1 << m.memo_bits) - 1
        memo = m.memo.at(slot * (m.width + 1))
        age = (memo[0] >> _TAG_SHIFT) - m.epoch
        if (age == group and _matches(m, key, mask, memo.at(1))) or age < 0:
            return memo
        slot += 1


def _keep_deltas(m: Machine, key: Words, first: int) -> int:
    """Where the deltas of the moves from `first` on are kept. Most lists are there already."""
    end = m.delta_count
    hashed = 0
    for n in range(first, m.filled):
        for word in range(m.width):
            m.deltas[end] = m.batch[n * (m.width + 1) + word] ^ key[word]
            hashed = (hashed ^ hashed >> 32 ^ m.deltas[end]) * MIX
            end += 1
    start = m.delta_count
    known = m.known_deltas.at(hashed >> 64 - KNOWN_DELTA_BITS)
    differing = max(0, known[0] + end - start - start)  # it would overlap the new list
    for n in range(start, end):
        differing |= m.deltas[n] ^ m.deltas[known[0] + n - start]
    if differing:
        known[0] = start
        m.delta_count = end
    return known[0]


def work_out(m: Machine, key: Words, group: int, entry: int) -> int:
    first = m.filled
    resumed = m.resuming
    status = call(m.follow, m, entry, key)
    count = m.filled - first
    if status != DONE or resumed or count > MOST_REMEMBERED:
        return status
    if m.memo_count * 2 > 1 << m.memo_bits or m.delta_count + count * m.width >= DELTA_WORDS:
        m.memo_bits = min(m.memo_bits + 2, m.most_memo_bits)  # a small table is a fast one
        m.epoch += m.entries * m.seats
        m.memo_count = 0
        m.delta_count = 0
    mask = m.masks.at(group * m.width)
    for word in range(m.width):
        unread = m.used[word] & ~mask[word]
        while unread:
            bit = lowest_bit(unread)
            unread &= unread - 1
            mask[word] |= m.seen[m.bit_cells[word * 64 + bit]] << bit
    memo = _memo(m, key, group, _slot(m, key, group))
    contents = _keep_deltas(m, key, first) << _START_SHIFT | m.outcome << _FLAGS_SHIFT | count
    memo[0] = m.epoch + group << _TAG_SHIFT | contents
    m.memo_count += 1
    for word in range(m.width):
        memo[1 + word] = key[word] & mask[word]
    return DONE


def _flip(m: Machine, moves: Words, key: Words, deltas: Words, n: int, parent: int) -> None:
    for word in range(m.width):
        moves[n * (m.width + 1) + word] = key[word] ^ deltas[n * m.width + word]
    moves[n * (m.width + 1) + m.width] = parent


def _recall(m: Machine, key: Words, memo: int, parent: int) -> None:
    count = memo & MOST_REMEMBERED
    deltas = m.deltas.at(memo >> _START_SHIFT & DELTA_WORDS - 1)
    moves = m.batch.at(m.filled * (m.width + 1))
    m.filled += count
    for n in range(_COPIED_BLINDLY):
        _flip(m, moves, key, deltas, n, parent)
    for n in range(_COPIED_BLINDLY, count):
        _flip(m, moves, key, deltas, n, parent)


def _plan(m: Machine) -> None:
    """Lists the next groups to run, and sends for their memos, which are seldom in the cache."""
    count = 0
    number = m.unplanned
    while number < m.end and count < PLANNED:
        key = m.keys.at(number * m.width)
        context = _context(m, key)
        m.flags[number] = context[1]
        groups = context.at(2 + m.width)
        for n in range(context[0] - 1):
            slot = _slot(m, key, groups[n] & _LOW)
            prefetch(m.memo.at(slot * (m.width + 1)))
            m.plan[count] = number << 32 | slot
            m.plan[count + 1] = groups[n]
            count += 2
        number += 1
    m.unplanned = number
    m.planned = count
    m.step = 0


def expand(m: Machine) -> int:
    """Unless it returns DONE, it can be called to go on."""
    while True:
        step = m.step
        while step < m.planned:
            number = m.plan[step] >> 32
            group = m.plan[step + 1] & _LOW
            key = m.keys.at(number * m.width)
            memo = _memo(m, key, group, m.plan[step] & _LOW)[0]
            if memo >> _TAG_SHIFT >= m.epoch and m.filled < m.room and not m.resuming:
                _recall(m, key, memo, number)
                m.flags[number] |= memo >> _FLAGS_SHIFT & 3
            else:
                m.next = number
                m.step = step
                status = work_out(m, key, group, m.plan[step + 1] >> 32)
                if status != DONE:
                    return status
                m.flags[number] |= m.outcome
            step += 2
        if m.unplanned == m.end:
            m.next = m.end
            return DONE
        _plan(m)
