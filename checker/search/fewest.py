"""Reducing a list for as long as something holds of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def fewest(items: Sequence[Item], holds: Callable[[list[Item]], bool]) -> list[Item]:
    """Leaves out long runs first. In the end no single item can go."""
    kept, size = list(items), len(items)
    while size:
        at, before = 0, len(kept)
        while at < len(kept):
            if holds(rest := kept[:at] + kept[at + size :]):
                kept = rest
            else:
                at += size
        size = size // 2 or int(len(kept) < before)
    return kept
