"""Fuzzing towards a cause: from the solver's position to a real play, and then to a shorter one."""

from __future__ import annotations

from dataclasses import replace

from ...grammar.core import Position
from ..engine.interpreter import Step
from ..search.compare import QUICK, THOROUGH
from ..search.faults.causes import BOUND, NO_END, Cause, stuck_in
from ..search.reach import reach
from ..search.routes import Goal, Route
from ..search.shrink import shrink
from .counterexamples import Counterexample, example_of
from .variant import Variant

_TRAP_PATHS = 1000
_TRIES, _DEAR_TRIES = 300, 20  # tests of a shorter play
_JUDGED_PATHS = 1500  # in all of those tests


def pursue(
    variant: Variant, cause: Cause, guide: Counterexample | None, moves: int
) -> Counterexample | None:
    """A play from setup to the cause, by way of the cards of the guide's last position, if any."""
    goal = _goal(variant, cause, QUICK, any_step=True)
    if guide is None:
        goal = replace(goal, refused=False)
    else:
        choices = tuple(made for _, made in guide.moves[-1:])
        last = guide.route(variant.interpreter).positions[-1:] or [guide.start]
        goal = replace(goal, guides=tuple(last), choices=choices)
    route = reach(variant.fuzzer, goal, moves)
    if route is not None and cause.kind == "stuck":
        cause = stuck_in(variant.game, route.end)
    example = None if route is None else confirmed(variant, cause, route)
    return example and replace(example, shrunk=True)


def shortened(variant: Variant, example: Counterexample) -> Counterexample:
    """The same cause by a shorter and plainer play, if one can be found."""
    if example.exact or example.shrunk or example.evidence != "reached" or not example.moves:
        return example
    route, goal = example.route(variant.interpreter), _goal(variant, example.cause, QUICK)
    dear = example.cause.kind in ("endless", BOUND)
    if not dear and not goal.passes(route.positions[-1], route.steps[-1]):
        goal, dear = _goal(variant, example.cause, THOROUGH), True
    judge, test = variant.judge, goal.test
    end = judge.spent + _JUDGED_PATHS
    goal = replace(goal, test=lambda before, step: judge.spent < end and test(before, step))
    route = shrink(variant.fuzzer, route, goal, _DEAR_TRIES if dear else _TRIES)
    better = confirmed(variant, example.cause, route)
    return replace(better if better and better.rank <= example.rank else example, shrunk=True)


def confirmed(variant: Variant, cause: Cause, route: Route) -> Counterexample | None:
    """None unless the play shows the cause, in its last move or at its end."""
    before, step, judge = route.positions[-1], route.steps[-1], variant.judge
    if cause.kind in ("stuck", BOUND) or cause == NO_END:
        shown = _goal(variant, cause, QUICK).passes(before, step)
        return example_of(variant.game, cause, route, None) if shown else None
    seen = judge.shows(cause, before, step) or judge.shows(cause, before, step, THOROUGH)
    return None if seen is None else example_of(variant.game, seen.cause, route, seen.note)


def _goal(variant: Variant, cause: Cause, most: int, any_step: bool = False) -> Goal:
    judge, traps = variant.judge, variant.judge.traps

    def test(before: Position, step: Step) -> bool:
        end = step.position
        if cause.kind == "stuck":
            found = stuck_in(variant.game, end) if end and traps.is_stuck(end) else None
            return found is not None and (found == cause or (any_step and found.general == cause))
        if cause == NO_END:
            return end is not None and traps.trap(end, _TRAP_PATHS) is not None
        if cause.kind == BOUND:
            floor = any(fault.bound for fault in step.faults)
            return step.cut is not None and step.cut.text == cause.subject and not floor
        return judge.shows(cause, before, step, most) is not None

    cuts = (site for site in variant.game.program.sites if site.bound and not site.fault)
    if cause.kind == BOUND:
        sites = tuple(site for site in cuts if site.text == cause.subject)
    elif cause.kind == "endless":
        sites = () if cause == NO_END else tuple(cuts)
    else:
        sites = tuple(site for site, its in judge.causes.items() if cause.covers(its))
    return Goal(test, refused=True, sites=sites)
