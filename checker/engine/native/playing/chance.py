"""Hashes and random numbers. Compiled."""

from __future__ import annotations

from ..records import MIX, REMIX
from ..subset import inline
from .records import Player


@inline
def mix(value: int) -> int:
    value = (value ^ value >> 32) * REMIX
    value = (value ^ value >> 32) * REMIX
    return value ^ value >> 32


@inline
def below(p: Player, end: int) -> int:
    """A random number from 0 to `end` - 1, where `end` fits 32 bits."""
    p.seed += MIX
    return (mix(p.seed) >> 32) * end >> 32


@inline
def happens(p: Player, in_256: int) -> int:
    return below(p, 256) < in_256
