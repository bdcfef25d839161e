"""Cards that the rules allow and the sheet lacks, with which the timing of a rule may matter."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import product

from ....grammar import tree as t
from ....grammar.cells import key
from ....grammar.model import Card, CardSpec, Column, Game
from ...engine.interpreter import Interpreter
from ..groups import traits_of

_MOST = 12


def cards_for_timing(game: Game) -> tuple[CardSpec, ...]:
    """Each sort of card that a standing rule looks for, with each keyword that a trigger does."""
    tree = game.tree
    watched = tree.effects(*(each.condition for each in tree.nodes(t.Watcher))).values
    tested = tree.effects(*(each.when for each in tree.nodes(t.Trigger) if each.when)).values
    words = [each for each in traits_of(game) if each.form == "word"]
    in_a_set = {each: game.columns[each.column].type.form == "set" for each in words}
    sorts = [each for each in words if each.value in watched and not in_a_set[each]]
    keywords = [each for each in words if each.value in tested and in_a_set[each]]
    specs = []
    for sort, keyword in product(sorts, keywords):
        bases = (game.cards[kind - 1] for kind in sort.kinds)
        base = next((card for card in bases if card.copies), None)
        if base is not None and set(sort.kinds).isdisjoint(keyword.kinds):
            specs.append(with_keyword(game, base, game.columns[keyword.column], keyword.value))
    return tuple(filter(None, specs))[:_MOST]


def with_keyword(game: Game, base: Card, column: Column, word: str) -> CardSpec | None:
    """The card with one more member of a set, and named for it, if `cards may` allows that."""
    name = f"{'-'.join(part.capitalize() for part in word.split('_'))} {base.name}"
    if (
        game.printable is None
        or game.options.scope
        or key(name) in {key(c.name) for c in game.cards}
    ):
        return None
    # The card is copied onto the one blank of this game.
    press, interpreter = _press(game)
    assert press.printable is not None
    blank, tables = len(press.cards), {}
    for each in press.columns.values():
        width, cells = each.array.size // (blank + 1), list(each.array.initial)
        cells[blank * width :] = cells[base.kind * width : (base.kind + 1) * width]
        if each.name == column.name:
            cells[blank * width + column.type.values.index(word)] = 1
        tables[each.array] = tuple(cells)
    interpreter.use_tables(tables)
    if not all(
        value for value, _, _ in interpreter.evaluate(press.program.blank(), press.printable[0])
    ):
        return None
    had = base.values.get(column.name)
    members = {word, *(had if isinstance(had, tuple) else ())}
    values = {**base.values, column.name: tuple(v for v in column.type.values if v in members)}
    return CardSpec(name, tuple((each, value) for each, value in values.items() if value))


@lru_cache(maxsize=2)
def _press(game: Game) -> tuple[Game, Interpreter]:
    press = game.rulebook.compile(replace(game.options, blanks=1, switches=False))
    return press, Interpreter(press.program)
