"""Steering to a cause: from the solver's position to a real play, and then to a shorter one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...grammar.core import Position
from ..engine.interpreter import Step
from ..search.compare import THOROUGH
from ..search.faults.causes import NO_END, Cause, stuck_in
from ..steer import Goal, Route
from .leads import Lead, keep_best, lead_of
from .table import Table

_TRAP_PATHS = 300
_REPLAYS = 30  # of a long play, that shortening it may take
_MOST_EFFORT = 60_000  # on one guide


def pursue_all(guides: Sequence[tuple[Table, Lead]], effort: int) -> list[Lead]:
    """Plays from setup to what the guides show. Each gets a short try, and the hard ones more."""
    found: dict[Cause, Lead] = {}
    waiting = list(guides)
    for parts in (4, 1):
        for number, (table, lead) in enumerate(waiting):
            if lead.cause in found or not effort or table.budget.spent():
                continue
            share = min(_MOST_EFFORT, effort // (len(waiting) - number)) // parts
            spent = table.steering.spent
            if route := pursue(table, lead, share):
                for each in _leads(table, lead.cause, route):
                    keep_best(found, each)
            effort = max(0, effort - (table.steering.spent - spent))
        waiting = [(table, lead) for table, lead in waiting if lead.cause not in found]
    return list(found.values())


def pursue(table: Table, lead: Lead, effort: int) -> Route | None:
    cause = lead.cause
    if cause.kind == "stuck":
        # A guide has to lead to a move, so the goal is to be refused one where there is no other.
        def refused(before: Position, step: Step) -> bool:
            return bool(step.refusals) and _stuck(table, cause, before)

        route = table.steering.reach(Goal(refused, (lead.start,), refused=True), effort)
        return route and replace(route, steps=route.steps[:-1])
    _, choices = lead.moves[-1]
    guided = replace(_goal(table, cause), guides=(lead.start,), choices=(choices,))
    return table.steering.reach(guided, effort)


def _leads(table: Table, cause: Cause, route: Route) -> list[Lead]:
    """For the cause, and for whatever else its last move shows."""
    if cause.kind == "stuck":
        return [lead_of(table.game, cause, route, None)]
    sightings = table.judge.sightings(route.positions[-1], route.steps[-1])
    return [lead_of(table.game, each.cause, route, each.note) for each in sightings]


def polish(table: Table, lead: Lead, effort: int) -> Lead:
    """The same cause by a shorter and plainer play, if one can be found."""
    if lead.exact or lead.evidence != "reached" or not lead.moves:
        return lead
    if lead.cause == NO_END and lead.skips:
        return lead  # it is listed under its gap, and each test of it is a search
    goal, steering = _goal(table, lead.cause), table.steering
    effort += min(_MOST_EFFORT // 2, _REPLAYS * len(lead.moves))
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
            table.steering.charge(_TRAP_PATHS)
            return after is not None and bool(table.judge.traps.trap(after, _TRAP_PATHS))
        spent = table.judge.spent
        shown = table.judge.shows(cause, before, step) is not None
        table.steering.charge(table.judge.spent - spent)
        return shown

    return Goal(test, refused=True)


def _stuck(table: Table, cause: Cause, position: Position) -> bool:
    game = table.game
    return stuck_in(game, position) == cause and table.judge.traps.is_stuck(position)


def _confirmed(table: Table, cause: Cause, route: Route) -> Lead | None:
    if cause.kind == "stuck" or cause == NO_END:
        return lead_of(table.game, cause, route, None)
    sighting = table.judge.shows(cause, route.positions[-1], route.steps[-1], THOROUGH)
    return None if sighting is None else lead_of(table.game, cause, route, sighting.note)
