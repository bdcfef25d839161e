"""The copies for which a trigger or a replacement is due, and the order in which they act."""

from __future__ import annotations

from .. import core
from .. import tree as t
from ..core import Array, Expr, Role, Statement
from . import build as b
from . import loops, spreads, swaps
from .context import Context
from .values import Frame

ChosenBy = tuple[Expr, str] | None


class CopiesDue:
    def __init__(
        self, ctx: Context, clause: t.Trigger, found: spreads.Spread, recurs: bool
    ) -> None:
        self._ctx, self._clause, self._found = ctx, clause, found
        self._opening: list[Statement] = []
        self.release: list[Statement] = []
        levels, base = loops.levels(ctx, found.env, clause, recurs, self._opening, self.release)
        self._due = ctx.scratch("copies due", found.count * levels, found.most)
        self._at = b.add(b.mul(base, found.count), found.index)
        self._pinning: list[Statement] = []
        self.env = spreads.pinned(ctx, found, self._pinning)

    @property
    def _left(self) -> Expr:
        return b.load(self._due, self._at)

    def noted(self, test: Expr, code: list[Statement]) -> Expr:
        """Notes the copies that pass the test, and says whether there are any."""
        found = self._found
        times = b.sub(found.weight, self._applied())
        times = b.if_else(b.and_(b.lt(0, times), test), times, 0)
        code += self._opening + b.loop(
            found.index, found.count, [b.store(self._due, self._at, times)]
        )
        some = b.fold("any", found.index.name, found.count, b.lt(0, self._left))
        return self._ctx.held(some, code, "due")

    def for_each(self, body: list[Statement], chosen_by: ChosenBy) -> list[Statement]:
        ctx, found, lap = self._ctx, self._found, [*self._pinning, *body]
        laps = b.loop(ctx.local(), self._left, lap)
        if t.matters(ctx.tree, self._clause) is None:
            return b.loop(found.index, found.count, laps)
        if chosen_by or not swaps.are_cards(found.shown):
            count, shown = b.lift(found.count), found.shown
            things = loops.Joined(found.index, count, found.count, shown, self._left, True)
            code: list[Statement] = []
            who = ctx.held(chosen_by[0], code) if chosen_by else None
            lap.insert(0, b.bump(self._due, self._at, -1))
            return code + loops.shuffled(ctx, found.env, things, lap, who)
        return swaps.each_first(ctx, found.env, self._options(), self._clause, laps)

    def _options(self) -> swaps.Options:
        found = self._found
        count, due = b.lift(found.count), b.lt(0, self._left)
        return swaps.Options(found.index, count, found.count, found.shown, due)

    def for_one(self, body: list[Statement], chosen_by: ChosenBy) -> list[Statement]:
        """One copy replaces the event, and does not apply again to the events that it raises."""
        ctx, found, first = self._ctx, self._found, self._ctx.local("first")
        env, index, options = found.env, found.index, self._options()
        code = [*swaps.first_of(ctx, env, options, self._clause, first), b.let(index, first)]
        if chosen_by:
            asking: list[Statement] = []
            who, shown = ctx.held(chosen_by[0], asking), found.shown
            frame = Frame(("first",), (shown.type,), shown.parts)
            site = ctx.site(Role.PLAYER, env.subject, chosen_by[1:], "which goes first", frame)
            choose = core.Choose(index.name, options.count, options.counts, site, shown.parts, who)
            code = asking + b.when(b.le(0, who), [choose], code)
        chain, chains, counts = self._chains()
        at, fresh = ctx.held(index, code), self._clause.rule.name not in env.replacing
        cells = [(chain, b.NO), (chains, at), (counts, at)]
        restoring = [b.store(array, n, ctx.held(b.load(array, n), code)) for array, n in cells]
        code += [b.store(counts, at, b.add(self._applied(), 1)), b.bump(chain, 0, fresh)]
        return [*code, b.store(chains, at, b.load(chain)), *self._pinning, *body, *restoring]

    def _chains(self) -> tuple[Array, Array, Array]:
        """The chain of replaced events that is under way; and for each index, in which chain its
        copies last applied, and how many of them."""
        ctx, found = self._ctx, self._found
        high = max(found.most, 2**10)
        sizes = {"chain": 1, "applied in": found.count, "copies applied": found.count}

        def make() -> tuple[Array, ...]:
            return tuple(ctx.scratch(name, size, high) for name, size in sizes.items())

        chain, chains, counts = ctx.once(("chains", self._clause, found.count), make)
        return chain, chains, counts

    def _applied(self) -> Expr:
        clause, found = self._clause, self._found
        if clause.timing != "instead" or clause.rule.name not in found.env.replacing:
            return b.NO
        chain, chains, counts = self._chains()
        this_chain = b.eq(b.load(chains, found.index), b.load(chain))
        return b.if_else(this_chain, b.load(counts, found.index), 0)
