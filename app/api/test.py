"""Running a game's rulings."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from ...checker.ask.asking import answer
from ...checker.ask.rulings import agrees, read_ruling
from ...checker.ask.verdict import Verdict
from ...checker.engine.budget import Budget
from ...grammar.errors import Problem, RulesError, did_you_mean, error
from ...grammar.model import Ruling
from .ask import Because, because_of, plain_reply
from .effort import USUAL_EFFORT, Effort, budget_of
from .load import Rules, game_of
from .result import Result


@dataclass(frozen=True, slots=True)
class RulingResult:
    id: str
    expected: str | int | Fraction | list[str]
    answer: str | int | Fraction | list[str]
    passed: bool
    cites: tuple[str, ...]
    uncited: tuple[str, ...]  # lines that the ruling cites and the answer does not
    text: str
    question: str
    summary: str
    because: tuple[Because, ...]


@dataclass(frozen=True, slots=True)
class Rulings(Result):
    rulings: tuple[RulingResult, ...]
    stopped: str | None = None  # "time", "memory" or "interrupt": the later rulings were not run

    @property
    def passed(self) -> bool:
        return not self.stopped and all(ruling.passed for ruling in self.rulings)


def run_rulings(
    rules: Rules, *, only: Collection[str] = (), effort: Effort = USUAL_EFFORT
) -> Rulings:
    """Runs the game's rulings, or those whose ids are in `only`. Raises `RulesError`."""
    rulings = game_of(rules).rulings
    ids = [ruling.id for ruling in rulings]
    for name in only:
        if name not in ids:
            raise error("name", f"there is no ruling `{name}`", fix=did_you_mean(name, ids))
    rulings = [ruling for ruling in rulings if not only or ruling.id in only]
    results: list[RulingResult] = []
    problems: list[Problem] = []
    stopped = None
    with budget_of(effort) as budget:
        for done, ruling in enumerate(rulings):
            budget.report("rulings", done, len(rulings), ruling.id)
            try:
                result = _run(rules, ruling, budget, effort.seed)
            except RulesError as failure:
                problems += failure.problems
                continue
            if result.answer == "unknown" and budget.spent():
                stopped = budget.stopped
                break
            results.append(result)
    if problems:
        raise RulesError(*problems)
    return Rulings(tuple(results), stopped)


def _run(rules: Rules, ruling: Ruling, budget: Budget, seed: int) -> RulingResult:
    question, expected = read_ruling(game_of(rules), ruling)
    try:
        verdict = answer(game_of(rules), question, budget, seed=seed, plain=True)
    except RulesError as failure:
        # A change to the rules can make a ruling's moves illegal. That fails it; it is no typo.
        if failure.problems[0].code != "illegal-move":
            raise
        verdict = Verdict("illegal", failure.problems[0].message)
    uncited = tuple(cite for cite in ruling.cites if cite not in verdict.cites)
    return RulingResult(
        id=ruling.id,
        expected=plain_reply(expected),
        answer=plain_reply(verdict.answer),
        passed=agrees(expected, verdict.answer) and not uncited,
        cites=tuple(verdict.cites),
        uncited=uncited,
        text=ruling.text,
        question=question.written,
        summary=verdict.summary,
        because=because_of(rules, verdict),
    )
