"""Solving one formula over a board. Side conditions are added only once z3 has broken them."""

from __future__ import annotations

from collections.abc import Sequence

from rulelawyer.solver.board import Board
from rulelawyer.solver.facts import Fact, Facts
from rulelawyer.solver.model import Model
from rulelawyer.solver.sat import Sat
from rulelawyer.solver.terms import Value


class Search:
    def __init__(self, sat: Sat, board: Board, musts: Sequence[Value], facts: Facts | None) -> None:
        self.board, self._sat, self._facts = board, sat, facts
        self._musts = [must for must in musts if must != 1]
        self._assumed: dict[Fact, Value] = {}

    def add(self, flag: Value) -> None:
        self._sat.add(flag)

    def assume(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            if self._facts and fact not in self._assumed:
                self._assumed[fact] = self._facts.flag(fact, self.board.state)

    def solve(self, *wanted: Value) -> Model | None:
        while self._sat.check([*self._assumed.values(), *wanted]):
            model = Model(self._sat.values(), self.board.plain)
            if not self._mend(model):
                return model
        return None

    def _mend(self, model: Model) -> bool:
        broken = [must for must in self._musts if not model.value(must)]
        self._musts = [must for must in self._musts if must not in broken]
        for must in broken:
            self._sat.add(must)
        known, board = len(self._assumed), self.board
        if self._facts:
            self.assume(self._facts.broken(board.position(model), board.printed(model)))
        return bool(broken) or len(self._assumed) > known

    def facts_used(self, granted: Sequence[Fact] = ()) -> list[Fact]:
        """After a solve that failed: facts that it needed, of which none but those `granted` is spare."""
        core = self._sat.core() if self._assumed else set()
        left = [fact for fact, flag in self._assumed.items() if flag in core]
        left.sort(key=lambda fact: fact.doubt)
        kept = [fact for fact in left if fact in granted]
        left = [fact for fact in left if fact not in granted]
        while left:
            fact = left.pop()
            if self._sat.check([self._assumed[each] for each in kept + left]):
                kept.append(fact)
            else:
                core = self._sat.core()
                left = [each for each in left if self._assumed[each] in core]
        return kept
