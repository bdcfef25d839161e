"""The native side of `simulate`, as Python uses it."""

from __future__ import annotations

import ctypes
import time
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from .....grammar import core
from .....grammar.core import Entry, Position, Program, Role, Site
from .....grammar.model import Game
from .....grammar.walk import has_call, nodes
from ...budget import Budget
from ..memory import Bytes, Words
from . import games, records
from .player import choices_of, compiled, loops
from .records import Move, Simulating

# Of a site, and the position, entry and choices of a move: whether it shows a finding there, and
# what to take for the answer from now on, if anything.
Confirm = Callable[[Site, Position, int, tuple[int, ...]], tuple[bool, bool | None]]

_SLICE_SECONDS = 0.05
_JUDGE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
_VERDICTS = {None: records.ASK, True: records.ALWAYS, False: records.NEVER}


class Played(NamedTuple):
    games: int
    moves: int
    results: Counter[int]  # wins by seat, and draws under the number after the last seat
    results_apart: Counter[int]
    apart: Counter[str]
    lengths: Counter[int]
    chosen: Counter[int]
    dealt: Counter[int]
    stuck: Counter[int]  # by phase
    subjects: Counter[Hashable]


class NativeGames:
    """Counts for each of `subjects` the games that pass one of its sites."""

    def __init__(
        self,
        game: Game,
        start: Position,
        subjects: Mapping[Site, Hashable],
        confirm: Confirm,
        budget: Budget,
    ) -> None:
        helpers = loops(games)
        watch = frozenset(subjects)
        entries = _entries(game.program, watch)
        self._rules = rules = compiled(game, entries, helpers, watch)
        self._confirm, self._budget = confirm, budget
        self._failure: BaseException | None = None
        self._subjects = list(dict.fromkeys([None, *subjects.values()]))
        self._s = s = Simulating()
        rules.seat(s, 2 * records.LOG_MARGIN)
        s.lister, s.roller = helpers.address("in_order"), helpers.address("at_random")
        self._callback = _JUDGE(self._judge)
        s.judge = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        s.verdicts = Bytes(len(rules.sites))
        s.always_legal = Bytes.of([_is_plain(entry.offer) for entry in game.program.entries])
        for last in (entry.offer[-1] for entry in entries if entry.offer):
            if isinstance(last, core.Choose) and last.site.role is Role.ARGUMENT:
                s.traits[last.site.id] |= records.LAST
        s.start = Words.of(list(start))
        s.chosen, s.candidate = (Words(1 + len(s.picks.view)) for _ in range(2))
        tallies = {subject: number for number, subject in enumerate(self._subjects)}
        s.tally_of = Words.of([tallies[subjects.get(site)] for site in rules.sites])
        s.first_named_tally = len(tallies)
        s.first_dealt_tally = s.first_named_tally + len(game.cards) + 1
        s.first_stuck_tally = s.first_dealt_tally + len(game.cards) + 1
        count = s.first_stuck_tally + len(game.variable("phase").type.values)
        s.tallies, s.tally_stamps, s.pending = (Words(count) for _ in range(3))
        s.troubles, s.results = Words(len(records.TROUBLES)), Words(2 * (s.seats + 1))

    def play(self, seed: int, first: int, end: int, longest: int) -> Played:
        """The games with these numbers, or as many of them as the budget allows."""
        s, batch = self._s, 1
        s.first_seed, s.game = hash((seed, 2)) % 2**62, first
        s.longest, s.lengths = longest, Words(longest + 1)
        while s.game < end and not self._budget.spent():
            if not first:  # later shards are reported as a whole
                self._budget.report("playing the first games", s.game, end)
            s.last_game, started = min(end, s.game + batch), time.thread_time()
            with self._budget.halting(s.abandon):
                self._rules.call(s, "play_games")
            if self._failure is not None:
                raise self._failure
            batch *= 1 + (time.thread_time() - started < _SLICE_SECONDS)
        tallies = s.tallies.view
        return Played(
            games=s.game - first,
            moves=s.made,
            results=_counter(s.results.view[: s.seats + 1]),
            results_apart=_counter(s.results.view[s.seats + 1 :]),
            apart=+Counter(dict(zip(records.TROUBLES[1:], s.troubles.view[1:], strict=True))),
            lengths=_counter(s.lengths.view),
            chosen=_counter(tallies[s.first_named_tally : s.first_dealt_tally]),
            dealt=_counter(tallies[s.first_dealt_tally : s.first_stuck_tally]),
            stuck=_counter(tallies[s.first_stuck_tally :]),
            subjects=+Counter(dict(zip(self._subjects[1:], tallies[1:], strict=False))),
        )

    def _judge(self, at: int, site: int) -> int:
        s, started = self._s, time.thread_time()
        try:
            before, entry = tuple(s.base.view[: s.size]), Move.over(s.moves.at(at)).entry
            shown, hereafter = self._confirm(
                self._rules.sites[site], before, entry, choices_of(s, at)
            )
        except BaseException as failure:  # it cannot pass through native code
            self._failure = failure
            s.abandon()
            return 0
        self._rules.code.ran(started - time.thread_time())  # no optimising would spare this
        s.verdicts[site] = _VERDICTS[hereafter]
        return int(shown)


@lru_cache(maxsize=4)
def _entries(program: Program, watch: frozenset[Site]) -> tuple[Entry, ...]:
    """Simple needs just after a choice become part of it, so that fewer paths have to be run."""

    def tighten(offer: core.Block) -> core.Block:
        steps: list[core.Statement] = []
        for step in offer:
            match steps[-1:], step:
                case [core.Choose(site=Site(role=Role.ARGUMENT)) as last], core.Require(
                    condition, site
                ) if site not in watch and not has_call(condition):
                    offered = core.Binary("<", core.Const(0), last.weight)
                    steps[-1] = replace(last, weight=core.And((offered, condition)))
                case _:
                    steps.append(step)
        return tuple(steps)

    return tuple(replace(entry, offer=tighten(entry.offer)) for entry in program.entries)


def _is_plain(offer: core.Block) -> bool:
    return not any(isinstance(n, core.Choose | core.Require | core.Call) for n in nodes(offer))


def _counter(counts: memoryview) -> Counter[int]:
    return Counter({number: count for number, count in enumerate(counts) if count})
