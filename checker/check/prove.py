"""Asking the solver of every position what play has not shown."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from ...grammar import core
from ...grammar.core import Position, Role, Site
from ...grammar.model import Game
from ...grammar.walk import Footprints
from ...solver import goals
from ...solver.results import Difference, Impossible, Unknown, Witness
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..search.faults.causes import ANY_CASCADE, Cause, cause_of
from ..search.proofs import Proofs

if TYPE_CHECKING:
    from ...solver.solver import Solver

_Result = Witness | Difference | Impossible | Unknown
_DISAGREEMENTS = ("conflict", "mismatch")


@dataclass(frozen=True, slots=True)
class Answer:
    """Whether the cause can show. For a dead rule or card: whether it can be at work."""

    verdict: Literal["never", "bounded", "may", "unknown"]
    invariants: tuple[str, ...] = ()
    bounds: tuple[str, ...] = ()  # that a `bounded` proof needs, and that play may pass
    reason: str = ""  # why it is unknown
    witnesses: tuple[Witness, ...] = ()  # unless it `may`, in a position that play does not reach


def prove(
    game: Game,
    interpreter: Interpreter,
    budget: Budget,
    causes: Sequence[Cause],
    *,
    signs: Mapping[Cause, Sequence[Site]],
    samples: Iterable[Position] = (),
    unreachable: Container[Cause] = (),
    passed: Collection[str] | None = (),
    work: int,
) -> dict[Cause, Answer]:
    """`signs` are the marks of each fault, or of a rule or card at work. `Proofs` has `passed`.

    A complete search has already shown that no play meets the `unreachable` causes.
    """
    proofs, questions = Proofs(game, interpreter, budget, samples, passed), _Questions(game, signs)
    results = proofs.settle({cause: partial(questions.ask, cause) for cause in causes}, work)
    answers = {cause: _answer(result, cause in unreachable) for cause, result in results.items()}
    # Texts may disagree in positions that break the invariants.
    latent = {
        cause: partial(questions.ask, cause, reachable=False)
        for cause, answer in answers.items()
        if cause.kind in _DISAGREEMENTS and not answer.witnesses
        if answer.invariants or answer.verdict == "unknown"
    }
    for cause, result in proofs.settle(latent, work // 4).items():
        answers[cause] = replace(answers[cause], witnesses=_witnesses(result))
    return answers


def _answer(result: _Result, unreachable: bool) -> Answer:
    if isinstance(result, Impossible):
        bounds = tuple(dict.fromkeys(site.text for site in result.bounds))
        return Answer("bounded" if bounds else "never", result.invariants, bounds)
    if isinstance(result, Unknown):
        return Answer("unknown", reason=result.reason)
    if unreachable:
        reason = "the solver has a position, which play does not reach"
        return Answer("unknown", reason=reason, witnesses=_witnesses(result))
    return Answer("may", witnesses=_witnesses(result))


def _witnesses(result: _Result) -> tuple[Witness, ...]:
    if isinstance(result, Difference):
        return result.one, result.other
    return (result,) if isinstance(result, Witness) else ()


class _Questions:
    def __init__(self, game: Game, signs: Mapping[Cause, Sequence[Site]]) -> None:
        self._game, self._signs = game, signs
        code = [node for entry in game.program.entries for node in (*entry.offer, *entry.body)]
        self._sites = sorted(Footprints(game.program).of(code).sites, key=lambda site: site.id)

    def ask(self, cause: Cause, solver: Solver, reachable: bool = True) -> _Result:
        if cause.kind == "dead":
            return solver.find(self._at_work(cause), shrink=False)
        if cause.kind == "stuck":
            phase = self._game.variable("phase")
            number = core.Const(phase.type.values.index(cause.subject))
            there = goals.Before(core.Binary("==", core.Load(phase.array, core.Const(0)), number))
            return solver.find(goals.AllOf(goals.Stuck(), there), reachable=reachable)
        if cause == ANY_CASCADE:
            return solver.find(goals.Stopped(self._sites_of(Role.CASCADE)), reachable=reachable)
        if cause.kind == "ambiguity":
            return solver.readings(cause.subject, reachable=reachable)
        marked = (site for site in self._sites_of(Role.FAULT) if cause_of(site) == cause)
        sites = self._signs.get(cause) or list(marked)
        steps = goals.Passed(site for site in sites if not site.forks)
        first = solver.find(goals.AllOf(steps, goals.Offered(or_cut=True)), reachable=reachable)
        if isinstance(first, Witness):
            return first
        second = solver.fork([site for site in sites if site.forks], reachable=reachable)
        if isinstance(first, Impossible) and isinstance(second, Impossible):
            return Impossible.of(first.invariants + second.invariants, first.bounds + second.bounds)
        return first if isinstance(second, Impossible) else second

    def _at_work(self, cause: Cause) -> goals.Goal:
        if cause.rules:
            return goals.Passed(self._signs.get(cause, ()))
        kind = next((card.kind for card in self._game.cards if card.name == cause.subject), 0)
        sites = self._signs.get(cause, ())
        named = goals.Passed(sites, core.Binary("==", core.Local("v0"), core.Const(kind)))
        return goals.AllOf(named, goals.Offered(or_cut=True))

    def _sites_of(self, *roles: Role) -> list[Site]:
        return [site for site in self._sites if site.role in roles]
