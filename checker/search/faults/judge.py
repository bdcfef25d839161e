"""Which findings a move really shows. A mark only says where the rules gave out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ....grammar.core import Position, Role, Site
from ....grammar.model import Game
from ...engine.interpreter import Interpreter, Note, Pick, Step
from ..compare import QUICK, THOROUGH, Comparison, Difference, Run, compare
from .cascades import Cascades
from .causes import TODO, Cause, cause_of
from .rewriting import with_wide_numbers

_FEW_SIDES = 6


@dataclass(frozen=True, slots=True)
class Sighting:
    cause: Cause
    note: Note | None = None
    contrast: Difference | None = None  # its paths may end past a bound of the model
    sides: tuple[int, int] = (0, 0)  # the contrast's two options, or its two readings
    grows: bool = False  # an endless cascade that never comes round to the same position


class _Side(NamedTuple):
    position: Position
    prefix: tuple[int, ...]
    then: tuple[Site, int] | None = None


class Judge:
    def __init__(self, game: Game, interpreter: Interpreter | None = None) -> None:
        self.game = game
        self.interpreter = interpreter or Interpreter(game.program)
        self.undecided: set[Cause] = set()  # whose sides had too many paths to compare
        self.spent = 0  # paths run
        self.sides = self
        self._cascades = Cascades(game, self.interpreter)
        marks = (site for site in game.program.sites if site.role in (Role.FAULT, Role.READING))
        self.causes = {site: cause_of(site) for site in marks}

    def sightings(
        self,
        before: Position,
        step: Step,
        wanted: Callable[[Cause], bool] = lambda _: True,
        most: int = QUICK,
    ) -> Iterator[Sighting]:
        """Each cause at most once. `wanted` is asked before any work is done on one."""
        if (endless := self._cascades.endless(before, step)) and wanted(endless[0]):
            yield Sighting(endless[0], grows=endless[1])
        if step.refusals:
            return
        done: set[Cause] = set()
        for note in step.notes:
            cause = self.causes.get(note.site)
            if cause is None or cause.kind == TODO or cause in done or not wanted(cause):
                continue
            if note.site.role is Role.READING:
                done.add(cause)
                sighting = self._readings(before, step, note, most)
            elif note.site.forks:
                sighting = self._fork(before, step, note, most)
            else:
                sighting = Sighting(cause, note)
            if sighting is not None:
                done.add(cause)
                yield sighting

    def shows(
        self, cause: Cause, before: Position, step: Step, most: int = QUICK
    ) -> Sighting | None:
        return next(self.sightings(before, step, cause.__eq__, most), None)

    def _fork(self, before: Position, step: Step, note: Note, most: int) -> Sighting | None:
        pick = step.picks[note.picks] if note.picks < len(step.picks) else None
        if (
            pick is None
            or pick.site.role is not Role.FORK
            or pick.site.subject != note.site.subject
        ):
            return None  # the side was chosen earlier in the move, and is judged there
        prefix = step.choices[: note.picks]
        others = [option for option in pick.options if option != pick.option]
        if note.site.fault == "order" and len(others) > 1 and (pair := _pair(note.site, pick)):
            # Of several effects, two are at odds only if swapping just those two changes things.
            if pick.option not in pair:
                return None
            other = pair[pair[0] == pick.option]
            own = _Side(before, (*prefix, pick.option), (pick.site, other))
            swapped = _Side(before, (*prefix, other), (pick.site, pick.option))
            return self._compare(step, note, pick.option, own, {other: swapped}, most)
        if most < THOROUGH and len(others) > _FEW_SIDES:
            others = [*others[: _FEW_SIDES - 2], others[len(others) // 2], others[-1]]
        sides = {option: _Side(before, (*prefix, option)) for option in others}
        own = _Side(before, (*prefix, pick.option))
        return self._compare(step, note, pick.option, own, sides, most)

    def _readings(self, before: Position, step: Step, note: Note, most: int) -> Sighting | None:
        array = self.game.ambiguities[note.site.subject].array
        cell, prefix = array.offset, step.choices[: note.picks]
        sides = {
            reading: _Side((*before[:cell], reading, *before[cell + 1 :]), prefix)
            for reading in range(array.low[0], array.high[0] + 1)
        }
        return self._compare(step, note, before[cell], sides.pop(before[cell]), sides, most)

    def _compare(
        self, step: Step, note: Note, taken: int, own: _Side, others: dict[int, _Side], most: int
    ) -> Sighting | None:
        cause = self.causes[note.site]
        for option, other in others.items():
            found = self._contrast(self.interpreter, step, own, other, most)
            if found.cuts and (found.difference is None or found.difference.how == "cut"):
                # The bound is the model's, so what lies past it has the last word.
                found = self._contrast(self._past_bounds, step, own, other, most)
            if found.difference is not None:
                return Sighting(cause, note, _as_offered(found.difference, step), (taken, option))
            if not found.same:
                self.undecided.add(cause)
        return None

    def _contrast(
        self, interpreter: Interpreter, step: Step, own: _Side, other: _Side, most: int
    ) -> Comparison:
        entry = interpreter.program.entries[self.game.program.entries.index(step.entry)]
        one, two = (
            Run.of(self.game, interpreter, side.position, entry, side.prefix, side.then)
            for side in (own, other)
        )
        found = compare(one, two, most, step.picks[len(own.prefix) :])
        self.spent += found.paths
        return found

    @cached_property
    def _past_bounds(self) -> Interpreter:
        return Interpreter(with_wide_numbers(self.game.program))


def _as_offered(found: Difference, step: Step) -> Difference:
    """Where one path's arguments are not on offer on the other side, that side refuses it."""
    one, other = (path._replace(entry=step.entry) for path in (found.one, found.other))
    ours, theirs = ([p for p in s.picks if p.site.role is Role.ARGUMENT] for s in (one, other))
    alike = [p.values for p in ours] == [p.values for p in theirs]
    if found.how == "result" and not (alike or one.refusals or other.refusals):
        if found.lacking == "one":
            one = one._replace(position=None, refusals=(theirs[0].site,))
        else:
            other = other._replace(position=None, refusals=(ours[0].site,))
    return replace(found, one=one, other=other)


def _pair(fault: Site, pick: Pick) -> list[int]:
    """The two options that stand for the fault's two rules, if each has just one."""
    labels = pick.site.types[0].values if pick.site.types else ()
    pair = [n for n in pick.options if n < len(labels) and labels[n] in fault.rules]
    return pair if len(pair) == 2 and len(fault.rules) == 2 else []
