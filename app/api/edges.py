"""Finding a game's edge cases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...checker.edges.results import Combo, Contrast, EarliestWin, Edge, Pair
from ...grammar.errors import error
from .effort import USUAL_EFFORT, Effort, budget_of, workers_of
from .load import Rules, game_of
from .result import Result

__all__ = ["Combo", "Contrast", "EarliestWin", "Edge", "EdgeList", "Pair", "edges"]


@dataclass(frozen=True, slots=True)
class EdgeList(Result):
    edges: tuple[Edge, ...]  # the most surprising first
    keywords: tuple[str, ...]
    pairs: tuple[Pair, ...]
    combos: tuple[Combo, ...]
    earliest_win: EarliestWin | None
    settings: dict[str, int | str]  # those that have other values, which were not tried
    sampled: int  # moves of play that were looked at
    complete: bool  # false if time, memory or Ctrl-C cut the work short
    stopped: str | None  # which of them: "time", "memory" or "interrupt"


def edges(
    rules: Rules,
    *,
    between: Sequence[str] = (),
    card: str | None = None,
    effort: Effort = USUAL_EFFORT,
) -> EdgeList:
    """The situations in which rules meet, each with a play that gets there.

    `between` is two rules, cards, keywords or values of a column, such as `cost=5`.
    `card` keeps what that card has a part in.
    """
    from ...checker.edges.searching import Search

    if isinstance(between, str) or len(between) not in (0, 2):
        raise error("usage", "`between` takes two names", fix="name two rules, keywords or cards")
    with budget_of(effort) as budget:
        found = Search(game_of(rules), between, card, effort.seed, budget, workers_of(effort)).run()
    return EdgeList(
        found.edges,
        found.keywords,
        found.pairs,
        found.combos,
        found.earliest_win,
        {
            name: each.value
            for name, each in game_of(rules).settings.items()
            if len(each.choices) > 1
        },
        found.moves,
        budget.stopped is None,
        budget.stopped,
    )
