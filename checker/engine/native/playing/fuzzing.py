"""The native side of the fuzzer, as Python uses it. A move is known by its place in the log."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from .....grammar.core import Expr, Position, Role, Site
from .....grammar.model import Game
from ...budget import Budget
from ..memory import Bytes, Ints, Words
from . import coverage, habits, ladder, playouts, records
from .player import choices_of, compiled, loops
from .records import FEATURE_WORDS, MOVE_WORDS, PICK_WORDS, Feature, Fuzzing, Move, Pick, Want

_SLICE = 20_000  # paths between two reports of progress
_SNAPSHOT_WORDS = 2**22


class NativeFuzzer:
    def __init__(
        self,
        game: Game,
        seed: int,
        budget: Budget,
        watch: frozenset[Site],
        labels: Expr | None,
        condition: Expr | None,
        cost_of: Callable[[Site], int],
    ) -> None:
        budget.report("compiling the rules", 0)
        helpers = loops(coverage, habits, ladder, playouts)
        entries = tuple(game.program.entries)
        self.rules = rules = compiled(game, entries, helpers, watch, True, labels, condition)
        self._game, self._budget = game, budget
        self._roots: dict[Position, int] = {}
        self._goals = 0
        self._f = f = Fuzzing()
        rules.seat(f, records.LOG_WORDS)
        f.seed = hash((seed, 1)) % 2**63
        f.steerer, f.kinds = helpers.address("steer"), len(game.cards)
        f.labelled = labels is not None
        f.condition = 0 if condition is None else f.entries
        f.costs = Words.of(list(map(cost_of, rules.sites)))
        f.wanted_entries, f.wanted_sites = Bytes(f.entries), Bytes(len(rules.sites))
        f.longest = records.LONGEST_PLAY
        most = records.MOST_FEATURES
        f.features, f.index = Words(most * FEATURE_WORDS), Ints(2 * most)
        f.pools, f.changed, f.pool_ends = Words(2 * most), Words(most), Words.of([0, most])
        f.signatures, f.visited = (Words(1 << records.RECENT_BITS) for _ in range(2))
        f.nearest, f.nearer = Words(3 * rules.comparisons), Words(64)
        f.snapshot_count = max(1, min(2**12, _SNAPSHOT_WORDS // (f.size + 1)))
        f.snapshots = Words(f.snapshot_count * (f.size + 1))
        f.chain = Words(2 * records.LONGEST_PLAY)
        f.passes, f.ranks, f.favoured = Words(f.entries), Words(f.entries), Words(f.kinds + 2)
        f.kept_end = f.moves_end

    @property
    def paths(self) -> int:
        return self._f.paths

    @property
    def ended(self) -> bool:
        return bool(self._f.ended)

    def fuzz(self, paths: int, starts: Sequence[Position], favour: Sequence[int]) -> None:
        """With `favour`, playouts go on only from what this run finds."""
        f = self._f
        f.roots, f.root_count = Words.of(list(map(self.root, starts))), len(starts)
        f.favour, f.favour_count = Words.of(list(favour)), len(favour)
        f.pool_starts = Words.of(list(f.pool_ends.view) if favour else [0, records.MOST_FEATURES])
        began = f.paths
        while f.paths < began + paths and not self._budget.spent():
            f.until = min(began + paths, f.paths + _SLICE)
            if not self._call("fuzz"):
                return

    def changed(self) -> list[int]:
        """The reported features that have had a new play since this was last asked."""
        f = self._f
        numbers = f.changed.view[: f.changed_count].tolist()
        f.changed_count = 0
        for number in numbers:
            self.feature(number).listed = 0
        return numbers

    def feature(self, number: int) -> Feature:
        return Feature.over(self._f.features.at(number * FEATURE_WORDS))

    def kept_moves(self) -> list[int]:
        """Those that some feature has, in the order of their making."""
        moves = (self.feature(number).move for number in range(self._f.feature_count))
        return sorted(set(moves))

    @contextmanager
    def looking_for(self, entries: Collection[str], sites: Iterable[Site]) -> Iterator[None]:
        """Marks as `wanted` the moves of those entries that pass those sites. None means any."""
        f, ids = self._f, {site.id for site in sites}
        if f.condition:
            ids = {self.rules.met.id}
        names = [entry.name for entry in self._game.program.entries]
        f.wanted_entries = Bytes.of([not entries or name in entries for name in names])
        f.wanted_sites = Bytes.of([site.id in ids for site in self.rules.sites])
        self._goals += 1
        f.goal, f.any_site = self._goals, not ids
        try:
            yield
        finally:
            f.goal, f.want_count, f.longest = 0, 0, records.LONGEST_PLAY

    def want(self, wants: Sequence[Want]) -> None:
        """Playouts climb towards these until the end of `looking_for`."""
        f = self._f
        # A card or a flag counts for several rungs, and a long way for no more than ten of those.
        weights = [(min(8 + want.span, 80) << ladder.WEIGHT_BITS) // want.span for want in wants]
        weighted = (want._replace(span=max(1, n)) for want, n in zip(wants, weights, strict=True))
        f.wants, f.want_count = Words.of([word for want in weighted for word in want]), len(wants)
        f.ladder, f.lowest_rung = Words(2 * records.RUNGS * records.RUNG_WAYS), records.RUNGS
        f.foothold, f.nearest_rung = f.ladder, records.RUNGS
        f.helpers, f.helper_count, f.has_helped = Words(f.kinds + 1), 0, Bytes(f.kinds + 1)

    @property
    def distance(self) -> int:
        """From the wants, of the nearest play so far."""
        return self._f.nearest_rung

    def limit_length(self, moves: int) -> None:
        """Until the end of `looking_for`."""
        self._f.longest = min(moves, records.LONGEST_PLAY)

    def root(self, start: Position) -> int:
        if start not in self._roots:
            f, first = self._f, self._game.program.blank()
            cells = [each.array.offset for each in self._game.ambiguities.values()]
            at = self._roots[start] = self._allocate(MOVE_WORDS + len(start))
            odd = sum(start[cell] != first[cell] for cell in cells)
            self.move(at).cost = min(odd, records.MOVE_COST - 1)
            f.moves.view[at + MOVE_WORDS : f.moves_end] = Words.of(list(start)).view
        return self._roots[start]

    def move(self, at: int) -> Move:
        return Move.over(self._f.moves.at(at))

    def picks(self, at: int) -> list[Pick]:
        first, count = at + MOVE_WORDS, self.move(at).picks
        return [Pick.over(self._f.moves.at(first + n * PICK_WORDS)) for n in range(count)]

    def choices(self, at: int) -> tuple[int, ...]:
        return choices_of(self._f, at)

    def line(self, at: int) -> list[int]:
        """The root, and every move from there to this one."""
        moves = [at]
        while parent := self.move(moves[-1]).parent:
            moves.append(parent)
        return moves[::-1]

    def position(self, at: int) -> Position:
        """After a move. It was made once already, so it is made again whatever the budget."""
        f = self._f
        f.abandoned = 0
        self.rules.call(f, "restore", at)
        return tuple(f.base.view[: f.size])

    def sites(self, at: int) -> list[Site]:
        f = self._f
        f.abandoned = 0
        self.rules.call(f, "pass_again", at)
        return [self.rules.sites[site] for site in f.passed.view[: f.passed_count]]

    def enter(self, start: Position, moves: Sequence[tuple[int, Sequence[int]]]) -> int:
        """Writes a play into the log, and returns its last move; 0 if that could not be done."""
        f, models = self._f, []
        for entry, choices in moves:
            models.append(at := self._allocate(MOVE_WORDS + len(choices) * PICK_WORDS))
            self.move(at).entry, self.move(at).picks = entry, len(choices)
            for pick, number in zip(self.picks(at), choices, strict=True):
                pick.number = number
        follower, f.follower = f.follower, self.rules.helpers.address("dictate")
        last = self.retrace(self.root(start), models)
        f.follower = follower
        self.keep()
        return last

    def retrace(
        self, root: int, models: Sequence[int], owed: Sequence[Pick] = (), redeal: int = 0
    ) -> int:
        """See `playouts.retrace`. The new moves last until the next call, unless they are kept."""
        f = self._f
        f.moves_end = f.kept_end
        f.script = Words.of(list(models))
        f.redeal, f.owed_count = redeal, len(owed)
        if owed:
            f.owed = Words.of([word for pick in owed for word in (0, 0, pick.gist, pick.place)])
        last = self._call("retrace", root, len(models))
        f.redeal = 0
        return 0 if f.abandoned else last

    def before_last(self) -> Position:
        """The position that `retrace` left."""
        return tuple(self._f.base.view[: self._f.size])

    def keep(self) -> None:
        self._f.kept_end = self._f.moves_end

    def need(self, kinds: Collection[int]) -> None:
        """Re-dealing leaves these cards where they fall."""
        self._f.needed = Bytes.of([kind in kinds for kind in range(self._f.kinds + 1)])

    def role(self, pick: Pick) -> Role:
        return self.rules.sites[pick.site].role

    def _allocate(self, words: int) -> int:
        f = self._f
        at = f.kept_end
        if at + words > records.LOG_WORDS:
            raise MemoryError
        f.moves.view[at : at + words] = Words(words).view
        f.moves_end = f.kept_end = at + words
        return at

    def _call(self, name: str, *arguments: int) -> int:
        with self._budget.halting(self._f.abandon):
            return self.rules.call(self._f, name, *arguments)
