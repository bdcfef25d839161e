"""Shortening a play: moves are left out, and the rest are played again as nearly as they can be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...grammar.core import Entry, Position, Role
from ..engine.interpreter import Choice, Step
from .goal import Goal, Route
from .layout import Layout, shows_card
from .mover import Mover
from .policy import gist


class Shortener:
    def __init__(self, mover: Mover, layout: Layout, goal: Goal) -> None:
        self._mover, self._layout, self._goal = mover, layout, goal
        self._limit = 0

    def shorten(self, route: Route, effort: int) -> Route:
        limit = self._mover.spent + effort
        self._limit = limit + 2 * len(route.steps)  # the last try may finish
        before = len(route.steps) + 1
        while len(route.steps) < before and self._mover.within(limit):
            before = len(route.steps)
            for omissions in (self._habits, self._rounds, self._singles):
                route = self._omit(route, omissions(route), limit)
        return route

    def follow(self, start: Position, steps: Sequence[Step]) -> Route | None:
        """The same moves from another start, if they still arrive."""
        self._limit = self._mover.spent + 4 * len(steps) + 100
        found = self._play(start, steps, len(steps) * 2)
        return Route(start, tuple(found)) if found else None

    def _omit(self, route: Route, omissions: list[set[int]], limit: int) -> Route:
        """Omissions number the steps of `route`, and those that succeed add up."""
        original, gone = route, set[int]()
        positions = original.positions
        for omission in omissions:
            if not self._mover.within(limit):
                break
            if omission <= gone:
                continue
            trial = gone | omission
            first = min(trial)
            rest = [s for n, s in enumerate(original.steps) if n > first and n not in trial]
            found = self._play(positions[first], rest, len(route.steps) - first - 1)
            if found:
                route, gone = Route(route.start, (*original.steps[:first], *found)), trial
        return route

    def _rounds(self, route: Route) -> list[set[int]]:
        """Stretches that begin and end as the same seat's turn starts, the longest first."""
        phase, turn = self._layout.clock
        positions = route.positions
        starts: dict[tuple[int, int], list[int]] = {}
        for n, position in enumerate(positions):
            if n and (
                position[turn] != positions[n - 1][turn]
                or position[phase] < positions[n - 1][phase]
                or n == 1
            ):
                starts.setdefault((position[turn], position[phase]), []).append(n)
        marks = max(starts.values(), key=len, default=[])
        omissions, length = [], len(marks) - 1
        while length > 0:
            for end in range(len(marks) - 1, length - 1, -length):
                omissions.append(set(range(marks[end - length], marks[end])))
            length //= 2
        return omissions

    def _habits(self, route: Route) -> list[set[int]]:
        """All the moves of one sort, and then those of one sort by one seat."""
        turn = self._layout.clock[1]
        sorts: dict[tuple[str, int], set[int]] = {}
        for n, (position, step) in enumerate(zip(route.positions[:-1], route.steps, strict=False)):
            if self._optional(position, step):
                sorts.setdefault((step.entry.name, -1), set()).add(n)
                sorts.setdefault((step.entry.name, position[turn]), set()).add(n)
        distinct = dict.fromkeys(frozenset(sort) for sort in sorts.values() if len(sort) > 1)
        return sorted(map(set, distinct), key=len, reverse=True)

    def _singles(self, route: Route) -> list[set[int]]:
        pairs = list(enumerate(zip(route.positions[:-1], route.steps, strict=False)))
        return [{n} for n, (position, step) in reversed(pairs) if self._optional(position, step)]

    def _optional(self, before: Position, step: Step) -> bool:
        after = step.position or before
        clock = self._layout.clock
        return step.entry.kind == "action" and all(before[c] == after[c] for c in clock)

    def _play(self, position: Position, steps: Sequence[Step], most: int) -> list[Step] | None:
        """Passes over moves that are no longer legal, and puts in those that are forced."""
        played: list[Step] = []
        last = steps[-1]
        needed = _cards_used(steps)
        entries = self._mover.interpreter.entries(position)
        for model in steps:
            while True:
                if len(played) >= most or not self._mover.within(self._limit):
                    return None
                if model is not last and last.entry in entries and len(steps) <= 60:
                    for step in self._like(position, last.entry, last, needed, 1):
                        if self._goal.passes(position, step):
                            return [*played, step]
                forced = model.entry not in entries
                entry = _forced(entries, model) if forced else model.entry
                if entry is None:
                    break
                taken = None
                for step in self._like(position, entry, model, needed, 8 if model is last else 2):
                    if self._goal.passes(position, step):
                        return [*played, step]
                    if step.position is not None and (forced or model is not last):
                        taken, position = step, step.position
                        break
                if taken is None:
                    break
                played.append(taken)
                entries = self._mover.interpreter.entries(position)
                if not forced:
                    break
        return None

    def _like(
        self, position: Position, entry: Entry, model: Step, needed: dict[int, int], most: int
    ) -> Iterator[Step]:
        """Moves with the model's arguments and, as far as may be, its other choices."""
        waiting: dict[int, list[tuple[tuple[int, ...], tuple[int, ...]]]] = {}
        for pick in model.picks if entry is model.entry else ():
            shown = pick.values or (pick.option,)
            waiting.setdefault(pick.site.id, []).append((gist(pick.site, shown), shown))

        def narrow(choice: Choice) -> list[int]:
            site = choice.site
            shown = {option: choice.shows(option) or (option,) for option in choice.options}
            known = waiting.get(site.id, [])
            for at, (vague, exact) in enumerate(known):
                same = [option for option in shown if gist(site, shown[option]) == vague]
                if same:
                    known.append(known.pop(at))
                    same.sort(key=lambda option: shown[option] != exact)
                    if site.role is Role.CHANCE and vague[0] not in needed:
                        return same[:1]
                    return same
            if site.role is Role.ARGUMENT and entry is model.entry and not site.group:
                return []
            if site.role is Role.CHANCE:
                return [min(shown, key=lambda option: needed.get(shown[option][0], len(needed)))]
            return choice.options

        trace = self._goal.trace and (not self._goal.entries or entry.name in self._goal.entries)
        return self._mover.steps(position, entry, narrow, most, trace)


def _forced(entries: list[Entry], model: Step) -> Entry | None:
    """What has to happen before an action can be taken."""
    if model.entry.kind == "action":
        return next((entry for entry in entries if entry.kind != "action"), None)
    return None


def _cards_used(steps: Sequence[Step]) -> dict[int, int]:
    """The kinds that moves name, numbered in the order in which they are first needed."""
    kinds: dict[int, int] = {}
    for step in steps:
        for pick in step.picks:
            site = pick.site
            if site.role is Role.ARGUMENT and shows_card(site):
                kinds.setdefault(pick.values[0], len(kinds))
    return kinds
