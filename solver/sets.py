"""Sets of small integers as bit masks, so that union and intersection cost one operation."""

from __future__ import annotations

from collections.abc import Iterable

LEAST, MOST = -512, 2**14  # what a mask can hold
EVERY = -1


def only(value: int) -> int:
    return 1 << (value - LEAST) if LEAST <= value <= MOST else 0


def of(values: Iterable[int]) -> int:
    mask = 0
    for value in values:
        mask |= only(value)
    return mask


def span(low: int, high: int) -> int:
    low, high = max(low, LEAST), min(high, MOST)
    return ((1 << (high - low + 1)) - 1) << (low - LEAST) if low <= high else 0


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1 + LEAST


def highest(mask: int) -> int:
    return mask.bit_length() - 1 + LEAST


def has(mask: int, value: int) -> bool:
    return value >= LEAST and bool(mask >> (value - LEAST) & 1)


def shifted(mask: int, by: int) -> int:
    return mask << by if by >= 0 else mask >> -by


def members(mask: int) -> list[int]:
    if not mask:
        return []
    low = lowest(mask)
    digits = bin(mask >> (low - LEAST))[:1:-1]
    return [low + n for n, digit in enumerate(digits) if digit == "1"]


def runs(mask: int, among: int) -> list[tuple[int, int]]:
    """The fewest ranges that hold all of `mask`, and nothing else that is in `among`."""
    found, others = [], among & ~mask
    while mask:
        low = lowest(mask)
        later = others & ~span(LEAST, low)
        run = mask & span(low, lowest(later)) if later else mask
        found.append((low, highest(run)))
        mask &= ~run
    return found


NO, YES = only(0), only(1)
FLAG = NO | YES
