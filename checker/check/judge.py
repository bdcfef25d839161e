"""Which findings a move really shows. A mark only says where the rules gave out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...grammar.core import Position, Role, Site
from ...grammar.model import Game
from ..engine.interpreter import Interpreter, Note, Pick, Step
from ..steer.layout import Layout
from .cascades import Cascades
from .causes import TODO, Cause, cause_of
from .sides import QUICK, THOROUGH, Contrast, Side, Sides, Undecided

_FEW_SIDES = 6


@dataclass(frozen=True, slots=True)
class Sighting:
    cause: Cause
    note: Note | None = None
    contrast: Contrast | None = None
    sides: tuple[int, int] = (0, 0)  # the contrast's two options, or its two readings
    grows: bool = False  # an endless cascade that never comes round to the same position


class Judge:
    def __init__(self, game: Game, interpreter: Interpreter | None = None) -> None:
        self.game = game
        self.interpreter = interpreter or Interpreter(game.program)
        self.undecided: set[Cause] = set()  # whose sides had too many paths to compare
        self.sides = Sides(Layout(game), self.interpreter)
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
        if step.position is None:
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
        if step.cut is not None and cause.kind != "endless":
            return None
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
            own = Side(before, step.entry, (*prefix, pick.option), (pick.site, other))
            swapped = Side(before, step.entry, (*prefix, other), (pick.site, pick.option))
            return self._compare(step, note, pick.option, own, {other: swapped}, most)
        if most < THOROUGH and len(others) > _FEW_SIDES:
            others = [*others[: _FEW_SIDES - 2], others[len(others) // 2], others[-1]]
        sides = {option: Side(before, step.entry, (*prefix, option)) for option in others}
        own = Side(before, step.entry, (*prefix, pick.option))
        return self._compare(step, note, pick.option, own, sides, most)

    def _readings(self, before: Position, step: Step, note: Note, most: int) -> Sighting | None:
        array = self.game.ambiguities[note.site.subject].array
        cell, prefix = array.offset, step.choices[: note.picks]
        sides = {
            reading: Side((*before[:cell], reading, *before[cell + 1 :]), step.entry, prefix)
            for reading in range(array.low[0], array.high[0] + 1)
        }
        return self._compare(step, note, before[cell], sides.pop(before[cell]), sides, most)

    def _compare(
        self, step: Step, note: Note, taken: int, own: Side, others: dict[int, Side], most: int
    ) -> Sighting | None:
        cause = self.causes[note.site]
        for option, other in others.items():
            try:
                if contrast := self.sides.contrast(own, other, step, most):
                    return Sighting(cause, note, contrast, (taken, option))
            except Undecided:
                self.undecided.add(cause)
        return None


def _pair(fault: Site, pick: Pick) -> list[int]:
    """The two options that stand for the fault's two rules, if each has just one."""
    labels = pick.site.types[0].values if pick.site.types else ()
    pair = [n for n in pick.options if n < len(labels) and labels[n] in fault.rules]
    return pair if len(pair) == 2 and len(fault.rules) == 2 else []
