"""Following both sides of each branch, and joining them again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Set
from dataclasses import dataclass
from typing import NamedTuple

from ..grammar.core import Site
from . import sets
from .logic import Op, Term, Value
from .memory import State
from .run import Ending, Event, Group, Run, Stop
from .terms import Terms

ANY_NUMBER = -(2**31), 2**31 - 1


@dataclass(slots=True, eq=False)
class _Joined:
    """A local that two branches left different. Most are never read again."""

    condition: Value
    then: Held
    otherwise: Held
    value: Value | None = None


class Unset(NamedTuple):
    """A local that may be anything."""

    name: Hashable


Held = Value | _Joined | Unset


class Paths:
    """`known` holds what the branches taken so far say of terms, which prunes later ones."""

    def __init__(self, terms: Terms, start: State) -> None:
        self.terms = terms
        self.run = Run(terms, start, start)
        self.state = start  # replaced, never changed
        self.locals: dict[str, Held] = {}
        self.events: list[Event | Group] = self.run.events
        self.guard: Value = 1
        self.alive: Value = 1
        self.known: dict[Term, int] = {}
        self.met = 0  # the sites that some path through this branch has passed, as a mask
        self.ended = False  # every path through this branch has stopped

    @property
    def reached(self) -> Value:
        return self.terms.both(self.guard, self.alive)

    def local(self, name: str) -> Value:
        value = self.locals.get(name, 0)
        if isinstance(value, (_Joined, Unset)):
            value = self.locals[name] = self._resolve(value)
        return value if isinstance(value, int) else self._narrowed(value)

    def _narrowed(self, term: Term) -> Value:
        """What the term comes to on this path."""
        if (mask := self.known.get(term)) and not mask & mask - 1:
            return sets.lowest(mask)
        if term.flag:
            return term
        if term.op is Op.ITE and isinstance(taken := self.decide(term.args[0], 0), int):
            side: Value = term.args[2 - taken]
            return side if isinstance(side, int) else self._narrowed(side)
        if term.op is Op.SUM and len(leaves := term.args[0]) <= 3:
            now = [(self.decide(leaf, 0) if leaf.flag else leaf, by) for leaf, by in leaves]
            if any([isinstance(leaf, int) for leaf, _ in now]):
                return self.terms.linear(now, term.args[1])
        return term

    def _resolve(self, value: Held) -> Value:
        if isinstance(value, Unset):
            return self.terms.variable(value.name, *ANY_NUMBER)
        if not isinstance(value, _Joined):
            return value
        if value.value is None:
            sides = self._resolve(value.then), self._resolve(value.otherwise)
            value.value = self.terms.ite(value.condition, *sides)
        return value.value

    def decide(self, value: Value, depth: int = 2) -> Value:
        """The truth of `value`, as a constant if the branches taken settle it."""
        if isinstance(value, int):
            return 1 if value else 0
        if not value.flag:
            return self.decide(self.terms.truth(value))
        subject = value.subject
        mask = self.known.get(subject)
        if mask is None and depth and subject.op is Op.AND:
            parts = [self.decide(each, depth - 1) for each in subject.args]
            if 0 in parts or parts.count(1) == len(parts):
                mask = sets.NO if 0 in parts else sets.YES
        if mask is None:
            return value
        return 0 if not mask & value.when else value if mask & ~value.when else 1

    def _learn(self, flag: Value) -> None:
        if isinstance(flag, Term):
            self.known[flag.subject] = self.known.get(flag.subject, sets.EVERY) & flag.when
            if flag.op is Op.AND and len(self.known) < 256:
                for each in flag.args:
                    self._learn(each)

    def branch(
        self, condition: Value, then: Callable[[], object], otherwise: Callable[[], object] | None
    ) -> None:
        """`condition` is one that `decide` left open."""
        guard, state, names, known = self.guard, self.state, self.locals, self.known
        met = self.met
        self._enter(guard, condition, state, names, known)
        then()
        self.met, met = met, 0 if self.ended else self.met
        first, first_names, first_ended = self.state, self.locals, self.ended
        if otherwise or first_ended:
            self._enter(guard, self.terms.negate(condition), state, names, known)
            if otherwise:
                otherwise()
        else:
            self.state, self.locals = state, names
        self.guard, self.met = guard, met | (0 if self.ended else self.met)
        if first_ended:
            return
        self.known = known
        if self.ended:
            self.state, self.locals, self.ended = first, first_names, False
            return
        if first is not self.state:
            self.state = {
                array: contents
                if contents is first[array]
                else contents.unless(condition, first[array])
                for array, contents in self.state.items()
            }
        names = self.locals
        for name, value in first_names.items():
            other = names.setdefault(name, value)
            if other is not value:
                names[name] = _Joined(condition, value, other)

    def _enter(
        self,
        guard: Value,
        condition: Value,
        state: State,
        names: dict[str, Held],
        known: dict[Term, int],
    ) -> None:
        self.guard = self.terms.both(guard, condition)
        self.state, self.locals, self.known, self.ended = state, dict(names), dict(known), False
        self._learn(condition)

    def when(self, condition: Value, then: Callable[[], object]) -> None:
        condition = self.decide(condition)
        if not isinstance(condition, int):
            self.branch(condition, then, None)
        elif condition:
            then()

    def stop_unless(
        self, condition: Value, ending: Ending, sites: Set[Site] = frozenset()
    ) -> Value:
        """Returns what the rest of the path now rests on."""
        terms, condition = self.terms, self.decide(condition)
        if condition == 1:
            return 1
        stopped = terms.both(self.guard, terms.negate(condition))
        stopped = stopped if ending is Ending.REFUSED or condition == 0 else terms.lazy(stopped)
        self.run.stops.append(Stop(ending, sites, stopped, self.alive))
        self.alive = terms.both(self.alive, terms.negate(stopped))
        self.ended = self.ended or condition == 0
        self._learn(condition)
        return terms.negate(stopped)

    def note(self, site: Site, values: tuple[Value, ...] = ()) -> None:
        self.met |= 1 << site.id
        self.events.append(Event(site, self.guard, self.alive, values))
