"""A goal as one symbolic flag."""

from __future__ import annotations

from collections.abc import Mapping, Set

from ..grammar import core
from ..grammar.core import Array, Expr, Function, Site, Space
from ..grammar.walk import nodes
from . import goals
from .code import body_of
from .context import Context
from .goals import Goal, Passed, Then
from .logic import Value
from .memory import State
from .run import Ending, Event, Run
from .scales import FULL, Scale
from .tidying import tidied
from .work import Undecided


class Formula:
    """Where the run skipped code, a goal that the code might meet is taken to be met."""

    def __init__(self, context: Context, run: Run, scale: Scale) -> None:
        self._context, self._run, self._scale = context, run, scale
        self._terms = context.terms
        self.runs = [run]
        self._assumed: list[Value] = []
        self._one_lap = False

    def of(self, goal: Goal, enabled: bool = True) -> Value:
        self._one_lap = _laps_needed(goal, True) <= 1
        flag = self._flag(goal, True)
        return self._terms.all([flag, *self._assumed, self._run.enabled if enabled else 1])

    def value(self, expr: Expr, state: State, names: Mapping[str, Value] | None = None) -> Value:
        """One of the values that `expr` can take. Ask before `of`."""
        arrays = self._context.game.program.arrays
        fresh = self._context.board(self._scale).state if len(state) < len(arrays) else {}
        name = "condition", len(self.runs)
        run = self._context.execute(expr, fresh | state, self._scale, name, names)
        self.runs.append(run)
        self._assumed.append(run.completes)
        return run.value

    def after(self, expr: Expr, before: goals.Bindings = ()) -> Value:
        run = self._run
        names = {name: self.value(each, run.start) for name, each in before}
        state = self._end(tidy=_minds_order(self._context, expr))
        return self.value(expr, state, {"value": run.value, **names})

    def when_passed(self, expr: Expr, event: Event) -> Value:
        names = {f"v{n}": value for n, value in enumerate(event.values)}
        return self.value(expr, self._run.start, names)

    def _end(self, tidy: bool) -> State:
        run, context = self._run, self._context
        end = {a: (run.end if a.space is Space.POSITION else run.start)[a] for a in run.end}
        if not tidy:
            return end
        return context.once(("tidied", run), lambda: tidied(self._terms, context.game.program, end))

    def _flag(self, goal: Goal, wanted: bool) -> Value:
        terms, run = self._terms, self._run
        match goal:
            case goals.Before():
                return terms.truth(self.value(goal.expr, run.start))
            case goals.After():
                return terms.both(run.completes, terms.truth(self.after(goal.expr, goal.before)))
            case Passed():
                loosely = self._loosely(goal.sites) if wanted else 0
                return terms.any([*(flag for flag, _ in self._passes(goal)), loosely])
            case Then():
                return self._then(goal, wanted)
            case goals.Completes():
                return run.completes
            case goals.Offered():
                return run.unrefused if goal.or_cut else run.offered
            case goals.Stopped():
                ends = [run.ends(ending, goal.sites) for ending in (Ending.REFUSED, Ending.CUT)]
                return terms.any([*ends, self._loosely(goal.sites) if wanted else 0])
            case goals.Changes():
                return terms.both(run.completes, self._changes(goal.arrays))
            case goals.AllOf():
                return terms.all([self._flag(each, wanted) for each in goal.goals])
            case goals.AnyOf():
                return terms.any([self._flag(each, wanted) for each in goal.goals])
            case goals.Never():
                return terms.both(run.real, terms.negate(self._flag(goal.goal, not wanted)))
            case goals.Stuck():
                raise ValueError("Stuck stands alone, or beside Before in one AllOf")

    def _loosely(self, sites: Set[Site]) -> Value:
        return self._terms.any(
            each.reached
            for each in self._run.skipped
            if not (each.sampled and self._one_lap) and not sites.isdisjoint(each.sites)
        )

    def _passes(self, goal: Passed) -> list[tuple[Value, Event]]:
        return [(self._passing(goal, event), event) for event in self._run.passed(goal.sites)]

    def _passing(self, goal: Passed, event: Event) -> Value:
        if event.site not in goal.sites:
            return 0
        fits = 1 if goal.where is None else self._terms.truth(self.when_passed(goal.where, event))
        return self._terms.all([event.guard, fits, event.alive])

    def _then(self, goal: Then, wanted: bool) -> Value:
        terms, ways = self._terms, []
        earlier: dict[tuple[Value, ...], Value] = {}
        for event in self._run.passed(goal.first.sites | goal.second.sites):
            if (second := self._passing(goal.second, event)) != 0:
                theirs = [event.values[j] for _, j in goal.same]
                fitting = [
                    terms.all([first, *map(terms.equal, mine, theirs)])
                    for mine, first in earlier.items()
                ]
                ways.append(terms.both(second, terms.any(fitting)))
            if (first := self._passing(goal.first, event)) != 0:
                mine = tuple(event.values[i] for i, _ in goal.same)
                earlier[mine] = terms.either(earlier.get(mine, 0), first)
        if wanted:
            for one, other in (goal.first, goal.second), (goal.second, goal.first):
                if (loosely := self._loosely(one.sites)) != 0:
                    ways.append(terms.both(loosely, self._flag(other, True)))
        return terms.any(ways)

    def _changes(self, arrays: tuple[Array, ...]) -> Value:
        run, rows = self._run, self._context.game.program.rows
        slotted = [array for each in rows for array, _ in each.columns]
        touched = [*arrays, *(slotted if set(arrays) & set(slotted) else ())]
        # The cheap test alone is often enough for a proof.
        cheap = differs(run.start, run.end, touched)
        if cheap == 0 or len(touched) == len(arrays):
            return cheap
        return self._terms.both(cheap, differs(run.start, self._end(tidy=True), list(arrays)))


def differs(one: State, other: State, arrays: list[Array]) -> Value:
    terms = next(iter(one.values())).terms
    changed = [array for array in arrays if one[array] is not other[array]]
    same = [terms.equal(one[a].load(n), other[a].load(n)) for a in changed for n in range(a.size)]
    return terms.negate(terms.all(same))


def _laps_needed(goal: Goal, wanted: bool) -> int:
    """In how many laps of one loop something may have to happen."""
    match goal:
        case Passed() | goals.Stopped():
            return int(wanted)
        case Then():
            return 2 * wanted
        case goals.AllOf() | goals.AnyOf():
            needs = [_laps_needed(each, wanted) for each in goal.goals]
            return sum(needs) if isinstance(goal, goals.AllOf) == wanted else max(needs, default=0)
        case goals.Never():
            return _laps_needed(goal.goal, not wanted)
        case _:
            return int(not wanted and not isinstance(goal, goals.Before))


def _minds_order(context: Context, expr: Expr) -> bool:
    """Whether the value could depend on which slots the cards are in."""
    program, touched = context.game.program, context.code.footprint(expr)
    read = [rows for rows in program.rows if any(a in touched.reads for a, _ in rows.columns)]
    if not read:
        return False
    slotted = {array for rows in read for array, _ in rows.columns}
    units: list[Expr | Function] = [expr, *(program.functions[name] for name in touched.calls)]
    return any(rows.ordered for rows in read) or any(
        isinstance(node, core.For | core.While | core.Choose)
        or (isinstance(node, core.Fold) and node.op == "max")
        or (isinstance(node, core.Load) and node.array in slotted and not _has_local(node.index))
        for unit in units
        for node in nodes(body_of(unit))
    )


def _has_local(expr: Expr) -> bool:
    return any(isinstance(node, core.Local) for node in nodes([expr]))


def settled_value(context: Context, condition: Expr, state: State) -> Value:
    """Whether a condition that no choice bears on is true of a state, once that is tidied."""
    fresh = context.board(FULL).state
    state = {a: state[a] if a.space is Space.POSITION else fresh[a] for a in fresh}
    if _minds_order(context, condition):
        state = tidied(context.terms, context.game.program, state)
    run = context.execute(condition, state, FULL, "settled")
    if run.choices or run.skipped:
        raise Undecided("the condition has more than one value")
    return context.terms.both(run.completes, context.terms.truth(run.value))
