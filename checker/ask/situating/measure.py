"""An expression compiled for a game. It may look back on the moves made: `times draw(Ann)`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ....grammar.core import Array, Position, Role
from ....grammar.errors import Location, error
from ....grammar.model import Query, Signature
from ....grammar.types import Type
from ...engine.interpreter import Note, Pick, Step
from ...positions import Ref
from ...positions.facts import Action, Argument
from ...positions.text import located
from .. import expressions as e
from ..expressions import Expr
from .runtime import Runtime


class Reading(NamedTuple):
    """One value of an expression, with the choices and marks on the way to it."""

    values: tuple[int, ...]
    picks: tuple[Pick, ...]
    notes: tuple[Note, ...]


Evaluator = Callable[[Position, Query], list[Reading]]


@dataclass(frozen=True, slots=True)
class Count:
    """How often an event took effect with these arguments, or the total of one of its numbers."""

    signature: Signature
    arguments: tuple[tuple[int, Ref | Query], ...]  # each with its place among the values
    summed: int | None
    flag: bool


@dataclass(frozen=True, slots=True)
class Change:
    of: Expr
    query: Query
    sign: int


@dataclass(frozen=True, slots=True)
class Chooses:
    seat: int


Look = Count | Change | Chooses
Tally = tuple[int, ...]  # for each look: the count so far, or the value at the start

_UNOWNED = 2  # the tally of `Chooses` after a choice that the rules give to nobody


class Measure:
    def __init__(self, runtime: Runtime, expr: Expr, where: Location) -> None:
        self._runtime, self._where, self.expr = runtime, where, expr
        self._written = list(dict.fromkeys(p for p in e.parts(expr) if isinstance(p, e.Look)))
        self.looks = [self._look(each) for each in self._written]
        self.query = runtime.query(self.filled([0] * len(self.looks)), where)
        self.type: Type = self.query.type

    @property
    def is_one_look(self) -> bool:
        return isinstance(self.expr, e.Look)

    @property
    def events(self) -> set[str]:
        return {look.signature.name for look in self.looks if isinstance(look, Count)}

    @cached_property
    def words(self) -> set[str]:
        return e.names_in(self.expr)

    @cached_property
    def reads(self) -> set[Array]:
        queries = [self.query, *(look.query for look in self.looks if isinstance(look, Change))]
        game = self._runtime.game
        results = [game.program.functions[name].result for q in queries for name in q.functions]
        reads = self._runtime.flow.footprints.of(results).reads
        if self.type.form == "cards":
            named = [zone.array for name, zone in game.zones.items() if name in self.words]
            reads |= set(named or (zone.array for zone in game.zones.values()))
        return reads | {game.variable("turn").array} if game.me in reads else reads

    def expect(self, form: str) -> Measure:
        if self.type.form != form:
            wanted = "true or false" if form == "flag" else f"a {form}"
            fix = "compare it with something" if form == "flag" else "ask about an amount"
            raise error("type", f"`{self.expr}` is not {wanted}", self._where, fix)
        return self

    def opening(self, position: Position, evaluate: Evaluator) -> Tally:
        return tuple(
            _first(evaluate(position, look.query)) if isinstance(look, Change) else 0
            for look in self.looks
        )

    def advanced(self, tally: Tally, before: Position, step: Step, evaluate: Evaluator) -> Tally:
        counts = list(tally)
        for n, look in enumerate(self.looks):
            if isinstance(look, Chooses):
                free = [pick for pick in step.picks if len(pick.options) > 1]
                if any(pick.site.role is Role.PLAYER and pick.who == look.seat for pick in free):
                    counts[n] = 1
                elif not counts[n] and any(_is_nobodys(pick, step) for pick in free):
                    counts[n] = _UNOWNED
            elif isinstance(look, Count):
                for values in occurrences(step.notes, look.signature.name):
                    if self._fits(look, values, before, evaluate):
                        counts[n] += 1 if look.summed is None else values[look.summed]
                counts[n] = min(counts[n], 1) if look.flag else counts[n]
        return tuple(counts)

    def leaves_a_chooser_open(self, tally: Tally) -> bool:
        pairs = zip(self.looks, tally, strict=True)
        return any(isinstance(look, Chooses) and count == _UNOWNED for look, count in pairs)

    def looked(
        self, position: Position, tally: Tally, evaluate: Evaluator
    ) -> tuple[list[int], list[Note]]:
        """The value of each look, and the marks on the way to those."""
        numbers, notes = list(tally), list[Note]()
        for n, look in enumerate(self.looks):
            if isinstance(look, Change):
                now = evaluate(position, look.query)
                numbers[n] = look.sign * (_first(now) - tally[n])
                notes += now[0].notes if now else ()
        return numbers, notes

    def read(self, position: Position, tally: Tally, evaluate: Evaluator) -> list[Reading]:
        numbers, notes = self.looked(position, tally, evaluate)
        if self.is_one_look:
            return [Reading((numbers[0],), (), tuple(notes))]
        readings = evaluate(position, self._runtime.query(self.filled(numbers), self._where))
        return [each._replace(notes=(*notes, *each.notes)) for each in readings]

    def filled(self, numbers: Sequence[int]) -> Expr:
        """With a value in place of each look."""
        values: dict[Expr, Expr] = {
            look: e.Binary("=", e.Number(number), e.Number(1))
            if isinstance(look, e.Happens | e.Chooses)
            else e.Number(number)
            for look, number in zip(self._written, numbers, strict=True)
        }
        return e.substituted(self.expr, values.get) if values else self.expr

    def _fits(self, look: Count, values: Tally, before: Position, evaluate: Evaluator) -> bool:
        for at, wanted in look.arguments:
            if isinstance(wanted, Query):
                if values[at] != _first(evaluate(before, wanted)):
                    return False
            elif not self._runtime.notation.refs.fitting(wanted, [values[at : at + 3]], before):
                return False
        return True

    def _look(self, look: e.Look) -> Look:
        match look:
            case e.Chooses(seat):
                with located(self._where):
                    return Chooses(self._runtime.notation.names.seats.get(seat))
            case e.Change(of, drop):
                inner = Measure(self._runtime, of, self._where).expect("number")
                if inner.looks:
                    raise error("type", f"`{look}` looks back twice", self._where, "ask for one")
                return Change(of, inner.query, -1 if drop else 1)
            case e.Total(parameter, action):
                return self._count(action, parameter, False)
        return self._count(look.action, None, isinstance(look, e.Happens))

    def _count(self, action: Action, summed: str | None, flag: bool) -> Count:
        signature = self._runtime.event(action, self._where)
        parameters, places, at = signature.parameters, [], 0
        for parameter in parameters:
            places.append(at)
            at += parameter.type.width
        arguments = tuple(
            (place, self._argument(parameter.type, given))
            for parameter, place, given in zip(parameters, places, action.arguments, strict=False)
            if given is not None
        )
        pairs = zip(parameters, places, strict=True)
        numbers = {each.name: place for each, place in pairs if each.type.form == "number"}
        if summed is not None and summed not in numbers:
            fix = f"it has {', '.join(numbers) or 'no numbers'}"
            raise error(
                "name", f"`{action.name}` has no number called `{summed}`", self._where, fix
            )
        return Count(signature, arguments, numbers[summed] if summed else None, flag)

    def _argument(self, kind: Type, given: Argument) -> Ref | Query:
        if kind.form == "card":
            with located(self._where):
                return self._runtime.notation.refs.bind(kind, given)
        query = self._runtime.query(e.of_argument(given), self._where)
        if (query.type.form, query.type.name) != (kind.form, kind.name) or kind.width > 1:
            raise error("type", f"`{given}` is not a {kind}", self._where, "write `_` for any")
        return query


def _is_nobodys(pick: Pick, step: Step) -> bool:
    """Whether it is a choice that the text asks for, and gives to nobody."""
    silent = (site.subject for site in step.faults if site.forks and site.fault == "gap")
    return (
        pick.site.role is Role.FORK and bool(pick.site.where.line) and pick.site.subject in silent
    )


def occurrences(notes: Sequence[Note], event: str) -> Iterator[tuple[int, ...]]:
    """The arguments of each time that it was raised and not replaced."""
    raised: list[tuple[int, ...]] = []
    for site, values, _ in notes:
        if site.subject == event and site.role is Role.RAISED:
            raised.append(values)
        elif site.subject == event and site.role is Role.REPLACED and raised:
            same = [n for n, each in enumerate(raised) if each == values]
            del raised[same[-1] if same else -1]
    return iter(raised)


def _first(readings: list[Reading]) -> int:
    return readings[0].values[0] if readings else 0
