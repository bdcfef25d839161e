"""Whether an answer holds whatever the question leaves unsaid, or else which facts change it.

Each position that z3 finds is confirmed by the interpreter and pared down to an exception. The
exceptions are then ruled out and z3 is asked again, so that a proof also shows the list complete.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...grammar.core import Expr, Position
from ...grammar.lowering import build as b
from ...grammar.model import Game
from ...solver.goals import Given
from ...solver.results import Impossible, Unknown, Witness
from ...solver.solver import Solver
from ...solver.standing import Answer
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..positions import Move
from . import question as q
from .claiming import BeyondError, equality, legality
from .composing import reply_of
from .departures import Departure, Departures
from .inquiry import Inquiry, Judge
from .judges import agreeing, value_at
from .legality import legal_at
from .meter import WORK, Meter
from .optima import worded
from .paring import pared, widened
from .plainest import take_for_granted
from .scene import Scene, scene_for
from .unsaid import Unsaid
from .verdict import NO, OPEN, UNKNOWN, YES, Proof, Reply

_MOST_EXCEPTIONS = 12
_SOLVING = 500_000  # the solver's work with invariants; it gets half as much again without
_ONE_POSITION = 20_000  # the interpreter's work


def proof_of(game: Game, question: q.Question, answer: Reply, budget: Budget | None) -> Proof:
    asked = question.asked
    if not isinstance(asked, q.Can | q.Value):
        return Proof(False, reason="z3 is asked only about `can MOVE` and plain values")
    if answer in OPEN:
        return Proof(False, reason="there is no definite answer to prove")
    scene = scene_for(game, question, Meter(WORK, budget))
    if scene.exact:
        return Proof(False, reason="z3 is not asked about `given setup` or `given exactly`")
    try:
        if scene.stages:
            raise BeyondError("a question with moves made first")
        if isinstance(asked, q.Value):
            expression = scene.expression(asked.expression)
            judge = agreeing(scene, (), expression, value_at(scene, expression))
            prover = _Prover(scene, None, judge)
            claim: Answer = equality(scene, expression)
        else:
            move = scene.move(asked.move)
            take_for_granted(Inquiry(scene), (), move)
            prover = _Prover(scene, move, agreeing(scene, (), None, legal_at(scene, move, False)))
            claim = legality(scene, move, answer == YES)
    except BeyondError as beyond:
        return Proof(False, reason=f"z3 is not asked about {beyond}")
    if prover.answer != answer:
        return Proof(False, reason="the answer rests on more than the one formal question")
    return prover.prove(claim)


class _Prover:
    def __init__(self, scene: Scene, move: Move | None, judge: Judge) -> None:
        self._scene, self._judge, self._unsaid = scene, judge, Unsaid(scene, move)
        self._departures = Departures(scene, self._unsaid)
        self._inquiry = Inquiry(scene, exact_cards=True, work=WORK)
        self._replies: dict[Position, Reply | None] = {}
        self._known: list[Expr] = []  # the exceptions so far
        self._told: dict[str, None] = {}
        self.answer = self._reply(scene.start, WORK)

    def prove(self, claim: Answer) -> Proof:
        """An invariant that cannot be proved in time rules nothing out, so z3 goes on without."""
        scene, kept, allowed = self._scene, tuple(self._unsaid.kept()), _SOLVING

        def stop() -> bool:
            return solver.spent > allowed or scene.meter.interrupted()

        solver = Solver(scene.game, Interpreter(scene.game.program), stop=stop)
        found = self._exhaust(solver, claim, reachable=True)
        if isinstance(found, Unknown):
            allowed = solver.spent + _SOLVING // 2
            found = self._exhaust(solver, claim, reachable=False)
        unless = tuple(self._told)
        if isinstance(found, Impossible):
            return Proof(True, unless, kept, tuple(map(worded, found.invariants)))
        if isinstance(found, Unknown):
            stopped = scene.meter.interrupted()
            found = "the work was stopped" if stopped else "z3 did not finish within its limits"
        return Proof(False, unless, kept, reason=found)

    def _exhaust(
        self, solver: Solver, claim: Answer, reachable: bool
    ) -> Impossible | Unknown | str:
        given = Given(self._unsaid.start, self._unsaid.free)
        while True:
            found = solver.exception(claim, given, self._left(), self._differs, reachable=reachable)
            if not isinstance(found, Witness):
                return found
            if len(self._known) == _MOST_EXCEPTIONS:
                return "z3 finds more such facts than are listed"
            if not (told := self._exception(found.position, reachable)):
                return "z3 finds a position that does, by facts that have no name"
            self._told[told] = None

    def _left(self) -> Expr:
        """True of the positions in question that no exception covers yet."""
        return b.and_(self._unsaid.condition, *map(b.not_, self._known))

    def _exception(self, position: Position, reachable: bool) -> str:
        departures, cards = self._departures, self._scene.game.cards
        facts = list(departures.of(position))
        if not self._is_new(facts):
            return ""
        facts = pared(facts, departures.start, self._is_new)
        other = self._reply_to(facts)
        plain = self.answer in (YES, NO)

        def alike(facts: Sequence[Departure]) -> bool:
            reply = self._reply_to(facts)
            if plain or other in OPEN:
                return reply == other
            return reply not in (None, self.answer, *OPEN)

        kinds = [card.kind for card in cards if card.origin == "game"]
        facts = widened(facts, departures.start, kinds, alike)
        self._known.append(b.and_(*map(departures.test, facts)))
        told = " and ".join(map(departures.said, facts))
        remarks = [] if plain else [f"then, for one: {other}"]
        if other in OPEN:
            remarks = ["the rules do not settle it then"]
        remarks += ["play may never come to that"] * (not reachable)
        return f"{told} ({'; '.join(remarks)})" if remarks else told

    def _is_new(self, facts: Sequence[Departure]) -> bool:
        """Whether they give another answer, in a position that no exception covers yet."""
        position = self._departures.made(facts)
        if position is None or not self._differs(position):
            return False
        return any(v for v, _, _ in self._scene.desk.runner.evaluate(position, self._left()))

    def _reply_to(self, facts: Sequence[Departure]) -> Reply | None:
        position = self._departures.made(facts)
        return None if position is None else self._reply(position)

    def _differs(self, position: Position) -> bool:
        return self._reply(position) not in (None, self.answer)

    def _reply(self, position: Position, work: int = _ONE_POSITION) -> Reply | None:
        """None where the interpreter could not finish."""
        if position not in self._replies:
            inquiry, tidy = self._inquiry, self._scene.desk.runner.tidy(list(position))
            inquiry.meter.left = work
            reply = reply_of(inquiry.trials(self._judge, tidy))
            self._replies[position] = None if reply == UNKNOWN and inquiry.meter.spent() else reply
        return self._replies[position]
