"""Searching a version of the game to the end: the shortest plays, and all else ruled out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from ...grammar.core import Position, Role, Site
from ..engine.interpreter import Note, Step
from ..search import Space, search
from ..search.compare import QUICK, THOROUGH
from ..search.faults.causes import NO_END, TODO, Cause, is_skip, stuck_in
from ..search.settings import under_every_reading
from ..steer import Route
from .leads import keep_best, lead_of
from .life import EVERY_CARD
from .met import trap
from .survey import Surveyor

_MOVES_A_POSITION = 20
_WAYS = 300  # different ways of passing one mark that are judged
_SCANNED = 20_000  # moves gone through one by one, for what the search's marks cannot tell
_PATHS = 2000  # from one position


class Exhaustion:
    def __init__(
        self, surveyor: Surveyor, limit: int, wanted: Callable[[Cause], bool] = lambda _: True
    ) -> None:
        self._surveyor, self._limit, self._wanted = surveyor, limit, wanted
        self._table, self._survey = surveyor.table, surveyor.survey
        self._game, self._judge = self._table.game, self._table.judge
        self._marks = self._table.sites_of(Role.FAULT, Role.READING)

    def run(self) -> None:
        """First with no step skipped, and then, if any had to be, past those too."""
        survey = self._survey
        starts, every_reading = under_every_reading(self._game, self._table.start)
        if not every_reading or self._surveyor.widest > self._limit * _MOVES_A_POSITION:
            return
        self._judge.undecided.clear()
        barred = [site for site in self._marks if is_skip(site) or site.fault == TODO]
        space = self._search(starts, barred)
        exact = space.complete
        whole = self._read(space, exact)
        if exact and any(site in space.marks for site in barred):
            space = self._search(starts, [])
            whole = self._read(space, exact)
        # As `explore` counts them: a setup that leaves nothing open is no move.
        unborn = sum(self._table.interpreter.start(start) != start for start in starts)
        survey.positions = max(survey.positions, space.positions - unborn)
        survey.within_limits = exact and space.complete
        survey.complete = survey.within_limits and whole
        if survey.within_limits:
            self._scan(space)
            survey.unsettled |= self._judge.undecided

    def _search(self, starts: Sequence[Position], barred: list[Site]) -> Space:
        return search(
            self._game,
            starts,
            watch=[*self._marks, *self._surveyor.signs],
            barred=barred,
            keep=_WAYS,
            limit=self._limit,
            most_moves=self._limit * _MOVES_A_POSITION,
            edges=True,
            budget=self._table.budget,
        )

    def _read(self, space: Space, exact: bool) -> bool:
        """Takes in what the search met, and says whether no limit of the model was in its way."""
        survey = self._survey
        survey.unsettled.clear()
        numbers: dict[Cause, set[int]] = {}
        for site, found in space.marks.items():
            survey.alive.update(self._surveyor.signs.get(site, ()))
            if (cause := self._judge.causes.get(site)) is not None:
                numbers.setdefault(cause, set()).update(found)
                if len(found) == _WAYS:
                    survey.unsettled.add(cause)
        for cause, places in sorted(numbers.items()):
            if cause.kind != TODO and self._wanted(cause):
                self._look_for(cause, space, sorted(places)[: None if exact else 8], exact)
        self._dead_ends(space, exact)
        cuts = [self._never_ends(site, space, exact) for site in space.cuts]
        return all(cuts)

    def _look_for(self, cause: Cause, space: Space, numbers: Iterable[int], exact: bool) -> None:
        known = self._survey.leads.get(cause)
        if known is not None and known.exact:
            return
        most = THOROUGH if exact else QUICK
        for number in numbers:
            before, judged = space.position(number), set()
            for count, step in enumerate(self._moves(before)):
                if count == (_PATHS if exact else 50):
                    self._survey.unsettled.add(cause)
                    break
                # Paths that part only after the last mark lie on the same side of every fork.
                marks = [n for n in step.notes if self._judge.causes.get(n.site) == cause]
                way = (step.entry, step.choices[: marks[-1].picks + 1]) if marks else None
                if way is None or way in judged or step.position is None:
                    continue
                judged.add(way)
                if sighting := self._judge.shows(cause, before, step, most):
                    self._keep(cause, space, number, [step], sighting.note, exact)
                    if self._survey.leads[cause].clean or known is not None:
                        return
                    known = self._survey.leads[cause]
            if cause in self._survey.leads and self._survey.leads[cause].exact:
                return

    def _moves(self, position: Position) -> Iterator[Step]:
        if self._table.budget.spent():
            return iter(())
        return self._table.interpreter.successors(position)

    def _keep(
        self,
        cause: Cause,
        space: Space,
        number: int,
        last: list[Step],
        note: Note | None,
        exact: bool,
    ) -> None:
        route = Route(space.position(space.path(number)[0]), (*space.play(number), *last))
        keep_best(self._survey.leads, lead_of(self._game, cause, route, note, exact))

    def _dead_ends(self, space: Space, exact: bool) -> None:
        phases: dict[Cause, int] = {}
        for number in islice(space.stuck(), _SCANNED):
            phases.setdefault(stuck_in(self._game, space.position(number)), number)
        for cause, number in phases.items():
            self._keep(cause, space, number, [], None, exact)
        # A game with no ending at all may be one scene of a longer one, unless this is all of it.
        trapped = space.trapped() if exact or self._table.has_an_ending else []
        # The first is the point of no return, but from there a replay may not see to the end.
        for number in [*trapped[:2], *trapped[len(trapped) // 2 :][:1], *trapped[-1:]]:
            started = bool(space.path(number)[1:]) or len(trapped) == 1
            if started and trap(self._game, self._table.interpreter, space.position(number)):
                self._keep(NO_END, space, number, [], None, exact)
                return
        if trapped:
            self._survey.unsettled.add(NO_END)

    def _never_ends(self, site: Site, space: Space, exact: bool) -> bool:
        """Whether each move that was cut here is an endless cascade, and so hides no position."""
        numbers = space.marks.get(site, [space.cuts[site]])
        for number in numbers:
            before = space.position(number)
            cut = (step for step in islice(self._moves(before), _PATHS // 10) if step.cut is site)
            step = next(cut, None)
            sighting = step and next(self._judge.sightings(before, step), None)
            if step is None or sighting is None:
                self._survey.limits.setdefault(site.text, step.entry.name if step else "")
                return False
            if number in numbers[:8] or sighting.cause not in self._survey.leads:
                self._keep(sighting.cause, space, number, [step], None, exact)
        return len(numbers) < _WAYS

    def _scan(self, space: Space) -> None:
        """Readings and cards. Two moves that go alike under one reading need not under another."""
        survey, interpreter = self._survey, self._table.interpreter
        doubts = {c for c in survey.causes - set(survey.leads) if c.kind == "ambiguity"}
        doubts = set(filter(self._wanted, doubts))
        left = _SCANNED
        for number in range(space.positions):
            before = space.position(number)
            for step in interpreter.successors(before, refused=True):
                left -= 1
                if left < 0 or self._table.budget.spent():
                    survey.unsettled |= doubts | {EVERY_CARD}
                    return
                self._surveyor.cards.see(step)
                if doubts and step.position is not None:
                    for seen in self._judge.sightings(before, step, doubts.__contains__, THOROUGH):
                        self._keep(seen.cause, space, number, [step], seen.note, True)
                        doubts.discard(seen.cause)
