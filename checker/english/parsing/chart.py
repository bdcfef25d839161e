"""A chart parser that finds every meaning of a lattice of words, each with its least cost.

A rule is written as text: `word`, `one|two_words`, `<category>`, with `?` after what may be left
out and `*` after a category that may repeat. Its action gets the value of each category, and
returns the meaning, a list of meanings, or None to turn the match down.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .lattice import Point
from .words import ARTICLES, Word, word, words

Action = Callable[..., Any]
_Found = dict[tuple[Point, Any], int]
MOST_STEPS = 400_000


class TooTangledError(Exception):
    """The sentence has more parses than are worth looking through."""


class Literal(NamedTuple):
    options: tuple[tuple[Word, ...], ...]
    optional: bool = False
    exact: bool = False  # the ending counts, but for a plural
    article: bool = False  # one may come first
    kept: bool = False  # its first word is passed to the action


class Slot(NamedTuple):
    category: str
    repeat: str = ""  # "", "?" or "*"


Item = Literal | Slot


class Production(NamedTuple):
    category: str
    items: tuple[Item, ...]
    action: Action
    cost: int = 0

    def possible(self, stems: set[str]) -> bool:
        return all(
            any(option[0].stem in stems for option in item.options)
            for item in self.items
            if isinstance(item, Literal) and not item.optional
        )


def items(pattern: str) -> tuple[Item, ...]:
    """`=word` must have that ending, and `@word` is passed to the action."""
    return tuple(map(_item, pattern.split()))


@functools.cache
def _item(part: str) -> Item:
    if part.startswith("<"):
        name, _, repeat = part[1:].partition(">")
        return Slot(name, repeat)
    options = tuple(_spelled(each) for each in part.strip("=@?").split("|"))
    return Literal(options, part[-1] == "?", part[0] == "=", kept=part[0] == "@")


def _spelled(option: str) -> tuple[Word, ...]:
    if option.replace("_", "").replace(",", "").isalpha():  # the grammar's own need no tidying
        return tuple(map(word, option.split("_")))
    return words(option) or (Word(option, option),)


@dataclass(slots=True)
class Grammar:
    productions: list[Production] = field(default_factory=list)

    def add(self, category: str, pattern: str | Iterable[Item], action: Any, cost: int = 0) -> None:
        """`action` may be the meaning itself."""
        parts = items(pattern) if isinstance(pattern, str) else tuple(pattern)
        act = action if callable(action) else lambda *_: action
        self.productions.append(Production(category, parts, act, cost))

    def vocabulary(self) -> set[Word]:
        return {
            each
            for production in self.productions
            for item in production.items
            if isinstance(item, Literal)
            for option in item.options
            for each in option
        }


class Chart:
    """The category `word` is any one word. A category may begin with itself only directly."""

    def __init__(self, productions: Iterable[Production], stems: set[str]) -> None:
        self._starting: dict[str, list[Production]] = {}
        self._growing: dict[str, list[Production]] = {}  # those that begin with their own category
        for each in productions:
            if each.possible(stems):
                grows = each.items[:1] == (Slot(each.category),)
                (self._growing if grows else self._starting).setdefault(each.category, []).append(
                    each
                )
        self._found: dict[tuple[str, Point], _Found] = {}
        self._steps = 0

    def meanings(self, category: str, start: Point) -> list[tuple[int, Any]]:
        """Those that account for every word, cheapest first."""
        whole = self._parse(category, start).items()
        return sorted(((c, value) for (end, value), c in whole if end.final), key=lambda x: x[0])

    def _parse(self, category: str, start: Point) -> _Found:
        if (category, start) in self._found:
            return self._found[category, start]
        found: _Found = {}
        if category == "word":
            found = {(end, w): c for edges in start.edges.values() for w, end, c in edges}
        for production in self._starting.get(category, ()):
            self._apply(production, self._match(production.items, start, (), 0), found)
        waiting = list(found) if category in self._growing else []
        while waiting:
            end, value = key = waiting.pop()
            for production in self._growing[category]:
                matches = self._match(production.items[1:], end, (value,), found[key])
                waiting += self._apply(production, matches, found)
        self._found[category, start] = found
        return found

    def _apply(
        self,
        production: Production,
        matches: Iterable[tuple[Point, tuple[Any, ...], int]],
        found: _Found,
    ) -> list[tuple[Point, Hashable]]:
        better = []
        for end, values, cost in matches:
            result = production.action(*values)
            for value in result if isinstance(result, list) else [result]:
                total = cost + production.cost
                if value is not None and total < found.get((end, value), total + 1):
                    found[end, value] = total
                    better.append((end, value))
        return better

    def _match(
        self, parts: tuple[Item, ...], at: Point, values: tuple[Any, ...], cost: int
    ) -> Iterator[tuple[Point, tuple[Any, ...], int]]:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise TooTangledError
        if not parts:
            yield at, values, cost
            return
        item, rest = parts[0], parts[1:]
        if isinstance(item, Literal):
            if item.optional:
                yield from self._match(rest, at, values + (None,) * item.kept, cost)
            for end, first, more in _spelling(item, at):
                yield from self._match(rest, end, values + (first,) * item.kept, cost + more)
        elif item.repeat == "*":
            for end, run, more in self._run(item.category, at):
                yield from self._match(rest, end, (*values, run), cost + more)
        else:
            if item.repeat:
                yield from self._match(rest, at, (*values, None), cost)
            for (end, value), more in self._parse(item.category, at).items():
                yield from self._match(rest, end, (*values, value), cost + more)

    def _run(self, category: str, at: Point) -> Iterator[tuple[Point, tuple[Any, ...], int]]:
        yield at, (), 0
        for (middle, value), cost in self._parse(category, at).items():
            for end, run, more in self._run(category, middle):
                yield end, (value, *run), cost + more


def _spelling(item: Literal, at: Point) -> Iterator[tuple[Point, Word, int]]:
    starts = [(at, 0)]
    if item.article:
        starts += [(end, c) for s in at.edges if s in ARTICLES for _, end, c in at.edges[s]]
        starts += [(end, c) for point, _ in starts[1:] for _, end, c in point.edges.get("same", ())]
        starts += [(end, c) for point, _ in starts for _, end, c in point.edges.get("normal", ())]
    for start, cost in starts:
        for option in item.options:
            for first, end, more in start.edges.get(option[0].stem, ()):
                if not item.exact or _same_ending(first, option[0]):
                    for last, rest in _following(option[1:], end):
                        yield last, first, cost + more + rest


def _following(rest: tuple[Word, ...], at: Point) -> Iterator[tuple[Point, int]]:
    if not rest:
        yield at, 0
        return
    for _, end, cost in at.edges.get(rest[0].stem, ()):
        for last, more in _following(rest[1:], end):
            yield last, cost + more


def _same_ending(one: Word, other: Word) -> bool:
    return (
        one.form == other.form
        or {one.form, other.form} == {"", "s"}
        or (one.past and other.form == "ed")
    )
