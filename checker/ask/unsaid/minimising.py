"""From a position with another answer to the few facts that matter, each made general."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from ....grammar.core import Position
from ....grammar.model import Zone
from ...positions.table import Held, Place
from ...search.fewest import fewest
from .departures import Departure, Fewer, Just, More, Span, Valued

Holds = Callable[[Sequence[Departure]], bool]

_LONGEST_RUN = 20  # of numbers that are tried one by one


def minimal(facts: Sequence[Departure], start: Position, holds: Holds) -> list[Departure]:
    """`holds` is true of the facts, and stays so."""
    kept = fewest(facts, holds)
    for place in dict.fromkeys(fact.place for fact in kept if not isinstance(fact, Valued)):
        kept = next(filter(holds, _merged(kept, place)), kept)
    for n in range(len(kept)):
        kept[n] = _least(kept[n], start, partial(_with, kept, n, holds))
    return fewest(kept, holds)


def widened(
    facts: Sequence[Departure],
    start: Position,
    kinds: Callable[[Zone], Sequence[int]],
    holds: Holds,
) -> list[Departure]:
    """Numbers become ranges, and the first new card becomes each of `kinds` that does as well."""
    wide, free = list(facts), True
    for n, fact in enumerate(facts):
        test = partial(_with, facts, n, holds)
        if isinstance(fact, Valued):
            plain = start[fact.span.variable.array.offset + fact.index]
            span = _ranged(fact.span, fact.index, plain, partial(_spanning, fact, 0, test))
            wide[n] = replace(fact, span=span)
        elif isinstance(fact, More):
            state = tuple(
                _ranged(span, 0, span.variable.array.initial[0], partial(_spanning, fact, at, test))
                for at, span in enumerate(fact.state)
            )
            others = [
                kind
                for kind in kinds(fact.place[0])
                if free and not fact.instead and kind not in fact.kinds
            ]
            alike = [kind for kind in others if test(replace(fact, kinds=(kind,)))]
            wide[n], free = replace(fact, kinds=(*fact.kinds, *alike), state=state), False
    return wide


def _with(facts: Sequence[Departure], n: int, holds: Holds, fact: Departure) -> bool:
    return holds([*facts[:n], fact, *facts[n + 1 :]])


def _spanning(fact: Valued | More, at: int, test: Callable[[Departure], bool], value: int) -> bool:
    return test(_revalued(fact, at, value))


def _revalued(fact: Valued | More, at: int, value: int) -> Valued | More:
    if isinstance(fact, Valued):
        return replace(fact, span=Span(fact.span.variable, value, value, value))
    span = Span(fact.state[at].variable, value, value, value)
    return replace(fact, state=(*fact.state[:at], span, *fact.state[at + 1 :]))


def _merged(facts: list[Departure], place: Place) -> Iterator[list[Departure]]:
    """Several new cards may be so many of one kind, and several lost ones an empty pile."""
    more = [fact for fact in facts if isinstance(fact, More) and fact.place == place]
    fewer = [fact for fact in facts if isinstance(fact, Fewer) and fact.place == place]
    count = sum(fact.count for fact in more)
    for fact in more if len(more) > 1 else ():
        one = More(place, fact.kinds, count)
        yield [*(each for each in facts if each not in more), one]
    if len(fewer) > 1 and not more and place[0].form == "pile":
        yield [*(each for each in facts if each not in fewer), Just(place, ())]


def _least(fact: Departure, start: Position, test: Callable[[Departure], bool]) -> Departure:
    match fact:
        case Valued(index, span) if span.variable.type.form == "number":
            plain = start[span.variable.array.offset + index]
            return _revalued(
                fact, 0, _nearest(span.value, plain, partial(_spanning, fact, 0, test))
            )
        case Just(place, cards):
            return Just(place, tuple(fewest(cards, lambda some: test(Just(place, tuple(some))))))
        case Fewer(place, kind, count):
            return Fewer(place, kind, _nearest(count, 0, lambda n: test(Fewer(place, kind, n))))
        case More():
            return _least_card(fact, test)
    return fact


def _least_card(fact: More, test: Callable[[Departure], bool]) -> Departure:
    card = replace(fact, count=_nearest(fact.count, 0, lambda n: test(replace(fact, count=n))))
    if card.instead and test(replace(card, instead=False, state=(), stacks=())):
        return replace(card, instead=False, state=(), stacks=())
    state = fewest(card.state, lambda some: test(replace(card, state=tuple(some))))
    card = replace(card, state=tuple(state))
    stacks = fewest(card.stacks, lambda some: test(replace(card, stacks=tuple(some))))
    card = replace(card, stacks=tuple(stacks))
    for at in range(len(stacks)):
        card = _least_stack(card, at, test)
    least: Valued | More = card
    for at, span in enumerate(card.state):
        if span.variable.type.form == "number":
            holds = partial(_spanning, least, at, test)
            least = _revalued(
                least, at, _nearest(span.value, span.variable.array.initial[0], holds)
            )
    return least


def _least_stack(card: More, at: int, test: Callable[[Departure], bool]) -> More:
    def holding(some: list[Held]) -> More:
        own = card.stacks[at][0], tuple(some)
        return replace(card, stacks=(*card.stacks[:at], own, *card.stacks[at + 1 :]))

    return holding(fewest(card.stacks[at][1], lambda some: test(holding(some))))


def _nearest(kept: int, lost: int, holds: Callable[[int], bool]) -> int:
    while abs(kept - lost) > 1:
        middle = (kept + lost) // 2
        kept, lost = (middle, lost) if holds(middle) else (kept, middle)
    return kept


def _ranged(span: Span, index: int, plain: int, holds: Callable[[int], bool]) -> Span:
    """A range is tried at its ends."""
    variable, value = span.variable, span.value
    low, high = variable.array.low[index], variable.array.high[index]
    if variable.type.form != "number" and high - low > 1:
        among = tuple(each for each in range(low, high + 1) if each != plain and holds(each))
        return span._replace(outside=len(among) == high - low, among=among)
    if variable.type.form != "number":
        return span
    if not holds(end := high if value > plain else low):
        way = 1 if value > plain else -1
        further = takewhile(holds, range(value + way, end, way)[:_LONGEST_RUN])
        first, *_, last = sorted([value, value, *further])
        return span._replace(low=first, high=last)
    across = 2 * plain - value, low if value > plain else high
    if abs(value - plain) == 1 and low < plain < high and all(map(holds, across)):
        return span._replace(outside=True)
    return span._replace(high=high) if value > plain else span._replace(low=low)
