"""The habits of one playout: which moves it likes, and which cards. Compiled.

Uniformly random play wanders. A playout that keeps to a few habits goes a long way in one
direction, and many such playouts go in many directions.
"""

from __future__ import annotations

from ..subset import inline
from .chance import below, happens, mix
from .choices import by_weight, option_at, pick_at, retrying
from .coverage import feature_at
from .log import move_at
from .records import (
    ARGUMENT,
    CARD,
    CHANCE,
    GROUP,
    KIND_MASK,
    MOST_FEATURES,
    SKIP_COST,
    Fuzzing,
)

_LIKING_BITS = 8
_OUTWEIGHS = 4096  # any liking and noise
_CANDIDATES = 4


@inline
def liking(f: Fuzzing, thing: int) -> int:
    return mix(f.habit + thing) >> 64 - _LIKING_BITS


def promising(f: Fuzzing) -> int:
    """The move of a feature that is rare and seldom gone on from, or 0 if there is none."""
    pool = happens(f, 96)
    first = f.pool_starts[pool]
    count = f.pool_ends[pool] - first
    best = 0
    least = MOST_FEATURES
    for _ in range(min(count, 1 + below(f, 4 * _CANDIDATES))):
        feature = feature_at(f, f.pools[first + below(f, count)])
        dullness = 4 * feature.tries + min(feature.hits, 128) + 128 * (feature.cost >= SKIP_COST)
        if dullness < least:
            least = dullness
            best = feature.move
            chosen = feature
    if best:
        chosen.tries += 1
    return best


def _favour_from(f: Fuzzing, at: int) -> None:
    """Something rare is mostly the doing of a card that was played not long before."""
    while at:
        move = move_at(f, at)
        if move.kind:
            f.favoured[move.kind] = f.habit
            if happens(f, 150):
                return
        at = move.parent


def take_up_habits(f: Fuzzing) -> None:
    """Those that `habit` stands for."""
    seed = f.seed
    f.seed = f.habit
    for n in range(f.favour_count):
        if f.favour_count <= _CANDIDATES or below(f, f.favour_count) < _CANDIDATES:
            f.favoured[f.favour[n]] = f.habit
    f.luck = 32 + below(f, 224)
    f.greed = 32 + below(f, 192)
    f.noise = 32 << 2 * below(f, 3)
    f.tries = 4 << 3 * below(f, 2) + 3 * happens(f, 32)
    f.busy = happens(f, 200)
    f.idle_seat = below(f, f.seats) if happens(f, 64) else -1
    f.bold = happens(f, 48)
    f.strict = f.want_count and happens(f, 192)
    f.shunning = 56 * happens(f, 96 if f.want_count else 40)
    f.sparing = 128 * below(f, 3)
    if not f.favour_count or happens(f, 48):
        for _ in range(below(f, 4)):
            if f.want_count and f.helper_count and happens(f, 208):
                f.favoured[f.helpers[below(f, f.helper_count)]] = f.habit
            elif happens(f, 96):
                f.favoured[1 + below(f, f.kinds)] = f.habit
            else:
                _favour_from(f, promising(f))
    f.seed = seed


def rank(f: Fuzzing, entry: int) -> int:
    """Above 0, and the higher the sooner that the entry is tried."""
    seat = f.base[f.turn_cell]
    score = 3 * _OUTWEIGHS + liking(f, entry << 8 ^ seat) + below(f, f.noise)
    if f.passes[entry] <= 0 and liking(f, entry + 1 << 32) < f.shunning:
        return score - 2 * _OUTWEIGHS
    if f.passes[entry] > 0 and seat == f.idle_seat and happens(f, 230):
        return score + _OUTWEIGHS
    if f.passes[entry] > 0 and f.busy and happens(f, 245):
        return score - _OUTWEIGHS
    return score


def _is_favoured(f: Fuzzing, at: int) -> int:
    return f.favoured[option_at(f, at).gist & KIND_MASK] == f.habit


def _deal(f: Fuzzing, depth: int) -> int:
    chosen = -1
    if happens(f, f.luck):
        seen = 0
        for at in range(f.cursors[depth], f.top):
            if _is_favoured(f, at):
                seen += 1
                if not below(f, seen):
                    chosen = at
    if chosen < 0:
        return by_weight(f, depth)
    return chosen


def steer(f: Fuzzing, depth: int) -> int:
    """The picker of playouts."""
    site = pick_at(f, depth).site
    traits = f.traits[site]
    first = f.cursors[depth]
    if traits & CHANCE and retrying(f, depth):
        return -1
    if traits & CHANCE and traits & CARD:
        return _deal(f, depth)
    if traits & GROUP:
        greed = 216 if _is_favoured(f, first) else f.greed
        if f.top - first > 1 and happens(f, greed):
            return first + 1 + below(f, f.top - first - 1)
        return first
    best = -1
    most = -1
    extremes = happens(f, 96)  # the ends of a range are where rules give out
    for at in range(first, f.top):
        gist = option_at(f, at).gist
        score = liking(f, (site + 1 << 44) + gist) + below(f, f.noise)
        if traits & CARD:
            score += _OUTWEIGHS * _is_favoured(f, at)
        elif extremes and (at == first or at == f.top - 1):
            score += _OUTWEIGHS
        if score > most:
            most = score
            best = at
    if f.picky and traits & ARGUMENT and traits & CARD and most < _OUTWEIGHS:
        return -1
    return best
