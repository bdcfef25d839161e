"""Playouts from the start, and from the positions where something new was seen. Compiled."""

from __future__ import annotations

from ..board import commit, undo
from ..subset import copy
from .chance import below, happens, mix
from .choices import advance, begin, is_enabled, option_at, run_path
from .coverage import consider, note, observe, observe_forks
from .habits import liking, promising, rank, take_up_habits
from .ladder import distance, foothold, slip
from .log import change, end_of, imitate, move_at, pick_of, repeat
from .records import (
    CIRCLING,
    CUT,
    GIVEN_UP,
    LOG_MARGIN,
    LOG_WORDS,
    MOVE_COST,
    MOVE_WORDS,
    MOVED,
    RECENT_BITS,
    REFUSED,
    STUCK,
    Fuzzing,
)

# Each round of a turn takes what the one before would not.
_CHOOSY, _WILLING, _THOROUGH = range(3)
_THOROUGH_TRIES = 20_000
_REPEATS = 16  # moves in a row to positions met before, after which play is circling
_LONG_PLAYOUT = 256
_MOST_FORCED = 16


def _snapshot(f: Fuzzing, at: int) -> int:
    return ((mix(at) >> 32) * f.snapshot_count >> 32) * (f.size + 1)


def restore(f: Fuzzing, at: int) -> None:
    """Sets up the position after a move, by playing on from the last that is remembered."""
    count = 0
    known = at
    while move_at(f, known).parent and f.snapshots[_snapshot(f, known)] != known:
        f.chain[count] = known
        count += 1
        known = move_at(f, known).parent
    if move_at(f, known).parent:
        copy(f.base, f.snapshots.at(_snapshot(f, known) + 1), f.size)
    else:
        copy(f.base, f.moves.at(known + MOVE_WORDS), f.size)
    copy(f.cells, f.base, f.size)
    for n in range(count):
        repeat(f, f.chain[count - 1 - n])
        commit(f)
    if count and not f.abandoned:
        f.snapshots[_snapshot(f, at)] = at
        copy(f.snapshots.at(_snapshot(f, at) + 1), f.base, f.size)
    f.at = at


def pass_again(f: Fuzzing, at: int) -> None:
    """Leaves in `passed` the sites of a move."""
    restore(f, move_at(f, at).parent)
    repeat(f, at)
    undo(f)


def _visit(f: Fuzzing, position_hash: int) -> int:
    return mix(position_hash) >> 64 - RECENT_BITS


def _make(f: Fuzzing, at: int) -> None:
    commit(f)
    f.at = at
    f.moves_end = end_of(f, at)


def _take(f: Fuzzing, at: int, willing: int) -> int:
    """Whether the playout goes on by this move, which has been run."""
    move = move_at(f, at)
    passed = (f.cells[f.phase_cell] != f.base[f.phase_cell]) | (
        f.cells[f.turn_cell] != f.base[f.turn_cell]
    )
    f.passes[move.entry] += 2 * passed - 1
    after = f.position_hash + change(f)
    repeated = f.visited[_visit(f, after)] == after
    guessed = move.cost > move_at(f, f.at).cost + MOVE_COST
    astray = (
        f.strict and not passed and f.favoured[move.kind] != f.habit and distance(f) > f.distance
    )
    if f.cells[f.over_cell] or (not willing and (repeated or astray or (guessed and not f.bold))):
        return 0
    f.visited[_visit(f, after)] = after
    f.position_hash = after
    f.repeats = (f.repeats + 1) * repeated
    _make(f, at)
    return 1


def try_entry(f: Fuzzing, entry: int, stage: int) -> int:
    """Whether one of its paths was taken."""
    f.picky = 0
    if stage == _CHOOSY and f.is_action[entry]:
        f.picky = liking(f, ~entry) < f.sparing
    tries = _THOROUGH_TRIES if stage == _THOROUGH else f.tries << 2 * stage
    begin(f, f.steerer, 0)
    while tries > 0 and f.moves_end < LOG_WORDS - LOG_MARGIN:
        f.nearer_count = 0
        run_path(f, entry)
        ending = f.ending
        tries -= 1
        if ending == GIVEN_UP:
            tries = 0
        elif ending <= REFUSED:
            at = consider(f, entry, f.at)
            way = observe(f, at)
            if ending <= CUT:
                f.any_move = 1
                tries -= 3
                if observe_forks(f, at, way) and ending == MOVED:
                    repeat(f, at)
            if f.ending == MOVED and ending == MOVED and _take(f, at, stage):
                return 1
            f.moves_end = max(f.moves_end, f.kept_end)
        undo(f)
        if ending != GIVEN_UP and not advance(f):
            return 0
    f.any_move |= stage == _THOROUGH  # there may be one among the paths not tried
    return 0


def take_turn(f: Fuzzing) -> int:
    """Whether the playout goes on."""
    f.any_move = 0
    f.any_cut = 0
    f.refusals = 0
    f.distance = distance(f)
    for stage in range(_THOROUGH + 1):
        if stage == _THOROUGH and f.any_move:
            return 0
        for entry in range(f.entries):
            f.ranks[entry] = 0
            if is_enabled(f, entry):
                f.ranks[entry] = rank(f, entry)
        while not f.abandoned:
            best = 0
            for entry in range(f.entries):
                if f.ranks[entry] > f.ranks[best]:
                    best = entry
            if not f.ranks[best]:
                break
            f.ranks[best] = 0
            if try_entry(f, best, stage):
                return 1
    if not f.any_move and not f.abandoned and not f.base[f.over_cell]:
        note(f, STUCK, 0, mix(f.refusals) + f.base[f.phase_cell], f.at, move_at(f, f.at).cost)
    return 0


def _origin(f: Fuzzing) -> int:
    """Where a playout starts. What led to a feature may have lost the way on, so often earlier."""
    at = 0
    if f.want_count and happens(f, 160):
        at = foothold(f)
    elif happens(f, 96 if f.favour_count else 176):
        at = promising(f)
    if at:
        back = below(f, 1 + min(move_at(f, at).length, 12)) * happens(f, 80)
        for _ in range(max(back, move_at(f, at).ending != MOVED)):
            at = move_at(f, at).parent
        if move_at(f, at).length < f.longest:
            return at
    return f.roots[below(f, f.root_count) * happens(f, 176)]


def _play_out(f: Fuzzing, moves: int) -> None:
    """A counter of rounds can keep the positions of a circle apart, until it meets its bound."""
    origin = f.at
    sign = 3 * (moves >= _LONG_PLAYOUT)
    for _ in range(moves):
        if f.paths > f.until + _THOROUGH_TRIES:
            return
        if not take_turn(f):
            sign = 2 * f.any_cut
            if f.want_count:
                slip(f, origin)
            break
        if f.repeats == _REPEATS:
            sign = 1
            break
    if sign:
        way = f.base[f.phase_cell] << 4 | sign << 2 | below(f, 4)
        note(f, CIRCLING, 0, way, f.at, move_at(f, f.at).cost)


def fuzz(f: Fuzzing) -> int:
    """Plays until `until` paths have been run. Returns 0 if the log is full."""
    f.moves_end = f.kept_end
    while f.paths < f.until and not f.abandoned:
        if f.moves_end >= LOG_WORDS - LOG_MARGIN:
            return 0
        f.paths += 1
        f.habit = mix(f.seed + 1) | 1
        restore(f, _origin(f))
        take_up_habits(f)
        f.position_hash = mix(f.seed)
        f.visited[_visit(f, f.position_hash)] = f.position_hash
        f.repeats = 0
        moves = 8 << below(f, 4 if move_at(f, f.at).parent else 7)
        _play_out(f, min(moves, f.longest - move_at(f, f.at).length))
        f.moves_end = f.kept_end
    return 1


def dictate(f: Fuzzing, depth: int) -> int:
    """The picker for a model of which only the numbers of the options are known."""
    if depth < move_at(f, f.model).picks:
        for at in range(f.cursors[depth], f.top):
            if option_at(f, at).number == pick_of(f, f.model, depth).number:
                return at
    return -1


def _put_in_forced(f: Fuzzing, entry: int) -> None:
    """Makes the moves that have to come before an action can be taken."""
    for _ in range(_MOST_FORCED * f.is_action[entry]):
        forced = -1
        for other in range(f.entries):
            if not f.is_action[other] and is_enabled(f, other):
                forced = other
        if forced < 0 or is_enabled(f, entry):
            return
        imitate(f, forced, 0)
        if f.ending != MOVED:
            undo(f)
            return
        _make(f, consider(f, forced, f.at))


def retrace(f: Fuzzing, root: int, count: int) -> int:
    """Imitates the moves in `script`, passing over those that are no longer legal.

    Returns the last one's imitation, or 0 if it has none. The position is the one before that.
    """
    restore(f, root)
    for n in range(count):
        model = f.script[n]
        entry = move_at(f, model).entry
        _put_in_forced(f, entry)
        if move_at(f, f.at).length >= f.longest or f.moves_end >= LOG_WORDS - LOG_MARGIN:
            return 0
        if is_enabled(f, entry):
            imitate(f, entry, model)
            if n == count - 1 and f.ending <= REFUSED:
                at = consider(f, entry, f.at)
                f.moves_end = end_of(f, at)
                undo(f)
                return at
            if f.ending == MOVED:
                _make(f, consider(f, entry, f.at))
            undo(f)
    return 0
