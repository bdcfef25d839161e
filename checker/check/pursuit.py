"""Steering to a cause: from the solver's position to a real play, and then to a shorter one."""

from __future__ import annotations

from dataclasses import replace

from rulelawyer.checker.check.causes import NO_END, Cause, stuck_in
from rulelawyer.checker.check.judge import THOROUGH
from rulelawyer.checker.check.leads import Lead, lead_of
from rulelawyer.checker.check.met import is_stuck, trap
from rulelawyer.checker.check.table import Table
from rulelawyer.checker.interpreter import Step
from rulelawyer.checker.steer import Goal, Route
from rulelawyer.grammar.core import Position

_TRAP_PATHS = 300


def pursue(table: Table, lead: Lead, effort: int) -> Lead | None:
    """A play from setup to what the solver's lead shows."""
    cause, game = lead.cause, table.game
    if cause.kind == "stuck":
        # A guide has to lead to a move, so the goal is to be refused one where there is no other.
        def refused(before: Position, step: Step) -> bool:
            return bool(step.refusals) and _stuck(table, cause, before)

        route = table.steering.reach(Goal(refused, (lead.start,), refused=True), effort)
        return route and lead_of(game, cause, replace(route, steps=route.steps[:-1]), None)
    _, choices = lead.moves[-1]
    guided = replace(_goal(table, cause), guides=(lead.start,), choices=(choices,))
    route = table.steering.reach(guided, effort)
    return route and _confirmed(table, cause, route)


def polish(table: Table, lead: Lead, effort: int) -> Lead:
    """The same cause by a shorter and plainer play, if one can be found."""
    if lead.exact or lead.evidence != "reached" or not lead.moves:
        return lead
    goal, steering = _goal(table, lead.cause), table.steering
    route = steering.plainer(lead.route(table.interpreter), goal)
    route = steering.plainer(steering.improve(route, goal, effort), goal)
    better = _confirmed(table, lead.cause, route)
    return better if better and better.rank <= lead.rank else lead


def _goal(table: Table, cause: Cause) -> Goal:
    def test(before: Position, step: Step) -> bool:
        if cause.kind == "stuck":
            return step.position is not None and _stuck(table, cause, step.position)
        if cause == NO_END:
            after = step.position
            return after is not None and bool(
                trap(table.game, table.interpreter, after, _TRAP_PATHS)
            )
        spent = table.judge.sides.spent
        shown = table.judge.shows(cause, before, step) is not None
        table.steering.charge(table.judge.sides.spent - spent)
        return shown

    return Goal(test, refused=cause.kind == "endless")


def _stuck(table: Table, cause: Cause, position: Position) -> bool:
    game = table.game
    return stuck_in(game, position) == cause and is_stuck(game, table.interpreter, position)


def _confirmed(table: Table, cause: Cause, route: Route) -> Lead | None:
    if cause.kind == "stuck" or cause == NO_END:
        return lead_of(table.game, cause, route, None)
    sighting = table.judge.shows(cause, route.positions[-1], route.steps[-1], THOROUGH)
    return sighting and lead_of(table.game, cause, route, sighting.note)
