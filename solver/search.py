"""Solving one formula over a board. Side conditions are added only once z3 has broken them."""

from __future__ import annotations

from collections.abc import Sequence

from .board import Board
from .facts import Fact, Facts
from .logic import Op, Term, Value
from .model import Model
from .sat import Sat
from .work import Undecided

_PATIENCE = 4  # rounds


class Search:
    def __init__(
        self,
        sat: Sat,
        board: Board,
        musts: Sequence[Value],
        facts: Facts | None,
        counts: bool = True,
    ) -> None:
        """Without `counts`, the facts that count the copies of a card are not used."""
        self.board, self._sat, self._facts, self._counts = board, sat, facts, counts
        self._musts = [must for must in musts if must != 1]
        self._assumed: dict[Fact, Value] = {}
        self._added: list[Value] = []
        self._patience = 0 if board.slots else _PATIENCE
        self._spelt: set[Term] = set()
        self._half_spelt: set[Term] = set()

    def add(self, flag: Value) -> None:
        self._added.append(flag)
        self._sat.add(flag)

    def assume(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            if self._facts and fact not in self._assumed and self._facts.stands(fact):
                self._assumed[fact] = self._facts.flag(fact, self.board.state)

    def solve(self, *wanted: Value) -> Model | None:
        misled = 0
        while self._sat.check(assumed := [*self._assumed.values(), *wanted]):
            values = self._sat.values()
            model = Model(values, self.board.plain)
            false = [flag for flag in (*self._added, *assumed) if not model.value(flag)]
            if false:
                misled += 1
                self._spell_out(values, model, false, misled)
            elif not self._mend(model := model.pared([*self._added, *assumed])):
                return model
        return None

    def _spell_out(
        self, values: dict[Term, int], model: Model, false: list[Value], misled: int
    ) -> None:
        """At first just the lazy terms that are to blame, since a proof seldom needs the others."""
        terms = self.board.terms
        lazy = [term for term in values if term.op is Op.LAZY and term not in self._spelt]
        if misled <= 2 * _PATIENCE:
            blamed = model.reasons(false) if misled <= self._patience else values
            wrong = [term for term in lazy if term in blamed and values[term] != model.value(term)]
            lazy = wrong or [term for term in lazy if values[term] != model.value(term)] or lazy
        if not lazy:
            raise Undecided("z3's answer did not check out")
        for term in sorted(lazy, key=lambda term: term.id):
            inner = term.args[0].value
            if not term.flag and inner.op is Op.SUM and term not in self._half_spelt:
                # Whether a pile is empty is the usual question, and needs no adding up.
                self._half_spelt.add(term)
                empty = [terms.equal(each, term.low) for each in (term, inner)]
                self._sat.add(terms.equal(*empty))
                if (values[term] == term.low) != model.value(empty[1]):
                    continue
            self._spelt.add(term)
            self._sat.add(terms.equal(term, inner))

    def _mend(self, model: Model) -> bool:
        broken = [must for must in self._musts if not model.value(must)]
        self._musts = [must for must in self._musts if must not in broken]
        for must in broken:
            self.add(must)
        known, board = len(self._assumed), self.board
        if self._facts:
            facts = self._facts.broken(board.position(model), board.printed(model))
            self.assume([f for f in facts if self._counts or f.trait not in self._facts.supply])
        return bool(broken) or len(self._assumed) > known

    def facts_used(self, granted: Sequence[Fact] = ()) -> list[Fact]:
        """After a solve that failed: the facts that it needed. Only `granted` ones may be spare."""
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
