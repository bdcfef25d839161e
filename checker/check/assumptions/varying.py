"""Making a move again with one decision taken the other way."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from ....grammar import core
from ....grammar.core import Array, Block, Const, Position, Program, Role, Site, Space, Statement
from ....grammar.model import Game
from ...engine.interpreter import Choice, Chooser, Interpreter, Step
from ...search.compare import QUICK, Difference, Run, compare
from ...search.faults import Cause
from ...search.faults.rewriting import rewritten
from ...search.mimic import Mimic
from ..variant import Variant
from .decisions import Decision

_GAMES, _LONGEST, _MOVES = 200, 300, 4000  # random games, the moves of one, and those of all
_LOOKS = 4  # at the moves of one game, for each decision
_PATHS, _TRIES = 60, 30
_FORMS = ("event", "otherwise", "if able", "timing")  # the rest are varied by the switches
_ZERO = Const(0)


class Variations:
    def __init__(self, variant: Variant, decisions: Sequence[Decision]) -> None:
        self._variant, self._game, self._decisions = variant, variant.game, list(decisions)
        self._varied = Array("varied", Space.TABLE, 0, (-1,), (-1,), (len(decisions),))
        self._interpreter = Interpreter(_variable(self._game, self._decisions, self._varied))
        self._known: dict[Hashable, Difference | None] = {}

    def test(self, decision: Decision) -> Callable[[Position, Step], bool]:
        return lambda before, step: self.difference(decision, before, step) is not None

    def difference(self, decision: Decision, before: Position, step: Step) -> Difference | None:
        """Between the move as written and the same move with the decision varied."""
        if step.cut is not None or (decision.form == "timing" and step.entry.kind == "setup"):
            return None
        key = decision.cause, before, step.entry, step.choices
        if key not in self._known:
            one, other = (self._run(each, before, step) for each in (None, decision))
            found = compare(one, other, QUICK, step.picks)
            if found.verdict == "undecided" and self._strays(decision, before, step):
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

    def rates(self) -> dict[Cause, tuple[float, float]]:
        """The share of random games in which each changes a move, and changes who wins by one."""
        rng, variant = random.Random(self._variant.seed), self._variant
        changes, decides, games, left = Counter[Cause](), Counter[Cause](), 0, _MOVES
        while self._decisions and games < _GAMES and left > 0 and not variant.budget.spent():
            moves = self._random_game(rng)
            games, left = games + 1, left - len(moves) - 1
            for decision in self._decisions:
                sites = frozenset(decision.sites)
                met = [(before, step) for before, step, marks in moves if marks & sites]
                looks = dict.fromkeys([*range(len(met))[: _LOOKS - 1], *range(len(met))[-1:]])
                ends = [(met[n][1], self._strays(decision, *met[n])) for n in looks]
                changes[decision.cause] += any(other for _, other in ends)
                decides[decision.cause] += any(self._decides(*each) for each in ends)
        causes, games = (each.cause for each in self._decisions), games or 1
        return {c: (round(changes[c] / games, 2), decides[c] / games) for c in causes}

    def _random_game(self, rng: random.Random) -> list[tuple[Position, Step, set[Site]]]:
        """Each move with its marks, and beside it one that was refused there, if any was."""
        interpreter, position, moves = self._variant.interpreter, self._variant.start, []

        def choose(choice: Choice) -> int:
            by_odds = choice.site.role is Role.CHANCE
            weights = [choice.weights[each] for each in choice.options] if by_odds else None
            return rng.choices(choice.options, weights)[0]

        for _ in range(_LONGEST):
            # Trying at random is far quicker than looking through an action that is always refused.
            entries = interpreter.entries(position)
            tries = (interpreter.run(position, rng.choice(entries), choose) for _ in range(_TRIES))
            step = next(tries) if entries else None
            if step is not None and step.refusals:
                moves.append((position, step, set(step.refusals)))
                step = next((each for each in tries if not each.refusals), None)
                step = step or interpreter.random_move(position, rng)
            if step is None or step.position is None:
                break
            notes = interpreter.replay(position, step.entry, step.choices, trace=True).notes
            moves.append((position, step, {n.site for n in notes if n.site.role is not Role.NEED}))
            position = step.position
        return moves

    def _strays(self, decision: Decision, before: Position, step: Step) -> Step | None:
        """The varied move with the same choices, if it ends otherwise."""
        self._use(decision)
        entry = self._interpreter.program.entries[self._game.program.entries.index(step.entry)]
        other = self._interpreter.run(before, entry, Mimic(self._game, step.picks).choose)
        return other if other.position != step.position else None

    def _decides(self, step: Step, other: Step | None) -> bool:
        if other is None or step.position is None or other.position is None:
            return False
        arrays = [self._game.variable(name, "player").array for name in ("won", "out")]
        cells = [array.offset + n for array in arrays for n in range(array.size)]
        return any(step.position[cell] != other.position[cell] for cell in cells)

    def _run(self, decision: Decision | None, before: Position, step: Step) -> Run:
        game = self._game
        entry = self._interpreter.program.entries[game.program.entries.index(step.entry)]

        def play(choose: Chooser) -> Step:
            self._use(decision)
            mimic = Mimic(game, step.picks, choose, lambda site: site.role is Role.ARGUMENT)
            return self._interpreter.run(before, entry, mimic.choose)

        return Run(game, play)

    def _use(self, decision: Decision | None) -> None:
        tables: dict[Array, Sequence[int]] = {}
        if decision is not None and decision.form in ("rule", "overrides"):
            assert self._game.switches is not None
            tables[self._game.switches] = [int(name != decision.rule) for name in self._game.rules]
        elif decision is not None:
            tables[self._varied] = [self._decisions.index(decision)]
        self._interpreter.use_tables(tables)


def _passes_a_top(step: Step) -> bool:
    return bool(step.cut and step.cut.bound) and not any(site.bound for site in step.faults)


def _variable(game: Game, decisions: list[Decision], varied: Array) -> Program:
    """The program in which the decision whose number is in `varied` goes the other way.

    An event does nothing, an `otherwise` gives another value, a step under `if able` stops the
    move, and the `whenever` rules are tested just before a trigger acts.
    """
    program, settling = game.program, game.settling
    busy = Array("testing", Space.SCRATCH, program.size(Space.SCRATCH), (0,), (0,), (1,))
    changed = {
        site: (n, d) for n, d in enumerate(decisions) for site in d.sites if d.form in _FORMS
    }
    settle = settling.body[0] if settling else None

    def when(number: int, *steps: Statement) -> Statement:
        return core.If(core.Binary("==", core.Load(varied, _ZERO), Const(number)), steps)

    def change(statement: Statement) -> Block:
        if not isinstance(statement, core.Mark) or statement.site not in changed:
            return (statement,)
        number, decision = changed[statement.site]
        if decision.form == "event":
            return (statement,)
        if decision.form == "if able":
            return statement, when(number, core.Cut(statement.site))
        if decision.form == "otherwise":
            return when(number, *_another_value(statement)), statement
        assert settle is not None
        return when(number, core.If(core.Not(core.Load(busy, _ZERO)), (settle,))), statement

    def optional(block: Block) -> Block:
        """With each implied event's own steps, from its BEGIN to its END, left out when varied."""
        steps = [
            replace(s, then=optional(s.then), otherwise=optional(s.otherwise))
            if isinstance(s, core.If)
            else s
            for s in block
        ]
        marks = [(n, s.site) for n, s in enumerate(steps) if isinstance(s, core.Mark)]
        for start, begin in marks:
            if begin.role is Role.BEGIN and begin in changed:
                end = max(n for n, s in marks if s.role is Role.END and s.rules == begin.rules)
                kept = core.Binary("!=", core.Load(varied, _ZERO), Const(changed[begin][0]))
                return *steps[: start + 1], core.If(kept, (*steps[start + 1 : end],)), *steps[end:]
        return tuple(steps)

    program = rewritten(program, change)
    program.functions = {n: replace(f, body=optional(f.body)) for n, f in program.functions.items()}
    program.arrays += [varied, busy]
    if settling is not None and isinstance(settle, core.Do):
        function = program.functions[settle.call.function]
        body = core.Store(busy, _ZERO, Const(1)), *function.body, core.Store(busy, _ZERO, _ZERO)
        program.functions[function.name] = replace(function, body=body)
        timing = [when(n, *settling.offer) for n, d in enumerate(decisions) if d.form == "timing"]
        program.entries = [replace(e, body=(*timing, *e.body)) for e in program.entries]
    return program


def _another_value(default: core.Mark) -> Block:
    """The next value of the term's type, or where there is none the one before."""
    kind, result = default.site.types[-1], default.values[-1]
    if not isinstance(result, core.Local) or kind.width > 1:
        return ()
    top = {"number": kind.high, "enum": len(kind.values) - 1}.get(kind.form, 1)
    step = core.IfElse(core.Binary("<", result, Const(top)), Const(1), Const(-1))
    fixed = kind.form == "number" and kind.low == kind.high
    return () if fixed else (core.Let(result.name, core.Binary("+", result, step)),)
