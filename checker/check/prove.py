"""Asking the solver of every position what play has not shown."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from ...grammar import core
from ...grammar.core import Position, Role, Site
from ...grammar.model import CardSpec, Game
from ...grammar.walk import Footprints
from ...solver import goals
from ...solver.results import Difference, Impossible, Unknown, Witness
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..search.compare import THOROUGH
from ..search.faults.causes import ANY_CASCADE, Cause, cause_of
from ..search.proofs import Proofs, contrast
from ..steer import Route
from ..steer.layout import Layout
from .leads import Lead, lead_of
from .life import names_a_card, signs_of_life
from .met import is_stuck
from .table import Table

if TYPE_CHECKING:
    from ...solver.solver import Solver

_Result = Witness | Difference | Impossible | Unknown
_LEAST_WORK = 40_000
_DISAGREEMENTS = ("conflict", "mismatch")


@dataclass(frozen=True, slots=True)
class Answer:
    """Whether the cause can show. For a dead rule or card: whether it can be at work."""

    verdict: Literal["never", "bounded", "may", "unknown"]
    invariants: tuple[str, ...] = ()
    bounds: tuple[str, ...] = ()  # that a `bounded` proof needs, and that play may pass
    reason: str = ""  # why it is unknown
    witnesses: tuple[Witness, ...] = ()  # unless it `may`, in a position that play does not reach
    lead: Lead | None = None
    far_fetched: bool = False  # the solver's position was set aside: see `guessing.loses_cards`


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
        if (answer.verdict == "never" and answer.invariants)
        or (answer.verdict == "unknown" and cause in unreachable)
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


class Prover:
    def __init__(self, table: Table, samples: Sequence[Position]) -> None:
        from ...solver.solver import Solver

        self._table, self._game, self._limit = table, table.game, 0
        self._solver = Solver(
            table.game, table.interpreter, stop=self._must_stop, contrast=contrast
        )
        self._solver.observe(samples)

    def _must_stop(self) -> bool:
        return self._solver.spent > self._limit or self._table.budget.spent()

    def answers(
        self, causes: Sequence[Cause], unreachable: Container[Cause], work: int
    ) -> dict[Cause, Answer]:
        """Each question gets a short try, so that a hard one cannot starve the rest, and then more.

        A complete search has already shown that no play meets the `unreachable` causes.
        """
        end, found = self._solver.spent + work, dict[Cause, Answer]()
        waiting = list(causes)
        for shares in (2.0, 1.0):
            starved = []
            for number, cause in enumerate(waiting):
                left = end - self._solver.spent
                if left <= 0 or self._table.budget.spent():
                    break
                share = max(_LEAST_WORK, int(left * shares / (len(waiting) - number + shares - 1)))
                self._limit = self._solver.spent + share
                found[cause] = self._answer(cause, cause in unreachable)
                if found[cause].verdict == "unknown" and self._solver.spent > self._limit:
                    starved.append(cause)
            waiting = starved
        for cause, answer in found.items():
            if cause.kind in _DISAGREEMENTS and answer.verdict != "may" and answer.lead is None:
                latent = answer.verdict == "never" or cause in unreachable
                if answer.verdict == "unknown" or answer.invariants:
                    found[cause] = replace(answer, lead=self._anywhere(cause, latent))
        return found

    def _anywhere(self, cause: Cause, latent: bool) -> Lead | None:
        """A position in which the texts disagree, whether or not it keeps the invariants."""
        self._limit = self._solver.spent + 2 * _LEAST_WORK
        result = self._ask(cause, False)
        if isinstance(result, Witness | Difference):
            return self._lead(cause, result, "latent" if latent else "possible")
        return None

    def _answer(self, cause: Cause, unreachable: bool) -> Answer:
        if cause.kind == "dead":
            result = self._at_work(cause)
            if isinstance(result, Impossible):
                return Answer("never", result.invariants)
            return Answer("unknown" if isinstance(result, Unknown) else "may")
        result = self._ask(cause, True)
        if isinstance(result, Unknown):
            return Answer("unknown")
        if not isinstance(result, Impossible):
            if not unreachable:
                lead = self._lead(cause, result, "possible")
                return Answer("may" if lead else "unknown", lead=lead)
            disagree = cause.kind in _DISAGREEMENTS
            return Answer("unknown", lead=self._lead(cause, result, "latent") if disagree else None)
        return Answer("never", result.invariants)

    def _ask(self, cause: Cause, reachable: bool) -> _Result:
        solver, table = self._solver, self._table
        if cause == ANY_CASCADE and not table.sites_of(Role.CASCADE):
            return Impossible()
        if cause.kind == "stuck":
            phase = self._game.variable("phase")
            number = core.Const(phase.type.values.index(cause.subject))
            there = goals.Before(core.Binary("==", core.Load(phase.array, core.Const(0)), number))
            return solver.find(goals.AllOf(goals.Stuck(), there), reachable=reachable)
        if cause == ANY_CASCADE:
            return solver.find(goals.Stopped(table.sites_of(Role.CASCADE)), reachable=reachable)
        if cause.kind == "ambiguity":
            return solver.readings(cause.subject, reachable=reachable)
        sites = [s for s in table.sites_of(Role.FAULT) if table.judge.causes[s] == cause]
        results: list[_Result] = []
        if steps := [site for site in sites if not site.forks]:
            goal = goals.AllOf(goals.Passed(steps), goals.Completes())
            results.append(solver.find(goal, reachable=reachable))
        if forks := [site for site in sites if site.forks]:
            results.append(solver.fork(forks, reachable=reachable))
        if unproved := [result for result in results if not isinstance(result, Impossible)]:
            return min(unproved, key=lambda result: isinstance(result, Unknown))
        used = (
            name for each in results if isinstance(each, Impossible) for name in each.invariants
        )
        return Impossible(tuple(dict.fromkeys(used)))

    def _at_work(self, cause: Cause) -> _Result:
        if cause.rules:
            sites = signs_of_life(self._table).get(cause)
            return self._solver.find(goals.Passed(sites), shrink=False) if sites else Impossible()
        kind = next((card.kind for card in self._game.cards if card.name == cause.subject), 0)
        sites = [s for s in self._table.sites_of(Role.ARGUMENT, Role.PLAYER) if names_a_card(s)]
        named = goals.Passed(sites, core.Binary("==", core.Local("v0"), core.Const(kind)))
        return self._solver.find(goals.AllOf(named, goals.Offered()), shrink=False)

    def _lead(
        self, cause: Cause, result: Witness | Difference, evidence: Literal["possible", "latent"]
    ) -> Lead | None:
        """None unless the judge, too, sees the cause there."""
        for witness in [result] if isinstance(result, Witness) else [result.one, result.other]:
            table = self._with_cards(witness)
            game, before = table.game, witness.position
            if cause.kind == "stuck":
                if is_stuck(game, table.interpreter, before):
                    return Lead(cause, game.options, before, (), evidence)
            elif witness.entry is not None:
                entry = game.program.entries[self._game.program.entries.index(witness.entry)]
                step = table.interpreter.replay(before, entry, witness.choices)
                wanted = (lambda c: c.kind == "endless") if cause == ANY_CASCADE else cause.__eq__
                for seen in table.judge.sightings(before, step, wanted, THOROUGH):
                    lead = lead_of(game, seen.cause, Route(before, (step,)), seen.note)
                    return replace(lead, evidence=evidence)
        return None

    def _with_cards(self, witness: Witness) -> Table:
        """The game in which the blank cards are those that the solver printed."""
        if not self._game.options.blanks:
            return self._table
        options = self._game.options
        places, first = Layout(self._game).places, len(self._game.cards) - options.blanks + 1
        ends = [end for end in (witness.position, witness.after) if end is not None]
        cards = (
            card if any(p.count(end, kind) for p in places for end in ends) else CardSpec(card.name)
            for kind, card in enumerate(witness.cards, first)
        )
        printed = replace(options, blanks=0, cards=(*options.cards, *cards))
        return Table(self._game.rulebook.compile(printed), self._table.budget, self._table.seed)
