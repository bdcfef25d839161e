"""The order of a check: play, then ask the solver about what play did not show, then scopes."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ...grammar.model import Game, Options
from ..engine.budget import Budget
from ..engine.workers import Workers
from ..search.faults.causes import Cause
from ..search.settings import versions
from . import tasks
from .docket import Docket
from .table import is_small


class _Allowance(NamedTuple):
    work: int  # the solver's
    moves: int  # for steering


# Budgets are counts, so that results repeat. Each pair is for the game's own settings, and for
# all its other settings together.
_MOVES = 28_000, 20_000
_POSITIONS = 100_000, 200_000
_OWN, _OTHERS = _Allowance(700_000, 180_000), _Allowance(400_000, 60_000)
_SEARCHED = _Allowance(120_000, 0)  # where every position has been visited already
_LEAST_MOVES, _LEAST_POSITIONS = 200, 1000
_VERSIONS = 128, 1024  # that are played, of a large game and of a small one
_MOST_PROVED = 16  # of the other settings
_POLISH_MOVES = 4000, 36_000  # for one finding, and for all
_LAST_TRIES, _LAST_TRY_MOVES = 4, 80_000
_SCOPE_POSITIONS = 100_000
_SHARES = 2  # how many tasks the game's own settings are split into, whatever the number of jobs


def run_check(game: Game, budget: Budget, workers: Workers, seed: int) -> Docket:
    check = _Check(game, budget, workers, seed)
    check.play()
    check.prove()
    check.pursue()
    check.exhaust_scopes()
    check.polish()
    return check.docket


class _Check:
    def __init__(self, game: Game, budget: Budget, workers: Workers, seed: int) -> None:
        self._game, self._budget, self._workers, self._seed = game, budget, workers, seed
        self._book = game.rulebook
        self.docket = Docket(game, *versions(game, _VERSIONS[is_small(game)]))
        self._own, *self._others = self.docket.versions

    def play(self) -> None:
        share = len(self._others) or 1
        moves = max(_LEAST_MOVES, _MOVES[1] // share)
        positions = max(_LEAST_POSITIONS, _POSITIONS[1] // share)
        work = [tasks.Play(self._own, self._seed, _MOVES[0] // _SHARES, _POSITIONS[0])]
        work += [tasks.Play(options, self._seed, moves, positions) for options in self._others]
        if not is_small(self._game):
            work.insert(1, tasks.Play(self._own, self._seed + 1, _MOVES[0] // _SHARES, 0))
        for survey in self._workers.map(tasks.play, self._book, work, self._budget, "playing"):
            if survey is not None:
                self.docket.add_survey(survey)

    def prove(self) -> None:
        """The game's own settings go first, since what is reached there needs no more asking."""
        printable = self._game.printable is not None
        if printable:
            self._prove([self._own], 0, _Allowance(_OWN.work // 2, _OWN.moves // 4))
            self._prove([self._own], tasks.BLANKS, _Allowance(_OWN.work // 2, _OWN.moves // 8))
        else:
            self._prove([self._own], 0, _OWN)
        self._prove(self._others, tasks.BLANKS if printable else 0, _OTHERS)

    def _prove(self, some: list[Options], blanks: int, allowance: _Allowance) -> None:
        docket, work = self.docket, []
        asked = {options: docket.open_causes(options, bool(blanks)) for options in some}
        guessed = {options: [] if blanks else docket.worth_a_guess(options) for options in some}
        asked = {o: asked[o] for o in [o for o in some if asked[o] or guessed[o]][:_MOST_PROVED]}
        shares = _SHARES if len(asked) == 1 and not is_small(self._game) else 1
        for options, causes in asked.items():
            survey = docket.surveys[options]
            samples = () if blanks else tuple(survey.samples)
            searched = survey.within_limits and not blanks
            each = _SEARCHED if searched else allowance
            for share in range(shares):
                part = causes[share::shares]
                guesses = (
                    c for c in guessed[options] if c in part or (c not in causes and not share)
                )
                task = tasks.Prove(
                    replace(options, blanks=blanks),
                    self._seed,
                    tuple(part),
                    tuple(guesses),
                    frozenset(c for c in part if not blanks and docket.searched(options, c)),
                    None if survey.complete and not blanks else frozenset(survey.limits),
                    samples,
                    each.work // len(asked) // shares,
                    each.moves // len(asked) // shares,
                )
                work.append(task)
        results = self._workers.map(tasks.prove, self._book, work, self._budget, "proving")
        for task, result in zip(work, results, strict=True):
            if result is not None:
                docket.add_answers(task.options, *result)

    def pursue(self) -> None:
        """Steering was shared among many guides, so the few that it missed get a try each."""
        possible = [lead for lead in self.docket.leads.values() if lead.evidence == "possible"]
        # The position between two conditions is the one most often out of reach.
        missed = [lead for lead in possible if lead.cause.kind != "mismatch"][:_LAST_TRIES]
        work = [tasks.Pursue(lead, self._seed + 1, _LAST_TRY_MOVES) for lead in missed]
        for plays in self._workers.map(tasks.steer, self._book, work, self._budget, "steering"):
            for lead in plays or ():
                self.docket.add_lead(lead)

    def exhaust_scopes(self) -> None:
        causes: frozenset[Cause] = frozenset(self.docket.only_sampled())
        if self._own.scope is not None or not causes:
            return
        work = [
            tasks.Exhaust(replace(self._own, scope=name), causes, _SCOPE_POSITIONS)
            for name in self._game.scopes
        ]
        for survey in self._workers.map(tasks.exhaust, self._book, work, self._budget, "scopes"):
            if survey is not None:
                self.docket.scopes.append(survey)

    def polish(self) -> None:
        leads = self.docket.leads
        rough = [lead for lead in leads.values() if lead.evidence == "reached" and not lead.exact]
        moves = min(_POLISH_MOVES[0], _POLISH_MOVES[1] // (len(rough) or 1))
        work = []
        for options in dict.fromkeys(lead.options for lead in rough):
            alike = [lead for lead in rough if lead.options == options]
            shares = (tuple(alike[share::_SHARES]) for share in range(_SHARES))
            work += [tasks.Polish(share, self._seed, moves) for share in shares if share]
        for done in self._workers.map(tasks.shorten, self._book, work, self._budget, "shortening"):
            leads.update((lead.cause, lead) for lead in done or ())
