"""Lists the moves from a stretch of positions, running the rules as seldom as it can. Compiled.

A move reads few of a position's cells, and does the same wherever those cells are the same. So each
group (an entry on one seat's turn) has a mask of the bits that it has ever read or written, and its
moves are remembered, as bits to flip, under the position's masked key. A mask may grow while older
memos stay true: a key that matches one under the wider mask matches it under the narrower too.

A context is the cells that decide which entries are enabled, and lists their groups.
"""

from __future__ import annotations

from rulelawyer.checker.native.memory import Words
from rulelawyer.checker.native.paths import follow, unpack
from rulelawyer.checker.native.records import (
    CONTEXTS,
    DELTA_WORDS,
    DONE,
    FULL,
    MIX,
    MOST_REMEMBERED,
    REMIX,
    Machine,
)
from rulelawyer.checker.native.subset import call, lowest_bit
from rulelawyer.checker.space import OVER

# A memo is a word and then a masked key. The word holds, from the top: the group plus the epoch,
# where its deltas start, the position's flags, and how many deltas there are.
_TAG_SHIFT = 32
_START_SHIFT = 10
_FLAGS_SHIFT = 8
_COPIED_BLINDLY = 4  # cheaper than a branch on how many moves there are


def _masked_hash(m: Machine, key: Words, mask: Words, seed: int) -> int:
    state = seed * REMIX
    for word in range(m.width):
        state = (state ^ key[word] & mask[word]) * MIX
        state ^= state >> 32
    return state * REMIX


def _matches(m: Machine, key: Words, mask: Words, stored: Words) -> int:
    differing = 0
    for word in range(m.width):
        differing |= key[word] & mask[word] ^ stored[word]
    return differing == 0


def _context(m: Machine, key: Words) -> Words:
    """1 + the number of groups, the position's flags, the masked key, and each group and entry."""
    slot = _masked_hash(m, key, m.context_mask, 0) >> 40
    while True:
        context = m.contexts.at((slot & CONTEXTS - 1) * (2 + m.width + 2 * m.entries))
        if not context[0]:
            learn_context(m, key, context)
            return context
        if _matches(m, key, m.context_mask, context.at(2)):
            return context
        slot += 1


def forget_contexts(m: Machine) -> None:
    for slot in range(CONTEXTS):
        m.contexts[slot * (2 + m.width + 2 * m.entries)] = 0
    m.context_count = 0


def learn_context(m: Machine, key: Words, context: Words) -> None:
    if m.context_count * 2 > CONTEXTS:
        forget_contexts(m)
    m.context_count += 1
    unpack(m, key)
    seat = max(0, min(m.seats - 1, m.base[m.turn_cell]))
    groups = context.at(2 + m.width)
    count = 0
    for entry in range(m.entries):
        if call(m.enabled, m, m.cells, entry):
            groups[2 * count] = entry * m.seats + seat
            groups[2 * count + 1] = entry
            count += 1
    context[0] = count + 1
    context[1] = (m.base[m.over_cell] != 0) * OVER
    for word in range(m.width):
        context[2 + word] = key[word] & m.context_mask[word]


def forget_moves(m: Machine) -> None:
    m.epoch += m.entries * m.seats
    m.memo_count = 0
    m.delta_count = 0


def _memo(m: Machine, key: Words, group: int) -> Words:
    """The group's memo for this key, or else a free one."""
    mask = m.masks.at(group * m.width)
    slot = _masked_hash(m, key, mask, group) >> 64 - m.memo_bits
    while True:
        memo = m.memo.at(slot * (m.width + 1))
        age = (memo[0] >> _TAG_SHIFT) - m.epoch
        if (age == group and _matches(m, key, mask, memo.at(1))) or age < 0:
            return memo
        slot = slot + 1 & (1 << m.memo_bits) - 1


def work_out(m: Machine, key: Words, group: int, entry: int) -> int:
    first = m.filled
    resumed = m.resuming
    status = follow(m, entry, key)
    count = m.filled - first
    if status != DONE or resumed or count > MOST_REMEMBERED:
        return status
    if m.memo_count * 2 > 1 << m.memo_bits or m.delta_count + count * m.width >= DELTA_WORDS:
        forget_moves(m)
    mask = m.masks.at(group * m.width)
    for word in range(m.width):
        unread = m.used[word] & ~mask[word]
        while unread:
            bit = lowest_bit(unread)
            unread &= unread - 1
            mask[word] |= m.seen[m.bit_cells[word * 64 + bit]] << bit
    memo = _memo(m, key, group)
    contents = m.delta_count << _START_SHIFT | m.outcome << _FLAGS_SHIFT | count
    memo[0] = m.epoch + group << _TAG_SHIFT | contents
    m.memo_count += 1
    for word in range(m.width):
        memo[1 + word] = key[word] & mask[word]
    for n in range(first, m.filled):
        for word in range(m.width):
            m.deltas[m.delta_count + word] = m.batch[n * (m.width + 1) + word] ^ key[word]
        m.delta_count += m.width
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


def expand(m: Machine) -> int:
    """Unless it returns DONE, it can be called to go on."""
    first = m.step
    flags = 0
    if m.resuming:
        flags = m.flags[m.next]
    for number in range(m.next, m.end):
        m.next = number
        if m.filled >= m.room and not m.resuming:
            m.step = 0
            return FULL
        key = m.keys.at(number * m.width)
        context = _context(m, key)
        groups = context.at(2 + m.width)
        for step in range(first, context[0] - 1):
            group = groups[2 * step]
            memo = _memo(m, key, group)[0]
            if memo >> _TAG_SHIFT >= m.epoch and not m.resuming:
                _recall(m, key, memo, number)
                flags |= memo >> _FLAGS_SHIFT & 3
                continue
            status = work_out(m, key, group, groups[2 * step + 1])
            if status != DONE:
                m.flags[number] = flags
                m.step = step
                return status
            flags |= m.outcome
        m.flags[number] = flags | context[1]
        first = 0
        flags = 0
    m.next = m.end
    return DONE
