"""Comparing two versions of a game."""

from __future__ import annotations

from dataclasses import dataclass

from ...checker.edges.results import Change
from .effort import USUAL_EFFORT, Effort, budget_of, workers_of
from .load import Rules, game_of
from .result import Result

__all__ = ["Change", "Diff", "diff"]


@dataclass(frozen=True, slots=True)
class Diff(Result):
    changes: tuple[Change, ...]
    same: bool  # proved; with no changes and no proof, it is not known
    basis: str  # what a proof rests on, or what was left undecided
    unexplained: tuple[str, ...]  # changed rules and cards for which no difference was found
    complete: bool  # false if time, memory or Ctrl-C cut the work short
    stopped: str | None  # which of them: "time", "memory" or "interrupt"


def diff(old: Rules, new: Rules, *, effort: Effort = USUAL_EFFORT) -> Diff:
    """The moves that go differently in two versions, each with the smallest position found."""
    from ...checker.edges.diff.comparing import compare_versions
    from ...checker.edges.diff.versions import changed_cards, changed_rules

    games = game_of(old), game_of(new)
    with budget_of(effort) as budget:
        found = compare_versions(*games, effort.seed, budget, workers_of(effort))
    shown = {name for change in found.changes for name in change.rules + change.cards}
    edited = [] if found.proved_same else changed_rules(*games) + changed_cards(*games)
    silent = tuple(
        name for name in edited if name not in shown and name.partition(".")[0] not in shown
    )
    stopped = budget.stopped
    return Diff(found.changes, found.proved_same, found.basis, silent, not stopped, stopped)
