"""The ways in which a question's moves can go under one stance, as a graph of lines of play."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....grammar.core import Position, Role, Site
from ...engine.interpreter import Pick, Step
from ...positions import Form, Move
from ..situating.flow import NEW_TURN, is_skip
from ..situating.measure import Chooses, Measure, Tally
from ..situating.runtime import ADDED, Runtime, any_of, with_cell
from ..situating.stages import Stage
from .walker import Path, Walker

_WIDE = 1_000  # paths from one position
_LONGEST = 400  # moves in a line
_TURN_ENDS = "turn_ends"
_HAPPENINGS = (Role.RAISED, Role.REPLACED)


class Edge(NamedTuple):
    path: Path | None  # None where a stage ends with no move
    to: Line


@dataclass(eq=False, slots=True)
class Line:
    position: Position
    stage: int
    tally: Tally
    skipped: frozenset[Site] = frozenset()  # steps not done, and events left to the referee
    stand_ins: frozenset[int] = frozenset()
    parent: Line | None = None
    step: Step | None = None  # from the parent
    depth: int = 0
    edges: list[Edge] = field(default_factory=list)

    def moves(self) -> list[tuple[Line, Step]]:
        """Each step that led here, with the line that it was taken from."""
        found, line = [], self
        while line.parent is not None:
            if line.step is not None:
                found.append((line.parent, line.step))
            line = line.parent
        return found[::-1]


class Graph:
    def __init__(
        self, walker: Walker, stages: Sequence[Stage], counted: Measure | None, start: Position
    ) -> None:
        self._walker, self.stages, self._counted = walker, stages, counted
        self._runtime: Runtime = walker.runtime
        self._known: dict[object, Line] = {}
        self._moves: dict[object, list[Path]] = {}
        self._events = {NEW_TURN, _TURN_ENDS, *(counted.events if counted else ())}
        self._events |= self._runtime.flow.empty_events
        self._waiting: deque[Line] = deque()
        self.ends: list[Line] = []
        self.blocked: list[Line] = []  # where the stage's move cannot be made
        self.cuts: list[Site] = []
        self.complete = True
        self.root = self._add(Line(start, 0, self._opening(start)))

    @property
    def lines(self) -> list[Line]:
        return list(self._known.values())

    def grow(self, enough: Callable[[Line], bool]) -> None:
        """Shortest lines first; when half the budget is gone, the longest, to reach some end."""
        meter = self._walker.meter
        half = meter.left // 2
        while self._waiting:
            if meter.spent():
                self.complete = False
                return
            line = self._waiting.popleft() if meter.left > half else self._waiting.pop()
            if line.stage == len(self.stages):
                self.ends.append(line)
                if enough(line):
                    return
            elif line.depth >= _LONGEST:
                self.complete = False
            else:
                self._walker.lumps.stand_ins = set(line.stand_ins)
                self._expand(line, self.stages[line.stage])

    def _expand(self, line: Line, stage: Stage) -> None:
        position, over = line.position, bool(line.position[self._runtime.over])
        if stage.kind == "count":
            self._pass_on(line, self._opening(position))
        elif stage.kind in ("move", "toward", "settle"):
            self._approach(line, stage)
        elif stage.kind == "facts" and stage.move is not None:
            for path in self._paths(line, stage.move):
                self._follow(line, path, True)
        elif stage.kind in ("free", "whole"):
            if stage.kind == "free" or over:
                self._pass_on(line, line.tally)
            for path in self._paths(line, self._any_move(position, stage)):
                self._follow(line, path, self._turn_ended(path.step), clip=True)
        elif (over and stage.kind != "until") or self._holds(line, stage.condition):
            self._pass_on(line, line.tally)
        else:
            paths = self._passive(line)
            self.blocked += [line] * (not paths)
            for path in paths:
                ended = self._turn_ended(path.step)
                if stage.kind == "phase":
                    ended |= path.step.entry.kind in ("phase", "setup") or self._moved_on(
                        line, path
                    )
                self._follow(line, path, ended and stage.kind != "until")

    def _any_move(self, position: Position, stage: Stage) -> Move:
        seats = dict.fromkeys([position[self._runtime.turn], *stage.seats])
        forms = (
            Form(entry, seat, {})
            for entry in self._runtime.runner.entries(position)
            if entry not in stage.idle
            for seat in (seats if entry.kind == "action" else [None])
        )
        return Move("", tuple(forms), ())

    def _approach(self, line: Line, stage: Stage) -> None:
        enabled = self._runtime.runner.entries(line.position)
        wanted = [form.entry for form in stage.move.forms] if stage.move else []
        offered = any(entry in enabled or entry.name.startswith(ADDED) for entry in wanted)
        if stage.move is not None and stage.kind == "move" and offered:
            paths = self._paths(line, stage.move)
            self.blocked += [line] * (not paths)
            for path in paths:
                self._follow(line, path, True)
            return
        forced = [entry for entry in enabled if entry.kind != "action"]
        if stage.kind == "settle":
            forced = [entry for entry in forced if entry.kind == "resolve"]
        elif stage.move is None and self._runtime.is_waiting(line.position):
            forced = []
        if forced and not offered:
            paths = self._paths(line, any_of(forced))
        elif stage.kind == "move" and self._lies_ahead(line, stage):
            paths = [path for path in self._passive(line) if not self._turn_ended(path.step)]
        else:
            paths = []
        for path in paths:
            self._follow(line, path, False)
        if not paths and stage.kind != "move":
            self._pass_on(line, line.tally)
        elif not paths:
            self.blocked.append(line)

    def _lies_ahead(self, line: Line, stage: Stage) -> bool:
        """Whether some other phase offers the move."""
        forms = stage.move.forms if stage.move else ()
        signatures = [self._runtime.game.signatures.get(form.entry.name) for form in forms]
        return any(each is not None and not each.response for each in signatures)

    def _passive(self, line: Line) -> list[Path]:
        """What runs by itself; or else the plainest moves that end the phase; or else any move."""
        runtime, enabled = self._runtime, self._runtime.runner.entries(line.position)
        if forced := [entry for entry in enabled if entry.kind != "action"]:
            return self._paths(line, any_of(forced))
        bare = [entry for entry in enabled if not runtime.game.signatures[entry.name].parameters]
        onward = runtime.game.variable("phase").array, runtime.game.variable("turn").array
        ending = [each for each in bare if runtime.flow.of_body(each).writes.intersection(onward)]
        paths = [each for each in self._paths(line, any_of(ending)) if self._moved_on(line, each)]
        if paths:
            # Of ways to stop, such as passing and conceding, the one that changes least.
            changed = {p.step.entry: _changed(line.position, p.step.position) for p in paths}
            least = min(changed, key=lambda entry: changed[entry])
            return [path for path in paths if path.step.entry is least]
        return self._paths(line, any_of(enabled))

    def _paths(self, line: Line, move: Move) -> list[Path]:
        """Lines that differ only in their tally have the same paths."""
        key = line.position, line.stand_ins, move.text, tuple(form.entry for form in move.forms)
        if key not in self._moves:
            self._walker.lumps.stand_ins = set(line.stand_ins)
            self._moves[key] = list(self._walked(line.position, move))
        return self._moves[key]

    def _walked(self, position: Position, move: Move) -> Iterator[Path]:
        meter = self._walker.meter
        reserve = meter.left // 2  # for following the paths that are found
        for count, path in enumerate(self._walker.paths(position, move)):
            if meter.left < reserve and count >= _WIDE and path.step.entry.kind != "action":
                self.complete = False
                return
            if path.step.cut is not None:
                self.cuts.append(path.step.cut)
                continue
            # A trace is long, and can be had again.
            notes = tuple(
                note
                for note in path.step.notes
                if note.site.role is Role.FAULT
                or (note.site.subject in self._events and note.site.role in _HAPPENINGS)
            )
            yield path._replace(step=path.step._replace(notes=notes))

    def _moved_on(self, line: Line, path: Path) -> bool:
        after, phase = path.step.position or line.position, self._runtime.phase
        return after[phase] != line.position[phase] or self._turn_ended(path.step)

    def _turn_ended(self, step: Step) -> bool:
        if step.position is not None and step.position[self._runtime.over]:
            return True
        return any(n.site.role is Role.RAISED and n.site.subject == _TURN_ENDS for n in step.notes)

    def _holds(self, line: Line, condition: Measure | None) -> bool:
        readings = condition.read(line.position, (), self._walker.evaluate) if condition else ()
        return any(reading.values[0] for reading in readings)

    def _opening(self, position: Position) -> Tally:
        return self._counted.opening(position, self._walker.evaluate) if self._counted else ()

    def _pass_on(self, line: Line, tally: Tally) -> None:
        position, stage = line.position, line.stage + 1
        following = Line(
            position, stage, tally, line.skipped, line.stand_ins, line, None, line.depth
        )
        line.edges.append(Edge(None, self._add(following, first=True)))

    def _follow(self, line: Line, path: Path, ends_stage: bool, clip: bool = False) -> None:
        """With `clip`, the start of the next turn is left out."""
        step, tally = path.step, line.tally
        self._walker.meter.left -= 1
        assert step.position is not None
        position = step.position
        if clip and ends_stage:
            begun = (n for n, note in enumerate(step.notes) if note.site.subject == NEW_TURN)
            step = step._replace(notes=step.notes[: next(begun, len(step.notes))])
            turn = self._runtime.turn
            position = with_cell(position, turn, line.position[turn])
        if self._counted is not None:
            self._walker.lumps.stand_ins = set(path.stand_ins)
            tally = self._counted.advanced(tally, line.position, step, self._walker.evaluate)
            if any(isinstance(look, Chooses) for look in self._counted.looks) and any(
                _picks_one_of(pick, path.stand_ins) for pick in step.picks
            ):
                self._walker.lumps.spoil()  # two copies of one card leave nothing to choose
        skipped = line.skipped.union(filter(is_skip, step.faults), self._left_to_referee(step))
        stage, depth = line.stage + ends_stage, line.depth + 1
        following = Line(position, stage, tally, skipped, path.stand_ins, line, step, depth)
        line.edges.append(Edge(path._replace(step=step), self._add(following)))

    def _left_to_referee(self, step: Step) -> Iterator[Site]:
        """The empty events that follow a referee's decision: what comes of them is theirs too."""
        rulings = (
            n for n, p in enumerate(step.picks) if p.site.role is Role.REFEREE and not p.site.usual
        )
        first, empty = next(rulings, len(step.picks)), self._runtime.flow.empty_events
        return (n.site for n in step.notes if n.site.subject in empty and n.picks > first)

    def _add(self, line: Line, first: bool = False) -> Line:
        key = line.position, line.stage, line.tally, line.skipped, line.stand_ins
        if key not in self._known:
            self._known[key] = line
            (self._waiting.appendleft if first else self._waiting.append)(line)
        return self._known[key]


def _picks_one_of(pick: Pick, kinds: frozenset[int]) -> bool:
    forms = [each.form for each in pick.site.types[:1]]
    return pick.site.role is Role.PLAYER and forms == ["card"] and pick.values[0] in kinds


def _changed(before: Position, after: Position | None) -> int:
    return sum(one != other for one, other in zip(before, after or before, strict=True))
