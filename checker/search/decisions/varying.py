"""Making a move again with one decision taken the other way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from functools import cached_property

from ....grammar import core
from ....grammar import tree as t
from ....grammar.core import (
    Array,
    Block,
    Const,
    Entry,
    Position,
    Program,
    Role,
    Site,
    Space,
    Statement,
)
from ....grammar.model import Game
from ...engine.interpreter import Choice, Chooser, Interpreter, Step
from ..compare import QUICK, Difference, Run, compare
from ..faults.rewriting import rewritten
from ..mimic import Mimic
from .finding import Decision, is_open_to_timing

_PATHS = 60
_SWITCHED = ("rule", "overrides")
_ZERO, _ONE = Const(0), Const(1)


class Variations:
    """`game` is compiled with its switches, and the steps given are its own."""

    def __init__(self, game: Game, decisions: Sequence[Decision]) -> None:
        self._game, self.decisions = game, list(decisions)
        self._varied = Array("varied", Space.TABLE, 0, (-1,), (-1,), (len(decisions),))
        self._known: dict[Hashable, Difference | None] = {}

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(_variable(self._game, self.decisions, self._varied))

    def behind(self, rules: Collection[str], before: Position, step: Step) -> list[Decision]:
        """The decisions without which this move, in which these rules meet, would go otherwise.

        One that is a whole rule counts only if it is among them, or speaks of what they speak of.
        """
        definitions = self._game.tree.definitions

        def subjects(names: Collection[str]) -> set[str]:
            items = filter(None, map(definitions.get, names))
            return {c.pattern.subject.name for item in items for c in item.clauses if c.pattern}

        whole, near = ("rule", "event", "action", "value"), subjects(rules)
        found = [
            each
            for each in self.decisions
            if each.form not in whole or each.rule in rules or near & subjects([each.rule])
        ]
        if not found:
            return []
        own = step._replace(entry=self._entry(step))
        passed = {note.site for note in self.traced(None, before, own).notes}
        found = [each for each in found if not each.sites or not passed.isdisjoint(each.sites)]
        found = [each for each in found if self.strays(each, before, step)]
        found = [each for each in found if self.difference(each, before, step)]
        timing = [each for each in found if each.form == "timing"]
        return [each for each in found if each not in timing[1:]]

    def difference(self, decision: Decision, before: Position, step: Step) -> Difference | None:
        """Between the move as written and the same move with the decision varied."""
        if step.cut is not None:
            return None
        key = decision.cause, before, step.entry, step.choices
        if key not in self._known:
            one, other = (self._run(each, before, step) for each in (None, decision))
            found = compare(one, other, QUICK, step.picks)
            if found.verdict == "undecided" and self.strays(decision, before, step):
                found = compare(one, other, _PATHS, step.picks)
            # A variation that only passes a bound of the model has shown nothing.
            shown = found.difference
            at_a_top = shown is not None and any(map(_passes_a_top, (shown.one, shown.other)))
            self._known[key] = None if at_a_top else shown
        return self._known[key]

    def traced(self, decision: Decision | None, before: Position, step: Step) -> Step:
        """The path of a `difference` again, with all its marks."""
        self._use(decision)
        return self._interpreter.replay(before, step.entry, step.choices, trace=True)

    def strays(self, decision: Decision, before: Position, step: Step) -> Step | None:
        """The varied move with the same choices, if it ends otherwise."""
        self._use(decision)
        other = self._interpreter.run(before, self._entry(step), choosing_as(self._game, step))
        return other if other.position != step.position else None

    def _entry(self, step: Step) -> Entry:
        """By name, since the step may be of a copy of the game's program."""
        same = (e for e in self._interpreter.program.entries if e.name == step.entry.name)
        return next(each for each in same if each.kind == step.entry.kind)

    def _run(self, decision: Decision | None, before: Position, step: Step) -> Run:
        game, entry = self._game, self._entry(step)

        def play(choose: Chooser) -> Step:
            self._use(decision)
            mimic = Mimic(game, step.picks, choose, lambda site: site.role is Role.ARGUMENT)
            return self._interpreter.run(before, entry, mimic.choose)

        return Run(game, play)

    def _use(self, decision: Decision | None) -> None:
        tables: dict[Array, Sequence[int]] = {}
        if decision is not None and decision.form in _SWITCHED:
            assert self._game.switches is not None
            tables[self._game.switches] = [int(name != decision.rule) for name in self._game.rules]
        elif decision is not None:
            tables[self._varied] = [self.decisions.index(decision)]
        self._interpreter.use_tables(tables)


def choosing_as(game: Game, step: Step) -> Chooser:
    """A fork keeps its side for a whole move, whatever it is now first met about."""
    sides = {pick.site: pick.option for pick in step.picks if pick.site.role is Role.FORK}

    def same_side(choice: Choice) -> int:
        side = sides.get(choice.site)
        return side if side in choice.options else choice.options[0]

    return Mimic(game, step.picks, same_side).choose


def probed(game: Game, timing: Sequence[Decision]) -> tuple[Game, list[Site]]:
    """The game with standing rules tested at all those points, and a mark for each that is passed
    when one of them acts there. Few moves do that, and a fuzzer can look for the mark."""
    sites, size = game.program.sites, game.program.size(Space.SCRATCH)
    probes = [Site(len(sites) + n, Role.APPLIED, d.rule, (d.rule,)) for n, d in enumerate(timing)]
    marks = {site: core.Mark(p) for d, p in zip(timing, probes, strict=True) for site in d.sites}
    acted = Array("acted", Space.SCRATCH, size + 1, (0,), (0,), (1,))

    def change(statement: Statement, test: Callable[..., Statement]) -> Block:
        if not isinstance(statement, core.Mark):
            return (statement,)
        site = statement.site
        if site in marks:
            noted = core.If(core.Load(acted, _ZERO), (marks[site],))
            return core.Store(acted, _ZERO, _ZERO), test(noted), statement
        acts = site.role is Role.APPLIED and isinstance(site.node, t.Watcher)
        if acts and is_open_to_timing(game, site.rules[0]):
            return statement, core.Store(acted, _ZERO, _ONE)
        return (statement,)

    program = _with_early_tests(game, change, _ONE, at_the_outset=True)
    program.arrays.append(acted)
    program.sites += probes
    return replace(game, program=program), probes


def _passes_a_top(step: Step) -> bool:
    return bool(step.cut and step.cut.bound) and not any(site.bound for site in step.faults)


def _with_early_tests(
    game: Game,
    change: Callable[[Statement, Callable[..., Statement]], Block],
    early: core.Expr,
    at_the_outset: bool = False,
) -> Program:
    """`change` is given a way to test the standing rules, which it may use where `early` holds."""
    program, settling = game.program, game.settling
    busy = Array("testing", Space.SCRATCH, program.size(Space.SCRATCH), (0,), (0,), (1,))
    settle = settling.body[:1] if settling else ()
    set_up = core.Binary("<", _ZERO, core.Load(game.variable("phase").array, _ZERO))

    def test(*then: Statement) -> Statement:
        return core.If(core.And((set_up, core.Not(core.Load(busy, _ZERO)))), (*settle, *then))

    program = rewritten(program, lambda statement: change(statement, test))
    program.arrays.append(busy)
    if settling is not None and isinstance(settle[0], core.Do):
        function = program.functions[settle[0].call.function]
        body = core.Store(busy, _ZERO, _ONE), *function.body, core.Store(busy, _ZERO, _ZERO)
        program.functions[function.name] = replace(function, body=body)
        # The move's own actor stays `me`.
        notes = (
            s for s in settling.offer if not (isinstance(s, core.Store) and s.array is game.me)
        )
        # What is due from the outset, on some side of a fork, is no matter of this move's timing.
        noting = core.If(core.And((set_up, early)), (*notes, *settle * at_the_outset))
        program.entries = [replace(e, body=(noting, *e.body)) for e in program.entries]
    return program


def _variable(game: Game, decisions: list[Decision], varied: Array) -> Program:
    """The program in which the decision whose number is in `varied` goes the other way.

    An event does nothing, a term gives another value, an action or a step under `if able` stops
    the move, and the standing rules are tested sooner or later than they are.
    """
    at: dict[Site, list[Decision]] = {}
    for each in decisions:
        for site in each.sites:
            at.setdefault(site, []).append(each)
    values = {each.rule: each for each in decisions if each.form == "value"}

    def among(*some: Decision) -> core.Expr:
        numbers = (Const(decisions.index(each)) for each in some)
        return core.Or((_ZERO, *(core.Binary("==", core.Load(varied, _ZERO), n) for n in numbers)))

    def change(statement: Statement, test: Callable[..., Statement]) -> Block:
        if not isinstance(statement, core.Mark):
            return (statement,)
        site, steps = statement.site, list[Statement]([statement])
        if site.role is Role.VALUE and site.subject in values:
            steps.insert(0, core.If(among(values[site.subject]), _another_value(statement)))
        for each in at.get(site, ()):
            if each.form in ("if able", "action"):
                steps.append(core.If(among(each), (core.Cut(site),)))
            elif each.form == "otherwise":
                steps.insert(0, core.If(among(each), _another_value(statement)))
            elif each.form == "timing":
                steps.insert(0, core.If(among(each), (test(),)))
        return tuple(steps)

    settle = game.settling.body[0] if game.settling else None
    not_waiting = core.Not(among(*(each for each in decisions if each.form == "wait")))

    def optional(block: Block, within_a_rule: bool) -> Block:
        """With the steps from a BEGIN to its END, and tests in mid-move, left out when varied."""
        steps: list[Statement] = []
        for s in block:
            if isinstance(s, core.If):
                then, otherwise = (optional(each, within_a_rule) for each in (s.then, s.otherwise))
                s = core.If(s.condition, then, otherwise)
            elif isinstance(s, core.For | core.While):
                s = replace(s, body=optional(s.body, within_a_rule))
            steps.append(core.If(not_waiting, (s,)) if within_a_rule and s == settle else s)
        marks = [(n, s.site) for n, s in enumerate(steps) if isinstance(s, core.Mark)]
        for start, begin in reversed(marks):
            if events := [each for each in at.get(begin, ()) if each.form == "event"]:
                ends = (n for n, s in marks if s.role is Role.END and s.rules == begin.rules)
                end = min(n for n in ends if n > start)
                own = core.If(core.Not(among(*events)), tuple(steps[start + 1 : end]))
                steps[start + 1 : end] = [own]
        return tuple(steps)

    program = _with_early_tests(game, change, among(*(d for d in decisions if d.form == "timing")))
    program.functions = {
        name: replace(each, body=optional(each.body, name.partition("#")[0] in game.rules))
        for name, each in program.functions.items()
    }
    program.entries = [replace(each, body=optional(each.body, False)) for each in program.entries]
    program.arrays.append(varied)
    return program


def _another_value(mark: core.Mark) -> Block:
    """The next value of the term's type, or where there is none the one before."""
    kind, result = mark.site.types[-1], mark.values[-1]
    if not isinstance(result, core.Local) or kind.width > 1:
        return ()
    top = {"number": kind.high, "enum": len(kind.values) - 1}.get(kind.form, 1)
    step = core.IfElse(core.Binary("<", result, Const(top)), _ONE, Const(-1))
    fixed = kind.form == "number" and kind.low == kind.high
    return () if fixed else (core.Let(result.name, core.Binary("+", result, step)),)
