"""A position in which an answer fails: a move is refused or allowed, or a value differs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..grammar.core import Entry, Expr, Position, Role, Site, Space
from .context import Context
from .formula import Formula
from .goals import Before, Bindings, Given, Passed
from .ladder import Posed
from .logic import Value
from .model import Model
from .results import Witness
from .run import Ending, Event, Run
from .scales import Scale
from .tidying import tidied

_MOST_MOVES = 40  # that are ruled out in turn

Fit = frozenset[tuple[int, ...]]  # a value fits if it begins with one of these


@dataclass(frozen=True, slots=True)
class Way:
    """An entry, with the arguments that are given. In a group, no card fits two different fits."""

    entry: Entry
    arguments: tuple[tuple[str, Fit | tuple[Fit, ...]], ...]


@dataclass(frozen=True, slots=True)
class Legal:
    """One of the ways is offered. `example` gives the interpreter's step for one, if it has any."""

    ways: tuple[Way, ...]
    example: Callable[[Position], Any]


@dataclass(frozen=True, slots=True)
class Illegal:
    ways: tuple[Way, ...]


@dataclass(frozen=True, slots=True)
class Equal:
    """Each of `before` is a Local, worked out before any move is made."""

    values: tuple[tuple[Expr, int], ...]
    before: Bindings = ()


Answer = Legal | Illegal | Equal


class Challenge:
    """Ranges over the positions of `given` where `kept` is true. `differs` has the last word.

    The answer must stand on every side of a fork, and the referee rules as usual. It is about where
    the moves `after` lead, with any choices; a position that refuses them, or from which they pass
    a bound, is no exception.
    """

    def __init__(
        self,
        context: Context,
        scale: Scale,
        answer: Answer,
        given: Given,
        kept: Expr,
        differs: Callable[[Position], bool],
        after: tuple[Way, ...],
    ) -> None:
        self._context, self._terms, self._scale = context, context.terms, scale
        self._answer, self._given, self._kept, self._differs = answer, given, kept, differs
        self._board = context.board(scale, None, given)
        sites = context.game.program.sites
        self._usual = {site: 0 for site in sites if site.role is Role.REFEREE and site.usual}
        self._unwritten = Passed(
            s for s in sites if s.role is Role.FAULT and not s.forks and s.fault in ("gap", "todo")
        )
        self._runs: list[Run] = []
        self._after, self._made, self._state = after, 0, self._board.state
        self._arrives: Value = 1  # all the moves so far are made
        self._goes_astray: Value = 0  # one of them is not offered, or the rules do not settle it

    def posed(self) -> Posed[Witness]:
        context, terms, answer = self._context, self._terms, self._answer
        formula = Formula(context, context.run(None, self._board, self._scale), self._scale)
        kept = formula.of(Before(self._kept))
        self._runs += formula.runs
        bindings = answer.before if isinstance(answer, Equal) else ()
        names = {name: self._execute(expr, "before").value for name, expr in bindings}
        for way in self._after:
            self._make(way)
        match answer:
            case Legal():
                fails = self._refused(answer, self._given.position)
            case Illegal():
                fails = terms.any([self._allowed(n, way) for n, way in enumerate(answer.ways)])
            case Equal():
                fails = terms.any([self._other(*each, names) for each in answer.values])
        refines = _MOST_MOVES if isinstance(answer, Legal) else 0
        flag = terms.both(kept, self._in_the_end(fails))
        return Posed(self._board, flag, self._runs, self._confirm, (), refines)

    def _make(self, way: Way) -> None:
        terms, game = self._terms, self._context.game
        run, over = self._execute(way.entry, "made", offer=False), game.variable("over").array
        fits = terms.both(run.enabled, terms.either(self._fits(way, run), self._unseen(way, run)))
        endless = {site for site in game.program.sites if site.role is Role.CASCADE}
        left_open = terms.both(run.unrefused, self._left_open(run))
        unsettled = terms.either(run.ends(Ending.CUT, endless), left_open)
        closed = terms.negate(terms.either(run.enabled, terms.truth(self._state[over].load(0))))
        astray = terms.both(self._arrives, terms.either(closed, terms.both(fits, unsettled)))
        self._goes_astray = terms.either(self._goes_astray, astray)
        self._arrives = terms.all([self._arrives, fits, run.completes])
        end = {a: (run.end if a.space is Space.POSITION else run.start)[a] for a in run.end}
        self._state = self._context.once(("tidied", run), lambda: tidied(terms, game.program, end))
        self._made += 1

    def _in_the_end(self, fails: Value) -> Value:
        return self._terms.either(self._goes_astray, self._terms.both(self._arrives, fails))

    def _confirm(self, model: Model) -> tuple[Witness | None, Value]:
        position, terms = self._board.position(model), self._terms
        if self._differs(position):
            return Witness(position, None, (), None, ()), 1
        if isinstance(self._answer, Legal):
            return None, self._in_the_end(self._refused(self._answer, position))
        cells = (cell for cell in self._board.offsets if cell in model.chosen)
        return None, terms.negate(terms.all(terms.equal(cell, model.value(cell)) for cell in cells))

    def _execute(
        self, subject: Entry | Expr, name: Hashable, offer: bool = True, **more: Any
    ) -> Run:
        context, scale, name = (
            self._context,
            self._scale,
            (subject, name, self._after[: self._made]),
        )
        more["script"] = self._usual | more.get("script", {})
        run = context.once(
            ("standing", name, self._board, scale.depth),
            lambda: context.execute(subject, self._state, scale, name, offer=offer, **more),
        )
        self._runs.append(run)
        return run

    def _other(self, expr: Expr, value: int, names: Mapping[str, Value]) -> Value:
        terms, run = self._terms, self._execute(expr, ("value", *names.values()), names=names)
        same = terms.both(run.completes, terms.equal(run.value, value))
        return terms.both(run.real, terms.negate(same))

    def _allowed(self, number: int, way: Way) -> Value:
        """Or else left open, by a limit of the model or a rule that is not written."""
        terms, run = self._terms, self._execute(way.entry, number)
        fits = terms.either(self._fits(way, run), self._unseen(way, run))
        unsettled = terms.either(run.ends(Ending.CUT), self._left_open(run))
        return terms.both(run.enabled, terms.either(terms.both(run.offered, fits), unsettled))

    def _refused(self, answer: Legal, position: Position) -> Value:
        """That the move which is legal there is not. This is true of every real exception."""
        terms, step = self._terms, answer.example(position)
        if step is None:
            return 1
        picks = [pick for pick in step.picks if pick.site.role is Role.ARGUMENT]
        groups = {
            site: {pick.values[:-1]: pick.option for pick in picks if pick.site is site}
            for site in self._arguments(step.entry)
            if site.group
        }
        script = {pick.site: pick.option for pick in picks if not pick.site.group}
        name = tuple((pick.site.id, pick.option, pick.values) for pick in picks)
        run = self._execute(step.entry, name, script=script, groups=groups)
        fitting = [
            terms.both(self._fits(way, run), terms.negate(self._unseen(way, run)))
            for way in answer.ways
            if way.entry is step.entry
        ]
        legal = [run.enabled, run.offered, terms.any(fitting), terms.negate(self._left_open(run))]
        return terms.implies(run.enabled, terms.both(run.real, terms.negate(terms.all(legal))))

    def _left_open(self, run: Run) -> Value:
        return Formula(self._context, run, self._scale).of(self._unwritten)

    def _arguments(self, entry: Entry, name: str | None = None) -> set[Site]:
        sites = self._context.code.footprint(entry).sites
        return {s for s in sites if s.role is Role.ARGUMENT and name in (None, *s.names[:1])}

    def _unseen(self, way: Way, run: Run) -> Value:
        """An argument was picked in code that was skipped."""
        sites = self._arguments(way.entry)
        return self._terms.any(e.reached for e in run.skipped if not sites.isdisjoint(e.sites))

    def _fits(self, way: Way, run: Run) -> Value:
        terms, tests = self._terms, list[Value]()
        for name, wanted in way.arguments:
            events = run.passed(self._arguments(way.entry, name))
            if isinstance(wanted, frozenset):
                tests += [terms.implies(e.guard, self._among(e.values, wanted)) for e in events]
                continue
            members = [(fit, wanted.count(fit)) for fit in dict.fromkeys(wanted)]
            tests += [terms.equal(self._taken(events, fit), count) for fit, count in members]
            for event in events:
                known = terms.any([self._among(event.values, fit) for fit, _ in members])
                taken = terms.both(event.guard, terms.truth(event.values[-1]))
                tests.append(terms.implies(taken, known))
        return terms.all(tests)

    def _taken(self, events: Sequence[Event], fit: Fit) -> Value:
        terms = self._terms
        fitting = ((terms.both(e.guard, self._among(e.values, fit)), e.values[-1]) for e in events)
        return terms.total(terms.ite(fits, copies, 0) for fits, copies in fitting)

    def _among(self, values: Sequence[Value], fit: Fit) -> Value:
        terms = self._terms
        return terms.any([terms.all(map(terms.equal, values, each)) for each in sorted(fit)])
