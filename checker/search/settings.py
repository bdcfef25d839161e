"""The versions of a game that its settings and readings allow."""

from __future__ import annotations

import itertools
import math
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from ...grammar.core import Position
from ...grammar.model import Game, Options

T = TypeVar("T")

_MOST_VERSIONS = 128
_MOST_READINGS = 256


def versions(game: Game, most: int = _MOST_VERSIONS) -> tuple[list[Options], bool]:
    """The game's own options first, and whether the list holds every combination of settings."""
    fixed = dict(game.options.settings)
    taken = {*fixed, *_set_by_scope(game)}
    free = [s for s in game.settings.values() if s.name not in taken and len(s.choices) > 1]
    ranges = [list(dict.fromkeys((setting.value, *setting.choices))) for setting in free]
    combinations, whole = _combinations(ranges, most)
    found = []
    for values in combinations:
        changed = {s.name: v for s, v in zip(free, values, strict=True) if v != s.value}
        found.append(replace(game.options, settings=tuple(sorted((fixed | changed).items()))))
    return found, whole


def _set_by_scope(game: Game) -> list[str]:
    scopes = (each.node for each in game.rulebook.declarations if each.node.kind == "scope")
    chosen = [node for node in scopes if node.parts[0].text == game.options.scope][-1:]
    lines = (line for node in chosen for line in node.each("notation"))
    settings = (line.text for line in lines if line.parts[0].text == "set")
    return [name for text in settings for name in re.findall(r"(\w+) *=", text)]


def settings_text(options: Options) -> str:
    return ", ".join(f"{name} = {value}" for name, value in options.settings)


def under_every_reading(game: Game, start: Position) -> tuple[list[Position], bool]:
    arrays = [ambiguity.array for ambiguity in game.ambiguities.values()]
    ranges = [range(array.low[0], array.high[0] + 1) for array in arrays]
    combinations, whole = _combinations(ranges, _MOST_READINGS)
    starts = []
    for readings in combinations:
        cells = list(start)
        for array, reading in zip(arrays, readings, strict=True):
            cells[array.offset] = reading
        starts.append(tuple(cells))
    return starts, whole


def _combinations(ranges: Sequence[Sequence[T]], most: int) -> tuple[list[tuple[T, ...]], bool]:
    """All of them if there are few; otherwise each value once, and then a seeded sample."""
    if math.prod(map(len, ranges)) <= most:
        return list(itertools.product(*ranges)), True
    usual = tuple(values[0] for values in ranges)
    found = dict.fromkeys(
        (*usual[:n], value, *usual[n + 1 :]) for n, values in enumerate(ranges) for value in values
    )
    rng = random.Random(0)
    for _ in range(most - len(found)):
        found[tuple(rng.choice(values) for values in ranges)] = None
    return list(found), len(found) == math.prod(map(len, ranges))
