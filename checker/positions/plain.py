"""The plain position, from which a written one says only how it differs."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence

from ...grammar.core import Position
from ..engine.interpreter import Choice, Interpreter
from .table import Table

_DEALS = 6


def plain_position(table: Table, interpreter: Interpreter) -> Position:
    """What every setup leaves, with dealt cards back in their decks, in the first seat's turn."""
    game = table.game
    deals, moments = _setups(interpreter)
    cells = list(deals[0])
    for zone, holder in table.places:
        held = [table.cards(deal, zone, holder) for deal in deals]
        if all(each == held[0] for each in held):
            continue
        if zone.shuffled:
            counts = table.cells(zone, holder)[: zone.size]
            fullest = max([*moments, *deals], key=lambda moment: sum(moment[c] for c in counts))
            table.put(cells, zone, holder, table.cards(fullest, zone, holder))
        else:
            always = Counter(held[0] if zone.form != "pile" else ())
            for each in held:
                always &= Counter(each)
            table.put(cells, zone, holder, list(always.elements()))
    for variable in game.variables:
        array, kind = variable.array, variable.type
        own = range(array.offset, array.offset + array.size)
        varies = any(deal[cell] != deals[0][cell] for deal in deals for cell in own)
        unsettled = varies and kind.form == "enum" and kind.optional
        if unsettled or (variable.lasts and kind.form == "flag"):
            cells[own.start : own.stop] = array.initial
    phase = game.variable("phase")
    signatures = [game.signatures.get(name) for name in phase.type.values]
    offering = (n for n, each in enumerate(signatures) if n and each and not each.automatic)
    cells[phase.array.offset] = next(offering, 1)
    cells[table.names.turn] = 0
    return interpreter.tidy(cells)


def _setups(interpreter: Interpreter) -> tuple[list[Position], list[Sequence[int]]]:
    """The ends of a few setups, and the table at each choice of the first."""
    blank, rng = interpreter.program.blank(), random.Random(0)
    moments: list[Sequence[int]] = []

    def first(choice: Choice) -> int:
        moments.append(tuple(choice.cells))
        return choice.options[0]

    def last(choice: Choice) -> int:
        return choice.options[-1]

    def any_one(choice: Choice) -> int:
        return choice.options[int(rng.random() * len(choice.options))]

    deals = []
    for entry in interpreter.entries(blank)[:1]:
        for chooser in (first, last, *[any_one] * (_DEALS - 2)):
            if (position := interpreter.run(blank, entry, chooser).position) is not None:
                deals.append(position)
            if not moments:
                break
    return deals or [blank], moments
