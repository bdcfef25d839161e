"""What a path shows that no cheaper play has shown. Compiled."""

from __future__ import annotations

from ..board import undo
from ..subset import call, inline
from .chance import happens, mix
from .choices import begin, named_kind, pick_at
from .ladder import climb
from .log import end_of, matters, move_at, suspect_of, write_down
from .records import (
    CUT,
    FEATURE_WORDS,
    FORKED,
    GOAL,
    LOG_WORDS,
    MARKED,
    MOST_FEATURES,
    MOVED,
    NAMED,
    NEAR,
    PAIR,
    READING,
    RECENT_BITS,
    REFUSED,
    SIGNATURE,
    VALUE,
    VARIED,
    WAS_CUT,
    WAS_REFUSED,
    WON,
    Feature,
    Fuzzing,
)

_INDEX_MASK = 2 * MOST_FEATURES - 1
_CROWDED = MOST_FEATURES * 3 // 4  # past these, only what the rules do is still new
_LONG_LOG = LOG_WORDS // 2
_WAY_SHIFT = 61  # 8 ways
_REFUSED_WAY = 8
_MOST_PAIRED = 48
_READING_TESTS = 64  # out of 256; readings are consulted all the time


@inline
def feature_at(f: Fuzzing, number: int) -> Feature:
    return Feature.over(f.features.at(number * FEATURE_WORDS))


def near(f: Fuzzing, comparison: int, difference: int) -> None:
    """The rules call this as they compare a number that they have worked out."""
    side = 3 * comparison + (difference > 0) + (difference >= 0)
    distance = max(difference, -difference) + 1
    if (distance < f.nearest[side] or not f.nearest[side]) and f.picker == f.steerer:
        f.nearest[side] = distance
        f.nearer[f.nearer_count] = side
        f.nearer_count = min(f.nearer_count + 1, _MOST_PAIRED)


def _slot(f: Fuzzing, key: int) -> int:
    slot = key & _INDEX_MASK
    while f.index[slot] and feature_at(f, f.index[slot] - 1).key != key:
        slot = slot + 1 & _INDEX_MASK
    return slot


def _key(what: int, site: int, detail: int) -> int:
    return mix(mix(site << 8 | what) + detail)


def note(f: Fuzzing, what: int, site: int, detail: int, at: int, cost: int) -> None:
    """The move `at` shows a feature, and becomes its play unless it has one as cheap."""
    key = _key(what, site, detail)
    slot = _slot(f, key)
    number = f.index[slot] - 1
    plentiful = what >= PAIR or what == SIGNATURE
    if number >= 0:
        feature = feature_at(f, number)
        feature.hits += 1
        if what == NEAR:
            feature.hits = 1
            feature.tries = 0
        elif feature.cost <= cost or (plentiful and f.moves_end > _LONG_LOG):
            return
    else:
        number = f.feature_count
        if number == MOST_FEATURES or (plentiful and (number > _CROWDED or at > _LONG_LOG)):
            return
        f.feature_count += 1
        f.index[slot] = number + 1
        feature = feature_at(f, number)
        feature.key = key
        feature.what = what
        feature.site = site
        feature.hits = 1
        pool = (what == VALUE) | (what == NAMED) | (what == WAS_REFUSED) | (what == SIGNATURE)
        f.pools[f.pool_ends[pool]] = number
        f.pool_ends[pool] += 1
    feature.move = at
    feature.cost = cost
    feature.kind = detail if what == NAMED else move_at(f, at).kind
    f.kept_end = max(f.kept_end, end_of(f, at))
    if what <= GOAL and not feature.listed:
        feature.listed = 1
        f.changed[f.changed_count] = number
        f.changed_count += 1


def test_condition(f: Fuzzing) -> None:
    """Runs the condition's entry on the position after the path, for the mark that it may pass."""
    for n in range(f.logged):
        if f.log[n] >= f.size:
            f.cells[f.log[n]] = 0
    depth = f.depth
    known = f.known
    fixed = f.fixed
    top = f.top
    f.depth = known
    call(f.run, f, f.cells, f.condition)
    f.depth = depth
    f.known = known
    f.fixed = fixed
    f.top = top
    f.ending = MOVED


def consider(f: Fuzzing, entry: int, parent: int) -> int:
    """Writes the path down, with whether it is of the sort that is wanted."""
    at = write_down(f, entry, parent)
    if f.condition and f.ending == MOVED:
        test_condition(f)
    wanted = f.any_site
    for n in range(f.passed_count):
        wanted |= f.wanted_sites[f.passed[n]]
    move_at(f, at).wanted = wanted & f.wanted_entries[entry]
    return at


def observe(f: Fuzzing, at: int) -> int:
    """Notes all that the path shows, but for its forks. Returns which way it went."""
    move = move_at(f, at)
    signature = mix(move.entry + 1 << 32)
    for n in range(f.passed_count):
        signature += mix(f.passed[n] + 1)
    way = _REFUSED_WAY if f.ending == REFUSED else mix(signature + move.outcome) >> _WAY_SHIFT
    for n in range(f.passed_count):
        site = f.passed[n]
        cost = move.cost - f.costs[site]
        if f.ending == MOVED or site != f.ended_at:
            note(f, MARKED, site, way if f.traits[site] & VARIED else 0, at, cost)
        elif f.ending == CUT:
            note(f, WAS_CUT, site, way, at, cost)
            f.any_cut = 1
        else:
            note(f, WAS_REFUSED, site, move.kind, at, cost)
            f.refusals |= 1 << (mix(site) & 63)
    for n in range(f.nearer_count):
        note(f, NEAR, f.nearer[n], 0, at, move.cost)
    f.nearer_count = 0
    if f.goal and move.wanted:
        note(f, GOAL, f.goal, way, at, move.cost)
    _observe_cards(f, at, signature)
    if f.ending == MOVED:
        _observe_pairs(f, at, signature)
        _observe_position(f, at)
        if f.want_count and f.moves_end < _LONG_LOG:
            climb(f, at)
    return way


def _observe_cards(f: Fuzzing, at: int, signature: int) -> None:
    move = move_at(f, at)
    for depth in range(f.depth):
        kind = named_kind(f, pick_at(f, depth))
        if kind and f.ending == MOVED:
            note(f, NAMED, pick_at(f, depth).site, kind, at, move.cost)
    if f.labelled:
        note(f, SIGNATURE, 0, signature + f.labels, at, move.cost)


def _observe_pairs(f: Fuzzing, at: int, signature: int) -> None:
    """There are many pairs, and only a set of sites that is new can have a new one."""
    recent = f.signatures.at(signature >> 64 - RECENT_BITS)
    if recent[0] != signature:
        recent[0] = signature
        for n in range(min(f.passed_count, _MOST_PAIRED)):
            for other in range(n):
                low = min(f.passed[n], f.passed[other])
                note(f, PAIR, low, max(f.passed[n], f.passed[other]), at, move_at(f, at).cost)


def _observe_position(f: Fuzzing, at: int) -> None:
    cost = move_at(f, at).cost
    for n in range(f.logged):
        cell = f.log[n]
        if cell < f.size and f.cells[cell] != f.base[cell]:
            note(f, VALUE, cell, f.cells[cell], at, cost)
    if f.cells[f.over_cell]:
        f.ended = 1
        for seat in range(f.seats):
            if f.cells[f.won_cell + seat]:
                note(f, WON, 0, 0, at, cost)


def observe_forks(f: Fuzzing, at: int, way: int) -> int:
    """Returns whether it ran the move again, which undoes it and loses its open choices."""
    ran = 0
    move = move_at(f, at)
    for n in range(move.suspects):
        suspect = suspect_of(f, at, n)
        cost = move.cost - f.costs[suspect.site]
        known = f.index[_slot(f, _key(FORKED, suspect.site, way))]
        if known and feature_at(f, known - 1).cost <= cost:
            continue
        if f.traits[suspect.site] & READING and not happens(f, _READING_TESTS):
            continue
        ran = 1
        undo(f)
        if matters(f, at, suspect):
            note(f, FORKED, suspect.site, way, at, cost)
    if ran:
        begin(f, f.steerer, 0)
    return ran
