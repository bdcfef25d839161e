"""Runs one path, with the choices that the player's `picker` makes. Compiled.

The rules call the functions from `mark` to `decide`. As in the interpreter, the next path is found
by running again with the last open choice changed.
"""

from __future__ import annotations

from ..board import tidy
from ..subset import call, inline
from .chance import below, mix
from .records import (
    ARGUMENT,
    CARD,
    CUT,
    GIVEN_UP,
    GROUP,
    KIND_MASK,
    MOST_OPTIONS,
    MOST_PICKS,
    MOVED,
    NO_OPTION,
    OPTION_WORDS,
    PICK_WORDS,
    PLAYER,
    REFUSED,
    Option,
    Pick,
    Player,
)


@inline
def option_at(p: Player, at: int) -> Option:
    return Option.over(p.options.at(at * OPTION_WORDS))


@inline
def pick_at(p: Player, depth: int) -> Pick:
    return Pick.over(p.picks.at(depth * PICK_WORDS))


@inline
def named_kind(p: Player, pick: Pick) -> int:
    """The kind of card that a player chose, or 0."""
    traits = p.traits[pick.site]
    if traits & CARD and traits & (ARGUMENT | PLAYER) and (pick.number or not traits & GROUP):
        return pick.gist & KIND_MASK
    return 0


def _pass(p: Player, site: int) -> None:
    p.last_depths[site] = p.depth
    if p.stamps[site] != p.serial:
        p.stamps[site] = p.serial
        p.first_depths[site] = p.depth
        p.passed[p.passed_count] = site
        p.passed_count += 1


def _end(p: Player, ending: int, site: int) -> None:
    p.halted = 1
    p.ending = ending
    p.ended_at = site


def mark(p: Player, site: int) -> None:
    _pass(p, site)


def cut(p: Player, site: int) -> None:
    _end(p, CUT, site)
    _pass(p, site)


def refuse(p: Player, site: int) -> None:
    _end(p, REFUSED, site)
    _pass(p, site)


def label(p: Player, site: int, option: int, value: int) -> None:
    if option or not p.traits[site] & GROUP:
        p.labels += mix((site + 1 << 40) + value)


def replay(p: Player, site: int) -> int:
    """The option to take at the next choice, or -1 if it is new and must `offer` and `decide`."""
    depth = p.depth
    if depth == p.known:
        return -1
    p.depth = depth + 1
    return pick_at(p, depth).number


def offer(p: Player, number: int, weight: int, gist: int, place: int) -> None:
    option = option_at(p, p.top)
    option.number = number
    option.weight = weight
    option.gist = gist
    option.place = place
    p.top = min(p.top + 1, MOST_OPTIONS)


def decide(p: Player, site: int, who: int) -> int:
    """The option picked, or -1 if there is none, which ends the path."""
    depth = p.known
    first = p.ends[depth]
    if p.top == MOST_OPTIONS or depth == MOST_PICKS:
        p.top = first
        _end(p, GIVEN_UP, site)
        return -1
    pick = pick_at(p, depth)
    pick.site = site
    pick.who = who
    pick.ways = p.top - first
    p.cursors[depth] = first
    p.ends[depth + 1] = p.top
    if p.top == first or not _choose(p, depth):
        p.top = first
        _end(p, NO_OPTION, site)
        return -1
    p.known = depth + 1
    p.depth = depth + 1
    return pick.number


def _choose(p: Player, depth: int) -> int:
    """The option picked leaves those that are left, and the first of them takes its place."""
    at = call(p.picker, p, depth)
    if at < 0:
        return 0
    pick = p.picks.at(depth * PICK_WORDS)
    chosen = p.options.at(at * OPTION_WORDS)
    first = p.options.at(p.cursors[depth] * OPTION_WORDS)
    for word in range(OPTION_WORDS):
        pick[word] = chosen[word]
        chosen[word] = first[word]
    return 1


@inline
def retrying(p: Player, depth: int) -> int:
    """Whether an option of this choice has been tried already."""
    return p.cursors[depth] != p.ends[depth]


def advance(p: Player) -> int:
    """Whether there is another path."""
    while p.known > p.fixed:
        last = p.known - 1
        p.cursors[last] += 1
        if p.cursors[last] < p.top and _choose(p, last):
            return 1
        p.known = last
        p.top = p.ends[last]
    return 0


@inline
def begin(p: Player, picker: int, fixed: int) -> None:
    """Before the first path of an entry. It keeps the first `fixed` picks."""
    p.picker = picker
    p.fixed = fixed
    p.known = fixed
    p.top = 0
    p.ends[fixed] = 0


def run_path(p: Player, entry: int) -> None:
    """The caller must then undo it, or commit it."""
    p.paths += 1
    p.serial += 1
    p.passed_count = 0
    p.labels = 0
    p.depth = 0
    p.ending = MOVED
    p.ended_at = 0
    p.halted = p.abandoned
    call(p.run, p, p.cells, entry)
    if p.abandoned:
        p.ending = GIVEN_UP
    if p.ending == MOVED:
        tidy(p)


@inline
def is_enabled(p: Player, entry: int) -> int:
    return call(p.enabled, p, p.cells, entry)


def by_weight(p: Player, depth: int) -> int:
    total = 0
    for at in range(p.cursors[depth], p.top):
        total += option_at(p, at).weight
    left = below(p, total)
    for at in range(p.cursors[depth], p.top):
        left -= option_at(p, at).weight
        if left < 0:
            return at
    return p.cursors[depth]
