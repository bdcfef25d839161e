"""Proving facts by induction over the moves, and only those that some proof has leaned on.

A fact stands if setup establishes it and no move breaks it, given the facts that stand. A move
that does break one shows a new position, which takes other false guesses down with it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product

from ..grammar.core import Array, Entry, Position, Site
from .claims import broken_claims
from .context import Context
from .facts import Fact, Facts
from .focus import Focus, mask
from .replaying import Replayer
from .results import Impossible
from .scales import BLIND, FULL, LEAN, ROUGH, Scale
from .search import Search
from .witnesses import choices_in
from .work import Undecided


class Invariants:
    def __init__(self, context: Context, replayer: Replayer, samples: Iterable[Position]) -> None:
        self._context, self._replayer = context, replayer
        self.facts = Facts(context.terms, context.game)
        self.facts.claims = dict(broken_claims(context, replayer))
        self._deciding: frozenset[Array] = frozenset()  # that the facts under proof depend on
        self._tried: set[tuple[Fact, Entry]] = set()  # among few cards
        self._support: dict[tuple[Fact, Entry], list[Fact]] = {}
        self._bounds: dict[tuple[Fact, Entry], frozenset[Site]] = {}  # that the step leans on
        self.observe(samples)

    def observe(self, positions: Iterable[Position]) -> None:
        phase = self._context.game.variable("phase").array.offset
        for position in positions:
            if position[phase]:
                self.facts.observe(position)

    def plausible(self, facts: Sequence[Fact]) -> bool:
        """Whether they all survive each move: by a rough proof, or at least among few cards."""
        for entry in self._entries():
            untried = [f for f in facts if (f, entry) not in self._tried and self._bears(entry, f)]
            if untried:
                self._steps(untried, entry, BLIND, LEAN)
            if not all(map(self.facts.stands, facts)):
                return False
            self._tried.update((fact, entry) for fact in untried)
        return True

    def prove(self, facts: Sequence[Fact]) -> Impossible | None:
        """It names all that the facts rest on. There is none if one had to be given up."""
        while all(map(self.facts.stands, facts)):
            closure, unproved = self._closure(facts)
            if not unproved:
                return self._proof(closure)
            waiting = list(dict.fromkeys(fact for each in unproved.values() for fact in each))
            if any(
                (fact, entry) not in self._tried for entry in unproved for fact in unproved[entry]
            ):
                self.plausible(waiting)
            else:
                all(self._prove_step(each, entry) for entry, each in unproved.items())
        return None

    def _proof(self, facts: list[Fact]) -> Impossible:
        read = (array for fact in facts for array in self.facts.reads(fact))
        steps = (self._bounds.get(step, ()) for step in product(facts, self._entries()))
        bounds = self._context.bounds.of_arrays(read).union(*steps)
        return Impossible.of(map(self.facts.text, facts), bounds)

    def _entries(self) -> list[Entry]:
        return sorted(self._context.game.program.entries, key=self._context.code.weight)

    def _closure(self, facts: Sequence[Fact]) -> tuple[list[Fact], dict[Entry, list[Fact]]]:
        closure, unproved = list(facts), dict[Entry, list[Fact]]()
        for fact in closure:
            for entry in self._entries():
                support = self._support.get((fact, entry)) if self._bears(entry, fact) else []
                if support is None or not all(map(self.facts.stands, support)):
                    unproved.setdefault(entry, []).append(fact)
                else:
                    closure += [each for each in support if each not in closure]
        return closure, unproved

    def _bears(self, entry: Entry, fact: Fact) -> bool:
        writes = self._context.code.footprint(entry).writes
        return entry.kind == "setup" or not writes.isdisjoint(self.facts.reads(fact))

    def _prove_step(self, facts: list[Fact], entry: Entry) -> bool:
        if self._steps(facts, entry, ROUGH, FULL):
            return True
        if not all(map(self.facts.stands, facts)):
            return False
        if len(facts) > 1:
            return all(self._prove_step([fact], entry) for fact in facts)
        self.facts.give_up(facts[0])
        return False

    def _steps(self, facts: list[Fact], entry: Entry, *scales: Scale) -> bool:
        """Whether the facts are kept at one of these scales."""
        self._context.work.between_steps()
        for scale in scales:
            with suppress(Undecided):
                if self._kept(facts, entry, scale):
                    return True
            if not all(map(self.facts.stands, facts)):
                break
        return False

    def _kept(self, facts: list[Fact], entry: Entry, scale: Scale) -> bool:
        context, known, terms = self._context, self.facts, self._context.terms
        board = context.board(scale, entry)
        setup, focus = entry.kind == "setup", Focus()
        if scale.depth.aside and scale.rough:
            counted = [fact for fact in facts if fact.trait in known.supply]
            arrays = [array for fact in facts if fact not in counted for array in known.reads(fact)]
            makers = mask(known.supply.makers if counted else ())
            focus = Focus(arrays=self._deciding.union(arrays), also=makers)
        run = context.run(entry, board, scale, focus)
        breaks = [
            known.supply.grows(fact.trait, run, setup)
            if fact.trait in known.supply
            else terms.negate(known.flag(fact, run.end))
            for fact in facts
        ]
        with context.sat(scale) as sat:
            musts = [*board.musts, *(() if scale.rough else context.legal_decks(board))]
            search = Search(sat, board, musts, None if setup else known, not scale.rough)
            search.add(terms.all([run.enabled, run.completes, terms.any(breaks)]))
            search.assume([] if setup else [f for f in facts if f.trait not in known.supply])
            model = search.solve()
            if model is None:
                if board.whole and run.whole:
                    support = search.facts_used(facts)
                    for fact in facts:
                        self._support[fact, entry] = support
                        self._bounds[fact, entry] = context.bounds.of_runs([run])
                return True
        if scale.rough:
            blamed = run.blamed(model.reasons([terms.any(breaks)])) - focus.arrays
            self._deciding |= blamed
            return bool(blamed) and self._kept(facts, entry, scale)
        position, tables = board.position(model), board.printed(model)
        with self._replayer.printed(tables):
            path = next(self._replayer.paths(position, entry, choices_in(run, model), False), None)
        if path and path.after:
            known.observe(path.after, tables)
        for fact, broken in zip(facts, breaks, strict=True):
            if model.value(broken):
                known.give_up(fact)
        return False
