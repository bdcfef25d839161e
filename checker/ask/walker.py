"""Running moves and expressions under one stance, within a budget."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulelawyer.checker.ask.desk import ADDED, Desk
from rulelawyer.checker.ask.doubts import Stance
from rulelawyer.checker.ask.expression import Reading
from rulelawyer.checker.ask.lumping import Lumps
from rulelawyer.checker.ask.meter import MOVE_COST, Meter
from rulelawyer.checker.interpreter import Choice, Chooser, Step
from rulelawyer.checker.notation import Move
from rulelawyer.grammar.core import Call, Position, Site
from rulelawyer.grammar.model import Query


class Path(NamedTuple):
    step: Step
    weights: tuple[int, ...]  # of each pick, with the cards that it stands for
    stand_ins: frozenset[int]


class Walker:
    def __init__(self, desk: Desk, stance: Stance, lumps: Lumps, meter: Meter) -> None:
        self.desk, self.stance, self.lumps, self.meter = desk, stance, lumps, meter
        self.ruled: dict[Site, None] = {}  # where the referee's usual ruling was taken
        self.cut_short = False
        self._weights: list[int] = []
        self._before: frozenset[int] = frozenset()

    def paths(self, position: Position, move: Move) -> Iterator[Path]:
        """Every traced path that fits the move and is not refused."""
        for step in self._steps(position, move, offers=False, trace=True):
            if not step.refusals:
                yield Path(step, tuple(self._weights), frozenset(self.lumps.stand_ins))

    def offers(self, position: Position, move: Move, all_needs: bool) -> Iterator[Step]:
        """Every way to take the move or be refused, up to the point where it would be made."""
        return self._steps(position, move, offers=True, trace=False, all_needs=all_needs)

    def evaluate(self, position: Position, query: Query) -> list[Reading]:
        readings = [Reading((), (), ())]
        for name in query.functions:
            self.meter.left -= 1
            paths = self.desk.runner.evaluate(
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

    def _steps(
        self, position: Position, move: Move, offers: bool, trace: bool, all_needs: bool = False
    ) -> Iterator[Step]:
        runner, before = self.desk.runner, frozenset(self.lumps.stand_ins)
        forced = [form.entry for form in move.forms if form.entry.name.startswith(ADDED)]
        forced += [form.entry for form in move.forms if form.entry.kind == "deck"]
        steps = self.desk.notation.steps(
            position, move, trace=trace, refused=True, all_needs=all_needs, narrow=self._narrow
        )
        while True:
            # Between steps, the runner is free for other work.
            with runner.manner(offers, forced):
                runner.listener, self._before = self._listen, before
                step = next(steps, None)
            if step is None:
                return
            if self.meter.spent():
                self.cut_short = True
                return
            self.meter.left -= 1 if offers or step.refusals else MOVE_COST
            self.stance.absorb(step.notes)
            self.lumps.consulted(step.entry)
            if not trace and step.faults and any(d.wants_trace for d in self.stance.met):
                self.stance.absorb(self.desk.offer_marks(position, step))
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
