"""Which findings a move really shows. A mark only says where the rules gave out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ....grammar.core import Position, Role, Site
from ....grammar.model import Game
from ....grammar.tree import Take
from ...engine.interpreter import Interpreter, Note, Pick, Step
from ..compare import QUICK, THOROUGH, Difference
from .cascades import Cascades
from .causes import TODO, Cause, causes_of, is_stock
from .sides import Side, Sides
from .traps import Traps

_FEW_SIDES = 6
_FEW_LAPS = 3  # of a chain that never stops, in which its forks are judged


@dataclass(frozen=True, slots=True)
class Sighting:
    cause: Cause
    note: Note | None = None
    contrast: Difference | None = None  # its paths may end past the top of a number
    sides: tuple[int, int] = (0, 0)  # the contrast's two options, or its two readings
    grows: bool = False  # an endless cascade that never comes round to the same position


class Judge:
    def __init__(self, game: Game, interpreter: Interpreter | None = None) -> None:
        self.game = game
        self.interpreter = interpreter or Interpreter(game.program)
        self.causes = causes_of(game.program)
        self.undecided: set[Cause] = set()  # whose sides had too many paths to compare
        self.bounded: set[Cause] = set()  # whose sides were cut, even with more room
        self.cascades = Cascades(game, self.interpreter)
        self.traps = Traps(game, self.interpreter)
        self._sides = Sides(game, self.interpreter)

    @property
    def spent(self) -> int:
        """How many paths it has run."""
        return self._sides.spent

    def sightings(
        self,
        before: Position,
        step: Step,
        wanted: Callable[[Cause], bool] = lambda _: True,
        most: int = QUICK,
    ) -> Iterator[Sighting]:
        """Each cause at most once, also where the move is cut afterwards.

        `wanted` is asked of the cause of each site, before any work is done on it.
        """
        if (endless := self.cascades.endless(before, step)) and wanted(endless.cause):
            yield Sighting(endless.cause, grows=endless.grows)
        yield from self.marked(before, step, wanted, most)

    def shows(
        self, cause: Cause, before: Position, step: Step, most: int = QUICK
    ) -> Sighting | None:
        look = self.sightings if cause.kind == "endless" else self.marked
        seen = look(before, step, cause.covers, most)
        return next((each for each in seen if cause.caller in ("", each.cause.caller)), None)

    @cached_property
    def shared(self) -> set[Cause]:
        """The gaps in helpers, which are the fault of whichever printed rule comes to them.

        An empty pile is one cause, whoever draws from it.
        """
        rules = self.game.rules
        return {
            cause
            for site, cause in self.causes.items()
            if cause.kind == "gap" and site.rules == (site.subject,) and site.subject in rules
            if (helper := rules[site.subject]).kind == "event" and not helper.cites
            if not helper.builtin and not is_stock(helper) and not isinstance(site.node, Take)
        }

    def marked(
        self, before: Position, step: Step, wanted: Callable[[Cause], bool], most: int
    ) -> Iterator[Sighting]:
        """As `sightings`, apart from endless cascades."""
        done: set[Cause] = set()
        callers: dict[int, str] = {}
        laps: Counter[Site] = Counter()
        for number, note in enumerate(() if step.refusals else step.notes):
            cause = self.causes.get(note.site)
            if cause is None or cause.kind == TODO or not wanted(cause):
                continue
            if cause in self.shared:
                callers = callers or self._callers(before, step)
                cause = replace(cause, caller=callers[number])
            if cause in done:
                continue
            laps[note.site] += step.spins
            if laps[note.site] > _FEW_LAPS:
                self.bounded.add(cause)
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
                yield replace(sighting, cause=cause)

    def _callers(self, before: Position, step: Step) -> dict[int, str]:
        """For each fault among the step's notes, the nearest rule with a citation that runs."""
        notes = self.interpreter.replay(before, step.entry, step.choices, trace=True).notes
        faults = (
            [n for n, note in enumerate(each) if note.site.role is Role.FAULT]
            for each in (step.notes, notes)
        )
        return {
            own: next((r for r in running(notes[:at])[::-1] if self.game.rules[r].cites), "")
            for own, at in zip(*faults, strict=True)
        }

    def _fork(self, before: Position, step: Step, note: Note, most: int) -> Sighting | None:
        pick = step.picks[note.picks] if note.picks < len(step.picks) else None
        if (
            pick is None
            or pick.site.role is not Role.FORK
            or pick.site.subject != note.site.subject
        ):
            return None  # the side was chosen earlier in the move, and is judged there
        earlier = step.picks[: note.picks]
        others = [option for option in pick.options if option != pick.option]
        if note.site.fault == "order" and len(others) > 1 and (pair := _pair(note.site, pick)):
            # Of several effects, two are at odds only if swapping just those two changes things.
            if pick.option not in pair:
                return None
            other = pair[pair[0] == pick.option]
            own = Side(before, earlier, pick.option, (pick.site, other))
            swapped = Side(before, earlier, other, (pick.site, pick.option))
            return self._compare(step, note, pick.option, own, {other: swapped}, most)
        if most < THOROUGH and len(others) > _FEW_SIDES:
            others = [*others[: _FEW_SIDES - 2], others[len(others) // 2], others[-1]]
        sides = {option: Side(before, earlier, option) for option in others}
        return self._compare(
            step, note, pick.option, Side(before, earlier, pick.option), sides, most
        )

    def _readings(self, before: Position, step: Step, note: Note, most: int) -> Sighting | None:
        array = self.game.ambiguities[note.site.subject].array
        cell, earlier = array.offset, step.picks[: note.picks]
        sides = {
            reading: Side((*before[:cell], reading, *before[cell + 1 :]), earlier)
            for reading in range(array.low[0], array.high[0] + 1)
        }
        return self._compare(step, note, before[cell], sides.pop(before[cell]), sides, most)

    def _compare(
        self, step: Step, note: Note, taken: int, own: Side, others: dict[int, Side], most: int
    ) -> Sighting | None:
        cause = self.causes[note.site]
        for option, other in others.items():
            found = self._sides.compare(step, own, other, most)
            if found.difference is not None:
                return Sighting(cause, note, found.difference, (taken, option))
            if not found.same:
                (self.bounded if found.cuts else self.undecided).add(cause)
        return None


def running(notes: Sequence[Note]) -> list[str]:
    """The rules whose statements are under way after these notes of a trace, outermost first."""
    names: list[str] = []
    for note in notes:
        if note.site.role is Role.BEGIN:
            names.append(note.site.rules[0] if note.site.rules else "")
        elif note.site.role is Role.END and names:
            names.pop()
    return [name for name in names if name]


def _pair(fault: Site, pick: Pick) -> list[int]:
    """The two options that stand for the fault's two rules, if each has just one."""
    labels = pick.site.types[0].values if pick.site.types else ()
    pair = [n for n in pick.options if n < len(labels) and labels[n] in fault.rules]
    return pair if len(pair) == 2 and len(fault.rules) == 2 else []
