"""Running moves and expressions under one stance, within a budget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ....grammar.core import Call, Entry, Position, Role, Site
from ....grammar.model import Query
from ...engine.interpreter import Choice, Chooser, Step
from ...positions import Move
from ..situating.measure import Reading
from ..situating.meter import MARKS_PER_UNIT, MOVE_COST, Meter
from ..situating.runtime import ADDED, Runtime
from .doubts import Stance
from .groups import open_group, with_absent_group
from .lumping import Lumps


class Path(NamedTuple):
    step: Step
    weights: tuple[int, ...]  # of each pick, with the cards that it stands for
    stand_ins: frozenset[int]


class Walker:
    def __init__(self, runtime: Runtime, stance: Stance, lumps: Lumps, meter: Meter) -> None:
        self.runtime, self.stance, self.lumps, self.meter = runtime, stance, lumps, meter
        self.ruled: dict[Site, None] = {}  # where the referee's usual ruling was taken
        self.cut_short = False
        self._weights: list[int] = []
        self._before: frozenset[int] = frozenset()

    def paths(self, position: Position, move: Move) -> Iterator[Path]:
        """Every traced path that fits the move and is not refused."""
        starts: Iterable[tuple[int, ...]] = [()]
        if self._open_group(position, move):
            starts = [each.choices for each in self.offers(position, move) if not each.refusals]
        before = frozenset(self.lumps.stand_ins)
        for start in starts:
            self.lumps.stand_ins = set(before)
            for step in self._steps(position, move, False, start=start):
                if not step.refusals:
                    yield Path(step, tuple(self._weights), frozenset(self.lumps.stand_ins))

    def offers(self, position: Position, move: Move, all_needs: bool = False) -> Iterator[Step]:
        """Every way to take the move or be refused, up to the point where it would be made."""
        if not all_needs and (entry := self._open_group(position, move)):
            return self._groups(position, entry)
        steps = self._steps(position, move, True, all_needs)
        return (with_absent_group(move, step) for step in steps) if all_needs else steps

    def evaluate(self, position: Position, query: Query) -> list[Reading]:
        readings = [Reading((), (), ())]
        for name in query.functions:
            self.meter.left -= 1
            paths = self.runtime.runner.evaluate(
                position, Call(name, ()), trace=True, narrow=self._narrow
            )
            readings = [
                Reading((*before.values, value), before.picks + picks, before.notes + notes)
                for value, picks, notes in list(paths)
                for before in readings
            ]
        for reading in readings:
            self.stance.absorb(reading.notes)
        self.lumps.consulted(query)
        return readings

    def _open_group(self, position: Position, move: Move) -> Entry | None:
        entry = open_group(self.runtime.game, move, position[self.runtime.turn])
        return entry if entry and entry in self.runtime.runner.entries(position) else None

    def _groups(self, position: Position, entry: Entry) -> Iterator[Step]:
        """The legal ones, and one for each refusal. The last that met no doubt are kept."""
        runtime, key = self.runtime, (position, entry)
        self.lumps.consulted(entry)
        if runtime.groups is not None and runtime.groups[0] == key:
            yield from runtime.groups[1]
            return
        kept, seen, plain = [], set(), True
        offer = runtime.runner.offer_of(entry)
        for step in runtime.runner.successors(position, offer, narrow=self._narrow, refused=True):
            if self.meter.spent():
                self.cut_short = True
                return
            self.meter.left -= 1
            plain &= not step.notes and all(pick.site.role is Role.ARGUMENT for pick in step.picks)
            self.stance.absorb(step.notes)
            if not step.refusals or step.refusals not in seen:
                seen.add(step.refusals)
                kept.append(step._replace(entry=entry))
                yield kept[-1]
        if plain and not self.lumps.stand_ins:
            runtime.groups = key, kept

    def _steps(
        self,
        position: Position,
        move: Move,
        offers: bool,
        all_needs: bool = False,
        start: tuple[int, ...] = (),
    ) -> Iterator[Step]:
        """Only whole moves are traced. Their first choices may be given as `start`."""
        runner, before, trace = self.runtime.runner, frozenset(self.lumps.stand_ins), not offers
        forced = [form.entry for form in move.forms if form.entry.name.startswith(ADDED)]
        forced += [form.entry for form in move.forms if form.entry.kind == "deck"]

        def narrow(choice: Choice) -> Sequence[int]:
            made, options = len(self._weights), self._narrow(choice)
            return start[made : made + 1] or options

        def observe(step: Step) -> None:
            """Sees also the paths that do not fit the move, which with other cards might."""
            self.lumps.consulted(step.entry, step)
            if any(answer.pick.option for answer in move.answers):
                self.lumps.spoil()

        steps = self.runtime.notation.steps(
            position, move, trace=trace, refused=True, all_needs=all_needs, narrow=narrow
        )
        while True:
            # Between steps, the runner is free for other work.
            with runner.manner(offers, forced):
                runner.listener, self._before = self._listen, before
                runner.observer = observe
                step = next(steps, None)
            if step is None:
                return
            if self.meter.spent():
                self.cut_short = True
                return
            cost = max(MOVE_COST, len(step.notes) // MARKS_PER_UNIT)
            self.meter.left -= 1 if offers or step.refusals else cost
            self.stance.absorb(step.notes)
            if not trace and step.faults and any(d.wants_trace for d in self.stance.met):
                self.stance.absorb(self.runtime.offer_marks(position, step))
            yield step

    def _narrow(self, choice: Choice) -> Sequence[int]:
        if choice.site.usual:
            self.ruled[choice.site] = None
        groups = self.lumps.groups(choice)
        return self.stance.narrow(choice) if groups is None else list(groups)

    def _listen(self, chooser: Chooser) -> Chooser:
        """Called as each path starts."""
        self._weights, self.lumps.stand_ins = [], set(self._before)

        def choose(choice: Choice) -> int:
            option = chooser(choice)
            alike = (self.lumps.groups(choice) or {}).get(option, [option])
            if len(alike) > 1:
                self.lumps.drew(choice.shows(each)[0] for each in alike)
            self._weights.append(sum(choice.weights[o] for o in alike if o is not None))
            return option

        return choose
