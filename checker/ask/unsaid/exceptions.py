"""Which unsaid facts would change an answer, and whether those are all.

Single changes are tried first. z3 is then asked for a position that none of them covers. Each that
it finds is confirmed by the interpreter and made minimal, until it proves that there is no other.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ....grammar.core import Array, Expr, Position, Space
from ....grammar.lowering import build as b
from .. import questions as q
from ..deciding.inquiry import NOT_LEGAL, End
from ..explaining.composing import reply_of
from ..explaining.invariants import worded
from ..kinds.plans import Plan
from ..situating.scene import Scene
from ..verdict import NO, OPEN, UNKNOWN, YES, Proof, Reply, Unless, Verdict
from .claims import BeyondError, claim_of
from .clauses import Clauses
from .departures import Departure, Departures, More, Valued
from .freedom import Freedom
from .minimising import minimal, widened

_MOST_EXCEPTIONS = 12
# The work that is allowed by default, and when a proof is asked for.
_TRYING = 2_000, 60_000  # the interpreter's, on single changes and then again on z3's positions
_SOLVING = 15_000, 750_000


def add_exceptions(scene: Scene, plan: Plan, verdict: Verdict, end: End, thorough: bool) -> None:
    if scene.exact:
        verdict.proof = Proof(True)
        return
    search = _Search(scene, plan, verdict, end, thorough)
    verdict.proof = search.run()
    verdict.exceptions = search.exceptions
    verdict.unless = list(verdict.proof.unless)


class _Search:
    def __init__(
        self, scene: Scene, plan: Plan, verdict: Verdict, end: End, thorough: bool
    ) -> None:
        self._end = end
        self._scene, self._plan, self._answer, self._thorough = (
            scene,
            plan,
            verdict.answer,
            thorough,
        )
        moves = [stage.move for stage in plan.stages if stage.kind == "move"]
        self._freedom = freedom = Freedom(scene, filter(None, [*moves, plan.move]))
        self._departures = Departures(scene, freedom.start, freedom.staying, freedom.named)
        self._clauses = Clauses(scene, self._departures)
        self._inquiry = plan.inquiry(scene, _TRYING[thorough])
        self._replies: dict[Position, Reply | None] = {}
        self._known: list[Expr] = []
        self._reads = set(plan.reads)
        for reason in verdict.because if scene.stages else ():
            self._reads |= scene.runtime.flow.of_rule(reason.rule).reads
        self.exceptions: list[Unless] = []

    def run(self) -> Proof:
        scene, kept = self._scene, tuple(self._freedom.kept())
        plays_on = not isinstance(scene.question.asked, q.Value | q.Can | q.Moves)
        if not (scene.stages or plays_on or any(map(self._is_free, self._reads))):
            return Proof(True, (), kept)
        if isinstance(self._answer, list) and not self._plan.measure:
            return Proof(False, (), kept, reason="a list is for the plain situation only")
        # Only with invariants are the positions that play never comes to left out.
        proof = self._prove(reachable=True) if self._thorough else Proof(False)
        if not proof.proved:
            self._try_single_changes()
            proof = self._prove(reachable=False)
        self.exceptions.sort(key=lambda each: each.answer in OPEN)
        return replace(proof, unless=tuple(map(self._remarked, self.exceptions)), kept=kept)

    def _is_free(self, array: Array) -> bool:
        cells = range(array.offset, array.offset + array.size)
        return array.space is Space.POSITION and not self._freedom.free.isdisjoint(cells)

    def _try_single_changes(self) -> None:
        departures, groups = self._departures, dict[object, list[Departure]]()
        self._inquiry.meter.left = _TRYING[self._thorough]
        every_column = bool(self._scene.stages)  # an ability may do anything
        for fact in departures.singles(self._reads, self._freedom.free, every_column):
            if self._is_new([fact]):
                key: object = fact
                if isinstance(fact, More) and not fact.instead:
                    key = fact.place, self._sort_of(self._reply_to([fact]))
                groups.setdefault(key, []).append(fact)
        for first, *others in groups.values():
            self._inquiry.meter.left = _TRYING[self._thorough] // 2
            if isinstance(first, More) and not first.instead:
                kinds = (kind for each in others if isinstance(each, More) for kind in each.kinds)
                self._add([replace(first, kinds=(*first.kinds, *kinds))])
            elif self._is_new([first]):
                self._add(self._general([first]))

    def _prove(self, reachable: bool) -> Proof:
        try:
            claim, first = claim_of(self._scene, self._plan, self._end, self._ends_from)
        except BeyondError as beyond:
            return Proof(False, reason=f"z3 is not asked about {beyond}")
        self._inquiry.meter.left = _TRYING[self._thorough]
        from ....solver.goals import Given
        from ....solver.results import Impossible, Result, Unknown
        from ....solver.solver import Solver
        from ...search.proofs import Proofs

        scene, work = self._scene, _SOLVING[self._thorough]
        proofs = Proofs(scene.game, budget=scene.meter.budget, passed=None)
        given = Given(self._freedom.start, self._freedom.free)
        at_home = self._departures.at_home(self._reads)
        while len(self.exceptions) <= _MOST_EXCEPTIONS:
            kept = b.and_(at_home, self._left())

            def exception(solver: Solver, kept: Expr = kept) -> Result:
                return solver.exception(
                    claim, given, kept, self._differs, after=first, reachable=reachable
                )

            found = proofs.ask(exception, max(0, work - proofs.spent))
            if isinstance(found, Impossible):
                return Proof(True, invariants=tuple(map(worded, found.invariants)))
            if isinstance(found, Unknown) or self._inquiry.meter.spent():
                stopped = scene.meter.interrupted()
                reason = (
                    "the work was stopped" if stopped else "z3 did not finish within its limits"
                )
                return Proof(False, reason=reason)
            if not self._is_new(facts := list(self._departures.of(found.position))):
                return Proof(False, reason="z3 finds an exception in facts that have no name")
            facts = self._general(facts)
            if self._inquiry.meter.spent():  # so it may not be minimal
                return Proof(False, reason="z3 finds a further exception, which is not worked out")
            if not (self._thorough or _is_plain(facts)):
                return Proof(False, reason="z3 finds a further exception, which play may not reach")
            self._add(facts)
        return Proof(False, reason="there are more exceptions than are listed")

    def _general(self, facts: list[Departure]) -> list[Departure]:
        facts = minimal(facts, self._departures.start, self._is_new)
        other = self._sort_of(self._reply_to(facts))

        def alike(facts: Sequence[Departure]) -> bool:
            reply = self._reply_to(facts)
            # At a number's far end, the moves may pass a bound of the model.
            beyond = reply is None and all(isinstance(fact, Valued) for fact in facts)
            return self._sort_of(reply) == other or (beyond and bool(self._scene.stages))

        return widened(facts, self._departures.start, self._departures.candidates, alike)

    def _sort_of(self, reply: Reply | None) -> object:
        """Of a value, any other will do."""
        plain = reply in (None, self._answer, *OPEN) or self._answer in (YES, NO)
        return repr(reply) if plain else "another value"

    def _add(self, facts: list[Departure]) -> None:
        departures, other = self._departures, self._reply_to(facts)
        if other is not None:
            self._known.append(b.and_(*map(departures.test, facts)))
            example = tuple(map(departures.example, facts))
            self.exceptions.append(Unless(self._clauses.of(facts), example, other))

    def _remarked(self, exception: Unless) -> str:
        if exception.answer in OPEN:
            return f"{exception.clause} (the rules do not settle it then)"
        plain = self._answer in (YES, NO) or isinstance(exception.answer, list)
        return exception.clause + f" (then, for one: {exception.answer})" * (not plain)

    def _left(self) -> Expr:
        """True of the positions in question that no exception covers yet."""
        return b.and_(self._freedom.condition, *map(b.not_, self._known))

    def _is_new(self, facts: Sequence[Departure]) -> bool:
        """Whether they give another answer, in a position that no exception covers yet."""
        position = self._departures.made(facts)
        if position is None or not self._differs(position):
            return False
        return any(v for v, _, _ in self._scene.runtime.runner.evaluate(position, self._left()))

    def _reply_to(self, facts: Sequence[Departure]) -> Reply | None:
        position = self._departures.made(facts)
        return None if position is None else self._reply(position)

    def _ends_from(self, position: Position) -> list[End]:
        judge, tidy = self._plan.bare or self._plan.judge, self._scene.runtime.runner.tidy(position)
        return self._inquiry.trials(judge, tidy, first_only=True)[0].found.ends

    def _differs(self, position: Position) -> bool:
        return self._reply(position) not in (None, self._answer)

    def _reply(self, position: Position) -> Reply | None:
        """None where the question's moves cannot be made, or the interpreter could not finish."""
        if position not in self._replies:
            inquiry, tidy = self._inquiry, self._scene.runtime.runner.tidy(position)
            if inquiry.meter.spent():
                return None
            trials = inquiry.trials(self._plan.bare or self._plan.judge, tidy)
            reply, over = reply_of(trials), self._scene.runtime.over
            ended = any(end.line.position[over] for trial in trials for end in trial.found.ends)
            if reply == UNKNOWN and inquiry.meter.spent():
                return None
            # A bound of the model that moves pass is no fact about the game.
            void = reply == NOT_LEGAL or (reply == UNKNOWN and self._scene.stages)
            # Whoever asks whether a move is legal takes it that the game goes on.
            self._replies[position] = None if void or (ended and self._plan.move) else reply
        return self._replies[position]


def _is_plain(facts: Sequence[Departure]) -> bool:
    """With no invariants to go by, z3 is believed only where little is changed."""
    new = [fact for fact in facts if isinstance(fact, More)]
    return len(facts) + sum(len(fact.state) for fact in new) <= 2 and not any(f.stacks for f in new)
