"""Settling a question by ever dearer steps: a small witness, a rough proof, and then in full."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from ..grammar.core import Array, Site
from .board import Board
from .bounds import NO_BOUNDS
from .code import Subject
from .context import Context
from .facts import Fact
from .invariants import Invariants
from .logic import Value
from .model import Model
from .results import Impossible, Unknown
from .run import Run
from .scales import BLIND, DEAR, INFORMED, MEDIUM, ROUGH, SMALL, Scale
from .search import Search
from .shrinking import shrink
from .work import Spent, Undecided

Found = TypeVar("Found")

_INEXACT = "a loop is too long to follow to its end"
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
    bounds: Set[Site] = NO_BOUNDS  # that it leans on, besides those of the runs


@dataclass(slots=True)
class Ladder(Generic[Found]):
    """Facts that a proof leans on are proved last, since a witness elsewhere would spare that."""

    context: Context
    pose: Callable[[Subject, Scale], Posed[Found]]
    invariants: Callable[[Subject], Invariants | None]
    prove: bool = True
    shrink: bool = True
    bounds: Set[Site] = NO_BOUNDS  # on which the choice of subjects leans
    _deciding: frozenset[Array] = frozenset()
    _bounds: dict[Subject, Set[Site]] = field(default_factory=dict)  # on which each proof leans
    # The facts that rule out a subject altogether, and that rule it out at a scale.
    _proofs: dict[Subject, list[Fact]] = field(default_factory=dict)
    _misses: dict[tuple[Subject, Scale], list[Fact]] = field(default_factory=dict)
    _failures: dict[tuple[Subject, Scale], str] = field(default_factory=dict)

    def climb(
        self, subjects: Sequence[Subject], scales: Sequence[Scale]
    ) -> Found | Impossible | Unknown:
        lightest = sorted(subjects, key=self.context.code.weight)
        steps = [(subject, scale) for scale in scales for subject in lightest]
        self.context.deciding = self._deciding
        try:
            while True:
                found = self._round(steps)
                if found is not None:
                    return found
                if not self._reconsider():
                    if len(self._proofs) < len(subjects):
                        return self._unknown(subjects, "")
                    if (proved := self._proved()) is not None:
                        return proved
                    if not self.prove:
                        return self._unknown(subjects, "")
        except Spent as failure:
            return replace(self._unknown(subjects, str(failure)), starved=True)
        finally:
            self._deciding = self.context.deciding

    def _round(self, steps: list[tuple[Subject, Scale]]) -> Found | None:
        """Stops short of the dear scales while a doubtful fact may hide a small witness."""
        while step := next(filter(self._is_open, steps), None):
            if step[1] in DEAR and self._reconsider():
                continue
            if self.context.bounds.ignored and any(scale is ROUGH for _, scale in self._failures):
                break  # with bounds ignored that is the last scale, and no witness is wanted
            self.context.work.between_steps()
            deciding = self.context.deciding
            try:
                if (found := self._step(*step)) is not None:
                    return found
            except Undecided as failure:
                if step[1] is not INFORMED or deciding == self.context.deciding:
                    self._failures[step] = str(failure)
        return None

    def _is_open(self, step: tuple[Subject, Scale]) -> bool:
        return not (step[0] in self._proofs or step in self._misses or step in self._failures)

    def _step(self, subject: Subject, scale: Scale) -> Found | None:
        posed = self.pose(subject, scale)
        found, used = (
            (None, [])
            if posed.flag == 0
            else self._search(posed, scale, self.invariants(subject) if scale.facts else None)
        )
        if found is None and posed.board.whole and all(run.whole for run in posed.runs):
            self._proofs[subject] = used
            self._bounds[subject] = posed.bounds | self.context.bounds.of_runs(
                run for run in posed.runs if run.program is self.context.game.program
            )
        elif found is None:
            self._misses[subject, scale] = used
        return found

    def _leaned_on(self) -> tuple[Invariants | None, list[Fact]]:
        open_misses = [(s, used) for (s, _), used in self._misses.items() if s not in self._proofs]
        uses = [(subject, used) for subject, used in [*self._proofs.items(), *open_misses] if used]
        facts = dict.fromkeys(fact for _, used in uses for fact in used)
        return self.invariants(uses[0][0]) if uses else None, list(facts)

    def _reconsider(self) -> bool:
        """Tests the facts that have been leaned on, and reopens what rested on a false one."""
        invariants, facts = self._leaned_on()
        if invariants is None or (
            all(map(invariants.facts.stands, facts)) and invariants.plausible(facts)
        ):
            return False
        stands = invariants.facts.stands
        self._proofs = {key: used for key, used in self._proofs.items() if all(map(stands, used))}
        self._misses = {key: used for key, used in self._misses.items() if all(map(stands, used))}
        return True

    def _proved(self) -> Impossible | None:
        invariants, facts = self._leaned_on()
        proof: Impossible | None = Impossible()
        if invariants is not None:
            proof = invariants.prove(facts) if self.prove else None
        bounds = NO_BOUNDS.union(self.bounds, *self._bounds.values())
        return proof and Impossible.of(proof.invariants, bounds.union(proof.bounds))

    def _unknown(self, subjects: Sequence[Subject], why: str) -> Unknown:
        left = [subject for subject in subjects if subject not in self._proofs]
        if not left:
            return Unknown(
                "; ".join(filter(None, ["it rests on invariants that were not proved", why]))
            )
        parts = [
            why or next((w for (s, _), w in reversed(self._failures.items()) if s in left), "")
        ]
        for scale in MEDIUM, SMALL:
            if all((subject, scale) in self._misses for subject in left):
                parts.insert(0, f"no witness with up to {scale.slots} cards in each field")
                break
        return Unknown("; ".join(filter(None, parts)) or "no small witness")

    def _search(
        self, posed: Posed[Found], scale: Scale, invariants: Invariants | None
    ) -> tuple[Found | None, list[Fact]]:
        """What was found; or else the facts without which something would have been."""
        terms, board = self.context.terms, posed.board
        exact = terms.all(run.exact for run in posed.runs)
        musts = [*board.musts, *(() if scale.rough else (*posed.musts, *board.sorted))]
        ruled_out: list[Value] = []
        for attempt in range(posed.refines or _TRIES):
            with self.context.sat(scale) as sat:
                search = Search(
                    sat, board, musts, invariants.facts if invariants else None, not scale.rough
                )
                search.add(terms.all([posed.flag, *ruled_out]))
                search.assume(self._leaned_on()[1] if scale.rough else ())
                model = search.solve()
                if model is None and (posed.refines or not attempt):
                    return None, search.facts_used()
                if model is None:
                    break
                if not scale.rough and not model.value(exact):
                    model = search.solve(exact)
                if model and scale.depth is BLIND.depth:
                    self.context.deciding |= posed.runs[0].blamed(model.reasons([posed.flag]))
                if model is None or scale.rough or self.context.bounds.ignored:
                    raise Undecided(_INEXACT)
                search.add(exact)
                found, other = posed.confirm(model)
                if self.shrink and (found is not None or not posed.refines):
                    sat.allow(2 * scale.most)
                    plainer, other = posed.confirm(shrink(search, model))
                    found = plainer or (None if posed.refines else found)
                if found is not None:
                    return found, []
                if other in ruled_out:
                    break
                ruled_out.append(other)
        raise Undecided("the interpreter confirmed none of z3's positions")
