"""Can this ever happen: a play that shows it, or a proof that there is none."""

from __future__ import annotations

import itertools
from dataclasses import replace
from typing import cast

from ....grammar.core import Call, Position
from ....grammar.errors import error
from ....grammar.model import Query
from ....solver.results import Impossible, Witness
from ...engine.interpreter import Choice, Chooser, Interpreter, Step
from ...search.fuzzer import Fuzzer
from ...search.reach import reach
from ...search.routes import Goal, Route
from .. import questions as q
from ..deciding.doubts import Stance, decides_term
from ..deciding.inquiry import End, Inquiry, Outcome
from ..deciding.lines import Line
from ..deciding.walker import Walker
from ..explaining.composing import cites_of, compose
from ..explaining.reasons import BEARS, BEHIND, DECIDES, Reasons
from ..situating.flow import in_position, is_skip
from ..situating.measure import Reading
from ..situating.scene import Scene
from ..verdict import NO, UNKNOWN, YES, Verdict
from .impossible import Disproof
from .usual import with_usual_rulings

_FIRST_LOOK, _EFFORT = 100_000, 1_000_000  # moves that the fuzzer tries
_MOST_TRIES = 8  # stances that need a play of their own


def ever(scene: Scene, asked: q.Ever, seed: int) -> Verdict:
    if scene.question.after:
        fix = "give the position with `given`, or ask `possibly`"
        raise error("syntax", "`ever` takes no moves first", scene.where, fix)
    return _Ever(scene, asked, seed).verdict()


class _Ever:
    def __init__(self, scene: Scene, asked: q.Ever, seed: int) -> None:
        self._scene, self._seed = scene, seed
        self._game = scene.game
        condition = asked.condition
        self._expression = scene.measure(condition).expect("flag")
        scope = self._game.scopes.get(self._game.options.scope or "")
        self._given: Position | None = None
        if scene.question.states_facts and not scene.from_setup:
            self._given = scene.start
        elif scope and scope.given:
            self._given = scene.runtime.notation.start()
        self._interpreter = Interpreter(self._game.program)
        self._disproof = Disproof(scene, self._expression, self._given)
        self._usual = with_usual_rulings(self._game)
        self._routes: list[Route] = []
        self._guide: Witness | None = None
        self._tries = 0

    def verdict(self) -> Verdict:
        fuzzer = self._fuzzer(self._given)
        route = self._at_once() or self._reach(fuzzer, self._goal(), _FIRST_LOOK)
        if route is None:
            found = self._disproof.prove({})
            if isinstance(found, Impossible):
                return self._never(self._disproof.told(found), "proved")
            self._guide = found
            route = self._reach(fuzzer, self._goal(), _EFFORT)
        if route is None:
            searched = self._disproof.search()
            if isinstance(searched, str):
                return self._never(searched, "exhausted")
            route = searched if searched and self._shows(searched) else None
        if route is None:
            return self._undecided()
        self._routes.append(route)
        trials = Inquiry(self._scene, exact_cards=True).trials(self._judge, route.start)
        verdict = compose(self._scene, trials, self._explain)
        if verdict.answer == UNKNOWN:
            verdict.summary = (
                "A play shows it on one way of taking the rules, but none was found on another."
            )
        ends = (trial.found.ends[0] for trial in trials if trial.answer == YES)
        if (end := next(ends, None)) is not None:
            moves = end.line.moves()
            route = Route(
                moves[0][0].position if moves else route.start, tuple(s for _, s in moves)
            )
            verdict.evidence = "reached"
        elif verdict.answer == UNKNOWN:
            verdict.summary = (
                "The one play found needs an unusual ruling, or a step that cannot be done."
            )
        notation = self._scene.runtime.notation
        verdict.moves = notation.describe_play(route.start, route.steps)
        verdict.play = notation.write_play(route.start, route.steps)
        return verdict

    def _fuzzer(self, start: Position | None) -> Fuzzer:
        expression, budget = self._expression, self._scene.meter.budget
        condition = None if expression.looks else Call(expression.query.functions[0], ())
        return Fuzzer(self._usual, self._seed, budget, start, condition=condition)

    def _reach(self, fuzzer: Fuzzer, goal: Goal, moves: int) -> Route | None:
        found = reach(fuzzer, goal, moves)
        return found and found.play(fuzzer.interpreter).route(self._interpreter)

    def _goal(self) -> Goal:
        expression, guide = self._expression, self._guide
        sites = tuple(self._disproof.sites(expression)) if expression.is_one_look else ()
        goal = Goal(self._passes, trace=bool(expression.looks), sites=sites)
        return replace(goal, guides=(guide.position,), choices=(guide.choices,)) if guide else goal

    def _at_once(self) -> Route | None:
        if self._given is None or self._expression.looks:
            return None
        readings = self._expression.read(self._given, (), self._any_way)
        return Route(self._given, ()) if any(each.values[0] for each in readings) else None

    def _any_way(self, position: Position, query: Query) -> list[Reading]:
        paths = self._interpreter.evaluate(position, Call(query.functions[0], ()))
        return [
            Reading((value,), picks, notes) for value, picks, notes in itertools.islice(paths, 64)
        ]

    def _passes(self, before: Position, step: Step) -> bool:
        assert step.position is not None
        expression = self._expression
        tally = expression.opening(before, self._any_way)
        tally = expression.advanced(tally, before, step, self._any_way)
        return any(each.values[0] for each in expression.read(step.position, tally, self._any_way))

    def _shows(self, route: Route) -> bool:
        if not route.steps:
            return not self._expression.looks
        before, last = route.positions[-1], route.steps[-1]
        return self._passes(
            before, self._interpreter.replay(before, last.entry, last.choices, trace=True)
        )

    def _judge(self, walker: Walker, _: Position) -> Outcome:
        for route in self._routes:
            if (end := self._followed(walker, route)) is not None:
                return Outcome(YES, [end])
        self._tries += 1
        if self._tries > _MOST_TRIES:
            return Outcome(UNKNOWN)
        stance, goal = walker.stance.apart(), self._goal()

        def on_these_sides(before: Position, step: Step) -> bool:
            again = self._interpreter.run(before, step.entry, _repeating(step, stance))
            return again.position == step.position and goal.test(before, step)

        fuzzer = self._fuzzer(stance.applied(self._given or self._routes[0].start))
        new = self._reach(fuzzer, replace(goal, test=on_these_sides), _EFFORT)
        if new is not None and (end := self._followed(walker, new)) is not None:
            self._routes.append(new)
            return Outcome(YES, [end])
        readings = {
            d.subject: side for d, side in walker.stance.met.items() if d.cause == "reading"
        }
        proved = readings and isinstance(self._disproof.prove(readings), Impossible)
        return Outcome(NO if proved else UNKNOWN)

    def _followed(self, walker: Walker, route: Route) -> End | None:
        """The same choices under this stance, if they can be made and end with it true."""
        expression, runner = self._expression, self._scene.runtime.runner
        line = Line(walker.stance.applied(route.start), 0, ())
        for planned in route.steps:
            if planned.entry not in runner.entries(line.position):
                return None
            step = runner.run(
                line.position, planned.entry, _repeating(planned, walker.stance), trace=True
            )
            walker.stance.absorb(step.notes)
            if step.position is None or any(map(is_skip, step.faults)):
                return None
            tally = expression.opening(line.position, walker.evaluate)
            tally = expression.advanced(tally, line.position, step, walker.evaluate)
            line = Line(step.position, 0, tally, parent=line, step=step)
        readings = expression.read(line.position, line.tally, walker.evaluate)
        if readings and all(each.values[0] for each in readings):
            return End(line, YES, notes=readings[0].notes)
        return None

    def _explain(self, reasons: Reasons, end: End) -> None:
        expression, line = self._expression, end.line
        reasons.of_terms(end.notes, line.position, expression.words, DECIDES)
        if line.parent is not None:
            last = Line(
                line.position, 0, (), parent=Line(line.parent.position, 0, ()), step=line.step
            )
            reasons.of_moves(last, in_position(expression.reads), expression.events, DECIDES)

    def _never(self, summary: str, evidence: str) -> Verdict:
        verdict = self._about_it(Verdict(NO, summary, evidence=evidence))
        game = self._game
        fixed = dict(game.options.settings)
        open_ = [s for s in game.settings.values() if len(s.choices) > 1 and s.name not in fixed]
        verdict.assumed += [f"{each.name} = {each.value}" for each in open_]
        verdict.assumed += ["the cards are those that the game lists"] * bool(game.cards)
        return verdict

    def _undecided(self) -> Verdict:
        verdict = Verdict(
            UNKNOWN, "No play was found that shows it, and no proof that there is none."
        )
        if self._guide is not None:
            verdict.notes.append("The solver has a position for it, which may or may not come up.")
            verdict.position = self._scene.runtime.notation.write_position(self._guide.position)
        return self._about_it(verdict)

    def _about_it(self, verdict: Verdict) -> Verdict:
        """With no play to go by, the rules that speak of what is asked."""
        game, reasons, expression = self._game, Reasons(self._scene), self._expression
        for word in sorted(expression.words & game.signatures.keys()):
            for name in (word, *game.signatures[word].rules):
                reasons.add(name, DECIDES)
        reads = in_position(expression.reads)
        for name, rule in game.rules.items():
            if rule.mentions & expression.events:
                reasons.add(name, BEARS)
            elif self._scene.runtime.flow.of_rule(name).writes & reads:
                reasons.add(name, BEHIND)
        verdict.because = reasons.ranked()
        verdict.cites = cites_of(game, verdict.because)
        return verdict


def _repeating(planned: Step, stance: Stance) -> Chooser:
    picks = (pick for pick in planned.picks if not decides_term(pick.site))

    def choose(choice: Choice) -> int | None:
        if decides_term(choice.site):
            return stance.narrow(choice)[0]
        pick = next(picks, None)
        return (
            pick.option
            if pick and pick.site is choice.site and pick.option in choice.options
            else None
        )

    return cast(Chooser, choose)
