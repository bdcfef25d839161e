"""Leaving code out: dropping its paths for a witness, or letting it do anything for a proof."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import partial

from ..grammar import core
from ..grammar.core import Array, Block, Function
from ..grammar.walk import Node
from .code import Code, in_order
from .expressions import Expressions
from .focus import mask
from .instructions import Instructions
from .logic import Value
from .memory import Drained, State
from .paths import ANY_NUMBER, Unset
from .run import Ending, Skipped
from .terms import Terms

_FEW_KINDS = 8


class Skipping(Expressions):
    def __init__(self, terms: Terms, code: Code, start: State, told: Instructions) -> None:
        super().__init__(terms, code, start)
        self._told, self._depth = told, told.depth
        self._trail: tuple[Hashable, ...] = ()  # the calls and laps that led here
        self._seen: Counter[Hashable] = Counter()
        self._offering = False
        self._focus = told.focus
        self._later = 0  # the sites after the statement at hand
        self._here = 0  # and with its own

    def _in_focus(self) -> bool:
        focus = self._focus
        for need in focus.needs:
            if not need & (self.met | self._here):
                self.stop_unless(0, Ending.UNREAL)
        if focus.until is not None and not (self._offering or focus.until & self._here):
            self.ended = True
        return not self.ended

    def _fresh(self, what: Hashable) -> Hashable:
        key = self._trail, what
        self._seen[key] += 1
        return key, self._seen[key]

    def _any(self, name: Hashable, low: int = 0, high: int = 1) -> Value:
        return self.terms.variable((name, self._fresh("any")), low, high)

    def _is_guessed(self, node: Node, laps: int) -> bool:
        """Whether it is a loop over the kinds in a pile, that a rough proof does without."""
        if not (self._depth.guesses and laps > _FEW_KINDS and self.code.summary(node).piles):
            return False
        touched = self.code.footprint(node)
        return self.code.slots.isdisjoint(touched.reads | touched.writes)

    def _skip_loop(
        self, node: core.For | core.While, any_lap: Callable[[Hashable, State], None], count: Value
    ) -> None:
        """The laps that are left do anything; one of them, from any state, is executed."""
        touched, assigned = self.code.footprint(node), self.code.summary(node).assigned
        name = self._skip(node, [count, *self.given(node)], sampled=True)
        if name:
            before = self.state
            self._forget(name, touched.writes, assigned)
            self.when(self._any(name), partial(any_lap, name, before))
            self._forget(name, touched.writes, assigned)

    def _drain(self, lap: Block, before: State, laps: Value) -> None:
        """So that, say, discarding down to a limit is known to find a card each time."""
        for pile in in_order(p for p in self.code.piles if self.state[p] is not before[p]):
            most = sum(self.code.most_taken(step, pile) for step in lap)
            if most < math.inf:
                lost = self.terms.times(laps, int(most))
                self.state = self.state | {pile: Drained(self.state[pile], before[pile], lost)}

    def _skip(self, code: Function | Node, given: list[Value], sampled: bool) -> Hashable:
        """Drops the path, or names what the code does: alike in a twin that comes to it alike."""
        told, touched = self._told, self.code.footprint(code)
        if not self._depth.proofs:
            self.run.whole = False
            self.stop_unless(0, Ending.UNREAL)
            return None
        self.met |= mask(touched.sites)
        self.run.skipped.append(Skipped(touched.sites, self.reached, sampled))
        if not told.own.isdisjoint(touched.sites):
            return told.name, id(code)
        state = [self.state[array] for array in in_order(touched.reads | touched.writes)]
        return told.twin.name if told.twin else told.name, id(code), *given, *state

    def given(self, node: Node) -> list[Value]:
        """The locals that it reads."""
        return [self.local(name) for name in self.code.summary(node).read if name in self.locals]

    def guess(self, node: core.Fold) -> Value | None:
        if not self._depth.guesses:
            return None
        self.run.guessed, read = True, in_order(self.code.footprint(node).reads)
        given = *(self.state[array] for array in read), *self.given(node)
        return self.terms.variable((id(node), *given), 0, 1)

    def _forget(self, name: Hashable, arrays: Iterable[Array], names: Iterable[str]) -> None:
        unknown, each = self._told.unknown, (name, self._fresh("state"))
        self.state = self.state | {array: unknown(array, each) for array in in_order(arrays)}
        self.locals.update({local: Unset((each, local)) for local in names})

    def _skip_call(self, function: Function, arguments: list[Value]) -> Value:
        touched, name = self.code.footprint(function), self._skip(function, arguments, False)
        if not name:
            return 0
        self._forget(name, touched.writes, ())
        if self._offering:
            self.stop_unless(self._any(name), Ending.REFUSED, touched.sites)
        self.stop_unless(self._any(name), Ending.CUT, touched.sites)
        return self._any(name, *ANY_NUMBER)

    def _set_aside(self, statement: core.Statement) -> None:
        touched, summary = self.code.footprint(statement), self.code.summary(statement)
        name = self._skip(statement, self.given(statement), sampled=False)
        self._forget(name, touched.writes, summary.assigned)
        self.run.aside += [(array, self.state[array]) for array in touched.writes]
        self.stop_unless(self._any(name), Ending.CUT, touched.sites)

    def _is_aside(self, block: Block) -> bool:
        most, code = self._depth.aside, self.code
        if most is None or sum([code.size(step) for step in block]) <= most:
            return False
        return not any(map(self._is_in_focus, block))

    def _is_in_focus(self, step: core.Statement) -> bool:
        code, focus = self.code, self._focus
        return bool(code.sites(step) & focus.sites or focus.arrays & code.footprint(step).writes)
