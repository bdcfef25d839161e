"""Whole games, with every decision uniformly at random and chance by its odds. Compiled."""

from __future__ import annotations

from ..board import commit, undo
from ..subset import call, copy
from .chance import below, mix
from .choices import (
    advance,
    begin,
    by_weight,
    is_enabled,
    named_kind,
    pick_at,
    retrying,
    run_path,
)
from .log import end_of, matters, move_at, repeat, suspect_of, write_down
from .records import (
    ALWAYS,
    ASK,
    CARD,
    CHANCE,
    CUT,
    FAULT,
    FORK,
    FORKS,
    GAVE_UP,
    GIVEN_UP,
    GOT_STUCK,
    KIND_MASK,
    LAST,
    MET_CUT,
    MET_FAULT,
    MET_REFEREE,
    MOVE_WORDS,
    MOVED,
    NEVER,
    OFFERED,
    PICK_WORDS,
    REFEREE,
    Simulating,
)

_LISTED_BITS = 12  # past so many paths, an entry's moves are sampled
_HEAVIEST = 2**19  # of a sample, so that their sum fits 32 bits
_MOST_PUT_OFF = 2**16  # words of the log


def in_order(s: Simulating, depth: int) -> int:
    """The picker that lists offers. Only a player's choice makes another move."""
    if s.traits[pick_at(s, depth).site] & (FORK | REFEREE | CHANCE | LAST):
        if retrying(s, depth):
            return -1
        return at_random(s, depth)
    return s.cursors[depth]


def at_random(s: Simulating, depth: int) -> int:
    traits = s.traits[pick_at(s, depth).site]
    ways = s.top - s.cursors[depth]
    if traits & CHANCE:
        return by_weight(s, depth)
    if traits & REFEREE and ways > 1:
        _set_apart(s, MET_REFEREE)
    return s.cursors[depth] + below(s, ways)


def _set_apart(s: Simulating, why: int) -> None:
    if not s.trouble:
        s.trouble = why


def _tally(s: Simulating, tally: int) -> None:
    if s.tally_stamps[tally] <= s.game:
        s.tally_stamps[tally] = s.game + 1
        s.pending[s.pending_count] = tally
        s.pending_count += 1


def _is_open(s: Simulating, site: int) -> int:
    """Whether it could still change anything in this game that a fork at the site matters."""
    return s.verdicts[site] != NEVER and s.tally_stamps[s.tally_of[site]] <= s.game


def _tally_sites(s: Simulating) -> int:
    """Returns whether the path has a fork that needs testing."""
    forked = 0
    for n in range(s.passed_count):
        site = s.passed[n]
        traits = s.traits[site]
        if traits & FORKS:
            forked |= _is_open(s, site)
        elif not traits & FAULT:
            if s.ending != CUT or site != s.ended_at:
                _tally(s, s.tally_of[site])
        elif not s.offer_only:
            _tally(s, s.tally_of[site])
            _set_apart(s, MET_FAULT)
    return forked


def _confirmed(s: Simulating, at: int, site: int) -> int:
    if s.verdicts[site] == ASK:
        return call(s.judge, at, site)
    return s.verdicts[site] == ALWAYS


def test_forks(s: Simulating, at: int) -> None:
    """The move is undone. That one side of a fork is legal and another not needs no judge."""
    for n in range(move_at(s, at).suspects):
        suspect = suspect_of(s, at, n)
        site = suspect.site
        if _is_open(s, site) and matters(s, at, suspect):  # noqa: SIM102
            if s.offer_only or _confirmed(s, at, site):
                _tally(s, s.tally_of[site])
                if s.traits[site] & FAULT:
                    _set_apart(s, MET_FAULT)


def _run_offer(s: Simulating, entry: int) -> int:
    """Whether it is a move. Testing forks would lose the open choices, so that is put off."""
    run_path(s, entry)
    if s.passed_count and _tally_sites(s) and s.moves_end < _MOST_PUT_OFF:
        s.moves_end = end_of(s, write_down(s, entry, 0))
    undo(s)
    s.too_wide |= s.ending == GIVEN_UP
    return s.ending == OFFERED or s.ending == CUT


def _keep_candidate(s: Simulating) -> None:
    s.candidate[0] = s.depth
    for word in range(s.depth * PICK_WORDS):
        s.candidate[1 + word] = s.picks[word]


def sample_moves(s: Simulating, entry: int) -> int:
    """Estimates their number as Knuth did: each sample stands for all that it branched from."""
    total = 0
    s.too_wide = 1
    for _ in range(1 << _LISTED_BITS):
        if s.abandoned:
            return 0
        begin(s, s.roller, 0)
        if _run_offer(s, entry):
            weight = 1
            for depth in range(s.depth):
                weight = min(weight * pick_at(s, depth).ways, _HEAVIEST)
            total += weight
            if below(s, total) < weight:
                _keep_candidate(s)
    return total + (1 << _LISTED_BITS) - 1 >> _LISTED_BITS


def _list_moves(s: Simulating, entry: int) -> int:
    """How many moves the entry has. One of them becomes the candidate."""
    if s.always_legal[entry]:
        s.candidate[0] = 0
        return 1
    count = 0
    begin(s, s.lister, 0)
    for _ in range(1 << _LISTED_BITS):
        if _run_offer(s, entry):
            moves = 1
            if s.depth and s.traits[pick_at(s, s.depth - 1).site] & LAST:
                moves = pick_at(s, s.depth - 1).ways
            count += moves
            if count == moves or below(s, count) < moves:
                _keep_candidate(s)
        if s.abandoned or not advance(s):
            return count
    return max(count, sample_moves(s, entry))


def _choose_move(s: Simulating) -> int:
    """Whether there is one."""
    total = 0
    s.too_wide = 0
    s.offer_only = 1
    s.moves_end = MOVE_WORDS
    for entry in range(s.entries):
        if is_enabled(s, entry):
            count = _list_moves(s, entry)
            total += count
            if count and (count == total or below(s, total) < count):
                spare = s.chosen
                s.chosen = s.candidate
                s.candidate = spare
                s.chosen_entry = entry
    at = MOVE_WORDS
    while at < s.moves_end:
        test_forks(s, at)
        at = end_of(s, at)
    s.offer_only = 0
    return total


def _tally_cards(s: Simulating) -> None:
    for depth in range(s.depth):
        pick = pick_at(s, depth)
        if s.traits[pick.site] & (CHANCE | CARD) == CHANCE | CARD:
            _tally(s, s.first_dealt_tally + (pick.gist & KIND_MASK))
        elif named_kind(s, pick):
            _tally(s, s.first_named_tally + named_kind(s, pick))


def _make_move(s: Simulating) -> int:
    """Whether the game goes on."""
    for word in range(s.chosen[0] * PICK_WORDS):
        s.picks[word] = s.chosen[1 + word]
    begin(s, s.roller, s.chosen[0])
    run_path(s, s.chosen_entry)
    s.made += 1
    _tally_cards(s)
    if _tally_sites(s) or s.ending == CUT:
        at = write_down(s, s.chosen_entry, 0)
        undo(s)
        test_forks(s, at)
        repeat(s, at)
        if s.ending == CUT and _confirmed(s, at, s.ended_at):
            _tally(s, s.tally_of[s.ended_at])
            _set_apart(s, MET_FAULT)
    if s.ending == MOVED:
        commit(s)
        return 1
    undo(s)
    _set_apart(s, MET_CUT if s.ending == CUT else GAVE_UP)
    return 0


def _play(s: Simulating) -> int:
    """Returns how many actions were taken."""
    actions = 0
    for _ in range(s.longest):
        if s.base[s.over_cell]:
            return actions
        if not _choose_move(s):
            if not s.too_wide:
                _tally(s, s.first_stuck_tally + s.base[s.phase_cell])
            _set_apart(s, GAVE_UP if s.too_wide else GOT_STUCK)
            return actions
        actions += s.is_action[s.chosen_entry]
        if not _make_move(s):
            return actions
    if not s.base[s.over_cell]:
        _set_apart(s, GAVE_UP)
    return actions


def _score(s: Simulating, actions: int) -> None:
    """A shared win counts for each winner, unless every seat shares it: that is a draw."""
    winners = 0
    for seat in range(s.seats):
        winners += s.base[s.won_cell + seat]
    s.lengths[actions] += s.trouble == 0
    results = s.results.at((s.seats + 1) * (s.trouble > 0))
    if not winners or (winners == s.seats and winners > 1):
        results[s.seats] += 1
        return
    for seat in range(s.seats):
        results[seat] += s.base[s.won_cell + seat]


def play_games(s: Simulating) -> None:
    """Each game has a seed of its own. One that is abandoned counts for nothing."""
    while s.game < s.last_game:
        s.seed = mix(s.first_seed + s.game)
        s.trouble = 0
        s.pending_count = 0
        copy(s.base, s.start, s.size)
        copy(s.cells, s.start, s.size)
        actions = _play(s)
        if s.abandoned:
            return
        s.game += 1
        s.troubles[s.trouble] += 1
        for n in range(s.pending_count):
            s.tallies[s.pending[n]] += 1
        if s.base[s.over_cell]:
            _score(s, actions)
