"""The order of a comparison: play each version, and then ask the solver about every move."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from ....grammar.errors import RulesError
from ....grammar.model import Game, Options
from ....grammar.rulebook import Rulebook
from ....solver.results import Difference, Impossible
from ...engine.budget import Budget
from ...engine.workers import Workers
from ...explain.english import spaced
from ...search.proofs import Proofs
from ...search.routes import Route
from ...search.settings import settings_text, versions
from ..analysis import analysis_of
from ..results import Change
from .changes import Changes, Side
from .moves import Comparer
from .versions import same_program

if TYPE_CHECKING:
    from ....solver.solver import Solver

_WORK = 500_000  # for each version, in the units of `trials.cost`
_OTHER_SETTINGS = 8  # which share as much work as the usual ones have
_PROVING = 1_600_000  # for all the settings

_Books = tuple[Rulebook, Rulebook]


@dataclass(frozen=True, slots=True)
class Comparison:
    changes: tuple[Change, ...]
    proved_same: bool
    basis: str


@dataclass(frozen=True, slots=True)
class _Task:
    options: tuple[Options, Options]
    side: Side
    seed: int
    work: int


def compare_versions(
    old: Game, new: Game, seed: int, budget: Budget, workers: Workers
) -> Comparison:
    pairs, whole = _settings(old, new)
    differing = [(a.options, b.options) for a, b in pairs if not same_program(a, b)]
    if not differing:
        return _same(whole, pairs, "They compile to the same rules")
    books, sides = (old.rulebook, new.rulebook), list[Side](["old", "new"])
    tasks = [
        _Task(options, side, seed, _WORK // _OTHER_SETTINGS if number else _WORK)
        for number, options in enumerate(differing[: _OTHER_SETTINGS + 1])
        for side in sides
    ]
    played = workers.map(_play, books, tasks, budget, "comparing")
    found = [change for each in played for change in each or ()]
    if not found:
        tasks = [_Task(options, "old", seed, _PROVING // len(differing)) for options in differing]
        answers = workers.map(_prove, books, tasks, budget, "proving")
        found = [change for each in answers if each for change in each[0]]
        doubts = [each[1] if each else ["the work was cut short"] for each in answers]
        if not found and not any(doubts):
            return _same(whole, pairs, "Every move has the same results, odds and deciders")
        if not found:
            left = dict.fromkeys(doubt for each in doubts for doubt in each)
            return Comparison((), False, f"What is left open: {'; '.join(left)}.")
    distinct: dict[frozenset[str], Change] = {}
    for change in sorted(found, key=lambda c: (len(c.rules + c.cards), c.play is None)):
        cause = frozenset(change.rules + change.cards or [change.move])
        if not cause <= set().union(*distinct):
            distinct[cause] = change
    return Comparison(tuple(distinct.values()), False, "")


def _settings(old: Game, new: Game) -> tuple[list[tuple[Game, Game]], bool]:
    """Both under each combination of settings that they share, and whether those are all."""
    (ours, every), (theirs, _) = versions(old), versions(new)
    pairs = [(old, new)]
    for options in ours[1:]:
        try:
            other = new.rulebook.compile(replace(new.options, settings=options.settings))
        except RulesError:
            continue
        pairs.append((old.rulebook.compile(options), other))
    return pairs, every and len(pairs) == len(ours) == len(theirs)


def _same(whole: bool, pairs: list[tuple[Game, Game]], how: str) -> Comparison:
    if whole:
        fixed = settings_text(pairs[0][0].options)
        return Comparison(
            (), True, f"{how}, {f'with {fixed}' if fixed else 'under every setting'}."
        )
    return Comparison(
        (), False, f"{how}, under {len(pairs)} combinations of settings, which are not all."
    )


def _comparer(books: _Books, task: _Task) -> Comparer:
    old, new = (analysis_of(b.compile(o)) for b, o in zip(books, task.options, strict=True))
    return Comparer(old, new) if task.side == "old" else Comparer(new, old)


def _play(books: _Books, task: _Task, budget: Budget) -> list[Change]:
    return Changes(_comparer(books, task), task.side, task.seed, budget).search(task.work)


def _prove(books: _Books, task: _Task, budget: Budget) -> tuple[list[Change], list[str]]:
    """The changes that the solver finds, and what it could not prove the same."""
    from ....solver.solver import Solver

    comparer = _comparer(books, task)
    old, new = comparer.here, comparer.there
    other = Solver(new.game, new.interpreter, stop=budget.spent)
    names = dict.fromkeys(entry.name for each in (old, new) for entry in each.game.program.entries)
    questions = {name: partial(_versus, other, name) for name in names}
    changes, doubts = Changes(comparer, "old", task.seed, budget), []
    found: list[Change] = []
    for name, result in (
        Proofs(old.game, old.interpreter, budget).settle(questions, task.work).items()
    ):
        if isinstance(result, Difference) and (witness := result.one).entry is not None:
            step = old.interpreter.replay(witness.position, witness.entry, witness.choices)
            found += filter(None, [changes.change(Route(witness.position, (step,)), staged=True)])
        if not isinstance(result, Impossible):
            doubts.append(f"the move {spaced(name)}")
        else:
            doubts += [f"play past the bound that {site.text}" for site in result.bounds]
    return found, doubts


def _versus(other: Solver, name: str, solver: Solver) -> object:
    return solver.versus(other, name)
