"""The order of a check: play, ask the solver about what play did not show, then play towards it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from ...grammar.model import Game, Options
from ...grammar.rulebook import Rulebook
from ..engine.budget import Budget
from ..engine.workers import Workers
from ..search.settings import open_versions, versions
from . import tasks
from .knowledge import Knowledge
from .variant import is_small

Task = TypeVar("Task")
Result = TypeVar("Result")
Item = TypeVar("Item")

# Budgets are counts, so that results repeat. Each pair is for the game's own settings, and for
# all its other settings together.
_MOVES = 1_400_000, 700_000
_MOVES_A_SITE = 4000  # so that a game of few rules is not played as long as a large one
_POSITIONS = 100_000, 200_000
_WORK, _OTHER_WORK = 400_000, 40_000  # the solver's, in each version
_SEARCHED_WORK = 120_000  # where every position has been visited already
_LEAST_MOVES, _LEAST_POSITIONS = 20_000, 1000
_MOST_PROVED = 6  # of the other settings, the nearest to the usual ones first
_MOST_OPEN, _OPEN_ROUNDS = 16, 2
_MOVES_TOLD = 400  # in all the plays of a check that is cut short: about a second's work
_MOST_RATED = 4  # versions in which random games are played
_LONGEST_GAME = 400  # moves of a random game
_PURSUIT_MOVES = 500_000, 1_500_000  # for one cause, and for all
_SCOPE_POSITIONS = 100_000
_SHARES = 2  # how many tasks the game's own settings are split into, whatever the number of jobs


def run_check(game: Game, budget: Budget, workers: Workers, seed: int) -> Knowledge:
    check = _Check(game, budget, workers, seed)
    check.play()
    check.prove()
    check.prove_the_rest()
    check.pursue()
    check.exhaust_scopes()
    check.shorten()
    check.rate()
    if budget.stopped:
        check.known.drop_long_plays(_MOVES_TOLD)
    return check.known


class _Check:
    def __init__(self, game: Game, budget: Budget, workers: Workers, seed: int) -> None:
        self._game, self._budget, self._workers, self._seed = game, budget, workers, seed
        self._shares = 1 if is_small(game) else _SHARES
        self.known = Knowledge(game, *versions(game))
        self._own, *self._others = self.known.versions

    def _each(
        self, do: Callable[[Rulebook, Task, Budget], Result | None], work: list[Task], label: str
    ) -> Iterator[tuple[Task, Result]]:
        """The tasks that were done before the budget ran out."""
        results = self._workers.map(do, self._game.rulebook, work, self._budget, label)
        return ((task, each) for task, each in zip(work, results, strict=True) if each is not None)

    def play(self) -> None:
        own, seed, shares, others = self._own, self._seed, self._shares, len(self._others) or 1
        usual = min(_MOVES[0], _MOVES_A_SITE * (len(self._game.program.sites) + 30))
        work = [
            tasks.Visit(own, seed + n, usual // shares, _POSITIONS[0] * (not n), (n, shares))
            for n in range(shares)
        ]
        self._visit(work)
        found = self.known.examples.items()
        shown = {cause: each.cost for cause, each in found if each.clean}
        moves = max(_LEAST_MOVES, min(usual, _MOVES[1]) // others)
        positions = max(_LEAST_POSITIONS, _POSITIONS[1] // others)
        self._visit([tasks.Visit(o, seed, moves, positions, shown=shown) for o in self._others])

    def prove(self) -> None:
        """The game's own settings go first, since what is too hard there is not asked again."""
        stages = list(dict.fromkeys((tasks.BLANKS * (self._game.printable is not None), 0)))
        for blanks in stages:
            self._prove([self._own], blanks, _WORK // len(stages))
        for blanks in stages:
            self._prove(self._others, blanks, _OTHER_WORK // len(stages))

    def prove_the_rest(self) -> None:
        """Of the combinations of settings that were not played. Those that it suspects, are."""
        known, seed = self.known, self._seed
        if known.every_version or not (opened := open_versions(self._game, _MOST_OPEN)):
            return
        known.every_version = True
        self._visit([tasks.Visit(options, seed, 0, 0) for options in opened])
        blanks = tasks.BLANKS * (self._game.printable is not None)
        for _ in range(_OPEN_ROUNDS):
            found = dict.fromkeys(self._prove(opened, blanks, _WORK // len(opened), len(opened)))
            fresh = [options for options in found if options not in known.versions]
            if not fresh:
                return
            self._visit(
                [tasks.Visit(o, seed, _MOVES[1] // len(fresh), _POSITIONS[0]) for o in fresh]
            )
            self._prove(fresh, blanks, _OTHER_WORK)

    def _visit(self, work: list[tasks.Visit]) -> None:
        self.known.versions += [
            task.options for task in work if task.options not in self.known.versions
        ]
        for _, survey in self._each(tasks.play, work, "playing"):
            self.known.add_survey(survey)

    def _prove(
        self, some: list[Options], blanks: int, allowance: int, most: int = _MOST_PROVED
    ) -> list[Options]:
        """Returns the versions in which the solver suspects a fault, of those that are open."""
        known, work, listed = self.known, [], not blanks
        asked = ((o, causes) for o in some if (causes := known.open_causes(o, not listed)))
        for options, causes in islice(asked, most):
            survey = known.surveys[options]
            searched = survey.within_limits and listed
            task = tasks.Prove(
                replace(options, blanks=blanks),
                self._seed,
                tuple(causes),
                frozenset(cause for cause in causes if listed and known.searched(options, cause)),
                None if survey.complete and listed else frozenset(survey.limits),
                tuple(survey.samples) * listed,
                min(allowance, _SEARCHED_WORK) if searched else allowance,
                known.card_use(),
            )
            work.append(task)
        suspected = []
        for task, (answers, examples, where) in self._each(tasks.prove, work, "proving"):
            known.add_answers(task.options, answers, examples)
            suspected += where
        return suspected

    def pursue(self) -> None:
        """Towards the solver's positions, and the faults that it could not settle."""
        wanted, work = self.known.worth_pursuing(), list[tasks.Pursue]()
        for guided in (True, False):  # so that many open faults do not starve those with a position
            some = [each for each in wanted if (each[1][1] is not None) == guided]
            moves = min(_PURSUIT_MOVES[0], _PURSUIT_MOVES[1] // (len(some) or 1)) // (2 - guided)
            work += [
                tasks.Pursue(options, part, self._seed + _SHARES, moves)
                for options, alike in _grouped(some)
                for part in _split(alike, self._shares)
            ]
        for _, examples in self._each(tasks.steer, work, "steering"):
            for example in examples:
                self.known.add_example(example)

    def exhaust_scopes(self) -> None:
        causes = frozenset(self.known.only_sampled())
        if self._own.scope is None and causes:
            scopes = (replace(self._own, scope=name) for name in self._game.scopes)
            work = [tasks.Exhaust(options, causes, _SCOPE_POSITIONS) for options in scopes]
            self.known.scopes += [each for _, each in self._each(tasks.exhaust, work, "scopes")]

    def shorten(self) -> None:
        known = self.known
        plays = (each for each in known.all_examples() if each.evidence == "reached")
        rough = [example for example in plays if not (example.exact or example.shrunk)]
        work = [
            tasks.Shorten(part, self._seed)
            for _, alike in _grouped((example.options, example) for example in rough)
            for part in _split(alike, self._shares)
        ]
        for _, examples in self._each(tasks.shorten, work, "shortening"):
            for example in examples:
                known.add_example(example)

    def rate(self) -> None:
        """Each under the usual settings if those reach it, and otherwise under its own."""
        known = self.known
        reached = [
            (self._own if cause in known.usually_seen else each.options, cause)
            for cause, each in known.examples.items()
            if each.evidence == "reached"
        ]
        causes = dict(_grouped(reached if len(reached) > 1 else ()))
        work = [tasks.Visit(each, self._seed, _LONGEST_GAME, 0) for each in causes][:_MOST_RATED]
        for task, rates in self._each(tasks.rates, work, "ranking"):
            known.rates |= {cause: rates.get(cause.general, 0.0) for cause in causes[task.options]}


def _split(items: Sequence[Item], parts: int) -> list[tuple[Item, ...]]:
    return [part for first in range(parts) if (part := tuple(items[first::parts]))]


def _grouped(pairs: Iterable[tuple[Options, Item]]) -> Iterable[tuple[Options, list[Item]]]:
    groups: dict[Options, list[Item]] = {}
    for options, item in pairs:
        groups.setdefault(options, []).append(item)
    return groups.items()
