"""Settling a question by ever dearer steps: a small witness, a rough proof, and then in full."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Generic, TypeVar

from rulelawyer.solver.board import Board
from rulelawyer.solver.code import Subject, body_of
from rulelawyer.solver.engine import LEAN, Engine, Scale
from rulelawyer.solver.facts import Fact
from rulelawyer.solver.invariants import Invariants
from rulelawyer.solver.model import Model
from rulelawyer.solver.results import Impossible, Unknown
from rulelawyer.solver.run import Run
from rulelawyer.solver.search import Search
from rulelawyer.solver.shrinking import shrink
from rulelawyer.solver.terms import Value
from rulelawyer.solver.work import Spent, Undecided

Found = TypeVar("Found")

_TRIES = 4  # of models that the interpreter does not confirm


@dataclass(frozen=True, slots=True)
class Posed(Generic[Found]):
    """A question about one subject at one scale.

    `confirm` has the interpreter try a model, and gives what it found or else a flag that rules
    that model out. With `refines`, that flag is true of every real answer.
    """

    board: Board
    flag: Value
    runs: Sequence[Run]
    confirm: Callable[[Model], tuple[Found | None, Value]]
    musts: Sequence[Value] = ()
    refines: int = 0  # how many times


@dataclass(slots=True)
class Ladder(Generic[Found]):
    engine: Engine
    pose: Callable[[Subject, Scale], Posed[Found]]
    invariants: Callable[[Subject], Invariants | None]
    prove: bool = True
    shrink: bool = True
    _used: dict[str, None] = field(default_factory=dict)

    def climb(
        self, subjects: Sequence[Subject], scales: Sequence[Scale]
    ) -> Found | Impossible | Unknown:
        unsettled: dict[Subject, str] = dict.fromkeys(subjects, "")
        searched: dict[Subject, Scale] = {}
        sizes = {
            subject: sum(map(self.engine.code.size, body_of(subject))) + 1 for subject in subjects
        }
        for scale, subject in sorted(
            product(scales, subjects), key=lambda s: s[0].cost * sizes[s[1]]
        ):
            try:
                outcome = subject not in unsettled or self._step(subject, scale)
            except Undecided as failure:
                unsettled[subject] = str(failure)
                continue
            except Spent as failure:
                unsettled = dict.fromkeys(unsettled, str(failure))
                break
            if outcome is True:
                unsettled.pop(subject, None)
            elif outcome is not False:
                return outcome
            elif scale.depth.aside is None:
                searched[subject] = scale
        if not unsettled:
            return Impossible(tuple(sorted(self._used)))
        parts = [why for why in unsettled.values() if why][:1]
        if searched.keys() >= unsettled.keys():
            slots, laps = min((searched[s].slots, searched[s].depth.laps) for s in unsettled)
            parts.insert(
                0, f"no witness with up to {slots} cards in each field and {laps} laps of a loop"
            )
        return Unknown("; ".join(parts) or "no small witness")

    def _step(self, subject: Subject, scale: Scale) -> Found | bool:
        """True if it is proved impossible, and False if only no witness is of this size."""
        posed, invariants = self.pose(subject, scale), self.invariants(subject)
        whole = posed.board.whole and all(run.whole for run in posed.runs)
        while posed.flag != 0:
            found, used = self._search(posed, scale, invariants)
            if found is not None:
                return found
            if not used or invariants is None:
                break
            if not whole or not self.prove:
                if scale is LEAN or invariants.plausible(used):
                    return False
            elif (proved := invariants.prove(used)) is not None:
                self._used.update(dict.fromkeys(map(invariants.facts.text, proved)))
                break
            elif scale is not LEAN and not isinstance(small := self._step(subject, LEAN), bool):
                return small
        return whole

    def _search(
        self, posed: Posed[Found], scale: Scale, invariants: Invariants | None
    ) -> tuple[Found | None, list[Fact]]:
        """What was found; or else the facts without which something would have been."""
        terms, board = self.engine.terms, posed.board
        exact = terms.all(run.exact for run in posed.runs)
        musts = [*board.musts, *posed.musts, *(() if scale.rough else board.sorted)]
        ruled_out: list[Value] = []
        for attempt in range(posed.refines or _TRIES):
            with self.engine.sat(scale) as sat:
                search = Search(sat, board, musts, invariants and invariants.facts)
                search.add(terms.all([posed.flag, *ruled_out]))
                model = search.solve()
                if model is None and (posed.refines or not attempt):
                    return None, search.facts_used()
                if model is None:
                    break
                if not scale.rough and not model.value(exact):
                    model = search.solve(exact)
                if model is None or scale.rough:
                    raise Undecided("a loop is too long to follow to its end")
                search.add(exact)
                found, other = posed.confirm(model)
                if self.shrink and (found is not None or not posed.refines):
                    plainer, other = posed.confirm(shrink(search, model))
                    found = plainer or (None if posed.refines else found)
                if found is not None:
                    return found, []
                ruled_out.append(other)
        raise Undecided("the interpreter confirmed none of z3's positions")
