"""Proving facts by induction over the moves, and only those that some proof has leaned on.

A fact stands if setup establishes it and no move breaks it, given the facts that stand. A move
that does break one shows a new position, which takes other false guesses down with it.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence

from rulelawyer.grammar.core import Entry, Position
from rulelawyer.solver.engine import FULL, ROUGH, SMALL, Engine, Scale
from rulelawyer.solver.facts import Fact, Facts
from rulelawyer.solver.replaying import Machine
from rulelawyer.solver.sat import Undecided
from rulelawyer.solver.search import Search

_SAMPLE_MOVES = 600
_LONGEST_SAMPLE = 150


class Invariants:
    def __init__(self, engine: Engine, machine: Machine) -> None:
        self._engine, self._machine = engine, machine
        self.facts = Facts(engine.terms, engine.game)
        self._observed = 0
        self._tried: set[tuple[Fact, Entry]] = set()  # among few cards
        self._support: dict[tuple[Fact, Entry], list[Fact]] = {}

    def observe(self, positions: Iterable[Position]) -> None:
        phase = self._engine.game.variable("phase").array.offset
        for position in positions:
            if position[phase]:
                self._observed += 1
                self.facts.observe(position)

    def sample(self) -> None:
        """Plays at random under all readings, unless enough positions were handed in."""
        game, rng = self._engine.game, random.Random(0)
        while self._observed < _SAMPLE_MOVES and not self._engine.stop():
            cells, seen = list(game.program.blank()), []
            for array in (ambiguity.array for ambiguity in game.ambiguities.values()):
                cells[array.offset] = rng.randint(array.low[0], array.high[0])
            position = tuple(cells)
            for _ in range(_LONGEST_SAMPLE):
                step = self._machine.random_move(position, rng)
                if step is None or step.position is None:
                    break
                seen.append(position := step.position)
            self.observe(seen)
            self._observed += 5  # so that games with no moves end too

    def plausible(self, facts: Sequence[Fact]) -> bool:
        """Whether they all survive the moves among few cards."""
        for entry in self._engine.game.program.entries:
            untried = [f for f in facts if (f, entry) not in self._tried and self._bears(entry, f)]
            try:
                if untried and not self._kept(untried, entry, SMALL):
                    return False
            except Undecided:
                pass
            self._tried.update((fact, entry) for fact in untried)
        return True

    def prove(self, facts: Sequence[Fact]) -> list[Fact] | None:
        """The facts and all that they rest on; or None, if one of them had to be given up."""
        while all(map(self.facts.stands, facts)):
            closure, unproved = self._closure(facts)
            if not unproved:
                return closure
            if self.plausible(list(dict.fromkeys(f for each in unproved.values() for f in each))):
                for entry, waiting in unproved.items():
                    if not self._prove_step(waiting, entry):
                        break
        return None

    def _closure(self, facts: Sequence[Fact]) -> tuple[list[Fact], dict[Entry, list[Fact]]]:
        closure, unproved = list(facts), dict[Entry, list[Fact]]()
        for fact in closure:
            for entry in self._engine.game.program.entries:
                support = self._support.get((fact, entry)) if self._bears(entry, fact) else []
                if support is None or not all(map(self.facts.stands, support)):
                    unproved.setdefault(entry, []).append(fact)
                else:
                    closure += [each for each in support if each not in closure]
        return closure, unproved

    def _bears(self, entry: Entry, fact: Fact) -> bool:
        writes = self._engine.code.footprint(entry).writes
        return entry.kind == "setup" or not writes.isdisjoint(self.facts.reads(fact))

    def _prove_step(self, facts: list[Fact], entry: Entry) -> bool:
        for scale in ROUGH, FULL:
            try:
                if self._kept(facts, entry, scale) or scale is FULL:
                    return all(map(self.facts.stands, facts))
            except Undecided:
                if self._engine.stop():
                    raise
        if len(facts) > 1:
            return all(self._prove_step([fact], entry) for fact in facts)
        self.facts.give_up(facts[0])
        return False

    def _kept(self, facts: list[Fact], entry: Entry, scale: Scale) -> bool:
        engine, known, terms = self._engine, self.facts, self._engine.terms
        board = engine.board(scale, entry)
        run, setup = engine.run(entry, board, scale), entry.kind == "setup"
        breaks = [
            known.supply.grows(fact.trait, run, setup)
            if fact.trait in known.supply
            else terms.negate(known.flag(fact, run.end))
            for fact in facts
        ]
        with engine.sat(scale) as sat:
            musts = [*board.musts, *engine.legal_decks(board)]
            search = Search(sat, board, musts, None if setup else known)
            search.add(terms.all([run.enabled, run.completes, terms.any(breaks)]))
            search.assume([] if setup else [f for f in facts if f.trait not in known.supply])
            model = search.solve()
            if model is None:
                if board.whole and run.whole:
                    support = search.facts_used(facts)
                    self._support.update({(fact, entry): support for fact in facts})
                return True
        if model.value(run.exact):
            arrays = [array for array in run.end if array.space == "position"]
            after = [model.value(run.end[a].load(n)) for a in arrays for n in range(a.size)]
            known.observe(self._machine.tidy(after), board.printed(model))
        elif scale is ROUGH:
            return False
        for fact, broken in zip(facts, breaks, strict=True):
            if model.value(broken):
                known.give_up(fact)
        return False
