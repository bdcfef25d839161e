"""Cards that the rules allow and the sheet lacks: each pair of keywords, and each on each type."""

from __future__ import annotations

import itertools
from dataclasses import replace

from ...grammar.cells import key
from ...grammar.core import Array
from ...grammar.model import Card, CardSpec, Game
from ..engine.interpreter import Interpreter
from ..search.groups import traits_of
from .analysis import Analysis
from .parties import Party, blanks

_MOST = 80


def invented_cards(analysis: Analysis) -> tuple[CardSpec, ...]:
    """Each is a card of the sheet with one more keyword, and is named for the two."""
    game = analysis.game
    keywords = [k for k in analysis.keywords.values() if k.column and k.column.type.form == "set"]
    if game.printable is None or game.options.scope or not keywords:
        return ()
    press = game.rulebook.compile(replace(game.options, blanks=1, switches=False))
    interpreter = Interpreter(press.program)
    first = next((column for column in game.columns.values() if column.type.form == "enum"), None)
    wishes = [
        [(one, other.name[0]), (other, one.name[0])]
        for one, other in itertools.combinations(keywords, 2)
    ]
    wishes += [[(each, sort)] for each in keywords for sort in (first.type.values if first else ())]
    taken, specs = {key(card.name) for card in game.cards}, []
    bearers = {trait.value: trait.kinds for trait in traits_of(game) if trait.form == "word"}
    for ways in wishes:
        bases = [(added, kind) for added, feature in ways for kind in bearers.get(feature, ())]
        if any(kind in added.kinds for added, kind in bases):
            continue
        for added, kind in bases:
            base = game.cards[kind - 1]
            name = f"{added.title} {base.name}"
            if (
                base.copies
                and key(name) not in taken
                and _printable(press, interpreter, base, added)
            ):
                taken.add(key(name))
                specs.append(_spec(name, base, added))
                break
    return tuple(specs[:_MOST])


def _spec(name: str, base: Card, added: Party) -> CardSpec:
    assert added.column is not None
    had = base.values.get(added.column.name)
    members = {*added.name, *(had if isinstance(had, tuple) else ())}
    values = {
        **base.values,
        added.column.name: tuple(v for v in added.column.type.values if v in members),
    }
    return CardSpec(name, tuple((column, value) for column, value in values.items() if value))


def _printable(press: Game, interpreter: Interpreter, base: Card, added: Party) -> bool:
    """Copies the card onto the one blank of `press`, and asks what `cards may` allows."""
    assert press.printable is not None
    blank, tables = len(press.cards), dict[Array, tuple[int, ...]]()
    for name, column in press.columns.items():
        width = column.array.size // (blank + 1)
        cells, own = list(column.array.initial), added.column and added.column.name == name
        cells[blank * width :] = cells[base.kind * width : (base.kind + 1) * width]
        for _, cell, _ in blanks(column, [blank], added.name[0]) if own else ():
            cells[cell] = 1
        tables[column.array] = tuple(cells)
    interpreter.use_tables(tables)
    values = interpreter.evaluate(press.program.blank(), press.printable[0])
    return all(value for value, _, _ in values)
