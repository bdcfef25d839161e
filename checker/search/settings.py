"""The versions of a game that its settings and readings allow."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from ...grammar.core import Position
from ...grammar.errors import RulesError
from ...grammar.model import Game, Options, Setting

T = TypeVar("T")

_MOST_VERSIONS = 128
_MOST_READINGS = 256


def versions(game: Game) -> tuple[list[Options], bool]:
    """The game's own options first, and whether the list holds every combination of settings."""
    return _versions(game, _free(game), _MOST_VERSIONS)


def _free(game: Game) -> list[Setting]:
    return [s for s in game.settings.values() if not s.chosen and len(s.choices) > 1]


def _versions(game: Game, free: list[Setting], most: int) -> tuple[list[Options], bool]:
    fixed = dict(game.options.settings)
    ranges = [list(dict.fromkeys((setting.value, *setting.choices))) for setting in free]
    combinations, whole = _combinations(ranges, most)
    found = []
    for values in combinations:
        changed = {s.name: v for s, v in zip(free, values, strict=True) if v != s.value}
        found.append(replace(game.options, settings=tuple(sorted((fixed | changed).items()))))
    return found, whole


def open_versions(game: Game, most: int) -> list[Options]:
    """Versions that between them stand for every combination of settings, or else none.

    In each, the settings that do not shape the position are left open, for the solver to choose.
    """

    def opens(name: str) -> bool:
        try:
            return bool(game.rulebook.compile(replace(game.options, open_settings=(name,))))
        except RulesError:
            return False

    free = _free(game)
    opened = tuple(setting.name for setting in free if opens(setting.name))
    found, whole = _versions(game, [each for each in free if each.name not in opened], most)
    return [replace(each, open_settings=opened) for each in found] if whole and opened else []


def closed(game: Game, position: Position) -> Options:
    """The version in which the open settings have the values that they have in this position."""
    settings = dict(game.options.settings)
    for name, array in game.open_settings.items():
        setting = game.settings[name]
        values = {replace(setting, value=each).encoded: each for each in setting.choices}
        value = values.get(position[array.offset], setting.value)
        settings |= {name: value} if value != setting.value else {}
    return replace(
        game.options, settings=tuple(sorted(settings.items())), open_settings=(), blanks=0
    )


def settings_text(options: Options) -> str:
    fixed = [f"{name} = {value}" for name, value in options.settings]
    return ", ".join(fixed + ["any other settings"] * bool(options.open_settings))


def versions_text(game: Game, some: Sequence[Options], every: Sequence[Options]) -> str:
    """Such as "players 2 to 8", where the values of single settings tell them from the rest."""
    if any(options.open_settings for options in every):
        played = not any(options.open_settings for options in some)
        return (
            f"the {len(some)} combinations of settings that were played" if played else "the rest"
        )
    used = {name: values_used(game, name, some) for name in game.settings}
    telling = {name: each for name, each in used.items() if each != values_used(game, name, every)}
    fitting = [o for o in every if all(values_used(game, n, [o])[0] in telling[n] for n in telling)]
    if len(fitting) == len(some):
        return " and ".join(f"{name} {values_text(values)}" for name, values in telling.items())
    return "; ".join(settings_text(options) or "the usual settings" for options in some)


def values_used(game: Game, name: str, versions: Sequence[Options]) -> list[int | str]:
    setting = game.settings[name]
    used = {dict(options.settings).get(name, setting.value) for options in versions}
    return [choice for choice in setting.choices if choice in used]


def values_text(values: Sequence[int | str]) -> str:
    first = values[0]
    if isinstance(first, int) and values[1:] and values == list(range(first, first + len(values))):
        return f"{first} to {values[-1]}"
    return " or ".join(map(str, values))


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
