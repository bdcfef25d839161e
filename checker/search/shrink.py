"""Shrinking a play. Moves are left out, cards are dealt sooner, and the rest is played again.

Native code replays each candidate, and only one that ends in the right sort of move is shown to the
interpreter and the goal's test.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

from ...grammar.core import Position, Role
from ..engine.cards import shows_card
from ..engine.native.playing.records import KIND_MASK, MOVE_COST, MOVED, Pick
from .finds import Find, cost_of
from .fuzzer import Fuzzer
from .listing import Listing
from .routes import Goal, Play, Route

TRIES = 400

_REPLAYED_A_TRY = 400  # moves of native replay that one test of the goal is worth
_REPLAYS_A_MOVE = 4  # more of the whole play, so that a long one gets through each pass
_LONG = 500
_REDEALS = (0, 256, 128, 64)  # how readily a card that is owed is dealt, out of 256
_ALL_PAIRS = 48  # in a play this short, every stretch between like moments is tried
_FRESH_MOVES = 60  # for each try


class _OutOfTries(Exception):
    pass


def shrink(fuzzer: Fuzzer, route: Route, goal: Goal, tries: int = TRIES) -> Route:
    """A play that is no dearer, whose last move passes the goal. `tries` counts those tests."""
    if not route.steps or fuzzer.budget.spent():
        return route
    starts = [route.start] if fuzzer.given else [*fuzzer.starts[:1], route.start]
    if (listing := fuzzer.listed(starts)) is not None:
        return _cheapest(listing, goal, _cost(route), tries) or route
    with fuzzer.native.looking_for(goal.entries, goal.sites):
        shrinker = _Shrinker(fuzzer, goal, tries)
        with suppress(_OutOfTries):
            shrinker.run(route.play(fuzzer.interpreter))
        best = shrinker.best
    return fuzzer.log.play(best).route(fuzzer.interpreter) if best else route


def _cost(route: Route) -> int:
    passed = [{note.site for note in step.notes} for step in route.steps]
    return sum(MOVE_COST + sum(map(cost_of, sites)) for sites in passed)


def _cheapest(listing: Listing, goal: Goal, dearest: int | None, tries: int) -> Route | None:
    for number, move in sorted(enumerate(listing.moves), key=lambda pair: pair[1].cost):
        if not tries or (dearest is not None and move.cost > dearest):
            break
        if not goal.sites or not listing.sites(number).isdisjoint(goal.sites):
            tries -= 1
            if goal.passes(move.before, move.step):
                return listing.play(number).route(listing.interpreter)
    return None


def cheapest_listed(listing: Listing, goal: Goal) -> Route | None:
    return _cheapest(listing, goal, None, len(listing.moves))


def first_to_pass(fuzzer: Fuzzer, goal: Goal, finds: Iterable[Find], tries: int) -> Find | None:
    """The cheapest. If there are too many to test, those that say most about their move stay."""
    ordered = sorted(finds, key=lambda find: find.what not in ("fork", "stuck", "circling"))
    tested = list({find.move: find for find in ordered}.values())[:tries]
    tested.sort(key=lambda find: fuzzer.native.move(find.move).cost)
    return next((f for f in tested if goal.passes(f.before, f.step(goal.trace))), None)


class _Shrinker:
    def __init__(self, fuzzer: Fuzzer, goal: Goal, tries: int) -> None:
        self._fuzzer, self._native, self._goal = fuzzer, fuzzer.native, goal
        self._tries, self._fresh_moves = tries, tries * _FRESH_MOVES
        self._last_path = self._native.paths + tries * _REPLAYED_A_TRY
        self._verdicts: dict[object, bool] = {}
        self.best = self._root = 0
        self._moves: list[int] = []
        self._needed: set[int] = set()  # the kinds of card that the play uses
        self._dealt: list[list[Pick]] = []  # by move, the chance picks of those

    def run(self, play: Play) -> None:
        last = self._native.enter(play.start, play.moves)
        if not last:
            return
        self._last_path += _REPLAYS_A_MOVE * min(len(play.moves), _LONG) ** 2
        self._adopt(last)
        self._reduce()
        if len(self._moves) > 2 and self._play_afresh():
            self._reduce()

    def _reduce(self) -> None:
        before = 0
        while before != self.best:
            before = self.best
            self._use_first_readings()
            for omissions in (self._habits, self._stretches, self._runs, self._singles):
                self._omit(omissions)

    def _adopt(self, last: int) -> None:
        native = self._native
        native.keep()
        self.best, (self._root, *self._moves) = last, native.line(last)
        native.limit_length(len(self._moves) + 2)
        cards = [self._cards(at) for at in self._moves]
        # The last move's cards may matter though nobody names them.
        needed = [pick for picks in cards[:-1] for pick in picks if self._is_named(pick)]
        self._needed = {pick.gist & KIND_MASK for pick in (*needed, *cards[-1])}
        native.need(self._needed)
        self._dealt = [[pick for pick in picks if self._is_owed(pick)] for picks in cards]

    def _cards(self, at: int) -> list[Pick]:
        sites = self._native.rules.sites
        return [pick for pick in self._native.picks(at) if shows_card(sites[pick.site])]

    def _is_named(self, pick: Pick) -> bool:
        site = self._native.rules.sites[pick.site]
        return site.role is not Role.CHANCE and bool(pick.number or not site.group)

    def _is_owed(self, pick: Pick) -> bool:
        return self._native.role(pick) is Role.CHANCE and pick.gist & KIND_MASK in self._needed

    def _improves(self, root: int, omitted: set[int]) -> bool:
        native = self._native
        kept = [at for n, at in enumerate(self._moves) if n not in omitted]
        owed = [pick for n in sorted(omitted) for pick in self._dealt[n]]
        redeals = _REDEALS if len(kept) <= _ALL_PAIRS else _REDEALS[:2]
        for redeal in redeals if owed else _REDEALS[:1]:
            if native.paths > self._last_path or self._fuzzer.budget.spent():
                raise _OutOfTries
            last = native.retrace(root, kept, owed, redeal)
            if last and self._is_cheaper(last) and self._passes(native.before_last(), last):
                self._adopt(last)
                return True
        return False

    def _is_cheaper(self, last: int) -> bool:
        move = self._native.move(last)
        possible = move.wanted and (self._goal.refused or move.ending == MOVED)
        return bool(possible) and move.cost < self._native.move(self.best).cost

    def _passes(self, before: Position, last: int) -> bool:
        interpreter, (entry, choices) = self._fuzzer.interpreter, self._fuzzer.log.last(last)
        key = before, entry, choices
        if key not in self._verdicts:
            if self._tries <= 0:
                raise _OutOfTries
            self._tries -= 1
            entries, trace = interpreter.program.entries, self._goal.trace
            step = interpreter.replay(before, entries[entry], choices, trace=trace)
            self._verdicts[key] = self._goal.passes(before, step)
        return self._verdicts[key]

    def _omit(self, omissions: Callable[[], Iterator[set[int]]]) -> None:
        """A pass that gains nothing leaves most of the budget to the others."""
        listed, n, gained = list(omissions()), 0, self._native.paths
        while n < len(listed) and self._native.paths < gained + (self._last_path - gained) // 5:
            if self._improves(self._root, listed[n]):
                listed, gained = list(omissions()), self._native.paths
            else:
                n += 1

    def _use_first_readings(self) -> None:
        game, native = self._fuzzer.game, self._native
        first = self._fuzzer.given or game.program.blank()
        readings = [ambiguity.array.offset for ambiguity in game.ambiguities.values()]
        for cells in [readings, *([cell] for cell in readings)]:
            start = native.position(self._root)
            plainer = tuple(first[n] if n in cells else old for n, old in enumerate(start))
            if plainer != start:
                self._improves(native.root(plainer), set())

    def _stretches(self) -> Iterator[set[int]]:
        """From one moment to a later one with the same turn and phase, the longest first."""
        clocks = [self._native.move(at).clock for at in self._moves]
        if len(clocks) > _ALL_PAIRS:
            spans = list(_halves(clocks))
        else:
            pairs = combinations(range(len(clocks)), 2)
            spans = [(a, b) for a, b in pairs if clocks[a] == clocks[b] and b - a > 1]
        spans.sort(key=lambda span: span[0] - span[1])
        return (set(range(first, end)) for first, end in spans)

    def _habits(self) -> Iterator[set[int]]:
        """All the moves of one entry, all those of one card, and those of one seat in one phase."""
        sorts: dict[object, set[int]] = {}
        for n in self._optional():
            move = self._native.move(self._moves[n])
            for sort in (
                move.entry,
                ("card", move.kind),
                ("clock", move.clock),
                (move.entry, move.clock),
            ):
                sorts.setdefault(sort, set()).add(n)
        distinct = dict.fromkeys(frozenset(sort) for sort in sorts.values() if len(sort) > 1)
        return map(set, sorted(distinct, key=len, reverse=True))

    def _runs(self) -> Iterator[set[int]]:
        """All that a seat does in one phase, and in a short play each two moves in a row."""
        runs: list[list[int]] = []
        for n in self._optional():
            if runs and runs[-1][-1] == n - 1:
                runs[-1].append(n)
            else:
                runs.append([n])
        runs.reverse()
        yield from (set(run) for run in runs if len(run) > 1)
        if len(self._moves) <= _ALL_PAIRS:
            yield from (set(pair) for run in runs if len(run) > 2 for pair in pairwise(run))

    def _singles(self) -> Iterator[set[int]]:
        return ({n} for n in reversed(self._optional()))

    def _optional(self) -> list[int]:
        """The actions that leave the turn and the phase as they are."""
        entries = self._fuzzer.game.program.entries
        moves = list(map(self._native.move, self._moves))
        return [
            n
            for n, (move, following) in enumerate(pairwise(moves))
            if entries[move.entry].kind == "action" and move.clock == following.clock
        ]

    def _play_afresh(self) -> bool:
        """Short playouts with just the cards that matter, which may find another way there."""
        native, start = self._native, self._native.position(self._root)
        native.limit_length(len(self._moves))
        self._last_path += self._fresh_moves
        finds = self._fuzzer.play(self._fresh_moves, [start], sorted(self._needed))
        cheaper = [find for find in finds if self._is_cheaper(find.move)]
        found = first_to_pass(self._fuzzer, self._goal, cheaper, max(4, self._tries // 4))
        if found is not None:
            self._adopt(found.move)
        return found is not None


def _halves(clocks: Sequence[int]) -> Iterator[tuple[int, int]]:
    """From each start of a phase to later ones: all the way, in halves, in quarters and so on."""
    starts: dict[int, list[int]] = {}
    for n, clock in enumerate(clocks):
        if n == len(clocks) - 1 or clock != clocks[n - 1]:
            starts.setdefault(clock, []).append(n)
    for alike in starts.values():
        gap = len(alike) - 1
        while gap > 0:
            yield from (
                (alike[end - gap], alike[end]) for end in range(len(alike) - 1, gap - 1, -gap)
            )
            gap //= 2
