"""The decisions that a file makes and its text does not, where they change an outcome."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ....grammar.model import Options
from ....grammar.rulebook import Rulebook
from ...engine.budget import Budget
from ...engine.workers import Workers
from ...search.reach import reach
from ...search.routes import Goal
from ..knowledge import Knowledge
from ..results import Finding
from ..variant import Variant
from .decisions import KIND, decisions_of
from .questioning import of_a_bound, questioned
from .varying import Variations

__all__ = ["KIND", "assumptions_of"]

_SHARES = 4  # tasks, whatever the number of jobs
_FIRST_MOVES, _MOVES = 400_000, 80_000  # of the fuzzer: to learn the game, and for each decision


@dataclass(frozen=True, slots=True)
class _Share:
    options: Options
    seed: int
    number: int
    of: int


def assumptions_of(known: Knowledge, budget: Budget, workers: Workers, seed: int) -> list[Finding]:
    """Those that decide who wins most often come first, and then those that matter most often."""
    game = known.game
    options = replace(game.options, switches=True)
    shares = min(_SHARES, 1 + len(decisions_of(game.rulebook.compile(options))) // 12)
    work = [_Share(options, seed, number, shares) for number in range(shares)]
    done = workers.map(_vary, game.rulebook, work, budget, "varying")
    found = [each for share in done for each in share or ()]
    found += [(0.0, each) for each in of_a_bound(known)]
    found.sort(key=lambda each: (-each[0], -(each[1].rate or 0), len(each[1].moves), each[1].id))
    return [finding for _, finding in found]


def _vary(book: Rulebook, share: _Share, budget: Budget) -> list[tuple[float, Finding]]:
    game = book.compile(share.options)
    decisions = decisions_of(game)[share.number :: share.of]
    watched = {site for each in decisions for site in each.sites}
    variant = Variant(game, budget, share.seed, frozenset(watched))
    variations, fuzzer = Variations(variant, decisions), variant.fuzzer
    fuzzer.run(_FIRST_MOVES if decisions else 0)
    rates, found = variations.rates(), []
    for decision in decisions:
        goal = Goal(variations.test(decision), refused=True, sites=decision.sites)
        if route := reach(fuzzer, goal, _MOVES):
            changes, decides = rates[decision.cause]
            finding = questioned(variant, variations, decision, route)
            found.append((decides, replace(finding, rate=changes)))
    return found
