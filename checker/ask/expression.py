"""An expression that may look back on the moves made: `times draw(Ann)`, `change in Bob.health`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...grammar.core import Array, Position, Role
from ...grammar.errors import Location, did_you_mean, error
from ...grammar.model import Query, Signature
from ...grammar.types import Type
from ..engine.interpreter import Note, Pick, Step
from ..positions import Ref
from ..positions.text import located
from .desk import Desk
from .text import outside, split_outside, without_quotes

_LOOK = re.compile(
    r"(?<![\w.])(?:(happens|times|change in|drop in) +(?=[\w(\"])"
    r"|total (\w+) of (?=(\w+))|(\w+) chooses\b)"
)
_OPERAND = re.compile(r"(?:[\w.]+|['\u2019]s +|\"\0*\"|\(\0*\))+")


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
    text: str
    query: Query
    sign: int


@dataclass(frozen=True, slots=True)
class Chooses:
    seat: int


Look = Count | Change | Chooses
Tally = tuple[int, ...]  # for each look: the count so far, or the value at the start


class Expression:
    def __init__(self, desk: Desk, text: str, where: Location) -> None:
        self._desk, self._where = desk, where
        self.text = text
        self.looks: list[Look] = []
        self._pieces: list[str] = []  # what stands around the looks
        seen, at = without_quotes(text), 0
        for found in _LOOK.finditer(seen):
            if found.start() >= at and (read := self._look(found)):
                self._pieces.append(text[at : found.start()])
                self.looks.append(read[0])
                at = read[1]
        self._pieces.append(text[at:])
        self._plain = self.filled([0] * len(self.looks))
        self.query = desk.query(self._plain, where)
        self.type: Type = self.query.type

    @property
    def is_one_look(self) -> bool:
        return len(self.looks) == 1 and not "".join(self._pieces).strip()

    @property
    def events(self) -> set[str]:
        return {look.signature.name for look in self.looks if isinstance(look, Count)}

    @property
    def outside_events(self) -> str:
        return " ".join(
            [self._plain, *(look.text for look in self.looks if isinstance(look, Change))]
        )

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", without_quotes(self.text)))

    @property
    def reads(self) -> set[Array]:
        queries = [self.query, *(look.query for look in self.looks if isinstance(look, Change))]
        game = self._desk.game
        results = [game.program.functions[name].result for q in queries for name in q.functions]
        reads = self._desk.flow.footprints.of(results).reads
        if self.type.form == "cards":
            named = [zone.array for name, zone in game.zones.items() if name in self.words]
            reads |= set(named or (zone.array for zone in game.zones.values()))
        return reads | {game.variable("turn").array} if game.me in reads else reads

    def expect(self, form: str) -> Expression:
        if self.type.form != form:
            wanted = "true or false" if form == "flag" else f"a {form}"
            fix = "compare it with something" if form == "flag" else "ask about an amount"
            raise error("type", f"`{self.text}` is not {wanted}", self._where, fix)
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
                own = (p for p in step.picks if p.site.role is Role.PLAYER and p.who == look.seat)
                counts[n] |= any(len(pick.options) > 1 for pick in own)
            elif isinstance(look, Count):
                for values in occurrences(step.notes, look.signature.name):
                    if self._fits(look, values, before, evaluate):
                        counts[n] += 1 if look.summed is None else values[look.summed]
                counts[n] = min(counts[n], 1) if look.flag else counts[n]
        return tuple(counts)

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
        readings = evaluate(position, self._desk.query(self.filled(numbers), self._where))
        return [each._replace(notes=(*notes, *each.notes)) for each in readings]

    def filled(self, numbers: Sequence[int]) -> str:
        text = self._pieces[0]
        for look, number, piece in zip(self.looks, numbers, self._pieces[1:], strict=True):
            is_flag = isinstance(look, Chooses) or (isinstance(look, Count) and look.flag)
            text += f"({number} = 1){piece}" if is_flag else f"({number}){piece}"
        return text

    def _fits(self, look: Count, values: Tally, before: Position, evaluate: Evaluator) -> bool:
        for at, wanted in look.arguments:
            if isinstance(wanted, Query):
                if values[at] != _first(evaluate(before, wanted)):
                    return False
            elif not self._desk.notation.refs.fitting(wanted, [values[at : at + 3]], before):
                return False
        return True

    def _look(self, found: re.Match[str]) -> tuple[Look, int] | None:
        game, word = self._desk.game, found[1]
        if found[4]:
            seat = self._desk.notation.names.seats.find(found[4])
            return None if seat is None else (Chooses(seat), found.end())
        if word is None and getattr(game.signatures.get(found[3]), "kind", "term") == "term":
            return None  # the language's own `total cost of hand`
        rest = self.text[found.end() :]
        operand = _OPERAND.match(outside(self._desk.spelt(rest, same_length=True)))
        if operand is None:
            return None
        text, end = rest[: operand.end()], found.end() + operand.end()
        if word in ("change in", "drop in"):
            query = Expression(self._desk, text, self._where).expect("number").query
            return Change(text, query, 1 if word == "change in" else -1), end
        return self._count(text, found[2], word == "happens"), end

    def _count(self, text: str, summed: str | None, flag: bool) -> Count:
        name, _, inside = text.partition("(")
        signature = event_named(self._desk, name, self._where)
        texts = split_outside(inside.removesuffix(")"), ",")
        parameters, places, at = signature.parameters, [], 0
        for parameter in parameters:
            places.append(at)
            at += parameter.type.width
        if len(texts) > len(parameters):
            fix = f"write `{name}({', '.join(each.name for each in parameters)})`"
            raise error("type", f"`{name}` has no place for `{texts[-1]}`", self._where, fix)
        arguments = tuple(
            (place, self._argument(parameter.type, written))
            for parameter, place, written in zip(parameters, places, texts, strict=False)
            if written != "_"
        )
        pairs = zip(parameters, places, strict=True)
        numbers = {each.name: place for each, place in pairs if each.type.form == "number"}
        if summed is not None and summed not in numbers:
            fix = f"it has {', '.join(numbers) or 'no numbers'}"
            raise error("name", f"`{name}` has no number called `{summed}`", self._where, fix)
        return Count(signature, arguments, numbers[summed] if summed else None, flag)

    def _argument(self, kind: Type, text: str) -> Ref | Query:
        if kind.form == "card":
            with located(self._where):
                return self._desk.notation.refs.read(kind, text)
        query = self._desk.query(text, self._where)
        if (query.type.form, query.type.name) != (kind.form, kind.name) or kind.width > 1:
            raise error("type", f"`{text}` is not a {kind}", self._where, "write `_` for any")
        return query


def event_named(desk: Desk, name: str, where: Location) -> Signature:
    events = {key: each for key, each in desk.game.signatures.items() if each.kind != "term"}
    if name not in events:
        fix = did_you_mean(name, events, f"there are {', '.join(list(events)[:12])}")
        raise error("name", f"there is no event, action or phase called `{name}`", where, fix)
    return events[name]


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
