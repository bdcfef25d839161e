"""What playing a version of the game shows, and the guided play that samples a large one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ...grammar.core import Position, Role, Site
from ...grammar.model import Options
from ..engine.interpreter import Step
from ..search.faults.causes import ANY_CASCADE, NO_END, Cause, stuck_in
from ..steer import Route
from .dead_cards import CardUse, CardWatcher
from .leads import Lead, keep_best, lead_of
from .life import signs_of_life
from .table import Table

_REPEATS = 3  # how often the same move with the same marks is judged
_RETRIES = 40  # sightings looked at in the hope of a shorter play
_TRAP_TRIES, _TRAP_PATHS = 6, 300


@dataclass(slots=True)
class Survey:
    options: Options
    leads: dict[Cause, Lead] = field(default_factory=dict)
    causes: set[Cause] = field(default_factory=set)  # all that the version's marks could show
    mortal: set[Cause] = field(default_factory=set)  # the rules and actions that could be dead
    alive: set[Cause] = field(default_factory=set)
    cards: CardUse = field(default_factory=CardUse)
    complete: bool = False  # every position was visited, and no limit was in the way
    unsettled: set[Cause] = field(default_factory=set)  # which even a complete search left open
    within_limits: bool = False  # every position was visited, but perhaps for those past a limit
    cut_short: bool = False  # by the clock, memory or Ctrl-C
    positions: int = 0  # visited by the breadth-first search
    moves: int = 0  # sampled
    bounds: dict[str, str] = field(default_factory=dict)  # the text of each cut -> its bound
    limits: dict[str, Lead | None] = field(
        default_factory=dict
    )  # the cuts met, with a play to each
    samples: list[Position] = field(default_factory=list)


class Surveyor:
    """Watches moves go by, and keeps the best play that it sees for each cause."""

    def __init__(self, table: Table) -> None:
        self.table = table
        signs = signs_of_life(table)
        self.signs: dict[Site, list[Cause]] = {}
        for cause, sites in signs.items():
            for site in sites:
                self.signs.setdefault(site, []).append(cause)
        causes = {table.judge.causes[site] for site in table.sites_of(Role.FAULT, Role.READING)}
        if table.sites_of(Role.CASCADE):
            causes.add(ANY_CASCADE)
        if table.has_an_ending:
            causes.add(NO_END)
        automatic = {name for name, each in table.game.signatures.items() if each.automatic}
        phases = table.game.variable("phase").type.values[1:]
        causes |= {Cause("stuck", phase) for phase in phases if phase not in automatic}
        self.survey = Survey(table.game.options, causes=causes, mortal=set(signs))
        for site in table.sites_of(Role.NEED):  # a need is at work even where it is always met
            self.survey.alive.update(self.signs.pop(site, ()))
        self.cards = CardWatcher(table.game, table.sites)
        self.survey.cards = self.cards.use
        cuts = (site for site in table.game.program.sites if site.bound and not site.fault)
        self.survey.bounds = {site.text: _bound_text(site) for site in cuts}
        self.widest = 0  # about how many paths the widest move seen has
        self._judged: Counter[object] = Counter()
        self._cost: Counter[Cause] = Counter()
        self._retries: Counter[Cause] = Counter()

    def roam(self, effort: int) -> None:
        """Marks of life are only in a trace, which is slow, so a part of the play is traced."""
        steering = self.table.steering
        steering.roam(self._watch, effort // 4, trace=True, halt=self._halt)
        steering.roam(self._watch, effort - effort // 4, halt=self._halt)

    def _watch(self, before: Position, step: Step, route: Callable[[], Route]) -> None:
        survey, judge = self.survey, self.table.judge
        survey.moves += 1
        self.cards.see(before, step)
        self.widest = max(self.widest, math.prod(len(pick.options) for pick in step.picks))
        if step.position is not None and survey.moves % 16 == 0:
            survey.samples.append(step.position)
        marked = False
        for note in step.notes:
            survey.alive.update(self.signs.get(note.site, ()))
            marked = marked or note.site in judge.causes
        if not step.refusals and (marked or step.cut is not None):
            self._judge(before, step, route)

    def _judge(self, before: Position, step: Step, route: Callable[[], Route]) -> None:
        judge, leads = self.table.judge, self.survey.leads
        way = hash(
            (step.entry.name, *(p.values for p in step.picks if p.site.role is not Role.CHANCE))
        )
        if step.cut is not None:
            self._cut(step.cut, before, step, route)
        for cause in dict.fromkeys(judge.causes.get(note.site) for note in step.notes):
            if cause is None or not self._worth_judging(cause, way, route):
                continue
            spent = judge.spent
            shown = judge.shows(cause, before, step)
            self._cost[cause] += judge.spent - spent
            if shown is not None:
                keep_best(leads, lead_of(self.table.game, shown.cause, route(), shown.note))

    def _cut(self, site: Site, before: Position, step: Step, route: Callable[[], Route]) -> None:
        survey, game = self.survey, self.table.game
        self._judged[site] += 1
        if self._judged[site] >= _RETRIES:
            return
        if endless := self.table.judge.cascades.endless(before, step):
            keep_best(survey.leads, lead_of(game, endless.cause, route(), None))
            self._judged[site] += _RETRIES // 2
        elif any(fault.bound for fault in step.faults):
            survey.limits.setdefault(site.text, None)
        else:
            lead = lead_of(game, Cause("bound", site.text), route(), None)
            known = survey.limits.get(site.text) or lead
            survey.limits[site.text] = min(known, lead, key=lambda each: each.cost)
            self._judged[site] += _RETRIES // 8

    def _worth_judging(self, cause: Cause, way: int, route: Callable[[], Route]) -> bool:
        known = self.survey.leads.get(cause)
        if known is not None:
            self._retries[cause] += 1
            if known.exact or self._retries[cause] > _RETRIES * (1 if known.clean else 10):
                return False
            return not known.clean or len(route().steps) < known.cost
        self._judged[cause, way] += 1
        times = self._judged[cause, way]
        # What a move does also turns on the position, so an old way is still tried now and then.
        due = times <= _REPEATS or times % 5 == 0
        return due and self._cost[cause] <= 100 + self.survey.moves // 8

    def _halt(self, route: Route) -> None:
        game, traps, end = self.table.game, self.table.judge.traps, route.end
        if traps.is_stuck(end):
            keep_best(self.survey.leads, lead_of(game, stuck_in(game, end), route, None))
        elif self.table.has_an_ending and self._retries[NO_END] < _TRAP_TRIES:
            self._retries[NO_END] += 1
            if traps.trap(end, _TRAP_PATHS):
                keep_best(self.survey.leads, lead_of(game, NO_END, route, None))


def _bound_text(site: Site) -> str:
    assert site.bound is not None
    if site.role is not Role.CASCADE:
        return site.text
    most = f"{site.bound.high} {'deep' if site.bound.kind == 'depth' else 'laps'}"
    return f"a loop or chain in {site.subject} is followed for {most}"
